//! Dragging the grid, and what the panels do to the selection.

use egui::{Modifiers, vec2};
use modeller_editor::Entry;
use modeller_editor::desk::Desk;
use modeller_model::Axis;

use crate::person::Person;

/// A, B and C.
fn lines(person: &Person) -> Vec<f64> {
    person.stage().shown().building().grid.lines(Axis::X)[..3]
        .iter()
        .map(|line| modeller_model::rounded(line.at))
        .collect()
}

#[test]
fn a_dragged_grid_line_shows_at_once_and_is_one_step_to_undo() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, _) = Person::with_example(home.path(), "duplex");
    let (text, bubble) = (person.text(), person.in_plan([2.235, 18.2]));
    let metre = person.in_plan([1.0, 0.0]) - person.in_plan([0.0, 0.0]);

    assert_eq!(
        person.drag_plan([5.0, 19.2], [5.5, 19.2]).text(),
        text,
        "a drag that misses, over the patio, moves nothing"
    );
    person.pull(bubble, bubble + metre * 0.565);
    assert_eq!((lines(&person), person.text()), (vec![0.0, 2.8, 4.191], text.clone()));
    assert_eq!(lines(person.modify(Modifiers::SHIFT)), [0.0, 2.8, 4.756]);
    person.modify(Modifiers::NONE).press("Escape").hold(false);
    assert_eq!((lines(&person)[1], person.text()), (2.235, text.clone()));

    person.press("Shift+G").pull(bubble, bubble + vec2(12.0, 0.0)).enter("600mm").hold(false);
    assert_eq!(lines(&person), [0.0, 2.835, 4.791]);
    assert_eq!(person.press("Ctrl+Z").text(), text);
    assert_eq!(lines(person.press("Ctrl+Shift+Z"))[1], 2.835);
}

#[test]
fn a_renamed_room_keeps_its_doors_and_the_history_goes_back_past_it() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, _) = Person::with_example(home.path(), "cottage");
    let text = person.text();
    person.command("living").fill("Id", "lounge").fill("Ceiling", "2400");
    assert!(person.building().element("lounge").is_some() && person.text().contains(r#""ceiling":2.4"#));
    assert_eq!(person.blocking(), []);
    assert_eq!(person.press("Ctrl+3").click("Opened").text(), text);
}

#[test]
fn whatever_the_palette_and_the_pointer_do_can_be_undone() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, _) = Person::with_example(home.path(), "cottage");
    let (text, mut random) = (person.text(), fastrand::Rng::with_seed(5));
    let is_safe = |desk: &&Desk| {
        !matches!(desk, Desk::New | Desk::Save | Desk::Close | Desk::Quit | Desk::Play | Desk::Larger | Desk::Smaller)
    };
    for desk in Desk::ALL.iter().filter(is_safe).filter(|desk| desk.row().entries.contains(&Entry::Palette)) {
        let mut anywhere = || [random.f64() * 7.8, random.f64() * 6.0];
        person.press("2").press("4").press("Z").click_plan(anywhere()).command(desk.row().label.trim_end_matches('…'));
        person.press("Escape").drag_plan(anywhere(), anywhere()).press("Escape").press("Escape");
    }
    for _ in 0..200 {
        if person.text() != text {
            person.press("Ctrl+Z");
        }
    }
    assert_eq!(person.text(), text, "everything can be undone");
}

#[test]
fn shift_adds_to_the_selection_and_a_field_then_sets_all_of_it() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, _) = Person::with_example(home.path(), "cottage");
    person.click_plan([2.1, 0.0]).modify(Modifiers::SHIFT).click_plan([4.2, 3.0]).modify(Modifiers::NONE);
    person.fill("Width", "80 cm");
    let widths: Vec<f64> =
        person.building().of_kind(modeller_model::Kind::Door).map(|door| door.opening().unwrap().width).collect();
    assert_eq!(widths, [0.8, 0.8]);
}

#[test]
fn every_tool_writes_a_line_that_can_be_read() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, _) = Person::with_example(home.path(), "cottage");
    let text = person.text();
    let dragged = [
        ("F", "Frame"),
        ("F", "Site"),
        ("W", "Wall"),
        ("W", "Curtain"),
        ("W", "Separator"),
        ("B", "Beam"),
        ("B", "Ramp"),
        ("L", "Slab"),
        ("L", "Void"),
        ("L", "Paving"),
        ("U", "Duct"),
        ("U", "Pipe"),
    ];
    let clicked = [
        ("C", "Column"),
        ("C", "Box"),
        ("C", "Planting"),
        ("O", "Skylight"),
        ("O", "Dormer"),
        ("I", "Furniture"),
        ("K", "Marker"),
    ];
    for (index, (key, label)) in dragged.into_iter().chain(clicked).enumerate() {
        person.press(key).click(label);
        match index < dragged.len() {
            true => person.drag_plan([1.0, 1.0], [3.0, 2.5]),
            false => person.click_plan([2.0, 1.5]),
        };
        let document = person.stage().current().document();
        assert_eq!(
            (document.entries().last().unwrap().entity.name(), document.findings()),
            (&*label.to_lowercase(), &[][..])
        );
        assert_eq!(person.press("Ctrl+Z").text(), text);
    }
}
