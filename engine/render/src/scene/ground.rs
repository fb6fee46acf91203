//! The land that the building stands on.

use std::sync::Arc;

use modeller_geometry::{Aabb, Mesh, Polygon, Rect, Region, Solid};
use modeller_model::{Building, Element, Kind, Material, Pattern};

use super::{Form, Piece};

/// Level land out to the horizon, dug away over basements.
#[derive(Clone, Debug)]
pub struct Ground {
    pub level: f64,
    /// The lot, if there is one, and the land round it. Their `element` means nothing.
    pub pieces: Vec<Piece>,
}

impl Ground {
    /// sRGB.
    pub const COLOUR: [u8; 4] = [172, 187, 156, 255];
    const LOT_COLOUR: [u8; 4] = [158, 180, 134, 255];
    const BARE_COLOUR: [u8; 4] = [186, 184, 178, 255];
    /// Metres under the ground floor, without paving and with.
    const STEPS: [f64; 2] = [0.15, 0.05];

    /// It lies no higher than `ceiling`.
    pub(super) fn new(building: &Building, ceiling: f64) -> Self {
        let bounds = Some(building.bounds()).filter(|bounds| !bounds.is_empty());
        let bounds = bounds.unwrap_or(Aabb::of([Default::default()]));
        let level = level(building, bounds).min(ceiling);
        let dug = dug(building, level);
        let lot = building.site.as_ref().map(|site| site.outline.clone()).unwrap_or_default();
        let near = bounds.plan().union(lot.bounds()).grown(10.0);
        let far = near.grown(2_000.0 + 40.0 * bounds.size().length());
        let ring = |rect: Rect| rect.corners().to_vec();
        let mut land = Region::from(near).difference(&dug.union(&lot));
        land.polygons.push(Polygon { outer: ring(far), holes: vec![ring(near).into_iter().rev().collect()] });
        let areas = [
            (land, Self::COLOUR, 0.0),
            (lot.difference(&dug), Self::LOT_COLOUR, 0.0),
            (floorless(building, level), Self::BARE_COLOUR, 0.01),
        ];
        let pieces = areas.iter().filter(|(area, ..)| !area.is_empty()).map(|(area, colour, raised)| {
            let material = Arc::new(Material { name: "ground".into(), colour: *colour, pattern: Pattern::Plain });
            let sheet = sheet(area, level + raised);
            let form = Arc::new(Form::new(sheet.shape().clone()));
            Piece { rank: u8::from(*raised > 0.0), ..Piece::new(form, sheet.bounds(), material, Kind::Paving, 0) }
        });
        Self { level, pieces: pieces.collect() }
    }
}

/// A level surface with no thickness, facing up.
pub(super) fn sheet(area: &Region, z: f64) -> Solid {
    let triangles = area.polygons.iter().flat_map(Polygon::triangles);
    Solid::from_mesh(Mesh::welded(triangles.map(|corners| corners.map(|corner| corner.extend(z)))))
}

/// A step under the ground floor, or lower where paving or a modelled terrain would be buried.
fn level(building: &Building, bounds: Aabb) -> f64 {
    let step = Ground::STEPS[usize::from(building.of_kind(Kind::Paving).next().is_some())];
    let under_floor = building.ground_storey().map_or(0.0, |storey| storey.elevation) - step;
    let is_buried = under_floor > bounds.centre().z && building.of_kind(Kind::Room).next().is_none();
    if is_buried {
        return bounds.min.z;
    }
    let shows_above = |paving: &Arc<Element>| match paving.bounds.size().z < 0.6 {
        true => paving.bounds.max.z - 0.03,
        false => paving.bounds.min.z,
    };
    let paving = building.of_kind(Kind::Paving).filter(|paving| !paving.bounds.is_empty());
    // A linked model may stand well above its own datum. A declared one on stilts has its stilts.
    let lowest = if bounds.min.z > under_floor + 1.0 { bounds.min.z } else { under_floor };
    paving.map(shows_above).fold(lowest, f64::min)
}

/// Linked rooms on the ground that have no floor, where grass would otherwise show.
fn floorless(building: &Building, level: f64) -> Region {
    let is_low =
        |element: &&Arc<Element>| element.linked.is_some() && (element.bounds.min.z - level - 0.25).abs() < 0.25;
    let is_floor = |slab: &&Arc<Element>| (slab.bounds.max.z - level - 0.25).abs() < 0.25;
    let floors: Vec<Rect> = building.of_kind(Kind::Slab).filter(is_floor).map(|slab| slab.bounds.plan()).collect();
    let is_bare = |room: &&Arc<Element>| !floors.iter().any(|floor| floor.contains(room.bounds.plan().centre()));
    let rooms = building.of_kind(Kind::Room).filter(is_low).filter(is_bare).filter_map(|room| room.room());
    Region::unite(rooms.map(|room| &room.outline)).offset(0.15)
}

/// The plan of what lies open under the ground: basement rooms, sunken floors and stairs.
fn dug(building: &Building, level: f64) -> Region {
    let is_floor = |element: &Element| element.kind == Kind::Slab && element.bounds.max.z < level - 0.01;
    let mut rings = Vec::new();
    for element in building.elements().filter(|element| element.bounds.min.z < level - 0.01) {
        match element.room() {
            Some(room) => rings.extend(room.outline.offset(0.08).polygons.into_iter().map(|polygon| polygon.outer)),
            None if is_floor(element) && element.linked.is_none() => {
                rings.extend(element.solids().flat_map(|solid| solid.shadow().polygons).map(|polygon| polygon.outer));
            }
            None => {}
        }
    }
    Region::from_rings(rings)
}
