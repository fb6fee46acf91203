//! What each reply used, and what that costs.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Tokens in one exchange.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Cache reads and writes included.
    pub prompt: u64,
    /// Reasoning included.
    pub completion: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub reasoning: u64,
    /// US dollars: as the service reports, else from its price list, else unknown.
    pub cost: Option<f64>,
}

impl Usage {
    pub(super) fn in_reply(body: &Value) -> Option<Self> {
        let usage = body.get("usage").filter(|usage| usage.is_object())?;
        let count = |pointer: &str| usage.pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
        Some(Self {
            prompt: count("/prompt_tokens"),
            completion: count("/completion_tokens"),
            cache_read: count("/prompt_tokens_details/cached_tokens"),
            cache_write: count("/prompt_tokens_details/cache_write_tokens"),
            reasoning: count("/completion_tokens_details/reasoning_tokens"),
            cost: dollars(&usage["cost"]),
        })
    }

    /// `list` is the reply to `GET /models`, whose rates are dollars a token.
    pub(super) fn estimate(&self, list: &Value, model: &str) -> Option<f64> {
        let pricing = &list["data"].as_array()?.iter().find(|entry| entry["id"] == model)?["pricing"];
        let tiers = pricing["overrides"].as_array().into_iter().flatten();
        let reached = tiers
            .filter_map(|tier| Some((tier["min_prompt_tokens"].as_u64().filter(|&least| self.prompt > least)?, tier)));
        let tier = reached.max_by_key(|(least, _)| *least).map_or(pricing, |(_, tier)| tier);
        let rate = |name: &str| dollars(&tier[name]).or_else(|| dollars(&pricing[name]));
        let (prompt, completion) = (rate("prompt")?, rate("completion")?);
        let fresh = self.prompt.saturating_sub(self.cache_read).saturating_sub(self.cache_write);
        let lines = [
            (fresh, prompt),
            (self.cache_read, rate("input_cache_read").unwrap_or(prompt)),
            (self.cache_write, rate("input_cache_write").unwrap_or(prompt)),
            (self.completion.saturating_sub(self.reasoning), completion),
            // Lists give a zero here for a model that has no separate rate.
            (self.reasoning, rate("internal_reasoning").filter(|&rate| rate > 0.0).unwrap_or(completion)),
            (1, rate("request").unwrap_or(0.0)),
        ];
        Some(lines.iter().map(|&(count, rate)| count as f64 * rate).sum())
    }
}

/// A router's own rate is listed as -1, which is no price.
fn dollars(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|sum| (0.0..1e9).contains(sum))
}

/// A job's total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub steps: u32,
    pub tokens: u64,
    /// US dollars, for the steps that have a price.
    pub cost: f64,
    /// The steps that have none.
    pub unpriced: u32,
}

impl Spent {
    pub(super) fn add(&mut self, usage: &Usage) {
        self.steps += 1;
        self.tokens = self.tokens.saturating_add(usage.prompt).saturating_add(usage.completion);
        self.cost += usage.cost.unwrap_or(0.0);
        self.unpriced += u32::from(usage.cost.is_none());
    }
}

impl fmt::Display for Spent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.tokens.to_string();
        write!(f, "{} tokens, ", digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(","))?;
        match self.unpriced {
            0 => write!(f, "${:.3}", self.cost),
            unpriced if unpriced == self.steps => write!(f, "cost unknown"),
            _ => write!(f, "at least ${:.3}", self.cost),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_kind_of_token_has_its_own_rate() {
        let pricing = json!({"prompt": "2", "completion": "10", "input_cache_read": "0.25", "input_cache_write": "3",
            "internal_reasoning": "0", "overrides": [{"min_prompt_tokens": 1000, "prompt": "4"}]});
        let list = json!({"data": [{"id": "a", "pricing": pricing}, {"id": "auto", "pricing": {"prompt": "-1", "completion": "-1"}}]});
        let usage = Usage { prompt: 100, completion: 5, cache_read: 60, cache_write: 30, reasoning: 2, cost: None };
        assert_eq!(usage.estimate(&list, "a"), Some(10.0 * 2.0 + 60.0 * 0.25 + 30.0 * 3.0 + 5.0 * 10.0));
        assert_eq!(Usage { prompt: 2000, ..Usage::default() }.estimate(&list, "a"), Some(8000.0));
        assert_eq!([usage.estimate(&list, "auto"), usage.estimate(&list, "b")], [None, None]);
    }

    #[test]
    fn a_total_says_what_it_does_not_know() {
        let mut spent = Spent::default();
        spent.add(&Usage { prompt: 12_000, completion: 400, ..Usage::default() });
        assert_eq!(spent.to_string(), "12,400 tokens, cost unknown");
        spent.add(&Usage { cost: Some(0.031), ..Usage::default() });
        assert_eq!(spent.to_string(), "12,400 tokens, at least $0.031");
    }
}
