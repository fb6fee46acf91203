//! What stands between a point and the sun, or the sky.

use glam::Vec3;
use modeller_geometry::{Aabb, DVec2, DVec3, Plane, dvec2};
use rayon::prelude::*;

use crate::raster::{Affine, LANES, Lanes, Lens, Mask, SAMPLES, Stage, Tile, each};
use crate::scene::Piece;

/// The nearness of the first thing that parallel light meets, on a grid across that light.
pub struct ShadowMap {
    /// Its x and y count texels.
    pub lens: Lens,
    texels: Vec<u16>,
    width: usize,
    /// The least and greatest texel in and round each square, which settle most places at one look.
    squares: Vec<[u16; 2]>,
    /// Nearness within which a surface does not shade itself.
    slack: f32,
    /// Metres across a texel.
    texel: f64,
}

impl ShadowMap {
    /// Empty texels all round, which everything outside the map reads.
    const BORDER: usize = 3;
    /// Texels each way in a square.
    const SQUARE: usize = 8;

    /// Covers `bounds` with no more than about `most` texels, none smaller than `finest` metres.
    pub fn new(pieces: &[&Piece], bounds: Aabb, towards: DVec3, finest: f64, most: f64) -> Self {
        let [across, up] = Plane { normal: towards, distance: 0.0 }.axes();
        let bounds = if bounds.is_empty() { Aabb::of([DVec3::ZERO]) } else { bounds };
        let in_light = |bounds: Aabb| {
            Aabb::of(bounds.corners().map(|corner| DVec3::new(across.dot(corner), up.dot(corner), towards.dot(corner))))
        };
        let reach = in_light(bounds).grown(0.01);
        let depths = in_light(Aabb::around(pieces.iter().map(|piece| piece.bounds)).union(bounds)).grown(1.0);
        let extent = reach.size().truncate();
        let texel = (extent.element_product() / most).sqrt().max(finest).max(extent.max_element() / 16_000.0);
        let size = (extent / texel).ceil() + 2.0 * (Self::BORDER + 1) as f64;
        let first = reach.min.truncate() - texel * (Self::BORDER + 1) as f64;
        let origin = across * first.x + up * first.y + towards * depths.min.z;
        let per_metre = f64::from(u16::MAX) / depths.size().z;
        let lens = |rows_a_pixel: f64| {
            let rows = [across / texel, up / (texel * rows_a_pixel), towards * per_metre];
            Lens::parallel(origin, rows, size / dvec2(1.0, rows_a_pixel))
        };
        let slack = (2.0 + per_metre * (0.002 + 0.5 * texel)) as f32;
        let (texels, width) = (sealed(&draw(pieces, &lens(SAMPLES as f64), size), size.x as usize), size.x as usize);
        Self { squares: squares(&texels, width), texels, lens: lens(1.0), width, slack, texel }
    }

    /// The nearness of a metre towards the light.
    pub fn per_metre(&self) -> f32 {
        self.lens.matrix.row(2).length() as f32
    }

    /// How a surface that faces the light slopes in the map.
    pub fn slope(&self, normal: Vec3) -> Affine {
        self.lens.plane(normal, 0.0)
    }

    /// How much light reaches places in the map, from 0 to 1, on a surface with that slope. Lanes
    /// that are not `wanted` may come out wrong.
    #[inline(always)]
    pub fn light(&self, [x, y, nearness]: [Lanes; 3], slope: Affine, wanted: Mask) -> Lanes {
        let (x, y) = (x.clamp(1.1, self.lens.size.x - 1.1) - 0.5, y.clamp(1.1, self.lens.size.y - 1.1) - 0.5);
        let (column, row) = (x.round(), y.round());
        let (right, down) = (x - column, y - row);
        let (columns, rows) = ((column - 1.0).whole(), (row - 1.0).whole());
        let across = self.width.div_ceil(Self::SQUARE) as u32;
        let squares = each!(i => rows[i] / Self::SQUARE as u32 * across + columns[i] / Self::SQUARE as u32);
        let ranges: [u32; LANES] = each!(i => bytemuck::cast(self.squares[squares[i] as usize]));
        let [least, most] =
            each!(end => Lanes(each!(i => i32::from(bytemuck::cast::<u32, [u16; 2]>(ranges[i])[end]) as f32)); 0 1);
        let (own, spread) = (nearness + self.slack, 1.5 * (slope.across.abs() + slope.down.abs()));
        let is_lit = (own - spread).max(0.5).at_least(most);
        if (wanted & !is_lit & (own + spread).max(0.5).at_least(least)).bits() == 0 {
            return is_lit.pick(1.0, 0.0);
        }
        let firsts = each!(i => rows[i] * self.width as u32 + columns[i]);
        let middle = own - right * slope.across - down * slope.down;
        let tap = |across: usize, down: usize| Tap { map: self, firsts, middle, slope, across, down };
        let corners = [tap(0, 0).light(), tap(2, 0).light(), tap(0, 2).light(), tap(2, 2).light()];
        let sum = corners[0] + corners[1] + corners[2] + corners[3];
        if !(wanted & sum.above(0.0) & sum.below(4.0)).any() {
            return sum * 0.25;
        }
        let ([left, centre, right], [above, level, below]) = (spline(right), spline(down));
        let light = above * (left * corners[0] + centre * tap(1, 0).light() + right * corners[1])
            + level * (left * tap(0, 1).light() + centre * tap(1, 1).light() + right * tap(2, 1).light())
            + below * (left * corners[2] + centre * tap(1, 2).light() + right * corners[3]);
        // Where its own corners agree a lane must not depend on whether its neighbours' do.
        (sum.above(0.0) & sum.below(4.0)).pick(light, sum * 0.25)
    }

    /// Whether the light reaches the air just off a surface.
    #[inline(always)]
    pub fn reaches(&self, point: DVec3, normal: DVec3) -> bool {
        let place = self.lens.apply(point + normal * 1.5 * self.texel);
        let at = place.truncate().clamp(glam::Vec2::ZERO, self.lens.size - 1.0).as_usizevec2();
        f32::from(self.texels[at.y * self.width + at.x]) <= (place.z + self.slack).max(0.5)
    }

    /// How much of a ring of that radius round a point is lit.
    pub fn light_round(&self, point: DVec3, radius: f64) -> f32 {
        let places = each!(i => {
            let aside = modeller_geometry::Degrees(45.0 * i as f64 + 20.0).direction() * radius;
            self.lens.apply(point + aside.extend(0.0))
        });
        let places = [0, 1, 2].map(|axis| Lanes(each!(i => places[i][axis])));
        self.light(places, Affine::default(), Mask([u32::MAX; LANES])).0.iter().sum::<f32>() / LANES as f32
    }
}

/// One of the three by three texels round each of eight places.
struct Tap<'a> {
    map: &'a ShadowMap,
    firsts: [u32; LANES],
    /// The surface's nearness at the middle texel.
    middle: Lanes,
    slope: Affine,
    across: usize,
    down: usize,
}

impl Tap<'_> {
    #[inline(always)]
    fn light(self) -> Lanes {
        let texels = &self.map.texels[self.down * self.map.width + self.across..];
        let found = each!(i => i32::from(texels[self.firsts[i] as usize]));
        let rise = self.slope.across * (self.across as f32 - 1.0) + self.slope.down * (self.down as f32 - 1.0);
        Lanes(each!(i => found[i] as f32)).above((self.middle + rise).max(0.5)).pick(0.0, 1.0)
    }
}

/// The weights of three texels, for a place this far past the middle one's centre.
#[inline(always)]
fn spline(past: Lanes) -> [Lanes; 3] {
    [(0.5 - past) * (0.5 - past) * 0.5, 0.75 - past * past, (0.5 + past) * (0.5 + past) * 0.5]
}

/// Closes cracks one texel wide, such as the gap round a door, which would let in dashes of sun.
fn sealed(texels: &[u16], width: usize) -> Vec<u16> {
    let mut sealed = vec![0; texels.len()];
    sealed[width..texels.len() - width].par_chunks_mut(width).enumerate().for_each(|(y, line)| {
        let (above, own, below) =
            (&texels[y * width + 1..], &texels[(y + 1) * width..], &texels[(y + 2) * width + 1..]);
        let around = own[1..].iter().zip(own.iter().zip(&own[2..])).zip(above.iter().zip(below));
        for (texel, ((&own, (&left, &right)), (&above, &below))) in line[1..width - 1].iter_mut().zip(around) {
            *texel = own.max(left.min(right)).max(above.min(below));
        }
    });
    sealed
}

/// Each square's range reaches two texels on into the next, as the three by three from its last texel do.
fn squares(texels: &[u16], width: usize) -> Vec<[u16; 2]> {
    const REACH: usize = ShadowMap::SQUARE + 2;
    let tops = (0..texels.len() / width).into_par_iter().step_by(ShadowMap::SQUARE);
    let row = |top: usize| {
        let (mut least, mut most) = (vec![u16::MAX; width], vec![0; width]);
        for line in texels[top * width..].chunks(width).take(REACH) {
            for ((least, most), &texel) in least.iter_mut().zip(&mut most).zip(line) {
                (*least, *most) = (texel.min(*least), texel.max(*most));
            }
        }
        (0..width).step_by(ShadowMap::SQUARE).map(move |left| {
            (left..width.min(left + REACH))
                .fold([u16::MAX, 0], |range, x| [range[0].min(least[x]), range[1].max(most[x])])
        })
    };
    tops.flat_map_iter(row).collect()
}

fn draw(pieces: &[&Piece], lens: &Lens, size: DVec2) -> Vec<u16> {
    let (width, height) = (size.x as usize, size.y as usize);
    let stage = Stage::new(lens, pieces.iter().map(|&piece| (piece, None)));
    let mut texels = vec![0; width * height];
    let bands = texels.par_chunks_mut(width * Tile::HEIGHT * SAMPLES).enumerate();
    bands.for_each(|(row, band)| {
        let mut tile = Tile::new(Tile::IN_LINE);
        for column in (0..stage.columns()).filter(|&column| stage.sights(column, row).next().is_some()) {
            let own = tile.begin(column, row, lens);
            for sight in stage.sights(column, row) {
                tile.draw(sight, lens);
            }
            for (y, line) in band.chunks_mut(width).enumerate() {
                let mut whole = [[0; LANES]; Tile::BLOCKS];
                for (block, texels) in tile.blocks[Tile::APRON + y / SAMPLES].iter().zip(&mut whole) {
                    *texels = block.nearness[y % SAMPLES].min(f32::from(u16::MAX)).whole().map(|texel| texel as u16);
                }
                line[column * Tile::WIDTH..][..own.x].copy_from_slice(&whole.as_flattened()[Tile::APRON..][..own.x]);
            }
        }
    });
    for (y, line) in texels.chunks_mut(width).enumerate() {
        if y < ShadowMap::BORDER || y >= height - ShadowMap::BORDER {
            line.fill(0);
        }
        line[..ShadowMap::BORDER].fill(0);
        line[width - ShadowMap::BORDER..].fill(0);
    }
    texels
}
