//! Convex polygons and polyhedra, and cutting them with planes.

use modeller_geometry::tolerance::{LINEAR, SNAP};
use modeller_geometry::{Aabb, DVec3, Plane};
use smallvec::SmallVec;

/// A convex polygon, anticlockwise seen from its normal's side.
#[derive(Clone)]
pub struct Facet {
    pub plane: Plane,
    pub ring: SmallVec<[DVec3; 4]>,
}

impl Facet {
    pub fn area(&self) -> f64 {
        self.ring.windows(2).map(|pair| (pair[0] - self.ring[0]).cross(pair[1] - self.ring[0]).length()).sum::<f64>()
            / 2.0
    }

    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
        self.ring.iter().copied().zip(self.ring.iter().copied().cycle().skip(1))
    }

    /// The parts behind and in front of `plane`. A facet that lies in it has neither.
    pub fn split(self, plane: Plane) -> [Option<Self>; 2] {
        match sides(self.ring.iter().copied(), plane) {
            [false, false] => [None, None],
            [true, false] => [Some(self), None],
            [false, true] => [None, Some(self)],
            [true, true] => {
                let mut rings: [SmallVec<[DVec3; 4]>; 2] = Default::default();
                for (from, to) in self.edges() {
                    let (start, end) = (plane.height(from), plane.height(to));
                    rings[0].extend((start <= LINEAR).then_some(from));
                    rings[1].extend((start >= -LINEAR).then_some(from));
                    if start.min(end) < -LINEAR && start.max(end) > LINEAR {
                        rings.iter_mut().for_each(|ring| ring.push(from.lerp(to, start / (start - end))));
                    }
                }
                rings.map(|ring| Some(Self { plane: self.plane, ring }))
            }
        }
    }

    /// The nearest point of its boundary, unless `point` lies straight over its inside.
    fn nearest_on_edge(&self, point: DVec3) -> Option<DVec3> {
        let beyond = self.edges().filter(|&(from, to)| (to - from).cross(point - from).dot(self.plane.normal) < 0.0);
        let feet = beyond.map(|(from, to)| {
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
        });
        feet.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }
}

/// Whether any of the points are behind the plane, and whether any are in front of it.
fn sides(points: impl Iterator<Item = DVec3>, plane: Plane) -> [bool; 2] {
    points
        .map(|point| plane.height(point))
        .fold([false; 2], |[behind, before], h| [behind || h < -LINEAR, before || h > LINEAR])
}

/// A convex polyhedron whose faces look outwards.
#[derive(Clone)]
pub struct Cell {
    pub faces: Vec<Facet>,
}

impl Cell {
    pub fn cuboid(bounds: Aabb) -> Self {
        const RINGS: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners = bounds.corners();
        let face = |(i, ring): (usize, [usize; 4])| {
            let normal = if i % 2 == 0 { -DVec3::AXES[i / 2] } else { DVec3::AXES[i / 2] };
            Facet { plane: Plane::through(corners[ring[0]], normal), ring: ring.map(|k| corners[k]).into() }
        };
        Self { faces: RINGS.into_iter().enumerate().map(face).collect() }
    }

    /// Each once for every face that has it.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone + '_ {
        self.faces.iter().flat_map(|face| face.ring.iter().copied())
    }

    /// A point well inside.
    pub fn middle(&self) -> DVec3 {
        self.corners().sum::<DVec3>() / self.corners().count() as f64
    }

    pub fn volume(&self) -> f64 {
        let middle = self.middle();
        self.faces.iter().map(|face| -face.plane.height(middle) * face.area()).sum::<f64>() / 3.0
    }

    /// The parts behind and in front of `plane`. No part is thinner than the linear tolerance.
    pub fn split(self, plane: Plane) -> [Option<Self>; 2] {
        match sides(self.corners(), plane) {
            [_, false] => return [Some(self), None],
            [false, true] => return [None, Some(self)],
            [true, true] => {}
        }
        let mut halves = [(); 2].map(|()| Self { faces: Vec::with_capacity(self.faces.len() + 1) });
        for face in self.faces {
            halves.iter_mut().zip(face.split(plane)).for_each(|(half, part)| half.faces.extend(part));
        }
        let ring = rim(halves.iter().flat_map(Self::corners), plane);
        if ring.len() > 2 {
            halves[1].faces.push(Facet { plane: reversed(plane), ring: ring.iter().rev().copied().collect() });
            halves[0].faces.push(Facet { plane, ring });
        }
        halves.map(|half| (half.faces.len() > 3).then_some(half))
    }

    /// The plane that touches the cell where it is nearest to `point`, with the cell in front of it.
    pub fn fence(&self, point: DVec3) -> Plane {
        let highest = self.faces.iter().max_by(|a, b| a.plane.height(point).total_cmp(&b.plane.height(point)));
        let mut fence = reversed(highest.expect("a cell has faces").plane);
        let mut least = f64::INFINITY;
        for face in self.faces.iter().filter(|face| face.plane.height(point) > 0.0) {
            let Some(foot) = face.nearest_on_edge(point) else { return reversed(face.plane) };
            let distance = foot.distance(point);
            if distance < least && distance > LINEAR {
                (least, fence) = (distance, Plane::through(foot, (foot - point) / distance));
            }
        }
        fence
    }

    /// The distances at which a line enters and leaves the cell; negative behind `from`.
    pub fn crossing(&self, from: DVec3, direction: DVec3) -> Option<(f64, f64)> {
        let (mut enters, mut leaves) = (f64::NEG_INFINITY, f64::INFINITY);
        for face in &self.faces {
            let (height, rate) = (face.plane.height(from), face.plane.normal.dot(direction));
            if rate < 0.0 {
                enters = enters.max(-height / rate);
            } else if rate > 0.0 {
                leaves = leaves.min(-height / rate);
            } else if height > 0.0 {
                return None;
            }
        }
        (enters <= leaves).then_some((enters, leaves))
    }
}

/// Those corners of a convex body that lie in a plane, each once and in order round it.
fn rim(corners: impl Iterator<Item = DVec3>, plane: Plane) -> SmallVec<[DVec3; 4]> {
    let mut ring: SmallVec<[DVec3; 4]> = SmallVec::new();
    for corner in corners.filter(|&corner| plane.height(corner).abs() <= LINEAR) {
        if !ring.iter().any(|known| known.abs_diff_eq(corner, SNAP)) {
            ring.push(corner);
        }
    }
    let (middle, [across, up]) = (ring.iter().sum::<DVec3>() / ring.len() as f64, plane.axes());
    // It rises with the angle about the middle, and needs no trigonometry.
    let turn = |corner: &DVec3| {
        let (x, y) = ((corner - middle).dot(across), (corner - middle).dot(up));
        (1.0 - x / (x.abs() + y.abs())).copysign(y)
    };
    ring.sort_unstable_by(|a, b| turn(a).total_cmp(&turn(b)));
    ring
}

fn reversed(plane: Plane) -> Plane {
    Plane { normal: -plane.normal, distance: -plane.distance }
}
