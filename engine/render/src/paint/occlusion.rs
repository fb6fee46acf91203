//! Ambient occlusion: the dimming in corners and under things, from the picture's own depths.

use glam::{Mat3A, USizeVec2, Vec2, Vec3, Vec3A};
use modeller_geometry::Degrees;
use multiversion::multiversion;
use rayon::prelude::*;

use crate::Camera;
use crate::raster::{LANES, Lanes, Mask, Tile, each, one_at_a_time};

/// Points round a pixel are chosen in a pattern that repeats this often each way, and that the
/// blur then averages out exactly.
const PERIOD: usize = 4;
/// The depth of the sky, in metres.
const SKY: f32 = 1e6;
/// Points that pad each end of a row, for the blur to read.
const MARGIN: usize = LANES;

/// The depth and normal at one sample of every two by two pixels.
pub struct Relief {
    size: USizeVec2,
    stride: usize,
    depths: Vec<f32>,
    /// Right, down and ahead, a byte each with 128 for zero.
    normals: Vec<u32>,
    to_view: Mat3A,
    /// Points from the picture's corner to the line of sight, and points a metre at a metre's depth.
    centre: Vec2,
    focal: f32,
}

/// The rows of a relief that one row of tiles fills.
pub struct Band<'a> {
    depths: &'a mut [f32],
    normals: &'a mut [u32],
    stride: usize,
    to_view: Mat3A,
}

impl Band<'_> {
    /// Takes the depths and normals of the tile in that column, which has `own` pixels.
    pub fn record(&mut self, tile: &Tile, column: usize, own: USizeVec2) {
        let pack = |normal: Vec3| {
            let bytes = (self.to_view * normal * 127.0 + 128.5).as_uvec3();
            bytes.x | bytes.y << 8 | bytes.z << 16
        };
        let normals: Vec<u32> = tile.facets.iter().map(|(facet, _)| pack(facet.normal)).collect();
        for y in 0..own.y.div_ceil(2) {
            let (mut depths, mut facets) = ([[0.0; 4]; Tile::BLOCKS], [[0; 4]; Tile::BLOCKS]);
            for ((block, depths), facets) in tile.blocks[Tile::APRON + 2 * y].iter().zip(&mut depths).zip(&mut facets) {
                let (nearness, places) =
                    (block.nearness[Relief::SAMPLE].max(1.0 / SKY), block.facets[Relief::SAMPLE].whole());
                *depths = each!(i => 1.0 / nearness.0[2 * i]; 0 1 2 3);
                *facets = each!(i => places[2 * i]; 0 1 2 3);
            }
            let (first, count) = (y * self.stride + MARGIN + column * Tile::WIDTH / 2, own.x.div_ceil(2));
            self.depths[first..][..count].copy_from_slice(&depths.as_flattened()[Tile::APRON / 2..][..count]);
            for (normal, &facet) in
                self.normals[first..][..count].iter_mut().zip(&facets.as_flattened()[Tile::APRON / 2..])
            {
                *normal = normals[facet as usize];
            }
        }
    }
}

impl Relief {
    /// The sample of the top left pixel that is nearest the middle of the four.
    const SAMPLE: usize = 3;

    pub fn new(camera: &Camera, pixels: USizeVec2, focal: f32) -> Self {
        let size = (pixels + 1) / 2;
        let stride = size.x.next_multiple_of(LANES) + 2 * MARGIN;
        let [right, up, ahead] = camera.axes().map(|axis| axis.as_vec3a());
        let sight = pixels.as_vec2() / 2.0 + camera.shift.as_vec2() * Vec2::new(-focal, focal);
        Self {
            size,
            stride,
            depths: vec![SKY; stride * size.y],
            normals: vec![0; stride * size.y],
            to_view: Mat3A::from_cols(right, -up, ahead).transpose(),
            centre: (sight - Vec2::new(Tile::STAGGERED[Self::SAMPLE], Tile::DOWN[Self::SAMPLE])) / 2.0,
            focal: focal / 2.0,
        }
    }

    pub(super) fn size(&self) -> USizeVec2 {
        self.size
    }

    /// A point's place and normal, as right, down and ahead of the eye. The sky has none.
    #[inline(always)]
    pub(super) fn surface(&self, x: usize, y: usize) -> Option<(Vec3A, Vec3A)> {
        if x >= self.size.x || y >= self.size.y {
            return None;
        }
        let at = y * self.stride + MARGIN + x;
        let (depth, [right, down, ahead, _]) = (self.depths[at], self.normals[at].to_le_bytes());
        let aside = (Vec2::new(x as i32 as f32, y as i32 as f32) - self.centre) / self.focal;
        let normal = (Vec3A::new(right.into(), down.into(), ahead.into()) - 128.0) * (1.0 / 127.0);
        (depth < SKY / 2.0).then_some((Vec3A::new(aside.x, aside.y, 1.0) * depth, normal))
    }

    #[inline(always)]
    pub(super) fn to_world(&self, vector: Vec3A) -> Vec3A {
        self.to_view.transpose() * vector
    }

    pub fn bands(&mut self) -> impl IndexedParallelIterator<Item = Band<'_>> {
        let (stride, to_view, points) = (self.stride, self.to_view, self.stride * Tile::HEIGHT / 2);
        let rows = self.depths.par_chunks_mut(points).zip(self.normals.par_chunks_mut(points));
        rows.map(move |(depths, normals)| Band { depths, normals, stride, to_view })
    }

    /// Dims the pixels, whose top byte says how much they may be, looking at `taps` points round each.
    /// `deepest` is the share that the darkest corner could lose.
    pub fn darken(&self, pixels: &mut [u32], width: usize, taps: usize, deepest: f32) {
        let spirals: Vec<_> = (0..PERIOD).map(|row| spiral(row, taps)).collect();
        let mut across = vec![0.0; self.depths.len()];
        across.par_chunks_mut(self.stride).enumerate().with_min_len(8).for_each_init(
            || vec![0.0; self.stride],
            |raw, (y, blurred)| {
                occlude(self, y, &spirals[y % PERIOD], raw);
                blur(self, [0, 1, 2, 3, 4].map(|i| (y * self.stride + i, &raw[i..])), MARGIN - 2, blurred);
            },
        );
        const ROWS: usize = 32;
        pixels.par_chunks_mut(width * ROWS).enumerate().for_each(|(band, pixels)| {
            let first = (band * ROWS / 2).saturating_sub(1);
            let rows = first..((band + 1) * ROWS / 2 + 1).min(self.size.y);
            let mut smooth = vec![0.0; rows.len() * self.stride];
            for (y, blurred) in rows.clone().zip(smooth.chunks_mut(self.stride)) {
                let starts = [0, 1, 2, 3, 4].map(|i| (y + i).saturating_sub(2).min(self.size.y - 1) * self.stride);
                blur(self, starts.map(|start| (start, &across[start..])), MARGIN, blurred);
                (blurred[MARGIN - 1], blurred[MARGIN + self.size.x]) =
                    (blurred[MARGIN], blurred[MARGIN + self.size.x - 1]);
            }
            let mut line = vec![[0.0; 2]; self.size.x];
            for (y, pixels) in (band * ROWS..).zip(pixels.chunks_mut(width)) {
                let other = if y % 2 == 0 { (y / 2).saturating_sub(1) } else { (y / 2 + 1).min(self.size.y - 1) };
                let [near, far] =
                    [y / 2, other].map(|y| &smooth[(y - first) * self.stride + MARGIN - 1..][..self.size.x + 2]);
                dim(near, far, deepest, &mut line, pixels);
            }
        });
    }
}

/// Points in the unit disc for each lane of a row, closer together towards the middle.
fn spiral(row: usize, taps: usize) -> Vec<[Lanes; 2]> {
    const ORDER: [[u8; PERIOD]; PERIOD] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    let tap = |tap: usize| {
        let points = each!(lane => {
            let turn = f64::from(ORDER[row][lane % PERIOD]);
            let out = (tap as f64 + (turn + 0.5) / 16.0) / taps as f64;
            (Degrees(137.507_764 * tap as f64 + 157.5 * turn).direction() * (0.02 + 0.98 * out * out.sqrt())).as_vec2()
        });
        [Lanes(each!(i => points[i].x)), Lanes(each!(i => points[i].y))]
    };
    (0..taps).map(tap).collect()
}

/// A point of the relief near each of eight others.
#[derive(Clone, Copy, Default)]
struct Tap {
    x: Lanes,
    y: Lanes,
    places: [u32; LANES],
    depth: Lanes,
}

/// How much of its surroundings rises above each point of a row.
#[multiversion(targets("x86_64+avx2"))]
fn occlude(relief: &Relief, row: usize, spiral: &[[Lanes; 2]], out: &mut [f32]) {
    let (last, per_point) = ((relief.size - 1).as_vec2(), 1.0 / relief.focal);
    let depths = &relief.depths[MARGIN..];
    let mut taps = vec![Tap::default(); spiral.len()];
    for first in (0..relief.size.x).step_by(LANES) {
        let at = row * relief.stride + first;
        let out = &mut out[MARGIN + first..][..LANES];
        let depth = Lanes::load(&depths[at..]);
        if !depth.below(SKY / 2.0).any() {
            out.fill(0.0);
            continue;
        }
        let bytes: [u32; LANES] = *relief.normals[MARGIN + at..].first_chunk().expect("rows are padded to whole lanes");
        let normal = each!(axis => (Lanes(each!(i => (bytes[i] >> (8 * axis) & 255) as i32 as f32)) - 128.0) * (1.0 / 127.0); 0 1 2);
        let (x, y) = (Lanes::RAMP + first as f32, row as f32);
        let (right, down) = ((x - relief.centre.x) * depth, (y - relief.centre.y) * depth);
        // Seen from far away it is the larger hollows that give a building its form.
        let radius = (0.85 + depth * 0.035).min(depth * 0.42);
        let (points, fade) = (radius * relief.focal / depth, 0.55 / (radius * radius));
        // Three short loops keep more of the work in flight than one long one.
        for (tap, &[across, along]) in taps.iter_mut().zip(spiral) {
            tap.x = (x + across * points).clamp(0.0, last.x).round();
            tap.y = (y + along * points).clamp(0.0, last.y).round();
            let (columns, rows) = (tap.x.whole(), tap.y.whole());
            tap.places = each!(i => rows[i] * relief.stride as u32 + columns[i]);
            one_at_a_time();
        }
        for tap in &mut taps {
            each!(i => tap.depth.0[i] = depths[tap.places[i] as usize]);
        }
        let mut sum = Lanes::ZERO;
        for &Tap { x: there_x, y: there_y, depth: there, .. } in &taps {
            let to_x = ((there_x - relief.centre.x) * there - right) * per_point;
            let to_y = ((there_y - relief.centre.y) * there - down) * per_point;
            let to_z = there - depth;
            let square = to_x * to_x + to_y * to_y + to_z * to_z + 1e-5;
            let rise = (to_x * normal[0] + to_y * normal[1] + to_z * normal[2]) / square.sqrt();
            sum = sum + (rise - 0.04).max(0.0) * (1.0 - square * fade).max(0.0);
        }
        out.copy_from_slice(&(sum * (1.0 / spiral.len() as f32)).0);
    }
}

/// Averages five rows of values, each given with where it starts in the relief, over the points
/// that lie on one surface with the middle row's. The first value to use in each is at `from`.
#[multiversion(targets("x86_64+avx2"))]
fn blur(relief: &Relief, rows: [(usize, &[f32]); 5], from: usize, out: &mut [f32]) {
    let normals_at = |at: usize| -> [u32; LANES] { *relief.normals[at..].first_chunk().expect("rows are padded") };
    for first in (0..relief.size.x).step_by(LANES) {
        let at = from + first;
        let (depth, normal) = (Lanes::load(&relief.depths[rows[2].0 + at..]), normals_at(rows[2].0 + at));
        let (mut sum, mut weights) = (Lanes::load(&rows[2].1[at..]), Lanes::from(1.0));
        for (row, weight) in [(0, 0.5), (1, 1.0), (3, 1.0), (4, 0.5)] {
            let (start, values) = rows[row];
            let (apart, other) = ((Lanes::load(&relief.depths[start + at..]) - depth).abs(), normals_at(start + at));
            let is_parallel = Mask(each!(i => if other[i] == normal[i] { u32::MAX } else { 0 }));
            let weight = (is_parallel & apart.below(depth * 0.08) | apart.below(depth * 0.008)).pick(weight, 0.0);
            (sum, weights) = (sum + Lanes::load(&values[at..]) * weight, weights + weight);
        }
        out[MARGIN + first..][..LANES].copy_from_slice(&(sum / weights).0);
    }
}

/// Dims a row of pixels by the two nearest rows of occlusion, which start a point before it.
#[multiversion(targets("x86_64+avx2"))]
fn dim(near: &[f32], far: &[f32], deepest: f32, line: &mut [[f32; 2]], pixels: &mut [u32]) {
    let (near, far) = (&near[..line.len() + 2], &far[..line.len() + 2]);
    for (x, pair) in line.iter_mut().enumerate() {
        let [before, here, after] = each!(i => 0.75 * near[x + i] + 0.25 * far[x + i]; 0 1 2);
        *pair = [0.75 * here + 0.25 * before, 0.75 * here + 0.25 * after];
    }
    for (pixel, &occlusion) in pixels.iter_mut().zip(line.as_flattened()) {
        let dimming = deepest * occlusion / (occlusion + 0.36) * (*pixel >> 24) as i32 as f32;
        // The sum's low bits are the nearest whole number.
        let kept = (256.0 - dimming + 8_388_608.0).to_bits() & 0x1ff;
        *pixel = (((*pixel & 0xff_00ff) * kept + 0x80_0080) >> 8 & 0xff_00ff)
            | (((*pixel & 0xff00) * kept + 0x8000) >> 8 & 0xff00);
    }
}
