//! Leaves for a tree or hedge that is modelled as a plain lump.

use modeller_geometry::{DVec3, Degrees, Mesh, Triangle, dvec3};

/// A shape with more triangles than this has whatever leaves its author wanted.
const PLAIN: usize = 800;

/// How many times over the leaves could cover the lump.
const DENSITY: f64 = 3.0;

/// A smaller core, with about `count` leaves in clumps all over it. Nothing leaves the lump's box.
pub fn leafy(lump: &Mesh, count: usize) -> Option<Mesh> {
    let (bounds, area) = (lump.bounds(), lump.area());
    let depth = 0.17 * bounds.size().min_element();
    if lump.triangles.len() > PLAIN || depth < 0.01 {
        return None;
    }
    // The core keeps its foot, where the trunk or the ground meets it.
    let foot = bounds.centre().with_z(bounds.min.z);
    let shrunk = |point: DVec3| foot + (point - foot) * (1.0 - dvec3(2.0, 2.0, 1.3) * depth / bounds.size());
    let mut triangles: Vec<Triangle> = lump.iter().map(|corners| corners.map(shrunk)).collect();
    let areas = triangles.iter().scan(0.0, |sum, [a, b, c]| {
        *sum += (*b - *a).cross(*c - *a).length() / 2.0;
        Some(*sum)
    });
    let areas: Vec<f64> = areas.collect();
    let core_area = *areas.last()?;
    let clumps = ((0.8 * core_area / (depth * depth)) as usize).clamp(1, count / 12 + 1);
    let leaf = (DENSITY * core_area.min(area) / (1.3 * count as f64)).sqrt().min(depth);
    let mut chance = Chance(lump.triangles.len() as u64);
    let mut middles: Vec<DVec3> = Vec::new();
    for _ in 0..clumps {
        // Of a few places, the farthest from the other clumps leaves no bald patch.
        let places = [(); 8].map(|()| {
            let share = core_area * chance.share();
            let [a, b, c] = triangles[areas.partition_point(|&sum| sum < share).min(areas.len() - 1)];
            let place = a.lerp(b.lerp(c, chance.share()), chance.share().sqrt());
            (middles.iter().map(|other| other.distance_squared(place)).fold(f64::MAX, f64::min), place, [a, b, c])
        });
        let (_, middle, [a, b, c]) = places.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        middles.push(middle);
        let radius = depth * (0.7 + 0.9 * chance.share());
        for _ in 0..count / clumps {
            let out = (chance.way() + (b - a).cross(c - a).normalize_or_zero() * 0.5).normalize_or(DVec3::Z);
            let stalk = (middle + out * radius * (0.55 + 0.45 * chance.share()))
                .clamp(bounds.min + leaf / 2.0, bounds.max - leaf / 2.0);
            let facing = (out + chance.way() * 0.8).normalize_or(DVec3::Z);
            let along = facing.cross(chance.way()).normalize_or(DVec3::X) * leaf;
            let across = facing.cross(along) * 0.8;
            triangles.push(
                [along, across - along / 2.0, -across - along / 2.0]
                    .map(|to| (stalk + to).clamp(bounds.min, bounds.max)),
            );
        }
    }
    Some(Mesh::welded(triangles))
}

/// The same scatter every time.
struct Chance(u64);

impl Chance {
    /// From 0 to 1.
    fn share(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        f64::from((self.0 >> 32) as u32) / f64::from(u32::MAX)
    }

    /// A unit vector.
    fn way(&mut self) -> DVec3 {
        let rise = 2.0 * self.share() - 1.0;
        (Degrees(360.0 * self.share()).direction() * (1.0 - rise * rise).sqrt()).extend(rise)
    }
}
