//! A partition on each edge of a room that has no wall.

use modeller_geometry::{DVec2, Segment, dvec2};
use modeller_language::Compass;
use rayon::prelude::*;

use super::{Edges, Extent, RoomSketch, Run, Sketch, Source};
use crate::carve::gaps;
use crate::index::Index;
use crate::outline::{FLUSH, MEET, beside, outward, stretch};

/// Metres. Rooms that are open to each other may be drawn a wall's thickness apart.
const OPEN_GAP: f64 = 0.3;

pub fn walls(sketch: &Sketch, footprints: &[bool], rooms: &[bool], structure: &[Run]) -> Vec<Run> {
    let outlines =
        sketch.footprints.iter().zip(footprints).filter(|pair| *pair.1).flat_map(|pair| pair.0.outline.edges());
    let lines = outlines.chain(sketch.separators.iter().copied()).map(|line| (line, 0.0));
    let standing: Vec<(Segment, f64)> = structure.iter().map(|run| (run.line, run.thickness)).chain(lines).collect();
    let partitioner = Partitioner {
        sketch,
        structure,
        index: Index::new(standing.iter().map(|(line, thickness)| line.bounds().grown(*thickness))),
        standing,
        edges: Edges::of(sketch.rooms.iter().map(RoomSketch::outline), rooms),
    };
    let edges = partitioner.edges.all.par_iter().with_min_len(512);
    edges.flat_map_iter(|&(room, edge)| partitioner.on_edge(room, edge)).collect()
}

struct Partitioner<'a> {
    sketch: &'a Sketch,
    structure: &'a [Run],
    /// The lines that need no partition, with their thickness: the structure first.
    standing: Vec<(Segment, f64)>,
    index: Index,
    edges: Edges,
}

impl Partitioner<'_> {
    fn on_edge(&self, room: usize, edge: Segment) -> Vec<Run> {
        let source = Source::Room(room, Compass::of(outward(edge)));
        let mut runs = Vec::new();
        for (span, thickness) in self.wanted(room, edge) {
            let near = self.index.near(stretch(edge, span).bounds().grown(thickness)).into_iter();
            let walled = near.filter_map(|i| {
                let (line, other) = self.standing[i];
                beside(edge, line, if other > 0.0 { (thickness + other) / 2.0 - FLUSH } else { MEET })
            });
            let bare = gaps(span, walled, MEET).into_iter().map(|span| stretch(edge, span));
            runs.extend(bare.filter(|&line| !self.is_buried(line)).map(|line| Run::new(source, line, thickness)));
        }
        runs
    }

    /// The stretches of an edge that this room would build, each with its thickness. Of two rooms,
    /// the one to the west or south builds the partition, whichever comes first in the file.
    fn wanted(&self, room: usize, edge: Segment) -> Vec<([f64; 2], f64)> {
        let (rooms, usual) = (&self.sketch.rooms, self.sketch.partition);
        let mine = &rooms[room];
        let builds_shared = outward(edge).dot(dvec2(1.0, 0.618)) > 0.0;
        let (mut wanted, mut shared) = (Vec::new(), Vec::new());
        for (neighbour, other, span) in self.edges.against(edge, if mine.open_to.is_empty() { MEET } else { OPEN_GAP })
        {
            if mine.open_to.binary_search(&neighbour).is_ok() {
                shared.push(span);
            } else if beside(edge, other, MEET).is_some() {
                shared.push(span);
                let thickness = mine.wall.into_iter().chain(rooms[neighbour].wall).reduce(f64::max);
                wanted.extend(builds_shared.then_some((span, thickness.unwrap_or(usual))));
            }
        }
        // A seed room takes whatever outlined rooms leave, so it is the neighbour everywhere else.
        if !mine.open_to.iter().any(|&other| matches!(rooms[other].extent, Extent::Seed(_))) {
            let alone = gaps([0.0, edge.length()], shared, MEET);
            wanted.extend(alone.into_iter().map(|span| (span, mine.wall.unwrap_or(usual))));
        }
        wanted.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        wanted.dedup_by(|next, last| {
            let continues = next.1 == last.1 && next.0[0] - last.0[1] <= MEET;
            if continues {
                last.0[1] = next.0[1];
            }
            continues
        });
        wanted
    }

    /// Whether a stub lies wholly in the corner of other walls.
    fn is_buried(&self, line: Segment) -> bool {
        let in_wall = |point: DVec2| {
            let mut near = self.index.around(point, 0.0).into_iter().filter_map(|i| self.structure.get(i));
            near.any(|run| run.holds(point, run.thickness / 2.0 + MEET))
        };
        line.length() < 1.0 && [line.from, line.middle(), line.to].into_iter().all(in_wall)
    }
}
