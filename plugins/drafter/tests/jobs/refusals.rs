//! The five refusals, and what else a model is kept from.

use modeller_drafter::Reason;
use serde_json::json;

use crate::rig::*;
use crate::script::{self, Said};

#[test]
fn nothing_is_written_before_a_scheme() {
    let ran = run(vec![write(), window(1.0)]);
    ran.assert_refused(&[("write", "before a scheme"), ("edit", "before a scheme")]);
    assert_eq!(ran.ending.text, "");
}

#[test]
fn a_scheme_needs_five_dimensions_and_is_then_fixed() {
    let mut short = script::studio()[0][0][1].clone();
    short["rubric"].as_array_mut().unwrap().pop();
    run(vec![call("state_scheme", short), scheme(), scheme()])
        .assert_refused(&[("state_scheme", "has 4 dimensions"), ("state_scheme", "fixed")]);
}

#[test]
fn a_look_that_is_older_than_the_draft_does_not_count() {
    let ran = run(vec![
        scheme(),
        write(),
        evaluate(true),
        look(),
        window(2.0),
        evaluate(true),
        look(),
        evaluate(true),
        report(9, 0),
    ]);
    ran.assert_refused(&[("evaluate", "not seen"), ("evaluate", "not seen")]);
    assert!(ran.ending.passed);
}

#[test]
fn a_look_does_not_vouch_for_a_verdict_in_the_same_reply() {
    let both = Said::calls(&json!([["look", {}], ["evaluate", verdict(true)]]));
    run(vec![scheme(), write(), both, evaluate(true)]).assert_refused(&[("evaluate", "not seen")]);
}

#[test]
fn a_blocking_finding_overrules_satisfaction() {
    let script = vec![scheme(), write(), window(9.0), look(), evaluate(true), evaluate(false), report(10, 0)];
    let ran = Rig::new(script).with(|rig| rig.settings.ceiling = 1).run();
    ran.assert_refused(&[("evaluate", "opening-outside-wall")]);
    assert_eq!((ran.ending.reason, ran.ending.passed, ran.ending.blocking), (Reason::Ceiling, false, 1));
}

#[test]
fn every_promise_is_answered_and_a_departure_has_a_reason() {
    let (mut missing, mut mute) = (verdict(true), verdict(true));
    missing["answers"].as_array_mut().unwrap().pop();
    mute["answers"][1]["answer"] = "departed".into();
    let ran = run(vec![scheme(), studio(1), call("evaluate", missing), call("evaluate", mute), studio(2)]);
    ran.assert_refused(&[("evaluate", "fact-1 has no answer"), ("evaluate", "view-2 is departed from with no reason")]);
    assert_eq!(ran.board.departures, ["“elevation-north shows a tall wall of windows”: there is one window so far"]);
}

#[test]
fn a_finding_that_is_fixed_twice_ends_the_job() {
    let ran = run(vec![scheme(), write(), window(9.0), window(2.0), window(8.0), window(2.5), look()]);
    assert_eq!((ran.ending.reason, ran.asked.len(), ran.ending.blocking), (Reason::Conflict, 6, 0));
    assert!(ran.ending.sentence.contains("conflicts with what is wanted of `north`"), "{}", ran.ending.sentence);
}

#[test]
fn a_model_reaches_no_file() {
    let link = json!({"t": "link", "id": "other", "file": "other.ifc"});
    let aimed = json!({"file": "other.ndjson", "remove": ["north"]});
    let ran = run(vec![
        scheme(),
        write(),
        call("edit", json!({"put": [link]})),
        call("edit", aimed),
        call("export", json!({})),
    ]);
    ran.assert_refused(&[("edit", "other.ifc"), ("edit", "`file`"), ("export", "no tool")]);
    assert_eq!(ran.ending.text.lines().count(), entities().len());
}

#[test]
fn the_lot_is_fixed_and_leaving_it_blocks() {
    let larger = json!({"t": "site", "id": "lot", "rect": [[-50, -50], [50, 50]]});
    let script = vec![
        scheme(),
        call("write", json!({"entities": ([entities(), vec![larger.clone()]].concat())})),
        call("edit", json!({"put": [larger]})),
        call("edit", json!({"remove": ["lot"]})),
        look(),
        evaluate(true),
    ];
    let ran = Rig::new(script).with(|rig| rig.brief.site = "5x20".parse().ok()).run();
    ran.assert_refused(&[("edit", "the client's"), ("edit", "the client's"), ("evaluate", "outside-site")]);
    assert!(ran.ending.text.contains("[5.0,20.0]") && !ran.ending.text.contains("-50"), "{}", ran.ending.text);
}

#[test]
fn read_measures_and_inspect_says_what_is_work() {
    let ran =
        run(vec![scheme(), write(), call("read", json!({"find": "inner"})), window(9.0), call("inspect", json!({}))]);
    let answers = ran.answers();
    // 5 × 4 and 1.6 × 4 inside the walls' faces.
    assert!(
        answers[2].contains("Net area of all rooms: 26.40 m²") && answers[2].contains(r#"9 "inner" {"#),
        "{}",
        answers[2]
    );
    assert!(
        answers[4].starts_with("Only blocking findings are work")
            && answers[4].contains("opening-outside-wall, line 10")
    );
}
