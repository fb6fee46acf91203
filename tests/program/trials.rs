//! Abuse, at random. The long forms run with `cargo test --release -- --ignored --nocapture`.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::buildings::COTTAGE;
use crate::support::{Connector, Folder};

/// Kills the program at a random moment of each save. The file must be the old one or the new one.
fn kill_during_saves(saves: usize) {
    // Comments make the write a large part of the run.
    let padding = format!("// {}\n", "x".repeat(1000)).repeat(4000);
    let [old, new] = [COTTAGE.to_owned(), COTTAGE.replace("4.2", "4.8")].map(|text| text + &padding);
    let folder = Folder::new().with("a.ndjson", &old);
    let shift = json!({"file": "a.ndjson", "line": "B", "by": 0.6});
    let (mut random, began) = (Rng::with_seed(1), Instant::now());
    assert_eq!(folder.call("grid-shift", shift.clone()).exit, 0);
    let (whole_run, mut saved) = (began.elapsed(), 0);
    for _ in 0..saves {
        folder.write("a.ndjson", &old);
        let mut process = folder.command("grid-shift", &shift).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run.mul_f64(0.3 + random.f64()));
        process.kill().unwrap();
        process.wait().unwrap();
        let found = folder.text("a.ndjson");
        assert!(found == old || found == new, "the file is neither the old one nor the new one");
        saved += usize::from(found == new);
    }
    // A dead writer's lock holds nobody up.
    assert_eq!(folder.call("grid-shift", shift).exit, 0);
    let interrupted =
        folder.files().iter().filter(|file| file.starts_with(".a.ndjson.") && !file.ends_with(".lock")).count();
    println!("{saves} kills: {} old, {saved} new, 0 spoilt; {interrupted} fell inside the write", saves - saved);
}

#[test]
fn a_few_kills_during_saves() {
    kill_during_saves(8);
}

#[test]
#[ignore = "long"]
fn two_hundred_kills_during_saves() {
    kill_during_saves(200);
}

fn random_edit(random: &mut Rng) -> (&'static str, Value) {
    let mut length = |most: f64| (random.f64() * most * 100.0).round() / 100.0;
    let (x, y, by, width) = (length(9.0), length(7.0), length(6.0) - 3.0, length(14.0));
    let (line, thing) = (["A", "B", "C", "1", "2"][random.usize(..5)], format!("thing{}", random.usize(..6)));
    let (room, side) =
        (["living", "bed", "nowhere"][random.usize(..3)], ["north", "south", "east", "west"][random.usize(..4)]);
    let at = format!("A+{x}/1+{y}");
    let put = |entity: Value| ("edit", json!({ "put": [entity] }));
    match random.usize(..11) {
        0 => ("grid-move", json!({"line": line, "by": by})),
        1 => ("grid-shift", json!({"line": line, "by": by})),
        2 => ("bay-width", json!({"line": line, "width": width})),
        3 => put(json!({"t": "window", "id": thing, "room": room, "side": side, "at": x, "width": y / 2.0})),
        4 => put(json!({"t": "box", "id": thing, "at": at, "size": [1, 0.6, 0.8], "rotation": by * 30.0})),
        5 => put(json!({"t": "column", "id": thing, "at": at})),
        6 => put(
            json!({"t": "beam", "id": thing, "from": format!("A/1+{y}"), "to": format!("C/1+{y}"), "material": "timber"}),
        ),
        7 => put(json!({"t": "wall", "id": thing, "from": at, "to": format!("A+{y}/1+{x}")})),
        8 => ("edit", json!({ "remove": [if by < 2.5 { thing.as_str() } else { "ground" }] })),
        9 => ("undo", json!({})),
        _ => ("redo", json!({})),
    }
}

/// The cottage starts with no guarded finding, so a fresh check must never find one.
fn edit_at_random(edits: usize) {
    let folder = Folder::new().with("a.ndjson", COTTAGE);
    let (mut connector, mut judge) = (Connector::open(&folder, json!({})), Connector::open(&folder, json!({})));
    let (mut random, mut counts, mut memory, mut states) = (Rng::with_seed(2), [0; 3], Vec::new(), BTreeSet::new());
    for n in 1..=edits {
        let (verb, mut arguments) = random_edit(&mut random);
        arguments["file"] = "a.ndjson".into();
        let before = folder.text("a.ndjson");
        let told = connector.call(verb, arguments.clone());
        let after = folder.text("a.ndjson");
        assert_ne!(told.refusal(), "internal", "{verb} {arguments}\n{before}");
        if told.reply["applied"] == true {
            // A text is compiled afresh, with nothing remembered from earlier edits.
            let fresh = judge.call("inspect", json!({ "text": after })).reply;
            assert!(fresh["ok"] == true && fresh["counts"]["span-over-limit"].is_null(), "{verb} {arguments}\n{after}");
            assert_eq!(
                (&fresh["counts"], &fresh["revision"]),
                (&told.reply["after"], &told.reply["revision"]),
                "{after}"
            );
            states.insert(fresh["revision"].to_string());
        } else {
            assert_eq!(after, before);
        }
        counts[if told.is_error { 2 } else { usize::from(told.reply["applied"] == false) }] += 1;
        memory.extend(connector.kilobytes().filter(|_| n % (edits / 10) == 0));
    }
    let [accepted, stopped, refused] = counts;
    println!(
        "{edits} edits: {accepted} accepted ({} states), {stopped} stopped, {refused} refused; kB {memory:?}",
        states.len()
    );
    assert!(accepted > edits / 5 && stopped > edits / 10);
    if let [_, settled, .., last] = memory[..] {
        assert!(last < settled + 16_000, "memory grew from {settled} to {last} kB");
    }
}

#[test]
fn a_few_random_edits() {
    edit_at_random(200);
}

#[test]
#[ignore = "long"]
fn ten_thousand_random_edits() {
    edit_at_random(10_000);
}
