//! The colour of the faces in a tile. A face is coloured once a pixel and counts for as many
//! samples as it has there.

use glam::{Vec3, Vec3A};
use modeller_model::Kind;
use multiversion::multiversion;

use super::crown::Crown;
use super::glow::Glow;
use super::pattern::Courses;
use super::sky::{DISTANCE, landscape, sky};
use super::{Canvas, Light, Tint, colour};
use crate::raster::{Affine, Facet, LANES, Lanes, SAMPLES, Tile, each, floor};
use crate::scene::{Layer, Piece};

/// Where a facet shows in a block.
#[derive(Clone, Copy)]
struct Patch {
    facet: usize,
    /// The share of each pixel.
    cover: Lanes,
    /// The middle of its samples in each pixel, which is sure to lie on it.
    x: Lanes,
    y: Lanes,
}

/// The facets of a block, one by one.
struct Patches {
    /// Infinite where done.
    facets: [Lanes; SAMPLES],
    x: Lanes,
    y: f32,
}

impl Patches {
    #[inline(always)]
    fn of(tile: &Tile, block: usize, row: usize) -> Self {
        let (x, y) = Self::corners(tile, block, row);
        Self { facets: tile.blocks[row][block].facets, x, y }
    }

    /// The patch that fills a block, if one does.
    #[inline(always)]
    fn whole(tile: &Tile, block: usize, row: usize) -> Option<Patch> {
        let [a, b, c, d] = &tile.blocks[row][block].facets;
        // Knowing that this is one of the lanes, the optimiser would take them apart.
        let first = std::hint::black_box(a).0[0];
        if !(a.equals(first) & b.equals(first) & c.equals(first) & d.equals(first)).all() {
            return None;
        }
        let (x, y) = Self::corners(tile, block, row);
        Some(Patch { facet: floor(first), cover: 1.0.into(), x: x + 0.5, y: (y + 0.5).into() })
    }

    /// The top left corners of a block's pixels.
    #[inline(always)]
    fn corners(tile: &Tile, block: usize, row: usize) -> (Lanes, f32) {
        (Lanes::RAMP + (tile.corner.x + (block * LANES) as i32 as f32), tile.corner.y + row as i32 as f32)
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Patch> {
        let [a, b, c, d] = self.facets;
        let facet = a.min(b).min(c.min(d)).least();
        if facet == f32::INFINITY {
            return None;
        }
        let [mut count, mut across, mut down] = [Lanes::ZERO; 3];
        for sample in 0..SAMPLES {
            let is_here = self.facets[sample].equals(facet);
            let here = is_here.pick(1.0, 0.0);
            (count, across, down) =
                (count + here, across + here * Tile::STAGGERED[sample], down + here * Tile::DOWN[sample]);
            self.facets[sample] = is_here.pick(f32::INFINITY, self.facets[sample]);
        }
        let share = 1.0 / count.max(1.0);
        let (x, y) = (self.x + across * share, self.y + down * share);
        Some(Patch { facet: floor(facet), cover: count / SAMPLES as f32, x, y })
    }
}

/// What is the same all over a solid face.
#[derive(Clone)]
struct Finish<'a> {
    glow: Option<Box<Glow<'a>>>,
    shade: Vec3,
    sunlit: Vec3,
    /// In the shadow map, if it faces the sun.
    slope: Option<Affine>,
    courses: Option<Courses>,
    is_ground: bool,
    crown: Option<Crown>,
}

impl<'a> Finish<'a> {
    #[inline(never)]
    fn new(facet: &Facet, piece: &Piece, light: &Light<'a>) -> Self {
        let normal = if piece.is_foliage { light.sun } else { facet.normal };
        // With the overlay off, a duct is bare metal with a hint of its system's colour.
        let own = colour(&piece.material.colour)
            .lerp(Vec3::splat(0.8), if piece.layer == Layer::Overlay { 0.85 } else { 0.0 });
        let [shade, sunlit] = light.on(own, normal);
        let sunny = normal.dot(light.sun);
        // A roof's edge is a fascia board.
        let is_fascia = piece.kind == Kind::Roof && facet.normal.z.abs() < 0.01;
        Self {
            glow: Glow::new(facet, light).map(Box::new),
            shade,
            // Light that only grazes a face is too steep for the shadow map to follow.
            sunlit: shade.lerp(sunlit, (sunny / 0.12).clamp(0.0, 1.0)),
            slope: (sunny > 0.02).then(|| light.shadows.slope(normal)),
            courses: Courses::new(piece.material.pattern, facet, light.lens).filter(|_| !is_fascia),
            is_ground: piece.rank == 0,
            crown: piece.is_foliage.then(|| Crown::new(facet, piece, light)),
        }
    }

    #[inline(always)]
    fn tint(&mut self, facet: &Facet, Patch { x, y, cover, .. }: Patch, light: &Light) -> Tint {
        let nearness = facet.nearness.over(x, y).clamp(1e-6, 1e2);
        let depth = 1.0 / nearness;
        let mut tint = Tint::flat(self.shade);
        tint.0[3] = 1.0.into();
        if let Some(crown) = &self.crown {
            let (sun, tone) = crown.light([x, y, depth], cover.above(0.0), light);
            return Tint::flat(self.shade).mix(Tint::flat(self.sunlit), sun).dimmed(tone);
        }
        if let Some(glow) = &mut self.glow {
            // The light changes slowly, so the two ends of the patch are enough.
            let lanes = cover.above(0.0).bits();
            let [first, last] = [lanes.trailing_zeros(), 31 - lanes.leading_zeros()].map(|lane| lane as usize % LANES);
            let (x, y, depth) = std::hint::black_box((x, y, depth));
            let left = glow.gain(x.0[first], y.0[first], depth.0[first]) * Vec3A::from(self.shade);
            let right = glow.gain(x.0[last], y.0[last], depth.0[last]) * Vec3A::from(self.shade);
            let along = (Lanes::RAMP - first as i32 as f32) * (1.0 / ((last - first).max(1) as i32 as f32));
            let [red, green, blue] = each!(i => softly_under_one(left[i] + along * (right[i] - left[i])); 0 1 2);
            tint = Tint([red, green, blue, (1.0 - 0.12 * light.indoors).into()]);
        }
        if let Some(slope) = self.slope {
            let sun = light.shadows.light(light.in_shadow_map(x, y, depth), slope, cover.above(0.0));
            let mut sunlit = Tint::flat(self.sunlit);
            sunlit.0[3] = 0.6.into();
            tint = tint.mix(sunlit, sun);
        }
        let (length, ray) = light.ray(x, y);
        if self.is_ground {
            let (tone, haze) = light.ground(ray, depth);
            return tint.dimmed(tone).mix(Tint::flat(DISTANCE), haze);
        }
        // A face is a little brighter where it is seen square on, which keeps large ones from looking flat.
        let square_on = (nearness * -facet.distance / length).min(1.0);
        let falloff = 0.02 + 0.06 * light.indoors;
        let tone = (1.0 - falloff * 0.7) + square_on * falloff;
        match &self.courses {
            Some(courses) => tint.dimmed(tone * courses.tone(x, y, depth)),
            None => tint.dimmed(tone),
        }
    }
}

#[inline(always)]
fn softly_under_one(channel: Lanes) -> Lanes {
    channel - (channel - 0.93).max(0.0) * 0.6
}

#[inline(always)]
fn solid<'a>(tile: &Tile, finishes: &mut [Option<Finish<'a>>], patch: Patch, light: &Light<'a>) -> Tint {
    let (facet, Some(piece)) = &tile.facets[patch.facet] else {
        let (length, ray) = light.ray(patch.x, patch.y);
        let per_metre = 1.0 / length;
        return landscape(each!(axis => ray[axis] * per_metre; 0 1 2));
    };
    finishes[patch.facet].get_or_insert_with(|| Finish::new(facet, piece, light)).tint(facet, patch, light)
}

/// Covers the canvas with the tile's faces and the sky.
#[multiversion(targets("x86_64+avx2"))]
pub fn paint_solids(tile: &Tile, light: &Light, canvas: &mut Canvas) {
    let mut finishes = vec![None; tile.facets.len()];
    for (row, line) in canvas.iter_mut().enumerate().take(tile.extent.y - Tile::APRON).skip(Tile::APRON) {
        for (block, pixels) in line[..tile.extent.x].iter_mut().enumerate() {
            if let Some(patch) = Patches::whole(tile, block, row) {
                *pixels = solid(tile, &mut finishes, patch, light);
                continue;
            }
            *pixels = Tint::default();
            let mut patches = Patches::of(tile, block, row);
            while let Some(patch) = patches.next() {
                let tint = solid(tile, &mut finishes, patch, light);
                *pixels = Tint(each!(i => pixels.0[i] + tint.0[i] * patch.cover; 0 1 2 3));
            }
        }
    }
}

/// Lays the nearest pane over the canvas. The tile's facets from `first` on are glass.
#[multiversion(targets("x86_64+avx2"))]
pub fn paint_glass(tile: &Tile, first: usize, light: &Light, canvas: &mut Canvas) {
    for (row, line) in canvas.iter_mut().enumerate().take(tile.extent.y - Tile::APRON).skip(Tile::APRON) {
        for (block, pixels) in line[..tile.extent.x].iter_mut().enumerate() {
            let mut patches = Patches::of(tile, block, row);
            let [a, b, c, d] = patches.facets;
            if !a.max(b).max(c.max(d)).at_least(first as f32).any() {
                continue;
            }
            patches.facets =
                each!(i => patches.facets[i].below(first as f32).pick(f32::INFINITY, patches.facets[i]); 0 1 2 3);
            let behind = *pixels;
            while let Some(patch) = patches.next() {
                let (facet, Some(piece)) = &tile.facets[patch.facet] else { continue };
                let tint = through_glass(behind, facet, piece, patch, light);
                *pixels = Tint(each!(i => pixels.0[i] + (tint.0[i] - behind.0[i]) * patch.cover; 0 1 2 3));
            }
        }
    }
}

/// From outside, a pane darkens the room behind it and mirrors the sky. From inside it is nearly clear.
#[inline(always)]
fn through_glass(behind: Tint, facet: &Facet, piece: &Piece, patch: Patch, light: &Light) -> Tint {
    let (own, opacity) = (colour(&piece.material.colour), f32::from(piece.material.colour[3]) / 255.0);
    let outdoors = 1.0 - light.indoors;
    let (length, ray) = light.ray(patch.x, patch.y);
    let square_on = (facet.nearness.over(patch.x, patch.y) * -facet.distance / length).clamp(0.0, 1.0);
    let glancing = (1.0 - square_on) * (1.0 - square_on) * (1.0 - square_on);
    let [east, north, rise] = each!(axis => ray[axis] / length + square_on * (2.0 * facet.normal[axis]); 0 1 2);
    let mirrored = sky([east, north, rise * 0.6 + 0.3]);
    let clear = Vec3::ONE.lerp(own, 0.1 + 0.4 * outdoors) * (1.0 - 0.28 * outdoors);
    let body = own * (0.92 - 0.3 * outdoors);
    let veil = opacity * (0.25 + 0.75 * outdoors.max(opacity));
    let (clear, body) = (clear * (1.0 - veil), body * veil);
    let [red, green, blue, open] = behind.0;
    let seen = Tint([red * clear.x + body.x, green * clear.y + body.y, blue * clear.z + body.z, open * (1.0 - veil)]);
    seen.mix(mirrored, (0.24 + glancing * 0.5) * (0.12 + 0.88 * outdoors))
}

/// Lays the tile's faces over the canvas whatever is in front of them, fainter where something is.
/// `solids` is the nearness of what the canvas shows.
#[multiversion(targets("x86_64+avx2"))]
pub fn paint_overlay(tile: &Tile, solids: &[[Lanes; Tile::BLOCKS]], canvas: &mut Canvas) {
    for (row, line) in canvas.iter_mut().enumerate().take(tile.extent.y - Tile::APRON).skip(Tile::APRON) {
        for (block, pixels) in line[..tile.extent.x].iter_mut().enumerate() {
            if matches!(Patches::whole(tile, block, row), Some(Patch { facet: 0, .. })) {
                continue;
            }
            let mut patches = Patches::of(tile, block, row);
            let behind = *pixels;
            while let Some(patch) = patches.next() {
                let (facet, Some(piece)) = &tile.facets[patch.facet] else { continue };
                let tone = 0.88 + facet.normal.dot(Vec3::new(0.05, -0.1, 0.16));
                let tint = Tint::flat(colour(&piece.material.colour) * tone + 0.08);
                let is_hidden = solids[row][block].above(facet.nearness.over(patch.x, patch.y) * 1.002);
                let share = is_hidden.pick(0.42, 0.92) * patch.cover;
                *pixels = Tint(each!(i => pixels.0[i] + (tint.0[i] - behind.0[i]) * share; 0 1 2 3));
            }
        }
    }
}
