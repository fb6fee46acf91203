//! The inventory: every action and every way to start it, and what does not add up.

mod chords;
mod source;

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use modeller_model::word;
use serde::{Deserialize, Serialize};

use self::source::{Exclusion, Scan};
use crate::page::counted;
use crate::{Actions, Answer, Binding, Effect, Entry, Handler, Page, Refusal, Row, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Harm {
    View,
    Leaves,
    Writes,
    #[serde(rename = "GPU")]
    Gpu,
}

#[derive(Serialize, Deserialize)]
struct Rule {
    effect: Effect,
    harm: Harm,
    says: String,
    source: String,
}

#[derive(Serialize)]
pub struct Inventory {
    summary: String,
    total: usize,
    offered: usize,
    /// Bound to an action that nothing defines.
    phantoms: Vec<Fault>,
    /// Keys that are bound twice.
    conflicts: Vec<Fault>,
    /// Labels that show a key bound to nothing, or to something else.
    mislabelled: Vec<Fault>,
    /// Keys that the code reads without going through the table.
    outside: Vec<Fault>,
    /// Functions that read the pointer and name no action. A shared control is one, so these are not faults.
    untied: Vec<Fault>,
    actions: Vec<Listed>,
    entry_points: Vec<Binding>,
    rules: Vec<Rule>,
    scanned: Vec<String>,
    excluded: Vec<Exclusion>,
}

#[derive(Serialize)]
struct Fault {
    /// A key, an entry point or a place in the code.
    at: String,
    message: String,
}

#[derive(Serialize)]
struct Listed {
    id: &'static str,
    label: &'static str,
    keys: Vec<&'static str>,
    harm: Harm,
    handler: Handler,
    #[serde(skip_serializing_if = "Option::is_none")]
    verb: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<&'static str>,
}

impl Inventory {
    /// With `checkout`, the code there is searched too.
    pub fn take(actions: &Actions, checkout: Option<&Path>) -> Result<Self, Refusal> {
        let rules: Vec<Rule> =
            ron::from_str(include_str!("../../../../assets/actions/harm.ron")).expect("the harm rules are valid");
        let scan = checkout.map(Scan::of).transpose()?;
        let listed: Vec<Listed> = actions.rows().map(|row| Listed::of(row, actions, &rules)).collect();
        let (total, offered) = (listed.len(), listed.iter().filter(|action| action.verb.is_some()).count());
        let phantoms = phantoms(actions, scan.as_ref());
        let scan = scan.unwrap_or_default();
        Ok(Self {
            summary: format!("{offered} of {total} actions offered as verbs"),
            total,
            offered,
            phantoms,
            conflicts: conflicts(actions),
            mislabelled: mislabelled(actions, &scan),
            outside: scan
                .keys
                .into_iter()
                .map(|(at, key)| Fault { at, message: format!("reads {key} itself") })
                .collect(),
            untied: scan
                .pointer
                .into_iter()
                .map(|(at, call)| Fault { at, message: format!("reads `{call}`") })
                .collect(),
            actions: listed,
            entry_points: actions.bindings().to_vec(),
            rules,
            scanned: scan.files,
            excluded: scan.excluded,
        })
    }

    fn faults(&self) -> impl Iterator<Item = (&'static str, &Fault)> {
        let kinds = [
            ("PHANTOM", &self.phantoms),
            ("BOUND TWICE", &self.conflicts),
            ("MISLABELLED", &self.mislabelled),
            ("OUTSIDE THE TABLE", &self.outside),
        ];
        kinds.into_iter().flat_map(|(kind, faults)| faults.iter().map(move |fault| (kind, fault)))
    }
}

impl Listed {
    fn of(row: &Row, actions: &Actions, rules: &[Rule]) -> Self {
        let rule = rules.iter().find(|rule| row.effects.contains(&rule.effect));
        Self {
            id: row.id,
            label: row.label,
            keys: actions.keys(row.id),
            // An action that does not say what it does is not taken to be harmless.
            harm: rule.map_or(Harm::Writes, |rule| rule.harm),
            handler: row.handler,
            verb: row.tool().ok(),
            withheld: row.tool().err(),
        }
    }
}

fn named(entry: Entry) -> String {
    match entry {
        Entry::Key(name) | Entry::Modifier(name) | Entry::Gesture(name) | Entry::Button(name) => name.to_owned(),
        Entry::Menu(menu) => format!("{menu:?} menu"),
        Entry::Toolbar => "toolbar".to_owned(),
        Entry::Palette => "palette".to_owned(),
    }
}

fn phantoms(actions: &Actions, scan: Option<&Scan>) -> Vec<Fault> {
    let unbound = actions.bindings().iter().filter(|binding| actions.row(binding.action).is_none()).map(|binding| {
        Fault { at: named(binding.entry), message: format!("is bound to `{}`, which nothing defines", binding.action) }
    });
    let is_defined = |handler: Handler| !handler.item.is_empty() && scan.is_none_or(|scan| scan.defines(handler));
    let unhandled = actions.rows().filter(|row| !is_defined(row.handler)).map(|row| Fault {
        at: row.id.to_owned(),
        message: format!("names `{}` in `{}` as its handler, which is not there", row.handler.item, row.handler.file),
    });
    unbound.chain(unhandled).collect()
}

/// The actions that each chord starts.
fn bound(actions: &Actions) -> BTreeMap<String, Vec<&Binding>> {
    let mut bound: BTreeMap<String, Vec<&Binding>> = BTreeMap::new();
    for binding in actions.bindings() {
        if let Entry::Key(chord) = binding.entry {
            bound.entry(chords::plain(chord)).or_default().push(binding);
        }
    }
    bound
}

fn conflicts(actions: &Actions) -> Vec<Fault> {
    let twice = bound(actions).into_values().filter(|bindings| bindings.len() > 1);
    let fault = |bindings: Vec<&Binding>| Fault {
        at: named(bindings[0].entry),
        message: format!(
            "is bound to {}",
            bindings.iter().map(|binding| format!("`{}`", binding.action)).join(" and ")
        ),
    };
    twice.map(fault).collect()
}

fn mislabelled(actions: &Actions, scan: &Scan) -> Vec<Fault> {
    let bound = bound(actions);
    let in_rows = actions.rows().flat_map(|row| [(row.id, row.label, Some(row)), (row.id, row.about, None)]);
    // In the code, a label is about the action whose own label it starts with.
    let subject = |words: &str| {
        let lead = words.split(['(', '\t']).next().unwrap_or(words).trim();
        actions.rows().find(|row| row.label.trim_end_matches('…') == lead.trim_end_matches('…'))
    };
    let in_code = scan.labels.iter().map(|(at, words)| (at.as_str(), words.as_str(), subject(words)));
    let mut faults = Vec::new();
    for (at, words, about) in in_rows.chain(in_code) {
        for chord in chords::shown_in(words) {
            let starts = bound.get(&chords::plain(chord)).and_then(|bindings| bindings.first()).map(|b| b.action);
            let message = match (starts, about) {
                (None, _) => format!("shows {chord}, which is bound to nothing"),
                (Some(other), Some(row)) if other != row.id => format!("shows {chord}, which is bound to `{other}`"),
                _ => continue,
            };
            faults.push(Fault { at: at.to_owned(), message });
        }
    }
    faults
}

impl Answer for Inventory {
    fn status(&self) -> Status {
        if self.faults().next().is_none() { Status::Yes } else { Status::No }
    }

    fn tell(&self, page: &mut Page) {
        let row = |action: &Listed| {
            let entries = self.entry_points.iter().filter(|binding| binding.action == action.id);
            let offer =
                action.verb.clone().unwrap_or_else(|| format!("withheld: {}", action.withheld.unwrap_or_default()));
            let handler = format!("{} {}", action.handler.file, action.handler.item);
            vec![action.id.to_owned(), word(&action.harm), entries.map(|b| named(b.entry)).join(", "), handler, offer]
        };
        page.table(&["action", "harm", "entry points", "handler", "tool"], self.actions.iter().map(row));
        page.table(
            &["not scanned", "reason"],
            self.excluded.iter().map(|out| vec![out.path.clone(), out.reason.clone()]),
        );
        page.table(
            &["pointer input that names no action", ""],
            self.untied.iter().map(|it| vec![it.at.clone(), it.message.clone()]),
        );
        self.faults().for_each(|(kind, fault)| page.verdict(false, format!("{kind}: {} {}", fault.at, fault.message)));
        let (entries, files) = (counted(self.entry_points.len(), "entry point"), counted(self.scanned.len(), "file"));
        page.verdict(self.status() == Status::Yes, format!("{}; {entries}; {files} scanned.", self.summary));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &[Row]) -> Actions {
        let mut actions = Actions::default();
        for row in rows {
            actions.declare(row.handler("src/lib.rs", "fit").withheld("a view"));
        }
        actions
    }

    const FIT: Row = Row::new("fit", "Fit", "").entries(&[Entry::Key("Ctrl+Shift+F")]);

    fn messages(faults: &[Fault]) -> Vec<String> {
        faults.iter().map(|fault| format!("{} {}", fault.at, fault.message)).collect()
    }

    #[test]
    fn a_chord_is_bound_twice_in_any_order_of_modifiers() {
        let find = Row::new("find", "Find", "").entries(&[Entry::Key("Shift+Ctrl+F")]);
        let inventory = Inventory::take(&table(&[FIT, find]), None).unwrap();
        assert_eq!(messages(&inventory.conflicts), ["Ctrl+Shift+F is bound to `fit` and `find`"]);
    }

    #[test]
    fn labels_must_show_their_own_key() {
        let rows = [FIT, Row::new("pan", "Pan (Ctrl+Shift+F)", "Or press Alt+P."), Row::new("zoom", "Zoom (Z)", "")];
        assert_eq!(
            messages(&Inventory::take(&table(&rows), None).unwrap().mislabelled),
            [
                "pan shows Ctrl+Shift+F, which is bound to `fit`",
                "pan shows Alt+P, which is bound to nothing",
                "zoom shows Z, which is bound to nothing"
            ]
        );
    }

    #[test]
    fn the_parser_sees_through_comments_and_macros() {
        let checkout = tempfile::tempdir().unwrap();
        std::fs::create_dir(checkout.path().join("src")).unwrap();
        let code = "// fn fit() { KeyCode::KeyA }\n\
                    fn other() { /* */ press(Key /* hidden */ :: Q); assert!(down(KeyCode::KeyW)); say(\"Ctrl+J\"); }\n\
                    #[cfg(test)] mod tests { fn press() { Key::Z; } }";
        std::fs::write(checkout.path().join("src/lib.rs"), code).unwrap();
        let inventory = Inventory::take(&table(&[FIT]), Some(checkout.path())).unwrap();
        assert_eq!(
            messages(&inventory.outside),
            ["src/lib.rs:2 reads Key::Q itself", "src/lib.rs:2 reads KeyCode::KeyW itself"]
        );
        assert_eq!(messages(&inventory.mislabelled), ["src/lib.rs:2 shows Ctrl+J, which is bound to nothing"]);
        assert_eq!(
            messages(&inventory.phantoms),
            ["fit names `fit` in `src/lib.rs` as its handler, which is not there"]
        );
    }

    #[test]
    fn a_click_that_names_no_action_is_listed() {
        let checkout = tempfile::tempdir().unwrap();
        let code = "enum Key { Own }\n\
                    fn tied() { if button().clicked() { ask(Desk::Fit, Key::Own) } }\n\
                    impl Panel { fn loose() { if button().clicked() { erase() } } }";
        std::fs::write(checkout.path().join("panel.rs"), code).unwrap();
        let inventory = Inventory::take(&table(&[]), Some(checkout.path())).unwrap();
        assert_eq!(messages(&inventory.untied), ["panel.rs:3 reads `clicked`"]);
        assert!(inventory.outside.is_empty());
    }
}
