use modeller_draw::{Colour, Error, Figure, Layer, Sheet, review, sheets};
use modeller_geometry::{DVec2, Polygon, Rect, Region, ring_edges};
use modeller_language::EXAMPLES;
use modeller_model::Code;

use crate::*;

fn set(building: &Building) -> Vec<Sheet> {
    sheets(building, &building.findings, None, &()).unwrap()
}

/// The first lettering that touches other lettering, a line, cut material or the paper's edge.
fn collision(drawing: &Drawing) -> Option<String> {
    let lines: Vec<_> = lines(drawing).collect();
    let texts: Vec<_> = drawing.texts().map(|text| (text, Polygon::new(text.corners(0.0)))).collect();
    let poche = drawing.items.iter().filter_map(|item| match &item.figure {
        Figure::Fill(region, Colour::POCHE) if item.layer == Layer::Poche => Some(region),
        _ => None,
    });
    let poche = Region::unite(poche);
    for (i, (text, ink)) in texts.iter().enumerate() {
        let bounds = ink.bounds();
        let touches = |line: Segment| {
            let crosses = |side: Segment| {
                side.crossing(line).is_some_and(|(a, b)| (0.0..=1.0).contains(&a) && (0.0..=1.0).contains(&b))
            };
            line.bounds().meets(bounds) && (ink.contains(line.from) || ink.edges().any(crosses))
        };
        let line = lines.iter().find(|line| touches(line.2)).map(|line| line.0.name());
        let overlaps = |other: &Polygon| {
            other.bounds().meets(bounds) && (ring_edges(&other.outer).any(touches) || other.contains(text.at))
        };
        let other = texts[..i].iter().find(|other| overlaps(&other.1)).map(|other| other.0.words.as_str());
        let is_off = !drawing.bounds.contains(bounds.min) || !drawing.bounds.contains(bounds.max);
        let lost = (is_off || poche.contains(bounds.centre())).then_some("cut material or the edge");
        if let Some(what) = line.or(other).or(lost) {
            return Some(format!("`{}` meets {what}", text.words));
        }
    }
    None
}

#[test]
fn no_lettering_collides_on_any_sheet_of_any_example() {
    for text in EXAMPLES.iter().map(|example| example.text).chain([COTTAGE, TWO_STOREYS]) {
        let building = modeller_compile::compile(text);
        for sheet in set(&building) {
            assert_eq!(collision(&sheet.drawing), None, "{} {}", building.project.name, sheet.name);
            assert_eq!(sheet.advisories, [], "{}", building.project.name);
        }
    }
}

#[test]
fn the_collision_test_notices_a_line_through_a_word() {
    let mut plan = view(&built(COTTAGE), "plan-ground");
    let word = Rect::of(plan.texts().next().unwrap().corners(0.1));
    plan.line(Layer::Note, [word.min, word.max], Pen::FINE);
    assert!(collision(&plan).is_some_and(|fault| fault.ends_with("A-ANNO-NOTE")));
}

#[test]
fn a_set_has_every_view_on_one_standard_paper() {
    let sheets = set(&built(TWO_STOREYS));
    let index: Vec<String> = sheets
        .iter()
        .map(|sheet| format!("{} {} 1:{} {}", sheet.number, sheet.name, sheet.drawing.scale, sheet.title))
        .collect();
    insta::assert_snapshot!(index.join("\n"));
    for size in sheets.iter().map(|sheet| sheet.drawing.bounds.size() / sheet.drawing.mm(1.0)) {
        assert!(DVec2::new(size.max_element(), size.min_element()).abs_diff_eq(DVec2::new(420.0, 297.0), 1e-6));
    }
}

#[test]
fn a_sheet_is_the_same_alone_and_on_any_number_of_threads() {
    let house = built(TWO_STOREYS);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| set(&house));
    assert!(one_thread == set(&house));
    assert!(sheets(&house, &[], Some("plan"), &()).unwrap() == one_thread[1..3]);
    let unknown = sheets(&house, &[], Some("plan-attic"), &());
    assert!(matches!(unknown, Err(Error::UnknownView { known, .. }) if known.contains(&"plan-upper".into())));
}

#[test]
fn a_faulty_building_is_drawn_marked_and_ringed() {
    let building =
        modeller_compile::compile(&format!(r#"{COTTAGE}{{"t":"window","id":"twin","room":"bed","side":"east"}}"#));
    let plan = sheets(&building, &building.findings, Some("plan-ground"), &()).unwrap().remove(0).drawing;
    assert!(words(&plan).join(" ").contains("NOT FOR ISSUE") && shown(&plan).contains("front"));
    let ring = Rect::around(lines(&plan).filter(|line| line.0 == Layer::Fault).map(|line| line.2.bounds()));
    assert!(ring.contains(DVec2::new(7.8, 3.0)) && ring.size().max_element() < 3.0, "{ring:?}");
    assert_eq!(collision(&plan), None);
}

#[test]
fn a_file_with_nothing_in_it_still_makes_sheets() {
    for text in [
        "",
        "nonsense",
        &COTTAGE.replace("footprint", "fotprint"),
        &COTTAGE[..COTTAGE.find(r#"{"t":"footprint"#).unwrap()],
    ] {
        let building = modeller_compile::compile(text);
        assert!(
            set(&building)
                .iter()
                .all(|sheet| sheet.drawing.bounds.size().is_finite() && !sheet.drawing.svg("").contains("NaN"))
        );
        assert_eq!(review(&building, &building.findings, None, false).unwrap().pictures.len(), 1);
    }
}

#[test]
fn a_label_with_no_room_is_an_advisory() {
    let riser = r#"{"t":"room","id":"riser","rect":["B/1","B+0.25/1+0.35"]}"#;
    let building = built(&format!(
        "{}{riser}",
        COTTAGE
            .replace(r#""rect":["B/1","C/2"],"use":"bedroom""#, r#""at":"C-1/2-1""#)
            .replace(r#"{"t":"door","id":"inner""#, "//")
            .replace(r#"{"t":"window","id":"east""#, "//")
    ));
    let advisories = sheets(&building, &[], Some("plan"), &()).unwrap().remove(0).advisories;
    assert!(
        advisories
            .iter()
            .any(|advisory| advisory.code == Code::Presentation && advisory.message.contains("room Riser")),
        "{advisories:?}"
    );
}

#[test]
fn a_review_is_one_picture_or_one_a_view() {
    let house = built(TWO_STOREYS);
    let names = |split| {
        review(&house, &[], Some("plan"), split)
            .unwrap()
            .pictures
            .into_iter()
            .map(|picture| picture.name)
            .collect::<Vec<_>>()
    };
    assert_eq!((names(false), names(true)), (vec!["review".into()], vec!["plan-ground".into(), "plan-upper".into()]));
}

#[test]
fn a_deep_plan_stands_its_sheet_upright() {
    let plan = sheets(&built(&COTTAGE.replace("[6]", "[18]")), &[], Some("plan"), &()).unwrap().remove(0).drawing;
    assert!((plan.bounds.size() / plan.mm(1.0)).abs_diff_eq(DVec2::new(297.0, 420.0), 1e-6));
    assert_eq!(plan.scale, 75.0);
}

#[test]
fn plans_lie_over_one_another_however_far_the_paving_runs() {
    let house = built(&format!(r#"{TWO_STOREYS}{{"t":"paving","id":"drive","rect":[[0,-40],[3,-0.15]]}}"#));
    let plans = sheets(&house, &[], Some("plan"), &()).unwrap();
    assert!(shown(&plans[0].drawing).contains("drive"));
    let [ground, upper] = [0, 1].map(|i| plans[i].drawing.bounds);
    assert!(ground.min.abs_diff_eq(upper.min, 1e-6) && ground.max.abs_diff_eq(upper.max, 1e-6), "{ground:?} {upper:?}");
}

#[test]
fn a_linked_mark_far_away_does_not_shrink_the_building() {
    let mut cottage = built(COTTAGE);
    let index = |building: &Building| set(building).iter().map(|sheet| sheet.drawing.scale).collect::<Vec<_>>();
    let before = index(&cottage);
    let mut mark = cottage.element("front").unwrap().moved(modeller_geometry::DVec3::X * 500.0);
    (mark.id, mark.kind, mark.linked) = ("mark".into(), modeller_model::Kind::Other, Some(Default::default()));
    cottage.storeys[0].elements = cottage.elements().cloned().chain([mark.into()]).collect();
    assert_eq!(index(&cottage), before);
}

#[test]
fn letters_that_the_font_lacks_are_an_advisory() {
    let building = built(&COTTAGE.replace(r#""id":"living","#, r#""id":"living","name":"居間","#));
    let advisories = sheets(&building, &[], Some("plan"), &()).unwrap().remove(0).advisories;
    assert!(matches!(&advisories[..], [advisory] if advisory.message.contains("居間")), "{advisories:?}");
}

#[test]
fn a_section_with_no_id_goes_by_its_mark() {
    let building = built(&format!(r#"{COTTAGE}{{"t":"section","from":[-1,2],"to":[9,2]}}"#));
    assert_eq!(sheets(&building, &[], Some("section"), &()).unwrap()[0].title, "Section S1");
}
