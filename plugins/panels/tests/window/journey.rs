//! A house from an empty file to a PDF, with nothing but pointer and keys.

use modeller_model::{Code, Kind};

use crate::person::Person;

fn area(person: &Person, room: &str) -> f64 {
    (person.building().element(room).unwrap().room().unwrap().outline.area() * 100.0).round() / 100.0
}

fn draw_ground_floor(person: &mut Person) {
    person.click("New building").drag_plan([0.0, 0.0], [9.0, 7.0]);
    person.press("G").click_plan([5.0, 3.0]);
    person.press("R").drag_plan([0.0, 0.0], [5.0, 7.0]).drag_plan([5.0, 0.0], [9.0, 7.0]);
    person.press("D").click_plan([2.5, 0.3]).click_plan([5.3, 3.5]);
    person.press("N").click_plan([7.0, 0.1]).click_plan([2.5, 6.9]);
    assert_eq!([area(person, "room"), area(person, "room2")], [32.16, 25.46]);
}

fn draw_upper_floor(person: &mut Person) {
    person.command("duplicate this storey");
    assert_eq!(person.stage().storey().unwrap().id, "first");
    person.press("O").click_plan([3.0, 3.0]);
    person.press("PageDown").press("S").drag_plan([0.6, 1.2], [0.6, 5.0]);
    let count = |kind| person.building().of_kind(kind).count();
    assert_eq!([Kind::Room, Kind::Door, Kind::Window, Kind::Stair, Kind::Roof].map(count), [4, 3, 4, 1, 1]);
    assert_eq!(person.blocking(), []);
}

#[test]
fn a_house_is_drawn_repaired_filmed_exported_and_opened_again() {
    let home = tempfile::tempdir().unwrap();
    let person = &mut Person::new(home.path(), None);
    draw_ground_floor(person);
    draw_upper_floor(person);

    person.press("Escape").press("Escape").press("Z").click("4000").enter("4600mm");
    assert_eq!(area(person, "room2"), 29.48);

    // A wider window runs into the corner, and the finding's fix slides it back.
    person.click_plan([7.0, 0.0]).fill("Width", "4.3");
    assert_eq!(person.blocking(), [Code::OpeningOutsideWall]);
    person.press("Ctrl+6").click("Fix").press("Ctrl+6");
    assert_eq!(person.blocking(), []);

    person.press("K").click_plan([8.0, 3.5]).press("P").drag_plan([2.0, 3.5], [4.0, 3.5]);
    assert!(person.sees("SEES") && person.sees("sees 1"));

    let (file, drawings) = (home.path().join("house.ndjson"), home.path().join("drawings"));
    person.press("Ctrl+E").click("PDF").press("Ctrl+A").enter(drawings.to_str().unwrap());
    let written = drawings.read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(std::fs::read(written).unwrap().starts_with(b"%PDF"));

    let text = person.text();
    assert!(!text.contains("[[") && text.contains(r#""rect":["A/1","B/2"]"#), "points follow the grid:\n{text}");
    person.press("Ctrl+W").click("Save").press("Ctrl+A").enter(file.to_str().unwrap());
    assert!(person.desktop().stage().is_none());
    assert_eq!(person.click("house.ndjson").text(), text);
}
