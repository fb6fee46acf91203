//! The only module that names ifc-lite: records, schema tables, profiles and surfaces.

mod mesher;
mod schema;
mod step;

pub use ifc_lite_core::AttributeValue as Value;
pub use ifc_lite_core::guid::{encode as global_id, is_valid_global_id};
pub use mesher::{FURTHEST, Mesher, subtract_loosely, with_deep_stacks};
pub use schema::{Class, Slot, SlotKind};
pub use step::{Record, RecordId, Step, Units};
