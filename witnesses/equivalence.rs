//! The connector, the command line and the window's own dispatch give the same replies and files.

use bevy_app::App;
use bevy_ecs::entity::Entity;
use itertools::Itertools;
use modeller_editor::{Actions, Offer, Origin, Request, Row, Standing, Subject, perform};
use serde_json::{Value, json};

use crate::Program;
use crate::support::buildings::HALL;
use crate::support::{Connector, Folder};

/// Steps that are taken in order in each of three folders. Every verb must have one that succeeds.
fn steps() -> Vec<(&'static str, Value)> {
    let on_hall = |mut arguments: Value| {
        arguments["file"] = "hall.ndjson".into();
        arguments
    };
    let edits = [
        ("grid-move", json!({"line": "B", "by": 0.5})),
        ("grid-shift", json!({"line": "2", "by": "600mm"})),
        ("grid-shift", json!({"line": "B", "by": -1, "dry_run": true})),
        ("grid-shift", json!({"line": "Q", "by": 1})),
        ("bay-width", json!({"line": "B", "width": 31})),
        ("line-add", json!({"name": "3", "at": "2+4"})),
        ("bay-add", json!({"line": "3", "name": "4"})),
        ("line-rename", json!({"line": "B", "name": "E"})),
        ("line-remove", json!({"line": "4"})),
        (
            "edit",
            json!({"put": [{"t": "window", "id": "light", "room": "inside", "side": "north"}], "remove": ["fan"]}),
        ),
    ];
    let views = [
        ("inspect", json!({})),
        ("query", json!({"kind": "wall"})),
        ("read", json!({"find": "door"})),
        ("grid", json!({})),
        ("schedule", json!({"of": "doors", "out": "doors.csv"})),
        ("sheets", json!({"out": "sheets", "view": "plan"})),
        ("render", json!({"out": "view.png", "width": 160, "height": 90})),
        ("export", json!({"out": "hall.ifc"})),
        ("film-vis", json!({})),
        ("film-plan", json!({"fps": 2})),
        ("film-propose", json!({"count": 2})),
        ("film-coverage", json!({"out": "coverage.png"})),
        ("film-contact", json!({"out": "contact.png", "count": 2, "width": 256})),
        ("film-bake", json!({"out": "frames", "frames": "3..5", "width": 160, "height": 90})),
    ];
    let others = [
        ("import", json!({"file": "hall.ifc", "out": "linked.ndjson"})),
        ("properties", json!({"file": "linked.ndjson", "id": A_LINKED_WALL})),
        ("new", json!({"file": "new.ndjson", "example": "duplex"})),
        ("syntax", json!({})),
        ("vocabulary", json!({})),
        ("schema", json!({})),
        ("actions", json!({})),
    ];
    // These two leave the file as it was, so the command line, which has no history, stays in step.
    let history = [("undo", json!({})), ("redo", json!({}))];
    edits
        .into_iter()
        .chain(history)
        .chain(views)
        .map(|(verb, arguments)| (verb, on_hall(arguments)))
        .chain(others)
        .collect()
}

/// Stands for a GlobalId that is only known once the file has been exported.
const A_LINKED_WALL: &str = "a linked wall";

/// The app that the window runs, with a person's requests on buildings that they have opened.
struct Desk {
    app: App,
    folder: Folder,
}

impl Desk {
    fn open(&mut self, file: Value) -> Option<Entity> {
        perform(&mut self.app, Request::new("open", json!({ "file": file }), Origin::Person)).unwrap().building()
    }

    fn call(&mut self, row: Row, mut arguments: Value) -> String {
        let has_building = matches!(row.subject, Subject::Reading | Subject::Editing);
        let building = has_building.then(|| self.open(arguments["file"].take())).flatten();
        let outcome = perform(&mut self.app, Request { building, ..Request::new(row.id, arguments, Origin::Person) });
        if let Some(building) = building.filter(|&building| self.app.world().get::<Standing>(building).unwrap().unsaved)
        {
            perform(&mut self.app, Request::person(building, "save", json!({}))).unwrap();
        }
        outcome.map_or_else(|refusal| refusal.json(), |reply| reply.json().to_owned())
    }
}

/// A reply without its `ms`, which is its last key.
fn timeless(reply: &str) -> &str {
    reply.rsplit_once(",\"ms\":").map_or(reply, |(rest, _)| rest)
}

fn contents(folder: &Folder) -> Vec<(String, Vec<u8>)> {
    folder.files().into_iter().map(|file| (file.clone(), folder.read(&file))).collect()
}

pub fn witness(program: Program) {
    let [by_connector, by_command, by_hand] = [(); 3].map(|()| program.folder().with("hall.ndjson", HALL));
    let mut connector = Connector::open(&by_connector, json!({}));
    let mut unproven: Vec<String> =
        connector.tools().iter().map(|tool| tool["name"].as_str().unwrap().replace('_', "-")).collect();
    if let Some(verb) = unproven.iter().find(|&verb| steps().iter().all(|(witnessed, _)| witnessed != verb)) {
        panic!("`{verb}` has no witness");
    }
    // A person's paths are relative to the current folder.
    std::env::set_current_dir(by_hand.root()).unwrap();
    let mut desk = Desk { app: modeller::app(), folder: by_hand };

    for (verb, mut arguments) in steps() {
        if arguments["id"] == A_LINKED_WALL {
            let walls = by_command.call("query", json!({"file": arguments["file"], "kind": "wall"})).reply;
            arguments["id"] = walls["elements"][0]["id"].clone();
        }
        let row = *desk.app.world().resource::<Actions>().row(verb).unwrap();
        let told = connector.call(verb, arguments.clone());
        let mut replies = vec![told.text.clone(), desk.call(row, arguments.clone())];
        let mut files = vec![contents(&by_connector), contents(&desk.folder)];
        if row.offer == Offer::Verb {
            replies.push(by_command.call(verb, arguments).text);
            files.push(contents(&by_command));
        }
        assert!(replies.iter().map(|reply| timeless(reply)).all_equal(), "`{verb}` differs in its reply: {replies:#?}");
        assert!(files.iter().all_equal(), "`{verb}` differs in its files");
        unproven.retain(|other| other != verb || told.is_error || told.reply["applied"] == false);
    }
    assert!(unproven.is_empty(), "these never succeeded: {unproven:?}");
}
