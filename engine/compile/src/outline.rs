//! Outlines as authors give them: whether they are sound, and which edge is on which side.

use modeller_geometry::tolerance::{LINEAR, PARALLEL};
use modeller_geometry::{DVec2, Polygon, Region, Segment, ring_edges, signed_area};
use modeller_language::{Compass, Lines, Position};
use modeller_model::{Code, Finding};

use crate::fault::Fault;
use crate::index::Index;
use crate::maker::{Item, Maker};

/// Metres. Ends and edges that an author puts this close are meant to meet.
pub const MEET: f64 = 2e-3;

/// Metres that a thing may overrun its place and still be flush.
pub const FLUSH: f64 = 1e-4;

/// Metres. Faces that are further apart than this are not of one wall.
pub const THICKEST_WALL: f64 = 1.5;

/// An item's outline. `None` if it has none, or if it is unsound, which adds a fault.
pub fn polygon(maker: Maker<'_>, item: &Item, faults: &mut Vec<Fault>) -> Option<Polygon> {
    let outline = item.entity.outline()?;
    let mut polygon = Polygon::new(outline.outer(maker.lines()));
    polygon.holes = outline.holes(maker.lines()).into_iter().map(|hole| Polygon::new(hole).outer).collect();
    polygon.holes.iter_mut().for_each(|hole| hole.reverse());
    let is_rect = outline.field() == "rect";
    let (field, problem, hint, at) = match flaw(&polygon, is_rect) {
        None => return Some(polygon),
        Some(Flaw::NoArea(0)) if is_rect => {
            ("rect", "has no area", "give two corners that differ in both X and Y", None)
        }
        Some(Flaw::NoArea(0)) => ("ring", "has no area", "give three or more points that are not in a line", None),
        Some(Flaw::NoArea(_)) => ("holes", "has a hole with no area", "give each hole a width and a length", None),
        Some(Flaw::Crossing(0, at)) => {
            (outline.field(), "crosses or touches itself", "list the points in order round the edge", Some(at))
        }
        Some(Flaw::Crossing(_, at) | Flaw::Stray(at)) => (
            "holes",
            "has a hole that is not clear inside it",
            "keep each hole inside the outline and apart from the others; draw a notch as part of the `ring`",
            Some(at),
        ),
    };
    let message = format!("the outline of {} `{}` {problem}", item.entity.name(), item.id);
    let finding = Finding::new(Code::BadOutline, &item.id, message, hint).field(field);
    faults.push(at.into_iter().fold(finding, |finding, at| finding.at(at.extend(maker.floor()))).into());
    None
}

/// A ring is known by its place: the outer one is 0.
enum Flaw {
    NoArea(usize),
    Crossing(usize, DVec2),
    Stray(DVec2),
}

fn flaw(polygon: &Polygon, is_rect: bool) -> Option<Flaw> {
    let is_flat = |ring: &[DVec2]| {
        ring.len() < 3 || ring.iter().all(|&point| Segment::new(ring[0], ring[1]).aside(point).abs() < MEET)
    };
    if let Some(ring) = polygon.rings().position(is_flat) {
        return Some(Flaw::NoArea(ring));
    } else if is_rect && polygon.holes.is_empty() {
        return None;
    }
    let numbered = polygon.rings().enumerate().flat_map(|(number, ring)| {
        ring_edges(ring).enumerate().map(move |(place, edge)| (number, place, ring.len(), edge))
    });
    let edges: Vec<_> = numbered.collect();
    let index = Index::new(edges.iter().map(|edge| edge.3.bounds()));
    for (i, &(ring, place, count, edge)) in edges.iter().enumerate() {
        for j in index.near(edge.bounds().grown(FLUSH)).into_iter().filter(|&j| j < i) {
            let (other_ring, other_place, _, other) = edges[j];
            let adjoins = ring == other_ring && [1, count - 1].contains(&(place - other_place));
            if let Some(at) = contact(edge, other, adjoins) {
                return Some(Flaw::Crossing(ring, at));
            }
        }
    }
    let outer = Polygon::new(polygon.outer.clone());
    let holes: Vec<Polygon> = polygon.holes.iter().map(|hole| Polygon::new(hole.clone())).collect();
    let index = Index::new(holes.iter().map(Polygon::bounds));
    holes.iter().enumerate().find_map(|(i, hole)| {
        let point = hole.outer[0];
        let nested = index.around(point, 0.0).into_iter().any(|j| j != i && holes[j].contains(point));
        (nested || !outer.contains(point)).then_some(Flaw::Stray(point))
    })
}

/// Where two edges meet, apart from the corner that adjoining ones share.
fn contact(a: Segment, b: Segment, adjoins: bool) -> Option<DVec2> {
    let is_shared = |point: DVec2| adjoins && [a.from, a.to].contains(&point) && [b.from, b.to].contains(&point);
    let ends = [(a.from, b), (a.to, b), (b.from, a), (b.to, a)];
    let touch = ends.into_iter().find(|&(point, edge)| !is_shared(point) && edge.distance(point) < LINEAR);
    let inside = |fraction: f64| !adjoins && (0.0..=1.0).contains(&fraction);
    let crossing = || a.crossing(b).filter(|&(s, t)| inside(s) && inside(t)).map(|(s, _)| a.from.lerp(a.to, s));
    touch.map(|touch| touch.0).or_else(crossing)
}

/// The same region without the hairline spikes and needless corners that rounding leaves.
pub fn tidy(mut region: Region) -> Region {
    let tidy_ring = |ring: &mut Vec<DVec2>| {
        let mut kept: Vec<DVec2> = Vec::with_capacity(ring.len());
        let is_needless = |[a, b, c]: [DVec2; 3]| {
            (b - a).perp_dot(c - b).abs() <= FLUSH * a.distance(b).max(b.distance(c)).max(a.distance(c))
        };
        for &point in ring.iter() {
            while let [.., a, b] = kept[..]
                && is_needless([a, b, point])
            {
                kept.pop();
            }
            kept.push(point);
        }
        while let [first, second, .., before, last] = kept[..] {
            if is_needless([before, last, first]) {
                kept.pop();
            } else if is_needless([last, first, second]) {
                kept.remove(0);
            } else {
                break;
            }
        }
        *ring = kept;
        ring.len() > 2 && signed_area(ring).abs() > FLUSH * ring_edges(ring).map(Segment::length).sum::<f64>()
    };
    region.polygons.retain_mut(|polygon| {
        polygon.holes.retain_mut(tidy_ring);
        tidy_ring(&mut polygon.outer)
    });
    region
}

pub fn are_parallel(a: DVec2, b: DVec2) -> bool {
    a.perp_dot(b).abs() < PARALLEL
}

/// The unit vector that points out of the area on an edge's left.
pub fn outward(edge: Segment) -> DVec2 {
    -edge.direction().perp()
}

/// An edge moved to its left.
pub fn shifted(edge: Segment, by: f64) -> Segment {
    let step = edge.direction().perp() * by;
    Segment::new(edge.from + step, edge.to + step)
}

/// The piece of a line between two distances from its start.
pub fn stretch(line: Segment, [from, to]: [f64; 2]) -> Segment {
    let direction = line.direction();
    Segment::new(line.from + direction * from, line.from + direction * to)
}

/// Where two lines cross.
pub fn crossing(a: Segment, b: Segment) -> Option<DVec2> {
    a.crossing(b).map(|(fraction, _)| a.from + (a.to - a.from) * fraction)
}

/// The stretch of `edge` that a parallel `other` runs beside, at most `reach` away.
pub fn beside(edge: Segment, other: Segment, reach: f64) -> Option<[f64; 2]> {
    let (direction, length) = (edge.direction(), edge.length());
    let (from, to) = (direction.dot(other.from - edge.from), direction.dot(other.to - edge.from));
    let span = [from.min(to).max(0.0), from.max(to).min(length)];
    let near = || other.aside(edge.from + direction * span[0].midpoint(span[1])).abs() <= reach;
    (span[1] - span[0] > MEET && are_parallel(direction, other.direction()) && near()).then_some(span)
}

/// The edges that face a side about as squarely as any does. A grid reference may choose any within 45°.
pub fn edges_on(polygon: &Polygon, side: Compass, positions: &[Position]) -> Vec<Segment> {
    const NEARLY: f64 = 0.03;
    let facing = |edge: &Segment| outward(*edge).dot(side.vector());
    let nearly = polygon.edges().map(|edge| facing(&edge)).fold(0.0, f64::max) - NEARLY;
    let is_on_grid = positions.iter().any(Position::is_on_grid);
    let least = if is_on_grid { nearly.min(std::f64::consts::FRAC_1_SQRT_2 - PARALLEL) } else { nearly };
    polygon.edges().filter(|edge| facing(edge) > least).collect()
}

/// The edge that a grid reference falls on, else the longest, else the west- or southmost.
pub fn chosen(edges: &[Segment], position: Option<(&Position, &Lines)>) -> Option<Segment> {
    let rank = |edge: &Segment| {
        let along =
            position.filter(|(at, _)| at.is_on_grid()).and_then(|(at, lines)| at.along(*edge, [0.0; 2], 0.0, lines));
        let falls_on = along.is_some_and(|along| (-FLUSH..=edge.length() + FLUSH).contains(&along));
        let whole = |metres: f64| (metres / FLUSH).round() as i64;
        (!falls_on, -whole(edge.length()), whole(edge.middle().x), whole(edge.middle().y))
    };
    match edges {
        [only] => Some(*only),
        _ => edges.iter().copied().min_by_key(rank),
    }
}
