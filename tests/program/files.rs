//! No verb loses or spoils a file, wherever it is and whatever goes wrong.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::buildings::COTTAGE;

fn shift(file: &str) -> Value {
    json!({"file": file, "line": "B", "by": 0.6})
}

fn shifted() -> String {
    COTTAGE.replace("[4.2,3.6]", "[4.8,3.6]")
}

#[test]
fn odd_paths_work_and_nothing_is_left_behind() {
    for name in ["my plans/Küche's 居間 (old).ndjson", "$HOME & co;.NDJSON", "no-ending"] {
        let folder = Folder::new().with(name, COTTAGE);
        assert_eq!(folder.call("grid-shift", shift(name)).exit, 0, "{name}");
        assert_eq!((folder.text(name), folder.files()), (shifted(), vec![name.to_owned()]));
    }
}

#[test]
fn saving_keeps_the_encoding() {
    let saved = |text: &str| {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let units = || marked.encode_utf16();
        [
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
            marked.clone().into_bytes(),
        ]
    };
    for (before, after) in saved(COTTAGE).iter().zip(saved(&shifted())) {
        let folder = Folder::new().with("a.ndjson", before);
        folder.call("grid-shift", shift("a.ndjson"));
        assert_eq!(folder.read("a.ndjson"), after);
    }
}

#[test]
fn writers_at_once_lose_nothing() {
    let folder = Folder::new().with("a.ndjson", COTTAGE);
    let start = |_| {
        folder
            .command("grid-shift", &json!({"file": "a.ndjson", "line": "B", "by": 0.05}))
            .stdout(Stdio::null())
            .spawn()
    };
    let writers: Vec<_> = (0..12).map(start).collect();
    assert!(writers.into_iter().all(|writer| writer.unwrap().wait().unwrap().success()));
    assert_eq!(folder.text("a.ndjson"), shifted());
}

#[test]
fn a_stopped_or_tried_edit_creates_no_file() {
    let folder = Folder::new();
    let (storey, stray) =
        (json!({"t": "storey", "id": "g", "height": 3}), json!({"t": "door", "room": "none", "side": "south"}));
    assert_eq!(folder.call("edit", json!({"file": "a.ndjson", "put": [storey, stray]})).exit, 1);
    assert_eq!(folder.call("edit", json!({"file": "b.ndjson", "put": [storey], "dry_run": true})).exit, 0);
    assert!(folder.files().iter().all(|file| file.ends_with(".lock")));
}

#[test]
fn nobody_s_work_is_replaced() {
    let theirs = "ISO-10303-21;\nHEADER;\nENDSEC;\nEND-ISO-10303-21;\n";
    let folder = Folder::new().with("a.ndjson", COTTAGE).with("theirs.ifc", theirs).with("out/roof.svg", COTTAGE);
    folder.write("notes.txt", "one\ntwo\n");
    let refusal = |verb, arguments| folder.call(verb, arguments).refusal().to_owned();
    assert_eq!(refusal("new", json!({"file": "a.ndjson"})), "exists");
    assert_eq!(refusal("export", json!({"file": "a.ndjson", "out": "theirs.ifc"})), "protected");
    assert_eq!(refusal("export", json!({"file": "a.ndjson", "out": "a.ndjson"})), "bad-argument");
    assert_eq!(refusal("sheets", json!({"file": "a.ndjson", "out": "a.ndjson"})), "protected");
    assert_eq!(refusal("sheets", json!({"file": "a.ndjson", "out": "out"})), "protected");
    assert_eq!(refusal("edit", json!({"file": "notes.txt", "remove": ["line:1"]})), "not-a-building");
    assert_eq!(refusal("mcp", json!({"log": "a.ndjson"})), "protected");
    assert_eq!(folder.files().iter().filter(|file| !file.ends_with(".lock")).count(), 4);
    assert_eq!(
        [folder.text("a.ndjson"), folder.text("out/roof.svg"), folder.text("theirs.ifc")],
        [COTTAGE, COTTAGE, theirs]
    );
}

#[test]
fn an_export_replaces_our_own_unless_it_is_linked() {
    let folder = Folder::new().with("a.ndjson", COTTAGE);
    for out in ["a.ifc", "a.ifc", "a.glb", "a.glb", "a.bcf"] {
        assert_eq!(folder.call("export", json!({"file": "a.ndjson", "out": out})).exit, 0, "{out}");
    }
    assert_eq!(folder.call("import", json!({"file": "a.ifc", "out": "in/b.ndjson"})).exit, 0);
    assert!(folder.text("in/b.ndjson").contains(r#""../a.ifc""#));
    assert_eq!(folder.call("export", json!({"file": "in/b.ndjson", "out": "a.ifc"})).refusal(), "protected");
    assert_eq!(folder.call("grid-shift", shift("a.ifc")).refusal(), "not-editable");
}

#[cfg(unix)]
mod on_unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_symbolic_link_stays_one_and_permissions_survive() {
        let folder = Folder::new().with("real/a.ndjson", COTTAGE);
        fs::set_permissions(folder.path("real/a.ndjson"), Permissions::from_mode(0o640)).unwrap();
        symlink("real/a.ndjson", folder.path("alias.ndjson")).unwrap();
        symlink("real/a.ndjson", folder.path("alias.csv")).unwrap();
        assert_eq!(folder.call("grid-shift", shift("alias.ndjson")).exit, 0);
        assert_eq!(folder.call("schedule", json!({"file": "alias.ndjson", "out": "alias.csv"})).refusal(), "protected");
        assert!(folder.path("alias.ndjson").is_symlink() && folder.text("real/a.ndjson") == shifted());
        assert_eq!(fs::metadata(folder.path("real/a.ndjson")).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_read_only_file_or_folder_is_refused() {
        let folder = Folder::new().with("a.ndjson", COTTAGE).with("shut/b.ndjson", COTTAGE);
        let set_mode = |name: &str, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
        set_mode("a.ndjson", 0o444);
        set_mode("shut", 0o555);
        // No folder is shut to the superuser.
        let is_shut = fs::create_dir(folder.path("shut/probe")).is_err();
        for file in ["a.ndjson", "shut/b.ndjson"].into_iter().take(1 + usize::from(is_shut)) {
            assert_eq!(folder.call("grid-shift", shift(file)).refusal(), "cannot-write");
            assert_eq!(folder.call("grid-shift", json!({"file": file, "line": "B", "by": 1, "dry_run": true})).exit, 0);
            assert_eq!(folder.text(file), COTTAGE);
        }
        set_mode("shut", 0o755);
    }

    /// A limit on the size of files makes writes fail part of the way, as a full disk does.
    #[test]
    fn a_write_that_fails_halfway_leaves_the_old_file() {
        let long = format!("{COTTAGE}{}", "// padding\n".repeat(1000));
        let folder = Folder::new().with("a.ndjson", &long).with("a.png", "old");
        for verb in ["grid-shift a.ndjson --line B --by 1", "render a.ndjson --out a.png --width 320 --height 180"] {
            let output = folder.shell(&format!("trap '' XFSZ; ulimit -f 4; modeller --headless {verb}"));
            let complaint = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.code() == Some(2) && complaint.contains("free some space"), "{complaint}");
        }
        assert_eq!((folder.text("a.ndjson"), folder.text("a.png"), folder.files().len()), (long, "old".to_owned(), 2));
    }
}

#[test]
fn a_second_link_that_clashes_is_stopped_or_goes_to_a_new_file() {
    let crate_in_a_wall = r#"{"t":"storey","id":"g","height":3}
        {"t":"box","id":"crate","at":[0,3],"size":[1,1,1]}"#;
    let folder = Folder::new().with("a.ndjson", COTTAGE).with("b.ndjson", crate_in_a_wall);
    for name in ["a", "b"] {
        folder.call("export", json!({"file": format!("{name}.ndjson"), "out": format!("{name}.ifc")}));
    }
    folder.call("import", json!({"file": "a.ifc", "out": "linked.ndjson"}));
    let before = folder.text("linked.ndjson");
    assert_eq!(folder.call("import", json!({"file": "b.ifc", "into": "linked.ndjson"})).exit, 1);
    assert_eq!(folder.call("import", json!({"file": "b.ifc", "into": "linked.ndjson", "out": "in/c.ndjson"})).exit, 0);
    let counts = folder.call("inspect", json!({"file": "in/c.ndjson"})).reply["counts"].take();
    assert!(counts["clash"] == 1 && counts["link-changed"].is_null(), "{counts}");
    assert_eq!(folder.text("linked.ndjson"), before);
}
