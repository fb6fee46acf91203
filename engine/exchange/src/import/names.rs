//! Legal, unique ids and names from whatever a file calls things.

use modeller_language::{Document, limits};
use modeller_model::Id;
use rustc_hash::FxHashSet;

/// Characters in an id that is made from a name.
const LONGEST: usize = 40;

/// The ids that are taken.
pub struct Names(FxHashSet<Id>);

impl Default for Names {
    fn default() -> Self {
        Self(["project", "grid-x", "grid-y", "outside"].map(Id::new).into_iter().collect())
    }
}

impl Names {
    pub fn beside(document: Option<&Document>) -> Self {
        let mut names = Self::default();
        if let Some(document) = document {
            names.0.extend(document.entries().iter().map(|entry| &entry.id).chain(document.left_out()).cloned());
            names.0.extend(document.storeys().iter().map(|level| level.id.clone()));
        }
        names
    }

    /// `Level 1` becomes `level-1`. A name with no letters is put after `kind`.
    pub fn id(&mut self, name: &str, kind: &str) -> Id {
        let short: String = name.to_lowercase().chars().take(LONGEST).collect();
        let mut words: Vec<&str> =
            short.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        if !short.contains(char::is_alphabetic) {
            words.insert(0, kind);
        }
        let plain = words.join("-");
        let mut choices = std::iter::once(plain.clone()).chain((2..).map(|n| format!("{plain}-{n}"))).map(Id::from);
        choices.find(|id| self.0.insert(id.clone())).expect("the choices never end")
    }
}

/// A name that a building file can hold.
pub fn text(name: &str) -> String {
    name.chars().take(limits::NAME).map(|c| if c.is_control() { ' ' } else { c }).collect::<String>().trim().into()
}
