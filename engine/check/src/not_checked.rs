//! What a report does not vouch for.

use modeller_model::{Building, Id};

use crate::rules::clash::{MOST_CLASHES, MOST_RIVALS};
use crate::words::{counted, listed};

const NEVER: [&str; 5] = [
    "Structural safety: loads, member sizes, floor and roof spans, lintels, connections, stability and foundations. \
     Beam spans are held to a rule of thumb.",
    "Building codes: fire, escape capacity, accessibility, guarding against falls, landings, room sizes, and planning.",
    "Weather and comfort: missing roofs, drainage, insulation, ventilation, sound, and how much daylight a window gives.",
    "Services: sizes, falls, supports, whether runs connect, and what their holes do to walls and floors.",
    "How far walls, floors, roofs, columns, beams and stairs lap where they join.",
];

/// Why a rule passed over an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    OpenMesh,
    Intricate,
    Crowded,
    Span,
}

impl Skip {
    const ALL: [Self; 4] = [Self::OpenMesh, Self::Intricate, Self::Crowded, Self::Span];

    fn sentence(self, ids: &[Id]) -> String {
        let elements = counted(ids.len(), "element", "elements");
        let what = match self {
            Self::OpenMesh => {
                format!("Some clashes of the open meshes in {elements}, whose insides can only be estimated")
            }
            Self::Intricate => format!("Some clashes of {elements}, where the shapes are too intricate to finish"),
            Self::Crowded => {
                format!("Further clashes of {elements} with over {MOST_CLASHES} clashes or {MOST_RIVALS} neighbours")
            }
            Self::Span => {
                format!("Spans not judged for {} of unknown material or form", counted(ids.len(), "beam", "beams"))
            }
        };
        format!("{what}: {}.", listed(ids))
    }
}

/// What this run had to skip, then what no run checks.
pub fn sentences<'a>(
    building: &Building,
    is_incomplete: bool,
    skipped: impl Iterator<Item = &'a (Skip, Id)> + Clone,
) -> Vec<String> {
    let mut sentences = Vec::new();
    if !building.left_out.is_empty() {
        let lines = counted(building.left_out.len(), "line that is", "lines that are");
        sentences.push(format!("{lines} left out: {}.", listed(&building.left_out)));
    }
    if is_incomplete {
        sentences
            .push("Ways out, daylight and floating elements, until every line can be built as written.".to_owned());
    }
    sentences.extend(building.not_checked.iter().cloned());
    for skip in Skip::ALL {
        let mut ids: Vec<Id> = skipped.clone().filter(|(why, _)| *why == skip).map(|(_, id)| id.clone()).collect();
        ids.dedup();
        sentences.extend((!ids.is_empty()).then(|| skip.sentence(&ids)));
    }
    sentences.extend(NEVER.map(String::from));
    sentences
}
