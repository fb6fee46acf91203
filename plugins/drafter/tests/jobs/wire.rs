//! The contract with the service.

use std::time::Duration;

use modeller_drafter::{Event, Key, Reason};
use serde_json::{Value, json};

use crate::rig::*;
use crate::script::{self, Said};

fn busy(headers: &str) -> Said {
    Said { headers: headers.into(), ..Said::new(429, json!({"error": {"code": 429, "message": "Slow down"}})) }
}

#[test]
fn each_request_of_the_drafters_extends_the_one_before() {
    let ran = run(whole_studio());
    for pair in [0, 1, 2, 4, 5].windows(2) {
        let (before, after) = (ran.messages(pair[0]), ran.messages(pair[1]));
        assert!(after.len() > before.len() && after.starts_with(before));
        assert_eq!(ran.asked[pair[0]].body["tools"], ran.asked[pair[1]].body["tools"]);
    }
}

#[test]
fn parallel_calls_are_answered_in_order_and_pictures_follow_once() {
    let thought = json!([{"type": "reasoning.encrypted", "data": "opaque", "index": 0}, {"z": 0.1, "a": null}]);
    let mut both = Said::calls(&json!([["look", {}], ["inspect", {}]]));
    both.body["choices"][0]["message"]["reasoning_details"] = thought.clone();
    let ran = run(vec![scheme(), write(), both, look()]);
    let [.., assistant, first, second, pictures] = ran.messages(3) else { panic!() };
    assert_eq!(assistant["reasoning_details"].to_string(), thought.to_string());
    assert_eq!([&first["tool_call_id"], &second["tool_call_id"], &pictures["role"]], ["call-0", "call-1", "user"]);
    assert_eq!(Ran::pictures(pictures).len(), 3);
    assert_eq!(ran.messages(4).last().unwrap()["role"], "tool");
}

#[test]
fn a_malformed_call_is_answered_and_entities_may_come_as_text() {
    let mut cut = write();
    cut.body["choices"][0]["message"]["tool_calls"][0] =
        json!({"function": {"name": "write", "arguments": "{\"entities\": [{"}});
    let text = entities().iter().map(|entity| format!("{entity}\n")).collect::<String>();
    let ran = run(vec![scheme(), cut, call("write", json!({ "entities": text }))]);
    ran.assert_refused(&[("write", "not JSON")]);
    assert_eq!(ran.ending.text, text);
}

#[test]
fn tool_schemas_are_portable_and_bind_the_entities() {
    fn check(schema: &Value) {
        let allowed = ["type", "properties", "required", "items", "description", "enum"];
        assert!(schema.as_object().unwrap().keys().all(|key| allowed.contains(&key.as_str())), "{schema}");
        let list = |key: &str| schema[key].as_array().into_iter().flatten();
        assert!(
            list("enum").all(Value::is_string)
                && list("required").all(|name| schema["properties"][name.as_str().unwrap()].is_object())
        );
        match schema["type"].as_str().unwrap_or_else(|| panic!("{schema}")) {
            "array" => check(&schema["items"]),
            "object" => schema["properties"].as_object().unwrap_or_else(|| panic!("{schema}")).values().for_each(check),
            _ => {}
        }
    }
    let ran = run(whole_studio());
    let tools =
        |request: usize| ran.asked[request].body["tools"].as_array().unwrap().iter().map(|tool| &tool["function"]);
    [0, 3, 6].into_iter().flat_map(tools).for_each(|tool| check(&tool["parameters"]));
    assert!(
        tools(0)
            .map(|tool| &tool["name"])
            .eq(["state_scheme", "write", "edit", "read", "inspect", "look", "evaluate"].iter())
    );
    let kinds = &tools(0).nth(1).unwrap()["parameters"]["properties"]["entities"]["items"]["properties"]["t"]["enum"];
    assert!(kinds.as_array().unwrap().contains(&"footprint".into()));
}

#[test]
fn retries_are_bounded_identical_and_wait_as_they_are_told() {
    let hidden = Said::new(200, json!({"error": {"code": 502, "message": "Provider down"}}));
    let rig = Rig::new([vec![busy("Retry-After: 0.01\r\n")], vec![hidden; 9]].concat());
    let ran = rig.with(|rig| rig.settings.backoff = Duration::from_millis(1)).run();
    let wait = |event: &Event| if let Event::Retry { seconds, .. } = event { Some(*seconds) } else { None };
    assert_eq!(ran.events.iter().filter_map(wait).collect::<Vec<_>>(), [0.01, 0.002, 0.004, 0.008]);
    assert_eq!((ran.ending.reason, ran.asked.len()), (Reason::Failed, 5));
    assert!(ran.asked.iter().all(|asked| asked.body == ran.asked[0].body));
}

#[test]
fn no_credit_a_long_wait_and_a_redirect_are_not_followed_up() {
    let elsewhere = Endpoint::new(Vec::new());
    let moved =
        Said { headers: format!("Location: {}/chat/completions\r\n", elsewhere.url), ..Said::new(307, json!({})) };
    for (said, reason) in
        [(no_credit(), Reason::NoCredit), (busy("Retry-After: 3600\r\n"), Reason::Failed), (moved, Reason::Failed)]
    {
        let ran = run(vec![said]);
        assert_eq!((ran.ending.reason, ran.asked.len()), (reason, 1));
    }
    assert!(elsewhere.asked().is_empty());
}

#[test]
fn a_service_that_never_answers_times_out() {
    let silent = script::serve(|_| {
        loop {
            std::thread::park();
        }
    });
    let hurried = |rig: &mut Rig| (rig.settings.base_url, rig.settings.timeout) = (silent, Duration::from_millis(10));
    let ran = Rig::new(Vec::new()).with(hurried).run();
    assert!(ran.ending.sentence.contains("no reply came in time"), "{}", ran.ending.sentence);
}

#[test]
fn a_key_goes_only_where_it_was_meant_to_and_into_no_event() {
    const SECRET: &str = "key-that-must-stay-secret";
    let echo = || Rig::new(vec![Said::new(401, json!({"error": {"message": format!("Bad key {SECRET}")}}))]);
    let ran = echo().with(|rig| rig.settings.openrouter_key = Key::new(SECRET)).run();
    assert!(!ran.asked[0].head.to_lowercase().contains("authorization"));
    let rig = echo().with(|rig| rig.settings.key = Key::new(SECRET));
    assert!(!format!("{:?}", rig.settings).contains(SECRET));
    let ran = rig.run();
    assert!(ran.asked[0].head.contains(&format!("Bearer {SECRET}")));
    assert!(ran.ending.sentence.contains("Bad key [key]") && !format!("{:?}", ran.events).contains(SECRET));
}

#[test]
fn cost_is_as_reported_else_from_the_price_list_else_unknown() {
    let mut script = first_round(9, 0);
    script[1].body["usage"]["cost"] = Value::Null;
    let prices =
        json!({"data": [{"id": "google/gemini-3.5-flash", "pricing": {"prompt": "0.0001", "completion": "0.001"}}]});
    let listed = Rig::at(Endpoint::with_prices(script.clone(), Said::new(200, prices))).run();
    assert_eq!(listed.board.spent.to_string(), "4,400 tokens, $0.230");
    let unlisted = run(script.clone());
    assert_eq!(
        (unlisted.ending.passed, unlisted.board.spent.to_string().as_str()),
        (true, "4,400 tokens, at least $0.030")
    );
    let capped = Rig::new(script).with(|rig| rig.settings.cap = Some(5.0)).run();
    assert_eq!((capped.ending.reason, capped.asked.len()), (Reason::Failed, 2));
}
