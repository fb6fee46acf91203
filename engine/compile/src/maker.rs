//! What every builder is given: the entity to build, and the means to make elements on a storey.

use std::sync::Arc;

use modeller_geometry::{DVec2, Prism};
use modeller_language::{Document, Entity, Entry, Level, Lines, Point};
use modeller_model::{Detail, Element, Id, Kind, Material, Part, Role};

use crate::shapes::Shapes;

/// An entity on one storey.
#[derive(Clone, Debug)]
pub struct Item {
    pub id: Id,
    pub entity: Arc<Entity>,
    /// How many storeys it is on.
    pub storeys: usize,
    pub is_lowest: bool,
    pub is_highest: bool,
}

impl Item {
    pub fn alone(entry: &Entry) -> Self {
        Self { id: entry.id.clone(), entity: entry.entity.clone(), storeys: 1, is_lowest: true, is_highest: true }
    }

    /// An entry on each of its storeys.
    pub fn all<'a>(document: &Document, entry: &'a Entry) -> impl Iterator<Item = (usize, Self)> + use<'a> {
        let by_elevation =
            |a: &&usize, b: &&usize| document.storeys()[**a].elevation.total_cmp(&document.storeys()[**b].elevation);
        let (lowest, highest) = (entry.storeys.iter().min_by(by_elevation), entry.storeys.iter().max_by(by_elevation));
        entry.storeys.iter().map(move |storey| {
            let (is_lowest, is_highest) = (Some(storey) == lowest, Some(storey) == highest);
            (*storey, Self { storeys: entry.storeys.len(), is_lowest, is_highest, ..Self::alone(entry) })
        })
    }
}

/// This lets two lists of items that are one `Arc` be found equal without reading them.
impl Eq for Item {}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        let place = |item: &Self| (item.storeys, item.is_lowest, item.is_highest);
        self.id == other.id
            && place(self) == place(other)
            && (Arc::ptr_eq(&self.entity, &other.entity) || self.entity == other.entity)
    }
}

/// The items of one kind, each with its entity's fields.
macro_rules! of_kind {
    ($items:expr, $kind:ident) => {
        $items.iter().filter_map(|item: &$crate::maker::Item| match &*item.entity {
            modeller_language::Entity::$kind(entity) => Some((item, &**entity)),
            _ => None,
        })
    };
}
pub(crate) use of_kind;

#[derive(Clone, Copy)]
pub struct Maker<'a> {
    pub document: &'a Document,
    pub shapes: &'a Shapes,
    pub level: &'a Level,
}

impl<'a> Maker<'a> {
    /// The same means, on another of the document's storeys.
    pub fn on(self, storey: usize) -> Self {
        Self { level: &self.document.storeys()[storey], ..self }
    }

    pub fn lines(&self) -> &'a Lines {
        self.document.lines()
    }

    pub fn point(&self, point: &Point) -> DVec2 {
        point.on(self.lines())
    }

    /// The height of the floor's top face.
    pub fn floor(&self) -> f64 {
        self.level.elevation
    }

    pub fn top(&self) -> f64 {
        self.level.elevation + self.level.height
    }

    pub fn material(&self, named: Option<&Id>, default: &'static str) -> Arc<Material> {
        named.map_or_else(|| Material::stock(default), |name| self.document.material(name))
    }

    /// The id of the one element that an item makes on this storey.
    pub fn id(&self, item: &Item) -> Id {
        if item.storeys > 1 { format!("{}@{}", item.id, self.level.id).into() } else { item.id.clone() }
    }

    /// The id of one of the several elements that an item makes on this storey.
    pub fn piece_id(&self, item: &Item, piece: impl std::fmt::Display) -> Id {
        format!("{}/{}/{piece}", item.id, self.level.id).into()
    }

    pub fn part(&self, prisms: Vec<Prism>, material: Arc<Material>, role: Role) -> Option<Part> {
        let solid = (!prisms.is_empty()).then(|| self.shapes.solid(prisms)).filter(|solid| !solid.is_empty())?;
        Some(Part { solid, material, role })
    }

    pub fn body(&self, prisms: Vec<Prism>, material: Arc<Material>) -> Option<Part> {
        self.part(prisms, material, Role::Body)
    }

    /// `None` if no part is left.
    pub fn element(
        &self,
        (id, item): (Id, &Item),
        kind: Kind,
        parts: impl IntoIterator<Item = Option<Part>>,
        detail: Detail,
    ) -> Option<Element> {
        let mut parts: Vec<Part> = parts.into_iter().flatten().collect();
        parts.shrink_to_fit();
        (!parts.is_empty())
            .then(|| Element { detail, ..Element::new(id, item.id.clone(), kind, self.level.id.clone(), parts) })
    }

    /// An element that stands for a space, and has no material.
    pub fn space(
        &self,
        (id, item): (Id, &Item),
        kind: Kind,
        bounds: modeller_geometry::Aabb,
        detail: Detail,
    ) -> Element {
        Element { bounds, detail, ..Element::new(id, item.id.clone(), kind, self.level.id.clone(), Vec::new()) }
    }
}
