//! A building with everything above one level taken off.

use std::sync::Arc;

use modeller_geometry::{DVec3, Mesh, Plane, Solid};
use modeller_model::{Building, Element, Kind, Material, Part, Pattern, Storey};
use rayon::prelude::*;

use super::form::split;
use super::ground::sheet;
use super::{Ground, Scene};

impl Scene {
    /// The scene under the level `z`, with the cuts capped. For an `overlay`, the storey's own services stay whole.
    pub fn cut_away(building: &Building, storey: &Storey, z: f64, overlay: bool) -> Self {
        let cap = Arc::new(Material { name: "cut".into(), colour: [58, 60, 66, 255], pattern: Pattern::Plain });
        let remains = |element: &Arc<Element>| match element.kind {
            kind if overlay && kind.is_overlay() => (element.storey == storey.id).then(|| element.clone()),
            _ if element.bounds.max.z <= z => Some(element.clone()),
            Kind::Planting => (element.bounds.min.z < z && storey.elevation >= 0.0).then(|| element.clone()),
            _ if element.bounds.min.z >= z => None,
            _ => Some(Arc::new(cut(element, z, &cap))),
        };
        let storeys = building.storeys.iter().map(|whole| {
            let elements: Vec<_> = whole.elements.par_iter().filter_map(remains).collect();
            Storey { elements: elements.into(), ..whole.clone() }
        });
        let (project, site) = (building.project.clone(), building.site.clone());
        let left = Building { storeys: storeys.collect(), project, site, ..Building::default() };
        Self { ground: Ground::new(building, storey.elevation - 0.04), ..Self::new(&left) }
    }
}

fn cut(element: &Element, z: f64, cap: &Arc<Material>) -> Element {
    let is_fabric = matches!(element.kind, Kind::Wall | Kind::Column | Kind::Slab | Kind::Roof | Kind::Beam);
    let mut parts = Vec::new();
    for part in element.parts.iter().filter(|part| part.solid.bounds().min.z < z) {
        let under = |triangle| std::mem::take(&mut split(triangle, Plane { normal: DVec3::Z, distance: z })[0]);
        let under = Mesh::welded(part.solid.triangles().flat_map(under));
        parts.push(Part { solid: Solid::from_mesh(under), ..part.clone() });
        let material = if is_fabric && !part.material.is_transparent() { cap } else { &part.material };
        parts.push(Part { solid: sheet(&part.solid.slice(z), z), material: material.clone(), role: part.role });
    }
    let mut bounds = element.bounds;
    bounds.max.z = z;
    Element { parts, bounds, ..element.clone() }
}
