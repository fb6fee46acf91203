//! The built-in examples, spoilt at random. Every verb must answer, whatever the text says.

use fastrand::Rng;
use modeller_language::EXAMPLES;
use serde_json::{Value, json};

use crate::support::{Connector, Folder};

/// Every number and string in a value.
fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(list) => list.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// A line with one value changed, to a near one, an awkward one, or what `other` has for that field.
fn with_another_value(line: &str, other: &str, random: &mut Rng) -> Option<String> {
    let (mut entity, other): (Value, Value) = (serde_json::from_str(line).ok()?, serde_json::from_str(other).ok()?);
    let (key, lent) = random.choice(other.as_object()?.iter().collect::<Vec<_>>())?;
    if key != "t" && key != "id" && entity.get(key).is_some() {
        entity[key] = lent.clone();
        return Some(entity.to_string());
    }
    let awkward =
        json!([0, -1, 1e-9, 0.001, 0.05, 89.9, 360, 900, 99_999, 1e300, "", "0mm", "5'-", "100%", "é/€", [], {}]);
    let leaf = random.choice(leaves(&mut entity))?;
    *leaf = match (&*leaf, random.usize(..4)) {
        (_, 0) => random.choice(awkward.as_array()?)?.clone(),
        (Value::Number(number), _) => (number.as_f64()? * random.f64() * 3.0).into(),
        (Value::String(point), _) => {
            let (x, y) = point.split_once('/')?;
            let mut moved = |along: &str| {
                let line = along.split(['+', '-']).next().unwrap_or(along);
                format!("{line}{:+.4}", [0.0, 0.0001, 0.05, 0.15, -0.15, random.f64() * 8.0 - 4.0][random.usize(..6)])
            };
            format!("{}/{}", moved(x), moved(y)).into()
        }
        _ => return None,
    };
    Some(entity.to_string())
}

fn mangled(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..random.usize(1..12) {
        let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
        match random.usize(..16) {
            0 => lines[at].clear(),
            1 => lines.swap(at, other),
            2 => lines.push(lines[at].replacen("\"id\":\"", "\"id\":\"twin-", 1)),
            3 => {
                let mut letters: Vec<char> = lines[at].chars().collect();
                let place = random.usize(..=letters.len());
                letters.insert(place, random.choice("\"'{}[]/+-.,:9e \\é".chars().collect::<Vec<_>>()).unwrap());
                lines[at] = letters.into_iter().collect();
            }
            _ => lines[at] = with_another_value(&lines[at], &lines[other], random).unwrap_or(lines[at].clone()),
        }
    }
    lines.join("\n")
}

fn mangle(rounds: u64) {
    let folder = Folder::new();
    let (mut connector, mut calls, mut sound) = (Connector::open(&folder, json!({})), 0, 0);
    let others = [
        ("query", json!({"limit": 0})),
        ("film-vis", json!({})),
        ("schedule", json!({"of": "quantities"})),
        ("export", json!({"out": "a.ifc"})),
        ("sheets", json!({"out": "sheets"})),
        ("render", json!({"width": 64, "height": 48})),
        ("bay-add", json!({"line": "B", "name": "B2", "dry_run": true})),
    ];
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let text = mangled(random.choice(EXAMPLES.iter()).unwrap().text, &mut random);
        folder.write("a.ndjson", &text);
        for (verb, mut arguments) in [("inspect", json!({})), random.choice(&others).unwrap().clone()] {
            arguments["file"] = "a.ndjson".into();
            let told = connector.call(verb, arguments);
            assert_ne!(told.refusal(), "internal", "`{verb}` with seed {seed}: {}\n{text}", told.text);
            calls += 1;
            sound += usize::from(told.reply["ok"] == true);
        }
    }
    println!("{rounds} mangled buildings, of which {sound} still build; {calls} calls, all answered");
}

#[test]
fn a_few_mangled_buildings() {
    mangle(24);
}

#[test]
#[ignore = "long"]
fn two_thousand_mangled_buildings() {
    mangle(2000);
}
