//! A person at the window: edits that stand, saving, previews, and changes from outside.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::entity::Entity;
use modeller_editor::{
    Action, AddAction, Call, Current, Editor, EditorPlugin, Origin, Outcome, Preview, Refusal, Request, Row, Standing,
    perform, settle, wait_for_work,
};
use serde_json::{Value, json};

const SHED: &str = r#"{"t":"grid","axis":"x","lines":["A","B"],"bays":[7]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"frame","id":"frame","rect":["A/1","B/2"]}
"#;

fn shed(x: u32, y: u32) -> String {
    SHED.replace("[7]", &format!("[{x}.0]")).replace("[6]", &format!("[{y}.0]")).replace(".0]", "]")
}

struct Desk {
    app: App,
    building: Entity,
    path: PathBuf,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        let path = folder.path().canonicalize().unwrap().join("shed.ndjson");
        fs::write(&path, SHED).unwrap();
        let ticket = app.add_plugins(EditorPlugin).world().resource::<Editor>().open(&path);
        settle(&mut app);
        Self { building: ticket.wait().unwrap().building().unwrap(), app, path, folder }
    }

    fn ask(&mut self, action: &str, arguments: Value) -> Outcome {
        perform(&mut self.app, Request::person(self.building, action, arguments))
    }

    fn shift(&mut self, line: &str, by: u32) -> Value {
        self.ask("grid-shift", json!({"line": line, "by": by})).unwrap().value()
    }

    fn as_agent(&mut self, action: &str, mut arguments: Value) -> Value {
        arguments["file"] = "shed.ndjson".into();
        perform(&mut self.app, Request::new(action, arguments, Origin::agent(self.folder.path(), false).unwrap()))
            .unwrap()
            .value()
    }

    fn shown(&self) -> String {
        self.app.world().get::<Current>(self.building).unwrap().text().to_owned()
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn standing(&self) -> Standing {
        self.app.world().get::<Standing>(self.building).unwrap().clone()
    }

    fn editor(&self) -> &Editor {
        self.app.world().resource()
    }
}

#[test]
fn a_person_s_edit_stands_with_its_findings_until_saved_or_undone() {
    let mut desk = Desk::new();
    let reply = desk.shift("B", 6);
    assert!(reply["applied"] == true && reply["new"][0]["code"] == "span-over-limit");
    assert_eq!((desk.shown(), desk.on_disk(), desk.standing().unsaved), (shed(13, 6), shed(7, 6), true));
    desk.ask("undo", json!({})).unwrap();
    assert_eq!((desk.shown(), desk.standing().unsaved), (shed(7, 6), false));
    desk.ask("redo", json!({})).unwrap();
    desk.ask("save", json!({})).unwrap();
    assert_eq!(
        (desk.on_disk(), desk.standing().unsaved, desk.standing().undo),
        (shed(13, 6), false, vec!["Shift B by 6 m".to_owned()])
    );
}

#[test]
fn an_agent_s_edit_is_saved_merged_and_can_be_undone_at_the_desk() {
    let mut desk = Desk::new();
    desk.shift("B", 1);
    assert_eq!(desk.as_agent("grid-shift", json!({"line": "2", "by": 9}))["applied"], false);
    assert_eq!(desk.as_agent("grid-shift", json!({"line": "2", "by": 3}))["applied"], true);
    assert_eq!((desk.shown(), desk.on_disk()), (shed(8, 9), shed(7, 9)));
    desk.ask("undo", json!({})).unwrap();
    desk.ask("save", json!({})).unwrap();
    assert_eq!(desk.on_disk(), shed(8, 6));
}

#[test]
fn a_change_on_disk_appears_unasked() {
    let mut desk = Desk::new();
    fs::write(&desk.path, shed(9, 6)).unwrap();
    let began = Instant::now();
    while desk.shown() != shed(9, 6) {
        assert!(began.elapsed() < Duration::from_secs(60), "the change was never noticed");
        wait_for_work(&desk.app, Duration::from_millis(50));
        desk.app.update();
    }
    assert_eq!((desk.standing().undo.len(), desk.standing().unsaved), (1, false));
}

#[test]
fn saving_waits_for_a_choice_where_both_changed_one_entity() {
    for (keep, kept) in [("mine", shed(8, 5)), ("theirs", shed(9, 5))] {
        let mut desk = Desk::new();
        desk.shift("B", 1);
        fs::write(&desk.path, shed(9, 5)).unwrap();
        assert_eq!(desk.ask("save", json!({})).unwrap_err().code, "conflict");
        assert_eq!(
            (desk.shown(), desk.on_disk(), desk.standing().conflict),
            (shed(8, 6), shed(9, 5), vec!["grid-x".into()])
        );
        desk.ask("conflict-resolve", json!({ "keep": keep })).unwrap();
        desk.ask("save", json!({})).unwrap();
        assert_eq!(desk.on_disk(), kept);
    }
}

#[test]
fn work_outlives_its_file_and_a_failed_save() {
    let mut desk = Desk::new();
    desk.shift("B", 1);
    fs::remove_file(&desk.path).unwrap();
    fs::create_dir(&desk.path).unwrap();
    assert!(desk.ask("save", json!({})).is_err() && desk.standing().unsaved);
    fs::remove_dir(&desk.path).unwrap();
    desk.ask("save", json!({})).unwrap();
    assert_eq!(desk.on_disk(), shed(8, 6));
}

#[test]
fn an_opened_ifc_is_untitled_and_keeps_its_link_wherever_it_is_saved() {
    let mut desk = Desk::new();
    let (ifc, elsewhere) = (desk.path.with_extension("ifc"), desk.path.with_file_name("deep/er/linked.ndjson"));
    desk.ask("export", json!({ "out": ifc })).unwrap();
    let ticket = desk.editor().open(&ifc);
    settle(&mut desk.app);
    desk.building = ticket.wait().unwrap().building().unwrap();
    assert_eq!(desk.ask("save", json!({})).unwrap_err().code, "untitled");
    assert_eq!(desk.ask("save-as", json!({"path": desk.path})).unwrap_err().code, "exists");
    desk.ask("save-as", json!({ "path": elsewhere })).unwrap();
    assert!(
        fs::read_to_string(&elsewhere).unwrap().contains("../../shed.ifc") && desk.standing().path == Some(elsewhere)
    );
    assert_eq!(desk.ask("query", json!({"kind": "column"})).unwrap().value()["total"], 4);
}

#[test]
fn a_drag_previews_its_latest_state_and_changes_nothing() {
    let mut desk = Desk::new();
    for by in 1..=6 {
        desk.editor().preview(desk.building, "grid-shift", json!({"line": "B", "by": by}));
    }
    settle(&mut desk.app);
    let preview = desk.app.world().get::<Preview>(desk.building).unwrap();
    assert_eq!((preview.snapshot.text(), preview.new.len()), (shed(13, 6).as_str(), 2));
    assert_eq!((desk.shown(), desk.standing().undo.len()), (shed(7, 6), 0));
    desk.shift("B", 2);
    assert!(desk.app.world().get::<Preview>(desk.building).is_none());
}

#[test]
fn a_draft_may_be_faulty_and_touches_no_file() {
    let mut desk = Desk::new();
    let client = desk.editor().client();
    let drafter = std::thread::spawn(move || {
        let draft = client.scratch(SHED).unwrap();
        assert_eq!(
            draft.call("edit", json!({"put": [{"t": "door", "room": "none"}]})).unwrap().value()["applied"],
            true
        );
        assert!(!draft.snapshot().unwrap().report().ok());
        assert_eq!(draft.call("export", json!({"out": "a.glb"})).unwrap_err().code, "outside-root");
    });
    while !drafter.is_finished() {
        wait_for_work(&desk.app, Duration::from_millis(5));
        desk.app.update();
    }
    drafter.join().unwrap();
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Broken {}

impl Action for Broken {
    const ROW: Row = Row::new("broken", "Broken", "").edits();
    type Reply = ();

    fn run(self, _: &mut Call) -> Result<(), Refusal> {
        panic!("on purpose")
    }
}

#[test]
fn a_fault_in_the_program_loses_no_work() {
    let mut desk = Desk::new();
    desk.app.add_action::<Broken>();
    desk.shift("B", 1);
    assert_eq!(desk.ask("broken", json!({})).unwrap_err().code, "internal");
    desk.shift("B", 1);
    assert_eq!(desk.shown(), shed(9, 6));
}
