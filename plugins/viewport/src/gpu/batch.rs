//! A scene merged into a few large buffers, so that its size costs triangles and not draw calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use egui::Color32;
use modeller_geometry::{Aabb, DVec3, Plane, Triangle, triangle_normal};
use modeller_model::{Element, Kind};
use modeller_render::{Chunk, Layer, Merged, Piece, Scene, Vertex};
use rayon::prelude::*;

use crate::worker::Same;

/// Metres. A storey is divided into squares, so that those out of view are skipped.
const SQUARE: f64 = 48.0;
/// Above every rank that a scene gives.
const TOP_RANK: u16 = 40;

/// How a batch is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coat {
    /// Walls, floors and roofs: what an x-ray sees through.
    Fabric,
    Contents,
    /// Foundations, which show only in a section, an x-ray or from below.
    Buried,
    Glass,
    Services,
    Land,
    /// The faces that a cut opens.
    Caps,
    /// Lines that the building hides.
    Guide,
    /// A wash over the building, with lines that show through it.
    Tint,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LineEnd {
    position: [f32; 3],
    /// Zero stands for the theme's edge colour.
    colour: [u8; 4],
}

pub struct Batch {
    pub coat: Coat,
    pub bounds: Aabb,
    /// The storey whose door leaves it holds, if it holds leaves.
    pub leaves_of: Option<usize>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub lines: Vec<LineEnd>,
    origin: DVec3,
}

impl Batch {
    pub fn new(coat: Coat, origin: DVec3) -> Self {
        let (vertices, indices, lines) = Default::default();
        Self { coat, bounds: Aabb::EMPTY, leaves_of: None, vertices, indices, lines, origin }
    }

    pub fn add_triangle(&mut self, triangle: Triangle, colour: Color32) {
        let normal = triangle_normal(triangle).as_vec3().into();
        self.bounds = self.bounds.union(Aabb::of(triangle));
        for corner in triangle {
            let (position, colour) = ((corner - self.origin).as_vec3().into(), colour.to_srgba_unmultiplied());
            self.indices.push(self.vertices.len() as u32);
            self.vertices.push(Vertex { position, normal, colour, element: 0, pattern: 0, rank: TOP_RANK });
        }
    }

    pub fn add_line(&mut self, ends: [DVec3; 2], colour: Color32) {
        self.bounds = self.bounds.union(Aabb::of(ends));
        let colour = colour.to_srgba_unmultiplied();
        self.lines.extend(ends.map(|end| LineEnd { position: (end - self.origin).as_vec3().into(), colour }));
    }

    /// Washes an element in a colour. A room is shown by its floor.
    pub fn add_tint(&mut self, element: &Element, colour: Color32) {
        let wash = colour.gamma_multiply(0.38);
        element.triangles().for_each(|triangle| self.add_triangle(triangle, wash));
        let floor =
            element.room().into_iter().flat_map(|room| &room.outline.polygons).flat_map(|room| room.triangles());
        floor.for_each(|corners| self.add_triangle(corners.map(|at| at.extend(element.bounds.min.z + 0.01)), wash));
        crate::pick::edges_of(element).for_each(|ends| self.add_line(ends, colour));
    }

    fn add_merged(&mut self, merged: Merged) {
        let first = self.vertices.len() as u32;
        self.indices.extend(merged.indices.iter().map(|index| first + index));
        self.vertices.extend(merged.vertices);
        let ends = merged.edges.iter().flat_map(|edge| edge.ends);
        self.lines.extend(ends.map(|position| LineEnd { position, colour: [0; 4] }));
    }

    fn of_pieces(coat: Coat, pieces: &[&Piece], origin: DVec3) -> Self {
        let mut batch =
            Self { bounds: Aabb::around(pieces.iter().map(|piece| piece.bounds)), ..Self::new(coat, origin) };
        batch.add_merged(Merged::of(pieces.iter().copied(), origin));
        batch
    }

    /// A storey's door leaves, each as far open as `openness` says.
    pub fn of_leaves(chunk: &Chunk, openness: &[f64], origin: DVec3) -> [Self; 2] {
        let mut batches =
            [Coat::Contents, Coat::Glass].map(|coat| Self { bounds: chunk.bounds, ..Self::new(coat, origin) });
        for (piece, leaf) in chunk.pieces.iter().filter_map(|piece| Some((piece, piece.leaf? as usize))) {
            let placement = chunk.leaves[leaf].placement(openness[leaf]);
            let place = |at: [f32; 3]| (placement.apply(widened(at) + origin) - origin).as_vec3().into();
            let turn = |way: [f32; 3]| (placement.apply(widened(way)) - placement.apply(DVec3::ZERO)).as_vec3().into();
            let mut merged = Merged::of([piece], origin);
            for vertex in &mut merged.vertices {
                (vertex.position, vertex.normal) = (place(vertex.position), turn(vertex.normal));
            }
            merged.edges.iter_mut().for_each(|edge| edge.ends = edge.ends.map(place));
            batches[usize::from(piece.layer == Layer::Glass)].add_merged(merged);
        }
        batches
    }
}

fn widened(point: [f32; 3]) -> DVec3 {
    DVec3::from_array(point.map(f64::from))
}

/// A scene as the adapter takes it.
pub struct Model {
    pub scene: Arc<Scene>,
    /// What the buffers' coordinates are measured from.
    pub origin: DVec3,
    pub batches: Vec<Same<Batch>>,
}

/// Makes models, keeping the batches of the storeys that an edit left alone.
#[derive(Default)]
pub struct Modeller {
    origin: DVec3,
    storeys: Vec<(Arc<Chunk>, Vec<Same<Batch>>)>,
}

impl Modeller {
    pub fn model(&mut self, scene: Arc<Scene>, cut: Option<Plane>) -> Model {
        let centre = if scene.bounds.is_empty() { DVec3::ZERO } else { scene.bounds.centre() };
        if centre.distance(self.origin) > 200.0 {
            *self = Self { origin: centre.round(), storeys: Vec::new() };
        }
        let origin = self.origin;
        let storey = |(index, chunk): (usize, &Arc<Chunk>)| match self.storeys.get(index) {
            Some((old, batches)) if Arc::ptr_eq(&old.elements, &chunk.elements) => (chunk.clone(), batches.clone()),
            _ => (chunk.clone(), batches_of(chunk, index, origin)),
        };
        self.storeys = scene.chunks.par_iter().enumerate().map(storey).collect();
        let land = Batch::of_pieces(Coat::Land, &scene.ground.pieces.iter().collect::<Vec<_>>(), origin);
        let others = [land].into_iter().chain(cut.map(|plane| caps(&scene, plane, origin))).map(Same::new);
        let batches = self.storeys.iter().flat_map(|(_, batches)| batches.iter().cloned()).chain(others).collect();
        Model { scene, origin, batches }
    }
}

fn coat_of(piece: &Piece, kind: Kind) -> Coat {
    match (piece.layer, kind) {
        (Layer::Glass, _) => Coat::Glass,
        (Layer::Overlay, _) => Coat::Services,
        (_, Kind::Wall | Kind::Slab | Kind::Roof | Kind::Ceiling | Kind::Door) => Coat::Fabric,
        (_, Kind::Foundation) => Coat::Buried,
        _ => Coat::Contents,
    }
}

fn batches_of(chunk: &Chunk, storey: usize, origin: DVec3) -> Vec<Same<Batch>> {
    let mut groups: BTreeMap<_, Vec<&Piece>> = BTreeMap::new();
    for piece in &chunk.pieces {
        let square = ((piece.bounds.centre() - chunk.bounds.min) / SQUARE).truncate().as_ivec2().to_array();
        let coat = coat_of(piece, chunk.elements[piece.element as usize].kind);
        groups.entry((coat, piece.leaf.is_some(), square)).or_default().push(piece);
    }
    let batch = |((coat, is_leaf, _), pieces): ((Coat, bool, _), Vec<&Piece>)| {
        Same::new(Batch { leaves_of: is_leaf.then_some(storey), ..Batch::of_pieces(coat, &pieces, origin) })
    };
    groups.into_par_iter().map(batch).collect()
}

/// The least and the most that a box stands out from a plane.
pub fn reach_from(plane: Plane, bounds: Aabb) -> [f64; 2] {
    let (middle, half) = (plane.height(bounds.centre()), plane.normal.abs().dot(bounds.size() / 2.0));
    [middle - half, middle + half]
}

fn caps(scene: &Scene, plane: Plane, origin: DVec3) -> Batch {
    let is_cut = |bounds: Aabb| matches!(reach_from(plane, bounds), [least, most] if least < 0.0 && most > 0.0);
    let [across, up] = plane.axes();
    let mut batch = Batch::new(Coat::Caps, origin);
    let elements = scene.chunks.iter().filter(|chunk| is_cut(chunk.bounds)).flat_map(|chunk| chunk.elements.iter());
    for element in elements.filter(|element| is_cut(element.bounds) && !element.kind.is_overlay()) {
        let is_structure = matches!(element.kind, Kind::Wall | Kind::Column | Kind::Slab | Kind::Roof | Kind::Beam);
        for part in element.parts.iter().filter(|part| is_cut(part.solid.bounds())) {
            let [red, green, blue, _] = part.material.colour;
            let colour = if is_structure { Color32::TRANSPARENT } else { Color32::from_rgb(red, green, blue) };
            for corners in part.solid.section(plane).polygons.iter().flat_map(|polygon| polygon.triangles()) {
                batch.add_triangle(corners.map(|at| across * at.x + up * at.y + plane.normal * plane.distance), colour);
            }
        }
    }
    batch
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::COTTAGE;

    #[test]
    fn a_level_cut_caps_the_walls_and_an_unchanged_storey_keeps_its_buffers() {
        let scene = Arc::new(Scene::new(&modeller_compile::compile(COTTAGE)));
        let mut modeller = Modeller::default();
        let whole = modeller.model(scene.clone(), None);
        let cut = modeller.model(scene, Some(Plane { normal: DVec3::Z, distance: 2.5 }));
        assert!(whole.batches[0] == cut.batches[0]);

        let caps = cut.batches.iter().find(|batch| batch.coat == Coat::Caps).unwrap();
        let area = |corners: &[Vertex]| {
            let [a, b, c] = [0, 1, 2].map(|corner| widened(corners[corner].position));
            (b - a).cross(c - a).z / 2.0
        };
        // The ring of outer walls, and the partition between their inner faces.
        let walls = 8.1 * 6.3 - 7.5 * 5.7 + 5.7 * 0.1;
        assert!((caps.vertices.chunks(3).map(area).sum::<f64>() - walls).abs() < 1e-3);
    }
}
