//! A stopped edit is undone: the recount equals the state before, and the file's hash is unchanged.

use serde_json::{Value, json};

use crate::Program;
use crate::support::Connector;
use crate::support::buildings::GARAGE;

pub fn witness(program: Program) {
    for through_connector in [false, true] {
        // The first bay is over its limit already, so that the counts are not merely empty.
        let folder = program.folder().with("a.ndjson", GARAGE.replace("[7,", "[12.5,"));
        let mut connector = Connector::open(&folder, json!({}));
        let mut ask = |verb: &str, arguments: Value| match through_connector {
            true => connector.call(verb, arguments).reply,
            false => folder.call(verb, arguments).reply,
        };
        let (file, hash) = (json!({"file": "a.ndjson"}), || blake3::hash(&folder.read("a.ndjson")));
        let (before, hash_before) = (ask("inspect", file.clone()), hash());
        assert_eq!(before["counts"]["span-over-limit"], 2);

        let reply = ask("grid-shift", json!({"file": "a.ndjson", "line": "C", "by": 1.824}));
        let reason = reply["stopped"].as_str().unwrap_or_default();
        assert!(
            reply["applied"] == false && reason.contains("13") && reason.contains("12"),
            "it was not stopped: {reply}"
        );
        assert_eq!((&reply["after"]["span-over-limit"], &reply["recount"]), (&json!(4), &before["counts"]));
        for recount in [ask("inspect", file.clone()), folder.call("inspect", file).reply] {
            let is_same = ["counts", "findings", "revision"].iter().all(|key| recount[key] == before[key]);
            assert!(is_same, "the recount differs from the state before");
        }
        assert_eq!(hash(), hash_before, "the file has changed");

        let allowed = ask("grid-shift", json!({"file": "a.ndjson", "line": "C", "by": 0.824}));
        assert!(allowed["applied"] == true && hash() != hash_before, "an edit up to the limit must stand");
    }
}
