//! Recognises solids that are extrusions, which other programs can edit.

use glam::{DAffine3, DMat3};
use modeller_geometry::{
    DVec2, DVec3, Plane, Polygon, Prism, Rect, Region, Slope, Solid, Triangle, clip_ring, convex_hull, dvec2,
    triangle_normal,
};
use modeller_model::Element;

use crate::detail::outline;

/// Metres. Corners this close to a plane are on it.
const ON: f64 = 5e-5;

/// A profile swept along a straight line, less what lies outside some planes.
pub struct Sweep {
    /// From the profile's coordinates, in which it lies at Z = 0, to the building's.
    pub placement: DAffine3,
    pub profile: Polygon,
    /// In the profile's coordinates.
    pub along: DVec3,
    /// In the building's coordinates.
    pub cuts: Vec<Plane>,
}

fn area([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a)
}

fn is_same_volume(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-4 * a + 1e-6
}

/// Sweeps that together are the solid, if there are any.
pub fn sweeps(solid: &Solid) -> Option<Vec<Sweep>> {
    if let [first, rest @ ..] = solid.shape().prisms()
        && first.top.gradient == first.bottom.gradient
        && rest.iter().all(|prism| prism.top == first.top && prism.bottom == first.bottom)
    {
        return layered(solid);
    }
    let largest = |keep: &dyn Fn(DVec3) -> bool| {
        let faces = solid.triangles().map(area).filter(|&face| keep(face.normalize_or_zero()));
        faces.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
    };
    let first = largest(&|_| true).filter(|_| solid.is_closed())?;
    let second = largest(&|normal| normal.dot(first).abs() < 0.95)?;
    let (length, up) = (first.cross(second).normalize(), first * first.z.signum());
    let ways = [(DVec3::Z, DVec3::Z), (length, length), (first, first), (up, DVec3::Z), (second, second)];
    ways.into_iter().find_map(|(normal, direction)| swept(solid, normal, direction)).or_else(|| layered(solid))
}

/// The solid as its lower cap swept to its upper, if every other face runs along `direction`.
fn swept(solid: &Solid, normal: DVec3, direction: DVec3) -> Option<Vec<Sweep>> {
    let corners = solid.triangles().flatten();
    let lowest = corners.clone().min_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)))?;
    let base = Plane::through(lowest, normal);
    let depth = corners.map(|corner| base.height(corner)).fold(0.0, f64::max);
    let is_at =
        |corners: Triangle, height: f64| corners.iter().all(|&corner| (base.height(corner) - height).abs() < ON);
    let is_side = |corners: Triangle| area(corners).dot(direction).abs() <= 1e-4 * area(corners).length() + 1e-7;
    if normal.dot(direction) < 0.1 || !solid.triangles().all(|t| is_side(t) || is_at(t, 0.0) || is_at(t, depth)) {
        return None;
    }
    let cap = solid.triangles().filter(|&corners| is_at(corners, 0.0)).map(|[a, b, c]| vec![a, c, b]);
    let (sweeps, area) = between(base, lowest, cap, direction * depth / normal.dot(direction));
    is_same_volume(solid.volume(), area * depth).then_some(sweeps)
}

/// Rings in a plane through `origin`, united and swept `along`; and their area.
fn between(base: Plane, origin: DVec3, rings: impl Iterator<Item = Vec<DVec3>>, along: DVec3) -> (Vec<Sweep>, f64) {
    let [x, y] = base.axes();
    let turn = DMat3::from_cols(x, y, base.normal);
    let flat = |ring: Vec<DVec3>| -> Vec<DVec2> {
        ring.iter().map(|&p| dvec2((p - origin).dot(x), (p - origin).dot(y))).collect()
    };
    let region = Region::from_rings(rings.map(flat));
    let (placement, along, area) =
        (DAffine3::from_mat3_translation(turn, origin), turn.transpose() * along, region.area());
    (region.polygons.into_iter().map(|profile| Sweep { placement, profile, along, cuts: Vec::new() }).collect(), area)
}

/// A sweep for each set of prisms that lie between the same two parallel slopes.
fn layered(solid: &Solid) -> Option<Vec<Sweep>> {
    let mut prisms: Vec<Prism> = solid.prisms().collect();
    if prisms.is_empty() || prisms.iter().any(|prism| !prism.top.gradient.abs_diff_eq(prism.bottom.gradient, 1e-9)) {
        return None;
    }
    let key = |prism: &Prism| {
        [prism.bottom.z, prism.top.z, prism.top.gradient.x, prism.top.gradient.y].map(|n| (n * 1e6).round() as i64)
    };
    prisms.sort_by_key(key);
    let layer = |prisms: &[Prism]| {
        let (bottom, top) = (prisms[0].bottom, prisms[0].top);
        let origin = bottom.over(prisms[0].ring[0]);
        let rings = prisms.iter().map(|prism| prism.ring.iter().map(|&point| bottom.over(point)).collect());
        between(Plane::through(origin, bottom.normal()), origin, rings, DVec3::Z * (top.z - bottom.z)).0
    };
    Some(prisms.chunk_by(|a, b| key(a) == key(b)).flat_map(layer).collect())
}

/// A straight wall before its voids were cut: its plan, raised and trimmed by the slopes of its top.
/// `None` unless cutting the voids from that gives the wall's own volume.
pub fn whole_wall(element: &Element, voids: &[&Solid]) -> Option<Sweep> {
    let (wall, [part]) = (element.wall()?, element.parts.as_slice()) else { return None };
    let (solid, bounds) = (&part.solid, element.bounds);
    let plan = if solid.is_mesh() { outline(solid) } else { solid.shadow() };
    let [profile] = <[Polygon; 1]>::try_from(plan.polygons).ok().filter(|_| solid.is_closed())?;
    // Prisms are asked for their faces and corners, so that a declared wall need not be made into triangles.
    let (faces, corners): (Vec<Triangle>, Vec<DVec3>) = match solid.is_mesh() {
        true => (
            solid.triangles().collect(),
            solid.shape().mesh().positions.iter().map(|point| point + solid.offset()).collect(),
        ),
        false => {
            let sloping = solid.prisms().filter(|prism| !prism.top.is_level());
            let top = |prism: Prism| [DVec2::ZERO, DVec2::X, DVec2::Y].map(|step| prism.top.over(prism.ring[0] + step));
            (sloping.map(top).collect(), solid.prisms().flat_map(|prism| prism.corners().collect::<Vec<_>>()).collect())
        }
    };
    let mut tops = vec![Plane::through(bounds.max, DVec3::Z)];
    for face in faces.into_iter().filter(|&face| area(face).z > 1e-3 && triangle_normal(face).z < 1.0 - 1e-12) {
        let plane = Plane::through(face[0], triangle_normal(face));
        let is_known = tops.iter().any(|top| face.iter().all(|&corner| top.height(corner).abs() < 2.0 * ON));
        if !is_known && plane.normal.z > 0.05 && corners.iter().all(|&corner| plane.height(corner) < 4.0 * ON) {
            tops.push(plane);
        }
    }
    let along = wall.line.direction().extend(0.0);
    let face_on = |corner: DVec3| dvec2(corner.dot(along), corner.z);
    let outlines = |void: &&Solid| -> Vec<Vec<DVec2>> {
        match void.is_mesh() {
            true => {
                let facing =
                    void.triangles().filter(|&corners| triangle_normal(corners).dot(along.cross(DVec3::Z)) > 0.01);
                facing.map(|corners| Polygon::new(corners.map(face_on)).outer).collect()
            }
            false => void.prisms().map(|prism| convex_hull(prism.corners().map(face_on))).collect(),
        }
    };
    let face = Rect::of(corners.into_iter().map(face_on));
    let holes = match voids {
        [] => Region::default(),
        _ => Region::from_rings(voids.iter().flat_map(outlines)).intersection(&face.into()),
    };
    let whole = volume_under(&profile, bounds.min.z, &tops);
    is_same_volume(whole, solid.volume() + holes.area() * wall.thickness).then(|| Sweep {
        placement: DAffine3::from_translation(bounds.min),
        profile: profile.mapped(|point| point - bounds.min.truncate()),
        along: DVec3::Z * bounds.size().z,
        cuts: tops.split_off(1),
    })
}

fn volume_under(plan: &Polygon, floor: f64, tops: &[Plane]) -> f64 {
    let slope = |top: &Plane| Slope { gradient: -top.normal.truncate() / top.normal.z, z: top.distance / top.normal.z };
    let slopes: Vec<Slope> = tops.iter().map(slope).collect();
    let under = |(ring, top): (Vec<DVec2>, &Slope)| {
        let lowest = slopes.iter().fold(ring, |ring, other| clip_ring(&ring, |point| other.at(point) - top.at(point)));
        Prism::new(&lowest, Slope::level(floor), *top).map_or(0.0, |prism| prism.volume())
    };
    itertools::iproduct!(plan.convex_pieces(), &slopes).map(under).sum()
}
