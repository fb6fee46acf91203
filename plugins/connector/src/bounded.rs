//! Keeping a reply small enough for a client to carry.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use modeller_editor::Picture;
use rmcp::model::ContentBlock;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

const MOST_TEXT: usize = 400_000;
const MOST_PICTURES: usize = 16 << 20;

/// The reply itself, or past the limit the reply with its longest lists shortened and `cut` saying so.
pub(crate) fn text(json: &str) -> Cow<'_, str> {
    if json.len() <= MOST_TEXT {
        return json.into();
    }
    let mut reply: BTreeMap<&str, Cow<RawValue>> = BTreeMap::new();
    let fields: BTreeMap<&str, &RawValue> = serde_json::from_str(json).unwrap_or_default();
    let mut longest_first: Vec<_> = fields.into_iter().collect();
    longest_first.sort_by_key(|(_, value)| Reverse(value.get().len()));
    let (mut size, mut notes) = (json.len(), Vec::new());
    for (name, value) in longest_first {
        reply.insert(name, Cow::Borrowed(value));
        if size > MOST_TEXT
            && let Ok(mut list) = serde_json::from_str::<Vec<&RawValue>>(value.get())
        {
            let whole = list.len();
            while size > MOST_TEXT
                && let Some(last) = list.pop()
            {
                size -= last.get().len() + 1;
            }
            notes.push(format!("`{name}` holds the first {} of {whole}", list.len()));
            reply.insert(name, raw(&list));
        }
    }
    let (notes, most) = (notes.join(" and "), MOST_TEXT / 1000);
    reply.insert("cut", raw(&format!("{notes}, to keep within {most} kB; ask for less, or add to `offset`")));
    raw(&reply).get().to_owned().into()
}

fn raw(value: &impl Serialize) -> Cow<'static, RawValue> {
    Cow::Owned(to_raw_value(value).expect("a reply has only string keys"))
}

/// As many as fit, and a note of the rest.
pub(crate) fn pictures(pictures: &[Picture]) -> Vec<ContentBlock> {
    let mut size = 0;
    let (sent, left): (Vec<_>, Vec<_>) = pictures.iter().partition(|picture| {
        size += picture.png.len();
        size <= MOST_PICTURES
    });
    let names: Vec<&str> = left.iter().map(|picture| picture.name.as_str()).collect();
    let note = format!("Too large to send: {}. Ask for one view or a smaller size, or give `out`.", names.join(", "));
    let images = sent.iter().map(|picture| ContentBlock::image(STANDARD.encode(&picture.png), "image/png"));
    images.chain((!names.is_empty()).then(|| ContentBlock::text(note))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_long_list_is_cut_and_says_so() {
        let whole = json!({"total": 100_000, "few": [1, 2], "many": vec!["0123456789"; 100_000]}).to_string();
        let cut = text(&whole);
        let reply: Value = serde_json::from_str(&cut).unwrap();
        let kept = reply["many"].as_array().unwrap().len();
        assert!(cut.len() < MOST_TEXT + 200 && kept > 30_000);
        assert_eq!((&reply["few"], &reply["total"]), (&json!([1, 2]), &json!(100_000)));
        assert!(reply["cut"].as_str().unwrap().starts_with(&format!("`many` holds the first {kept} of 100000")));
    }
}
