//! What there is to see: the same for the CPU renderer, the window and the film judge.

mod cutaway;
mod door;
mod finish;
mod foliage;
mod form;
mod ground;
mod merged;
mod overlay;

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3, Degrees, Shape};
use modeller_model::{Building, Element, Id, Kind, Material, Storey};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use door::{Leaf, Placement};
use finish::{Finishes, PLASTER};
pub(crate) use form::{Crease, Form, Skin};
pub use ground::Ground;
pub use merged::{Merged, MergedEdge, Vertex};
pub use overlay::Item;

/// A building ready to be looked at. Making one is cheap: a shape is cut into triangles when it is
/// first drawn, once for all its copies.
#[derive(Clone, Debug)]
pub struct Scene {
    /// One for each storey, in the building's order.
    pub chunks: Vec<Arc<Chunk>>,
    pub ground: Ground,
    /// A unit vector towards the sun.
    pub sun: DVec3,
    /// Of every piece, paving and planting included and the ground not.
    pub bounds: Aabb,
    /// Of the building itself.
    pub built_bounds: Aabb,
}

/// What one storey shows.
#[derive(Debug)]
pub struct Chunk {
    pub storey: Id,
    /// What the `element` of a piece, leaf or item counts into.
    pub elements: Arc<[Arc<Element>]>,
    pub pieces: Vec<Piece>,
    pub leaves: Vec<Leaf>,
    pub items: Vec<Item>,
    pub bounds: Aabb,
}

/// One shape in one material at one place.
#[derive(Clone, Debug)]
pub struct Piece {
    pub(crate) form: Arc<Form>,
    /// With any door shut.
    pub bounds: Aabb,
    /// A duct's or pipe's has the colour of its system.
    pub material: Arc<Material>,
    pub layer: Layer,
    pub element: u32,
    /// Which of the chunk's leaves it moves with.
    pub leaf: Option<u32>,
    /// Where two faces lie in one plane, the higher rank shows.
    pub rank: u8,
    /// Whether it is fabric that runs on into its neighbours, with no line where two lie flush.
    pub(crate) seamless: bool,
    /// Whether it is drawn as a mass of leaves, with no facets or lines.
    pub(crate) is_foliage: bool,
    pub(crate) kind: Kind,
}

/// How a piece is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Solid,
    /// See-through, and casts no shadow.
    Glass,
    /// Over everything else.
    Overlay,
}

impl Scene {
    /// Degrees clockwise from true north, and above the horizon: a spring afternoon's first hour.
    const SUN: [f64; 2] = [203.0, 42.0];

    pub fn new(building: &Building) -> Self {
        Self::reusing(building, &[])
    }

    /// The scene of an edited building. A storey that the edit left alone keeps its chunk's `Arc`.
    pub fn updated(&self, building: &Building) -> Self {
        Self::reusing(building, &self.chunks)
    }

    fn reusing(building: &Building, earlier: &[Arc<Chunk>]) -> Self {
        let earlier: FxHashMap<&Id, &Arc<Chunk>> = earlier.iter().map(|chunk| (&chunk.storey, chunk)).collect();
        let kept = |storey: &Storey| earlier.get(&storey.id).filter(|old| Arc::ptr_eq(&old.elements, &storey.elements));
        let changed = building.storeys.iter().filter(|storey| kept(storey).is_none());
        let forms =
            Forms::of(changed.flat_map(|storey| storey.elements.iter()), building.of_kind(Kind::Planting).count());
        let chunk = |storey| kept(storey).map_or_else(|| Arc::new(Chunk::new(storey, &forms)), |&old| old.clone());
        let chunks: Vec<Arc<Chunk>> = building.storeys.par_iter().map(chunk).collect();
        let [bearing, height] = Self::SUN;
        let climb = Degrees(height).direction();
        Self {
            bounds: Aabb::around(chunks.iter().map(|chunk| chunk.bounds)),
            built_bounds: building.built_bounds(),
            chunks,
            ground: Ground::new(building, f64::INFINITY),
            sun: (Degrees(bearing + building.project.north.0).bearing() * climb.x).extend(climb.y),
        }
    }

    /// Of every storey, and then of the ground.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.chunks.iter().flat_map(|chunk| &chunk.pieces).chain(&self.ground.pieces)
    }

    /// Every straight piece of duct or pipe and every marker.
    pub fn items(&self) -> impl Iterator<Item = &Item> + Clone {
        self.chunks.iter().flat_map(|chunk| &chunk.items)
    }
}

fn is_foliage(kind: Kind, material: &Material, bounds: Aabb) -> bool {
    kind == Kind::Planting && material.colour[1] > material.colour[0] && bounds.size().z > 0.4
}

/// One form for each distinct shape, by the shape's address.
struct Forms(FxHashMap<usize, Arc<Form>>);

impl Forms {
    /// Leaves for one tree, and for all of them together.
    const LEAVES: [usize; 2] = [5_000, 40_000];

    fn of<'a>(elements: impl Iterator<Item = &'a Arc<Element>>, plants: usize) -> Self {
        let leaves = (Self::LEAVES[1] / plants.max(1)).min(Self::LEAVES[0]);
        let mut forms = FxHashMap::default();
        for (kind, part) in elements.flat_map(|element| element.parts.iter().map(|part| (element.kind, part))) {
            let shape = part.solid.shape();
            let form = || match leaves > 200 && is_foliage(kind, &part.material, shape.bounds()) {
                true => Form::leafy(shape.clone(), leaves),
                false => Form::new(shape.clone()),
            };
            forms.entry(Arc::as_ptr(shape).addr()).or_insert_with(|| Arc::new(form()));
        }
        Self(forms)
    }

    fn get(&self, shape: &Arc<Shape>) -> Arc<Form> {
        self.0[&Arc::as_ptr(shape).addr()].clone()
    }
}

impl Chunk {
    fn new(storey: &Storey, forms: &Forms) -> Self {
        let (mut pieces, mut leaves, mut items) = (Vec::new(), Vec::new(), Vec::new());
        let mut finishes = Finishes::new(storey);
        for (index, element) in (0..).zip(storey.elements.iter()) {
            if matches!(element.kind, Kind::Room | Kind::Opening) {
                continue;
            }
            let tint = element.kind.is_overlay().then(|| overlay::material(element));
            items.extend(Item::all_of(element, index));
            let hung = door::hang(element, index, &mut leaves);
            for (number, part) in element.parts.iter().enumerate().filter(|(_, part)| !part.solid.is_empty()) {
                let material = tint.clone().unwrap_or_else(|| finishes.material(element, part));
                let (shape, bounds) = (part.solid.shape(), part.solid.bounds());
                let piece = |form, material| Piece {
                    leaf: hung.get(number).copied().flatten(),
                    ..Piece::new(form, bounds, material, element.kind, index)
                };
                match finishes.lining(element, part, &material) {
                    Some(lining) => {
                        let [bare, lined] = Form::lined(shape, lining).map(Arc::new);
                        pieces.extend([piece(bare, material), piece(lined, PLASTER.clone())]);
                    }
                    None => pieces.push(piece(forms.get(shape), material)),
                }
            }
        }
        let bounds = Aabb::around(pieces.iter().map(|piece| piece.bounds));
        Self { storey: storey.id.clone(), elements: storey.elements.clone(), pieces, leaves, items, bounds }
    }
}

impl Piece {
    pub(crate) fn new(form: Arc<Form>, bounds: Aabb, material: Arc<Material>, kind: Kind, element: u32) -> Self {
        let precedence = match kind {
            Kind::Foundation | Kind::Beam | Kind::Member | Kind::Paving => 0,
            Kind::Column | Kind::Slab | Kind::Roof => 1,
            Kind::Wall | Kind::Ceiling => 2,
            _ => 3,
        };
        let [red, green, blue, _] = material.colour.map(u32::from);
        let is_foliage = is_foliage(kind, &material, bounds);
        let layer = match kind {
            _ if kind.is_overlay() => Layer::Overlay,
            _ if material.is_transparent() => Layer::Glass,
            _ => Layer::Solid,
        };
        Self {
            form,
            bounds,
            material,
            layer,
            element,
            leaf: None,
            // The colour settles ties within a kind, the same way in every frame.
            rank: 1 + precedence * 7 + ((red + 3 * green + 5 * blue) % 7) as u8,
            seamless: precedence < 3,
            kind,
            is_foliage,
        }
    }
}
