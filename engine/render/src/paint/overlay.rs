//! The centre lines of ducts and the dots of markers, which never get too small to see.

use glam::{Vec2, Vec3, Vec3A};

use super::ink::Walk;
use super::{Canvas, colour};
use crate::raster::{LANES, Lens, Tile, Window};
use crate::scene::Scene;

struct Mark {
    window: Window,
    colour: Vec3,
    figure: Figure,
}

enum Figure {
    Line([Vec3A; 2]),
    Dot { centre: Vec2, radius: f32 },
}

/// Those of one view, from far to near.
#[derive(Default)]
pub struct Marks {
    marks: Vec<Mark>,
    /// Of a line, in pixels.
    width: f32,
}

impl Marks {
    /// A marker's radius in metres, and its least and greatest in widths of a line.
    const MARKER: (f32, f32, f32) = (0.12, 2.5, 11.0);

    pub fn new(scene: &Scene, lens: &Lens, width: f32, focal: f32) -> Self {
        let mut marks = Vec::new();
        for item in scene.items() {
            let colour = colour(&item.colour);
            let (first, last) = (item.points[0], item.points[item.points.len() - 1]);
            let length: f64 = item.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            let ends = [first, last];
            let path = if length < first.distance(last) + 1e-3 { &ends[..] } else { &item.points };
            for leg in path.windows(2) {
                let Some([from, to]) = lens.clip_line([leg[0], leg[1]].map(|end| lens.apply(end))) else { continue };
                // A line runs a pixel past each end, so that the pixels of its ends show it.
                let past = (to - from).with_z(0.0).try_normalize();
                let (metres, least, most) = Self::MARKER;
                let (figure, reach) = if item.points.len() == 1 {
                    let radius = (metres * focal * from.z).clamp(least * width, most * width);
                    (Figure::Dot { centre: from.truncate(), radius }, radius)
                } else if let Some(past) = past {
                    (Figure::Line([from - past, to + past]), width + 1.0)
                } else {
                    (Figure::Dot { centre: from.truncate(), radius: width }, width)
                };
                let window = Window::round([from, to, to]).grown(reach + 1.0);
                if window.max.cmpge(Vec2::ZERO).all() && window.min.cmple(lens.size).all() {
                    marks.push(Mark { window, colour, figure });
                }
            }
        }
        marks.sort_by(|a, b| a.window.nearness.total_cmp(&b.window.nearness));
        Self { marks, width }
    }

    pub fn paint(&self, tile: &Tile, canvas: &mut Canvas) {
        for mark in &self.marks {
            let Some([min, max]) = tile.overlap(&mark.window) else { continue };
            match mark.figure {
                Figure::Line([from, to]) => {
                    let Some(mut walk) = Walk::new(tile, from, to, self.width) else { continue };
                    while let Some(step) = walk.next() {
                        walk.spread(step, |x, y, share| dab(canvas, x, y, mark.colour * 0.9, share * 0.8));
                    }
                }
                Figure::Dot { centre, radius } => {
                    let rim = if radius > self.width { 0.28 * radius } else { -1.0 };
                    for y in min.y..=max.y {
                        for x in min.x..=max.x {
                            let inside =
                                radius + 0.5 - centre.distance(tile.corner + Vec2::new(x as f32, y as f32) + 0.5);
                            let colour = Vec3::ONE.lerp(mark.colour, (inside - rim).clamp(0.0, 1.0));
                            let before = tile.blocks[y][x / LANES].nearness[0].0[x % LANES];
                            let is_hidden = before * (1.0 / mark.window.nearness - 0.3) > 1.0;
                            dab(canvas, x, y, colour, inside.clamp(0.0, 1.0) * if is_hidden { 0.55 } else { 1.0 });
                        }
                    }
                }
            }
        }
    }
}

fn dab(canvas: &mut Canvas, x: usize, y: usize, colour: Vec3, share: f32) {
    for (channel, wanted) in canvas[y][x / LANES].0.iter_mut().zip(colour.extend(0.0).to_array()) {
        channel.0[x % LANES] += (wanted - channel.0[x % LANES]) * share;
    }
}
