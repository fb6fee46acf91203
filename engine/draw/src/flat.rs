//! Small operations on lines and rings in the plane of a drawing.

use modeller_geometry::{Aabb, DVec2, Polygon, Rect, Region, Segment, ring_edges, signed_area};

use crate::drawing::segments;

/// Fractions of a line, from its start.
pub(crate) type Stretch = (f64, f64);

/// The part of a stretch where a height that runs from `from` to `to` is not above zero.
pub(crate) fn stretch_under(from: f64, to: f64, (start, end): Stretch) -> Option<Stretch> {
    let crossing = || from / (from - to);
    let (start, end) = match (from > 0.0, to > 0.0) {
        (true, true) => return None,
        (true, false) => (start.max(crossing()), end),
        (false, true) => (start, end.min(crossing())),
        (false, false) => (start, end),
    };
    (start < end).then_some((start, end))
}

/// The part of a line that is inside a convex anticlockwise ring.
pub(crate) fn stretch_inside(line: Segment, ring: &[DVec2]) -> Option<Stretch> {
    ring_edges(ring).try_fold((0.0, 1.0), |stretch, edge| {
        let outside = |point: DVec2| (point - edge.from).perp_dot(edge.to - edge.from);
        stretch_under(outside(line.from), outside(line.to), stretch)
    })
}

/// What some stretches leave of a whole line, in order.
pub(crate) fn gaps(mut taken: Vec<Stretch>) -> Vec<Stretch> {
    taken.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut gaps, mut reach) = (Vec::new(), 0.0);
    for (start, end) in taken.into_iter().chain([(1.0, 1.0)]) {
        if start > reach {
            gaps.push((reach, start));
        }
        reach = f64::max(reach, end);
    }
    gaps
}

/// The paths that are left when only some stretches of each side are kept.
pub(crate) fn kept(path: &[DVec2], stretches: impl Fn(Segment) -> Vec<Stretch>) -> Vec<Vec<DVec2>> {
    let mut paths: Vec<Vec<DVec2>> = Vec::new();
    let mut is_joined = false;
    for line in segments(path) {
        let kept = stretches(line);
        for &stretch in &kept {
            let Segment { from, to } = part(line, stretch);
            match paths.last_mut() {
                Some(last) if is_joined && stretch.0 == 0.0 => last.push(to),
                _ => paths.push(vec![from, to]),
            }
        }
        is_joined = kept.last().is_some_and(|stretch| stretch.1 == 1.0);
    }
    paths
}

pub(crate) fn part(line: Segment, (start, end): Stretch) -> Segment {
    Segment::new(line.from.lerp(line.to, start), line.from.lerp(line.to, end))
}

/// The union of anticlockwise rings.
pub(crate) fn united(rings: &[Vec<DVec2>]) -> Region {
    match rings {
        [] => Region::default(),
        [ring] => Polygon::new(ring.clone()).into(),
        _ => Region::from_rings(rings),
    }
}

/// The union of regions, with the hairline cracks between them closed.
pub(crate) fn fused<'a>(regions: impl IntoIterator<Item = &'a Region>) -> Region {
    bridged(regions, 1e-3)
}

/// The union of regions, with the gaps up to so many metres between them closed.
pub(crate) fn bridged<'a>(regions: impl IntoIterator<Item = &'a Region>, gap: f64) -> Region {
    let grown = Region::from_rings(regions.into_iter().flat_map(Region::rings).map(|ring| nudged(ring, gap / 2.0)));
    let shrunk = |polygon: &Polygon| Polygon {
        outer: nudged(&tidied(&polygon.outer, 3.0 * gap), -gap / 2.0),
        holes: polygon.holes.iter().map(|hole| nudged(&tidied(hole, 3.0 * gap), -gap / 2.0)).collect(),
    };
    Region { polygons: grown.polygons.iter().map(shrunk).filter(|polygon| signed_area(&polygon.outer) > 0.0).collect() }
}

/// A ring without the spikes and steps, smaller than `least`, that nudged corners leave.
fn tidied(ring: &[DVec2], least: f64) -> Vec<DVec2> {
    let long: Vec<(usize, Segment)> = ring_edges(ring).enumerate().filter(|(_, edge)| edge.length() > least).collect();
    if long.len() < 3 {
        return ring.to_vec();
    }
    let mut tidy = Vec::with_capacity(long.len());
    for (&(i, before), &(j, after)) in long.iter().zip(long.iter().cycle().skip(1)) {
        let between = (1..=(j + ring.len() - i) % ring.len()).map(|step| ring[(i + step) % ring.len()]);
        let corner = before.crossing(after).map(|(at, _)| before.from.lerp(before.to, at));
        let is_slight = between.clone().all(|point| point.distance(before.to) < least);
        match corner.filter(|corner| corner.distance(before.to) < least) {
            Some(corner) if is_slight => tidy.push(corner),
            None if is_slight
                && before.aside(after.to).abs() < least / 30.0
                && before.along(after.to) > before.length() => {}
            _ => tidy.extend(between),
        }
    }
    if tidy.len() < 3 { ring.to_vec() } else { tidy }
}

/// A ring with each side moved a very little to its right.
fn nudged(ring: &[DVec2], by: f64) -> Vec<DVec2> {
    let out: Vec<DVec2> = ring_edges(ring).map(|edge| -edge.direction().perp()).collect();
    let corner = |i: usize| {
        let (before, after) = (out[(i + ring.len() - 1) % ring.len()], out[i]);
        ring[i] + (before + after) * by / (1.0 + before.dot(after)).max(0.1)
    };
    (0..ring.len()).map(corner).collect()
}

/// A direction or its opposite: the one that lettering reads along from the bottom or the right.
pub(crate) fn readable(direction: DVec2) -> DVec2 {
    if direction.dot(DVec2::new(1.0, 1e-3)) < 0.0 { -direction } else { direction }
}

pub(crate) fn rect_at(centre: DVec2, size: DVec2) -> Rect {
    Rect { min: centre - size / 2.0, max: centre + size / 2.0 }
}

pub(crate) fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.contains(inner.min) && outer.contains(inner.max)
}

/// A rectangle as a box with no height, for a [`crate::hidden::Tree`].
pub(crate) fn boxed(rect: Rect) -> Aabb {
    Aabb { min: rect.min.extend(0.0), max: rect.max.extend(0.0) }
}

/// Moves ordered positions as little as possible so that they are `gap` apart.
pub(crate) fn spread(positions: &[f64], gap: f64) -> Vec<f64> {
    // Each crowd is the mean place of its first member, and how many it holds.
    let mut crowds: Vec<(f64, f64)> = Vec::new();
    for &position in positions {
        let (mut first, mut count) = (position, 1.0);
        while let Some((before, more)) = crowds.pop_if(|(before, more)| *before + *more * gap > first) {
            first = (before * more + (first - more * gap) * count) / (more + count);
            count += more;
        }
        crowds.push((first, count));
    }
    crowds.into_iter().flat_map(|(first, count)| (0..count as usize).map(move |i| first + i as f64 * gap)).collect()
}

#[cfg(test)]
mod tests {
    use modeller_geometry::dvec2;

    use super::*;

    #[test]
    fn walls_with_a_crack_between_fuse_at_their_true_size() {
        let wall = |from: f64, to: f64| Region::from(Rect { min: dvec2(from, 0.0), max: dvec2(to, 0.3) });
        let whole = fused(&[wall(0.0, 2.0), wall(2.0004, 5.0)]);
        assert_eq!(whole.polygons.len(), 1);
        assert!((whole.area() - 1.5).abs() < 1e-5, "{}", whole.area());
    }

    #[test]
    fn mitred_walls_fuse_with_one_point_at_each_corner() {
        let [outer, inner] = [0.0, -0.3].map(|by| Rect { min: DVec2::ZERO, max: dvec2(8.0, 6.0) }.grown(by).corners());
        let wall = |i: usize| Region::from(Polygon::new([outer[i], outer[(i + 1) % 4], inner[(i + 1) % 4], inner[i]]));
        let whole = fused(&[0, 1, 2, 3].map(wall));
        assert_eq!(whole.rings().map(<[_]>::len).collect::<Vec<_>>(), [4, 4]);
        assert!((whole.area() - (48.0 - 7.4 * 5.4)).abs() < 1e-4, "{}", whole.area());
    }

    #[test]
    fn spread_positions_keep_their_order_and_their_gap() {
        assert_eq!(spread(&[0.0, 10.0, 11.0, 30.0], 4.0), [0.0, 8.5, 12.5, 30.0]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut wanted: Vec<f64> = (0..random.usize(1..20)).map(|_| random.f64() * 50.0).collect();
            wanted.sort_by(f64::total_cmp);
            let placed = spread(&wanted, 4.0);
            assert!(placed.windows(2).all(|pair| pair[1] - pair[0] > 4.0 - 1e-9));
            assert!((placed.iter().sum::<f64>() - wanted.iter().sum::<f64>()).abs() < 1e-6);
        }
    }
}
