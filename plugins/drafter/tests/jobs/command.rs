//! The `draft` verb and its files.

use std::fs;

use modeller_drafter::{Board, replay};
use modeller_editor::{Origin, Outcome, Request, Status, perform};
use serde_json::{Value, json};

use crate::rig::*;

/// Every job here is aimed at the endpoint, whether or not it should get that far.
fn draft(endpoint: &Endpoint, mut arguments: Value) -> Outcome {
    arguments["base_url"] = endpoint.url.as_str().into();
    arguments["model"] = "script".into();
    perform(&mut app(), Request::new("draft", arguments, Origin::CommandLine))
}

#[test]
fn two_rounds_write_a_building_and_a_log_that_replays() {
    let (folder, endpoint) = (tempfile::tempdir().unwrap(), Endpoint::new(whole_studio()));
    let [out, events, again] = ["studio.ndjson", "events.ndjson", "again.ndjson"].map(|name| folder.path().join(name));
    let live = draft(&endpoint, json!({"brief": "A garden studio.", "out": out, "events": events})).unwrap();
    assert_eq!((live.status(), &live.value()["likeness"]), (Status::Yes, &json!(9)));
    let text = fs::read_to_string(&out).unwrap();
    assert!(text.contains(r#""count":3"#));

    let replayed = draft(&endpoint, json!({"replay": events, "out": again})).unwrap();
    for key in ["sentence", "rounds", "findings", "spent"] {
        assert_eq!(replayed.value()[key], live.value()[key]);
    }
    assert_eq!((fs::read_to_string(again).unwrap(), endpoint.asked().len()), (text.clone(), 7));

    let log = fs::read(&events).unwrap();
    fs::write(&events, &log[..log.len() - 40]).unwrap();
    let mut board = Board::default();
    replay(&events).unwrap().iter().for_each(|event| board.apply(event));
    assert_eq!((board.best, board.ending), (text, None));
    assert!(replay(&out).unwrap_err().message.contains("line 1"));
}

#[test]
fn a_failure_leaves_the_draft_and_the_log() {
    let (folder, endpoint) = (tempfile::tempdir().unwrap(), Endpoint::new(vec![scheme(), write()]));
    let [out, events] = ["studio.ndjson", "events.ndjson"].map(|name| folder.path().join(name));
    let refusal = draft(&endpoint, json!({"brief": "A garden studio.", "out": out, "events": events})).unwrap_err();
    assert!(refusal.code == "no-credit" && refusal.hint.contains("studio.ndjson"), "{refusal:?}");
    assert_eq!(fs::read_to_string(out).unwrap().lines().count(), entities().len());
    assert!(fs::read_to_string(events).unwrap().lines().last().unwrap().starts_with(r#"{"event":"ended""#));
}

#[test]
fn bad_arguments_are_refused_before_any_request_or_file() {
    let (folder, endpoint) = (tempfile::tempdir().unwrap(), Endpoint::new(whole_studio()));
    let [out, mine] = ["studio.ndjson", "mine.ndjson"].map(|name| folder.path().join(name));
    fs::write(&mine, r#"{"t":"project"}"#).unwrap();
    for (name, value, code) in [
        ("out", json!(mine), "exists"),
        ("out", Value::Null, "bad-argument"),
        ("events", json!(mine), "protected"),
        ("events", json!(out), "bad-argument"),
        ("brief", json!(" "), "bad-argument"),
        ("brief", json!("a".repeat(20_001)), "too-large"),
        ("reference", json!([mine]), "bad-argument"),
        ("site", json!("large"), "bad-argument"),
        ("ceiling", json!(0), "bad-argument"),
        ("cap", json!(-1), "bad-argument"),
        ("key_env", json!("A_VARIABLE_THAT_IS_NOT_SET"), "no-key"),
    ] {
        let mut arguments = json!({"brief": "A garden studio.", "out": out});
        arguments[name] = value;
        assert_eq!(draft(&endpoint, arguments).unwrap_err().code, code, "{name}");
    }
    assert_eq!((endpoint.asked().len(), fs::read_dir(folder.path()).unwrap().count()), (0, 1));
}
