//! Plane outlines, and the solids that they sweep.

use glam::DAffine3;

use modeller_geometry::{DVec2, DVec3, Degrees, Mesh, Polygon, Region, dvec2};

use super::facets::cover;
use crate::lite::{FURTHEST, Mesher, Record};

/// Sides of an ellipse.
const SIDES: u32 = 48;

/// An `IfcAxis2Placement` in two or three dimensions, in metres. One that is absent moves nothing.
pub fn axes(placement: Option<Record<'_>>, metres: f64) -> DAffine3 {
    let vector = |name: &str, list: &str| {
        let numbers = placement.as_ref()?.one(name)?.numbers(list);
        Some(DVec3::from_array([0, 1, 2].map(|i| numbers.get(i).copied().unwrap_or(0.0))))
    };
    let z = vector("Axis", "DirectionRatios").and_then(DVec3::try_normalize).unwrap_or(DVec3::Z);
    let choices = vector("RefDirection", "DirectionRatios").into_iter().chain([DVec3::X, DVec3::Y]);
    let x = choices.map(|x| x.normalize_or_zero().reject_from_normalized(z)).find(|x| x.length() > 1e-6);
    let x = x.map_or(DVec3::X, DVec3::normalize);
    DAffine3::from_cols(x, z.cross(x), z, vector("Location", "Coordinates").unwrap_or_default() * metres)
}

/// What an `IfcProfileDef` covers, in metres.
pub fn region(profile: &Record<'_>, mesher: &mut Mesher<'_>, metres: f64) -> Option<Region> {
    let length = |name: &str| Some(profile.number(name)? * metres);
    let positioned = |ring: Vec<DVec2>| {
        let position = axes(profile.one("Position"), metres);
        vec![Polygon::new(ring).mapped(|point| position.transform_point3(point.extend(0.0)).truncate())]
    };
    let polygons = match profile.class.name() {
        "IfcEllipseProfileDef" => {
            let radii = dvec2(length("SemiAxis1")?, length("SemiAxis2")?);
            positioned((0..SIDES).map(|i| Degrees(f64::from(i * 360) / f64::from(SIDES)).direction() * radii).collect())
        }
        "IfcTrapeziumProfileDef" => {
            let (bottom, top) = (length("BottomXDim")?, length("TopXDim")?);
            let (depth, offset) = (length("YDim")?, length("TopXOffset")?);
            let ring = [dvec2(0.0, 0.0), dvec2(bottom, 0.0), dvec2(offset + top, depth), dvec2(offset, depth)];
            let middle = modeller_geometry::Rect::of(ring).centre();
            positioned(ring.map(|corner| corner - middle).into())
        }
        "IfcCenterLineProfileDef" => vec![band(mesher.curve(profile.one("Curve")?.id)?, length("Thickness")?)],
        _ => mesher.profile(profile.id)?,
    };
    enclosed(polygons)
}

/// What some rings of any winding enclose, with no ring that crosses itself or repeats a point.
pub fn enclosed(polygons: Vec<Polygon>) -> Option<Region> {
    if polygons.iter().flat_map(Polygon::rings).flatten().any(|point| point.is_nan() || point.length() > FURTHEST) {
        return None;
    }
    let whole = |polygon: &Polygon| {
        let holes = polygon.holes.iter().map(|hole| Polygon::new(hole.as_slice()).outer);
        let outer = Region::from_rings([&polygon.outer]);
        if polygon.holes.is_empty() { outer } else { outer.difference(&Region::from_rings(holes)) }
    };
    let polygons: Vec<Polygon> = polygons.iter().flat_map(|polygon| whole(polygon).polygons).collect();
    (!polygons.is_empty()).then_some(Region { polygons })
}

/// A line given a width, with mitred corners.
fn band(mut line: Vec<DVec2>, width: f64) -> Polygon {
    line.dedup();
    let aside = |i: usize| {
        let heading = |from: usize, to: usize| (line[to.min(line.len() - 1)] - line[from]).normalize_or_zero();
        let (before, after) = (heading(i.saturating_sub(1), i), heading(i, i + 1));
        let mitre = (before + after).normalize_or_zero();
        mitre.perp() * width / 2.0 / mitre.dot(before).max(mitre.dot(after)).max(0.2)
    };
    let (right, left): (Vec<DVec2>, Vec<DVec2>) =
        (0..line.len()).map(|i| (line[i] - aside(i), line[i] + aside(i))).unzip();
    Polygon::new(right.into_iter().chain(left.into_iter().rev()).collect::<Vec<_>>())
}

/// A region at Z = 0, swept along a vector.
pub fn extruded(region: &Region, along: DVec3) -> Mesh {
    let mut mesh = Mesh::default();
    for polygon in &region.polygons {
        let (first, count) = (mesh.positions.len() as u32, polygon.rings().flatten().count() as u32);
        for level in [DVec3::ZERO, along] {
            mesh.positions.extend(polygon.rings().flatten().map(|point| point.extend(0.0) + level));
        }
        for [a, b, c] in cover(polygon.rings()).into_iter().map(|corners| corners.map(|corner| first + corner)) {
            mesh.triangles.extend([[a, c, b], [a + count, b + count, c + count]]);
        }
        let mut start = first;
        for length in polygon.rings().map(|ring| ring.len() as u32) {
            for (a, b) in (0..length).map(|i| (start + i, start + (i + 1) % length)) {
                mesh.triangles.extend([[a, b, b + count], [a, b + count, a + count]]);
            }
            start += length;
        }
    }
    if along.z < 0.0 {
        mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    mesh
}
