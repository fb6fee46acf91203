//! Arguments, replies and exit statuses.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::buildings::{COTTAGE, GARAGE};

fn cottage() -> Folder {
    Folder::new().with("a.ndjson", COTTAGE)
}

fn printed(folder: &Folder, words: &[&str]) -> (i32, String, String) {
    let output = folder.program().args(words).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn lines_at(folder: &Folder, file: &str) -> Vec<(String, f64)> {
    let grid = folder.call("grid", json!({ "file": file })).reply;
    let line = |line: &Value| (line["name"].as_str().unwrap().to_owned(), line["at"].as_f64().unwrap());
    grid["x"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_format_1_file_opens_as_it_always_did() {
    let folder = Folder::new().with("a.ndjson", include_str!("../fixtures/format-1.ndjson"));
    let report = folder.call("inspect", json!({"file": "a.ndjson"}));
    assert_eq!(report.exit, 0, "{}", report.text);
    let element = |id: &str| folder.call("query", json!({"file": "a.ndjson", "id": id})).reply["elements"][0].clone();
    // 4 m less half an outer wall and half a partition, by 8 m less one outer wall.
    assert_eq!(element("living")["area"], 29.26);
    assert_eq!(element("front")["centre"], json!([5.0, 0.0, 1.05]));
    assert_eq!(element("stair")["risers"], 17);
    assert_eq!(element("chest")["volume"], 0.25);
    assert_eq!(folder.call("film-vis", json!({"file": "a.ndjson"})).reply["items"], 2);
}

#[test]
fn a_fault_is_shown_under_its_line() {
    let folder = Folder::new().with("a.ndjson", COTTAGE.replace(r#""east","width""#, r#""east","widht""#));
    let (exit, out, _) = printed(&folder, &["--headless", "inspect", "a.ndjson"]);
    let lines: Vec<&str> = out.lines().collect();
    let source = lines.iter().position(|line| line.starts_with("10 |")).unwrap();
    assert_eq!(lines[source].find("\"widht\""), lines[source + 1].find('^'));
    assert!(exit == 1 && out.contains("blocking[unknown-field]") && out.contains("a.ndjson:10:"), "{out}");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let folder = Folder::new().with("a.ndjson", COTTAGE.replace(r#""use":"living""#, r#""name":"a\u001b[2Jb""#));
    for verb in ["query", "schedule", "inspect", "read"] {
        assert!(!printed(&folder, &["--headless", verb, "a.ndjson"]).1.contains('\u{1b}'), "{verb}");
    }
}

#[test]
fn mistakes_exit_2_and_name_themselves() {
    let folder = cottage().with("notes.txt", "not a building");
    let mistakes: [(&[&str], &str); 8] = [
        (&["inspcet", "a.ndjson"], "inspect"),
        (&["inspect", "missing.ndjson"], "missing.ndjson"),
        (&["inspect", "notes.txt"], "not a building"),
        (&["inspect", "."], "folder"),
        (&["inspect", "a.ndjson", "--limti", "3"], "--limit"),
        (&["grid-shift", "a.ndjson", "--line", "B", "--by", "far"], "far"),
        (&["grid-shift", "a.ndjson", "--line", "B", "--by", "1e300"], "limit"),
        (&["edit", "a.ndjson", "--put", "[{"], "JSON"),
    ];
    for (words, named) in mistakes {
        let (exit, out, err) = printed(&folder, &[&["--headless"], words].concat());
        assert!(exit == 2 && out.is_empty() && err.contains(named), "{words:?}: {err}");
        let (exit, out, _) = printed(&folder, &[&["--headless", "--json"], words].concat());
        let error = &serde_json::from_str::<Value>(&out).unwrap()["error"];
        assert!(
            exit == 2 && ["code", "message", "hint"].iter().all(|key| error[key].is_string()) && out.contains(named)
        );
    }
    assert_eq!(folder.text("a.ndjson"), COTTAGE);
}

#[test]
fn lengths_take_units_and_may_be_negative() {
    let folder = cottage();
    for by in ["600mm", "-0.3", "-.3", "1'", "-12\""] {
        assert_eq!(folder.call("grid-shift", json!({"file": "a.ndjson", "line": "B", "by": by})).exit, 0, "{by}");
    }
    assert_eq!(folder.text("a.ndjson"), COTTAGE);
}

#[test]
fn lines_are_added_renamed_spaced_and_removed() {
    let folder = cottage();
    let edit = |verb: &str, mut arguments: Value| {
        arguments["file"] = "a.ndjson".into();
        let printed = folder.call(verb, arguments);
        assert_eq!(printed.exit, 0, "{}", printed.text);
    };
    edit("line-add", json!({"name": "A1", "at": "B-1200mm"}));
    edit("line-add", json!({"name": "Z", "axis": "x", "at": 10}));
    edit("line-rename", json!({"line": "B", "name": "M"}));
    edit("bay-width", json!({"line": "C", "width": "4 m"}));
    edit("line-remove", json!({"line": "A1"}));
    let expected = [("A", 0.0), ("M", 4.2), ("C", 8.2), ("Z", 10.4)].map(|(name, at)| (name.to_owned(), at));
    assert_eq!(lines_at(&folder, "a.ndjson"), expected);
}

#[test]
fn a_stopped_edit_says_why_and_exits_1() {
    let folder = Folder::new().with("a.ndjson", GARAGE);
    let (exit, out, _) = printed(&folder, &["--headless", "grid-shift", "a.ndjson", "--line", "C", "--by", "1.824"]);
    assert!(exit == 1 && out.contains("Stopped") && out.contains("13 m") && out.contains("12 m"), "{out}");
}

#[test]
fn pages_add_up_to_the_whole() {
    let folder = cottage();
    let page = |limit: usize, offset: usize| {
        folder.call("query", json!({"file": "a.ndjson", "limit": limit, "offset": offset})).reply
    };
    let (whole, first, rest) = (page(0, 0), page(5, 0), page(100, 5));
    let elements = |reply: &Value| reply["elements"].as_array().unwrap().clone();
    assert_eq!([elements(&first), elements(&rest)].concat(), elements(&whole));
    assert!(first["cut"].is_string() && rest["cut"].is_null() && elements(&page(5, 1000)).is_empty());
}

#[test]
fn a_building_can_be_piped_in() {
    let folder = Folder::new();
    let mut command = folder.command("edit", &json!({"file": "a.ndjson", "put": "-"}));
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    process.stdin.take().unwrap().write_all(GARAGE.as_bytes()).unwrap();
    assert!(process.wait().unwrap().success());
    assert_eq!(lines_at(&folder, "a.ndjson")[2], ("C".to_owned(), 18.176));
    let file = std::fs::File::open(folder.path("a.ndjson")).unwrap();
    let output = folder.command("grid", &json!({"file": "-"})).stdin(file).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("18.176"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = cottage();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("query", &json!({"file": "a.ndjson"})).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

/// Elsewhere a display is not something that a variable takes away.
#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_points_to_headless() {
    let (exit, _, err) = printed(&cottage(), &["a.ndjson"]);
    assert!(exit == 2 && err.contains("--headless"), "{err}");
}

#[test]
fn version_and_completions() {
    let folder = Folder::new();
    assert_eq!(printed(&folder, &["--version"]).1.trim(), concat!("modeller ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (_, script, _) = printed(&folder, &["completions", "--shell", shell]);
        assert!(script.contains("film-vis") && script.contains("min-band-samples"), "{shell}");
    }
}

#[test]
fn the_fix_in_a_stopped_edit_applies_to_the_file_as_it_stands() {
    let folder = cottage();
    let stray = json!({"t": "window", "room": "livng", "side": "west"});
    let stopped = folder.call("edit", json!({"file": "a.ndjson", "put": [stray]}));
    let mut fix = stopped.reply["new"][0]["fix"].clone();
    fix["file"] = "a.ndjson".into();
    assert_eq!((stopped.exit, folder.call("edit", fix).exit), (1, 0));
    assert_eq!(folder.call("query", json!({"file": "a.ndjson", "kind": "window"})).reply["total"], 3);
}

#[test]
fn sheets_go_to_one_file_when_out_names_one() {
    let folder = cottage();
    let sheets = |out: &str, view: &str| folder.call("sheets", json!({"file": "a.ndjson", "out": out, "view": view}));
    assert_eq!([sheets("set.pdf", "elevation").exit, sheets("plan.svg", "plan").exit], [0, 0]);
    assert_eq!(sheets("all.svg", "elevation").refusal(), "bad-argument");
    assert_eq!(folder.files(), ["a.ndjson", "plan.svg", "set.pdf"]);
    assert!(folder.read("set.pdf").starts_with(b"%PDF"));
}

#[test]
fn a_reply_about_half_a_building_says_so() {
    let folder = cottage().with("b.ndjson", COTTAGE.replace(r#""use":"bedroom""#, r#""usage":"bedroom""#));
    for verb in ["query", "schedule", "film-vis"] {
        let incomplete = |file: &str| folder.call(verb, json!({ "file": file })).reply["incomplete"].take();
        assert!(incomplete("a.ndjson").is_null() && incomplete("b.ndjson").as_str().unwrap().contains("usage"));
    }
}
