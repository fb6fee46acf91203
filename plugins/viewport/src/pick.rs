//! What is under the pointer.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, DVec3, Plane, Polygon, Region, Triangle};
use modeller_model::{Building, Element, Kind, Storey};

use crate::eye::Ray;

/// The nearest element that `is_wanted` along a ray, and how far it is. What `cut` removes is passed.
pub fn cast<'a>(
    building: &'a Building,
    ray: Ray,
    cut: Option<Plane>,
    is_wanted: &dyn Fn(&Element) -> bool,
) -> Option<(f64, &'a Arc<Element>)> {
    let is_left = |metres: &f64| cut.is_none_or(|cut| cut.height(ray.at(*metres)) <= 1e-6);
    let mut nearest: Option<(f64, &Arc<Element>)> = None;
    for element in building.elements() {
        let best = nearest.map_or(f64::INFINITY, |(metres, _)| metres);
        if entry_to(element.bounds, ray).is_some_and(|metres| metres < best) && is_wanted(element) {
            let hits = element.triangles().filter_map(|triangle| Some((hit(triangle, ray)?, triangle)));
            // A solid that is entered through the cut is met only from inside, and wins over what it stands on.
            let hits = hits.filter(|(metres, _)| is_left(metres)).map(|(metres, triangle)| match cut {
                Some(_) if modeller_geometry::triangle_normal(triangle).dot(ray.way) > 0.0 => metres - 1e-3,
                _ => metres,
            });
            nearest =
                hits.min_by(f64::total_cmp).filter(|&metres| metres < best).map(|metres| (metres, element)).or(nearest);
        }
    }
    nearest
}

fn entry_to(bounds: Aabb, ray: Ray) -> Option<f64> {
    let [first, second] = [bounds.min, bounds.max].map(|corner| (corner - ray.from) / ray.way);
    let (enters, leaves) = (first.min(second).max_element().max(0.0), first.max(second).min_element());
    (enters <= leaves).then_some(enters)
}

fn hit([a, b, c]: Triangle, ray: Ray) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let metres = normal.dot(a - ray.from) / normal.dot(ray.way);
    let point = ray.at(metres);
    let is_inside =
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= -1e-12);
    (metres.is_finite() && metres > 0.0 && is_inside).then_some(metres)
}

/// What an element covers in plan.
pub fn plan_of(element: &Element) -> Region {
    if let Some(room) = element.room() {
        return room.outline.clone();
    }
    match element.opening() {
        Some(opening) => Polygon::new(opening.span().thickened(opening.depth)).into(),
        None if element.parts.is_empty() => element.bounds.plan().grown(0.12).into(),
        None => Region::unite(&element.solids().map(|solid| solid.shadow()).collect::<Vec<_>>()),
    }
}

/// The element that a plan shows at a point. Small things win over the large ones round them.
pub fn in_plan(storey: &Storey, at: DVec2, reach: f64) -> Option<&Arc<Element>> {
    let rank = |element: &Element| match element.kind {
        Kind::Marker => Some(0),
        Kind::Door | Kind::Window | Kind::Opening => Some(1),
        Kind::Column => Some(2),
        Kind::Wall | Kind::CurtainWall => Some(3),
        Kind::Duct | Kind::Pipe => Some(4),
        Kind::Beam => Some(6),
        Kind::Room => Some(7),
        Kind::Slab | Kind::Paving | Kind::Planting => Some(8),
        Kind::Roof | Kind::Ceiling | Kind::Foundation => None,
        _ => Some(5),
    };
    let near = storey.elements.iter().filter(|element| element.bounds.plan().grown(reach + 0.3).contains(at));
    let mut near: Vec<_> = near.filter_map(|element| Some((rank(element)?, element))).collect();
    near.sort_by_key(|(rank, _)| *rank);
    let is_under = |rank: u8, plan: Region| {
        plan.contains(at) || (rank < 4 && plan.edges().any(|edge| edge.distance(at) < reach / 2.0))
    };
    near.into_iter().find(|(rank, element)| is_under(*rank, plan_of(element))).map(|(_, element)| element)
}

/// The lines that outline an element in space.
pub fn edges_of(element: &Element) -> impl Iterator<Item = [DVec3; 2]> {
    let sharp = element
        .solids()
        .flat_map(|solid| solid.edges())
        .filter(|edge| edge.is_sharp())
        .map(|edge| [edge.from, edge.to]);
    let floor = element.parts.is_empty().then(|| plan_of(element).edges().collect::<Vec<_>>());
    let z = element.bounds.min.z + 0.01;
    sharp.chain(floor.into_iter().flatten().map(move |edge| [edge.from.extend(z), edge.to.extend(z)]))
}

#[cfg(test)]
mod tests {
    use modeller_geometry::{dvec2, dvec3};

    use super::*;

    #[test]
    fn a_door_wins_over_its_wall_and_a_room_over_its_floor() {
        let building = modeller_compile::compile(crate::testing::COTTAGE);
        let kind_at = |x, y| in_plan(&building.storeys[0], dvec2(x, y), 0.1).map(|element| element.kind);
        assert_eq!([kind_at(4.2, 3.0), kind_at(4.2, 1.0)], [Some(Kind::Door), Some(Kind::Wall)]);
        assert_eq!([kind_at(2.0, 2.0), kind_at(-2.0, 2.0)], [Some(Kind::Room), None]);
    }

    #[test]
    fn a_ray_meets_the_nearest_face_that_a_cut_leaves() {
        let building = modeller_compile::compile(crate::testing::COTTAGE);
        let ray = Ray { from: dvec3(-5.0, 1.0, 1.0), way: DVec3::X };
        let reach = |cut| cast(&building, ray, cut, &|_| true).unwrap().0;
        assert!((reach(None) - 4.85).abs() < 1e-6);
        assert!((reach(Some(Plane { normal: DVec3::NEG_X, distance: -2.0 })) - 9.15).abs() < 1e-6);
    }
}
