//! The walls that are there before any partition: those round footprints, and declared ones.

use modeller_geometry::{DVec2, Rect, Segment, ring_edges};
use modeller_language::Compass;

use super::{Edges, FootprintSketch, Run, Sketch, Source};
use crate::carve::gaps;
use crate::index::{Index, Indexed};
use crate::outline::{MEET, beside, crossing, outward, shifted, stretch};

pub fn walls(sketch: &Sketch, sound: &[bool]) -> Vec<Run> {
    let edges = Edges::of(sketch.footprints.iter().map(|footprint| Some(&footprint.outline)), sound);
    let mut outer = Vec::new();
    for (i, footprint) in sketch.footprints.iter().enumerate().filter(|(i, _)| sound[*i]) {
        for ring in footprint.outline.rings() {
            let stretches: Vec<Stretch> = ring_edges(ring).flat_map(|edge| divided(sketch, &edges, i, edge)).collect();
            outer.extend(ring_walls(&stretches, i, footprint.wall));
        }
    }
    let mut declared = sketch.walls.clone();
    let mut runs = glazed(opened(outer, &sketch.separators), &mut declared);
    runs.append(&mut declared);
    runs
}

/// A piece of a footprint's edge, moved onto the centre line of the wall that stands there.
struct Stretch {
    centre: Segment,
    /// Whether that wall is this footprint's own.
    is_own: bool,
}

fn inset(footprint: &FootprintSketch) -> f64 {
    if footprint.is_inside { footprint.wall / 2.0 } else { 0.0 }
}

/// An edge, divided where senior footprints share it.
fn divided(sketch: &Sketch, edges: &Edges, footprint: usize, edge: Segment) -> Vec<Stretch> {
    let mine = &sketch.footprints[footprint];
    let (mut own_inset, mut pieces) = (inset(mine), Vec::new());
    for (owner, other, span) in edges.against(edge, MEET).filter(|shared| shared.0 != footprint) {
        let theirs = &sketch.footprints[owner];
        // A party wall that is the whole of both edges belongs to neither side more than the other.
        let is_party = edge.from.distance(other.to) < MEET && edge.to.distance(other.from) < MEET;
        if is_party {
            own_inset = 0.0;
        }
        if owner < footprint {
            pieces.push((span, if is_party { 0.0 } else { -inset(theirs) }, false));
        }
    }
    let own = gaps([0.0, edge.length()], pieces.iter().map(|piece| piece.0), MEET);
    pieces.extend(own.into_iter().map(|span| (span, own_inset, true)));
    pieces.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    pieces
        .into_iter()
        .map(|(span, inset, is_own)| Stretch { centre: shifted(stretch(edge, span), inset), is_own })
        .collect()
}

fn ring_walls(stretches: &[Stretch], footprint: usize, thickness: f64) -> impl Iterator<Item = Run> {
    let count = stretches.len();
    (0..count).filter(|&i| stretches[i].is_own).filter_map(move |i| {
        let centre = stretches[i].centre;
        let from = corner(centre.reversed(), stretches[(i + count - 1) % count].centre.reversed(), thickness);
        let to = corner(centre, stretches[(i + 1) % count].centre, thickness);
        let source = Source::Footprint(footprint, Compass::of(outward(centre)));
        (centre.direction().dot(to - from) > MEET).then(|| Run::new(source, Segment::new(from, to), thickness))
    })
}

/// Where a centre line ends against the one that follows it.
fn corner(centre: Segment, next: Segment, thickness: f64) -> DVec2 {
    if centre.to.distance(next.from) < MEET {
        return centre.to;
    }
    let is_step = centre.direction().dot(next.direction()) > 0.999
        && (centre.to.distance(next.from) > thickness / 10.0 || crossing(centre, next).is_none());
    // At a step between two parallel walls, they lap so that the corner is closed.
    crossing(centre, next).filter(|_| !is_step).unwrap_or(centre.to + centre.direction() * thickness)
}

/// The outer walls less the stretches that separators leave open. A wall that loses its neighbour at
/// a corner runs on to the floor's edge.
fn opened(outer: Vec<Run>, separators: &[Segment]) -> Vec<Run> {
    let separators = Indexed::new(separators.iter().copied(), |line| line.bounds());
    let (mut runs, mut bare) = (Vec::new(), Vec::new());
    for run in outer {
        let Run { line, thickness, .. } = run;
        let near = separators.near(line.bounds().grown(thickness));
        let open = near.filter_map(|&separator| beside(line, separator, thickness / 2.0 + MEET));
        let solid = gaps([0.0, line.length()], open, MEET);
        let is_lost = |end: &f64| !solid.iter().flatten().any(|kept| (kept - end).abs() < MEET);
        bare.extend([0.0, line.length()].into_iter().filter(is_lost).map(|end| line.at(end)));
        let is_whole = solid == [[0.0, line.length()]];
        runs.extend(
            solid.iter().map(|&span| Run { line: if is_whole { line } else { stretch(line, span) }, ..run.clone() }),
        );
    }
    let bare = Indexed::new(bare, |&point| Rect::of([point]));
    for run in &mut runs {
        let [before, after] =
            [run.line.from, run.line.to].map(|end| bare.near(Rect::of([end]).grown(MEET)).count().min(1) as f64);
        if before + after > 0.0 {
            run.line =
                stretch(run.line, [-before * run.thickness / 2.0, run.line.length() + after * run.thickness / 2.0]);
        }
    }
    runs
}

/// The outer walls less the stretches that curtain walls replace. Those move onto the centre line.
fn glazed(outer: Vec<Run>, declared: &mut [Run]) -> Vec<Run> {
    let index = Index::new(outer.iter().map(|run| run.line.bounds().grown(run.thickness)));
    let mut replaced: Vec<Vec<([f64; 2], Option<f64>)>> = vec![Vec::new(); outer.len()];
    for curtain in declared.iter_mut().filter(|run| run.is_glazed()) {
        for i in index.near(curtain.line.bounds()) {
            let Run { line, thickness, .. } = outer[i];
            let Some(span) = beside(line, curtain.line, thickness / 2.0 + MEET) else { continue };
            let onto = |point: DVec2| {
                let (along, inside) = (line.along(point), line.along(point).clamp(0.0, line.length()));
                line.at(if (along - inside).abs() <= thickness { inside } else { along })
            };
            curtain.line = Segment::new(onto(curtain.line.from), onto(curtain.line.to));
            replaced[i].push((span, curtain.height));
        }
    }
    let mut runs = Vec::new();
    for (run, replaced) in outer.into_iter().zip(replaced) {
        if replaced.is_empty() {
            runs.push(run);
            continue;
        }
        let solid = gaps([0.0, run.line.length()], replaced.iter().map(|piece| piece.0), MEET);
        let above = replaced.iter().filter_map(|&(span, height)| Some((span, height?)));
        let pieces = solid.into_iter().map(|span| (span, 0.0)).chain(above);
        runs.extend(pieces.map(|(span, z)| Run { line: stretch(run.line, span), z, ..run.clone() }));
    }
    runs
}
