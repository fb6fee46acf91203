//! Input past a stated limit is refused within a cap on memory and processor time.

use std::io::{Cursor, Write};

use modeller_language::limits;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::buildings::{COTTAGE, HALL};

/// The codes of the error or the blocking findings. A program that reaches a cap is killed, and prints none.
fn objections(folder: &Folder, words: &str) -> Vec<String> {
    let output = folder.shell(&format!("ulimit -d 2000000; ulimit -t 20; modeller --headless {words} --json"));
    let reply: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("`{words}` gave no reply: {}", String::from_utf8_lossy(&output.stderr)));
    let blocking = reply["findings"].as_array().into_iter().flatten().filter(|it| it["severity"] == "blocking");
    let mut codes: Vec<String> =
        blocking.chain([&reply["error"]]).filter_map(|it| it["code"].as_str()).map(str::to_owned).collect();
    codes.dedup();
    codes
}

fn storeys(count: usize) -> String {
    (0..count).map(|n| format!("{}\n", json!({"t": "storey", "id": format!("s{n}"), "height": 3}))).collect()
}

#[test]
fn a_building_past_a_limit_is_too_large() {
    let with = |entity: Value| format!("{COTTAGE}{entity}\n");
    let posts = (0..=limits::ENTITIES / limits::STOREYS).map(|n| {
        format!("{}\n", json!({"t": "column", "at": [n, 0], "storey": format!("s0..s{}", limits::STOREYS - 1)}))
    });
    let names = |prefix: &str| (0..limits::COUNT).map(|n| format!("{prefix}{n}")).collect::<Vec<_>>();
    let axis = |axis| json!({"t": "grid", "axis": axis, "lines": names(axis), "bays": vec![1; limits::COUNT - 1]});
    let frame = json!({"t": "frame", "rect": ["x0/y0", format!("x{0}/y{0}", limits::COUNT - 1)]});
    let cases = [
        ("file", " ".repeat(limits::FILE_BYTES + 1)),
        ("line", with(json!({"t": "marker", "at": "A/1", "kind": "x".repeat(limits::LINE_BYTES)}))),
        ("name", with(json!({"t": "marker", "at": "A/1", "id": "x".repeat(limits::NAME + 1)}))),
        ("length", with(json!({"t": "column", "at": [limits::LENGTH * 2.0, 0]}))),
        ("count", with(json!({"t": "window", "room": "bed", "side": "north", "count": limits::COUNT + 1}))),
        ("list", with(json!({"t": "duct", "z": 2, "path": vec![[0, 0]; limits::COUNT + 1]}))),
        ("storeys", storeys(limits::STOREYS + 1)),
        ("entities", storeys(limits::STOREYS) + &posts.collect::<String>()),
        ("frame", format!("{}{}\n{}\n{frame}\n", storeys(1), axis("x"), axis("y"))),
        ("faulty lines", "{\n".repeat(limits::FAULTY_LINES * 100)),
    ];
    for (limit, text) in cases {
        let folder = Folder::new().with("a.ndjson", text);
        assert_eq!(objections(&folder, "inspect a.ndjson"), ["too-large"], "{limit}");
    }
}

#[test]
fn an_absurd_argument_is_refused_and_writes_nothing() {
    let folder = Folder::new().with("a.ndjson", HALL);
    for words in [
        "render a.ndjson --out a.png --width 1000000 --height 1000000",
        "film-vis a.ndjson --samples 4000000000",
        "film-plan a.ndjson --fps 1e12",
        "film-contact a.ndjson --out a.png --count 4000000000",
        "film-contact a.ndjson --out a.png --width 1000000",
        "film-bake a.ndjson --out frames --fps 4000000000",
        "film-bake a.ndjson --out frames --width 1000000",
        "grid-shift a.ndjson --line B --by 1e9",
    ] {
        let codes = objections(&folder, words);
        assert!(codes.len() == 1 && codes[0] != "internal", "{words}: {codes:?}");
    }
    assert_eq!((folder.files().len(), folder.text("a.ndjson").as_str()), (1, HALL));
}

#[test]
fn a_zip_that_expands_enormously_is_too_large() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("a.ifc", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"ISO-10303-21;").unwrap();
    (0..64).for_each(|_| zip.write_all(&vec![b' '; 1 << 20]).unwrap());
    let folder = Folder::new().with("a.ifczip", zip.finish().unwrap().into_inner());
    assert_eq!(objections(&folder, "inspect a.ifczip"), ["too-large"]);
}
