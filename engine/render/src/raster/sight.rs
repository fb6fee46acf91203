//! One piece, as one lens sees it.

use std::sync::OnceLock;

use glam::{DMat3, Mat3A, Vec2, Vec3, Vec3A};
use modeller_geometry::DVec3;
use modeller_model::Kind;

use super::{Affine, Lens, Window};
use crate::scene::{Crease, Piece, Placement};

/// Each step of rank brings a face this share nearer: more than rounding, less than can be seen.
const RANK_STEP: f32 = 3e-6;

/// Triangles are culled in runs of this many.
pub const RUN: usize = 32;

pub struct Sight<'a> {
    pub piece: &'a Piece,
    pub window: Window,
    /// Set for an open door.
    placement: Option<&'a Placement>,
    image: OnceLock<Box<Projection>>,
    strokes: OnceLock<Vec<Stroke>>,
}

/// A face that is turned towards the viewer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facet {
    pub nearness: Affine,
    pub normal: Vec3,
    /// `normal · (point - origin)` of any point on it.
    pub distance: f32,
    /// Whether it is a good part of a wall, floor or ceiling.
    pub is_broad: bool,
}

#[derive(Default)]
pub struct Projection {
    pub facets: Vec<Facet>,
    pub triangles: Vec<Flat>,
    /// Round each run of triangles.
    pub runs: Vec<Window>,
}

/// A triangle in the picture.
pub struct Flat {
    /// From the top down.
    pub corners: [Vec2; 3],
    pub window: Window,
    pub facet: u32,
}

/// A corner or a silhouette in the picture.
pub struct Stroke {
    pub ends: [Vec3A; 2],
    /// Whether it is the silhouette of a curved surface.
    pub is_rounded: bool,
}

/// Where a piece's form stands.
struct Pose {
    turn: Mat3A,
    /// Of its middle, from the lens's origin.
    offset: DVec3,
    /// With `shift`, takes a point of the form through the lens's matrix.
    matrix: Mat3A,
    shift: Vec3A,
}

impl Pose {
    #[inline(always)]
    fn apply(&self, point: Vec3) -> Vec3A {
        self.matrix * Vec3A::from(point) + self.shift
    }
}

impl<'a> Sight<'a> {
    pub fn new(piece: &'a Piece, placement: Option<&'a Placement>, window: Window) -> Self {
        Self { piece, window, placement, image: OnceLock::new(), strokes: OnceLock::new() }
    }

    fn pose(&self, lens: &Lens) -> Pose {
        let (mut turn, mut middle) = (DMat3::IDENTITY, self.piece.bounds.centre());
        if let Some(placement) = self.placement {
            let east = placement.turn.direction();
            turn = DMat3::from_cols(east.extend(0.0), east.perp().extend(0.0), DVec3::Z);
            middle = placement.apply(middle);
        }
        let matrix = (lens.matrix * turn).as_mat3().into();
        Pose { turn: turn.as_mat3().into(), offset: middle - lens.origin, matrix, shift: lens.apply(middle) }
    }

    pub fn projection(&self, lens: &Lens) -> &Projection {
        self.image.get_or_init(|| Box::new(self.project(lens)))
    }

    fn project(&self, lens: &Lens) -> Projection {
        let (skin, pose) = (self.piece.form.skin(), self.pose(lens));
        let place = |&point: &Vec3| Some(pose.apply(point)).filter(|&point| lens.holds(point)).map(|p| lens.place(p));
        let places: Vec<Option<Vec3A>> = skin.points.iter().map(place).collect();
        let lift = if lens.is_perspective { 1.0 + RANK_STEP * f32::from(self.piece.rank) } else { 1.0 };
        let mut image = Projection::default();
        image.triangles.reserve(skin.triangles.len() * 2 / 3);
        image.facets.reserve(skin.faces.len() * 2 / 3);
        for triangles in skin.triangles.chunk_by(|a, b| a[3] == b[3]) {
            let face = skin.faces[triangles[0][3] as usize];
            let normal = pose.turn * face.normal;
            let distance = (f64::from(face.distance) + normal.as_dvec3().dot(pose.offset)) as f32;
            let away = lens.turned_away(normal, distance);
            if away.abs() < 1e-9 || away > 0.0 && !skin.two_sided {
                continue;
            }
            let (normal, distance) = if away > 0.0 { (-normal, -distance) } else { (normal, distance) };
            for &[a, b, c, _] in triangles {
                if let [Some(a), Some(b), Some(c)] = [a, b, c].map(|point| places[point as usize]) {
                    image.add([a, b, c], lens);
                } else {
                    let (ring, count) = lens.clip_triangle([a, b, c].map(|i| pose.apply(skin.points[i as usize])));
                    (2..count).for_each(|last| image.add([ring[0], ring[last - 1], ring[last]], lens));
                }
            }
            let is_broad =
                face.area > 0.25 && matches!(self.piece.kind, Kind::Wall | Kind::Slab | Kind::Roof | Kind::Ceiling);
            image.facets.push(Facet { nearness: lens.plane(normal, distance / lift), normal, distance, is_broad });
        }
        let round = |run: &[Flat]| run.iter().fold(Window::EMPTY, |all, flat| all.union(flat.window));
        image.runs = image.triangles.chunks(RUN).map(round).collect();
        image
    }

    /// Its corners and silhouettes, but for those at its back.
    pub fn strokes(&self, lens: &Lens) -> &[Stroke] {
        self.strokes.get_or_init(|| {
            let pose = self.pose(lens);
            let eye = pose.turn.transpose() * -pose.offset.as_vec3();
            let two_sided = self.piece.form.skin().two_sided;
            let shows = |crease: &&Crease| {
                let [a, b] = crease.normals.map(|normal| normal.dot(eye - crease.ends[0]) > 0.0);
                if crease.sharp { a || b || two_sided } else { a != b }
            };
            let creases = self.piece.form.creases().iter().filter(shows);
            let stroke = |crease: &Crease| {
                Some(Stroke {
                    ends: lens.clip_line(crease.ends.map(|end| pose.apply(end)))?,
                    is_rounded: !crease.sharp,
                })
            };
            creases.filter_map(stroke).collect()
        })
    }
}

impl Projection {
    /// Adds a triangle of the facet that comes next.
    #[inline(always)]
    fn add(&mut self, corners: [Vec3A; 3], lens: &Lens) {
        let mut window = Window::round(corners);
        if window.max.cmplt(Vec2::ZERO).any() || window.min.cmpgt(lens.size).any() {
            return;
        }
        window.nearness *= Window::SLACK;
        let ordered = |a: Vec2, b: Vec2| if a.y <= b.y { (a, b) } else { (b, a) };
        let (a, b) = ordered(corners[0].truncate(), corners[1].truncate());
        let (b, c) = ordered(b, corners[2].truncate());
        let (a, b) = ordered(a, b);
        self.triangles.push(Flat { corners: [a, b, c], window, facet: self.facets.len() as u32 });
    }
}
