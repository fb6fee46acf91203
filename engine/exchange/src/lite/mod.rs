//! The only module that names ifc-lite: records, schema tables and triangles.

mod bodies;
mod meshes;
mod schema;
mod step;

pub use ifc_lite_core::AttributeValue as Value;
pub use ifc_lite_core::guid::{encode as global_id, is_valid_global_id};
pub use meshes::{Meshes, RawMesh, mesh};
pub use schema::{Class, Slot, SlotKind};
pub use step::{Placer, Record, RecordId, Step, Units};
