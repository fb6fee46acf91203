//! The pieces in view, from near to far, sorted into tiles.

use glam::{Mat3A, Vec2, vec2};
use modeller_geometry::Aabb;

use super::{Lanes, Lens, Sight, Tile, Window};
use crate::Camera;
use crate::scene::{Piece, Placement};

/// A piece to draw, and where it has swung to if it is an open door.
pub type Cast<'a> = (&'a Piece, Option<&'a Placement>);

pub struct Stage<'a> {
    pub lens: &'a Lens,
    sights: Vec<Sight<'a>>,
    /// For each tile, row by row, its sights.
    bins: Vec<Vec<u32>>,
    columns: usize,
}

impl<'a> Stage<'a> {
    pub fn new(lens: &'a Lens, cast: impl Iterator<Item = Cast<'a>>) -> Self {
        let (mut sights, mut order) = (Vec::new(), Vec::new());
        let viewfinder = Viewfinder::new(lens);
        for (piece, placement) in cast {
            let bounds = placement.map_or(piece.bounds, |to| Aabb::of(piece.bounds.corners().map(|c| to.apply(c))));
            if let Some((window, distance)) = viewfinder.find(bounds) {
                // The ground is near everything and behind most of it.
                let distance = if piece.rank == 0 { f32::INFINITY } else { distance };
                order.push(u64::from(distance.to_bits()) << 32 | sights.len() as u64);
                sights.push(Sight::new(piece, placement, window));
            }
        }
        order.sort_unstable();
        let step = vec2(Tile::WIDTH as f32, Tile::HEIGHT as f32);
        let tiles = (lens.size / step).ceil().as_usizevec2();
        let mut bins = vec![Vec::new(); tiles.x * tiles.y];
        for index in order.into_iter().map(|key| key as u32) {
            let reach = sights[index as usize].window.grown(Tile::APRON as f32);
            let [first, last] = [reach.min, reach.max].map(|at| (at / step).as_usizevec2().min(tiles - 1));
            for row in first.y..=last.y {
                bins[row * tiles.x..][first.x..=last.x].iter_mut().for_each(|bin| bin.push(index));
            }
        }
        Self { lens, sights, bins, columns: tiles.x }
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn sights(&self, column: usize, row: usize) -> impl Iterator<Item = &Sight<'a>> + Clone {
        self.bins[row * self.columns + column].iter().map(|&index| &self.sights[index as usize])
    }
}

/// Finds boxes in the picture.
struct Viewfinder<'a> {
    lens: &'a Lens,
    matrix: Mat3A,
    /// The length of the longest ray that goes one metre deep.
    widest: f32,
}

impl<'a> Viewfinder<'a> {
    fn new(lens: &'a Lens) -> Self {
        let (inverse, size) = (lens.matrix.inverse(), lens.size.as_dvec2());
        let corners = [size, size.with_x(0.0), size.with_y(0.0), size * 0.0];
        let widest = corners.iter().map(|corner| (inverse * corner.extend(1.0)).length()).fold(1.0, f64::max);
        Self { lens, matrix: lens.matrix.as_mat3().into(), widest: 1.01 * widest as f32 }
    }

    /// Where a box may show, and a positive number that is less for a nearer one.
    #[inline]
    fn find(&self, bounds: Aabb) -> Option<(Window, f32)> {
        const EAST: Lanes = Lanes([0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
        const NORTH: Lanes = Lanes([0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
        const UP: Lanes = Lanes([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
        let lens = self.lens;
        let (corner, size) = (lens.apply(bounds.min), bounds.size().as_vec3());
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let step = self.matrix.row(axis);
            corner[axis] + EAST * (step.x * size.x) + NORTH * (step.y * size.y) + UP * (step.z * size.z)
        });
        let scale = if lens.is_perspective { z } else { Lanes::from(1.0) };
        let outside = [x.below(0.0), y.below(0.0), x.above(scale * lens.size.x), y.above(scale * lens.size.y)];
        if outside.iter().any(|side| side.all()) || scale.below(Camera::NEAR as f32).all() {
            return None;
        }
        let (min, max) = if scale.below(Camera::NEAR as f32).any() {
            (Vec2::ZERO, lens.size)
        } else {
            let (x, y) = (x / scale, y / scale);
            (vec2(x.least(), y.least()), vec2(x.greatest(), y.greatest()))
        };
        let (nearness, distance) = if lens.is_perspective {
            let distance = lens.origin.clamp(bounds.min, bounds.max).distance(lens.origin) as f32;
            (1.0 / z.least().max(distance / self.widest).max(Camera::NEAR as f32), distance)
        } else {
            (z.greatest(), 1.0 / z.greatest().max(1.0))
        };
        Some((Window { min, max, nearness: nearness * Window::SLACK }.grown(0.01), distance))
    }
}
