//! What one element's own triangles say about it.

use modeller_geometry::{
    Aabb, DVec2, DVec3, Mesh, Plane, Polygon, Region, Segment, Solid, Triangle, dvec2, triangle_normal,
};
use modeller_model::{Detail, Element, Kind, Member, Roof, Run, Structural, Wall};

use super::surroundings::covers;
use crate::index::BoxIndex;
use crate::read::{Give, Product};

/// Metres. A wall that measures thicker than this is bent or curved, and has no one centre line.
const THICKEST_WALL: f64 = 1.2;

/// Metres from the top of a roof to the lowest of its layers.
const THICKEST_ROOF: f64 = 1.0;

pub fn measured(element: &Element, product: &Product) -> Detail {
    match element.kind {
        Kind::Wall | Kind::CurtainWall => wall(element, None),
        Kind::Beam | Kind::Column | Kind::Member => member(element, product.structural),
        Kind::Duct | Kind::Pipe => run(element, product.give == Give::Rigid, &product.purpose),
        Kind::Roof => roof(element),
        _ => Detail::None,
    }
}

/// The detail of an element whose solids have been stretched.
pub fn remeasured(element: &Element) -> Detail {
    match &element.detail {
        Detail::Wall(old) => wall(element, Some(old)),
        Detail::Member(old) => member(element, old.material),
        Detail::Run(old) => run(element, old.path.is_empty(), &old.system),
        Detail::Roof(_) => roof(element),
        other => other.clone(),
    }
}

/// The floor that a solid covers. Upright faces are left out: their slivers would all cross each other.
pub fn outline(solid: &Solid) -> Region {
    let facing = |way: f64| {
        let faces = solid.triangles().filter(|&corners| way * triangle_normal(corners).z > 0.01);
        Region::from_rings(faces.map(|corners| Polygon::new(corners.map(DVec3::truncate)).outer))
    };
    Some(facing(-1.0)).filter(|floor| !floor.is_empty()).unwrap_or_else(|| facing(1.0))
}

/// Each triangle's normal, as long as twice its area.
fn faces(element: &Element) -> impl Iterator<Item = DVec3> + Clone {
    element.triangles().map(|[a, b, c]: Triangle| (b - a).cross(c - a))
}

fn largest(faces: impl Iterator<Item = DVec3>) -> Option<DVec3> {
    faces.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
}

/// The lowest and highest that the element reaches in a direction.
pub fn reach(element: &Element, direction: DVec3) -> [f64; 2] {
    let of_solid = |solid: &Solid| {
        let heights = solid.shape().mesh().positions.iter().map(|&point| point.dot(direction));
        let [low, high] = heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], h| [low.min(h), high.max(h)]);
        [low, high].map(|height| height + solid.offset().dot(direction))
    };
    element.solids().map(of_solid).fold([f64::INFINITY, f64::NEG_INFINITY], |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// A unit vector that points one way whichever way it was found, and is exact along an axis.
fn tidy(direction: DVec3) -> DVec3 {
    let exact = direction.map(|part| if part.abs() < 1e-4 { 0.0 } else { part }).normalize();
    exact * exact[exact.abs().max_position()].signum()
}

/// The centre line and thickness of an upright slab of any kind.
pub fn wall_line(element: &Element) -> Option<(Segment, f64)> {
    let upright = faces(element).filter(|face| face.z.abs() < 0.2 * face.length());
    let normal = largest(upright)?.truncate().normalize();
    let extent = |direction: DVec2| (direction, reach(element, direction.extend(0.0)));
    let mut sides = [normal, normal.perp()].map(|side| extent(tidy(side.extend(0.0)).truncate()));
    sides.sort_by(|(_, a), (_, b)| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    let [(across, [near, far]), (along, ends)] = sides;
    let [from, to] = ends.map(|end| along * end + across * (near + far) / 2.0);
    Some((Segment::new(from, to), far - near))
}

/// `old` is the wall before it was stretched.
fn wall(element: &Element, old: Option<&Wall>) -> Detail {
    let Some((line, thickness)) = wall_line(element).filter(|found| found.1 <= THICKEST_WALL) else {
        return Detail::None;
    };
    let is_reversed = old.is_some_and(|old| old.line.direction().dot(line.direction()) < 0.0);
    let line = if is_reversed { line.reversed() } else { line };
    Detail::Wall(Wall { line, thickness, external: old.is_some_and(|old| old.external) })
}

/// The direction in which a long thing shows least of itself.
pub fn length_direction(element: &Element) -> Option<DVec3> {
    let first = largest(faces(element))?;
    let second = largest(faces(element).filter(|face| face.dot(first).abs() < 0.95 * face.length()));
    let choices = second.map(|second| [first.cross(second).normalize(), second]).into_iter().flatten().chain([first]);
    let shown = choices.map(|direction| (faces(element).map(|face| face.dot(direction).abs()).sum::<f64>(), direction));
    shown.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, direction)| tidy(direction))
}

/// The centre line along `direction`, and the width and depth across it.
fn centre_line(element: &Element, direction: DVec3) -> ([DVec3; 2], DVec2) {
    let [mut across, mut up] = Plane::through(DVec3::ZERO, direction).axes();
    if direction.z == 1.0
        && let Some((line, _)) = wall_line(element)
    {
        let side = line.direction();
        let side = if side.x.abs() >= side.y.abs() { side } else { side.perp() };
        (across, up) = (side.extend(0.0), side.perp().extend(0.0));
    }
    let ([left, right], [low, high]) = (reach(element, across), reach(element, up));
    let middle = (across * (left + right) + up * (low + high)) / 2.0;
    (reach(element, direction).map(|end| middle + direction * end), dvec2(right - left, high - low))
}

fn member(element: &Element, material: Option<Structural>) -> Detail {
    let direction = match length_direction(element) {
        // A stub can be wider than it is tall.
        Some(direction) if element.kind == Kind::Column && direction.z.abs() < 0.5 => DVec3::Z,
        Some(direction) if element.kind == Kind::Column => direction * direction.z.signum(),
        Some(direction) => direction,
        None => return Detail::None,
    };
    let (axis, size) = centre_line(element, direction);
    Detail::Member(Member { axis, size, material })
}

fn run(element: &Element, is_fitting: bool, system: &str) -> Detail {
    let (axis, size) = centre_line(element, length_direction(element).unwrap_or(DVec3::X));
    let path = if is_fitting { Vec::new() } else { axis.to_vec() };
    Detail::Run(Box::new(Run { path, size, system: system.into() }))
}

/// Faces steeper than about 75° are edges, and so are narrow ones square to the main slope. Of several layers,
/// only the top one counts.
fn roof(element: &Element) -> Detail {
    let main = largest(faces(element).filter(|face| face.z > 0.0)).unwrap_or(DVec3::Z);
    let is_top = |&[a, b, c]: &Triangle| {
        let face = (b - a).cross(c - a);
        let longest = (b - a).length().max((c - b).length()).max((a - c).length());
        face.z > 0.25 * face.length() && !(face.dot(main).abs() < 0.02 * face.length() && face.length() < 0.6 * longest)
    };
    let tops: Vec<Triangle> = element.triangles().filter(is_top).collect();
    let index = BoxIndex::new(tops.iter().map(|&corners| Aabb::of(corners)));
    let is_bare = |&&[a, b, c]: &&Triangle| {
        let point = (a + b + c) / 3.0 + DVec3::Z * 1e-3;
        let is_over = |other: Triangle| {
            covers(other.map(DVec3::truncate), point.truncate()) && (point - other[0]).dot(triangle_normal(other)) < 0.0
        };
        !index
            .meeting(Aabb::of([point, point + DVec3::Z * THICKEST_ROOF]))
            .into_iter()
            .any(|other| is_over(tops[other]))
    };
    let bare = Mesh::welded(tops.iter().filter(is_bare).copied());
    Detail::Roof(Roof { area: bare.area(), rise: bare.bounds().size().z })
}
