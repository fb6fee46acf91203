//! The manual and the help say only what is so.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Connector, Folder};

/// The README and the pages, with their text. Tests run in the root of the checkout.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain(["README.md".into()]);
    paths.sorted().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The contents of a page's fenced blocks in one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let (mut lines, mut blocks) = (page.lines().map(str::trim_start), Vec::new());
    while let Some(fence) = lines.find_map(|line| line.strip_prefix("```")) {
        let block = lines.by_ref().take_while(|line| !line.starts_with("```")).join("\n");
        blocks.extend((fence == language).then_some(block));
    }
    blocks
}

#[cfg(unix)]
#[test]
fn every_command_in_the_manual_runs() {
    let failure = |(path, page): &(PathBuf, String)| {
        let output = Folder::new().shell(&blocks(page, "sh").join("\n"));
        (!output.status.success()).then(|| format!("{}: {}", path.display(), String::from_utf8_lossy(&output.stderr)))
    };
    assert_eq!(pages().iter().filter_map(failure).join("\n"), "");
}

#[test]
fn every_building_in_the_manual_is_sound() {
    let folder = Folder::new();
    for (path, page) in pages() {
        for building in blocks(&page, "ndjson") {
            let report = folder.call("inspect", json!({ "text": building }));
            assert_eq!(report.exit, 0, "{}: {}", path.display(), report.text);
        }
    }
}

/// Each subcommand, with the example that its help gives.
fn examples(folder: &Folder) -> Vec<(String, String)> {
    let help = |words: &[&str]| String::from_utf8(folder.program().args(words).output().unwrap().stdout).unwrap();
    let whole = help(&["--help"]);
    let listed = whole.lines().skip_while(|line| *line != "Verbs:").skip(1).take_while(|line| !line.is_empty());
    let verbs = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let example = |verb: &str| help(&[verb, "--help"]).split_once("Example:").unwrap().1.split_whitespace().join(" ");
    verbs.filter(|verb| *verb != "help").map(|verb| (verb.to_owned(), example(verb))).collect()
}

#[cfg(unix)]
#[test]
fn every_verb_has_an_example_that_runs_and_a_place_in_the_manual() {
    let (folder, page) = (Folder::new(), fs::read_to_string("docs/commands.md").unwrap());
    let examples = examples(&folder);
    assert!(examples.len() > 25);
    for (verb, example) in examples {
        assert!(
            example.starts_with(&format!("modeller --headless {verb}")) && page.contains(&format!("`{verb}`")),
            "{verb}"
        );
        let preparation = match verb.as_str() {
            // These need a service, a folder of buildings, or a GlobalId from the user's own file.
            "draft" | "mcp" | "properties" => continue,
            "import" => "modeller --headless export duplex.ndjson --out office.ifc\n",
            _ => "",
        };
        let output = folder.shell(&format!("{preparation}{example}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn every_tool_has_a_place_in_the_manual() {
    let page = fs::read_to_string("docs/connector.md").unwrap();
    for tool in Connector::open(&Folder::new(), json!({})).tools() {
        assert!(page.contains(&format!("`{}`", tool["name"].as_str().unwrap())), "{}", tool["name"]);
    }
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".to_owned(); headings.len()];
    let rows = [headings.iter().map(|heading| heading.to_string()).collect(), rule].into_iter().chain(rows);
    rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

fn inventory_page(inventory: &Value) -> String {
    let list = |name: &str| inventory[name].as_array().unwrap().iter();
    let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let entry = |entry: &Value| match entry["by"].as_str().unwrap() {
        "key" => format!("`{}`", words(&entry["name"])),
        "menu" => format!("{} menu", words(&entry["name"])),
        by => entry["name"].as_str().unwrap_or(by).to_owned(),
    };
    let row = |action: &Value| {
        let entries = list("entry_points").filter(|it| it["action"] == action["id"]).map(entry).join("; ");
        let handler = format!("`{}` in {}", words(&action["handler"]["item"]), words(&action["handler"]["file"]));
        vec![format!("`{}`", words(&action["id"])), words(&action["label"]), words(&action["harm"]), entries, handler]
    };
    let headings = ["Action", "Label", "Harm", "Entry points in the window", "Handler"];
    let reasons = list("actions").filter_map(|action| action["withheld"].as_str()).unique().map(|reason| {
        let actions = list("actions").filter(|action| action["withheld"] == reason).map(row);
        format!("### Because {reason}\n\n{}", table(&headings, actions))
    });
    let rule = |rule: &Value| vec![words(&rule["says"]), words(&rule["harm"]), words(&rule["source"])];
    format!(
        include_str!("../fixtures/actions-page.md"),
        summary = words(&inventory["summary"]),
        entry_points = list("entry_points").count(),
        rules = table(&["Rule", "Harm", "Source"], list("rules").map(rule)),
        offered = table(&headings, list("actions").filter(|action| action["verb"].is_string()).map(row)),
        withheld = reasons.collect::<Vec<_>>().join("\n").trim_end(),
    )
}

/// The page describes the whole program, `draft` included.
#[test]
#[cfg_attr(not(feature = "drafter"), ignore = "the table is not whole")]
fn the_inventory_page_is_current() {
    let inventory = Folder::new().call("actions", json!({"source": std::env::current_dir().unwrap()}));
    let faults = ["phantoms", "conflicts", "mislabelled", "outside"].map(|kind| &inventory.reply[kind]);
    assert_eq!(inventory.exit, 0, "{faults:?}");
    let page = inventory_page(&inventory.reply);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write("docs/actions.md", &page).unwrap();
    }
    let is_current = fs::read_to_string("docs/actions.md").is_ok_and(|written| written == page);
    assert!(is_current, "docs/actions.md is stale: run `UPDATE_DOCS=1 cargo test --release --test program inventory`");
}
