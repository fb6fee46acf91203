//! Where a chain of dimensions along one side of a plan has its ticks.

use modeller_geometry::{DVec2, Segment};

/// Metres. The wall must step by this much to be worth a tick, and ticks are at least a tenth of it apart.
const STEP: f64 = 0.45;

/// A wall face or an opening, as it is met from one side.
#[derive(Clone, Copy)]
struct Run {
    start: f64,
    end: f64,
    /// Towards the viewer.
    forward: f64,
    is_square: bool,
    /// Which opening it is.
    opening: Option<usize>,
}

/// The jambs and steps that are met first from the side `out`, in order between two distances along
/// that side. Walls have their inside on the left of each edge.
pub(crate) fn openings_and_steps(walls: &[Segment], openings: &[[DVec2; 4]], out: DVec2, ends: [f64; 2]) -> Vec<DVec2> {
    let along = out.perp().abs();
    let run = |edge: Segment, opening: Option<usize>| {
        let (from, to, facing) = (edge.from.dot(along), edge.to.dot(along), -edge.direction().perp().dot(out));
        // An opening is brought forward so that it wins over the wall that it is flush with.
        let forward = edge.middle().dot(out) + if opening.is_some() { 0.1 } else { 0.0 };
        (facing > 0.05).then_some(Run {
            start: from.min(to),
            end: from.max(to),
            forward,
            is_square: facing > 0.9999,
            opening,
        })
    };
    // An opening's ring starts with a long side.
    let faces = openings
        .iter()
        .enumerate()
        .flat_map(|(i, &[a, b, c, d])| [(a, b), (c, d)].map(|(from, to)| (Segment::new(from, to), Some(i))));
    let mut runs: Vec<Run> =
        walls.iter().map(|&edge| (edge, None)).chain(faces).filter_map(|(edge, i)| run(edge, i)).collect();
    runs.sort_by(|a, b| b.forward.total_cmp(&a.forward));
    let met = first_met(&runs, ends);
    let (mut stations, mut last) = (Vec::new(), ends[0]);
    for pair in met.windows(2) {
        let is_jamb = pair[0].opening != pair[1].opening;
        let is_step = (pair[0].forward - pair[1].forward).abs() > STEP;
        let at = if pair[1].opening.is_some() || pair[1].forward > pair[0].forward + STEP {
            pair[1].start
        } else {
            pair[0].end
        };
        let has_room = at - last > STEP / 10.0 && ends[1] - at > STEP / 10.0;
        if (is_jamb || is_step) && pair[0].is_square && pair[1].is_square && has_room {
            stations.push(along * at + out * pair[0].forward.max(pair[1].forward));
            last = at;
        }
    }

    stations
}

/// The parts of the runs that no earlier one covers, in order along the side. An opening that is
/// partly covered counts as wall, since its width cannot be shown.
fn first_met(runs: &[Run], ends: [f64; 2]) -> Vec<Run> {
    const LEAST: f64 = 0.02;
    let (mut open, mut met) = (vec![(ends[0], ends[1])], Vec::new());
    for run in runs {
        let first = open.partition_point(|gap| gap.1 <= run.start);
        let last = first + open[first..].partition_point(|gap| gap.0 < run.end);
        let mut left = Vec::new();
        for &(low, high) in &open[first..last] {
            let (start, end) = (low.max(run.start), high.min(run.end));
            let opening = run.opening.filter(|_| end - start > run.end - run.start - LEAST);
            met.extend((end - start > LEAST).then_some(Run { start, end, opening, ..*run }));
            left.extend([(low, start), (end, high)].into_iter().filter(|(low, high)| high - low > LEAST));
        }
        open.splice(first..last, left);
    }
    met.sort_by(|a, b| a.start.total_cmp(&b.start));
    met
}
