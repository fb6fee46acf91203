//! Which items make up a product's body, and where each stands.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DAffine3;
use modeller_language::limits;

use super::Flaw;
use crate::Error;
use crate::lite::{FURTHEST, Mesher, Record, RecordId, Step};

/// How deep mapped items may be nested.
const DEEPEST: usize = 32;
/// Items in a file, counting every use of each.
const MOST_USES: usize = 5_000_000;

pub struct Use {
    pub item: RecordId,
    /// The innermost mapped item that it is in, whose style it may take.
    pub within: Option<RecordId>,
    pub placement: DAffine3,
}

pub struct Shape {
    pub uses: Vec<Use>,
    pub flaw: Option<Flaw>,
    pub rank: Rank,
}

/// How good a stand-in for the body a representation is, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Body,
    Unnamed,
    Fallback,
    Reference,
    /// A bounding box, a drawing or a space that is to be kept free: it tells only where the product is.
    Outline,
}

pub struct Walker<'a> {
    step: &'a Step,
    /// The contexts of plans, sections and elevations.
    drawings: Vec<RecordId>,
    mapped_items: Vec<RecordId>,
    count: AtomicUsize,
}

impl<'a> Walker<'a> {
    pub fn new(step: &'a Step) -> Self {
        let is_drawing = |context: &Record<'_>| {
            let view = context.keyword("TargetView").unwrap_or_default();
            ["PLAN", "SECTION", "ELEVATION"].iter().any(|word| view.contains(word))
        };
        let drawings = step.all("IfcGeometricRepresentationSubContext").filter(is_drawing).map(|context| context.id);
        Self { step, drawings: drawings.collect(), mapped_items: step.ids("IfcMappedItem"), count: AtomicUsize::new(0) }
    }

    pub fn check_count(&self) -> Result<(), Error> {
        match self.count.load(Ordering::Relaxed) > MOST_USES {
            true => Err(Error::TooLarge(format!("its shapes repeat to more than {MOST_USES} solids"))),
            false => Ok(()),
        }
    }

    /// From the product's best representations, of those that rank after `tried`.
    pub fn shape(&self, mesher: &mut Mesher<'_>, product: RecordId, tried: Option<Rank>) -> Option<Shape> {
        let all = self.step.record(product)?.one("Representation")?.many("Representations");
        let ranked: Vec<(Rank, Record<'_>)> = all.filter_map(|found| Some((self.rank(&found)?, found))).collect();
        let best = ranked.iter().map(|found| found.0).filter(|&rank| Some(rank) > tried).min()?;
        let mut shape = Shape { uses: Vec::new(), flaw: None, rank: best };
        let placement = mesher.place(product)?;
        for (_, representation) in ranked.iter().filter(|found| found.0 == best) {
            for item in representation.references("Items") {
                self.walk(mesher, Use { item, within: None, placement }, &mut Vec::new(), &mut shape);
            }
        }
        Some(shape)
    }

    /// `None` for one that is only lines.
    fn rank(&self, representation: &Record<'_>) -> Option<Rank> {
        let kind = representation.text("RepresentationType").unwrap_or_default();
        let is_flat = ["Curve", "GeometricCurve", "Annotation"].iter().any(|start| kind.starts_with(start));
        let is_drawing =
            representation.references("ContextOfItems").iter().any(|context| self.drawings.contains(context));
        match &*representation.text("RepresentationIdentifier").unwrap_or_default().to_ascii_lowercase() {
            _ if is_flat => None,
            _ if kind == "BoundingBox" => Some(Rank::Outline),
            "clearance" | "lighting" | "cog" | "annotation" | "footprint" | "axis" | "box" | "profile" | "plan" => {
                Some(Rank::Outline)
            }
            "body-fallback" | "surface" => Some(Rank::Fallback),
            "reference" => Some(Rank::Reference),
            _ if is_drawing || kind == "GeometricSet" => Some(Rank::Fallback),
            "body" => Some(Rank::Body),
            _ => Some(Rank::Unnamed),
        }
    }

    /// `path` holds the mapped items that `used` is in.
    fn walk(&self, mesher: &mut Mesher<'_>, used: Use, path: &mut Vec<RecordId>, shape: &mut Shape) {
        let Use { item, placement, .. } = used;
        let scales = placement.matrix3.to_cols_array().map(f64::abs);
        let is_sound = placement.translation.length() < FURTHEST
            && scales.iter().all(|&scale| scale < limits::LENGTH)
            && placement.matrix3.determinant().is_normal()
            && path.len() < DEEPEST
            && !path.contains(&item);
        if self.count.fetch_add(1, Ordering::Relaxed) > MOST_USES || !is_sound {
            shape.flaw = Some(Flaw::Incomplete);
        } else if self.mapped_items.binary_search(&item).is_err() {
            shape.uses.push(used);
        } else if let Some(source) = self.step.record(item).and_then(|item| item.one("MappingSource"))
            && let Some((inner, mapping)) = source.one("MappedRepresentation").zip(mesher.mapping(item, source.id))
        {
            path.push(item);
            for inner in inner.references("Items") {
                self.walk(mesher, Use { item: inner, within: Some(item), placement: placement * mapping }, path, shape);
            }
            path.pop();
        } else {
            shape.flaw = Some(Flaw::Incomplete);
        }
    }
}
