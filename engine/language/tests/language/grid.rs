use fastrand::Rng;
use modeller_geometry::DVec2;
use modeller_language::{Document, EXAMPLES, STARTER, example};
use modeller_model::Axis;
use serde_json::Value;

use crate::{cottage, line, sound};

fn places(document: &Document) -> Vec<f64> {
    document.grid().x.iter().map(|line| line.at).collect()
}

/// Every point that the file gives, in order.
fn points(document: &Document) -> Vec<DVec2> {
    fn gather(document: &Document, value: &Value, points: &mut Vec<DVec2>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| gather(document, item, points)),
            Value::Object(fields) => fields.values().for_each(|item| gather(document, item, points)),
            _ => points.extend(document.point(value)),
        }
    }
    let mut points = Vec::new();
    let objects = document.text().lines().filter_map(|line| serde_json::from_str(line).ok());
    objects.for_each(|object| gather(document, &object, &mut points));
    points
}

#[test]
fn lines_move_shift_and_take_a_width() {
    assert_eq!(places(&sound(cottage().move_line("B", 0.5).unwrap())), [0.0, 4.7, 7.8]);
    assert_eq!(places(&sound(cottage().move_line("A", 0.5).unwrap())), [0.5, 4.2, 7.8]);
    assert_eq!(cottage().shift_line("B", 0.6).unwrap(), STARTER.replace("4.2", "4.8"));
    assert_eq!(places(&sound(cottage().set_bay("C", 3.0).unwrap())), [0.0, 4.2, 7.2]);
    assert_eq!(cottage().shift_line("b", 1.0).unwrap_err().hint(), "did you mean `B`?");
}

#[test]
fn there_and_back_restores_the_text() {
    let mut random = Rng::with_seed(3);
    for example in EXAMPLES {
        let document = Document::parse(example.text);
        for line in document.grid().x.iter().chain(&document.grid().y) {
            for change in [Document::move_line, Document::shift_line] {
                let by = f64::from(random.i32(-900..900)) / 1000.0;
                let there = document.reparse(change(&document, &line.name, by).unwrap());
                assert_eq!(change(&there, &line.name, -by).unwrap(), example.text, "{} by {by}", line.name);
            }
        }
    }
}

#[test]
fn a_line_is_added_without_moving_another() {
    for (at, expected) in [(-1.0, [-1.0, 0.0, 4.2, 7.8]), (1.2, [0.0, 1.2, 4.2, 7.8]), (9.0, [0.0, 4.2, 7.8, 9.0])] {
        let added = sound(cottage().add_line(Axis::X, "N", at).unwrap());
        assert_eq!(places(&added), expected);
        assert_eq!(added.remove_line("N").unwrap(), STARTER);
    }
    assert_eq!(places(&sound(Document::default().add_line(Axis::X, "A", 2.0).unwrap())), [2.0]);
    for (name, at) in [("1", 1.0), ("N", 4.2), ("N-1", 1.0)] {
        assert!(cottage().add_line(Axis::X, name, at).is_err(), "{name} at {at}");
    }
}

#[test]
fn renaming_or_removing_a_line_moves_nothing() {
    for example in EXAMPLES {
        let document = Document::parse(example.text);
        for line in document.grid().x.iter().chain(&document.grid().y) {
            let renamed = sound(document.rename_line(&line.name, "N").unwrap());
            assert_eq!(renamed.rename_line("N", &line.name).unwrap(), example.text);
            for changed in [renamed, sound(document.remove_line(&line.name).unwrap())] {
                let (before, after) = (points(&document), points(&changed));
                assert_eq!(before.len(), after.len());
                assert!(before.iter().zip(after).all(|(a, b)| a.distance(b) < 1e-6), "{} {}", example.name, line.name);
            }
        }
    }
}

#[test]
fn feet_and_inches_stay_feet_and_inches() {
    let ranch = sound(Document::parse(example("ranch").unwrap().text).remove_line("B").unwrap());
    assert!(line(&ranch, "grid-x").contains(r#"["26'-0\"","22'-0\"","#));
    assert!(line(&ranch, "bath").contains(r#""A+17'-0\"/3""#));
}
