//! The building's own frame: the one in which its walls are square.

use glam::{DAffine3, DMat3};
use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Segment};
use modeller_model::rounded;

use crate::shape::Item;

/// Metres. A building that stands further than this from its file's origin gets one of its own.
const NEAR: f64 = 300.0;
/// Metres. Floors that are all further than this from Z = 0 are heights above the sea.
const NEAR_GROUND: f64 = 10.0;
/// Directions are counted in this many steps of a right angle.
const STEPS: usize = 900;

/// Where the coordinates of a building file lie in those of an IFC file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// Anticlockwise.
    pub rotation: Degrees,
    pub origin: DVec3,
}

impl Frame {
    /// From the building's coordinates to the file's.
    pub fn outwards(self) -> DAffine3 {
        let x = self.rotation.direction();
        DAffine3::from_mat3_translation(DMat3::from_cols(x.extend(0.0), x.perp().extend(0.0), DVec3::Z), self.origin)
    }

    /// From the file's coordinates to the building's.
    pub fn inwards(self) -> DAffine3 {
        let turn = self.outwards().matrix3.transpose();
        DAffine3::from_mat3_translation(turn, -(turn * self.origin))
    }

    /// With numbers that the building file gives back exactly.
    pub fn as_written(self) -> Self {
        let degrees = 180.0 - (180.0 - self.rotation.0).rem_euclid(360.0);
        Self { rotation: Degrees(rounded(degrees)), origin: self.origin.map(rounded) }
    }
}

/// What a frame is found from, all in the file's coordinates.
pub struct Clues<'a> {
    /// The walls, or whatever there is most like them.
    pub fabric: Vec<&'a Item>,
    /// The placement of the `IfcBuilding`.
    pub building: DAffine3,
    pub grid_axes: Vec<Segment>,
    /// Each storey's elevation, lowest first.
    pub floors: Vec<f64>,
}

impl Clues<'_> {
    pub fn frame(&self) -> Frame {
        let rotation = self.rotation();
        let turn = Frame { rotation, origin: DVec3::ZERO }.as_written();
        let bounds = Aabb::of(self.fabric.iter().flat_map(|item| item.points(turn.inwards())));
        let is_near =
            |point: &DVec3| bounds.plan().grown(NEAR).contains(turn.inwards().transform_point3(*point).truncate());
        let placed = self.building.translation;
        let choices = if turn.rotation.0 == 0.0 { [DVec3::ZERO, placed] } else { [placed, DVec3::ZERO] };
        let corner = turn.outwards().transform_point3(bounds.min).round();
        let plan = choices.into_iter().find(is_near).unwrap_or(corner).truncate();
        let floors = if self.floors.is_empty() { &[bounds.min.z.round()][..] } else { &self.floors };
        let is_ground = |z: &f64| floors.iter().any(|floor| (floor - z).abs() <= NEAR_GROUND);
        let is_floor = |z: &f64| floors.iter().any(|floor| (floor - z).abs() <= 0.5);
        let heights = [0.0, placed.z];
        let z = heights.into_iter().find(is_floor).or(heights.into_iter().find(is_ground)).unwrap_or(floors[0]);
        Frame { rotation, origin: plan.extend(z) }.as_written()
    }

    /// The direction that most faces share in plan. The grid's or the building's own placement is
    /// exact, so it is preferred where it squares at least half as much.
    fn rotation(&self) -> Degrees {
        let placed = Degrees::of(self.building.matrix3.x_axis.truncate());
        let step = |angle: Degrees| (angle.0.rem_euclid(90.0) / 90.0 * STEPS as f64).round() as usize % STEPS;
        // For each step: the area that faces that way, and the largest such face's area and direction.
        let mut faces = vec![(0.0, 0.0, placed); STEPS];
        for normal in self.fabric.iter().flat_map(|item| plan_normals(item)) {
            let (area, angle) = (normal.length(), Degrees::of(normal));
            let (total, largest, direction) = &mut faces[step(angle)];
            *total += area;
            if area > *largest {
                (*largest, *direction) = (area, angle);
            }
        }
        let support = |angle: Degrees| (0..3).map(|i| faces[(step(angle) + STEPS + i - 1) % STEPS].0).sum::<f64>();
        let best = faces.iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(placed, |face| face.2);
        let longest = self.grid_axes.iter().max_by(|a, b| a.length().total_cmp(&b.length()));
        let mut exact = longest.map(|axis| Degrees::of(axis.direction())).into_iter().chain([placed, Degrees(0.0)]);
        let square = exact.find(|&angle| support(angle) >= support(best) / 2.0).unwrap_or(best);
        // Single precision leaves a round angle a few millionths out.
        let round = (square.0 * 100.0).round() / 100.0;
        let square = if (square.0 - round).abs() < 5e-5 { Degrees(round) } else { square };
        Degrees(square.0 + ((placed.0 - square.0) / 90.0).round() * 90.0)
    }
}

/// The plan normal of each sizeable triangle that is not level, as long as twice the area that it shows.
fn plan_normals(item: &Item) -> impl Iterator<Item = DVec2> {
    let turn = item.placement.matrix3;
    let normals = item.mesh.iter().map(move |[a, b, c]| (turn * (b - a)).cross(turn * (c - a)));
    normals.filter(|n| n.length_squared() > 1e-4 && n.z.abs() < 0.95 * n.length()).map(DVec3::truncate)
}
