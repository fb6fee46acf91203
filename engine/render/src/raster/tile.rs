//! A part of the picture small enough to stay in a core's cache.

use glam::{USizeVec2, Vec2, Vec4, usizevec2};
use multiversion::multiversion;

use super::sight::{Flat, RUN};
use super::{Affine, Facet, LANES, Lanes, Lens, Sight, Window, each, floor, one_at_a_time};
use crate::scene::Piece;

/// A pixel's samples lie on this many rows, one each.
pub const SAMPLES: usize = 4;

/// How far down its pixel each sample lies.
const DOWN: [f32; SAMPLES] = [0.125, 0.375, 0.625, 0.875];

/// A column and a row.
type Pixel = USizeVec2;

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
    /// Just inside the far corner of the extent.
    reach: Vec2,
    /// For each square of eight pixels, a nearness that all its samples reach.
    cells: [[f32; Tile::BLOCKS]; Tile::ROWS / LANES],
    /// A bit for each square where drawing may since have raised that.
    stale: [u32; Tile::ROWS / LANES],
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
            reach: Vec2::ZERO,
            cells: Default::default(),
            stale: Default::default(),
        }
    }

    /// Moves to a tile of the picture and empties itself. Gives the pixels that are that tile's own.
    pub fn begin(&mut self, column: usize, row: usize, lens: &Lens) -> USizeVec2 {
        let step = usizevec2(Tile::WIDTH, Tile::HEIGHT);
        let first = usizevec2(column, row) * step;
        let own = (lens.size.ceil().as_usizevec2() - first).min(step);
        self.corner = first.as_vec2() - Tile::APRON as f32;
        self.extent = usizevec2((own.x + 2 * Tile::APRON).div_ceil(LANES), own.y + 2 * Tile::APRON);
        self.reach = (self.extent * usizevec2(LANES, 1)).as_vec2() - 0.01;
        self.clear();
        own
    }

    pub fn clear(&mut self) {
        self.blocks[..self.extent.y].iter_mut().for_each(|row| row[..self.extent.x].fill(Block::default()));
        self.facets.clear();
        self.facets.push((Facet::default(), None));
        (self.cells, self.stale) = Default::default();
    }

    /// The facet at one sample of a pixel, counted from the apron's corner.
    #[inline(always)]
    pub fn facet_at(&self, x: usize, y: usize, sample: usize) -> &(Facet, Option<&'a Piece>) {
        &self.facets[floor(self.blocks[y][x / LANES].facets[sample].0[x % LANES])]
    }

    /// The first and last pixels of this tile that a window touches, from its corner.
    #[inline(always)]
    pub fn overlap(&self, window: &Window) -> Option<[Pixel; 2]> {
        let (min, max) = (window.min - self.corner, window.max - self.corner);
        if max.x < 0.0 || max.y < 0.0 || min.x > self.reach.x || min.y > self.reach.y {
            return None;
        }
        let reach = Vec4::from((self.reach, self.reach));
        let [left, top, right, bottom] = Vec4::from((min, max)).clamp(Vec4::ZERO, reach).to_array();
        Some([usizevec2(floor(left), floor(top)), usizevec2(floor(right), floor(bottom))])
    }

    /// Whether anything in a window could be in front of what is there already.
    #[inline(always)]
    pub fn may_show(&mut self, window: &Window) -> bool {
        let Some(overlap) = self.overlap(window) else { return false };
        self.is_open(overlap, window.nearness)
    }

    #[inline(always)]
    fn is_open(&mut self, [min, max]: [Pixel; 2], nearness: f32) -> bool {
        for band in min.y / LANES..max.y / LANES + 1 {
            for block in min.x / LANES..max.x / LANES + 1 {
                let reached = &mut self.cells[band][block];
                if *reached >= nearness {
                    continue;
                }
                if self.stale[band] & 1 << block != 0 {
                    self.stale[band] &= !(1 << block);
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
    fn fill(&mut self, flat: &Flat, [min, max]: [Pixel; 2], plane: Affine, facet: f32) {
        let outline = Outline::new(flat, self.corner);
        let level = plane.at(self.corner.x, self.corner.y);
        let starts = each!(i => level + self.across[i] * plane.across + DOWN[i] * plane.down; 0 1 2 3);
        let most = flat.window.nearness;
        for band in min.y / LANES..max.y / LANES + 1 {
            let top = band * LANES;
            let spans = outline.spans(top, self.across, max.x);
            for row in top.max(min.y)..(top + LANES).min(max.y + 1) {
                let (lane, fall) = (row % LANES, row as i32 as f32 * plane.down);
                let (first, end) = (spans.first[lane] as usize / LANES, (spans.end[lane] as usize).div_ceil(LANES));
                let mut x = Lanes::RAMP + (first * LANES) as i32 as f32;
                for block in self.blocks[row].get_mut(first..end.min(Tile::BLOCKS)).unwrap_or_default() {
                    let rise = x * plane.across + fall;
                    each!(i => {
                        let nearness = (rise + starts[i]).min(most);
                        let is_inside = x.at_least(spans.left[i].0[lane]) & x.below(spans.right[i].0[lane]);
                        let nearness = is_inside.pick(nearness, 0.0);
                        // A later facet has a higher number.
                        block.facets[i] = block.facets[i].raised_to(nearness.above(block.nearness[i]).pick(facet, 0.0));
                        block.nearness[i] = block.nearness[i].raised_to(nearness);
                    }; 0 1 2 3);
                    x = x + LANES as f32;
                    one_at_a_time();
                }
            }
            self.stale[band] |= (2 << (max.x / LANES)) - (1 << (min.x / LANES));
        }
    }
}

/// A triangle's sides. Two triangles work out a shared side from its upper end alike, so no sample
/// falls between them.
struct Outline {
    /// From the top down, and from the tile's corner.
    corners: [Vec2; 3],
    /// Of the side from top to bottom, the upper side and the lower side.
    slopes: [f32; 3],
}

/// Where a triangle crosses eight rows.
struct Spans {
    /// For each sample, the pixels' x from which and up to which it is inside.
    left: [Lanes; SAMPLES],
    right: [Lanes; SAMPLES],
    /// The pixels that any sample of the row may be inside.
    first: [u32; LANES],
    end: [u32; LANES],
}

impl Outline {
    #[inline(always)]
    fn new(flat: &Flat, origin: Vec2) -> Self {
        let corners @ [top, middle, bottom] = each!(i => flat.corners[i] - origin; 0 1 2);
        let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y + 1e-20);
        Self { corners, slopes: [slope(top, bottom), slope(top, middle), slope(middle, bottom)] }
    }

    #[inline(always)]
    fn spans(&self, row: usize, across: [f32; SAMPLES], last: usize) -> Spans {
        const AWAY: f32 = 1e6;
        let ([top, middle, bottom], [long, upper, lower]) = (self.corners, self.slopes);
        let sides = each!(i => {
            let y = Lanes::RAMP + (row as i32 as f32 + DOWN[i]);
            let one = top.x + (y - top.y) * long;
            let other = y.below(middle.y).pick(top.x + (y - top.y) * upper, middle.x + (y - middle.y) * lower);
            let is_crossed = y.at_least(top.y) & y.below(bottom.y);
            (is_crossed.pick(one.min(other) - across[i], AWAY), is_crossed.pick(one.max(other) - across[i], -AWAY))
        }; 0 1 2 3);
        let (left, right) = (each!(i => sides[i].0; 0 1 2 3), each!(i => sides[i].1; 0 1 2 3));
        let first = (left[0].min(left[1]).min(left[2].min(left[3])) + 0.49).clamp(0.0, AWAY);
        let end = (right[0].max(right[1]).max(right[2].max(right[3])) + 0.51).clamp(0.0, last as i32 as f32 + 1.0);
        // Without this the optimiser takes the lanes apart to use them one by one.
        std::hint::black_box(Spans { left, right, first: first.whole(), end: end.whole() })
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
            let x = if plane.across > 0.0 { max.x + 1 } else { min.x } as i32 as f32;
            let y = if plane.down > 0.0 { max.y + 1 } else { min.y } as i32 as f32;
            let nearness = plane.at(x + tile.corner.x, y + tile.corner.y) * Window::SLACK;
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
