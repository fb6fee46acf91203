//! What is sent: a transcript that only grows, and the tools.

use std::hash::{BuildHasher, RandomState};

use modeller_editor::schema_of;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Completion, ToolCall};
use crate::picture::Image;

/// A piece of a user message.
pub(crate) enum Part {
    Text(String),
    /// Its name goes before it.
    Image(Image),
}

/// A conversation. Nothing in it can be changed or taken out, since that would break the prefix cache.
#[derive(Default)]
pub(crate) struct Transcript {
    system: String,
    messages: Vec<Value>,
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    tools: &'a [Value],
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<&'a Value>,
    messages: Vec<&'a Value>,
}

impl Transcript {
    pub fn new(system: String) -> Self {
        Self { system, messages: Vec::new() }
    }

    pub fn user(&mut self, parts: impl IntoIterator<Item = Part>) {
        let (mut content, mut words) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Part::Text(text) => words.push(text),
                Part::Image(Image { name, url }) => {
                    words.push(format!("{name}:"));
                    content.push(json!({"type": "text", "text": std::mem::take(&mut words).join("\n\n")}));
                    content.push(json!({"type": "image_url", "image_url": { "url": url }}));
                }
            }
        }
        // A plain string is what every server takes.
        let content = if content.is_empty() {
            Value::from(words.join("\n\n"))
        } else {
            content.extend((!words.is_empty()).then(|| json!({"type": "text", "text": words.join("\n\n")})));
            content.into()
        };
        self.messages.push(json!({"role": "user", "content": content}));
    }

    pub fn assistant(&mut self, completion: &Completion) {
        self.messages.push(completion.message.clone());
    }

    pub fn answer(&mut self, call: &ToolCall, words: &str) {
        self.messages.push(json!({"role": "tool", "tool_call_id": call.id, "content": words}));
    }

    /// `session_id` is given for OpenRouter alone: other services refuse fields that they do not know.
    pub(super) fn body(&self, model: &str, tools: &[Value], session_id: Option<&String>) -> Vec<u8> {
        let marker = json!({"type": "ephemeral"});
        let maker = session_id.and(model.trim_start_matches('~').split('/').next());
        // These two cache only up to a marker. Anthropic's, at the top level, moves with the last
        // message, so that no message has to change.
        let system = match maker {
            Some("anthropic" | "qwen") => json!([{"type": "text", "text": self.system, "cache_control": marker}]),
            _ => json!(self.system),
        };
        let cache_control = (maker == Some("anthropic")).then_some(&marker);
        let system = json!({"role": "system", "content": system});
        let messages = [&system].into_iter().chain(&self.messages).collect();
        serde_json::to_vec(&Body { model, tools, session_id, cache_control, messages }).expect("JSON values serialise")
    }
}

/// A tool whose arguments are `A`, in the subset of JSON Schema that every provider accepts.
pub(crate) fn tool<A: JsonSchema>(name: &str, about: &str) -> Value {
    json!({"type": "function", "function": {"name": name, "description": about, "parameters": schema_of::<A>()}})
}

/// It says nothing of the user or the brief.
pub(super) fn fresh_id() -> String {
    format!("modeller-{:016x}", RandomState::new().hash_one(()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(model: &str, session_id: Option<&String>) -> Value {
        serde_json::from_slice(&Transcript::new("Rules".into()).body(model, &[], session_id)).unwrap()
    }

    #[test]
    fn only_routes_that_need_cache_markers_get_them() {
        let (id, marker) = (fresh_id(), json!({"type": "ephemeral"}));
        let marked = body("anthropic/claude", Some(&id));
        assert_eq!(
            [&marked["cache_control"], &marked["messages"][0]["content"][0]["cache_control"]],
            [&marker, &marker]
        );
        let plain =
            json!({"model": "anthropic/claude", "tools": [], "messages": [{"role": "system", "content": "Rules"}]});
        assert_eq!(body("anthropic/claude", None), plain);
        let implicit = body("google/gemini", Some(&id));
        assert!(implicit["session_id"] == id && !implicit.to_string().contains("cache_control"));
        assert_ne!(id, fresh_id());
    }
}
