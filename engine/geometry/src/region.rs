use glam::{DVec2, dvec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use crate::{Polygon, Rect, Segment, ring_edges, tolerance};

const PER_METRE: f64 = 1.0 / tolerance::SNAP;

/// Any area of plan: polygons that do not overlap. Booleans round to [`tolerance::SNAP`] and drop
/// the slivers that rounding leaves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    pub polygons: Vec<Polygon>,
}

impl From<Polygon> for Region {
    fn from(polygon: Polygon) -> Self {
        Self { polygons: vec![polygon] }
    }
}

impl From<Rect> for Region {
    fn from(rect: Rect) -> Self {
        Polygon::new(rect.corners()).into()
    }
}

impl Region {
    /// What the rings wind round: anticlockwise rings unite, and a clockwise one inside is a hole.
    pub fn from_rings<R: AsRef<[DVec2]>>(rings: impl IntoIterator<Item = R>) -> Self {
        overlay(rings, [[]; 0], OverlayRule::Subject, FillRule::NonZero)
    }

    /// What an odd number of the rings enclose, whichever way each runs.
    pub fn from_rings_even_odd<R: AsRef<[DVec2]>>(rings: impl IntoIterator<Item = R>) -> Self {
        overlay(rings, [[]; 0], OverlayRule::Subject, FillRule::EvenOdd)
    }

    /// Where more of the rings wind anticlockwise than clockwise, and where fewer do.
    pub(crate) fn by_winding(rings: impl IntoIterator<Item = Vec<DVec2>>) -> [Self; 2] {
        let rings = Vec::from_iter(rings);
        [FillRule::Positive, FillRule::Negative].map(|fill| overlay(&rings, [[]; 0], OverlayRule::Subject, fill))
    }

    /// The union of many regions, in one pass.
    pub fn unite<'a>(regions: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::from_rings(regions.into_iter().flat_map(Self::rings))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::unite([self, other])
    }

    pub fn intersection(&self, other: &Self) -> Self {
        if !self.bounds().meets(other.bounds()) {
            return Self::default();
        }
        overlay(self.rings(), other.rings(), OverlayRule::Intersect, FillRule::NonZero)
    }

    pub fn difference(&self, other: &Self) -> Self {
        overlay(self.rings(), other.rings(), OverlayRule::Difference, FillRule::NonZero)
    }

    /// Larger by `distance` all round, or smaller if that is negative. Corners are mitred, and cut
    /// square where the mitre would reach more than three times the distance.
    pub fn offset(&self, distance: f64) -> Self {
        if distance == 0.0 {
            return self.clone();
        }
        let mut band: Vec<Polygon> = Vec::new();
        for ring in self.rings() {
            let edges = ring_edges(ring).filter(|edge| edge.length() > tolerance::SNAP);
            for (edge, next) in edges.clone().zip(edges.cycle().skip(1)) {
                let (out, next_out) = (-edge.direction().perp() * distance, -next.direction().perp() * distance);
                band.push(Polygon::new([edge.from, edge.to, edge.to + out, edge.from + out]));
                if edge.direction().perp_dot(next.direction()) * distance > 0.0 {
                    let reach = (out - next_out).length() / (out + next_out).length().max(tolerance::SNAP);
                    let reach = distance.abs() * if reach > 8f64.sqrt() { 1.0 } else { reach };
                    let tips = [out + edge.direction() * reach, next_out - next.direction() * reach];
                    band.push(Polygon::new([DVec2::ZERO, out, tips[0], tips[1], next_out].map(|p| edge.to + p)));
                }
            }
        }
        let rule = if distance > 0.0 { OverlayRule::Union } else { OverlayRule::Difference };
        overlay(self.rings(), band.iter().map(|piece| &piece.outer), rule, FillRule::NonZero)
    }

    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    pub fn area(&self) -> f64 {
        self.polygons.iter().map(Polygon::area).sum::<f64>() + 0.0
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.polygons.iter().map(Polygon::bounds))
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.polygons.iter().any(|polygon| polygon.contains(point))
    }

    pub fn rings(&self) -> impl Iterator<Item = &[DVec2]> + Clone {
        self.polygons.iter().flat_map(Polygon::rings)
    }

    /// The inside is on the left of each.
    pub fn edges(&self) -> impl Iterator<Item = Segment> + Clone {
        self.polygons.iter().flat_map(Polygon::edges)
    }

    pub fn largest(&self) -> Option<&Polygon> {
        self.polygons.iter().max_by(|a, b| a.area().total_cmp(&b.area()))
    }

    pub fn mapped(&self, map: impl Fn(DVec2) -> DVec2) -> Self {
        Self { polygons: self.polygons.iter().map(|polygon| polygon.mapped(&map)).collect() }
    }

    /// Convex anticlockwise rings that tile the region.
    pub fn convex_pieces(&self) -> Vec<Vec<DVec2>> {
        self.polygons.iter().flat_map(Polygon::convex_pieces).collect()
    }
}

fn overlay<S: AsRef<[DVec2]>, C: AsRef<[DVec2]>>(
    subject: impl IntoIterator<Item = S>,
    clip: impl IntoIterator<Item = C>,
    rule: OverlayRule,
    fill: FillRule,
) -> Region {
    let mut overlay = Overlay::<i64>::new(32);
    subject.into_iter().for_each(|ring| add(&mut overlay, ring.as_ref(), ShapeType::Subject));
    clip.into_iter().for_each(|ring| add(&mut overlay, ring.as_ref(), ShapeType::Clip));
    solve(overlay, rule, fill)
}

fn add(overlay: &mut Overlay<i64>, ring: &[DVec2], role: ShapeType) {
    // The clamp keeps absurd input inside the range where the library's integers cannot overflow.
    let snap = |metres: f64| (metres * PER_METRE).round().clamp(-1e17, 1e17) as i64;
    overlay.add_path_iter(ring.iter().map(|point| IntPoint::new(snap(point.x), snap(point.y))), role);
}

fn solve(mut overlay: Overlay<i64>, rule: OverlayRule, fill: FillRule) -> Region {
    let metres = |ring: &Vec<IntPoint<i64>>| -> Vec<DVec2> {
        ring.iter().map(|point| dvec2(point.x as f64, point.y as f64) / PER_METRE).collect()
    };
    let is_sliver = |ring: &[DVec2]| {
        crate::signed_area(ring).abs() < 2.0 * tolerance::SNAP * ring_edges(ring).map(Segment::length).sum::<f64>()
    };
    let polygon = |shape: &Vec<Vec<IntPoint<i64>>>| {
        let outer = metres(shape.first()?);
        let holes = shape[1..].iter().map(metres).filter(|hole| !is_sliver(hole)).collect();
        (!is_sliver(&outer)).then_some(Polygon { outer, holes })
    };
    Region { polygons: overlay.overlay(rule, fill).iter().filter_map(polygon).collect() }
}
