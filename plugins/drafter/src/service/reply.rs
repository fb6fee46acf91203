//! What comes back: a message with its calls, or a fault, which may hide inside an HTTP 200.

use std::time::Duration;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::request::fresh_id;
use crate::Reason;
use crate::ending::Halt;
use crate::event::shortened;

/// The fields in which providers carry a model's reasoning. They refuse a history that has lost them.
const REASONING: [&str; 3] = ["reasoning_details", "reasoning_content", "extra_content"];

pub(super) struct Received {
    pub status: u16,
    pub retry_after: Option<Duration>,
    /// A string if it was not JSON.
    pub body: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fault {
    /// Another try may work.
    Passing(String),
    Final(Halt),
}

#[derive(Debug)]
pub(crate) struct Completion {
    /// As it goes back in the transcript.
    pub(super) message: Value,
    pub said: String,
    pub calls: Vec<ToolCall>,
}

#[derive(Debug)]
pub(crate) struct ToolCall {
    pub id: String,
    pub name: String,
    /// Or why they cannot be read.
    pub arguments: Result<Map<String, Value>, String>,
}

impl Received {
    pub fn completion(&self) -> Result<Completion, Fault> {
        // Google's own endpoint wraps its errors in a list.
        let body = self.body.get(0).unwrap_or(&self.body);
        let choice = &body["choices"][0];
        let error = [&body["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
        if error.is_some() || !(200..300).contains(&self.status) {
            return Err(self.fault(error.unwrap_or(body)));
        }
        let (message, finish) = (&choice["message"], choice["finish_reason"].as_str().unwrap_or_default());
        let said = match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        let given = message["tool_calls"].as_array().map_or(&[][..], Vec::as_slice);
        let is_empty = given.is_empty() && said.trim().is_empty();
        match finish {
            _ if body.is_string() => Err(Fault::Passing("the reply is not JSON".into())),
            "error" => Err(Fault::Passing("the model failed while it was replying".into())),
            "content_filter" if is_empty => {
                Err(Fault::Final(Halt::failed("the service's filter withheld the reply", "reword the brief")))
            }
            _ if is_empty => Err(Fault::Passing("the reply is empty".into())),
            _ => Ok(Completion::new(message, said, given, finish == "length")),
        }
    }

    fn fault(&self, error: &Value) -> Fault {
        let main = [&error["message"], &error["detail"], error].into_iter().find_map(Value::as_str);
        let words = main.into_iter().chain(error["metadata"]["raw"].as_str()).flat_map(str::split_whitespace).join(" ");
        let kinds = [&error["metadata"]["error_type"], &error["code"], &error["type"]];
        let named = kinds.into_iter().filter_map(Value::as_str).find_map(status_of);
        let inner = error["code"].as_u64().filter(|code| (400..600).contains(code)).map(|code| code as u16);
        let outer = Some(self.status).filter(|status| !(200..300).contains(status));
        // An account with no credit is never asked again, whatever else the reply says.
        let status = [outer, inner].into_iter().flatten().find(|&status| status == 402).or(named).or(outer).or(inner);
        let words =
            if words.is_empty() { "no reason given".into() } else { shortened(words.trim_end_matches('.'), 400) };
        let why = format!("{words} (HTTP {})", outer.or(inner).unwrap_or(self.status));
        let hint = match status {
            None | Some(408 | 429 | 500..) => return Fault::Passing(why),
            Some(402) => {
                let halt = Halt::new(Reason::NoCredit, format!("the account is out of credit: {why}"));
                return Fault::Final(halt.hint("add credit, or raise the key's limit, and draft again"));
            }
            Some(401 | 403) => "check the key; a service other than OpenRouter is sent only one that --key-env names",
            Some(300..=308 | 404 | 405) => "check the base URL and the model's name",
            Some(413) => "choose a model with a longer context, or lower the ceiling",
            Some(_) => "check that the model exists, takes images and tools, and has a context of 100,000 tokens or so",
        };
        Fault::Final(Halt::failed(format!("the service refused the request: {why}"), hint))
    }
}

/// The HTTP status that one of OpenRouter's or OpenAI's names for an error stands for.
fn status_of(kind: &str) -> Option<u16> {
    Some(match kind {
        "payment_required" | "token_limit_exceeded" | "insufficient_quota" => 402,
        "authentication" | "permission_denied" | "invalid_api_key" => 401,
        "not_found" | "model_not_found" => 404,
        "context_length_exceeded" | "payload_too_large" | "string_too_long" => 413,
        "rate_limit_exceeded" => 429,
        "provider_overloaded" | "provider_unavailable" | "server" | "timeout" => 503,
        "invalid_request" | "invalid_prompt" | "unprocessable" | "content_policy_violation" | "refusal" => 400,
        kind if kind.contains("image") => 400,
        _ => return None,
    })
}

impl Completion {
    /// A malformed call goes back well formed, since a service refuses a history that holds one.
    fn new(message: &Value, said: String, given: &[Value], is_cut: bool) -> Self {
        let (mut calls, mut echoes) = (Vec::<ToolCall>::new(), Vec::new());
        for given in given {
            let id = given["id"].as_str().filter(|id| !id.is_empty() && calls.iter().all(|call| call.id != *id));
            let id = id.map_or_else(fresh_id, str::to_owned);
            let name = given["function"]["name"].as_str().filter(|name| !name.is_empty()).unwrap_or("unnamed");
            let name: String =
                name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).take(64).collect();
            let written = &given["function"]["arguments"];
            let mut arguments = arguments_in(written, is_cut);
            let text = match (&arguments, written.as_str().filter(|text| text.trim_start().starts_with('{'))) {
                (Ok(_), Some(text)) => text.to_owned(),
                (Ok(object), None) => json!(object).to_string(),
                (Err(_), _) => "{}".into(),
            };
            arguments.iter_mut().for_each(|object| object.retain(|_, value| !value.is_null()));
            echoes.push(with_reasoning(
                json!({"id": id, "type": "function", "function": {"name": name, "arguments": text}}),
                given,
            ));
            calls.push(ToolCall { id, name, arguments });
        }
        let mut echo = json!({"role": "assistant", "content": Some(&said).filter(|said| !said.trim().is_empty())});
        if !echoes.is_empty() {
            echo["tool_calls"] = echoes.into();
        }
        Self { message: with_reasoning(echo, message), said, calls }
    }
}

fn with_reasoning(mut echo: Value, given: &Value) -> Value {
    for field in REASONING.into_iter().filter(|field| !given[field].is_null()) {
        echo[field] = given[field].clone();
    }
    echo
}

fn arguments_in(written: &Value, is_cut: bool) -> Result<Map<String, Value>, String> {
    match written {
        Value::Object(object) => Ok(object.clone()),
        Value::Null => Ok(Map::new()),
        Value::String(text) if text.trim().is_empty() => Ok(Map::new()),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(inner) => arguments_in(&inner, is_cut),
            Err(_) if is_cut => Err("the reply was cut off at its length limit; send less at a time".into()),
            Err(error) => Err(format!("the arguments are not JSON: {error}")),
        },
        _ => Err("the arguments are not a JSON object".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// None if it would be tried again.
    fn ends(status: u16, body: Value) -> Option<Reason> {
        match (Received { status, retry_after: None, body }).completion().unwrap_err() {
            Fault::Passing(_) => None,
            Fault::Final(halt) => Some(halt.reason),
        }
    }

    #[test]
    fn faults_are_told_apart_wherever_they_hide() {
        let typed = |kind: &str| json!({"error": {"code": 502, "metadata": {"error_type": kind}}});
        for status in [408, 429, 500, 502, 524, 529] {
            assert_eq!(ends(status, json!("<html>")), None);
        }
        for status in [301, 400, 401, 403, 404, 413] {
            assert_eq!(ends(status, json!({})), Some(Reason::Failed));
        }
        assert_eq!(ends(200, json!({"choices": [{"error": {"code": 402}}]})), Some(Reason::NoCredit));
        assert_eq!(ends(429, json!({"error": {"code": "insufficient_quota"}})), Some(Reason::NoCredit));
        assert_eq!(ends(402, typed("rate_limit_exceeded")), Some(Reason::NoCredit));
        assert_eq!(ends(200, typed("context_length_exceeded")), Some(Reason::Failed));
        assert_eq!(ends(200, typed("provider_overloaded")), None);
        assert_eq!(ends(200, json!({"choices": [{"finish_reason": "error", "message": {"content": "Half"}}]})), None);
        assert_eq!(ends(200, json!({"choices": [{"message": {"content": " ", "tool_calls": []}}]})), None);
        assert_eq!(ends(200, json!({"choices": []})), None);
    }

    #[test]
    fn any_calls_go_back_well_formed() {
        let odd = [
            json!(null),
            json!(7),
            json!(""),
            json!("a b"),
            json!("{\"a\":"),
            json!("\"{}\""),
            json!([1]),
            json!({"a": 1}),
        ];
        let mut random = fastrand::Rng::with_seed(9);
        let mut pick = || odd[random.usize(..odd.len())].clone();
        for _ in 0..300 {
            let mut call = || json!({"id": pick(), "function": {"name": pick(), "arguments": pick()}});
            let given = [call(), call(), call(), pick()];
            let completion = Completion::new(&pick(), String::new(), &given, false);
            let echoes = completion.message["tool_calls"].as_array().unwrap();
            assert!(echoes.len() == given.len() && completion.calls.iter().map(|call| &call.id).all_unique());
            for (echo, call) in echoes.iter().zip(&completion.calls) {
                let text = echo["function"]["arguments"].as_str().unwrap();
                assert!(echo["id"] == call.id && !call.name.is_empty() && !call.name.contains(' '));
                assert!(serde_json::from_str::<Map<String, Value>>(text).is_ok(), "{text}");
            }
        }
    }
}
