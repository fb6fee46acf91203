//! Booleans on convex rings and prisms. Every joint in a building is one body carved by another.

use modeller_geometry::tolerance::{AREA, LINEAR};
use modeller_geometry::{Aabb, DVec2, Prism, Rect, Region, Segment, Slope, clip_ring, ring_edges, signed_area};
use smallvec::SmallVec;

use crate::index::Indexed;
use crate::outline::tidy;

/// Convex and anticlockwise.
pub type Ring = Vec<DVec2>;

/// Metres above or below everything.
pub const FAR: f64 = 1e6;

/// The least and the greatest.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

pub fn bounds_of(ring: &[DVec2]) -> Rect {
    Rect::of(ring.iter().copied())
}

pub fn plan_of(prism: &Prism) -> Rect {
    bounds_of(&prism.ring)
}

pub fn middle_of(ring: &[DVec2]) -> DVec2 {
    ring.iter().sum::<DVec2>() / ring.len() as f64
}

/// Whether it is more than a sliver that rounding has left.
pub fn has_area(ring: &[DVec2]) -> bool {
    ring.len() > 2 && signed_area(ring) > LINEAR / 2.0 * bounds_of(ring).size().max_element()
}

/// Metres to the left of an edge.
pub fn left_of(edge: Segment) -> impl Fn(DVec2) -> f64 + Copy {
    let normal = edge.direction().perp();
    move |point| normal.dot(point - edge.from)
}

fn sides(ring: &[DVec2]) -> impl Iterator<Item = Segment> {
    ring_edges(ring).filter(|edge| edge.from.distance_squared(edge.to) > LINEAR * LINEAR)
}

/// Most rings are rectangles along the axes, which need no clipping.
fn as_rect(ring: &[DVec2]) -> Option<Rect> {
    let &[a, b, c, d] = ring else { return None };
    let is_square = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| {
        ((a.x - b.x).abs() + (b.y - c.y).abs() + (c.x - d.x).abs() + (d.y - a.y).abs()) < AREA
    };
    (is_square(a, b, c, d) || is_square(b, c, d, a)).then(|| Rect { min: a.min(c), max: a.max(c) })
}

/// What two rings share, unless they only touch.
pub fn common(ring: &[DVec2], other: &[DVec2]) -> Option<Ring> {
    if let (Some(mine), Some(theirs)) = (as_rect(ring), as_rect(other)) {
        let shared =
            if theirs.grown(LINEAR).intersection(mine) == mine { None } else { Some(mine.intersection(theirs)) };
        return (shared.unwrap_or(mine).size().min_element() > LINEAR)
            .then(|| shared.map_or_else(|| ring.to_vec(), |shared| shared.corners().into()));
    }
    let mut kept: Option<Ring> = None;
    for depth in sides(other).map(left_of) {
        let now = kept.as_deref().unwrap_or(ring);
        let [least, most] = extent(now.iter().map(|&point| depth(point)));
        if most <= LINEAR {
            return None;
        } else if least < -LINEAR {
            kept = Some(clip_ring(now, depth));
        }
    }
    Some(kept.unwrap_or_else(|| ring.to_vec())).filter(|ring| has_area(ring))
}

/// What is left of a ring outside a cutter that overlaps it.
pub fn remainder(ring: &[DVec2], cutter: &[DVec2]) -> Vec<Ring> {
    let crosses = |edge: &Segment| extent(ring.iter().copied().map(left_of(*edge)))[0] < -LINEAR;
    let mut cuts: SmallVec<[Segment; 4]> = sides(cutter).filter(crosses).collect();
    if cuts.len() > 1 {
        // Cutting across a long piece first leaves its length in one piece.
        let longest = ring_edges(ring).max_by(|a, b| a.length().total_cmp(&b.length()));
        let along = longest.map_or(DVec2::X, Segment::direction);
        cuts.sort_by_key(|cut| (cut.direction().dot(along).abs() * 100.0) as u8);
    }
    let (mut rest, mut outside) = (ring.to_vec(), Vec::new());
    for depth in cuts.into_iter().map(left_of) {
        if rest.iter().any(|&point| depth(point) < -LINEAR) {
            outside.push(clip_ring(&rest, |point| -depth(point)));
            rest = clip_ring(&rest, depth);
        }
    }
    outside.retain(|ring| has_area(ring));
    outside
}

/// The parts of a ring where each of two slopes is the lower, with the lower and then the higher.
fn ordered(ring: &[DVec2], [a, b]: [Slope; 2], mut each: impl FnMut(&[DVec2], [Slope; 2])) {
    let gap = |point: DVec2| b.at(point) - a.at(point);
    let [least, most] = extent(ring.iter().map(|&point| gap(point)));
    if least >= -LINEAR {
        each(ring, [a, b]);
    } else if most <= LINEAR {
        each(ring, [b, a]);
    } else {
        each(&clip_ring(ring, gap), [a, b]);
        each(&clip_ring(ring, |point| -gap(point)), [b, a]);
    }
}

/// Adds what lies over a ring, above both of `bottoms` and below both of `tops`.
pub fn between(ring: &[DVec2], bottoms: [Slope; 2], tops: [Slope; 2], body: &mut Vec<Prism>) {
    ordered(ring, bottoms, |ring, [_, bottom]| {
        ordered(ring, tops, |ring, [top, _]| body.extend(Prism::new(ring, bottom, top).filter(|p| has_area(&p.ring))));
    });
}

/// The plan over which two prisms overlap, unless one is wholly above the other there.
fn meeting(prism: &Prism, other: &Prism) -> Option<Ring> {
    let below = |ring: &[DVec2], low: Slope, high: Slope| ring.iter().any(|&p| low.at(p) < high.at(p) - LINEAR);
    common(&prism.ring, &other.ring)
        .filter(|ring| below(ring, other.bottom, prism.top) && below(ring, prism.bottom, other.top))
}

/// The part of a body that is inside a prism.
pub fn within<'a>(body: impl IntoIterator<Item = &'a Prism>, other: &Prism) -> Vec<Prism> {
    let mut shared = Vec::new();
    for prism in body {
        if let Some(ring) = meeting(prism, other) {
            between(&ring, [prism.bottom, other.bottom], [prism.top, other.top], &mut shared);
        }
    }
    shared
}

/// `None` if the cutter takes nothing.
fn cut(prism: &Prism, cutter: &Prism) -> Option<Vec<Prism>> {
    let ring = meeting(prism, cutter)?;
    let beside = remainder(&prism.ring, &cutter.ring);
    let mut left: Vec<Prism> = beside.iter().filter_map(|ring| Prism::new(ring, prism.bottom, prism.top)).collect();
    between(&ring, [prism.bottom; 2], [prism.top, cutter.bottom], &mut left);
    between(&ring, [prism.bottom, cutter.top], [prism.top; 2], &mut left);
    Some(left)
}

pub fn body_bounds(body: &[Prism]) -> Aabb {
    Aabb::around(body.iter().map(Prism::bounds))
}

/// A body less some cutters. Many cutters are swept along it, so a wall's cost follows its openings.
pub fn carve<'a>(body: Vec<Prism>, cutters: impl IntoIterator<Item = &'a Prism>) -> Vec<Prism> {
    const FEW: usize = 8;
    let mut cutters = cutters.into_iter().peekable();
    if cutters.peek().is_none() {
        return body;
    }
    let whole = body_bounds(&body);
    let bounded = cutters.map(|cutter| (cutter.bounds().grown(-LINEAR / 2.0), cutter));
    let mut cutters: SmallVec<[_; FEW]> = bounded.filter(|(bounds, _)| bounds.meets(whole)).collect();
    if cutters.is_empty() {
        return body;
    }
    let (axis, swept) = (usize::from(whole.size().y > whole.size().x), cutters.len() > FEW);
    if swept {
        cutters.sort_by(|a, b| a.0.min[axis].total_cmp(&b.0.min[axis]));
    }
    let mut open: Vec<(Aabb, Prism)> = body.into_iter().map(|prism| (prism.bounds(), prism)).collect();
    let (mut done, mut made) = (Vec::new(), Vec::new());
    for (reach, cutter) in cutters {
        if swept {
            done.extend(open.extract_if(.., |(bounds, _)| bounds.max[axis] < reach.min[axis]).map(|piece| piece.1));
        }
        open.retain(|(bounds, prism)| {
            let left = bounds.meets(reach).then(|| cut(prism, cutter)).flatten();
            left.map(|left| made.extend(left)).is_none()
        });
        open.extend(made.drain(..).map(|prism| (prism.bounds(), prism)));
    }
    done.extend(open.into_iter().map(|piece| piece.1));
    done
}

/// Each body less those before it and some other cutters.
pub fn carve_in_turn(bodies: &[Vec<Prism>], cutters: &[Prism]) -> Vec<Vec<Prism>> {
    let numbered = bodies.iter().zip(1..).flat_map(|(body, turn)| body.iter().map(move |prism| (turn, prism)));
    let all = Indexed::new(cutters.iter().map(|cutter| (0, cutter)).chain(numbered), |(_, prism)| plan_of(prism));
    let carved = |(body, turn): (&Vec<Prism>, usize)| {
        let near = all.near(body_bounds(body).plan().grown(-LINEAR));
        carve(body.clone(), near.take_while(|other| other.0 < turn).map(|other| other.1))
    };
    bodies.iter().zip(1..).map(carved).collect()
}

/// The same body in few pieces, without the splinters that many cuts leave.
pub fn healed(mut body: Vec<Prism>) -> Vec<Prism> {
    let planes = |piece: &Prism| {
        [piece.bottom, piece.top].map(|slope| [slope.z, slope.gradient.x, slope.gradient.y].map(f64::to_bits))
    };
    body.sort_by_key(planes);
    let heal = |alike: &[Prism]| match alike {
        [only] => vec![only.clone()],
        _ => {
            Prism::fill(&tidy(Region::from_rings(alike.iter().map(|piece| &piece.ring))), alike[0].bottom, alike[0].top)
        }
    };
    body.chunk_by(|a, b| planes(a) == planes(b)).flat_map(heal).collect()
}

/// A ring as a prism that reaches above and below everything.
pub fn shaft(ring: &[DVec2]) -> Option<Prism> {
    Prism::upright(ring, -FAR, FAR)
}

/// Shafts that tile a region.
pub fn shafts(region: &Region) -> Vec<Prism> {
    region.convex_pieces().iter().filter_map(|ring| shaft(ring)).collect()
}

/// The stretches of `[from, to]` that no interval covers, leaving out those up to `least` long.
pub fn gaps([from, to]: [f64; 2], covered: impl IntoIterator<Item = [f64; 2]>, least: f64) -> Vec<[f64; 2]> {
    let mut covered: SmallVec<[[f64; 2]; 8]> = covered.into_iter().collect();
    covered.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut free, mut reached) = (Vec::new(), from);
    for [start, end] in covered.into_iter().chain([[to, to]]) {
        if start.min(to) - reached > least {
            free.push([reached, start.min(to)]);
        }
        reached = reached.max(end);
    }
    free
}

#[cfg(test)]
mod tests {
    use modeller_geometry::{Degrees, dvec2, dvec3};

    use super::*;

    fn any_prism(random: &mut fastrand::Rng) -> Prism {
        let mut any = |scale: f64| (random.f64() * 8.0).round() / 8.0 * scale;
        let from = dvec2(any(1.0), any(1.0));
        let ring = Segment::new(from, from + Degrees(any(180.0)).direction() * 2.0).thickened(0.5 + any(1.0));
        let bottom = Slope::through(dvec3(from.x, from.y, any(1.0)), dvec2(any(0.5), 0.0));
        let top = Slope::through(bottom.raised(1.0).over(from), dvec2(0.0, any(0.5)));
        Prism::new(&ring, bottom, top).unwrap()
    }

    #[test]
    fn what_is_carved_away_and_what_is_left_make_the_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        let volume = |body: &[Prism]| body.iter().map(Prism::volume).sum::<f64>();
        for _ in 0..2000 {
            let (body, cutter) = (any_prism(&mut random), any_prism(&mut random));
            let left = carve(vec![body.clone()], [&cutter]);
            assert!((volume(&left) + volume(&within([&body], &cutter)) - body.volume()).abs() < 1e-4);
            assert!(volume(&within(&left, &cutter)) < 1e-4);
        }
    }

    #[test]
    fn gaps_are_what_no_interval_covers() {
        assert_eq!(
            gaps([0.0, 10.0], [[4.0, 6.0], [-1.0, 1.0], [5.0, 5.5], [12.0, 13.0]], 0.0),
            [[1.0, 4.0], [6.0, 10.0]]
        );
    }
}
