//! The connector on the wire.

use serde_json::{Value, json};

use crate::support::buildings::{COTTAGE, GARAGE, HALL, tower};
use crate::support::{Connector, Folder};

fn cottage() -> (Folder, Connector) {
    let folder = Folder::new().with("a.ndjson", COTTAGE);
    let connector = Connector::open(&folder, json!({}));
    (folder, connector)
}

fn shift(by: f64) -> Value {
    json!({"file": "a.ndjson", "line": "B", "by": by})
}

#[test]
fn the_current_revision_needs_no_handshake() {
    let folder = Folder::new().with("a.ndjson", COTTAGE);
    let mut connector = Connector::start(&folder, json!({}));
    let meta = |version| json!({"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}});
    assert_eq!(connector.ask("tools/list", json!({"_meta": meta("2099-01-01")}))["error"]["code"], -32022);
    let meta = meta("2026-07-28");
    let about = connector.ask("server/discover", json!({ "_meta": meta }))["result"].to_string();
    assert!(about.contains("Only blocking findings are work") && about.contains("never means safe"));
    let list = &connector.ask("tools/list", json!({ "_meta": meta }))["result"];
    assert!(list["ttlMs"].is_u64() && list["cacheScope"].is_string() && list["resultType"] == "complete");
    let result =
        &connector.ask("tools/call", json!({"_meta": meta, "name": "grid_shift", "arguments": shift(0.6)}))["result"];
    assert!(result["content"][0]["text"].as_str().unwrap().starts_with(r#"{"applied":true"#));
    assert!(connector.close());
}

fn assert_portable(schema: &Value, at: &str) {
    for (keyword, value) in schema.as_object().unwrap() {
        match keyword.as_str() {
            "type" | "description" => assert!(value.is_string(), "{at}: {keyword}"),
            "enum" => assert!(value.as_array().unwrap().iter().all(Value::is_string), "{at}"),
            "required" => {
                assert!(value.as_array().unwrap().iter().all(|n| schema["properties"][n.as_str().unwrap()].is_object()))
            }
            "items" => assert_portable(value, at),
            "properties" => {
                value.as_object().unwrap().iter().for_each(|(name, it)| assert_portable(it, &format!("{at}.{name}")))
            }
            other => panic!("{at} uses `{other}`, which some clients refuse"),
        }
    }
    assert!(schema["type"] != "array" || schema["items"].is_object(), "{at} has no items");
}

#[test]
fn the_tool_list_is_portable_and_fits_a_prompt() {
    let tools = cottage().1.tools();
    for tool in &tools {
        assert_portable(&tool["inputSchema"], tool["name"].as_str().unwrap());
        assert!(tool["annotations"]["readOnlyHint"].is_boolean());
        assert!(
            tool["inputSchema"]["properties"].as_object().unwrap().values().all(|it| it["description"].is_string())
        );
    }
    let put = &tools.iter().find(|tool| tool["name"] == "edit").unwrap()["inputSchema"]["properties"]["put"];
    assert!(put["items"]["properties"]["t"]["enum"].as_array().unwrap().contains(&"door".into()));
    let bytes = Value::from(tools).to_string().len();
    assert!(bytes < 40_000, "the tool list takes {bytes} bytes");
}

#[test]
fn bad_messages_get_an_error_and_the_server_goes_on() {
    let (_folder, mut connector) = cottage();
    for (line, code) in
        [("{\"jsonrpc\":", -32700), (&"[".repeat(100_000), -32700), ("42", -32600), ("{\"id\":7}", -32600)]
    {
        connector.write(line);
        assert_eq!(connector.next()["error"]["code"], code, "{}", &line[..2]);
    }
    let huge = json!({"name": "inspect", "arguments": {"text": "x".repeat(17 << 20)}});
    assert_eq!(connector.ask("tools/call", huge)["error"]["code"], -32600);
    for withheld in ["draft", "save_as", "text_replace", "mcp"] {
        assert_eq!(connector.ask("tools/call", json!({ "name": withheld }))["error"]["code"], -32602);
    }
    for arguments in [
        json!({"file": 7}),
        json!({"file": "a.ndjson", "limit": -1}),
        json!({"file": "a.ndjson", "force": true}),
        json!({}),
    ] {
        assert_eq!(connector.call("inspect", arguments).refusal(), "bad-argument");
    }
    assert_eq!(connector.call("inspect", json!({"file": "a.ndjson", "limit": null, "offset": 1.0})).reply["ok"], true);
}

#[test]
fn a_change_on_disk_is_noticed() {
    let (folder, mut connector) = cottage();
    for width in [4.2, 4.3, 4.4] {
        folder.write("a.ndjson", COTTAGE.replace("4.2", &width.to_string()));
        assert_eq!(connector.call("grid", json!({"file": "a.ndjson"})).reply["x"][1]["at"], width);
    }
    std::fs::remove_file(folder.path("a.ndjson")).unwrap();
    assert_eq!(connector.call("grid", json!({"file": "a.ndjson"})).refusal(), "not-found");
}

#[test]
fn an_agent_undoes_its_own_edits_and_nobody_else_s() {
    let (folder, mut connector) = cottage();
    let file = json!({"file": "a.ndjson"});
    assert_eq!(connector.call("undo", file.clone()).refusal(), "nothing-to-undo");
    connector.call("grid-shift", shift(0.6));
    let theirs = |text: &str| text.replace(r#""side":"east","width":1.8"#, r#""side":"east","width":1.5"#);
    let both = theirs(&folder.text("a.ndjson"));
    folder.write("a.ndjson", &both);
    assert_eq!(connector.call("undo", file.clone()).reply["applied"], true);
    assert_eq!(folder.text("a.ndjson"), theirs(COTTAGE));
    connector.call("redo", file.clone());
    assert_eq!(folder.text("a.ndjson"), both);
    folder.call("grid-shift", shift(0.1));
    assert_eq!(connector.call("undo", file).refusal(), "conflict");
}

#[test]
fn undo_is_no_way_past_the_stop() {
    let folder = Folder::new().with("a.ndjson", GARAGE.replace("[7,", "[13,"));
    let mut connector = Connector::open(&folder, json!({}));
    assert_eq!(connector.call("grid-shift", shift(-6.0)).reply["applied"], true);
    assert_eq!(connector.call("undo", json!({"file": "a.ndjson"})).reply["applied"], false);
    assert_eq!(folder.text("a.ndjson"), GARAGE);
}

#[test]
fn every_path_stays_inside_the_root() {
    let folder = Folder::new().with("root/a.ndjson", COTTAGE);
    folder.call("export", json!({"file": "root/a.ndjson", "out": "outside.ifc"}));
    folder.call("import", json!({"file": "outside.ifc", "out": "root/linked.ndjson"}));
    let (files, link) = (folder.files(), json!({"t": "link", "id": "far", "file": "../outside.ifc"}));
    let mut connector = Connector::open(&folder, json!({"root": "root"}));
    for (verb, arguments) in [
        ("inspect", json!({"file": "../outside.ifc"})),
        ("inspect", json!({"file": "none/../../outside.ifc"})),
        ("inspect", json!({"file": "linked.ndjson"})),
        ("query", json!({"text": link.to_string()})),
        ("edit", json!({"file": "a.ndjson", "put": [link]})),
        ("new", json!({"file": "../b.ndjson"})),
        ("import", json!({"file": "../outside.ifc", "out": "b.ndjson"})),
        ("sheets", json!({"file": "a.ndjson", "out": ".."})),
        ("film-bake", json!({"file": "a.ndjson", "out": "../frames", "frames": "0..1"})),
        ("actions", json!({"source": ".."})),
    ] {
        assert_eq!(connector.call(verb, arguments.clone()).refusal(), "outside-root", "{verb} {arguments}");
    }
    let unlocked = |files: Vec<String>| files.into_iter().filter(|file| !file.ends_with(".lock")).collect::<Vec<_>>();
    assert_eq!(unlocked(folder.files()), unlocked(files));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_leads_nowhere_outside() {
    let folder = Folder::new().with("root/a.ndjson", COTTAGE).with("root/out/keep", "");
    for alias in ["b.ndjson", "out/roof.svg", "out/frame-000000.png"] {
        std::os::unix::fs::symlink(folder.path("made.ndjson"), folder.path("root").join(alias)).unwrap();
    }
    let mut connector = Connector::open(&folder, json!({"root": "root"}));
    assert_eq!(connector.call("new", json!({"file": "b.ndjson"})).refusal(), "outside-root");
    assert_eq!(connector.call("sheets", json!({"file": "a.ndjson", "out": "out"})).refusal(), "outside-root");
    assert!(connector.call("film-bake", json!({"file": "a.ndjson", "out": "out", "frames": "0..1"})).is_error);
    assert!(!folder.path("made.ndjson").exists());
}

#[test]
fn read_only_writes_nothing_and_still_shows_pictures() {
    let folder = Folder::new().with("a.ndjson", COTTAGE);
    let mut connector = Connector::open(&folder, json!({"read_only": true}));
    assert!(connector.tools().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    assert_eq!(connector.call("grid-shift", shift(0.6)).refusal(), "read-only");
    assert_eq!(connector.call("schedule", json!({"file": "a.ndjson", "out": "a.csv"})).refusal(), "read-only");
    assert_eq!(connector.call("render", json!({"file": "a.ndjson", "width": 160, "height": 90})).images.len(), 1);
    assert_eq!((folder.files().len(), folder.text("a.ndjson").as_str()), (1, COTTAGE));
}

#[test]
fn the_log_holds_every_call_and_is_out_of_the_agent_s_reach() {
    let folder = Folder::new().with("a.ndjson", COTTAGE);
    let mut connector = Connector::open(&folder, json!({"log": "calls.ndjson"}));
    let reply = connector.call("grid-shift", shift(0.6)).reply;
    assert_eq!(connector.call("edit", json!({"file": "calls.ndjson", "remove": ["line:1"]})).refusal(), "protected");
    let log: Vec<Value> = folder.text("calls.ndjson").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (log.len(), &log[0]["tool"], &log[0]["arguments"], &log[0]["reply"]),
        (2, &"grid_shift".into(), &shift(0.6), &reply)
    );
}

#[test]
fn a_long_reply_is_cut_and_says_so() {
    let folder = Folder::new().with("a.ndjson", tower(4));
    let told = Connector::open(&folder, json!({})).call("query", json!({"file": "a.ndjson", "limit": 0}));
    let listed = told.reply["elements"].as_array().unwrap().len();
    assert!(told.text.len() < 401_000 && told.reply["cut"].as_str().unwrap().contains(&format!("first {listed} of")));
}

#[test]
fn a_bake_reports_progress_holds_up_no_edit_and_can_be_cancelled() {
    let folder = Folder::new().with("a.ndjson", HALL);
    let mut connector = Connector::open(&folder, json!({}));
    let arguments = json!({"file": "a.ndjson", "out": "frames", "fps": 120, "width": 640, "height": 360});
    let id = connector
        .send("tools/call", json!({"name": "film_bake", "arguments": arguments, "_meta": {"progressToken": "bake"}}));
    let report = connector.next()["params"].clone();
    assert!(report["progressToken"] == "bake" && report["progress"].as_f64() < report["total"].as_f64(), "{report}");
    assert_eq!(connector.call("grid-shift", shift(0.6)).reply["applied"], true);
    connector.notify("notifications/cancelled", json!({ "requestId": id }));
    assert!(connector.close());
    assert!((folder.files().len() as f64) < report["total"].as_f64().unwrap() / 2.0);
}

#[test]
fn a_wrong_argument_is_explained_in_plain_words() {
    let (_folder, mut connector) = cottage();
    let mut error = |verb, arguments| connector.call(verb, arguments).reply["error"].take();
    assert_eq!(error("query", json!({"file": "a.ndjson", "kind": "rooms"}))["hint"], "did you mean `room`?");
    assert_eq!(error("query", json!({"file": "a.ndjson", "limt": 1}))["hint"], "did you mean `limit`?");
    let hyphened = json!({"file": "a.ndjson", "line": "B", "by": 1, "dry-run": true});
    assert_eq!(error("grid-shift", hyphened)["hint"], "did you mean `dry_run`?");
    let message = error("edit", json!({"file": "a.ndjson", "put": {}}))["message"].take();
    assert_eq!(message, "`put`: invalid type: object, expected a list in [ ]");
}

#[test]
fn a_stopped_removal_offers_to_take_its_dependents_too() {
    let (_folder, mut connector) = cottage();
    let mut fix = connector.call("edit", json!({"file": "a.ndjson", "remove": ["bed"]})).reply["new"][0]["fix"].take();
    assert_eq!(fix["remove"], json!(["bed", "inner", "east"]));
    fix["file"] = "a.ndjson".into();
    assert_eq!(connector.call("edit", fix).reply["applied"], true);
}

#[test]
fn inspect_is_marked_read_only_and_is() {
    let (folder, mut connector) = cottage();
    let tool = connector.tools().into_iter().find(|tool| tool["name"] == "inspect").unwrap();
    let told = connector.call("inspect", json!({"file": "a.ndjson", "review": true, "out": "review"}));
    assert!(tool["annotations"]["readOnlyHint"] == true && told.refusal() == "read-only" && folder.files().len() == 1);
}
