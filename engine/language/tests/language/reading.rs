use modeller_language::{Document, EXAMPLES, Encoding, Entity, STARTER, decode};
use modeller_model::Code;
use serde_json::Value;

use crate::{cottage, cottage_and, sound};

fn entities(document: &Document) -> Vec<Entity> {
    document.entries().iter().map(|entry| Entity::clone(&entry.entity)).collect()
}

#[test]
fn the_examples_are_sound() {
    for example in EXAMPLES {
        assert!(sound(example.text.into()).entries().len() > 20, "{}", example.name);
    }
}

#[test]
fn a_file_as_people_save_it_reads_as_the_clean_one() {
    let variants = [
        STARTER.replace('\n', "\r\n"),
        STARTER.replace('\n', "\r"),
        format!("{:#}", STARTER.lines().map(|line| line.parse::<Value>().unwrap()).collect::<Value>()),
        STARTER.replace(r#","rect""#, ",\r\n  \"rect\""),
        STARTER.replace('\n', " \n\n\t").trim().into(),
        format!("# Cottage\n```ndjson\n{STARTER}```\n"),
        format!("[\n{}]", STARTER.replace('\n', ",\n")),
        STARTER.replace("\"door\"", "\"Door\"").replace("south", "SOUTH").replace("\"storey\"", "\"level\""),
        STARTER.replace("[4.2,3.6]", r#"["4200mm","360 cm"]"#).replace(r#"["1","2"]"#, "[1,2]"),
        STARTER.replace(r#""width""#, r#""sill":null,"width""#),
    ];
    for text in variants {
        assert_eq!(entities(&sound(text)), entities(&cottage()));
    }
}

#[test]
fn an_encoding_survives_a_save() {
    let text = STARTER.replace("Cottage", "Café");
    for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Le, Encoding::Utf16Be] {
        assert_eq!(decode(&encoding.encode(&text)), Ok((text.clone(), encoding)));
    }
    assert!(decode(b"{}\n\"Caf\xe9\"").unwrap_err().to_string().starts_with("line 2 is not UTF-8"));
}

#[test]
fn a_slip_gives_one_finding_whose_fix_restores_the_file() {
    let slips = [
        (r#""t":"roof""#, r#""t":"rooof""#, Code::UnknownEntity),
        (r#""on""#, r#""footprint""#, Code::UnknownField),
        (r#""gable""#, r#""pitched""#, Code::BadValue),
        (r#""room":"bed","side""#, r#""room":"bed","wall""#, Code::UnknownField),
        (r#""width""#, r#""widht""#, Code::UnknownField),
        (r#""room":"bed""#, r#""room":"bedd""#, Code::UnknownReference),
        (r#"["living","bed"]"#, r#"["livng","bed"]"#, Code::UnknownReference),
        (r#"["B/1","C/2"]"#, r#"["b/1","C/2"]"#, Code::UnknownReference),
        (r#""gable""#, r#""gabel""#, Code::BadValue),
    ];
    for (right, wrong, code) in slips {
        let document = Document::parse(STARTER.replace(right, wrong));
        let [finding] = document.findings() else { panic!("{wrong}: {:?}", document.findings()) };
        assert_eq!(finding.code, code);
        let fix = finding.fix.as_ref().unwrap();
        assert_eq!(entities(&sound(document.edit(&fix.put, &fix.remove).unwrap())), entities(&cottage()), "{wrong}");
    }
}

#[test]
fn what_depends_on_a_faulty_line_is_left_out_quietly() {
    let document = Document::parse(STARTER.replace(r#""use":"bedroom"}"#, r#""use":"bedroom""#));
    assert_eq!(document.findings().iter().map(|finding| finding.code).collect::<Vec<_>>(), [Code::Syntax]);
    assert_eq!(document.left_out(), ["bed", "door/living,bed", "east"]);
}

#[test]
fn a_turned_copy_takes_its_openings_along() {
    let document = cottage_and(r#"{"t":"copy","id":"b","of":["living","bed"],"rotation":180,"about":"C/2"}"#);
    let Entity::Window(window) = &*document.entry("b/east").unwrap().entity else { panic!() };
    assert_eq!((window.room.as_deref(), window.side.unwrap().name()), (Some("b/bed"), "west"));
    let ring = document.entry("b/bed").unwrap().entity.outline().unwrap().outer(document.lines());
    assert_eq!([ring[0].to_array(), ring[2].to_array()], [[7.8, 6.0], [11.4, 12.0]]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let lines = [
        r#"{"t":"storey","id":"l","height":3,"count":5000}"#,
        r#"{"t":"marker","at":[1e9,0]}"#,
        r#"{"t":"window","room":"bed","side":"north","count":1e9}"#,
    ];
    for line in lines {
        assert_eq!(cottage_and(line).findings()[0].code, Code::TooLarge, "{line}");
    }
    let newer = Document::parse(STARTER.replace(r#""format":1"#, r#""format":2"#));
    assert!(newer.refusal().unwrap().message.contains("format 2") && newer.entries().is_empty());
    assert!(newer.shift_line("B", 1.0).is_err());
}

#[test]
fn a_copied_room_keeps_its_door_while_it_stays_on_the_corridor() {
    let hotel = sound(
        r#"{"t":"storey","id":"ground","height":3}
{"t":"room","id":"corridor","rect":[[0,0],[12,2]]}
{"t":"room","id":"bed","rect":[[0,2],[4,7]]}
{"t":"door","id":"door","between":["corridor","bed"],"into":"bed"}
{"t":"copy","id":"no","of":"bed","offset":[4,0],"count":3}"#
            .into(),
    );
    let Entity::Door(door) = &*hotel.entry("no2/door").unwrap().entity else { panic!() };
    assert_eq!(
        (door.between.clone(), door.into.clone()),
        (Some(["corridor".into(), "no2/bed".into()]), Some("no2/bed".into()))
    );
    assert!(hotel.entry("no3/bed").is_some() && hotel.entry("no3/door").is_none());
}
