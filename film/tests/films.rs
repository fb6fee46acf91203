//! Flights, verdicts and proposals for small buildings.

use modeller_compile::compile;
use modeller_film::{Bake, Judgement, Phase, Plan, Pose, Sampling, Verdict, bake, choose_film, judge, propose};
use modeller_geometry::{DVec3, dvec3};
use modeller_model::Building;
use modeller_render::Size;

/// A hall 30 m long with three items at its east end.
const HALL: &str = r#"
{"t":"grid","axis":"x","lines":["A","B"],"bays":[30]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"footprint","id":"hall","rect":["A/1","B/2"]}
{"t":"room","id":"inside","rect":["A/1","B/2"]}
{"t":"door","room":"inside","side":"west","width":1.8}
{"t":"door","room":"inside","side":"east","width":1.8}
{"t":"roof","on":"hall","form":"flat"}
{"t":"duct","id":"supply","path":["A+22/1+2","A+26/1+2","A+26/1+4"],"z":2.4,"system":"air"}
{"t":"marker","id":"fan","at":"A+25/1+3","z":2,"kind":"fan"}
"#;
const NO_SPIN: &str = r#"{"t":"film","id":"tour","spin":0}"#;
const EAST: &str = r#"{"t":"band","id":"walk","centre":"A+10/1+3","direction":"east","length":6}"#;
const WEST: &str = r#"{"t":"band","id":"walk","centre":"A+10/1+3","direction":"west","length":6}"#;
const SCREEN: &str = r#"{"t":"wall","id":"screen","from":"A+18/1","to":"A+18/2"}"#;

const HOUSE: &str = r#"
{"t":"grid","axis":"x","lines":["A","B","C"],"bays":[4,5]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[8]}
{"t":"storey","id":"ground","height":3}
{"t":"storey","id":"upper","height":2.7}
{"t":"footprint","id":"house","rect":["A/1","C/2"]}
{"t":"room","id":"living","storey":"ground","rect":["A/1","B/2"],"use":"living"}
{"t":"room","id":"hall","storey":"ground","rect":["B/1","C/2"],"use":"hall"}
{"t":"room","id":"bed","storey":"upper","rect":["A/1","B/2"],"use":"bedroom"}
{"t":"room","id":"landing","storey":"upper","rect":["B/1","C/2"],"use":"hall"}
{"t":"door","id":"front","room":"hall","side":"south","at":"B+1"}
{"t":"door","between":["hall","living"],"into":"living"}
{"t":"door","between":["landing","bed"],"into":"bed"}
{"t":"roof","on":"house","form":"gable","pitch":35}
"#;

fn stair(form: &str) -> String {
    let turn = if form == "straight" { "" } else { r#","turn":"left""# };
    format!(r#"{{"t":"stair","room":"hall","side":"east","up":"north","form":"{form}"{turn}}}"#)
}

fn planned(lines: &[&str]) -> (Building, Plan) {
    let building = compile(&lines.join("\n"));
    assert_eq!(building.left_out, [""; 0], "{:?}", building.findings);
    let plan = Plan::new(&building, &building.films[0]);
    (building, plan)
}

fn judged(lines: &[&str]) -> Judgement {
    let (building, plan) = planned(lines);
    judge(&building, &plan, &Sampling::default()).unwrap()
}

fn poses(plan: &Plan) -> Vec<Pose> {
    plan.report(30.0).unwrap().poses
}

fn gaze(pose: &Pose) -> DVec3 {
    (pose.target - pose.eye).normalize()
}

/// No collision, no whip turn, no jolt, and every band flown as it is stored.
#[track_caller]
fn assert_well_flown(plan: &Plan, case: &str) {
    assert_eq!(plan.collisions(), [], "{case}");
    let poses = poses(plan);
    for three in poses.windows(3) {
        let [before, after] = [0, 1].map(|i| (three[i + 1].eye - three[i].eye) * 30.0);
        let turn = gaze(&three[0]).angle_between(gaze(&three[1])).to_degrees() * 30.0;
        assert!(turn < 65.0, "{case}: {turn}°/s at {:?}", three[0]);
        assert!(before.distance(after) * 30.0 < 3.0 + after.length(), "{case}: a jolt at {:?}", three[1]);
    }
    for pose in poses.iter().filter(|pose| pose.phase == Phase::Band) {
        let is_on = |band: &modeller_model::Band| {
            let along = band.direction.extend(0.0);
            (pose.eye - band.centre).reject_from(along).length() < 0.013 && gaze(pose).dot(along) > 0.999
        };
        assert!(plan.film().bands.iter().any(is_on), "{case}: off its band at {pose:?}");
    }
}

#[test]
fn a_forward_band_sees_every_item() {
    let judgement = judged(&[HALL, NO_SPIN, EAST]);
    let band = &judgement.bands[0];
    assert_eq!((judgement.verdict, judgement.items, band.seen_moving, band.seen_clear), (Verdict::Sees, 3, 3, 3));
    assert!(band.samples >= 20 && band.still_samples == 0 && band.closest < 1e-3 && !band.short);
    let systems: Vec<_> = judgement.by_system.iter().map(|tally| (tally.name.as_str(), tally.seen)).collect();
    assert_eq!(systems, [("air", 2), ("fan", 1)]);
}

#[test]
fn a_reversed_band_is_blind_however_finely_it_is_sampled() {
    let (building, plan) = planned(&[HALL, NO_SPIN, WEST]);
    for samples in [10, 240, 20_000] {
        let judgement = judge(&building, &plan, &Sampling { samples, ..Sampling::default() }).unwrap();
        assert_eq!((judgement.verdict, judgement.seen_total), (Verdict::Blind, 3));
        assert_eq!(judgement.unseen, ["supply/1", "supply/2", "fan"]);
    }
}

#[test]
fn the_spin_sees_from_still_samples_however_few_are_asked_for() {
    let (building, plan) = planned(&[HALL, WEST]);
    for samples in [1, 240] {
        let band = &judge(&building, &plan, &Sampling { samples, ..Sampling::default() }).unwrap().bands[0];
        assert_eq!((band.seen_still, band.seen_moving), (3, 0));
    }
}

#[test]
fn no_items_or_no_bands_is_inconclusive() {
    let bare = HALL.split(r#"{"t":"duct""#).next().unwrap();
    assert_eq!(judged(&[bare, EAST]).verdict, Verdict::Inconclusive);
    assert_eq!(judged(&[HALL]).verdict, Verdict::Inconclusive);
}

#[test]
fn a_wall_or_a_shut_door_hides_items_and_glass_does_not() {
    let clear = |filling: &str| {
        judged(&[HALL, NO_SPIN, EAST, SCREEN, filling]).bands.iter().map(|b| (b.seen, b.seen_clear)).next()
    };
    assert_eq!(clear(""), Some((3, 0)));
    assert_eq!(clear(r#"{"t":"window","wall":"screen","width":4,"height":1.8,"style":"fixed"}"#), Some((3, 3)));
    assert_eq!(clear(r#"{"t":"door","wall":"screen","height":2.6}"#), Some((3, 0)));
}

#[test]
fn a_short_band_gets_its_samples_until_the_cap() {
    let short = r#"{"t":"band","id":"short","centre":"A+16/1+3","direction":"east","length":0.3}"#;
    let (building, plan) = planned(&[HALL, NO_SPIN, EAST, short]);
    let bands = |min_band_samples| {
        judge(&building, &plan, &Sampling { samples: 30, min_band_samples, ..Sampling::default() }).unwrap().bands
    };
    assert!(bands(20).iter().all(|band| band.samples >= 20 && !band.short));
    assert!(bands(40_000).iter().all(|band| band.samples > 20_000 && band.short));
}

#[test]
fn a_band_is_flown_at_the_film_s_speed_and_held_for_its_seconds() {
    let held = EAST.replace(r#""length":6"#, r#""length":16,"hold":2.5"#);
    for speed in [0.2, 1.4, 2.0] {
        let (_, plan) = planned(&[HALL, &NO_SPIN.replace('}', &format!(r#","speed":{speed}}}"#)), &held]);
        let poses = poses(&plan);
        let still: Vec<&Pose> = poses.iter().filter(|pose| pose.phase == Phase::Hold).collect();
        assert!(still.len() == 75 && still.iter().all(|pose| pose.eye.distance(dvec3(10.0, 3.0, 1.7)) < 1e-9));
        let steps =
            poses.windows(2).filter(|pair| pair[0].phase == Phase::Band).map(|pair| pair[0].eye.distance(pair[1].eye));
        assert!((steps.fold(0.0, f64::max) * 30.0 / speed - 1.0).abs() < 0.01, "{speed}");
    }
}

#[test]
fn a_fixed_duration_keeps_the_whole_flight() {
    let (_, free) = planned(&[HALL, NO_SPIN, EAST]);
    let (_, fixed) = planned(&[HALL, &NO_SPIN.replace('}', r#","duration":20}"#), EAST]);
    assert_eq!((fixed.duration(), fixed.frames(30.0)), (20.0, 600));
    assert!(
        (0..=10).map(|i| f64::from(i) / 10.0).all(|share| free
            .pose(share * free.duration())
            .eye
            .distance(fixed.pose(share * 20.0).eye)
            < 1e-6)
    );
}

#[test]
fn a_band_through_a_wall_is_reported_once() {
    let (_, plan) = planned(&[HALL, NO_SPIN, SCREEN, &EAST.replace("A+10", "A+18")]);
    let [collision] = plan.collisions() else { panic!("{:?}", plan.collisions()) };
    assert_eq!(
        (collision.id.as_str(), collision.band.as_deref(), collision.phase),
        ("screen", Some("walk"), Phase::Band)
    );
    assert!((collision.at.x - 17.95).abs() < 1e-6);
}

#[test]
fn a_band_that_starts_inside_something_is_blamed_for_it() {
    let tank = r#"{"t":"box","id":"tank","at":"A+7/1+3","size":[1,1,2.5]}"#;
    let (_, plan) = planned(&[HALL, NO_SPIN, EAST, tank]);
    assert_eq!(
        plan.collisions().iter().map(|hit| (hit.id.as_str(), hit.band.as_deref())).collect::<Vec<_>>(),
        [("tank", Some("walk"))]
    );
}

#[test]
fn a_hop_gets_past_a_duct_that_crosses_the_room_at_eye_height() {
    let duct = r#"{"t":"duct","path":["A+16/1-1","A+16/2+1"],"z":1.7,"size":[0.4,0.3]}"#;
    let near = r#"{"t":"band","centre":"A+17.6/1+3","direction":"east","length":2,"z":1.65}"#;
    let (_, plan) = planned(&[HALL, NO_SPIN, &EAST.replace("A+10", "A+12.4"), near, duct]);
    assert_well_flown(&plan, "duct");
    assert!(poses(&plan).iter().all(|pose| pose.phase != Phase::Hop || (15.0..17.0).contains(&pose.eye.x)));
}

#[test]
fn an_outer_wall_is_plastered_indoors_and_a_floor_underneath() {
    let house = HOUSE.replace(r#""id":"house","#, r#""id":"house","material":"brick","floor":"oak","#);
    let (_, plan) = planned(&[&house]);
    let redness = |eye: DVec3, way: DVec3| {
        let camera = modeller_render::Camera::new(eye, eye + way, modeller_geometry::Degrees(20.0));
        let pixels = plan.renderer().draw(&camera, Size::new(32, 32).unwrap()).rgb;
        pixels.chunks(3).map(|rgb| f64::from(rgb[0]) - f64::from(rgb[2])).sum::<f64>() / 1024.0
    };
    let (inside, outside) = (dvec3(2.0, 4.0, 1.5), dvec3(-3.0, 4.0, 1.5));
    assert!(redness(outside, DVec3::X) > 60.0 && redness(inside, DVec3::NEG_Z) > 35.0);
    assert!(redness(inside, DVec3::NEG_X) < 25.0 && redness(inside, DVec3::Z) < 25.0);
}

#[test]
fn the_camera_ducks_through_a_low_door() {
    let beyond = r#"{"t":"band","centre":"A+22/1+3","direction":"east","length":2}"#;
    for height in [1.9, 1.8, 1.6] {
        let door = format!(r#"{{"t":"door","wall":"screen","height":{height}}}"#);
        let (_, plan) = planned(&[HALL, NO_SPIN, SCREEN, &door, EAST, beyond]);
        assert_well_flown(&plan, &door);
        assert!(
            poses(&plan).iter().all(|pose| pose.phase != Phase::Hop || (12.0..22.0).contains(&pose.eye.x)),
            "{door}"
        );
    }
}

#[test]
fn a_hop_with_no_inner_door_goes_out_and_round() {
    let beyond = r#"{"t":"band","centre":"A+22/1+3","direction":"east","length":2}"#;
    let (_, plan) = planned(&[HALL, NO_SPIN, SCREEN, EAST, beyond]);
    assert_well_flown(&plan, "screened");
    assert!(poses(&plan).iter().any(|pose| pose.phase == Phase::Hop && pose.eye.x < 0.0));
}

#[test]
fn bands_anywhere_in_a_house_are_joined_smoothly_and_clear_of_it() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut lines = vec![HOUSE.to_owned(), stair(["straight", "l", "u", "spiral"][seed as usize % 4])];
        lines.push(format!(r#"{{"t":"film","id":"film","spin":{}}}"#, [0, 360, -90][random.usize(..3)]));
        for _ in 0..3 {
            let (x, y) = (1.4 + 1.2 * random.f64(), 1.4 + 5.2 * random.f64());
            let (storey, direction) = (["ground", "upper"][random.usize(..2)], random.u32(..360));
            let (length, hold, z) = (0.2 + 1.6 * random.f64(), random.u32(..2), 1.0 + 1.3 * random.f64());
            let place = format!(r#""storey":"{storey}","centre":[{x},{y}],"z":{z}"#);
            lines.push(format!(r#"{{"t":"band",{place},"direction":{direction},"length":{length},"hold":{hold}}}"#));
        }
        let (_, plan) = planned(&lines.iter().map(String::as_str).collect::<Vec<_>>());
        assert_well_flown(&plan, &format!("seed {seed}"));
    }
}

#[test]
fn bands_that_meet_at_a_corner_are_joined_without_a_turn_on_either() {
    let north = r#"{"t":"band","centre":"A+13/1+4","direction":"north","length":2}"#;
    let onwards = r#"{"t":"band","centre":"A+14/1+3","direction":"east","length":2}"#;
    assert_well_flown(&planned(&[HALL, NO_SPIN, EAST, north]).1, "corner");
    let (_, plan) = planned(&[HALL, NO_SPIN, EAST, onwards]);
    assert_well_flown(&plan, "end to end");
    assert!(poses(&plan).iter().all(|pose| pose.phase != Phase::Hop));
}

#[test]
fn a_tour_visits_the_main_room_of_each_storey() {
    for form in ["straight", "l", "u", "spiral"] {
        let (_, plan) = planned(&[HOUSE, &stair(form)]);
        assert_well_flown(&plan, form);
        let poses = poses(&plan);
        for z in [1.6, 4.6] {
            assert!(
                poses.iter().any(|p| p.phase == Phase::Hold && p.eye.x < 3.0 && (p.eye.z - z).abs() < 0.1),
                "{form} at {z}"
            );
        }
        assert_eq!([poses[0].phase, poses[poses.len() - 1].phase], [Phase::Dive, Phase::Orbit]);
        assert!(plan.duration() < 120.0, "{form}: {}", plan.duration());
    }
}

#[test]
fn every_example_is_flown_well_with_its_bands_and_without() {
    for example in modeller_language::EXAMPLES {
        let building = compile(example.text);
        for film in building.films.iter().filter(|film| !film.bands.is_empty()).chain([&Default::default()]) {
            assert_well_flown(&Plan::new(&building, film), &format!("{} {}", example.name, film.id));
        }
    }
}

#[test]
fn a_building_with_no_way_in_is_only_circled() {
    let shut: Vec<&str> = HALL.lines().filter(|line| !line.contains("door")).collect();
    for lines in [&shut[..], &[]] {
        assert!(poses(&planned(lines).1).iter().all(|pose| pose.phase == Phase::Orbit && pose.eye.is_finite()));
    }
}

#[test]
fn each_proposal_stands_free_and_sees_what_it_claims() {
    let (building, _) = planned(&[HALL, NO_SPIN, WEST]);
    let candidates = propose(&building, &building.films[0], 4).unwrap().candidates;
    assert_eq!((candidates.len(), candidates[0].adds, candidates[0].adds_clear), (4, 3, 3));
    for candidate in candidates {
        let judgement = judged(&[HALL, NO_SPIN, WEST, &candidate.band.to_string()]);
        assert!(judgement.bands[1].seen >= candidate.seen && judgement.collisions.is_empty(), "{candidate:?}");
    }
}

#[test]
fn a_proposal_goes_where_the_film_does_not_look_yet() {
    let far = r#"{"t":"marker","at":"A+1/1+1","z":2}"#;
    let (building, _) = planned(&[HALL, NO_SPIN, EAST, far]);
    assert_eq!(propose(&building, &building.films[0], 1).unwrap().candidates[0].adds, 1);
}

#[test]
fn what_the_judge_counts_is_on_screen_and_what_it_does_not_is_not() {
    let (bare, size) = (HALL.split(r#"{"t":"duct""#).next().unwrap(), Size::new(160, 90).unwrap());
    let band = r#"{"t":"band","centre":"A+10/1+3","direction":"east","length":0.2}"#;
    let mut verdicts = Vec::new();
    // Ahead, behind the screen wall, outside the hall, and each side of the picture's left edge and top.
    for (x, y, z) in [
        (14, 3.0, 2.0),
        (25, 3.0, 2.0),
        (20, -3.0, 1.0),
        (5, 3.0, 1.7),
        (16, 8.5, 1.7),
        (16, 11.5, 1.7),
        (16, 3.0, 4.7),
        (16, 3.0, 6.5),
    ] {
        let marker = format!(r#"{{"t":"marker","at":[{x},{y}],"z":{z}}}"#);
        let (building, plan) = planned(&[bare, NO_SPIN, SCREEN, band, &marker]);
        let is_seen = judge(&building, &plan, &Sampling::default()).unwrap().seen_by_bands == 1;
        let camera = plan.camera(poses(&plan).iter().find(|pose| pose.phase == Phase::Band).unwrap().time);
        let [with, without] =
            [true, false].map(|overlay| plan.renderer().with_overlay(overlay).draw(&camera, size).rgb);
        assert_eq!(with != without, is_seen, "{marker}");
        verdicts.push(is_seen);
    }
    assert_eq!(verdicts, [true, true, true, false, true, false, true, false]);
}

#[test]
fn a_bake_stops_at_the_film_s_end_and_refuses_frames_beyond_it() {
    let (folder, (_, plan)) = (tempfile::tempdir().unwrap(), planned(&[HALL, EAST]));
    let last = plan.frames(2.0);
    let baked =
        |frames| bake(&plan, &Bake { out: folder.path(), fps: 2, width: 64, height: 36, frames: Some(frames) }, &());
    assert_eq!(baked(last - 2..last + 50).unwrap().frames, 2);
    assert_eq!(
        baked(last..last + 50).unwrap_err().hint(),
        format!("use frames within 0..{last}, where the end is not included")
    );
}

#[test]
fn one_of_several_films_must_be_named() {
    let building = compile(&[HALL, NO_SPIN, r#"{"t":"film","id":"other"}"#].join("\n"));
    assert_eq!(choose_film(&building, Some("other")).unwrap().id, "other");
    assert_eq!(choose_film(&building, None).unwrap_err().hint(), "set `film` to one of: tour, other");
    assert_eq!(choose_film(&building, Some("third")).unwrap_err().code(), "unknown-film");
}
