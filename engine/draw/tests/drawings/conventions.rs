use std::collections::BTreeMap;
use std::fmt::Write;

use modeller_draw::{Dash, Drawing, Figure, Layer, Options, Pen, View, draw};
use modeller_geometry::{Rect, dvec2};
use modeller_language::{format_length, parse_length};

use crate::*;

/// What is on each layer, in each pen: how much, where, and the words.
fn digest(drawing: &Drawing) -> String {
    let mut groups: BTreeMap<String, (f64, Rect, Vec<&str>)> = BTreeMap::new();
    for item in &drawing.items {
        let (what, amount, words) = match &item.figure {
            Figure::Lines(paths, pen) => {
                let length = paths.iter().flat_map(|path| path.windows(2)).map(|ends| ends[0].distance(ends[1])).sum();
                (format!("{:?} {}", pen.dash, pen.width), length, None)
            }
            Figure::Fill(region, _) => ("fill".into(), region.area(), None),
            Figure::Text(text) => ("text".into(), 1.0, Some(text.words.as_str())),
        };
        let group = groups.entry(format!("{} {what}", item.layer.name())).or_insert((0.0, Rect::EMPTY, Vec::new()));
        (group.0, group.1) = (group.0 + amount, group.1.union(item.figure.bounds()));
        group.2.extend(words);
    }
    groups.into_iter().fold(String::new(), |mut digest, (name, (amount, bounds, words))| {
        let [low, high] = [bounds.min, bounds.max].map(|corner| (corner * 100.0 + 0.01).round() / 100.0 + 0.0);
        let line = format!("{name:28} {amount:6.1}  {low} to {high}  {}", words.join(" | "));
        writeln!(digest, "{}", line.trim_end()).unwrap();
        digest
    })
}

#[test]
fn each_kind_of_view_keeps_its_conventions() {
    let house = built(TWO_STOREYS);
    for name in ["plan-ground", "plan-upper", "elevation-south", "section-across", "roof"] {
        insta::assert_snapshot!(name, digest(&view(&house, name)));
    }
}

#[test]
fn each_view_shows_its_own_elements_and_no_hidden_ones() {
    let house = built(TWO_STOREYS);
    let cases: [(&str, &[&str], &[&str]); 5] = [
        ("plan-ground", &["front", "to-living", "stair", "living"], &["to-bed", "bed-window"]),
        ("plan-upper", &["to-bed", "stair"], &["front", "to-living", "living-window"]),
        ("elevation-south", &["front", "living-window", "top"], &["bed-window", "to-living", "stair"]),
        ("elevation-north", &["bed-window"], &["front", "living-window"]),
        ("section-across", &["stair", "bed-window", "top"], &["front", "living-window"]),
    ];
    for (name, seen, hidden) in cases {
        let drawing = view(&house, name);
        let shown = shown(&drawing);
        assert!(
            seen.iter().all(|id| shown.contains(id)) && !hidden.iter().any(|id| shown.contains(id)),
            "{name}: {shown:?}"
        );
    }
}

#[test]
fn cut_walls_are_one_mass_with_no_line_inside() {
    let plan = view(&built(COTTAGE), "plan-ground");
    // The ring of outer walls and the partition, less four openings.
    let area = 8.1 * 6.3 - 7.5 * 5.7 + 0.1 * 5.7 - 0.3 * (0.9 + 1.8 + 1.8) - 0.1 * 0.9;
    let Some(Figure::Fill(mass, _)) =
        plan.items.iter().find(|item| item.layer == Layer::Poche).map(|item| &item.figure)
    else {
        panic!("the plan has poché")
    };
    assert!((mass.area() - area).abs() < 1e-4, "{} against {area}", mass.area());
    let inside = mass.offset(-0.005);
    assert!(lines(&plan).filter(|line| line.0 == Layer::Wall).all(|line| !inside.contains(line.2.middle())));
}

#[test]
fn a_wall_of_two_storeys_has_no_joint_in_elevation() {
    let elevation = view(&built(TWO_STOREYS), "elevation-east");
    let face = Rect { min: dvec2(-0.1, 0.1), max: dvec2(8.1, 5.3) };
    assert_eq!(
        lines(&elevation).filter(|line| line.0 != Layer::Hatch).find(|line| face.contains(line.2.middle())),
        None
    );
}

#[test]
fn eaves_cast_a_shadow_as_deep_as_the_sun_makes_it() {
    let building = built(&format!(r#"{COTTAGE}{{"t":"roof","on":"house","form":"flat","overhang":0.5}}"#));
    let south = view(&building, "elevation-south");
    let Some(Figure::Fill(shadow, _)) =
        south.items.iter().find(|item| item.layer == Layer::Shadow).map(|item| &item.figure)
    else {
        panic!("the elevation has shadows")
    };
    // The soffit is at 2.8 m, and the sun falls 0.8 m in each metre.
    assert!(shadow.contains(dvec2(5.0, 2.41)) && !shadow.contains(dvec2(5.0, 2.39)));
}

#[test]
fn a_door_swings_into_its_room() {
    let plan = view(&built(COTTAGE), "plan-ground");
    let door = plan.items.iter().filter(|item| item.layer == Layer::Door && item.element == Some("inner".into()));
    let bounds = Rect::around(door.map(|item| item.figure.bounds()));
    assert!(bounds.min.x > 4.1 && (5.0..5.16).contains(&bounds.max.x), "{bounds:?}");
}

#[test]
fn a_window_above_the_cut_still_shows() {
    let text = format!(r#"{COTTAGE}{{"t":"window","id":"high","room":"bed","side":"south","sill":1.7,"height":0.5}}"#);
    let plan = view(&built(&text), "plan-ground");
    assert_eq!(plan.pick(dvec2(6.0, 0.0), 0.01), Some(&"high".into()));
}

#[test]
fn eaves_are_dashed_on_the_plan_below_them() {
    let house = built(TWO_STOREYS);
    let is_eaves =
        |line: &(Layer, Pen, Segment)| line.1.dash == Dash::Dashed && (line.2.middle().x + 0.55).abs() < 1e-3;
    assert!(lines(&view(&house, "plan-upper")).any(|line| is_eaves(&line)));
    assert!(!lines(&view(&house, "plan-ground")).any(|line| is_eaves(&line)));
}

#[test]
fn the_three_chains_add_up_in_either_unit() {
    let mut random = fastrand::Rng::with_seed(5);
    for units in ["metric", "imperial"].repeat(10) {
        let bays = format!("[{},{}]", 3.0 + 2.0 * random.f64(), 3.0 + 2.0 * random.f64());
        let building = built(&format!(r#"{}{{"t":"project","units":"{units}"}}"#, COTTAGE.replace("[4.2,3.6]", &bays)));
        let plan = draw(&building, &[], &View::Plan("ground".into()), Options { scale: 50.0, ..Options::default() });
        let mut sums: BTreeMap<i64, f64> = BTreeMap::new();
        for dimension in
            plan.dimensions.iter().filter(|dimension| dimension.line.from.y.max(dimension.line.to.y) < -0.2)
        {
            let Figure::Text(text) = &plan.items[dimension.items[2]].figure else { panic!("a dimension has figures") };
            let written = if units == "metric" { format!("{}mm", text.words) } else { text.words.clone() };
            *sums.entry((dimension.line.from.y * 1e3) as i64).or_default() += parse_length(&written).unwrap();
        }
        let overall = format_length(building.built_bounds().size().x, building.project.units);
        assert_eq!(
            sums.values().map(|&sum| format_length(sum, building.project.units)).collect::<Vec<_>>(),
            [overall.as_str(); 3]
        );
    }
}

#[test]
fn a_room_is_labelled_inside_its_own_outline() {
    let text =
        COTTAGE.replace(r#""rect":["A/1","B/2"]"#, r#""ring":["A/1","B/1","B/2","B-1.6/2","B-1.6/1+1.6","A/1+1.6"]"#);
    let building = modeller_compile::compile(&text);
    let (plan, room) = (view(&building, "plan-ground"), building.element("living").unwrap().room().unwrap());
    let label: Vec<_> = plan
        .items
        .iter()
        .filter(|item| item.layer == Layer::RoomLabel && item.element == Some("living".into()))
        .collect();
    assert!(
        label.len() >= 2
            && label.iter().flat_map(|item| item.figure.bounds().corners()).all(|corner| room.outline.contains(corner))
    );
}

#[test]
fn a_skew_wall_is_dimensioned_along_its_face() {
    let text = r#"{"t":"storey","id":"ground","height":3}
        {"t":"footprint","id":"f","ring":[[0,0],[8,0],[0,6]],"align":"inside"}
        {"t":"room","id":"r","at":[2,2]}
        {"t":"window","room":"r","side":"north","width":2}"#;
    let plan = view(&built(text), "plan-ground");
    let skew = plan.dimensions.iter().filter(|dimension| dimension.line.direction().abs().min_element() > 0.1);
    let lengths: Vec<f64> = skew.map(|dimension| (dimension.line.length() * 100.0).round() / 100.0).collect();
    assert_eq!((lengths.len(), lengths[1], lengths[3]), (4, 2.0, 10.0), "{lengths:?}");
}

#[test]
fn the_roof_of_a_lower_wing_is_seen_whole_and_not_cut() {
    let wing = r#"{"t":"footprint","id":"wing","storey":"ground","rect":[[7,0],[13,8]]}
        {"t":"roof","id":"low","on":"wing","form":"hip","pitch":40}"#;
    let plan = view(&built(&format!("{TWO_STOREYS}{wing}")), "plan-upper");
    assert_eq!(plan.pick(dvec2(10.3, 4.3), 0.0), Some(&"low".into()));
    assert!(plan.items.iter().filter(|item| item.layer == Layer::Poche).all(|item| item.figure.bounds().max.x < 7.2));
}

#[test]
fn a_void_says_what_it_is() {
    let house = built(&format!(r#"{TWO_STOREYS}{{"t":"void","storey":"upper","rect":[[1,1],[3,3]]}}"#));
    assert!(words(&view(&house, "plan-upper")).contains(&"Open to below"));
}

#[test]
fn foundations_show_in_section_but_stay_in_the_ground_elsewhere() {
    let cottage = built(&COTTAGE.replace(r#""id":"house","#, r#""id":"house","foundation":0.8,"#));
    let shows = |name: &str| {
        let drawing = view(&cottage, name);
        cottage.of_kind(modeller_model::Kind::Foundation).any(|footing| shown(&drawing).contains(footing.id.as_str()))
    };
    assert_eq!(["section-long", "plan-ground", "axon"].map(shows), [true, false, false]);
}

#[test]
fn a_courtyard_on_the_ground_is_not_open_to_below() {
    let text = r#"{"t":"storey","id":"ground","height":3}
        {"t":"footprint","rect":[[0,0],[15,15]],"holes":[{"rect":[[5,5],[10,10]]}]}
        {"t":"room","id":"court","rect":[[5,5],[10,10]]}"#;
    assert!(!words(&view(&modeller_compile::compile(text), "plan-ground")).contains(&"Open to below"));
}

#[test]
fn brick_is_drawn_outside_and_not_in_the_rooms() {
    let house = built(&TWO_STOREYS.replace(r#""id":"house","#, r#""id":"house","material":"brick","#));
    let courses = |name: &str| {
        lines(&view(&house, name))
            .filter(|line| line.0 == Layer::Hatch && (0.1..2.5).contains(&line.2.middle().y))
            .count()
    };
    assert!(courses("elevation-north") > 30);
    assert_eq!(courses("section-across"), 0);
}
