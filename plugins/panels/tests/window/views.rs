//! Dragging the grid, and what the panels do to the selection.

use egui::vec2;
use modeller_editor::Entry;
use modeller_editor::desk::Desk;
use modeller_model::Axis;

use crate::person::Person;

fn lines(person: &Person) -> Vec<f64> {
    person.stage().shown().building().grid.lines(Axis::X).iter().map(|line| modeller_model::rounded(line.at)).collect()
}

#[test]
fn a_dragged_grid_line_shows_at_once_and_is_one_step_to_undo() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, _) = Person::with_example(home.path(), "duplex");
    let (text, bubble) = (person.text(), person.in_plan([2.235, 18.2]));
    let metre = person.in_plan([1.0, 0.0]) - person.in_plan([0.0, 0.0]);

    person.pull(bubble, bubble + metre * 0.565);
    assert_eq!((lines(&person), person.text()), (vec![0.0, 2.8, 4.191, 6.147, 8.382], text.clone()));
    person.press("Escape").hold(false);
    assert_eq!((lines(&person)[1], person.text()), (2.235, text.clone()));

    person.press("Shift+G").pull(bubble, bubble + vec2(12.0, 0.0)).enter("600mm").hold(false);
    assert_eq!(lines(&person), [0.0, 2.835, 4.791, 6.747, 8.982]);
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
