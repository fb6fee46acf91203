//! Repairs that a rule can tell from the solids, turned into edits of the text.

use modeller_language::{Document, Entity};
use modeller_model::{Axis, Fix, Id, rounded};

#[derive(Clone, Debug, PartialEq)]
pub enum Repair {
    /// Add this many metres to `z`.
    Raise(f64),
    /// Make a door open into this room, or `outside`.
    OpenInto(Id),
    /// Put an opening's centre at this coordinate.
    Slide(Axis, f64),
}

impl Repair {
    pub fn fix(&self, document: &Document, entity: &Id) -> Option<Fix> {
        match self {
            Self::OpenInto(room) => document.fix_field(entity, "into", room.as_str().into()),
            Self::Slide(axis, at) => document.fix_field(entity, "at", document.reference(*axis, *at)?.into()),
            Self::Raise(by) => {
                let z = match &*document.entry(entity)?.entity {
                    Entity::Block(block) => block.z,
                    Entity::Duct(duct) if duct.z.len() == 1 => duct.z[0],
                    Entity::Pipe(pipe) if pipe.z.len() == 1 => pipe.z[0],
                    _ => return None,
                };
                document.fix_field(entity, "z", rounded(z + by).into())
            }
        }
    }
}
