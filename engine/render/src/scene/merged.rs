//! Pieces joined into one buffer, for a GPU.

use bytemuck::{Pod, Zeroable};
use modeller_geometry::DVec3;

use super::Piece;

/// Triangles, anticlockwise from outside. An open surface has both its sides, so backs can be culled.
#[derive(Clone, Debug, Default)]
pub struct Merged {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The sharp edges.
    pub edges: Vec<MergedEdge>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// sRGB and opacity.
    pub colour: [u8; 4],
    pub element: u32,
    /// The material's [`modeller_model::Pattern`], counted from `Plain` as 0.
    pub pattern: u16,
    pub rank: u16,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct MergedEdge {
    pub ends: [[f32; 3]; 2],
    pub element: u32,
}

impl Merged {
    /// In metres from `origin`, with doors shut.
    pub fn of<'a>(pieces: impl IntoIterator<Item = &'a Piece>, origin: DVec3) -> Self {
        let mut merged = Self::default();
        pieces.into_iter().for_each(|piece| merged.add(piece, origin));
        merged
    }

    fn add(&mut self, piece: &Piece, origin: DVec3) {
        let (skin, offset) = (piece.form.skin(), (piece.bounds.centre() - origin).as_vec3());
        for &side in &[1.0, -1.0][..1 + usize::from(skin.two_sided)] {
            // For each point, the face that last used it and the vertex that this made.
            let mut made = vec![(u32::MAX, 0); skin.points.len()];
            for &[a, b, c, face] in &skin.triangles {
                for point in if side > 0.0 { [a, b, c] } else { [a, c, b] }.map(|point| point as usize) {
                    if made[point].0 != face {
                        made[point] = (face, self.vertices.len() as u32);
                        self.vertices.push(Vertex {
                            position: (skin.points[point] + offset).into(),
                            normal: (skin.faces[face as usize].normal * side).into(),
                            colour: piece.material.colour,
                            element: piece.element,
                            pattern: piece.material.pattern as u16,
                            rank: piece.rank.into(),
                        });
                    }
                    self.indices.push(made[point].1);
                }
            }
        }
        self.edges.extend(
            piece.form.creases().iter().filter(|crease| crease.sharp).map(|crease| MergedEdge {
                ends: crease.ends.map(|end| (end + offset).into()),
                element: piece.element,
            }),
        );
    }
}
