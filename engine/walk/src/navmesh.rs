use std::sync::OnceLock;

use modeller_geometry::{DVec2, Rect, Segment, dvec2, ring_edges};
use rustc_hash::FxHashMap;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::Index;
use crate::ring::Pieces;

/// No triangle, vertex or beam.
pub const NONE: u32 = u32::MAX;

/// Millimetres. A very long edge is cut into pieces about this long.
const PIECE: f64 = 12_000.0;

/// Everywhere on one level that a walker's centre may be, as triangles.
pub struct NavMesh {
    pub points: Vec<DVec2>,
    pub cells: Vec<Cell>,
    pub corners: Vec<Corner>,
    /// The cells round each point, one point after another.
    fans: Vec<u32>,
    fan_starts: Vec<u32>,
    index: Index,
    rim: OnceLock<(Vec<Segment>, Index)>,
}

/// An anticlockwise triangle. Side `i` runs from point `i` to the next.
#[derive(Clone, Copy)]
pub struct Cell {
    pub points: [u32; 3],
    /// The cell across each side.
    pub neighbours: [u32; 3],
    /// Cells that can be walked between have the same number.
    pub piece: u32,
}

/// How the edge of the mesh turns at a point.
#[derive(Clone, Copy)]
pub enum Corner {
    /// No shortest path bends here.
    Hollow,
    /// It juts into the floor. The vector points into the obstacle.
    Jutting(DVec2),
    /// Two obstacles touch here.
    Pinched,
}

/// A point strictly inside a cell.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: DVec2,
    pub cell: u32,
}

type Cdt = ConstrainedDelaunayTriangulation<Point2<f64>>;

impl NavMesh {
    pub fn new(pieces: &Pieces) -> Self {
        let (cdt, outlines) = triangulate(pieces);
        let points: Vec<DVec2> = cdt.vertices().map(|v| pieces.metres(v.position().x, v.position().y)).collect();
        let cells = inner_cells(&cdt, &outlines);
        let mut fan_starts = vec![0u32; points.len() + 1];
        cells.iter().flat_map(|cell| cell.points).for_each(|point| fan_starts[point as usize] += 1);
        (1..fan_starts.len()).for_each(|i| fan_starts[i] += fan_starts[i - 1]);
        let mut fans = vec![NONE; 3 * cells.len()];
        for (number, cell) in cells.iter().enumerate() {
            for point in cell.points {
                fan_starts[point as usize] -= 1;
                fans[fan_starts[point as usize] as usize] = number as u32;
            }
        }
        let index = Index::in_plan(cells.iter().map(|cell| Rect::of(cell.points.map(|i| points[i as usize]))));
        Self { corners: corners(&points, &cells), points, cells, fans, fan_starts, index, rim: OnceLock::new() }
    }

    pub fn triangle(&self, cell: u32) -> [DVec2; 3] {
        self.cells[cell as usize].points.map(|i| self.points[i as usize])
    }

    /// The cells that have `point` as a corner.
    pub fn fan(&self, point: u32) -> &[u32] {
        &self.fans[self.fan_starts[point as usize] as usize..self.fan_starts[point as usize + 1] as usize]
    }

    pub fn cells_near(&self, rect: Rect) -> impl Iterator<Item = u32> + '_ {
        self.index.within_plan(rect).map(|cell| cell as u32)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.cells_near(Rect::of([point])).any(|cell| holds(self.triangle(cell), point))
    }

    /// The spot in `cell` that is nearest to `point`.
    pub fn spot(&self, cell: u32, point: DVec2) -> Spot {
        let triangle = self.triangle(cell);
        let on_sides = ring_edges(&triangle).map(|side| side.nearest(point));
        let nearest = match holds(triangle, point) {
            true => point,
            false => {
                on_sides.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
            }
        };
        Spot { at: nearest.move_towards(triangle.iter().sum::<DVec2>() / 3.0, 1e-4), cell }
    }

    /// Metres from a point of the mesh to its edge, and the way away from there, if under `limit`.
    pub fn edge_near(&self, point: DVec2, limit: f64) -> Option<(f64, DVec2)> {
        let (edges, index) = self.rim.get_or_init(|| {
            let edges: Vec<Segment> =
                rim(&self.cells).map(|[from, to]| Segment::new(self.points[from], self.points[to])).collect();
            let index = Index::in_plan(edges.iter().map(|edge| edge.bounds()));
            (edges, index)
        });
        let (edge, distance) = index.nearest(point, limit, |edge| edges[edge].distance(point))?;
        let edge = edges[edge];
        Some((
            distance,
            if distance < 1e-3 { edge.direction().perp() } else { (point - edge.nearest(point)) / distance },
        ))
    }
}

fn holds(triangle: [DVec2; 3], point: DVec2) -> bool {
    ring_edges(&triangle).all(|side| (side.to - side.from).perp_dot(point - side.from) >= -1e-9)
}

/// The triangulation of the pieces' hull, and their outlines' edges.
fn triangulate(pieces: &Pieces) -> (Cdt, Vec<[usize; 2]>) {
    let (mut points, mut edges) = (Vec::new(), Vec::new());
    let mut numbers: FxHashMap<(i32, i32), usize> = FxHashMap::default();
    for ring in pieces.shapes.iter().flatten() {
        let number = |point: &i_overlay::i_float::int::point::IntPoint<i32>| {
            *numbers.entry((point.x, point.y)).or_insert_with(|| {
                points.push(Point2::new(f64::from(point.x), f64::from(point.y)));
                points.len() - 1
            })
        };
        let ring: Vec<usize> = ring.iter().map(number).collect();
        for (mut from, to) in (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()])) {
            // Whole, a very long wall would have a fan of slivers to every corner opposite, and each walk would cross them all.
            let [start, end] = [from, to].map(|point| dvec2(points[point].x, points[point].y));
            let pieces =
                if start.distance(end) > 3.0 * PIECE { (start.distance(end) / PIECE).min(1e4) as u32 } else { 1 };
            for point in (1..pieces).map(|piece| start + (end - start) * (f64::from(piece) / f64::from(pieces))) {
                points.push(Point2::new(point.x, point.y));
                edges.push([std::mem::replace(&mut from, points.len() - 1), points.len() - 1]);
            }
            edges.push([from, to]);
        }
    }
    let cdt = Cdt::try_bulk_load_cdt(points, edges.clone(), |_| ()).expect("whole millimetres are valid coordinates");
    (cdt, edges)
}

/// The triangles to the left of the outlines' edges, and all that adjoin them.
fn inner_cells(cdt: &Cdt, outlines: &[[usize; 2]]) -> Vec<Cell> {
    let mut numbers = vec![NONE; cdt.num_all_faces()];
    let mut faces = Vec::new();
    let mut piece = 0;
    for ends in outlines {
        let [from, to] = ends.map(FixedVertexHandle::from_index);
        let Some(seed) = cdt.get_edge_from_neighbors(from, to).and_then(|edge| edge.face().as_inner()) else {
            continue;
        };
        if numbers[seed.index()] != NONE {
            continue;
        }
        let mut next = faces.len();
        numbers[seed.index()] = next as u32;
        faces.push((seed, piece));
        while let Some(&(face, _)) = faces.get(next) {
            for side in face.adjacent_edges().into_iter().filter(|side| !side.is_constraint_edge()) {
                if let Some(beyond) = side.rev().face().as_inner()
                    && numbers[beyond.index()] == NONE
                {
                    numbers[beyond.index()] = faces.len() as u32;
                    faces.push((beyond, piece));
                }
            }
            next += 1;
        }
        piece += 1;
    }
    let cells = faces.into_iter().map(|(face, piece)| {
        let sides = face.adjacent_edges();
        let neighbours =
            sides.map(|side| if side.is_constraint_edge() { NONE } else { numbers[side.rev().face().index()] });
        Cell { points: sides.map(|side| side.from().index() as u32), neighbours, piece }
    });
    cells.collect()
}

/// The sides that have no cell beyond them.
fn rim(cells: &[Cell]) -> impl Iterator<Item = [usize; 2]> + '_ {
    cells.iter().flat_map(|cell| {
        let open = (0..3).filter(|&side| cell.neighbours[side] == NONE);
        open.map(|side| [cell.points[side] as usize, cell.points[(side + 1) % 3] as usize])
    })
}

fn corners(points: &[DVec2], cells: &[Cell]) -> Vec<Corner> {
    let mut turns = vec![(0, DVec2::ZERO, DVec2::ZERO); points.len()];
    for [from, to] in rim(cells) {
        let along = (points[to] - points[from]).normalize_or_zero();
        turns[from].0 += 1;
        (turns[to].1, turns[from].2) = (along, along);
    }
    let corner = |(edges, into, out): (u32, DVec2, DVec2)| match edges {
        2.. => Corner::Pinched,
        _ if into.perp_dot(out) < -1e-9 => Corner::Jutting((out - into).normalize_or_zero()),
        _ => Corner::Hollow,
    };
    turns.into_iter().map(corner).collect()
}
