use modeller_language::{Document, EXAMPLES};

use crate::{cottage, cottage_and, line, sound};

#[test]
fn an_inner_bay_is_repeated_and_what_follows_keeps_its_door() {
    let house = sound(cottage().add_bay("B", "N").unwrap());
    assert!(line(&house, "grid-x").contains(r#""lines":["A","B","N","C"],"bays":[4.2,4.2,3.6]"#));
    assert!(line(&house, "living-N").contains(r#"["B/1","N/2"]"#));
    assert!(line(&house, "bed").contains(r#"["N/1","C/2"]"#));
    assert!(line(&house, "front-N").contains(r#""room":"living-N""#));
    assert!(house.entry("door/living-N,bed").is_some() && house.entry("door/living,living-N").is_some());
    assert!(house.entry("door/living,bed").is_none());
}

#[test]
fn the_last_bay_is_repeated_and_the_end_wall_keeps_its_window() {
    let house = sound(cottage().add_bay("C", "N").unwrap());
    assert!(line(&house, "house").contains(r#"["A/1","N/2"]"#));
    assert!(line(&house, "east").contains(r#""room":"bed-N""#));
    assert!(house.entry("east-N").is_none() && house.entry("door/bed-N,bed").is_some());
}

#[test]
fn what_crosses_the_bay_extends() {
    let house = cottage_and(
        r#"{"t":"duct","id":"d","path":["A+1/1+1","C-1/1+1"]}
{"t":"window","id":"w","footprint":"house","side":"north","at":["A+2","B+2"]}
{"t":"column","id":"c","at":"A+7/1+3"}"#,
    );
    let house = sound(house.add_bay("C", "N").unwrap());
    assert!(line(&house, "d").contains(r#"["A+1/1+1","N-1/1+1"]"#));
    assert!(line(&house, "w").contains(r#"["A+2","B+2","C+2"]"#));
    assert!(line(&house, "c-N").contains(r#""N-0.8/1+3""#));
}

#[test]
fn any_bay_of_any_example_gives_a_text_that_reads() {
    for example in EXAMPLES {
        let document = Document::parse(example.text);
        for line in document.grid().x[1..].iter().chain(&document.grid().y[1..]) {
            assert!(sound(document.add_bay(&line.name, "N").unwrap()).entries().len() >= document.entries().len());
        }
    }
}

#[test]
fn a_door_to_a_room_that_starts_within_the_bay_goes_with_that_room() {
    let ranch = Document::parse(modeller_language::example("ranch").unwrap().text);
    let ranch = sound(ranch.add_bay("B", "N").unwrap());
    assert!(line(&ranch, "hall").contains(r#"["N-4'/2","C/3"]"#));
    assert!(ranch.entry("door/hall,bed2-N").is_some() && ranch.entry("door/hall,bed2").is_none());
}
