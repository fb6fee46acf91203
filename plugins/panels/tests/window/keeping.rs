//! No work is lost: not to closing, a crash, another program or a failed save.

use std::fs;

use crate::person::Person;

fn widen(person: &mut Person) -> String {
    let text = person.click("4200").enter("5").text();
    assert!(text.contains("[5,3.6]"), "{text}");
    text
}

#[test]
fn quitting_asks_first_and_what_is_discarded_is_not_offered_again() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, file) = Person::with_example(home.path(), "cottage");
    let (before, after) = (person.text(), widen(&mut person));
    person.press("Ctrl+Q").click("Cancel");
    assert!(!person.desktop().has_quit() && person.text() == after);
    assert!(person.press("Ctrl+Q").click("Discard").desktop().has_quit());
    assert_eq!(fs::read_to_string(&file).unwrap(), before);
    assert!(!Person::new(home.path(), Some(file)).sees("Recover"));
}

#[test]
fn work_outlives_a_crash_and_a_running_window_s_is_left_alone() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, file) = Person::with_example(home.path(), "cottage");
    let text = widen(&mut person);
    assert!(!Person::new(home.path(), Some(file.clone())).sees("Recover"));
    drop(person);

    let mut person = Person::new(home.path(), Some(file.clone()));
    person.click("Recover").press("Ctrl+S");
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
    drop(person);
    assert!(!Person::new(home.path(), Some(file)).sees("Recover"));
}

#[test]
fn a_change_outside_is_merged_and_a_conflict_is_asked_about() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, file) = Person::with_example(home.path(), "cottage");
    let deeper = person.text().replace("[6]", "[7]");
    widen(&mut person);
    fs::write(&file, &deeper).unwrap();
    person.wait_until(|person| person.text().contains("[7]"));
    assert!(person.text().contains("[5,3.6]"));

    let theirs = deeper.replace("[4.2,3.6]", "[4,4]");
    fs::write(&file, &theirs).unwrap();
    person.wait_until(|person| person.sees("Keep mine"));
    assert_eq!(person.press("Z").click("Take theirs").text(), theirs);
}

#[test]
fn a_failed_save_says_so_and_does_not_close() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, file) = Person::with_example(home.path(), "cottage");
    let text = widen(&mut person);
    fs::remove_file(&file).unwrap();
    fs::create_dir(&file).unwrap();
    person.press("Ctrl+Q").press("Enter");
    assert!(person.sees("Cannot") && !person.desktop().has_quit() && person.text() == text);
}

#[test]
fn opening_the_same_file_again_goes_back_to_what_was_saved() {
    let home = tempfile::tempdir().unwrap();
    let (mut person, _) = Person::with_example(home.path(), "cottage");
    let saved = person.text();
    widen(&mut person);
    assert_eq!(person.press("Ctrl+O").enter("cottage.ndjson").click("Discard").text(), saved);
}
