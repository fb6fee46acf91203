//! A part of the picture small enough to stay in a core's cache.

use glam::{USizeVec2, Vec2, Vec4, usizevec2, vec2};
use multiversion::multiversion;

use super::sight::{Flat, RUN};
use super::{Affine, Facet, LANES, Lanes, Lens, Sight, Window};
use crate::scene::Piece;

/// A pixel's samples lie on this many rows, one each.
pub const SAMPLES: usize = 4;

/// How far down its pixel each sample lies.
const DOWN: [f32; SAMPLES] = [0.125, 0.375, 0.625, 0.875];

/// Eight pixels side by side.
#[derive(Clone, Copy, Default)]
pub struct Block {
    /// Zero where nothing shows.
    pub nearness: [Lanes; SAMPLES],
    /// Places in the tile's facets. They are whole numbers, held like this to share the lanes' operations.
    pub facets: [Lanes; SAMPLES],
}

pub struct Tile<'a> {
    /// The picture's pixel at the top left of the apron.
    pub corner: Vec2,
    /// How many blocks across and rows down are in use, the apron's included.
    pub extent: USizeVec2,
    pub blocks: Box<[[Block; Tile::BLOCKS]; Tile::ROWS]>,
    /// What the samples count into. The first stands for the sky.
    pub facets: Vec<(Facet, Option<&'a Piece>)>,
    /// How far across its pixel each sample lies.
    pub across: [f32; SAMPLES],
    /// For each square of eight pixels, a nearness that all its samples reach, and whether drawing
    /// may since have raised that.
    cells: [[(f32, bool); Tile::BLOCKS]; Tile::ROWS / LANES],
}

impl Tile<'_> {
    pub const BLOCKS: usize = 17;
    pub const ROWS: usize = 48;
    /// Pixels all round that belong to the neighbours, so that a line can look to both its sides.
    pub const APRON: usize = 2;
    /// Without the apron.
    pub const WIDTH: usize = Self::BLOCKS * LANES - 2 * Self::APRON;
    pub const HEIGHT: usize = Self::ROWS - 2 * Self::APRON;

    /// A turned grid, which gives both level and upright edges four steps a pixel.
    pub const STAGGERED: [f32; SAMPLES] = [0.375, 0.875, 0.125, 0.625];
    /// A plain grid with four rows to a pixel.
    pub const IN_LINE: [f32; SAMPLES] = [0.5; SAMPLES];
    pub const DOWN: [f32; SAMPLES] = DOWN;
}

impl<'a> Tile<'a> {
    pub fn new(across: [f32; SAMPLES]) -> Self {
        let blocks = vec![[Block::default(); Tile::BLOCKS]; Tile::ROWS].try_into();
        Self {
            corner: Vec2::ZERO,
            extent: USizeVec2::ZERO,
            blocks: blocks.unwrap_or_else(|_| unreachable!("there are as many rows as were asked for")),
            facets: Vec::new(),
            across,
            cells: Default::default(),
        }
    }

    /// Moves to a tile of the picture and empties itself. Gives the pixels that are that tile's own.
    pub fn begin(&mut self, column: usize, row: usize, lens: &Lens) -> USizeVec2 {
        let step = usizevec2(Tile::WIDTH, Tile::HEIGHT);
        let first = usizevec2(column, row) * step;
        let own = (lens.size.ceil().as_usizevec2() - first).min(step);
        self.corner = first.as_vec2() - Tile::APRON as f32;
        self.extent = usizevec2((own.x + 2 * Tile::APRON).div_ceil(LANES), own.y + 2 * Tile::APRON);
        self.clear();
        own
    }

    pub fn clear(&mut self) {
        self.blocks[..self.extent.y].iter_mut().for_each(|row| row[..self.extent.x].fill(Block::default()));
        self.facets.clear();
        self.facets.push((Facet::default(), None));
        self.cells = Default::default();
    }

    /// The facet at one sample of a pixel, counted from the apron's corner.
    #[inline(always)]
    pub fn facet_at(&self, x: usize, y: usize, sample: usize) -> &(Facet, Option<&'a Piece>) {
        &self.facets[self.blocks[y][x / LANES].facets[sample].0[x % LANES] as usize]
    }

    /// The part of a window that lies in this tile, from its corner.
    #[inline(always)]
    pub fn overlap(&self, window: &Window) -> Option<[Vec2; 2]> {
        let reach = vec2((self.extent.x * LANES) as f32, self.extent.y as f32) - 0.01;
        let (min, max) = ((window.min - self.corner).max(Vec2::ZERO), (window.max - self.corner).min(reach));
        (min.x <= max.x && min.y <= max.y).then_some([min, max])
    }

    /// Whether anything in a window could be in front of what is there already.
    #[inline(always)]
    pub fn may_show(&mut self, window: &Window) -> bool {
        self.overlap(window).is_some_and(|overlap| self.is_open(overlap, window.nearness))
    }

    #[inline(always)]
    fn is_open(&mut self, [min, max]: [Vec2; 2], nearness: f32) -> bool {
        for band in min.y as u32 as usize / LANES..max.y as u32 as usize / LANES + 1 {
            for block in min.x as u32 as usize / LANES..max.x as u32 as usize / LANES + 1 {
                let (reached, is_stale) = &mut self.cells[band][block];
                if *reached < nearness && std::mem::take(is_stale) {
                    let mut least = Lanes::from(f32::INFINITY);
                    for row in &self.blocks[band * LANES..self.extent.y.min((band + 1) * LANES)] {
                        let [a, b, c, d] = row[block].nearness;
                        least = least.min(a.min(b).min(c.min(d)));
                    }
                    *reached = least.least();
                }
                if *reached < nearness {
                    return true;
                }
            }
        }
        false
    }

    /// Says whether any of it may show.
    pub fn draw(&mut self, sight: &Sight<'a>, lens: &Lens) -> bool {
        draw(self, sight, lens)
    }

    #[inline(always)]
    fn fill(&mut self, flat: &Flat, [min, max]: [Vec2; 2], plane: Affine, facet: f32) {
        let [top, middle, bottom] = flat.corners;
        let [top, middle, bottom] = [top - self.corner, middle - self.corner, bottom - self.corner];
        // Two triangles work out a shared side from its upper end alike, so no sample falls between them.
        let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y).max(1e-12);
        let [long, upper, lower] = [slope(top, bottom), slope(top, middle), slope(middle, bottom)];
        let across = Vec4::from(self.across);
        let start = plane.at(self.corner.x, self.corner.y) + across * plane.across;
        for row in min.y as u32 as usize..max.y as u32 as usize + 1 {
            let y = Vec4::from(DOWN) + row as f32;
            let one_side = top.x + (y - top.y) * long;
            let is_upper = y.cmplt(Vec4::splat(middle.y));
            let other_side = Vec4::select(is_upper, top.x + (y - top.y) * upper, middle.x + (y - middle.y) * lower);
            let is_crossed = y.cmpge(Vec4::splat(top.y)) & y.cmplt(Vec4::splat(bottom.y));
            let left = Vec4::select(is_crossed, one_side.min(other_side) - across, Vec4::splat(1e6));
            let right = Vec4::select(is_crossed, one_side.max(other_side) - across, Vec4::splat(-1e6));
            let [first, last] = [(left.min_element() + 0.999).max(0.0), right.max_element().min(max.x)];
            if first > last + 1.0 || last < 0.0 {
                continue;
            }
            let (first, last) = (first as u32 as usize / LANES, last as u32 as usize / LANES);
            let (left, right, start) = (left.to_array(), right.to_array(), (start + y * plane.down).to_array());
            let mut x = Lanes::RAMP + (first * LANES) as f32;
            for block in self.blocks[row].iter_mut().take(last + 1).skip(first) {
                let rise = x * plane.across;
                for sample in 0..SAMPLES {
                    let nearness = (rise + start[sample]).min(flat.window.nearness);
                    let wins =
                        x.at_least(left[sample]) & x.below(right[sample]) & nearness.above(block.nearness[sample]);
                    block.nearness[sample] = wins.pick(nearness, block.nearness[sample]);
                    block.facets[sample] = wins.pick(facet, block.facets[sample]);
                }
                x = x + LANES as f32;
            }
        }
        for band in &mut self.cells[min.y as u32 as usize / LANES..max.y as u32 as usize / LANES + 1] {
            let touched = &mut band[min.x as u32 as usize / LANES..max.x as u32 as usize / LANES + 1];
            touched.iter_mut().for_each(|cell| cell.1 = true);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn draw<'a>(tile: &mut Tile<'a>, sight: &Sight<'a>, lens: &Lens) -> bool {
    if !tile.may_show(&sight.window) {
        return false;
    }
    let image = sight.projection(lens);
    let mut listed = u32::MAX;
    for (window, run) in image.runs.iter().zip(image.triangles.chunks(RUN)) {
        if !tile.may_show(window) {
            continue;
        }
        for flat in run {
            let Some(overlap @ [min, max]) = tile.overlap(&flat.window) else { continue };
            let facet = &image.facets[flat.facet as usize];
            let plane = facet.nearness;
            let nearest =
                vec2(if plane.across > 0.0 { max.x } else { min.x }, if plane.down > 0.0 { max.y } else { min.y });
            let nearness = plane.at(nearest.x + tile.corner.x, nearest.y + tile.corner.y) * Window::SLACK;
            if !tile.is_open(overlap, nearness.min(flat.window.nearness)) {
                continue;
            }
            if std::mem::replace(&mut listed, flat.facet) != flat.facet {
                tile.facets.push((*facet, Some(sight.piece)));
            }
            tile.fill(flat, overlap, plane, (tile.facets.len() - 1) as f32);
        }
    }
    true
}
