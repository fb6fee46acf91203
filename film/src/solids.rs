//! What a straight line through the building meets.

use std::sync::{Arc, OnceLock};

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Prism, Triangle};
use modeller_model::{Building, Element, Kind, Part};
use modeller_walk::Index;

/// An element with more facets than this gets an index of its own.
const FEW: usize = 12;

/// A convex piece or a triangle of one part of one element.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    pub element: u32,
    part: u32,
    number: u32,
}

/// One element's, with their index.
type Facets = (Vec<Facet>, Index);

pub struct Solids {
    elements: Vec<Arc<Element>>,
    index: Index,
    facets: Vec<OnceLock<Option<Box<Facets>>>>,
    pub bounds: Aabb,
}

/// Whether a part of an element stops a line.
pub trait Stops: Fn(&Element, &Part) -> bool + Copy {}

impl<F: Fn(&Element, &Part) -> bool + Copy> Stops for F {}

/// What a camera cannot fly through. Doors open for it.
pub fn stops_camera(element: &Element, _: &Part) -> bool {
    !matches!(element.kind, Kind::Door | Kind::Marker)
}

impl Solids {
    pub fn new(building: &Building) -> Self {
        let is_solid = |element: &&Arc<Element>| {
            !matches!(element.kind, Kind::Room | Kind::Opening)
                && !element.parts.is_empty()
                && !element.bounds.is_empty()
        };
        let elements: Vec<Arc<Element>> = building.elements().filter(is_solid).cloned().collect();
        Self {
            index: Index::new(elements.iter().map(|element| element.bounds)),
            facets: elements.iter().map(|_| OnceLock::new()).collect(),
            bounds: Aabb::around(elements.iter().map(|element| element.bounds)),
            elements,
        }
    }

    pub fn element(&self, facet: Facet) -> &Element {
        &self.elements[facet.element as usize]
    }

    /// The first thing between two points, and the fraction of the way at which it is met.
    pub fn first(&self, from: DVec3, to: DVec3, stops: impl Stops) -> Option<(Facet, f64)> {
        let nearest = std::cell::Cell::new(None::<(Facet, f64)>);
        self.index.first(from, to, |element| {
            let hit = self.first_of(element, from, to, stops)?;
            if nearest.get().is_none_or(|nearest| hit.1 < nearest.1) {
                nearest.set(Some(hit));
            }
            Some(hit.1)
        });
        nearest.get()
    }

    /// The first facet of each element between two points that are close together.
    pub fn all(&self, from: DVec3, to: DVec3, stops: impl Stops) -> impl Iterator<Item = (Facet, f64)> {
        self.index.within(Aabb::of([from, to])).filter_map(move |element| self.first_of(element, from, to, stops))
    }

    /// Whether a camera can fly from one point to another with `margin` to spare on each side,
    /// above and below.
    pub fn is_clear(&self, from: DVec3, to: DVec3, margin: f64) -> bool {
        let ahead = (to - from).normalize_or(DVec3::X);
        let aside = ahead.cross(DVec3::Z).normalize_or(DVec3::X) * margin;
        let above = aside.cross(ahead);
        let lines = [DVec3::ZERO, aside, -aside, above, -above];
        lines[..if margin > 0.0 { 5 } else { 1 }]
            .iter()
            .all(|&by| self.first(from + by, to + by, stops_camera).is_none())
    }

    /// Of eight level directions, those in which nothing at all stands, not even a door.
    pub fn ways_out(&self, eye: DVec3) -> Vec<DVec2> {
        let far = self.bounds.union(Aabb::of([eye])).size().length();
        let is_open = |way: &DVec2| {
            self.first(eye, eye + way.extend(0.0) * far, |e: &Element, _: &Part| !e.kind.is_landscape()).is_none()
        };
        (0..8).map(|step| Degrees(45.0 * f64::from(step)).direction()).filter(is_open).collect()
    }

    /// Whether an eye is out of doors, or in a building with no walls.
    pub fn is_in_the_open(&self, eye: DVec3) -> bool {
        self.ways_out(eye).len() >= 3
    }

    /// The fraction of the way between two points at which one facet is met.
    pub fn meets(&self, facet: Facet, from: DVec3, to: DVec3) -> Option<f64> {
        let solid = &self.element(facet).parts[facet.part as usize].solid;
        let (from, way, shape) = (from - solid.offset(), to - from, solid.shape());
        match shape.prisms().get(facet.number as usize) {
            Some(prism) => enters_prism(prism, from, way),
            None => crosses_triangle(shape.mesh().corners(shape.mesh().triangles[facet.number as usize]), from, way),
        }
    }

    fn first_of(&self, element: usize, from: DVec3, to: DVec3, stops: impl Stops) -> Option<(Facet, f64)> {
        let owner = &self.elements[element];
        if !owner.parts.iter().any(|part| stops(owner, part)) {
            return None;
        }
        let hit =
            |facet: Facet| stops(owner, &owner.parts[facet.part as usize]).then(|| self.meets(facet, from, to))?;
        match self.facets[element].get_or_init(|| self.index_of(element)).as_deref() {
            Some((facets, index)) => {
                index.first(from, to, |i| hit(facets[i])).map(|(i, fraction)| (facets[i], fraction))
            }
            None => self
                .facets_of(element)
                .filter_map(|facet| Some((facet, hit(facet)?)))
                .min_by(|a, b| a.1.total_cmp(&b.1)),
        }
    }

    fn facets_of(&self, element: usize) -> impl Iterator<Item = Facet> + '_ {
        (0..).zip(self.elements[element].solids()).flat_map(move |(part, solid)| {
            let count =
                if solid.is_mesh() { solid.shape().mesh().triangles.len() } else { solid.shape().prisms().len() };
            (0..count as u32).map(move |number| Facet { element: element as u32, part, number })
        })
    }

    fn index_of(&self, element: usize) -> Option<Box<Facets>> {
        self.facets_of(element).nth(FEW)?;
        let facets: Vec<Facet> = self.facets_of(element).collect();
        let index = Index::new(facets.iter().map(|facet| {
            let solid = &self.elements[element].parts[facet.part as usize].solid;
            let shape = solid.shape();
            let triangle = || Aabb::of(shape.mesh().corners(shape.mesh().triangles[facet.number as usize]));
            shape.prisms().get(facet.number as usize).map_or_else(triangle, Prism::bounds).moved(solid.offset())
        }));
        Some(Box::new((facets, index)))
    }
}

fn enters_prism(prism: &Prism, from: DVec3, way: DVec3) -> Option<f64> {
    let (mut enters, mut leaves) = (0.0f64, 1.0f64);
    // `depth` is how far inside one face the line starts, and `gain` how much deeper it ends.
    let mut stays = |depth: f64, gain: f64| {
        if gain > 0.0 {
            enters = enters.max(-depth / gain);
        } else if gain < 0.0 {
            leaves = leaves.min(-depth / gain);
        } else if depth < 0.0 {
            return false;
        }
        enters <= leaves
    };
    let (start, across) = (from.truncate(), way.truncate());
    let is_hit =
        stays(from.z - prism.bottom.at(start), way.z - prism.bottom.gradient.dot(across))
            && stays(prism.top.at(start) - from.z, prism.top.gradient.dot(across) - way.z)
            && prism.ring.iter().zip(prism.ring.iter().cycle().skip(1)).all(|(&corner, &next)| {
                stays((next - corner).perp_dot(start - corner), (next - corner).perp_dot(across))
            });
    is_hit.then_some(enters)
}

fn crosses_triangle([a, b, c]: Triangle, from: DVec3, way: DVec3) -> Option<f64> {
    const EDGE: f64 = 1e-9;
    let (first, second, offset) = (b - a, c - a, from - a);
    let (normal, sweep) = (first.cross(second), offset.cross(way));
    let scale = -1.0 / way.dot(normal);
    let (u, v, fraction) = (second.dot(sweep) * scale, -first.dot(sweep) * scale, offset.dot(normal) * scale);
    (u >= -EDGE && v >= -EDGE && u + v <= 1.0 + EDGE && (0.0..=1.0).contains(&fraction)).then_some(fraction)
}

#[cfg(test)]
mod tests {
    use modeller_geometry::{Slope, Solid, dvec2, dvec3};

    use super::*;

    #[test]
    fn a_line_enters_a_prism_where_it_first_crosses_the_prism_s_surface() {
        let ring = [dvec2(0.0, 0.0), dvec2(2.0, 0.3), dvec2(1.6, 2.0), dvec2(-0.2, 1.4)];
        let prism = Prism::new(&ring, Slope::level(0.0), Slope::through(DVec3::Z, dvec2(0.4, 0.1))).unwrap();
        let surface: Vec<Triangle> = Solid::from_prisms([prism.clone()]).triangles().collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || dvec3(random.f64(), random.f64(), random.f64()) * 6.0 - 2.0;
        let mut hits = 0;
        for (from, to) in (0..2000).map(|_| (point(), point())).filter(|line| !prism.contains(line.0)) {
            let crossed =
                surface.iter().filter_map(|&triangle| crosses_triangle(triangle, from, to - from)).reduce(f64::min);
            let entered = enters_prism(&prism, from, to - from);
            assert!((crossed.unwrap_or(2.0) - entered.unwrap_or(2.0)).abs() < 1e-6, "{from} to {to}");
            hits += usize::from(entered.is_some());
        }
        assert!(hits > 100);
    }
}
