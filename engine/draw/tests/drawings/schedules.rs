use modeller_draw::{Schedule, Subject};
use serde_json::json;

use crate::*;

#[test]
fn rooms_have_their_net_figures() {
    let rows = Schedule::of(&built(COTTAGE), Subject::Rooms).json();
    assert_eq!(
        (&rows[0]["id"], &rows[0]["area"], &rows[0]["perimeter"]),
        (&json!("living"), &json!(22.8), &json!(19.4))
    );
    assert_eq!(rows[1]["area"], 19.38);
}

#[test]
fn doors_and_windows_have_the_numbers_on_the_plan() {
    let house = built(TWO_STOREYS);
    let plans = [view(&house, "plan-ground"), view(&house, "plan-upper")];
    for row in [Subject::Doors, Subject::Windows].into_iter().flat_map(|subject| Schedule::of(&house, subject).json()) {
        let is_its_tag = |item: &modeller_draw::Item| {
            item.element.as_deref() == row["id"].as_str()
                && matches!(&item.figure, Figure::Text(text) if row["number"] == text.words)
        };
        assert!(plans.iter().flat_map(|plan| &plan.items).any(is_its_tag), "{row}");
    }
}

#[test]
fn quantities_sum_to_the_building() {
    let rows = Schedule::of(&built(COTTAGE), Subject::Quantities).json();
    let sum = |kind: &str, key: &str| {
        rows.iter().filter(|row| row["kind"] == kind).map(|row| row[key].as_f64().unwrap()).sum::<f64>()
    };
    assert!((sum("slab", "area") - 8.1 * 6.3).abs() < 1e-5 && (sum("slab", "volume") - 8.1 * 6.3 * 0.2).abs() < 1e-5);
    assert_eq!((sum("door", "count"), sum("window", "area")), (2.0, 4.32));
}

#[test]
fn csv_keeps_a_formula_as_words() {
    let building = built(&COTTAGE.replace(r#""id":"living","#, r#""id":"living","name":"=SUM(A1), \"x\"","#));
    let csv = String::from_utf8(Schedule::of(&building, Subject::Rooms).csv()).unwrap();
    assert!(
        csv.starts_with("\u{feff}Number,Id,Name")
            && csv.contains(r#"R01,living,"'=SUM(A1), ""x""",ground,living,22.80"#),
        "{csv}"
    );
}

#[test]
fn an_imperial_project_is_scheduled_in_feet_and_inches() {
    let building = built(&format!(r#"{COTTAGE}{{"t":"project","units":"imperial"}}"#));
    assert_eq!(Schedule::of(&building, Subject::Doors).cells()[0][5], "2'-11 7/16\"");
    assert_eq!(Schedule::of(&building, Subject::Rooms).cells()[0][5], "245.4");
}
