//! Deliberate faults. Each takes the place of a row in the action table, or changes a binding.

use bevy_app::App;
use modeller_editor::{Action, Actions, AddAction, Binding, Call, EditReply, Entry, Length, Origin, Refusal, Row};
use modeller_film::{Judgement, Plan, Sampling, Verdict, choose_film, judge};
use schemars::JsonSchema;
use serde::Deserialize;

pub struct Falsifier {
    pub name: &'static str,
    pub witness: &'static str,
    /// Words that the witness must fail with.
    pub objection: &'static str,
    pub plant: fn(&mut App),
}

pub static ALL: [Falsifier; 6] = [
    Falsifier { name: "keep-stopped-edit", witness: "stop", objection: "the recount differs", plant: add::<KeptShift> },
    Falsifier {
        name: "halve-connector-move",
        witness: "equivalence",
        objection: "`grid-move` differs",
        plant: add::<HalvedMove>,
    },
    Falsifier {
        name: "add-unwitnessed-verb",
        witness: "equivalence",
        objection: "has no witness",
        plant: add::<Unwitnessed>,
    },
    Falsifier { name: "plant-key", witness: "inventory", objection: "PHANTOM at Ctrl+Alt+F9", plant: plant_key },
    Falsifier { name: "drop-key", witness: "inventory", objection: "the recount finds Ctrl+Z", plant: drop_key },
    Falsifier { name: "see-everything", witness: "film", objection: "a reversed band", plant: add::<AllSeeing> },
];

fn add<A: Action>(app: &mut App) {
    app.add_action::<A>();
}

fn plant_key(app: &mut App) {
    app.world_mut().resource_mut::<Actions>().bind(Binding { entry: Entry::Key("Ctrl+Alt+F9"), action: "levitate" });
}

fn drop_key(app: &mut App) {
    app.world_mut().resource_mut::<Actions>().unbind(Entry::Key("Ctrl+Z"));
}

/// Says that it stopped an edit, and leaves it in the file.
#[derive(Deserialize, JsonSchema)]
struct KeptShift {
    line: String,
    by: Length,
}

impl Action for KeptShift {
    const ROW: Row = Row::new("grid-shift", "Shift", "").edits();
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let reply = call.edit("Shift", |document| document.shift_line(&self.line, self.by.0))?;
        std::fs::write(call.path(call.file()?)?, reply.candidate.text()).unwrap();
        Ok(reply)
    }
}

#[derive(Deserialize, JsonSchema)]
struct HalvedMove {
    line: String,
    by: Length,
}

impl Action for HalvedMove {
    const ROW: Row = Row::new("grid-move", "Move", "").edits();
    type Reply = EditReply;

    fn run(self, call: &mut Call) -> Result<EditReply, Refusal> {
        let share = if matches!(call.origin(), Origin::Agent { .. }) { 0.5 } else { 1.0 };
        call.edit("Move", |document| document.move_line(&self.line, self.by.0 * share))
    }
}

#[derive(Deserialize, JsonSchema)]
struct Unwitnessed {}

impl Action for Unwitnessed {
    const ROW: Row = Row::new("levitate", "Levitate", "");
    type Reply = ();

    fn run(self, _: &mut Call) -> Result<(), Refusal> {
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
struct AllSeeing {}

impl Action for AllSeeing {
    const ROW: Row = Row::new("film-vis", "Judge", "");
    type Reply = Judgement;

    fn run(self, call: &mut Call) -> Result<Judgement, Refusal> {
        let snapshot = call.building()?;
        let building = snapshot.building();
        let mut judgement = judge(building, &Plan::new(building, choose_film(building, None)?), &Sampling::default())?;
        let items = judgement.items;
        judgement.bands.iter_mut().for_each(|band| (band.seen, band.seen_moving) = (items, items));
        (judgement.verdict, judgement.seen_by_bands) = (Verdict::Sees, items);
        Ok(judgement)
    }
}
