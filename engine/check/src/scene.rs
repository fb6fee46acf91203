//! What a rule sees: the building's elements by place.

use std::cell::Cell;
use std::sync::Arc;

use modeller_geometry::{Aabb, Segment, tolerance};
use modeller_model::{Building, Element, Kind, Opening, Site};
use modeller_walk::Index;

use crate::joins::{Class, JOINS};
use crate::overlap::Surveyor;

/// A set of kinds.
#[derive(Clone, Copy)]
pub struct Kinds(u32);

impl Kinds {
    const ALL: Self = Self(u32::MAX);

    /// All that can have solids.
    pub const SOLID: Self = Self::ALL.without(&[Kind::Room, Kind::Opening]);

    pub const fn of(mut kinds: &[Kind]) -> Self {
        let mut bits = 0;
        while let [kind, rest @ ..] = kinds {
            (bits, kinds) = (bits | 1 << *kind as u32, rest);
        }
        Self(bits)
    }

    pub const fn without(self, kinds: &[Kind]) -> Self {
        Self(self.0 & !Self::of(kinds).0)
    }

    pub fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }
}

/// Kinds that are often looked for alone have an index to themselves.
const SHELVES: [Kinds; 3] =
    [Kinds::of(&[Kind::Room]), Kinds::of(&[Kind::Column]), Kinds::ALL.without(&[Kind::Room, Kind::Column])];

/// One storey's elements by place.
pub struct Level {
    pub elements: Arc<[Arc<Element>]>,
    pub bounds: Aabb,
    /// One for each of [`SHELVES`].
    indexes: [Index; SHELVES.len()],
    /// Kept beside the index, so that a search reads only the elements that it returns.
    sorts: Vec<(Kind, Class)>,
    is_built_on: bool,
}

impl Level {
    pub fn new(elements: Arc<[Arc<Element>]>) -> Self {
        let boxes = elements.iter().map(|element| element.bounds);
        let sorts: Vec<(Kind, Class)> =
            elements.iter().map(|element| (element.kind, JOINS.class_of(element))).collect();
        let is_built_on = sorts.iter().any(|sort| matches!(sort.0, Kind::Slab | Kind::Wall));
        let shelved = |shelf: Kinds| {
            boxes.clone().zip(&sorts).map(move |(bounds, sort)| if shelf.has(sort.0) { bounds } else { Aabb::EMPTY })
        };
        let indexes = SHELVES.map(|shelf| Index::new(shelved(shelf)));
        Self { bounds: Aabb::around(boxes), indexes, sorts, is_built_on, elements }
    }
}

/// What the rules know of the whole building.
#[derive(Default, PartialEq)]
pub struct Setting {
    /// The height at or below which things stand on the ground.
    pub ground: f64,
    pub site: Option<Site>,
}

impl Setting {
    pub fn of(building: &Building, levels: &[Arc<Level>]) -> Self {
        let built = building.storeys.iter().zip(levels).filter(|(_, level)| level.is_built_on);
        let nearest_zero = built.map(|(storey, _)| storey.elevation).min_by(|a, b| a.abs().total_cmp(&b.abs()));
        let lowest = || building.storeys.iter().map(|storey| storey.elevation).min_by(f64::total_cmp);
        Self { ground: nearest_zero.or_else(lowest).unwrap_or(0.0), site: building.site.clone() }
    }
}

/// Every storey of one building.
pub struct World<'a> {
    levels: &'a [Arc<Level>],
    index: Index,
    setting: &'a Setting,
    surveyor: &'a Surveyor,
}

impl<'a> World<'a> {
    pub fn new(levels: &'a [Arc<Level>], setting: &'a Setting, surveyor: &'a Surveyor) -> Self {
        Self { levels, index: Index::new(levels.iter().map(|level| level.bounds)), setting, surveyor }
    }
}

/// The world as the rules for one element see it. It notes where they look. What they make of it
/// must not depend on the order in which elements are found.
pub struct Scene<'a> {
    world: &'a World<'a>,
    seen: Cell<Aabb>,
    pub setting: &'a Setting,
    pub surveyor: &'a Surveyor,
}

impl<'a> Scene<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        Self { world, seen: Cell::new(Aabb::EMPTY), setting: world.setting, surveyor: world.surveyor }
    }

    /// The bounds of every search so far.
    pub fn seen(&self) -> Aabb {
        self.seen.get()
    }

    /// The elements of some kinds whose bounds meet `bounds`.
    pub fn near(&self, bounds: Aabb, kinds: Kinds) -> impl Iterator<Item = &'a Arc<Element>> + use<'a> {
        self.classed_near(bounds, kinds).map(|(element, _)| element)
    }

    pub fn classed_near(
        &self,
        bounds: Aabb,
        kinds: Kinds,
    ) -> impl Iterator<Item = (&'a Arc<Element>, Class)> + use<'a> {
        self.seen.set(self.seen.get().union(bounds));
        let world = self.world;
        world.index.within(bounds).flat_map(move |storey| {
            let level = &*world.levels[storey];
            let indexes = level.indexes.iter().zip(SHELVES).filter(move |(_, shelf)| shelf.0 & kinds.0 != 0);
            let found =
                indexes.flat_map(move |(index, _)| index.within(bounds)).filter(move |&i| kinds.has(level.sorts[i].0));
            found
                .map(move |i| (&level.elements[i], level.sorts[i].1))
                .filter(move |(element, _)| element.bounds.meets(bounds))
        })
    }

    /// The elements of some kinds that are wholly below `element`, at any depth.
    pub fn under(&self, element: &Element, kinds: Kinds) -> impl Iterator<Item = &'a Arc<Element>> + use<'a> {
        let bounds = element.bounds;
        let below = Aabb { min: bounds.min.with_z(f64::MIN), max: bounds.max.with_z(bounds.min.z) };
        self.near(below, kinds).filter(move |other| other.bounds.max.z < bounds.min.z)
    }

    /// The room that an opening faces (`side` 1) or has behind it (-1).
    pub fn room_beside(&self, opening: &Opening, side: f64) -> Option<&'a Arc<Element>> {
        let point = opening.centre + (opening.facing * side * (opening.depth / 2.0 + 0.1)).extend(0.0);
        let rooms = self.near(Aabb::of([point]), Kinds::of(&[Kind::Room]));
        rooms
            .filter(|element| element.room().is_some_and(|room| room.outline.contains(point.truncate())))
            .min_by_key(|room| &room.id)
    }

    /// The rooms that share an edge with `room`, with no wall on it.
    pub fn open_to<'s>(&'s self, room: &'s Element) -> impl Iterator<Item = &'a Arc<Element>> + 's {
        const GAP: f64 = 10.0 * tolerance::LINEAR;
        let edges = |element: &'s Element| element.room().into_iter().flat_map(|room| room.outline.edges());
        let abut = |a: Segment, b: Segment| {
            let shared = a.along(b.from).min(a.length()) - a.along(b.to).max(0.0);
            shared > 0.3 && a.aside(b.from).abs() < GAP && a.aside(b.to).abs() < GAP
        };
        self.near(room.bounds.grown(GAP), Kinds::of(&[Kind::Room])).filter(move |&other| {
            other.storey == room.storey && other.id != room.id && edges(room).any(|a| edges(other).any(|b| abut(a, b)))
        })
    }
}
