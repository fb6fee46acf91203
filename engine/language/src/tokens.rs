//! Where each key and value stands in a line, so that an edit can change one and keep the rest.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use modeller_model::Id;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// An object's members in order, repeated keys included.
pub struct Members<K, V>(pub Vec<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Members<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collect<K, V>(PhantomData<(K, V)>);

        impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for Collect<K, V> {
            type Value = Members<K, V>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Members)
            }
        }

        deserializer.deserialize_map(Collect(PhantomData))
    }
}

/// The language's own spelling of a key or an entity's name.
pub fn canonical(word: Id) -> Id {
    let word = match word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
        true => word,
        false => word.trim().to_lowercase().replace(['-', ' '], "_").into(),
    };
    match word.as_str() {
        "center" => "centre".into(),
        "color" => "colour".into(),
        "story" | "stories" | "storeys" | "level" | "levels" => "storey".into(),
        _ => word,
    }
}

/// A line without the space round it, or a comma after it.
pub fn content(line: &str) -> &str {
    let is_space = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}';
    line.trim_start_matches(is_space).trim_end_matches(|c| is_space(c) || c == ',')
}

fn span_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

#[derive(Clone, Debug)]
struct Member {
    key: Id,
    key_span: Range<usize>,
    value: Range<usize>,
}

/// A line that holds one JSON object, open for editing.
#[derive(Clone, Debug)]
pub struct Tokens {
    text: String,
    members: Vec<Member>,
}

impl Tokens {
    pub fn of(line: &str) -> Option<Self> {
        let Members::<&RawValue, &RawValue>(raw) = serde_json::from_str(content(line)).ok()?;
        let member = |(key, value): (&RawValue, &RawValue)| {
            let name = canonical(serde_json::from_str(key.get()).ok()?);
            Some(Member { key: name, key_span: span_in(line, key.get()), value: span_in(line, value.get()) })
        };
        let mut members: Vec<Member> = raw.into_iter().map(member).collect::<Option<_>>()?;
        if members.iter().all(|member| member.key != "t") {
            members.iter_mut().filter(|member| member.key == "type").for_each(|member| member.key = "t".into());
        }
        Some(Self { text: line.into(), members })
    }

    pub fn into_text(self) -> String {
        self.text
    }

    fn index(&self, key: &str) -> Option<usize> {
        self.members.iter().position(|member| member.key == key)
    }

    pub fn key_span(&self, key: &str) -> Option<Range<usize>> {
        Some(self.members[self.index(key)?].key_span.clone())
    }

    pub fn value_span(&self, key: &str) -> Option<Range<usize>> {
        Some(self.members[self.index(key)?].value.clone())
    }

    /// A value as typed.
    pub fn raw(&self, key: &str) -> Option<&str> {
        Some(&self.text[self.value_span(key)?])
    }

    /// The key that follows `key`.
    pub fn after(&self, key: &str) -> Option<&str> {
        Some(&self.members.get(self.index(key)? + 1)?.key)
    }

    /// The object, with its keys in the language's own spelling.
    pub fn object(&self) -> Map<String, Value> {
        let member = |m: &Member| Some((m.key.to_string(), serde_json::from_str(&self.text[m.value.clone()]).ok()?));
        self.members.iter().filter_map(member).collect()
    }

    /// A list's items as typed.
    pub fn items(&self, key: &str) -> Vec<&str> {
        let items = self.raw(key).and_then(|list| serde_json::from_str::<Vec<&RawValue>>(list).ok());
        items.unwrap_or_default().into_iter().map(RawValue::get).collect()
    }

    fn splice(&mut self, span: Range<usize>, text: &str) {
        self.text.replace_range(span, text);
        *self = Self::of(&self.text).expect("replacing whole tokens leaves an object");
    }

    /// What the line puts after a colon or a comma.
    fn spacing(&self) -> &'static str {
        if self.members.first().is_some_and(|first| first.value.start > first.key_span.end + 1) { " " } else { "" }
    }

    /// Replaces a value with a JSON token, or adds the member after `previous`, or else last.
    pub fn set(&mut self, key: &str, token: &str, previous: Option<&str>) {
        if let Some(span) = self.value_span(key) {
            return self.splice(span, token);
        }
        let (space, key) = (self.spacing(), Value::from(key));
        match previous.and_then(|key| self.value_span(key)).or_else(|| Some(self.members.last()?.value.clone())) {
            Some(before) => self.splice(before.end..before.end, &format!(",{space}{key}:{space}{token}")),
            None => self.splice(0..self.text.len(), &format!("{{{key}:{token}}}")),
        }
    }

    pub fn remove(&mut self, key: &str) {
        let spans: Vec<_> = self.members.iter().map(|member| member.key_span.start..member.value.end).collect();
        if let Some(index) = self.members.iter().rposition(|member| member.key == key) {
            self.splice(with_its_comma(&spans, index), "");
        }
    }

    fn item_spans(&self, key: &str) -> Vec<Range<usize>> {
        self.items(key).into_iter().map(|item| span_in(&self.text, item)).collect()
    }

    pub fn set_item(&mut self, key: &str, index: usize, token: &str) {
        self.splice(self.item_spans(key)[index].clone(), token);
    }

    pub fn insert_item(&mut self, key: &str, index: usize, token: &str) {
        let (spans, space) = (self.item_spans(key), self.spacing());
        match (spans.get(index), spans.last()) {
            (Some(next), _) => self.splice(next.start..next.start, &format!("{token},{space}")),
            (None, Some(last)) => self.splice(last.end..last.end, &format!(",{space}{token}")),
            (None, None) => self.set(key, &format!("[{token}]"), None),
        }
    }

    pub fn remove_item(&mut self, key: &str, index: usize) {
        self.splice(with_its_comma(&self.item_spans(key), index), "");
    }

    /// Makes the line say `object`, keeping every token that already says the same.
    pub fn become_object(&mut self, object: &Map<String, Value>) {
        let keys: Vec<Id> = self.members.iter().map(|member| member.key.clone()).collect();
        for (index, key) in keys.iter().enumerate() {
            if !object.contains_key(key.as_str()) || keys[..index].contains(key) {
                self.remove(key);
            }
        }
        let old = self.object();
        for (key, value) in object {
            match (old.get(key), value) {
                (Some(old), _) if same(old, value) => {}
                (Some(Value::Array(old)), Value::Array(new)) if old.len() == new.len() => {
                    for (index, item) in new.iter().enumerate().filter(|(index, item)| !same(&old[*index], item)) {
                        self.set_item(key, index, &item.to_string());
                    }
                }
                _ => self.set(key, &value.to_string(), (key == "id").then_some("t")),
            }
        }
    }
}

fn same(a: &Value, b: &Value) -> bool {
    a == b || a.as_f64().is_some_and(|a| Some(a) == b.as_f64())
}

/// One of a comma-separated run, with the comma that must go when it does.
fn with_its_comma(spans: &[Range<usize>], index: usize) -> Range<usize> {
    match (index.checked_sub(1), spans.get(index + 1)) {
        (Some(before), _) => spans[before].end..spans[index].end,
        (None, Some(next)) => spans[index].start..next.start,
        (None, None) => spans[index].clone(),
    }
}
