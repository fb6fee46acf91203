//! Plan booleans to the millimetre, which is fine enough for walking and quicker than a `Region`'s.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use modeller_geometry::{DVec2, dvec2};
use smallvec::SmallVec;

/// Its inside is on the left.
pub type Ring = SmallVec<[DVec2; 4]>;

const PER_METRE: f64 = 1000.0;

/// The ring moved outwards by `margin`. It may cross itself; what it winds round is the grown shape.
pub fn grown(ring: &[DVec2], margin: f64) -> Ring {
    let sides = (0..ring.len()).filter_map(|i| {
        let along = ring[(i + 1) % ring.len()] - ring[i];
        (along.length_squared() > 1e-10).then(|| (ring[i], along.normalize()))
    });
    let sides: SmallVec<[(DVec2, DVec2); 8]> = sides.collect();
    let mut grown = Ring::new();
    for (i, &(corner, out)) in sides.iter().enumerate() {
        let into = sides[(i + sides.len() - 1) % sides.len()].1;
        let (before, after, straightness) = (-into.perp() * margin, -out.perp() * margin, into.dot(out));
        if into.perp_dot(out) < -1e-9 && straightness < 0.99 {
            grown.extend([corner + before, corner, corner + after]);
        } else if straightness > -0.01 {
            grown.push(corner + (before + after) / (1.0 + straightness));
        } else {
            grown.extend([corner + before + into * margin, corner + after - out * margin]);
        }
    }
    grown
}

/// Connected pieces of plan, each an outer ring and its holes, in whole millimetres from an origin.
pub struct Pieces {
    origin: DVec2,
    pub shapes: Vec<Vec<Vec<IntPoint<i32>>>>,
}

impl Pieces {
    /// What `kept` winds round and `cut` does not, together with whatever `restored` winds round.
    pub fn new(kept: &[Ring], cut: &[Ring], restored: &[Ring]) -> Self {
        let origin = kept.iter().flatten().next().map_or(DVec2::ZERO, |point| point.round());
        let add = |overlay: &mut Overlay<i32>, rings: &[Ring], role: ShapeType| {
            for ring in rings {
                // The clamp keeps absurd input inside the range where the library's integers cannot overflow.
                let snapped = ring
                    .iter()
                    .map(|&p| ((p - origin) * PER_METRE).round().clamp(DVec2::splat(-2e8), DVec2::splat(2e8)));
                overlay.add_path_iter(snapped.map(|point| IntPoint::new(point.x as i32, point.y as i32)), role);
            }
        };
        let mut overlay = Overlay::<i32>::new(4 * (kept.len() + cut.len()));
        add(&mut overlay, kept, ShapeType::Subject);
        add(&mut overlay, cut, ShapeType::Clip);
        let mut shapes = overlay.overlay(OverlayRule::Difference, FillRule::NonZero);
        if !restored.is_empty() {
            overlay.clear();
            overlay.add_source(&shapes, ShapeType::Subject);
            add(&mut overlay, restored, ShapeType::Clip);
            shapes = overlay.overlay(OverlayRule::Union, FillRule::NonZero);
        }
        Self { origin, shapes }
    }

    pub fn metres(&self, x: f64, y: f64) -> DVec2 {
        self.origin + dvec2(x, y) / PER_METRE
    }
}
