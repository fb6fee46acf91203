//! Mangled examples never panic the reader or an edit. `FUZZ_ROUNDS` makes the run longer.

use fastrand::Rng;
use modeller_language::{Document, EXAMPLES, Prefer, merge};
use modeller_model::Axis;
use serde_json::Value;

const SCRAPS: &[&str] =
    &["\"", "{", "]", ",", "/", "..", "-", "+", "'", "½", "é", "\\u0000", "\r", "\n", "1e308", "0", "@", "null"];

fn mangled(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for _ in 0..random.usize(1..5) {
        let [at, other] = [(); 2].map(|()| random.usize(..lines.len()));
        let objects = [at, other].map(|index| serde_json::from_str::<serde_json::Map<String, Value>>(&lines[index]));
        match (random.u8(..5), objects) {
            (0, _) => drop(lines.remove(at)),
            (1, _) => lines.insert(other, lines[at].clone()),
            (2 | 3, [Ok(mut object), Ok(donor)]) if !object.is_empty() && !donor.is_empty() => {
                let (key, value) = donor.iter().nth(random.usize(..donor.len())).unwrap();
                let own = object.keys().nth(random.usize(..object.len())).unwrap().clone();
                object.insert(if random.bool() { own } else { key.clone() }, value.clone());
                lines[at] = Value::from(object).to_string();
            }
            _ => {
                let place = lines[at].floor_char_boundary(random.usize(..=lines[at].len()));
                lines[at].insert_str(place, SCRAPS[random.usize(..SCRAPS.len())]);
            }
        }
    }
    lines.join("\n")
}

#[test]
fn mangled_files_are_explained_and_can_be_edited() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let clean = EXAMPLES[random.usize(..EXAMPLES.len())].text;
        let document = Document::parse(mangled(clean, &mut random));
        let again = Document::parse(clean).reparse(document.text());
        assert_eq!((again.entries(), again.findings()), (document.entries(), document.findings()), "seed {seed}");
        let explained = document.findings().iter().any(|finding| finding.is_blocking());
        assert_eq!(explained, !document.left_out().is_empty(), "seed {seed}: {:?}", document.left_out());
        for finding in document.findings() {
            assert!(finding.line > 0 && !finding.hint.is_empty(), "seed {seed}");
            assert!(
                finding.fix.as_ref().is_none_or(|fix| document.edit(&fix.put, &fix.remove).is_ok()),
                "seed {seed}: {finding:?}"
            );
        }
        let edits = [
            document.move_line("A", 0.3),
            document.add_bay("B", "N"),
            document.add_bay("3", "N"),
            document.add_line(Axis::Y, "N", 1.0),
            document.rename_line("B", "N"),
            document.remove_line("2"),
        ];
        for text in edits.into_iter().flatten() {
            merge(document.text(), &text, clean, Prefer::Mine);
        }
    }
}
