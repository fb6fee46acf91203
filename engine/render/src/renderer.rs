//! One picture, from start to finish.

use std::sync::OnceLock;

use glam::{USizeVec2, usizevec2};
use modeller_geometry::{DVec3, Degrees};
use modeller_model::Id;
use multiversion::multiversion;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::paint::{
    Bounce, Canvas, Daylight, Ink, Lattice, Light, Marks, Relief, Surroundings, Tint, paint_glass, paint_overlay,
    paint_solids,
};
use crate::picture::Frame;
use crate::raster::{Cast, LANES, Lanes, Lens, Sight, Stage, Tile, one_at_a_time};
use crate::scene::{Chunk, Layer, Placement, Scene};
use crate::trace::Tracer;
use crate::{Camera, Image, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// Four samples a pixel. Indoors, light is traced coarsely and kept for the next frame.
    Film,
    /// Sixteen, with light traced for every pixel.
    Still,
}

/// Draws a scene from any camera. It holds what all views share, such as the sun's shadows, and a
/// picture depends on nothing else but its camera and size.
pub struct Renderer<'a> {
    scene: &'a Scene,
    daylight: Daylight,
    quality: Quality,
    tracer: OnceLock<Tracer<'a>>,
    lattice: Lattice,
    overlay: bool,
    /// The doors that open when the eye comes near.
    doors: FxHashSet<Id>,
}

impl<'a> Renderer<'a> {
    /// Above this many pixels, a still has enough of them without being drawn at twice its size.
    const LARGE: usize = 4_200_000;

    /// With the overlay on and every door shut.
    pub fn new(scene: &'a Scene, quality: Quality) -> Self {
        let (daylight, doors) = (Daylight::new(scene), FxHashSet::default());
        Self { scene, daylight, quality, tracer: OnceLock::new(), lattice: Lattice::default(), overlay: true, doors }
    }

    fn surroundings(&self) -> Surroundings<'_> {
        let tracer = self.tracer.get_or_init(|| {
            let bounds = self.scene.built_bounds;
            let middle = if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() };
            Tracer::new(self.scene.pieces().filter(|piece| piece.layer == Layer::Solid), middle)
        });
        Surroundings { tracer, daylight: &self.daylight }
    }

    /// The doors that this route of eye positions goes through open as the camera comes near.
    pub fn along(self, route: &[DVec3]) -> Self {
        Self { doors: self.scene.doors_passed(route), ..self }
    }

    /// With the overlay off, ducts and pipes are hidden like anything else and markers are left out.
    pub fn with_overlay(self, overlay: bool) -> Self {
        Self { overlay, ..self }
    }

    pub fn draw(&self, camera: &Camera, size: Size) -> Image {
        self.frame(camera, size).into_image()
    }

    pub(crate) fn frame(&self, camera: &Camera, size: Size) -> Frame {
        let size = usizevec2(size.width() as usize, size.height() as usize);
        let line = (size.y as f32 / 900.0).max(if size.y < 300 { 0.7 } else { 1.0 });
        match self.quality == Quality::Still && size.element_product() <= Self::LARGE {
            true => self.expose(camera, size * 2, line * 1.8).halved(),
            false => self.expose(camera, size, line),
        }
    }

    fn expose(&self, camera: &Camera, size: USizeVec2, line: f32) -> Frame {
        let lens = Lens::perspective(camera, size.as_dvec2());
        let focal = (size.y as f64 / 2.0 / Degrees(camera.fov.0 / 2.0).tan()) as f32;
        let line = line.min(Tile::APRON as f32 * 1.5);
        let open: Vec<_> = self.scene.chunks.iter().map(|chunk| self.open_leaves(chunk, camera.eye)).collect();
        let mut light = Light::new(self.scene, &self.daylight, &lens);
        light.traced =
            (self.quality == Quality::Film && light.indoors > 0.0).then(|| (self.surroundings(), &self.lattice));
        let view = Exposure {
            stage: Stage::new(&lens, self.cast(&open)),
            light,
            marks: if self.overlay { Marks::new(self.scene, &lens, 1.3 * line, focal) } else { Marks::default() },
            overlay: self.overlay,
        };
        let (mut pixels, mut relief) = (vec![0; size.element_product()], Relief::new(camera, size, focal));
        let bands = pixels.par_chunks_mut(size.x * Tile::HEIGHT).zip(relief.bands()).enumerate();
        let easel = || {
            let canvas = vec![[Tint::default(); Tile::BLOCKS]; Tile::ROWS];
            (Tile::new(Tile::STAGGERED), Ink::new(line, focal), canvas)
        };
        bands.for_each_init(easel, |(tile, ink, canvas), (row, (pixels, mut relief))| {
            let canvas: &mut Canvas = canvas.first_chunk_mut().expect("a canvas has a tile's rows");
            for column in 0..view.stage.columns() {
                let own = tile.begin(column, row, &lens);
                let sights = view.stage.sights(column, row);
                view.solids(sights.clone(), tile, ink, canvas);
                relief.record(tile, column, own);
                view.veils(sights, tile, canvas);
                copy_out(canvas, own.x, &mut pixels[column * Tile::WIDTH..], size.x);
            }
        });
        if self.quality == Quality::Still {
            Bounce { surroundings: self.surroundings(), light: &view.light, relief: &relief }
                .relight(&mut pixels, size.x);
            relief.darken(&mut pixels, size.x, 16, 0.22);
        } else {
            relief.darken(&mut pixels, size.x, 8, 0.58);
        }
        Frame { size, pixels }
    }

    /// The chunk's leaves that are not shut, by number.
    fn open_leaves(&self, chunk: &Chunk, eye: DVec3) -> Vec<(u32, Placement)> {
        if self.doors.is_empty() || !chunk.bounds.grown(4.0).contains(eye) {
            return Vec::new();
        }
        let open = (0..).zip(&chunk.leaves).filter_map(|(number, leaf)| {
            let openness = leaf.openness(eye);
            let opens = openness > 0.0 && self.doors.contains(&chunk.elements[leaf.element as usize].id);
            opens.then(|| (number, leaf.placement(openness)))
        });
        open.collect()
    }

    fn cast<'b>(&'b self, open: &'b [Vec<(u32, Placement)>]) -> impl Iterator<Item = Cast<'b>> {
        let built = self.scene.chunks.iter().zip(open).flat_map(|(chunk, open)| {
            let placement = |leaf| open.iter().find(|(number, _)| *number == leaf).map(|(_, placement)| placement);
            chunk.pieces.iter().map(move |piece| (piece, piece.leaf.and_then(placement)))
        });
        built.chain(self.scene.ground.pieces.iter().map(|piece| (piece, None)))
    }
}

/// What the tiles of one picture share.
struct Exposure<'a> {
    stage: Stage<'a>,
    light: Light<'a>,
    marks: Marks,
    overlay: bool,
}

impl<'a> Exposure<'a> {
    fn layer(&self, sight: &Sight) -> Layer {
        match sight.piece.layer {
            Layer::Overlay if !self.overlay => Layer::Solid,
            layer => layer,
        }
    }

    /// The opaque faces, the sky and the lines.
    fn solids<'s>(
        &self,
        sights: impl Iterator<Item = &'s Sight<'a>>,
        tile: &mut Tile<'a>,
        ink: &mut Ink,
        canvas: &mut Canvas,
    ) where
        'a: 's,
    {
        let lens = self.stage.lens;
        let mut lined = Vec::new();
        for sight in sights {
            let shows = match self.layer(sight) {
                Layer::Solid => tile.draw(sight, lens) && sight.piece.rank > 0 && !sight.piece.is_foliage,
                layer => layer == Layer::Glass,
            };
            lined.extend(shows.then_some(sight));
        }
        paint_solids(tile, &self.light, canvas);
        lined.into_iter().for_each(|sight| ink.trace(tile, sight, lens));
        ink.print(canvas);
    }

    /// The glass and then the overlay.
    fn veils<'s>(&self, sights: impl Iterator<Item = &'s Sight<'a>> + Clone, tile: &mut Tile<'a>, canvas: &mut Canvas)
    where
        'a: 's,
    {
        let lens = self.stage.lens;
        let of_layer = |layer| sights.clone().filter(move |sight| self.layer(sight) == layer);
        let solids: Option<Vec<[Lanes; Tile::BLOCKS]>> = of_layer(Layer::Overlay)
            .next()
            .map(|_| tile.blocks.iter().map(|row| std::array::from_fn(|block| row[block].nearness[1])).collect());
        let first = tile.facets.len();
        for sight in of_layer(Layer::Glass) {
            tile.draw(sight, lens);
        }
        if tile.facets.len() > first {
            paint_glass(tile, first, &self.light, canvas);
        }
        self.marks.paint(tile, canvas);
        if let Some(solids) = solids {
            tile.clear();
            for sight in of_layer(Layer::Overlay) {
                tile.draw(sight, lens);
            }
            paint_overlay(tile, &solids, canvas);
        }
    }
}

/// Copies `own` pixels of each row of the canvas, without its apron, to rows `stride` apart.
#[multiversion(targets("x86_64+avx2"))]
fn copy_out(canvas: &Canvas, own: usize, pixels: &mut [u32], stride: usize) {
    let mut packed = [[0; LANES]; Tile::BLOCKS];
    for (tints, line) in canvas[Tile::APRON..].iter().zip(pixels.chunks_mut(stride)) {
        for (tint, packed) in tints.iter().zip(&mut packed) {
            *packed = tint.packed();
            one_at_a_time();
        }
        line[..own].copy_from_slice(&packed.as_flattened()[Tile::APRON..][..own]);
    }
}
