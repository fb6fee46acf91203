use std::sync::Arc;

use modeller_geometry::{DVec2, dvec3};
use modeller_language::Document;
use modeller_model::{Code, GridSource, Id, Kind, Role, Structural};
use serde_json::json;

use crate::sample::*;

#[test]
fn elements_keep_their_ids_classes_and_volumes() {
    let building = Opened::new(shed()).building();
    assert_eq!(
        (building.elements().count(), &building.findings[..], &building.not_checked[..]),
        (10, &[][..], &[][..])
    );
    let south = named(&building, "south");
    assert_eq!((south.kind, south.storey.as_str()), (Kind::Wall, "ground-floor"));
    assert_eq!(south.linked.as_ref().unwrap().class, "IfcWallStandardCase");
    assert_near(south.volume(), 6.2 * 0.2 * 3.0 - 1.0 * 0.2 * 2.0);
    assert_eq!(named(&building, "roof").kind, Kind::Roof);
    assert!(Arc::ptr_eq(
        named(&building, "east").parts[0].solid.shape(),
        named(&building, "west").parts[0].solid.shape()
    ));
}

#[test]
fn rooms_walls_and_doors_know_their_neighbours() {
    let building = Opened::new(shed()).building();
    let room = named(&building, "G1");
    assert_eq!((room.name.as_deref(), room.room().unwrap().usage.as_str()), (Some("G1 Küche"), "kitchen"));
    assert_near(room.room().unwrap().outline.area(), 5.8 * 3.8);
    let wall = named(&building, "east").wall().unwrap();
    assert!(wall.external && wall.line.middle().abs_diff_eq(DVec2::new(6.0, 2.0), 1e-4));
    assert_near(wall.thickness, 0.2);
    let door = named(&building, "door").opening().unwrap();
    assert_eq!(
        (&door.host, &door.rooms, door.external),
        (&Some(guid("south").into()), &[None, Some(room.id.clone())], true)
    );
    assert!(door.centre.abs_diff_eq(dvec3(2.7, 0.0, 1.0), 1e-4) && door.facing == DVec2::Y);
    assert_eq!(named(&building, "door").parts[0].role, Role::Leaf(0));
}

#[test]
fn a_turned_building_far_away_is_square_and_exact_in_its_own_frame() {
    let home = Opened::new(shed()).building();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..8 {
        let degrees = f64::from(random.i32(-17_900..17_900)) / 100.0;
        let away = Opened::new(Sample::at(random.f64() * 7e5, random.f64() * 6e6, degrees).shed().text()).building();
        assert_near(away.grid.rotation.0, degrees);
        for (here, there) in home.elements().zip(away.elements()) {
            let (here, there) = (here.bounds, there.bounds);
            assert!(
                here.min.abs_diff_eq(there.min, 1e-5) && here.max.abs_diff_eq(there.max, 1e-5),
                "{here:?} {there:?}"
            );
        }
    }
}

fn lines(ifc: String) -> (GridSource, Vec<(String, f64)>) {
    let building = Opened::new(ifc).building();
    assert_eq!(building.findings, []);
    let lines = building.grid.x.iter().chain(&building.grid.y).map(|line| (line.name.to_string(), line.at));
    (building.grid.source, lines.collect())
}

fn listed(lines: &[(&str, f64)]) -> Vec<(String, f64)> {
    lines.iter().map(|&(name, at)| (name.into(), at)).collect()
}

#[test]
fn the_grid_comes_from_the_file_else_columns_else_walls() {
    assert_eq!(lines(shed()), (GridSource::Walls, listed(&[("A", 0.0), ("B", 6.0), ("1", 0.0), ("2", 4.0)])));
    let framed = || {
        let mut sample = Sample::at(0.0, 0.0, 0.0).shed();
        for (n, [x, y]) in [[0.3, 0.3], [5.3, 0.3], [0.3, 3.3], [5.3, 3.3]].into_iter().enumerate() {
            sample.cuboid("IFCCOLUMN", &format!("column{n}"), [x, y, 0.0], [0.4, 0.4, 3.0], "$");
        }
        sample
    };
    assert_eq!(
        lines(framed().text()),
        (GridSource::Columns, listed(&[("A", 0.5), ("B", 5.5), ("1", 0.5), ("2", 3.5)]))
    );
    let mut sample = framed();
    let axes = [
        ("A-1", "0.,0.", "0.,9."),
        ("B / 2", "6000.,9.", "6000.,0."),
        ("A-1", "0.,0.", "9.,0."),
        ("", "0.,4000.", "9.,4000."),
    ];
    let [a, b, c, d] = axes.map(|(tag, from, to)| {
        let [from, to] = [from, to].map(|point| sample.add(&format!("IFCCARTESIANPOINT(({point}))")));
        let line = sample.add(&format!("IFCPOLYLINE(({from},{to}))"));
        sample.add(&format!("IFCGRIDAXIS('{tag}',{line},.T.)"))
    });
    sample.add(&format!("IFCGRID('{}',$,$,$,$,#19,$,({a},{b}),({c},{d}),$)", guid("grid")));
    assert_eq!(
        lines(sample.text()),
        (GridSource::IfcGrid, listed(&[("A_1", 0.0), ("B_2", 6.0), ("A_1.2", 0.0), ("1", 4.0)]))
    );
}

#[test]
fn properties_are_in_metres() {
    let mut opened = Opened::new(shed());
    opened.building();
    let sets = opened.linker.properties(&guid("south"));
    assert_eq!(sets[0].name, "Pset_WallCommon");
    assert_eq!(sets[0].properties, [("FireRating".into(), json!("REI '60'")), ("Cover".into(), json!(0.025))]);
    assert_eq!(sets[1].properties, [("Length".into(), json!(6.2))]);
}

#[test]
fn what_cannot_be_built_is_named() {
    let mut sample = Sample::at(0.0, 0.0, 0.0).shed();
    sample.add(&format!("IFCBEAM('{}',$,$,$,$,#19,#99999,$)", guid("lost")));
    let building = Opened::new(sample.text()).building();
    assert_eq!(
        building.not_checked,
        [format!("In a.ifc, no solid could be built from the shape for IfcBeam {}.", guid("lost"))]
    );
}

#[test]
fn a_second_link_lines_up_and_follows_the_same_grid() {
    let mut structure = Sample::at(500.0, 200.0, 30.0);
    let beam = structure.cuboid("IFCBEAM", "beam", [0.0, 1.9, 2.7], [6.0, 0.2, 0.3], "$");
    let steel = structure.add("IFCMATERIAL('S355')");
    structure.relate("IFCRELASSOCIATESMATERIAL", &format!("({beam}),{steel}"));
    structure.cuboid("IFCWALL", "east", [5.9, 5.0, 0.0], [0.2, 1.0, 3.0], "$");
    let mut opened = Opened::new(Sample::at(500.0, 200.0, 30.0).shed().text());
    opened.shift("B", 1.0);
    opened.add("structure.ifc", structure.text());
    let building = opened.building();
    assert_eq!((building.storeys.len(), &building.findings[..]), (1, &[][..]));
    let member = named(&building, "beam").member().unwrap();
    assert!(
        member.axis[0].abs_diff_eq(dvec3(0.0, 2.0, 2.85), 1e-4)
            && member.axis[1].abs_diff_eq(dvec3(7.0, 2.0, 2.85), 1e-4)
    );
    assert_eq!(member.material, Some(Structural::Steel));
    assert_eq!(named(&building, "east").entity, "a");
    assert!(building.element(&format!("{}@structure", guid("east"))).is_some());
}

#[test]
fn elements_find_a_storey_when_theirs_is_renamed_or_gone() {
    let mut opened = Opened::new(shed());
    let text = opened.document.text().to_string();
    let storey = |opened: &mut Opened, text: String| -> Id {
        opened.document = Document::parse(text);
        named(&opened.building(), "door").storey.clone()
    };
    assert_eq!(storey(&mut opened, text.replace("ground-floor", "low").replace("Ground floor", "Low")), "low");
    let without = text.lines().filter(|line| !line.contains(r#""t":"storey""#)).collect::<Vec<_>>().join("\n");
    assert_eq!(storey(&mut opened, without), "ground-floor");
}

#[test]
fn a_changed_or_missing_file_is_one_finding() {
    let mut opened = Opened::new(shed());
    opened.files[0].1 = Arc::new(shed().replace("table", "chair").into());
    let changed = opened.building();
    assert_eq!(changed.findings.iter().map(|finding| finding.code).collect::<Vec<_>>(), [Code::LinkChanged]);
    let fix = changed.findings[0].fix.clone().unwrap();
    opened.document = Document::parse(opened.document.edit(&fix.put, &fix.remove).unwrap());
    assert_eq!(named(&opened.building(), "chair").kind, Kind::Furniture);
    opened.files.clear();
    let missing = opened.building();
    assert!(missing.findings[0].message.ends_with("it is gone") && missing.elements().count() == 0);
}

#[test]
fn a_window_through_two_leaves_is_one_opening() {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    let outer = sample.cuboid("IFCWALL", "outer", [0.0, 0.0, 0.0], [6.0, 0.1, 3.0], "$");
    let inner = sample.cuboid("IFCWALL", "inner", [0.0, 0.15, 0.0], [6.0, 0.2, 3.0], "$");
    sample.filling("IFCWINDOW", "window", &outer, [1.0, 0.0, 1.0], [1.0, 0.1, 1.0]);
    for (name, x) in [("behind", 1.0), ("hatch", 2.2)] {
        let void = sample.cuboid("IFCOPENINGELEMENT", name, [x, 0.15, 1.0], [1.0, 0.2, 1.0], "$");
        sample.relate("IFCRELVOIDSELEMENT", &format!("{inner},{void}"));
    }
    let building = Opened::new(sample.text()).building();
    assert_eq!(building.of_kind(Kind::Opening).map(|found| found.id.to_string()).collect::<Vec<_>>(), [guid("hatch")]);
    assert_near(named(&building, "inner").volume(), 16.0 * 0.2);
}

#[test]
fn a_door_under_a_porch_in_a_walled_garden_is_external() {
    let mut sample = Sample::at(0.0, 0.0, 0.0).shed();
    sample.cuboid("IFCSLAB", "porch", [0.0, -2.1, 2.8], [6.0, 2.0, 0.2], "$,.ROOF.");
    sample.cuboid("IFCWALL", "garden", [-3.0, -9.0, 0.0], [12.0, 0.2, 2.0], "$");
    assert!(named(&Opened::new(sample.text()).building(), "door").opening().unwrap().external);
}

#[test]
fn a_door_has_the_size_that_it_is_said_to_unless_its_shape_belies_that() {
    for (said, size) in [("1900.,900.", (0.9, 1.9)), ("1000.,2000.", (1.0, 2.0))] {
        let mut sample = Sample::at(0.0, 0.0, 0.0).shed();
        sample.cuboid("IFCDOOR", "side", [-0.1, 1.0, 0.0], [0.2, 1.0, 2.0], &format!("$,{said}"));
        let building = Opened::new(sample.text()).building();
        let door = named(&building, "side").opening().unwrap();
        assert!(DVec2::new(door.width, door.height).abs_diff_eq(size.into(), 1e-6) && door.sill().abs() < 1e-6);
    }
}
