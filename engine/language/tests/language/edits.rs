use modeller_geometry::dvec2;
use modeller_language::{Document, STARTER};
use serde_json::{Value, json};

use crate::{cottage, line, sound};

#[test]
fn a_put_changes_only_the_tokens_that_differ() {
    let text = "```\r\n// Ours\r\n{ \"type\": \"Storey\", \"height\": 3.0, \"id\": \"g\" }\r\n```";
    let put = [
        json!({"t": "Storey", "id": "g", "height": 3, "name": "Ground"}),
        json!({"t": "storey", "id": "u", "height": 2}),
    ];
    let expected = "```\r\n// Ours\r\n{ \"type\": \"Storey\", \"height\": 3.0, \"id\": \"g\", \"name\": \"Ground\" }\r\n\
                    {\"t\":\"storey\",\"id\":\"u\",\"height\":2}\r\n```";
    assert_eq!(Document::parse(text).edit(&put, &[]).unwrap(), expected);
}

#[test]
fn a_derived_id_is_accepted_and_not_written() {
    let grid = json!({"t": "grid", "id": "grid-y", "axis": "y", "lines": ["1", "2"], "bays": [7]});
    let door = json!({"t": "door", "id": "door/living,bed", "between": ["living", "bed"], "width": 1});
    let text = cottage().edit(&[grid, door, json!({"t": "project", "name": "Hut", "format": 1})], &[]).unwrap();
    assert_eq!(
        text,
        STARTER.replace("[6]", "[7]").replace(r#""bed"]}"#, r#""bed"],"width":1}"#).replace("Cottage", "Hut")
    );
}

#[test]
fn a_removal_takes_whole_lines_or_nothing() {
    let text = cottage().edit(&[], &["line:1".into(), "top".into()]).unwrap();
    assert_eq!(text.lines().collect::<Vec<_>>(), STARTER.lines().skip(1).take(10).collect::<Vec<_>>());
    let error = |id: &str| cottage().edit(&[], &["top".into(), id.into()]).unwrap_err();
    assert_eq!(error("frnt").hint(), "did you mean `front`?");
    assert_eq!(error("top/parapet").hint(), "change or remove `top`");
    assert_eq!(error("line:99").to_string(), "line 99 holds no entity");
}

const BLOCK: &str = r#"{"t":"storey","id":"l","height":3,"count":5}
{"t":"room","id":"r","storey":"l","rect":[[0,0],[4,4]]}
{"t":"window","id":"w","room":"r","side":"south"}
"#;

#[test]
fn one_storey_of_a_repeat_can_be_removed() {
    let block = sound(Document::parse(BLOCK).edit(&[], &["w@l2".into(), "w@l5".into()]).unwrap());
    assert_eq!(*block.entry("w").unwrap().storeys, [0, 2, 3]);
}

#[test]
fn one_storey_of_a_repeat_can_be_changed_and_keeps_what_it_hosts() {
    let wider = json!({"t": "room", "id": "r@l3", "rect": [[0, 0], [5, 4]]});
    let block = sound(Document::parse(BLOCK).edit(&[wider], &[]).unwrap());
    assert_eq!(*block.entry("w").unwrap().storeys, [0, 1, 3, 4]);
    assert_eq!(*block.entry("w@l3").unwrap().storeys, [2]);
    assert_eq!(line(&block, "w@l3"), r#"{"t":"window","id":"w@l3","room":"r@l3","side":"south"}"#);
}

#[test]
fn a_moved_point_keeps_the_half_that_stays() {
    let moved = |old: Value, x, y| cottage().moved_point(&old, dvec2(x, y));
    assert_eq!(moved(json!("A+4000mm/1+1"), 4.0, 5.5), "A+4000mm/2-0.5");
    assert_eq!(moved(json!(["4m", 1]), 4.0, 5.5), json!(["4m", 5.5]));
    assert_eq!(moved(Value::Null, 4.2, 0.1 + 0.2), "B/1+0.3");
}

#[test]
fn a_put_with_no_t_changes_the_fields_that_it_gives() {
    let put = [
        json!({"id": "top", "form": "hip", "pitch": null}),
        json!({"t": "marker", "id": "m", "at": "[1, 2]", "kind": "[3]"}),
    ];
    let house = sound(cottage().edit(&put, &[]).unwrap());
    assert_eq!(line(&house, "top"), r#"{"t":"roof","id":"top","on":"house","form":"hip"}"#);
    assert_eq!(line(&house, "m"), r#"{"t":"marker","id":"m","at":[1,2],"kind":"[3]"}"#);
}

#[test]
fn a_second_storey_leaves_the_rooms_on_the_first() {
    let house = sound(cottage().edit(&[json!({"t": "storey", "id": "upper", "height": 2.7})], &[]).unwrap());
    assert!(line(&house, "bed").starts_with(r#"{"t":"room","id":"bed","storey":"ground","#));
    assert_eq!(*house.entry("house").unwrap().storeys, [0, 1]);
}

#[test]
fn reading_again_after_a_new_width_equals_reading_afresh() {
    let text = format!("{STARTER}{{\"t\":\"door\",\"between\":[\"living\",\"bed\"],\"sill\":0}}\n{{\"t\":\"dor\"}}");
    for changed in [text.replace("1.8", "2.1"), text.replace("\"sill\":0", "\"sill\":0.1")] {
        let (again, fresh) = (Document::parse(text.as_str()).reparse(changed.as_str()), Document::parse(changed));
        assert_eq!(
            (again.entries(), again.findings(), again.id_on(13)),
            (fresh.entries(), fresh.findings(), fresh.id_on(13))
        );
    }
}

#[test]
fn a_removed_member_is_written_as_an_omission_that_follows_its_lines() {
    let framed = crate::cottage_and(r#"{"t":"frame","id":"f","rect":["A/1","C/2"]}"#);
    let without = sound(framed.edit(&[], &["f/ground/B/1-C/1".into()]).unwrap());
    assert!(without.text().ends_with("{\"t\":\"omit\",\"element\":\"f/ground/B/1-C/1\"}\n"));
    assert!(without.rename_line("1", "N").unwrap().contains("f/ground/B/N-C/N"));
    assert!(without.add_bay("B", "N").unwrap().contains("f/ground/N/1-C/1"));
}
