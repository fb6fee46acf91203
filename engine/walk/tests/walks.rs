//! Travel distances and routes in small buildings, against numbers worked out by hand.

use modeller_compile::{Compiler, compile};
use modeller_geometry::{DVec3, dvec3};
use modeller_language::Document;
use modeller_model::{Building, Kind};
use modeller_walk::{Router, Walker};

/// One room, 10 m by 6 m between its walls' centre lines, whose faces are 0.15 m further in.
const SHED: &str = r#"
{"t":"grid","axis":"x","lines":["A","B"],"bays":[10]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"footprint","id":"shed","rect":["A/1","B/2"]}
{"t":"room","id":"hall","rect":["A/1","B/2"]}
"#;
const WEST_DOOR: &str = r#"{"t":"door","id":"west","room":"hall","side":"west"}"#;

const HOUSE: &str = r#"
{"t":"grid","axis":"x","lines":["A","B","C"],"bays":[4,3]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[8]}
{"t":"storey","id":"ground","height":3}
{"t":"storey","id":"upper","height":2.7}
{"t":"footprint","id":"house","rect":["A/1","C/2"]}
{"t":"room","id":"living","storey":"ground","rect":["A/1","B/2"]}
{"t":"room","id":"hall","storey":"ground","rect":["B/1","C/2"]}
{"t":"room","id":"bed","storey":"upper","rect":["A/1","B/2"]}
{"t":"room","id":"landing","storey":"upper","rect":["B/1","C/2"]}
{"t":"door","id":"front","room":"hall","side":"south","at":"B+1"}
{"t":"door","id":"to-living","between":["hall","living"],"into":"living"}
{"t":"door","id":"to-bed","between":["landing","bed"],"into":"bed"}
"#;
const STAIR: &str = r#"{"t":"stair","id":"stair","room":"hall","side":"east","up":"north"}"#;

fn built(lines: &[&str]) -> Building {
    let building = compile(&lines.join("\n"));
    assert_eq!(building.left_out, [""; 0], "{:?}", building.findings);
    building
}

fn travel(lines: &[&str], room: &str) -> Option<f64> {
    let building = built(lines);
    Walker::default().travel(&building).of(building.element(room).unwrap())
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64, within: f64) {
    assert!(found.is_some_and(|found| (found - expected).abs() <= within), "{found:?}, not {expected}");
}

#[test]
fn the_farthest_point_from_one_door_is_a_corner() {
    assert_near(travel(&[SHED, WEST_DOOR], "hall"), 9.85f64.hypot(2.85), 0.06);
}

#[test]
fn the_farthest_point_between_two_doors_is_the_middle_of_a_wall() {
    let east = r#"{"t":"door","room":"hall","side":"east"}"#;
    assert_near(travel(&[SHED, WEST_DOOR, east], "hall"), 5f64.hypot(2.85), 0.1);
}

#[test]
fn a_walk_goes_round_the_end_of_a_wall() {
    let screen = r#"{"t":"wall","from":"A+8/1","to":"A+8/1+5"}"#;
    // Past the wall's end at (8, 5), and back to the corner at (9.85, 0.15).
    assert_near(travel(&[SHED, WEST_DOOR, screen], "hall"), 8f64.hypot(2.0) + 1.85f64.hypot(4.85) + 0.3, 0.2);
}

#[test]
fn a_very_long_room_with_many_doors_is_left_by_the_nearest() {
    let doors = r#"{"t":"door","room":"hall","side":"south","count":200}"#;
    assert_near(travel(&[&SHED.replace("[10]", "[800]"), doors], "hall"), 2f64.hypot(5.85), 0.1);
}

#[test]
fn a_walk_goes_round_a_void() {
    let void = r#"{"t":"void","rect":["A+7/1","A+8/1+5"]}"#;
    assert_near(travel(&[SHED, WEST_DOOR, void], "hall"), 7f64.hypot(2.0) + 1.0 + 1.85f64.hypot(4.85), 0.1);
}

#[test]
fn a_gap_narrower_than_a_person_is_no_way_through() {
    let shed =
        SHED.replace(r#""id":"hall","rect":["A/1","B/2"]"#, r#""id":"hall","rect":["A/1","A+5/2"],"open_to":["back"]"#);
    let back = r#"{"t":"room","id":"back","rect":["A+6/1","B/2"],"open_to":["middle"]}"#;
    let middle = r#"{"t":"room","id":"middle","rect":["A+5/1","A+6/2"],"open_to":["hall"]}"#;
    let beyond = |gap: f64| {
        let screen = format!(r#"{{"t":"wall","from":"A+5.5/1","to":"A+5.5/2-{}"}}"#, 0.15 + gap);
        travel(&[&shed, WEST_DOOR, back, middle, &screen], "back")
    };
    assert!(beyond(0.6).is_some() && beyond(0.2).is_none());
}

#[test]
fn a_window_to_the_floor_is_no_way_out() {
    let window = r#"{"t":"window","room":"hall","side":"east","sill":0,"height":2.1}"#;
    assert_eq!(travel(&[SHED, window], "hall"), None);
    assert!(!Walker::default().travel(&built(&[SHED, window])).has_exit());
}

#[test]
fn an_upper_room_is_reached_by_the_stair_alone() {
    assert_eq!(travel(&[HOUSE], "bed"), None);
    // To the door's jamb, to the stair's head, down 16 goings, and to the front door.
    let expected = 3.8f64.hypot(4.2) + 2.5f64.hypot(1.75) + 4.16f64.hypot(3.0) + 1.4f64.hypot(1.92);
    assert_near(travel(&[HOUSE, STAIR], "bed"), expected + 0.5, 0.7);
}

#[test]
fn every_form_of_stair_can_be_climbed() {
    for form in ["l", "u", "spiral"] {
        let stair = STAIR.replace('}', &format!(r#","form":"{form}","turn":"left"}}"#));
        assert!(travel(&[&HOUSE.replace("[4,3]", "[4,5]"), &stair], "bed").is_some(), "{form}");
    }
}

#[test]
fn a_route_keeps_to_the_middle_of_a_doorway_and_climbs_the_stair() {
    let (from, to) = (dvec3(2.0, 1.0, 1.6), dvec3(1.0, 7.0, 4.6));
    let (_, route) = Router::new(&built(&[HOUSE, STAIR])).route(from, &[to]).unwrap();
    let through = route.windows(2).filter(|pair| (pair[0].at.x < 4.0) != (pair[1].at.x < 4.0));
    let through: Vec<DVec3> = through.map(|pair| pair[0].at.midpoint(pair[1].at)).collect();
    assert_eq!(through.iter().map(|at| at.z).collect::<Vec<_>>(), [0.0, 3.0]);
    assert!(through.iter().all(|at| (at.y - 4.0).abs() < 0.2), "{through:?}");
    let climbing: Vec<_> = route.windows(2).filter(|pair| pair[1].at.z > pair[0].at.z).flatten().collect();
    assert!(!climbing.is_empty() && climbing.iter().all(|point| (point.at.x - 6.4).abs() < 0.05), "{climbing:?}");
}

#[test]
fn a_route_goes_round_furniture_if_it_can_and_over_it_if_it_must() {
    let widest = |depth: f64| {
        let table = format!(r#"{{"t":"box","at":"A+5/1+3","size":[1,{depth},0.8]}}"#);
        let (_, route) =
            Router::new(&built(&[SHED, &table])).route(dvec3(1.0, 3.0, 1.6), &[dvec3(9.0, 3.0, 1.6)]).unwrap();
        route.iter().map(|point| (point.at.y - 3.0).abs()).fold(0.0, f64::max)
    };
    assert!(widest(2.0) > 1.4 && widest(5.6) < 0.01);
}

/// Four storeys of six rooms with a stair at each end. `doors` places or removes each inner door.
fn block(doors: &[Option<u32>], heights: &[f64]) -> String {
    let mut text = String::from(
        r#"{"t":"grid","axis":"x","lines":["A","B","C","D"],"bays":[5,5,5]}
{"t":"grid","axis":"y","lines":["1","2","3"],"bays":[8,8]}
{"t":"footprint","id":"block","rect":["A/1","D/3"]}
{"t":"door","id":"front","room":"r0_0","side":"south"}
"#,
    );
    let mut doors = doors.iter();
    for (storey, height) in heights.iter().enumerate() {
        text += &format!("{{\"t\":\"storey\",\"id\":\"s{storey}\",\"height\":{height}}}\n");
        for (room, (from, to)) in
            [("A/1", "B/2"), ("B/1", "C/2"), ("C/1", "D/2"), ("A/2", "B/3"), ("B/2", "C/3"), ("C/2", "D/3")]
                .iter()
                .enumerate()
        {
            text += &format!(
                "{{\"t\":\"room\",\"id\":\"r{storey}_{room}\",\"storey\":\"s{storey}\",\"rect\":[\"{from}\",\"{to}\"]}}\n"
            );
        }
        for ((one, other), at) in
            [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)].into_iter().zip(doors.by_ref())
        {
            if let Some(at) = at {
                text += &format!(
                    "{{\"t\":\"door\",\"between\":[\"r{storey}_{one}\",\"r{storey}_{other}\"],\"at\":\"{at}%\"}}\n"
                );
            }
        }
        for (room, side) in [(0, "west"), (5, "east")].into_iter().filter(|_| storey + 1 < heights.len()) {
            text +=
                &format!("{{\"t\":\"stair\",\"room\":\"r{storey}_{room}\",\"side\":\"{side}\",\"up\":\"north\"}}\n");
        }
    }
    text
}

#[test]
fn a_walker_that_remembers_agrees_with_a_fresh_one() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut doors, mut heights) = ([Some(50); 28], [3.0; 4]);
    let (mut compiler, mut walker, mut totals) = (Compiler::default(), Walker::default(), Vec::new());
    let mut document = Document::parse(block(&doors, &heights));
    for _ in 0..60 {
        match random.u32(..8) {
            0 => heights[random.usize(..4)] = 2.8 + 0.1 * f64::from(random.u32(..5)),
            choice => doors[random.usize(..28)] = (choice > 2).then(|| random.u32(35..65)),
        }
        document = document.reparse(block(&doors, &heights));
        let building = compiler.compile(&document);
        let travel = walker.travel(&building);
        assert_eq!(travel, Walker::default().travel(&building));
        totals.push(building.of_kind(Kind::Room).filter_map(|room| travel.of(room)).sum::<f64>().to_bits());
    }
    totals.dedup();
    assert!(totals.len() > 30, "the edits should change the distances");
}
