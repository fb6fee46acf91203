//! The treads and walking line of a stair or ramp, from the faces that point up.

use std::collections::BTreeMap;

use modeller_geometry::{
    DVec2, DVec3, Polygon, Region, Segment, Triangle, convex_hull, ring_edges, signed_area, triangle_normal,
};
use modeller_model::{Detail, Element, Kind, Stair};

use crate::lite::RecordId;
use crate::read::{Piece, Product};

/// Square metres. A level face smaller than this is a nosing or the top of a post.
const SMALLEST_TREAD: f64 = 0.06;
/// Metres: twice a face's area over its perimeter, which for a long strip is its width.
const NARROWEST_TREAD: f64 = 0.08;
/// Metres. Level faces closer in height than this are one tread.
const LOWEST_RISER: f64 = 0.08;
const HIGHEST_RISER: f64 = 0.3;

struct Tread {
    ring: Vec<DVec2>,
    top: f64,
}

impl Tread {
    fn middle(&self) -> DVec2 {
        let weighted = ring_edges(&self.ring).map(|edge| (edge.middle() * edge.length(), edge.length()));
        let (sum, length) = weighted.fold((DVec2::ZERO, 0.0), |all, edge| (all.0 + edge.0, all.1 + edge.1));
        sum / length
    }

    /// How far it reaches from its middle in a direction.
    fn reach(&self, direction: DVec2) -> f64 {
        let middle = self.middle();
        self.ring.iter().map(|&corner| (corner - middle).dot(direction)).fold(0.0, f64::max)
    }
}

/// Gives the lowest flight of each stair the walk up all its flights and landings.
pub fn add_walks(pieces: &mut [Piece], products: &[&Product]) {
    let mut stairs: BTreeMap<RecordId, Vec<usize>> = BTreeMap::new();
    for (place, product) in products.iter().enumerate() {
        if matches!(product.kind, Kind::Stair | Kind::Ramp) || product.stair.is_some() && product.kind == Kind::Slab {
            stairs.entry(product.stair.unwrap_or(product.record)).or_default().push(place);
        }
    }
    for places in stairs.into_values() {
        let flights = places.iter().copied().filter(|&place| pieces[place].element.kind != Kind::Slab);
        let foot = |place: usize| pieces[place].element.bounds.min.z;
        let Some(first) = flights.min_by(|&a, &b| foot(a).total_cmp(&foot(b))) else { continue };
        let elements: Vec<&Element> = places.iter().map(|&place| &pieces[place].element).collect();
        let found = if pieces[first].element.kind == Kind::Ramp { ramp(&elements) } else { stair(&elements) };
        if let Some(stair) = found {
            pieces[first].element.detail = Detail::Stair(Box::new(stair));
        }
    }
}

/// The plan of some faces, without the strips that are handrails and strings.
fn broad(faces: &[Triangle]) -> Region {
    let plan = Region::from_rings(faces.iter().map(|corners| corners.map(DVec3::truncate)));
    let is_broad = |piece: &Polygon| 2.0 * piece.area() / piece.perimeter() > NARROWEST_TREAD;
    Region { polygons: plan.polygons.into_iter().filter(is_broad).collect() }
}

fn treads(elements: &[&Element]) -> Vec<Tread> {
    let triangles = elements.iter().flat_map(|element| element.triangles());
    let mut level: Vec<Triangle> = triangles.filter(|&corners| triangle_normal(corners).z > 0.999).collect();
    level.sort_by(|a, b| a[0].z.total_cmp(&b[0].z));
    let mut treads: Vec<Tread> = Vec::new();
    for faces in level.chunk_by(|a, b| b[0].z - a[0].z < 0.002) {
        let broad = broad(faces);
        let area = broad.area();
        if area >= SMALLEST_TREAD {
            let top = faces[0][0].z;
            if treads.len() > 1 && treads.last().is_some_and(|below| top - below.top > 2.0 * HIGHEST_RISER) {
                break;
            }
            let tread = Tread { ring: convex_hull(broad.rings().flatten().copied()), top };
            match treads.last_mut().filter(|below| top - below.top < LOWEST_RISER) {
                Some(below) if area > signed_area(&below.ring) / 2.0 => *below = tread,
                Some(_) => {}
                None => treads.push(tread),
            }
        }
    }
    treads
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn stair(elements: &[&Element]) -> Option<Stair> {
    let treads = treads(elements);
    let [first, second, ..] = treads.as_slice() else { return None };
    let [.., before_last, last] = treads.as_slice() else { return None };
    let steps = || treads.windows(2).map(|pair| (&pair[0], &pair[1], Segment::new(pair[0].middle(), pair[1].middle())));
    let riser = median(steps().map(|(low, high, _)| high.top - low.top).collect());
    let going = median(steps().map(|(.., step)| step.length()).collect());
    let width = median(steps().map(|(low, _, step)| 2.0 * low.reach(step.direction().perp())).collect());
    if riser > HIGHEST_RISER || going < 0.1 {
        return None;
    }
    let start = Segment::new(first.middle(), second.middle()).direction();
    let end = Segment::new(before_last.middle(), last.middle()).direction();
    let mut walk = vec![(first.middle() - start * going / 2.0).extend(first.top - riser)];
    walk.extend(treads.iter().map(|tread| tread.middle().extend(tread.top)));
    // The last riser may stand against the floor above with no tread of its own.
    let tops = elements.iter().flat_map(|element| element.solids()).map(|solid| solid.bounds().max.z);
    let top = tops.filter(|&top| top < last.top + 2.0 * riser).fold(last.top, f64::max);
    let has_bare_riser = (riser / 2.0..riser * 1.2).contains(&(top - last.top));
    let arrival = last.top + if has_bare_riser { riser } else { 0.0 };
    walk.push((last.middle() + end * last.reach(end)).extend(arrival));
    let risers = treads.len() as u32 + u32::from(has_bare_riser);
    let treads = treads.into_iter().map(|tread| (tread.ring, tread.top)).collect();
    Some(Stair { risers, riser, going, width, walk, treads, to: None })
}

/// Each flight is walked from the middle of its lowest edge to the middle of its highest.
fn ramp(elements: &[&Element]) -> Option<Stair> {
    let flight = |element: &&Element| {
        let sloping = element.triangles().filter(|&corners| (0.9..0.9999).contains(&triangle_normal(corners).z));
        let is_broad = |&[a, b, c]: &Triangle| {
            (b - a).cross(c - a).length() > 0.2 * a.distance(b).max(b.distance(c)).max(c.distance(a))
        };
        let corners: Vec<DVec3> = sloping.filter(is_broad).flatten().collect();
        let heights = corners.iter().map(|corner| corner.z);
        let ends = [heights.clone().reduce(f64::min)?, heights.reduce(f64::max)?];
        let edge = |z: f64| modeller_geometry::Aabb::of(corners.iter().copied().filter(|c| (c.z - z).abs() < 0.002));
        Some(ends.map(edge))
    };
    let mut flights: Vec<_> = elements.iter().filter_map(flight).collect();
    flights.sort_by(|a, b| a[0].min.z.total_cmp(&b[0].min.z));
    let width = flights.first()?[0].size().length();
    let walk = flights.iter().flatten().map(|edge| edge.centre()).collect();
    Some(Stair { risers: 0, riser: 0.0, going: 0.0, width, walk, treads: Vec::new(), to: None })
}
