use modeller_geometry::{DVec2, dvec2};
use modeller_language::Document;
use modeller_model::Opening;

use super::*;
use crate::Compiler;

fn door(fields: &str) -> Opening {
    one(&sound(&[COTTAGE, &format!(r#"{{"t":"door","id":"it",{fields}}}"#)]), "it").opening().unwrap().clone()
}

#[test]
fn positions_run_along_the_declared_edge() {
    for (at, x) in [
        (r#""centre""#, 2.1),
        (r#""25%""#, 1.05),
        (r#""B-1.5""#, 2.7),
        ("1.2", 1.2),
        ("-1.2", 3.0),
        (r#""start""#, 0.6),
        (r#""end""#, 3.7),
    ] {
        for side in ["south", "north"] {
            near(door(&format!(r#""room":"living","side":"{side}","at":{at}"#)).centre.x, x);
        }
    }
}

#[test]
fn counts_bays_and_lists_place_several() {
    let places = |fields: &str| {
        let building = sound(&[COTTAGE, &format!(r#"{{"t":"window","footprint":"house","side":"south",{fields}}}"#)]);
        Vec::from_iter(
            building.of_kind(Kind::Window).map(|window| modeller_model::rounded(window.opening().unwrap().centre.x)),
        )
    };
    assert_eq!(places(r#""count":2"#), [1.95, 5.85]);
    assert_eq!(places(r#""per_bay":true"#), [2.1, 6.0]);
    assert_eq!(places(r#""at":[1,"C-1"]"#), [1.0, 6.8]);
}

#[test]
fn every_style_stays_inside_a_real_void() {
    let whole = volume(&sound(&[COTTAGE]), Kind::Wall);
    let styles = ["single", "double", "sliding", "garage", "glazed"].map(|style| ("door", style));
    for (t, style) in styles.into_iter().chain([("window", "casement"), ("window", "fixed")]) {
        let line =
            format!(r#"{{"t":"{t}","id":"it","room":"bed","side":"east","style":"{style}","width":2,"height":2}}"#);
        let building = sound(&[COTTAGE, &line]);
        near(whole - volume(&building, Kind::Wall), 2.0 * 2.0 * 0.3);
        assert!(one(&building, "it").bounds.size().abs_diff_eq([0.3, 2.0, 2.0].into(), 1e-6));
    }
}

#[test]
fn doors_swing_as_they_are_told() {
    let swing = |fields: &str| {
        Some(door(fields)).map(|door| (door.facing, door.span().from.map(modeller_model::rounded))).unwrap()
    };
    assert_eq!(swing(r#""room":"living","side":"south""#), (DVec2::Y, dvec2(1.65, 0.0)));
    assert_eq!(swing(r#""room":"living","side":"south","at":3"#), (DVec2::Y, dvec2(3.45, 0.0)));
    assert_eq!(
        swing(r#""room":"living","side":"south","into":"outside","hinge":"left""#),
        (DVec2::NEG_Y, dvec2(2.55, 0.0))
    );
    assert_eq!(swing(r#""between":["bed","living"],"hinge":"right""#), (DVec2::NEG_X, dvec2(4.2, 3.45)));
    let inner = door(r#""between":["living","bed"],"into":"living""#);
    assert_eq!((inner.rooms, inner.external), ([Some("bed".into()), Some("living".into())], false));
}

#[test]
fn a_door_joins_two_seed_rooms() {
    let house = sound(&[
        GROUND,
        r#"{"t":"footprint","rect":[[0,0],[8,6]]}"#,
        r#"{"t":"wall","from":[4,0],"to":[4,6],"thickness":0.3}"#,
        r#"{"t":"room","id":"a","at":[1,1]}"#,
        r#"{"t":"room","id":"b","at":[7,1]}"#,
        r#"{"t":"door","id":"it","between":["a","b"]}"#,
    ]);
    assert!(one(&house, "it").opening().unwrap().centre.abs_diff_eq([4.0, 3.0, 1.05].into(), 1e-4));
}

#[test]
fn a_door_goes_through_walls_that_stand_back_to_back() {
    let rooms =
        [r#"{"t":"room","id":"a","rect":[[0,0],[3,3]]}"#, r#"{"t":"room","id":"b","rect":[[3.1,0],[6,3]]}"#].join("\n");
    let [whole, cut] =
        ["", r#"{"t":"door","between":["a","b"]}"#].map(|door| volume(&sound(&[GROUND, &rooms, door]), Kind::Wall));
    near(whole - cut, 0.9 * 2.1 * 0.2);
}

#[test]
fn a_door_on_a_split_level_goes_through_the_floor_and_wall_above() {
    let house = r#"{"t":"storey","id":"ground","height":2.8}
        {"t":"storey","id":"half","height":2.8,"elevation":1.4}
        {"t":"storey","id":"upper","height":2.8,"elevation":2.8}
        {"t":"footprint","id":"a","storey":["ground","upper"],"rect":[[0,0],[6,8]],"wall":0.4}
        {"t":"footprint","id":"b","storey":"half","rect":[[6,0],[12,8]]}"#;
    let [whole, cut] = ["", r#"{"t":"door","footprint":"b","side":"west"}"#].map(|door| sound(&[house, door]));
    for (id, height, depth) in [("b/half/west", 1.2, 0.3), ("a/upper/floor", 0.2, 0.405), ("a/upper/east", 0.7, 0.4)] {
        near(one(&whole, id).volume() - one(&cut, id).volume(), 0.9 * height * depth);
    }
    let holed = sound(&[house, r#"{"t":"void","storey":"upper","rect":[[3,1],[6,2]]}"#]);
    near(one(&holed, "b/half/west").bounds.max.z, 2.8);
    assert_eq!(
        codes(&[house, r#"{"t":"door","footprint":"b","side":"west","height":2.9}"#]),
        [Code::OpeningOutsideWall]
    );
}

#[test]
fn a_side_is_its_square_edge_unless_a_grid_line_falls_on_a_chamfer() {
    let house = COTTAGE
        .lines()
        .take(3)
        .chain([r#"{"t":"footprint","id":"f","ring":[[0,0],[8,0],[8,4],[4,8],[0,8]]}"#])
        .collect::<Vec<_>>()
        .join("\n");
    for (at, x) in [("centre", 2.0), ("B+2", 6.2)] {
        let building =
            sound(&[&house, &format!(r#"{{"t":"window","id":"it","footprint":"f","side":"north","at":"{at}"}}"#)]);
        near(one(&building, "it").opening().unwrap().centre.x, x);
    }
}

#[test]
fn flush_is_fine_and_a_millimetre_more_is_not() {
    sound(&[COTTAGE, r#"{"t":"window","room":"bed","side":"east","width":5.7,"sill":0,"height":3}"#]);
    assert_eq!(
        codes(&[COTTAGE, r#"{"t":"window","room":"bed","side":"east","width":5.701}"#]),
        [Code::OpeningOutsideWall]
    );
    assert_eq!(
        codes(&[COTTAGE, r#"{"t":"window","room":"bed","side":"east","sill":1.801}"#]),
        [Code::OpeningOutsideWall]
    );
}

#[test]
fn what_cannot_slide_to_fit_has_one_finding_and_no_fix() {
    for (lines, code) in [
        (r#"{"t":"door","room":"living","side":"south","width":900}"#, Code::OpeningOutsideWall),
        (r#"{"t":"window","room":"living","side":"south","count":4}"#, Code::OpeningOutsideWall),
        (r#"{"t":"window","room":"living","side":"south","at":"1"}"#, Code::OpeningOutsideWall),
        (r#"{"t":"door","room":"living","side":"west","into":"bed"}"#, Code::BadValue),
        (
            "{\"t\":\"room\",\"id\":\"shed\",\"rect\":[[9,0],[12,3]]}\n{\"t\":\"door\",\"between\":[\"shed\",\"bed\"]}",
            Code::RoomsNotAdjacent,
        ),
    ] {
        let building = compile(&[COTTAGE, lines].join("\n"));
        assert_eq!(
            Vec::from_iter(building.findings.iter().map(|finding| (finding.code, finding.fix.is_some()))),
            [(code, false)],
            "{lines}"
        );
    }
}

#[test]
fn what_can_slide_to_fit_has_a_fix_that_works() {
    let others = "{\"t\":\"door\",\"room\":\"living\",\"side\":\"south\"}\n{\"t\":\"column\",\"at\":\"A/1+3\"}";
    for (fields, code) in [
        (r#""room":"bed","side":"east","at":5.6"#, Code::OpeningOutsideWall),
        (r#""room":"bed","side":"east","at":"1-30""#, Code::OpeningOutsideWall),
        (r#""room":"bed","side":"east","at":[1,5.6]"#, Code::OpeningOutsideWall),
        (r#""room":"bed","side":"east","sill":2.5"#, Code::OpeningOutsideWall),
        (r#""room":"bed","side":"east","head":3.5,"at":0"#, Code::OpeningOutsideWall),
        (r#""room":"living","side":"south""#, Code::OpeningOverlap),
        (r#""room":"living","side":"west""#, Code::OpeningObstructed),
        (r#""footprint":"house","side":"north","at":"B""#, Code::OpeningObstructed),
    ] {
        let document = Document::parse([COTTAGE, others, &format!(r#"{{"t":"window",{fields}}}"#)].join("\n"));
        let [finding] = &Compiler::default().compile(&document).findings[..] else {
            panic!("{fields} needs one finding")
        };
        assert_eq!((finding.code, finding.line), (code, 9), "{fields}");
        let fix = finding.fix.as_ref().expect(fields);
        sound(&[&document.edit(&fix.put, &fix.remove).unwrap()]);
    }
}

#[test]
fn a_fault_that_repeats_on_every_storey_is_one_finding() {
    let building = compile(&[TWO_STOREYS, r#"{"t":"window","footprint":"house","side":"west","at":0}"#].join("\n"));
    let [finding] = &building.findings[..] else { panic!("{:?}", building.findings) };
    assert!(finding.message.ends_with("(on 2 storeys)") && finding.measured == Some(0.75));
}
