//! The union of an element's solids, asked about a piece at a time.

use std::sync::Arc;

use itertools::Either;
use modeller_geometry::{Aabb, DVec3, Plane, Shape, Triangle, dvec3, triangle_normal};
use modeller_walk::Index;
use smallvec::SmallVec;

use super::cell::Facet;

/// Directions near the axes that no face or edge of a building is likely to follow.
const RAYS: [DVec3; 3] = [
    dvec3(0.012_871_39, 0.006_896_43, 1.0),
    dvec3(1.0, 0.009_137_71, 0.005_381_97),
    dvec3(0.011_294_63, 1.0, 0.007_725_19),
];

/// A shape's pieces are its prisms, or if it has none, its triangles.
pub fn piece_count(shape: &Shape) -> usize {
    match shape.prisms().len() {
        0 => shape.mesh().triangles.len(),
        prisms => prisms,
    }
}

pub fn piece_bounds(shape: &Shape, piece: usize) -> Aabb {
    match shape.prisms().get(piece) {
        Some(prism) => prism.bounds(),
        None => Aabb::of(triangle(shape, piece)),
    }
}

fn triangle(shape: &Shape, piece: usize) -> Triangle {
    shape.mesh().corners(shape.mesh().triangles[piece])
}

/// One shape at a place.
pub struct Lump<'a> {
    pub shape: &'a Shape,
    pub offset: DVec3,
    pub is_closed: bool,
    /// Over its pieces, if it has many.
    pub index: Option<Arc<Index>>,
}

impl Lump<'_> {
    fn bounds(&self) -> Aabb {
        self.shape.bounds().moved(self.offset)
    }

    /// The pieces whose bounds, in the shape's own coordinates, pass `test`.
    fn pieces<'a>(&'a self, test: impl Fn(Aabb) -> bool + 'a) -> impl Iterator<Item = usize> + 'a {
        match &self.index {
            Some(index) => Either::Left(index.select(test)),
            None => Either::Right((0..piece_count(self.shape)).filter(move |&i| test(piece_bounds(self.shape, i)))),
        }
    }

    fn pieces_in(&self, bounds: Aabb) -> impl Iterator<Item = usize> + '_ {
        let local = bounds.moved(-self.offset);
        // The index is generous by a millimetre, which is more than touching solids overlap by.
        let is_near = move |&piece: &usize| self.index.is_none() || piece_bounds(self.shape, piece).meets(local);
        self.pieces(move |piece| piece.meets(local)).filter(is_near)
    }

    /// Whether it may have material in `bounds`. A mesh's triangles cannot tell, so it may anywhere.
    pub fn reaches(&self, bounds: Aabb) -> bool {
        self.bounds().meets(bounds) && (self.shape.prisms().is_empty() || self.pieces_in(bounds).next().is_some())
    }

    fn facets(&self, piece: usize) -> impl Iterator<Item = Facet> + '_ {
        let faces = match self.shape.prisms().get(piece) {
            Some(prism) => Either::Left(prism.faces().map(|(plane, ring)| (plane.normal, ring))),
            None => {
                let corners = triangle(self.shape, piece);
                Either::Right(std::iter::once((triangle_normal(corners), SmallVec::from_slice(&corners))))
            }
        };
        faces.filter(|(normal, _)| *normal != DVec3::ZERO).map(|(normal, mut ring)| {
            ring.iter_mut().for_each(|point| *point += self.offset);
            Facet { plane: Plane::through(ring[0], normal), ring }
        })
    }

    /// An open mesh holds the points that it surrounds on at least four of six sides, whichever way
    /// its triangles face.
    pub fn contains(&self, point: DVec3) -> bool {
        let point = point - self.offset;
        let crossings = |ray: DVec3| {
            let per_metre = ray.recip();
            let crossed = self.pieces(move |bounds| ray_meets(point, per_metre, bounds));
            crossed.map(|piece| crossing(point, ray, triangle(self.shape, piece))).sum::<i32>()
        };
        if !self.shape.bounds().contains(point) {
            false
        } else if !self.shape.prisms().is_empty() {
            self.pieces(|bounds| bounds.contains(point)).any(|piece| self.shape.prisms()[piece].contains(point))
        } else if self.is_closed {
            crossings(RAYS[0]) != 0
        } else {
            RAYS.iter().flat_map(|&ray| [ray, -ray]).filter(|&ray| crossings(ray) % 2 == 0).nth(2).is_none()
        }
    }

    /// The lowest height above `point` at which it has a surface, looking no further than `reach`.
    pub fn soffit(&self, point: DVec3, reach: f64) -> Option<f64> {
        let plumb = Aabb { min: point, max: point + DVec3::Z * reach };
        let covers = |facet: &Facet| {
            let turn = |(from, to): (DVec3, DVec3)| (to - from).truncate().perp_dot((point - from).truncate());
            facet.plane.normal.z < -0.01 && facet.edges().all(|edge| turn(edge) <= 0.0)
        };
        let facets = self.pieces_in(plumb).flat_map(|piece| self.facets(piece)).filter(covers);
        let heights = facets.map(|facet| -facet.plane.height(point) / facet.plane.normal.z);
        heights.filter(|height| (0.0..=reach).contains(height)).min_by(f64::total_cmp)
    }
}

fn ray_meets(from: DVec3, per_metre: DVec3, bounds: Aabb) -> bool {
    let (low, high) = ((bounds.min - from) * per_metre, (bounds.max - from) * per_metre);
    low.min(high).max_element().max(0.0) <= low.max(high).min_element() + 1e-9
}

/// 1 if the ray from `from` leaves through the triangle, -1 if it enters, and otherwise 0.
fn crossing(from: DVec3, ray: DVec3, corners: Triangle) -> i32 {
    let [a, b, c] = corners.map(|corner| corner - from);
    let turns = [a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal.dot(ray));
    let volume = a.dot(b.cross(c));
    if volume > 0.0 && turns.iter().all(|&turn| turn >= 0.0) {
        1
    } else if volume < 0.0 && turns.iter().all(|&turn| turn <= 0.0) {
        -1
    } else {
        0
    }
}

/// Lumps that may touch or overlap each other.
pub struct Body<'a>(pub SmallVec<[Lump<'a>; 2]>);

impl Body<'_> {
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.0.iter().map(Lump::bounds))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.0.iter().any(|lump| lump.contains(point))
    }

    /// Every face whose bounds meet `bounds`. Some may lie inside the body, between its pieces.
    pub fn facets_in(&self, bounds: Aabb) -> impl Iterator<Item = Facet> + '_ {
        let near = self.0.iter().filter(move |lump| lump.bounds().meets(bounds));
        near.flat_map(move |lump| lump.pieces_in(bounds).flat_map(|piece| lump.facets(piece)))
    }
}
