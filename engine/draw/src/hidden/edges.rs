//! Which of a body's edges are drawn.

use modeller_geometry::{Aabb, DVec3, Edge, Prism, ring_edges, tolerance};
use modeller_model::Kind;

use super::shade::{Shade, part};
use super::{BATCH, Body, EDGE_ON, Line, ON_EDGE, Sight, Viewer};
use crate::flat::gaps;

impl Viewer<'_> {
    /// Adds the seen stretches of a body's corners and silhouettes, less those where its surface
    /// carries straight on into a neighbour's. All that is seen of the body lies `within` a box, and
    /// the body must be in focus.
    pub fn trace_edges(&mut self, body: &Body, within: Aabb, seen: &mut Vec<Line>) {
        let (two_sided, sight, within) = (body.faces().two_sided, self.sight, within.grown(10.0 * ON_EDGE));
        let is_line = |edge: &Edge| {
            let front = edge.normals.map(|normal| normal.dot(sight.towards) > EDGE_ON);
            (front[0] != front[1] || ((front[0] || two_sided) && is_corner(edge, body.element.kind)))
                && within.meets(Aabb::of([edge.from, edge.to]))
        };
        let (solid, mut stretches) = (&body.part.solid, Vec::new());
        let edges: Vec<Edge> = match solid.shape().prisms() {
            [prism] => prism_edges(prism).map(|edge| edge.moved(solid.offset())).filter(is_line).collect(),
            _ => solid.edges().filter(is_line).collect(),
        };
        for batch in edges.chunks(BATCH) {
            self.focus(1, Aabb::of(batch.iter().flat_map(|edge| [edge.from, edge.to])));
            for edge in batch {
                self.trace([edge.from, edge.to], &mut stretches);
                if body.is_fabric() || body.element.kind.is_landscape() {
                    for normal in edge.normals.into_iter().filter(|normal| normal.dot(sight.towards) > EDGE_ON) {
                        stretches =
                            stretches.into_iter().flat_map(|line| without_seams(&sight, body, line, normal)).collect();
                    }
                }
                seen.append(&mut stretches);
            }
        }
    }
}

/// Most solids are one prism, whose edges are quicker to list again than to keep.
fn prism_edges(prism: &Prism) -> impl Iterator<Item = Edge> {
    let (bottom, top) = (prism.bottom, prism.top);
    let sides = ring_edges(&prism.ring).filter(|side| side.length() > tolerance::SNAP);
    sides.clone().zip(sides.cycle().skip(1)).flat_map(move |(side, next)| {
        let [out, next_out] = [side, next].map(|side| -side.direction().perp().extend(0.0));
        [
            Edge { from: bottom.over(side.from), to: bottom.over(side.to), normals: [-bottom.normal(), out] },
            Edge { from: top.over(side.from), to: top.over(side.to), normals: [top.normal(), out] },
            Edge { from: bottom.over(side.to), to: top.over(side.to), normals: [out, next_out] },
        ]
    })
}

/// A seam has surfaces of one look and one plane on both sides.
fn without_seams(sight: &Sight, body: &Body, line: Line, normal: DVec3) -> Vec<Line> {
    const PROBE: f64 = 2e-3;
    let aside = (line[1] - line[0]).cross(normal).normalize_or_zero() * PROBE;
    let near = Aabb::of(line).grown(2.0 * PROBE);
    let look = |body: &Body| (body.part.material.colour, body.part.material.pattern, body.is_fabric());
    let mut covered = [Vec::new(), Vec::new()];
    sight.solids.tree.meeting(near, |i| {
        let other = &sight.solids.bodies[i];
        if look(other) != look(body) || !(sight.shows)(other.element) {
            return;
        }
        other.faces().tree.meeting(near, |i| {
            let face = &other.faces().list[i];
            if face.plane.normal.distance_squared(normal) < (5.0 * tolerance::PARALLEL).powi(2)
                && face.plane.height(line[0].midpoint(line[1])).abs() < PROBE / 2.0
            {
                let shade = Shade::new(face.plane, &face.ring, normal);
                covered[0].extend(shade.spans(line.map(|point| point + aside)));
                covered[1].extend(shade.spans(line.map(|point| point - aside)));
            }
        });
    });
    if covered.iter().any(Vec::is_empty) {
        return vec![line];
    }
    let bare = covered.into_iter().flat_map(gaps).collect();
    let least = 4.0 * PROBE / line[0].distance(line[1]);
    let kept = gaps(gaps(bare)).into_iter();
    kept.filter(|(start, end)| end - start > least.min(0.99)).map(|stretch| part(line, stretch)).collect()
}

/// The ridge of a low roof is a line, though facets that meet at its angle are a curve elsewhere. A
/// tree's facets are coarser than most.
fn is_corner(edge: &Edge, kind: Kind) -> bool {
    let [a, b] = edge.normals;
    match kind {
        Kind::Planting => a.dot(b) < 0.3,
        Kind::Roof | Kind::Ramp if a.z.min(b.z) > 0.5 => a.distance(b) > 0.02,
        _ => edge.is_sharp(),
    }
}
