//! Joins two sets of changes to one text, entity by entity and field by field.

use itertools::Itertools;
use modeller_model::Id;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::patch::{line_end, line_end_at};
use crate::Document;
use crate::document::with_field;
use crate::tokens::Tokens;

/// Whose change stands where both changed the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefer {
    Mine,
    Theirs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merged {
    pub text: String,
    /// The entities that both changed in ways that cannot both stand.
    pub conflicts: Vec<Id>,
}

/// What makes a line the same one in another version.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Entity(&'a Id),
    /// A comment or blank, and how many like it came before.
    Remark(&'a str, usize),
}

struct Version<'a> {
    order: Vec<Key<'a>>,
    lines: FxHashMap<Key<'a>, &'a str>,
}

impl<'a> Version<'a> {
    fn of(document: &'a Document) -> Self {
        let (mut order, mut lines, mut seen) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        let mut rest = document.text();
        let mut rows = document.rows.iter().peekable();
        while !rest.is_empty() {
            let row = rows.next_if(|row| row.span.start == document.text().len() - rest.len());
            let length = row.map_or_else(|| rest.find(['\n', '\r']).unwrap_or(rest.len()), |row| row.span.len());
            let (line, after) = rest.split_at(length);
            let remark = || Key::Remark(line, *seen.entry(line).and_modify(|count| *count += 1).or_insert(0));
            let key = row.map_or_else(remark, |row| Key::Entity(&row.id));
            order.push(key);
            lines.insert(key, line);
            rest = &after[line_end_at(after).len()..];
        }
        Self { order, lines }
    }

    /// The first entity that the two share and have in a different order.
    fn out_of_order(&self, other: &Self) -> Option<&'a Id> {
        let shared = |of: &Self, with: &Self| {
            let entity = |key: &Key<'a>| if let Key::Entity(id) = *key { Some(id) } else { None };
            of.order.iter().filter(|key| with.lines.contains_key(key)).filter_map(entity).collect_vec()
        };
        shared(self, other).into_iter().zip(shared(other, self)).find(|(a, b)| a != b).map(|(id, _)| id)
    }
}

/// The text with both the changes from `base` to `mine` and those from `base` to `theirs`.
pub fn merge(base: &str, mine: &str, theirs: &str, prefer: Prefer) -> Merged {
    if let Some(text) = pick(base, mine, theirs) {
        return Merged { text: text.into(), conflicts: Vec::new() };
    }
    let (first, second) = if prefer == Prefer::Mine { (mine, theirs) } else { (theirs, mine) };
    let document = Document::parse(base);
    let documents = [document.reparse(first), document.reparse(second)];
    let [base, first, second] = [&document, &documents[0], &documents[1]].map(Version::of);
    let mut conflicts = Vec::new();
    let (leader, follower) = match (first.out_of_order(&base), second.out_of_order(&base)) {
        (None, Some(_)) => (&second, &first),
        (_, reordered) => {
            conflicts.extend(reordered.and_then(|_| first.out_of_order(&second)).cloned());
            (&first, &second)
        }
    };
    // A line that only the follower has comes after the same line as it does there.
    let (mut after, mut previous) = (FxHashMap::<Option<Key<'_>>, Vec<Key<'_>>>::default(), None);
    for &key in &follower.order {
        match leader.lines.contains_key(&key) {
            true => previous = Some(key),
            false => after.entry(previous).or_default().push(key),
        }
    }
    let (end, mut text) = (line_end(theirs), String::new());
    for anchor in [None].into_iter().chain(leader.order.iter().copied().map(Some)) {
        for key in anchor.into_iter().chain(after.remove(&anchor).unwrap_or_default()) {
            let [base, first, second] = [&base, &first, &second].map(|version| version.lines.get(&key).copied());
            let (line, is_clean) = merge_line(base, first, second);
            if let (false, Key::Entity(id)) = (is_clean, key) {
                conflicts.push(id.clone());
            }
            text.extend(line.map(|line| line + end));
        }
    }
    Merged { text, conflicts }
}

/// The changed one, unless both changed and differ.
fn pick<T: PartialEq>(base: T, first: T, second: T) -> Option<T> {
    if first == base { Some(second) } else { (second == base || second == first).then_some(first) }
}

/// The line, if it stays, and whether it holds all of both changes. Otherwise `first` wins.
fn merge_line(base: Option<&str>, first: Option<&str>, second: Option<&str>) -> (Option<String>, bool) {
    if let Some(line) = pick(base, first, second) {
        return (line.map(String::from), true);
    }
    let [Some(base), Some(mut tokens), Some(second)] = [base, first, second].map(|line| Tokens::of(line?)) else {
        return (first.map(String::from), false);
    };
    let [base, first, second] = [&base, &tokens, &second].map(Tokens::object);
    let (mut merged, mut is_clean) = (first.clone(), true);
    // A grid's bays mean something only beside the lines that they lie between.
    if base.get("lines") != first.get("lines") || base.get("lines") != second.get("lines") {
        let bays = |object: &super::Object| object.get("bays").and_then(Value::as_array).map(Vec::len);
        if bays(&first) != bays(&second) || bays(&first) != bays(&base) {
            return (Some(tokens.into_text()), false);
        }
    }
    for key in base.keys().chain(second.keys()).unique() {
        let values = [&base, &first, &second].map(|object| object.get(key).unwrap_or(&Value::Null));
        let by_bay = || match values.map(Value::as_array) {
            [Some(base), Some(first), Some(second)]
                if key == "bays" && [first.len(), second.len()] == [base.len(); 2] =>
            {
                itertools::izip!(base, first, second)
                    .map(|(base, first, second)| pick(base, first, second).cloned())
                    .collect()
            }
            _ => None,
        };
        match pick(values[0], values[1], values[2]).cloned().or_else(by_bay) {
            Some(value) => merged = with_field(merged, key, value),
            None => is_clean = false,
        }
    }
    tokens.become_object(&merged);
    (Some(tokens.into_text()), is_clean)
}
