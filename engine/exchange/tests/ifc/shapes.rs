use std::sync::Arc;

use modeller_exchange::Linker;
use modeller_geometry::{Solid, dvec3};
use modeller_model::{Element, Kind};

use crate::sample::*;

/// The element whose body is the item that `make` writes.
fn built(make: impl FnOnce(&mut Sample) -> String) -> Arc<Element> {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    let item = make(&mut sample);
    sample.product("IFCBEAM", "it", [0.0; 3], &[("Body", &item)], "$");
    let building = Opened::new(sample.text()).building();
    assert_eq!(building.not_checked, [""; 0]);
    assert!(named(&building, "it").solids().all(Solid::is_closed));
    named(&building, "it").clone()
}

#[test]
fn booleans_have_the_volumes_of_their_operands() {
    for (operator, volume) in [("UNION", 15.0), ("DIFFERENCE", 7.0), ("INTERSECTION", 1.0)] {
        let element = built(|sample| {
            let [first, second] = [0.0, 1.0].map(|at| sample.block([at; 3], [2.0; 3]));
            sample.add(&format!("IFCBOOLEANRESULT(.{operator}.,{first},{second})"))
        });
        assert_near(element.volume(), volume);
    }
}

#[test]
fn a_half_space_takes_the_side_that_its_flag_says_within_its_boundary() {
    for (flag, is_bounded, volume) in [("F", false, 4.0), ("T", false, 12.0), ("F", true, 13.0)] {
        let element = built(|sample| {
            let (wall, axes) = (sample.block([0.0; 3], [4.0, 1.0, 4.0]), sample.axes([0.0, 0.0, 1.0]));
            let plane = sample.add(&format!("IFCPLANE({axes})"));
            let corners =
                [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]].map(|corner| sample.point(&corner));
            let boundary = sample.add(&format!("IFCPOLYLINE(({}))", corners.join(",")));
            let half = sample.add(&match is_bounded {
                true => format!("IFCPOLYGONALBOUNDEDHALFSPACE({plane},.{flag}.,#2,{boundary})"),
                false => format!("IFCHALFSPACESOLID({plane},.{flag}.)"),
            });
            sample.add(&format!("IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,{wall},{half})"))
        });
        assert_near(element.volume(), volume);
    }
}

#[test]
fn trapezia_and_ellipses_are_built() {
    let volume = |profile: &str| {
        let swept = |sample: &mut Sample| {
            let profile = sample.add(profile);
            sample.add(&format!("IFCEXTRUDEDAREASOLID({profile},#2,#3,1000.)"))
        };
        built(swept).volume()
    };
    assert_near(volume("IFCTRAPEZIUMPROFILEDEF(.AREA.,$,$,4000.,2000.,1000.,500.)"), 3.0);
    assert!((volume("IFCELLIPSEPROFILEDEF(.AREA.,$,$,2000.,500.)") - std::f64::consts::PI).abs() < 0.01);
}

#[test]
fn a_mirrored_and_scaled_mapped_item_still_faces_outwards() {
    let element = built(|sample| {
        let block = sample.block([1.0, 0.0, 0.0], [1.0; 3]);
        let shown = sample.add(&format!("IFCSHAPEREPRESENTATION(#4,'Body','SweptSolid',({block}))"));
        let map = sample.add(&format!("IFCREPRESENTATIONMAP(#2,{shown})"));
        let [x, y] = ["-1.,0.,0.", "0.,1.,0."].map(|ratios| sample.add(&format!("IFCDIRECTION(({ratios}))")));
        let operator = sample.add(&format!("IFCCARTESIANTRANSFORMATIONOPERATOR3D({x},{y},#1,2.,#3)"));
        sample.add(&format!("IFCMAPPEDITEM({map},{operator})"))
    });
    assert!(element.bounds.min.abs_diff_eq(dvec3(-4.0, 0.0, 0.0), 1e-6));
    assert_near(element.parts[0].solid.shape().mesh().signed_volume(), 8.0);
}

#[test]
fn map_coordinates_inside_a_shape_lose_no_precision() {
    let (x, y) = (512_345.678, 5_412_345.678);
    let placed = built(|sample| sample.block([x, y, 0.0], [5.0, 0.21, 3.0]));
    let drawn = built(|sample| sample.raised(&[[x, y], [x + 5.0, y], [x + 5.0, y + 0.21], [x, y + 0.21]], 0.0, 3.0));
    for element in [placed, drawn] {
        assert!(element.bounds.size().abs_diff_eq(dvec3(5.0, 0.21, 3.0), 1e-6));
    }
}

#[test]
fn a_clearance_zone_is_no_part_of_a_body() {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    let [zone, body] = [3.0, 1.0].map(|size| sample.block([0.0; 3], [size; 3]));
    sample.product("IFCFURNISHINGELEMENT", "desk", [0.0; 3], &[("Clearance", &zone), ("Body", &body)], "$");
    sample.product("IFCFURNISHINGELEMENT", "chair", [0.0; 3], &[("Clearance", &zone), ("Body", "#99999")], "$");
    let building = Opened::new(sample.text()).building();
    assert_near(named(&building, "desk").volume(), 1.0);
    assert_eq!((named(&building, "chair").volume(), named(&building, "chair").bounds.size().x), (0.0, 3.0));
    assert!(building.not_checked[0].contains("only the bounds") && building.not_checked[0].contains(&guid("chair")));
}

#[test]
fn a_void_in_an_assembly_cuts_its_parts_and_one_that_takes_all_is_named() {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    let wall = sample.add(&format!("IFCWALL('{}',$,$,$,$,#19,$,$)", guid("wall")));
    let layer = sample.cuboid("IFCBUILDINGELEMENTPART", "layer", [0.0; 3], [4.0, 0.1, 3.0], "$");
    let patch = sample.cuboid("IFCBUILDINGELEMENTPART", "patch", [1.0, 0.1, 0.0], [1.0, 0.1, 2.0], "$");
    sample.relate("IFCRELAGGREGATES", &format!("{wall},({layer},{patch})"));
    sample.filling("IFCDOOR", "door", &wall, [1.0, 0.0, 0.0], [1.0, 0.2, 2.0]);
    let building = Opened::new(sample.text()).shift("B", 1.0);
    assert_near(named(&building, "layer").volume(), 1.3);
    assert_eq!((named(&building, "layer").kind, named(&building, "patch").volume()), (Kind::Wall, 0.0));
    assert!(building.not_checked[0].contains("leave nothing") && building.not_checked[0].contains(&guid("patch")));
}

#[test]
fn shapes_that_hold_themselves_are_refused() {
    let mut sample = Sample::at(0.0, 0.0, 0.0).shed();
    sample.product("IFCBEAM", "ring", [0.0; 3], &[("Body", "#50")], "$");
    let looped = |records: &str| Arc::new(sample_with(&sample, records).into_bytes());
    let boolean = Linker::default().import(looped("#50=IFCBOOLEANRESULT(.UNION.,#50,#50);"), "a.ifc", None, &());
    assert!(boolean.unwrap().notes[0].contains(&guid("ring")));
    let mapped = "#50=IFCMAPPEDITEM(#51,#53);#51=IFCREPRESENTATIONMAP(#2,#52);\
        #52=IFCSHAPEREPRESENTATION(#4,'Body','MappedRepresentation',(#50,#50));\
        #53=IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,#1,1.,$);";
    assert!(Linker::default().import(looped(mapped), "a.ifc", None, &()).unwrap().notes[0].contains(&guid("ring")));
}

fn sample_with(sample: &Sample, records: &str) -> String {
    sample.clone().text().replace("DATA;", &format!("DATA;{records}"))
}
