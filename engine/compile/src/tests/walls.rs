use modeller_model::{Code, Kind};

use super::*;

fn wall(id: &str, from: [f64; 2], to: [f64; 2], thickness: f64) -> String {
    format!(r#"{{"t":"wall","id":"{id}","from":{from:?},"to":{to:?},"thickness":{thickness}}}"#)
}

fn area(building: &Building, room: &str) -> f64 {
    one(building, room).room().unwrap().outline.area()
}

#[test]
fn rooms_are_net_and_walls_are_joined() {
    let cottage = sound(&[COTTAGE]);
    near(area(&cottage, "living"), 4.0 * 5.7);
    near(area(&cottage, "bed"), 3.4 * 5.7);
    near(volume(&cottage, Kind::Wall), (8.1 * 6.3 - 7.5 * 5.7 + 0.1 * 5.7) * 3.0);
    assert!(one(&cottage, "house/ground/south").wall().unwrap().external);
    assert!(!one(&cottage, "living/ground/east").wall().unwrap().external);
}

#[test]
fn corners_tees_and_crossings_count_each_piece_once() {
    let plan_area = |walls: &[String]| volume(&sound(&[GROUND, &walls.join("\n")]), Kind::Wall) / 3.0;
    near(plan_area(&[wall("a", [0.0, 0.0], [4.0, 0.0], 0.3), wall("b", [4.0, 0.0], [4.0, 3.0], 0.1)]), 1.5);
    near(
        plan_area(&[wall("a", [0.0, 0.0], [4.0, 0.0], 0.1), wall("b", [2.0, 0.0], [2.0, 3.0], 0.3)]),
        0.4 + 0.3 * 2.95,
    );
    near(plan_area(&[wall("a", [0.0, 2.0], [4.0, 2.0], 0.2), wall("b", [2.0, 0.0], [2.0, 4.0], 0.2)]), 1.6 - 0.04);
}

#[test]
fn a_sharp_corner_has_no_spike() {
    let sharp = sound(&[GROUND, &wall("a", [5.0, 0.0], [0.0, 0.0], 0.2), &wall("b", [0.0, 0.0], [4.973, 0.523], 0.2)]);
    assert!(sharp.bounds().min.x > -0.3);
}

#[test]
fn duplicate_walls_are_left_overlapping() {
    let twice = [GROUND, &wall("a", [0.0, 0.0], [4.0, 0.0], 0.2), &wall("b", [4.0, 0.0], [0.0, 0.0], 0.2)].join("\n");
    near(volume(&compile(&twice), Kind::Wall), 2.0 * 0.8 * 3.0);
}

#[test]
fn wings_share_one_wall_and_their_floors_unite() {
    let wings =
        sound(&[GROUND, r#"{"t":"footprint","rect":[[0,0],[6,6]]}"#, r#"{"t":"footprint","rect":[[6,0],[10,6]]}"#]);
    near(volume(&wings, Kind::Wall), (10.3 * 6.3 - 5.7 * 5.7 - 3.7 * 5.7) * 3.0);
    near(volume(&wings, Kind::Slab), 10.3 * 6.3 * 0.2);
}

#[test]
fn a_separator_divides_seed_rooms_and_takes_no_floor() {
    let house = sound(&[
        GROUND,
        r#"{"t":"footprint","ring":[[0,0],[6.6,0],[6.6,3.6],[3.6,3.6],[3.6,5.6],[0,5.6]],"align":"inside"}"#,
        r#"{"t":"separator","from":[0,3.3],"to":[3.5,3.3]}"#,
        r#"{"t":"room","id":"a","at":[1,1]}"#,
        r#"{"t":"room","id":"b","at":[1,5]}"#,
    ]);
    near(area(&house, "a"), 18.0);
    near(area(&house, "b"), 6.0);
}

#[test]
fn a_separator_on_a_footprints_edge_leaves_it_open() {
    let carport = sound(&[COTTAGE, r#"{"t":"separator","from":"C/1","to":"C/2"}"#]);
    assert!(carport.element("house/ground/east").is_none());
    near(one(&carport, "house/ground/south").bounds.max.x, 7.95);
    near(area(&carport, "bed"), 3.55 * 5.7);
}

#[test]
fn walls_stop_under_the_floor_above_and_under_a_mezzanine() {
    near(one(&sound(&[TWO_STOREYS]), "house/ground/south").bounds.max.z, 2.8);
    let hall = sound(&[
        r#"{"t":"storey","id":"ground","height":6}"#,
        r#"{"t":"footprint","id":"hall","rect":[[0,0],[12,8]]}"#,
        r#"{"t":"slab","rect":[[0,0],[4,8]],"z":2.8}"#,
        r#"{"t":"room","id":"store","rect":[[0,0],[3,8]]}"#,
    ]);
    near(one(&hall, "store/ground/east").bounds.max.z, 2.6);
    near(one(&hall, "hall/ground/west").bounds.max.z, 6.0);
}

#[test]
fn walls_that_rise_past_a_storey_bound_its_rooms_and_take_its_windows() {
    let upper = [
        r#"{"t":"storey","id":"upper","height":3}"#,
        r#"{"t":"slab","storey":"upper","rect":[[0,0],[4,8]]}"#,
        r#"{"t":"room","id":"loft","storey":"upper","rect":[[0,0],[4,8]]}"#,
    ]
    .join("\n");
    for (height, form) in [(r#","height":6.5"#, "flat"), ("", "gable")] {
        let hall = format!(r#"{{"t":"footprint","id":"hall","storey":"ground","rect":[[0,0],[12,8]]{height}}}"#);
        let roof = format!(r#"{{"t":"roof","on":"hall","form":"{form}","pitch":45}}"#);
        let [blind, lit] = ["", r#"{"t":"window","room":"loft","side":"west"}"#]
            .map(|window| sound(&[GROUND, &upper, &hall, &roof, window]));
        near(area(&blind, "loft"), 3.8 * 7.7);
        near(one(&blind, "hall/ground/west").volume() - one(&lit, "hall/ground/west").volume(), 1.2 * 1.2 * 0.3);
    }
}

#[test]
fn a_curtain_wall_replaces_the_wall_on_its_line() {
    let glazed =
        sound(&[COTTAGE, r#"{"t":"curtain","id":"glass","from":"A/1","to":"B/1"}"#, r#"{"t":"door","wall":"glass"}"#]);
    assert!(one(&glazed, "house/ground/south").bounds.min.x > 4.0);
    assert!(one(&glazed, "glass").parts.iter().any(|part| part.material.is_transparent()));
}

#[test]
fn each_fault_in_a_plan_gives_one_finding() {
    for (line, code) in [
        (r#"{"t":"footprint","ring":[[20,0],[24,4],[24,0],[20,4]]}"#, Code::BadOutline),
        (r#"{"t":"slab","rect":[[20,0],[24,4]],"holes":[{"rect":[[23,1],[25,2]]}]}"#, Code::BadOutline),
        (r#"{"t":"footprint","rect":[[6,5],[12,10]]}"#, Code::FootprintsOverlap),
        (r#"{"t":"room","rect":["A+1/1+2","C-1/1+4"]}"#, Code::RoomsOverlap),
        (r#"{"t":"room","at":[2,2]}"#, Code::RoomsOverlap),
        (r#"{"t":"room","at":[20,20]}"#, Code::RoomUnbounded),
        (r#"{"t":"wall","from":"A/1","to":[0,0]}"#, Code::BadValue),
    ] {
        let building = compile(&[COTTAGE, line].join("\n"));
        assert_eq!(
            Vec::from_iter(building.findings.iter().map(|finding| (finding.code, finding.line))),
            [(code, 7)],
            "{line}"
        );
    }
}
