use std::collections::BTreeMap;

use modeller_geometry::{DVec2, Segment};
use modeller_model::Id;
use rustc_hash::FxHashMap;

use crate::{Drawing, Figure, Layer, Pen};

/// Metres. Lines and ends this close are the same.
const SAME: f64 = 5e-4;

/// Loose lines, gathered so that none is drawn twice and those that meet become paths.
#[derive(Default)]
pub(crate) struct Linework<'a> {
    owners: Vec<(Layer, Option<&'a Id>, usize)>,
    pens: Vec<Pen>,
    strokes: Vec<Stroke>,
}

struct Stroke {
    /// The pen, and the direction and offset of the line that it lies on.
    track: (usize, i64, i64),
    /// Its ends, as distances along that line.
    start: f64,
    end: f64,
    line: Segment,
    owner: usize,
}

impl<'a> Linework<'a> {
    pub fn add(&mut self, layer: Layer, element: Option<&'a Id>, pen: Pen, lines: impl IntoIterator<Item = Segment>) {
        let pen = self.pens.iter().position(|&known| known == pen).unwrap_or_else(|| {
            self.pens.push(pen);
            self.pens.len() - 1
        });
        if self.owners.last() != Some(&(layer, element, pen)) {
            self.owners.push((layer, element, pen));
        }
        for line in lines {
            // The skew keeps level and upright lines clear of the angle where the order flips.
            let line = if (line.to - line.from).dot(DVec2::new(0.91, 0.41)) < 0.0 { line.reversed() } else { line };
            let along = line.direction();
            let heading = (along.dot(DVec2::new(-0.41, 0.91)) * 2e4).round() as i64;
            let track = (pen, heading, (along.perp_dot(line.from) / SAME + 0.13).round() as i64);
            let (start, end) = (along.dot(line.from), along.dot(line.to));
            self.strokes.push(Stroke { track, start, end, line, owner: self.owners.len() - 1 });
        }
    }

    pub fn draw(mut self, drawing: &mut Drawing) {
        self.strokes.sort_unstable_by(|a, b| {
            a.track.cmp(&b.track).then(a.start.total_cmp(&b.start)).then(a.owner.cmp(&b.owner))
        });
        let mut owned: BTreeMap<usize, Vec<Segment>> = BTreeMap::new();
        for track in self.strokes.chunk_by(|a, b| a.track == b.track) {
            let (mut reach, mut last) = (f64::NEG_INFINITY, usize::MAX);
            for stroke in track {
                if stroke.end <= reach.max(stroke.start) + SAME {
                    continue;
                }
                let lines = owned.entry(stroke.owner).or_default();
                match lines.last_mut() {
                    Some(line) if last == stroke.owner && stroke.start <= reach + SAME => line.to = stroke.line.to,
                    _ => lines.push(Segment::new(stroke.line.at((reach - stroke.start).max(0.0)), stroke.line.to)),
                }
                (reach, last) = (stroke.end, stroke.owner);
            }
        }
        for (owner, lines) in owned {
            let (layer, element, pen) = self.owners[owner];
            drawing.add(layer, element, Figure::Lines(paths(&lines), self.pens[pen].graded(drawing.scale)));
        }
    }
}

/// Joins lines end to end.
fn paths(lines: &[Segment]) -> Vec<Vec<DVec2>> {
    let key = |point: DVec2| (point / SAME + 0.13).round().as_i64vec2().to_array();
    let mut at: FxHashMap<[i64; 2], smallvec::SmallVec<[u32; 4]>> = FxHashMap::default();
    for (line, i) in lines.iter().zip(0..) {
        at.entry(key(line.from)).or_default().push(i);
        at.entry(key(line.to)).or_default().push(i);
    }
    let mut used = vec![false; lines.len()];
    let mut paths = Vec::new();
    for first in 0..lines.len() {
        if std::mem::replace(&mut used[first], true) {
            continue;
        }
        let mut path = vec![lines[first].from, lines[first].to];
        for _ in ["forwards", "backwards"] {
            let mut end = key(path[path.len() - 1]);
            while let Some(next) = at[&end].iter().map(|&i| i as usize).find(|&i| !used[i]) {
                used[next] = true;
                let far = if key(lines[next].from) == end { lines[next].to } else { lines[next].from };
                path.push(far);
                end = key(far);
            }
            path.reverse();
        }
        paths.push(path);
    }
    paths
}
