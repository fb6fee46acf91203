//! Courses, boards and seams, worked out for each pixel so that they are sharp near by and fade,
//! without shimmer, far away.

use modeller_geometry::Plane;
use modeller_model::Pattern;

use crate::raster::{Affine, Facet, Lanes, Lens};

/// How a material's units are laid.
struct Bond {
    /// Whether the courses run up the face.
    upright: bool,
    /// Metres from joint to joint: across a course, and along it.
    unit: [f32; 2],
    /// The width of those joints.
    joint: [f32; 2],
    /// The share of a unit by which each course starts after the one before.
    lap: f32,
    /// How much lighter a joint is.
    joint_tone: f32,
    /// How much units differ in tone.
    variety: f32,
}

impl Bond {
    fn of(pattern: Pattern) -> Option<&'static Self> {
        macro_rules! bond {
            ($upright:expr, $unit:expr, $joint:expr, $lap:expr, $tone:expr, $variety:expr) => {
                Some(&Bond {
                    upright: $upright,
                    unit: $unit,
                    joint: $joint,
                    lap: $lap,
                    joint_tone: $tone,
                    variety: $variety,
                })
            };
        }
        match pattern {
            Pattern::Plain => None,
            Pattern::Brick => bond!(false, [0.075, 0.225], [0.01, 0.01], 0.5, 0.15, 0.13),
            Pattern::Stone => bond!(false, [0.25, 0.55], [0.012, 0.012], 0.37, -0.22, 0.11),
            Pattern::Boards => bond!(false, [0.15, 2.4], [0.007, 0.004], 0.37, -0.26, 0.1),
            Pattern::Seams => bond!(true, [0.4, 1e3], [0.022, 0.0], 0.0, -0.3, 0.04),
            Pattern::Tiles => bond!(false, [0.25, 0.3], [0.028, 0.008], 0.5, -0.3, 0.11),
            Pattern::Flags => bond!(false, [0.6, 0.6], [0.01, 0.01], 0.0, -0.2, 0.045),
        }
    }
}

/// A pattern on one face.
#[derive(Clone, Copy)]
pub struct Courses {
    bond: &'static Bond,
    /// Across and along the courses, in units: where the eye is, and the step along a pixel's ray.
    axes: [(f32, Affine); 2],
    nearness: Affine,
}

impl Courses {
    pub fn new(pattern: Pattern, facet: &Facet, lens: &Lens) -> Option<Self> {
        let bond = Bond::of(pattern)?;
        let normal = facet.normal.as_dvec3();
        let normal = if normal.z.abs() > 0.999 { modeller_geometry::DVec3::Z } else { normal };
        let [level, up] = Plane { normal, distance: 0.0 }.axes();
        let axes = if bond.upright { [level, up] } else { [up, level] };
        let axes = [0, 1].map(|i| {
            let axis = axes[i] / f64::from(bond.unit[i]);
            (axis.dot(lens.origin) as f32, lens.ray_along(axis.as_vec3()))
        });
        Some(Self { bond, axes, nearness: facet.nearness })
    }

    /// What to multiply the colour by.
    #[inline(always)]
    pub fn tone(&self, x: Lanes, y: Lanes, depth: Lanes) -> Lanes {
        let bond = self.bond;
        let (across, blur_across) = self.coordinate(0, x, y, depth);
        let (along, blur_along) = self.coordinate(1, x, y, depth);
        let course = (across - 0.5).round();
        let along = along + course * bond.lap;
        let (bed, clear) = joint(across, blur_across, bond.joint[0] / bond.unit[0]);
        let (head, _) = joint(along, blur_along.max(blur_across * 0.5), bond.joint[1] / bond.unit[1]);
        let seed = course * 0.618_034 + (along - 0.5).round() * 0.754_877_7;
        let seed = seed - seed.round();
        let chance = seed * (seed + 1.7) * 61.3;
        let variety = (chance - chance.round()) * bond.variety * clear.max(0.6 - blur_across * 0.4);
        (1.0 + variety).mix(1.0 + bond.joint_tone, bed + head - bed * head)
    }

    /// A coordinate in units, and how many units a pixel spans.
    #[inline(always)]
    fn coordinate(&self, axis: usize, x: Lanes, y: Lanes, depth: Lanes) -> (Lanes, Lanes) {
        let (eye, ray) = self.axes[axis];
        let from_eye = ray.over(x, y) * depth;
        let blur =
            (ray.across - from_eye * self.nearness.across).abs() + (ray.down - from_eye * self.nearness.down).abs();
        ((eye + from_eye).clamp(-4e6, 4e6), (blur * depth).clamp(1e-4, 1e4))
    }
}

/// The share of a pixel that the joints at whole numbers cover, and how clearly they can be told apart.
#[inline(always)]
fn joint(place: Lanes, blur: Lanes, width: f32) -> (Lanes, Lanes) {
    let distance = (place - place.round()).abs();
    let covered = ((distance + blur * 0.6).min(width / 2.0) - (distance - blur * 0.6).max(-width / 2.0)).max(0.0);
    let clear = (1.8 - blur * 4.0).clamp(0.0, 1.0);
    (Lanes::from(width).mix(covered / (blur * 1.2), clear), clear)
}
