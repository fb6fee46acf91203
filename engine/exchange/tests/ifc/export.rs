use std::io::{Cursor, Read};

use modeller_exchange::{Linker, export_glb, is_own_export};
use modeller_model::{Building, Code, Finding, Kind};
use serde_json::{Value, json};

use crate::sample::*;

fn volume(building: &Building, kind: Kind) -> f64 {
    building.of_kind(kind).map(|element| element.volume()).sum()
}

#[test]
fn an_exported_house_reads_back_as_the_same_house() {
    let (house, ifc) = house();
    let back = Opened::new(ifc).building();
    assert_eq!(back.project.name, "Küche's 居間");
    assert_eq!((&back.grid.x, &back.grid.y), (&house.grid.x, &house.grid.y));
    for kind in [Kind::Wall, Kind::Slab, Kind::Roof, Kind::Room, Kind::Stair, Kind::Door, Kind::Window] {
        assert_eq!(back.of_kind(kind).count(), house.of_kind(kind).count(), "{kind:?}");
        assert!((volume(&back, kind) - volume(&house, kind)).abs() < 1e-3, "{kind:?}");
    }
    for (old, new) in house.of_kind(Kind::Door).zip(back.of_kind(Kind::Door)) {
        let (old, new) = (old.opening().unwrap(), new.opening().unwrap());
        assert!(old.centre.abs_diff_eq(new.centre, 1e-4));
        assert!(old.along.abs_diff_eq(new.along, 1e-9) && old.facing.abs_diff_eq(new.facing, 1e-9));
        assert_eq!(old.external, new.external);
    }
    let [old, new] = [&house, &back].map(|building| building.of_kind(Kind::Stair).next().unwrap().stair().unwrap());
    assert_eq!((new.risers, new.to.as_deref()), (old.risers, Some("upper")));
    assert_near(new.riser, old.riser);
    assert_near(new.walk.last().unwrap().z, 3.0);
    let [old, new] = [&house, &back].map(|building| building.of_kind(Kind::Roof).next().unwrap().roof().unwrap());
    assert!((old.area - new.area).abs() < 1e-3 && (old.rise - new.rise).abs() < 1e-3);
}

#[test]
fn walls_and_floors_go_out_as_extrusions() {
    let mut opened = Opened::new(shed());
    let building = opened.shift("B", 0.5);
    let ifc = String::from_utf8(opened.linker.export_ifc(&building)).unwrap();
    assert_eq!((ifc.matches("'Body','SweptSolid'").count(), ifc.matches("IFCSHAPEREPRESENTATION").count()), (12, 13));
}

#[test]
fn global_ids_survive_a_grid_edit() {
    let ids = |text: &str| {
        let back = Opened::new(Linker::default().export_ifc(&modeller_compile::compile(text))).building();
        back.elements().map(|element| element.id.clone()).collect::<Vec<_>>()
    };
    assert_eq!(ids(HOUSE), ids(&HOUSE.replace("[4,3]", "[4.5,3]")));
}

#[test]
fn an_edited_link_goes_out_in_place_with_its_properties() {
    let mut opened = Opened::new(Sample::at(2e5, 5e6, 30.0).shed().text());
    let edited = opened.shift("B", 0.6);
    let mut back = Opened::new(opened.linker.export_ifc(&edited));
    let building = back.building();
    assert!(back.document.text().contains(r#""rotation":30,"origin":[200000,5000000,0]"#));
    for element in edited.elements() {
        assert_near(building.element(&element.id).unwrap().volume(), element.volume());
    }
    let (old, new) = (opened.linker.properties(&guid("south")), back.linker.properties(&guid("south")));
    assert_eq!(old[0], new[0]);
    assert_eq!((new[1].name.as_str(), &new[1].properties[0]), ("BaseQuantities", &("Length".into(), json!(6.8))));
}

#[test]
fn only_an_untouched_export_is_our_own() {
    let ifc = String::from_utf8(house().1).unwrap();
    assert!(is_own_export(ifc.as_bytes()) && ifc.is_ascii());
    assert!(!is_own_export(ifc.replace("'living'", "'lounge'").as_bytes()));
    assert!(!is_own_export(shed().as_bytes()));
}

#[test]
fn glb_is_y_up_and_named() {
    let glb = export_glb(&Opened::new(shed()).building());
    let word = |at: usize| u32::from_le_bytes(glb[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((&glb[..4], word(8)), (&b"glTF"[..], glb.len()));
    let scene: Value = serde_json::from_slice(&glb[20..20 + word(12)]).unwrap();
    let roof = scene["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "roof").unwrap();
    assert_eq!((&roof["translation"], &roof["extras"]["class"]), (&json!([-0.1, 3.0, 0.1]), &json!("IfcSlab")));
    let primitive = &scene["meshes"][roof["mesh"].as_u64().unwrap() as usize]["primitives"][0];
    assert_eq!(scene["materials"][primitive["material"].as_u64().unwrap() as usize]["name"], "slate");
}

#[test]
fn a_bcf_topic_selects_its_elements_in_the_files_coordinates() {
    let mut opened = Opened::new(Sample::at(1000.0, 0.0, 0.0).shed().text());
    let building = opened.building();
    let finding = Finding::new(Code::Clash, &"a".into(), "<table> & wall", "move it").ids([guid("table").into()]);
    let mut zip = zip::ZipArchive::new(Cursor::new(opened.linker.export_bcf(&building, &[finding]))).unwrap();
    let [version, markup, view] = [0, 1, 2].map(|place| {
        let mut text = String::new();
        zip.by_index(place).unwrap().read_to_string(&mut text).unwrap();
        text
    });
    assert!(version.contains(r#"VersionId="2.1""#) && markup.contains("&lt;table&gt; &amp; wall"));
    assert!(view.contains(&format!(r#"IfcGuid="{}""#, guid("table"))) && view.contains("<CameraViewPoint><X>1007."));
}

#[test]
fn each_piece_of_a_duct_and_each_marker_reads_back() {
    let services = r#"{"t":"duct","storey":"ground","path":[[1,1],[6,1],[6,5]],"z":2.5}
{"t":"marker","storey":"ground","at":[2,3],"kind":"fan"}"#;
    let house = modeller_compile::compile(&format!("{HOUSE}{services}"));
    let back = Opened::new(Linker::default().export_ifc(&house)).building();
    assert_eq!(back.not_checked, [""; 0]);
    assert_eq!(back.of_kind(Kind::Duct).filter(|duct| duct.run().unwrap().path.len() == 2).count(), 2);
    assert_near(volume(&back, Kind::Duct), volume(&house, Kind::Duct));
    let [old, new] = [&house, &back].map(|building| building.of_kind(Kind::Marker).next().unwrap().marker());
    assert_eq!(old, new);
}

#[test]
fn a_leaning_wall_goes_out_with_its_own_volume() {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    let wall = sample.cuboid("IFCWALL", "wall", [0.0; 3], [30.0, 0.2, 3.0], "$");
    for n in 0..14 {
        sample.filling("IFCWINDOW", &format!("w{n}"), &wall, [1.0 + 2.0 * f64::from(n), -0.1, 1.0], [1.0, 0.4, 1.0]);
    }
    let mut opened = Opened::new(sample.text().replace("IFCDIRECTION((0.,0.,1.))", "IFCDIRECTION((0.,0.00001,1.))"));
    let building = opened.building();
    let back = Opened::new(opened.linker.export_ifc(&building)).building();
    assert!((volume(&back, Kind::Wall) - (90.0 - 14.0) * 0.2).abs() < 0.01);
}
