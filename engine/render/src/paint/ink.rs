//! Lines along corners and silhouettes.

use glam::{Vec2, Vec3A};
use multiversion::multiversion;

use super::Canvas;
use crate::raster::{Facet, LANES, Lanes, Lens, SAMPLES, Sight, Stroke, Tile, Window, floor};
use crate::scene::Piece;

/// Metres that a line may lie behind a face and still be on it.
const ON_FACE: f32 = 0.002;
/// The same for a silhouette, beside which the facets of its curve crowd into one pixel.
const ON_CURVE: f32 = 0.06;

/// How much line there is on each pixel of a tile. Lines that coincide are no darker than one.
pub struct Ink {
    cover: Box<[[Lanes; Tile::BLOCKS]; Tile::ROWS]>,
    /// In pixels.
    width: f32,
    /// The nearness at which lines have faded to half, because detail is as fine as they are.
    half_faded: f32,
}

impl Ink {
    const DARKEST: f32 = 0.56;

    /// `focal` is the pixels that a metre spans at a metre's distance.
    pub fn new(width: f32, focal: f32) -> Self {
        Self { cover: Box::new([[Lanes::ZERO; Tile::BLOCKS]; Tile::ROWS]), width, half_faded: width / (0.09 * focal) }
    }

    /// Draws what shows of a piece's lines, given the faces that the tile holds.
    pub fn trace(&mut self, tile: &mut Tile, sight: &Sight, lens: &Lens) {
        trace(self, tile, sight, lens);
    }

    /// Darkens the canvas, and is clean afterwards.
    pub fn print(&mut self, canvas: &mut Canvas) {
        print(self, canvas);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn print(ink: &mut Ink, canvas: &mut Canvas) {
    for (cover, pixels) in ink.cover.as_flattened_mut().iter_mut().zip(canvas.as_flattened_mut()) {
        *pixels = pixels.dimmed(1.0 - std::mem::take(cover) * Ink::DARKEST);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn trace(ink: &mut Ink, tile: &mut Tile, sight: &Sight, lens: &Lens) {
    if !tile.may_show(&widened(sight.window)) {
        return;
    }
    for &Stroke { ends: [from, to], is_rounded } in sight.strokes(lens) {
        if !tile.may_show(&widened(Window::round([from, to, to]))) {
            continue;
        }
        let Some(mut walk) = Walk::new(tile, from, to, ink.width) else { continue };
        // A line not much longer than it is wide is only a speck.
        let weight = (from.truncate().distance(to.truncate()) / (5.0 * ink.width)).min(1.0);
        while let Some(step) = walk.next() {
            if shows(tile, &walk, step, sight.piece, is_rounded) {
                let strength = weight * step.place.z / (step.place.z + ink.half_faded);
                walk.spread(step, |x, y, share| {
                    let cover = &mut ink.cover[y][x / LANES].0[x % LANES];
                    *cover = if *cover > share * strength { *cover } else { share * strength };
                });
            }
        }
    }
}

/// A window that allows for a line's width, and for its lying on the faces beside it.
#[inline(always)]
fn widened(window: Window) -> Window {
    Window { nearness: window.nearness * (1.001 + ON_FACE * window.nearness), ..window.grown(1.5) }
}

/// Whether a point of a line is unhidden, and is not merely the joint of two flush faces. The test
/// is against the plane of the face beside it at the point itself, so it needs no slack for slope.
#[inline(always)]
fn shows(tile: &Tile, walk: &Walk, step: Step, piece: &Piece, is_rounded: bool) -> bool {
    let (at, nearness) = (step.place.truncate() + tile.corner, step.place.z);
    let slack = nearness * (2e-4 + ON_FACE * nearness);
    let ahead = |facet: &Facet| facet.nearness.at(at.x, at.y) - nearness;
    let (facet, owner) = walk.facet_beside(tile, step, 0.0);
    let is_own_flank = is_rounded && owner.is_some_and(|owner| std::ptr::eq(owner, piece));
    if ahead(facet) > if is_own_flank { slack + ON_CURVE * nearness * nearness } else { slack } {
        return false;
    }
    if !piece.seamless {
        return true;
    }
    let ((one, its), (other, others)) = (walk.facet_beside(tile, step, -0.6), walk.facet_beside(tile, step, 0.6));
    let alike = |a: &Piece, b: &Piece| a.seamless && b.seamless && a.material.colour == b.material.colour;
    let (Some(its), Some(others)) = (its, others) else { return true };
    !(one.normal.dot(other.normal) > 0.999
        && ahead(one).abs() < slack
        && ahead(other).abs() < slack
        && alike(its, others))
}

/// Steps along a line through a tile, a pixel at a time the way that it mostly runs.
pub(super) struct Walk {
    is_steep: bool,
    /// The pixels still to visit that way.
    pixels: std::ops::Range<u32>,
    /// The place at the middle of pixel zero, and its change with each pixel.
    start: Vec3A,
    stride: Vec3A,
    /// The tile's pixels the other way.
    breadth: f32,
    /// How far the line reaches that other way, and what a pixel that way is square to the line.
    reach: f32,
    square: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pixel: usize,
    /// From the tile's corner.
    place: Vec3A,
    /// Its coordinate the other way.
    aside: f32,
}

impl Walk {
    #[inline(always)]
    pub fn new(tile: &Tile, from: Vec3A, to: Vec3A, width: f32) -> Option<Self> {
        let is_steep = (to.y - from.y).abs() > (to.x - from.x).abs();
        let turned = |point: Vec2| if is_steep { Vec2::new(point.y, point.x) } else { point };
        let corner = tile.corner.extend(0.0).to_vec3a();
        let (from, to) = (from - corner, to - corner);
        let (a, b) = (turned(from.truncate()), turned(to.truncate()));
        let size = turned(Vec2::new((tile.extent.x * LANES) as f32, tile.extent.y as f32));
        if a.x == b.x {
            return None;
        }
        let (stride, slope) = ((to - from) / (b.x - a.x), (b.y - a.y) / (b.x - a.x));
        let (mut first, mut last) = (a.x.min(b.x).max(0.0), a.x.max(b.x).min(size.x));
        if slope.abs() > 1e-4 {
            let [enters, leaves] = [a.x - a.y / slope, a.x + (size.y - a.y) / slope];
            (first, last) = (first.max(enters.min(leaves) - 1.0), last.min(enters.max(leaves) + 1.0));
        }
        let stretch = (1.0 + slope * slope).sqrt();
        Some(Self {
            is_steep,
            pixels: (first + 0.5) as u32..(last + 0.5) as u32,
            start: from + stride * (0.5 - a.x),
            stride,
            breadth: size.y,
            reach: (width / 2.0 + 0.5) * stretch,
            square: 1.0 / stretch,
        })
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<Step> {
        for pixel in self.pixels.by_ref() {
            let place = self.start + self.stride * pixel as f32;
            let aside = if self.is_steep { place.x } else { place.y };
            if aside >= 0.0 && aside < self.breadth - 1e-3 {
                return Some(Step { pixel: pixel as usize, place, aside });
            }
        }
        None
    }

    /// The facet at the sample nearest to a place this far to the side of the line.
    #[inline(always)]
    fn facet_beside<'t, 'a>(&self, tile: &'t Tile<'a>, step: Step, by: f32) -> &'t (Facet, Option<&'a Piece>) {
        const FROM_LEFT: [usize; SAMPLES] = [2, 0, 3, 1];
        let aside = if by == 0.0 { step.aside } else { (step.aside + by).clamp(0.0, self.breadth - 0.1) };
        let quarter = floor(aside * SAMPLES as f32);
        match self.is_steep {
            true => tile.facet_at(quarter / SAMPLES, step.pixel, FROM_LEFT[quarter % SAMPLES]),
            false => tile.facet_at(step.pixel, quarter / SAMPLES, quarter % SAMPLES),
        }
    }

    /// Gives each pixel across the line at this step, and the share of it that the line covers.
    #[inline(always)]
    pub fn spread(&self, step: Step, mut mark: impl FnMut(usize, usize, f32)) {
        let first = ((step.aside - self.reach + 0.5) as i32).max(0);
        for aside in first..((step.aside + self.reach + 0.5) as i32).min(self.breadth as i32) {
            let share = ((self.reach - (aside as f32 + 0.5 - step.aside).abs()) * self.square).clamp(0.0, 1.0);
            let (x, y) = if self.is_steep { (aside as usize, step.pixel) } else { (step.pixel, aside as usize) };
            mark(x, y, share);
        }
    }
}
