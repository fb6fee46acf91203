//! A scripted two-round job, served on loopback, through the studio panel.

#[path = "../../../drafter/tests/script/mod.rs"]
#[expect(dead_code, reason = "the drafter's own tests use the rest")]
mod script;

use std::sync::atomic::{AtomicUsize, Ordering};

use egui::vec2;
use modeller_model::Kind;
use script::Said;

use crate::person::Person;

#[test]
fn a_draft_appears_as_it_is_drawn_and_is_accepted_in_one_step() {
    let (replies, next) = (script::studio(), AtomicUsize::new(0));
    let url = script::serve(move |asked| match asked.head.starts_with("POST") {
        true => Said::calls(&replies[next.fetch_add(1, Ordering::Relaxed) % replies.len()]),
        false => Said::new(404, serde_json::json!({})),
    });
    let home = tempfile::tempdir().unwrap();
    let mut person = Person::new(home.path(), None);
    person.click("New building").press("Ctrl+5").click("What to build, and for whom").enter("A garden studio");
    person.click_at(person.place_of("Address") + vec2(120.0, 0.0)).press("Ctrl+A").enter(&url);
    person.place_of(&url);

    person.click("Start drafting").wait_until(|person| person.sees("Amend"));
    person.press("Z").click("Approve").wait_until(|person| person.sees("Accept the draft"));
    let draft = person.press("Z").stage().shown().clone();
    assert!(person.sees("ROUND 2") && person.text().is_empty() && draft.building().of_kind(Kind::Roof).count() > 0);
    assert_eq!(person.click("Accept the draft").text(), draft.text());
    assert_eq!(person.press("Ctrl+Z").text(), "");
}
