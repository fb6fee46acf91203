//! From an IFC file's bytes to elements in the building's own frame.

mod frame;
mod pieces;
mod product;
mod relations;
mod setting;
mod solids;
mod tables;
mod unpack;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use frame::Frame;
use itertools::Itertools;
use modeller_model::{Kind, Progress};
pub use pieces::Piece;
pub use product::Product;
pub use relations::{Relations, main_material, pairs};
use rustc_hash::{FxHashMap, FxHashSet};
pub use setting::{Floor, Setting};
pub use tables::Give;

use crate::lite::{RecordId, Step};
use crate::shape::{self, Bodies, Flaw, Item};
use crate::{Bytes, Error};

/// One IFC file, read.
pub struct Model {
    pub step: Step,
    pub relations: Relations,
    pub frame: Frame,
    /// In the building's coordinates.
    pub setting: Setting,
    /// As found. Their `entity` and `storey` are blank, since those depend on the building file.
    pub pieces: Vec<Piece>,
    /// What could not be built, a sentence for each cause.
    pub notes: Vec<String>,
    /// Each object's property sets, once someone has asked.
    pub property_sets: OnceLock<FxHashMap<RecordId, Vec<RecordId>>>,
}

/// Chooses the frame, given the file's setting in its own coordinates; `None` has one found.
pub type Framing<'a> = &'a dyn Fn(&Setting) -> Option<Frame>;

impl Model {
    pub fn read(bytes: &Bytes, framing: Framing<'_>, progress: &dyn Progress) -> Result<Self, Error> {
        progress.advance("Reading IFC", 0, 1);
        let step = Step::scan(unpack::unpack(bytes)?)?;
        let ids: Vec<RecordId> = [step.elements(), step.ids("IfcSpace"), step.ids("IfcSite")].concat();
        let relations = Relations::read(&step);
        let facts = || (product::products(&step, &relations, &ids), Setting::read(&step));
        let ((products, mut setting), bodies) = rayon::join(facts, || shape::bodies(&step, &relations, &ids, progress));
        let bodies = bodies?;
        let notes = notes(&ids, &products, &relations, &bodies);
        let built: Vec<&Product> = products.iter().filter(|product| bodies.contains_key(&product.record)).collect();
        if built.iter().all(|product| product.kind == Kind::Opening) {
            return Err(Error::Empty(notes.first().cloned().unwrap_or("it has no elements".into())));
        }
        let frame = framing(&setting).unwrap_or_else(|| own_frame(&built, &bodies, &setting));
        setting.enter(frame);
        let mut pieces = pieces::pieces(&built, &bodies, &relations, &setting, frame);
        pieces.extend(products.iter().filter_map(|product| pieces::bare_marker(product, &relations, &setting, frame)));
        Ok(Self { step, relations, frame, setting, pieces, notes, property_sets: OnceLock::new() })
    }
}

fn own_frame(built: &[&Product], bodies: &Bodies, setting: &Setting) -> Frame {
    let rank = |product: &Product| match product.kind {
        Kind::Wall | Kind::CurtainWall | Kind::Beam | Kind::Column | Kind::Slab | Kind::Duct | Kind::Pipe => 0,
        Kind::Paving | Kind::Planting | Kind::Opening => 2,
        _ => 1,
    };
    let best = built.iter().min_set_by_key(|product| rank(product));
    let fabric: Vec<&Item> = best.into_iter().flat_map(|product| &bodies[&product.record].items).collect();
    let clues = frame::Clues {
        fabric,
        building: setting.building,
        grid_axes: setting.axes.iter().map(|axis| axis.line).collect(),
        floors: setting.floors.iter().map(|floor| floor.elevation).collect(),
    };
    clues.frame()
}

/// Names every element that is missing or incomplete.
fn notes(ids: &[RecordId], products: &[Product], relations: &Relations, bodies: &Bodies) -> Vec<String> {
    let wholes: FxHashSet<RecordId> = relations.whole.values().copied().collect();
    let mut by_cause: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for product in products {
        let needs_no_shape = wholes.contains(&product.record)
            || product.is_bare_marker()
            || matches!(product.linked.class.as_str(), "IfcSite" | "IfcVirtualElement" | "IfcElementAssembly");
        let cause = match bodies.get(&product.record).map(|body| body.flaw) {
            Some(flaw) => flaw.map(|flaw| match flaw {
                Flaw::Uncut => "a cut could not be made in the shape",
                Flaw::Incomplete => "part of the shape could not be built",
                Flaw::CutAway => "openings leave nothing of the shape",
                Flaw::Outline => "only the bounds, and no solid, could be built",
            }),
            None if needs_no_shape => None,
            None if product.is_represented => Some("no solid could be built from the shape"),
            None => Some("the file gives no shape"),
        };
        if let Some(cause) = cause {
            by_cause.entry(cause).or_default().push(format!("{} {}", product.linked.class, product.id));
        }
    }
    let read: FxHashSet<RecordId> = products.iter().map(|product| product.record).collect();
    for id in ids.iter().filter(|id| !read.contains(id)) {
        by_cause.entry("the record cannot be read").or_default().push(format!("#{id}"));
    }
    by_cause.into_iter().map(|(cause, named)| format!("{cause} for {}", named.join(", "))).collect()
}
