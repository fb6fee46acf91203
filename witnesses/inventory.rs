//! The inventory misses nothing. It reads the table in memory; this recounts from the code's text.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::Program;

/// What follows each `marker` in `code`, up to `end`.
fn after<'a>(code: &'a str, marker: &'a str, end: char) -> impl Iterator<Item = &'a str> {
    code.split(marker).skip(1).filter_map(move |rest| rest.split(end).next())
}

pub fn witness(program: Program) {
    let checkout = env!("CARGO_MANIFEST_DIR");
    let inventory = program.folder().call("actions", json!({ "source": checkout })).reply;
    let list = |name: &str| inventory[name].as_array().unwrap().clone();
    let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    if let Some(phantom) = list("phantoms").first() {
        panic!("PHANTOM at {}", words(&phantom["at"]));
    }

    let (scanned, excluded) = (list("scanned"), list("excluded"));
    let mut code = String::new();
    let walk = WalkDir::new(checkout).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !["target", ".git"].iter().any(|name| entry.file_name() == *name)) {
        let path = entry.unwrap().into_path();
        let within = path.strip_prefix(checkout).unwrap();
        if path.extension().is_some_and(|ending| ending == "rs")
            && !excluded.iter().any(|out| within.starts_with(words(&out["path"])))
        {
            assert!(
                scanned.iter().any(|file| within == Path::new(&words(file))),
                "{within:?} is neither scanned nor excluded"
            );
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines().map(str::trim);
            code.extend(lines.filter(|line| !line.starts_with("//")));
        }
    }

    for (by, marker) in
        [("key", "Key(\""), ("modifier", "Modifier(\""), ("gesture", "Gesture(\""), ("button", "Button(\"")]
    {
        let listed: BTreeSet<String> =
            list("entry_points").iter().filter(|it| it["by"] == by).map(|it| words(&it["name"])).collect();
        let recounted: BTreeSet<String> = after(&code, marker, '"').map(str::to_owned).collect();
        if let Some(missed) = recounted.difference(&listed).next() {
            panic!("the recount finds {missed}, which the inventory misses");
        }
        assert!(!listed.is_empty() && listed == recounted, "the inventory lists a {by} that the code does not have");
    }

    let ids: BTreeSet<String> = list("actions").iter().map(|action| words(&action["id"])).collect();
    for id in after(&code, "Row::new(\"", '"').filter(|&id| id != "draft" || cfg!(feature = "drafter")) {
        assert!(ids.contains(id), "the recount finds the action `{id}`, which the inventory misses");
    }
    assert!(ids.iter().all(|id| code.contains(&format!("\"{id}\""))) && inventory["total"] == ids.len());
}
