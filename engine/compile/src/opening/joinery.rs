//! Frames, leaves and glass. All of it stays inside the void.

use modeller_geometry::{Aabb, DVec2, DVec3, Prism, Segment, dvec3};
use modeller_model::{Kind, Part, Role, Style};

use crate::maker::Maker;

/// Metres across a frame's bar.
const BAR: f64 = 0.045;
const WINDOW_DEPTH: f64 = 0.07;
const SILL_BOARD: f64 = 0.02;
const GLASS: f64 = 0.02;
const LEAF: f64 = 0.04;
/// Round the glass in a leaf.
const STILE: f64 = 0.08;
const HANDLE: f64 = 0.03;
const WIDEST_CASEMENT: f64 = 0.95;
const MOST_CASEMENTS: f64 = 64.0;
const GARAGE_PANELS: usize = 4;

/// The size of a void. `depth` is its wall's thickness.
#[derive(Clone, Copy, Debug)]
pub struct Reveal {
    pub width: f64,
    pub height: f64,
    pub depth: f64,
}

impl Reveal {
    /// With the middle of its underside at `foot`.
    pub fn void(self, along: DVec2, foot: DVec3) -> Option<Prism> {
        let half = along * self.width / 2.0;
        let ring = Segment::new(foot.truncate() - half, foot.truncate() + half).thickened(self.depth);
        Prism::upright(&ring, foot.z, foot.z + self.height)
    }
}

/// `axes` run from the hinge jamb to the other, and the way that a door opens or a window looks in.
pub fn joinery(
    maker: Maker<'_>,
    style: Style,
    kind: Kind,
    reveal: Reveal,
    axes: [DVec2; 2],
    foot: DVec3,
) -> Vec<Option<Part>> {
    let mut joiner = Joiner { reveal, bar: BAR.min(reveal.width.min(reveal.height) / 8.0), parts: Vec::new() };
    match kind {
        Kind::Door => joiner.door(style),
        _ => joiner.window(style),
    }
    let part = |(role, material, body): (Role, &'static str, Vec<Prism>)| {
        maker.part(
            body.iter().map(|piece| piece.placed(axes[0], axes[1], foot)).collect(),
            maker.material(None, material),
            role,
        )
    };
    joiner.parts.into_iter().map(part).collect()
}

type Span = [f64; 2];

struct Joiner {
    reveal: Reveal,
    bar: f64,
    parts: Vec<(Role, &'static str, Vec<Prism>)>,
}

impl Joiner {
    fn add(&mut self, (role, material): (Role, &'static str), [x, y, z]: [Span; 3]) {
        let bounds = Aabb { min: dvec3(x[0], y[0], z[0]), max: dvec3(x[1], y[1], z[1]) };
        let Some(block) = Prism::cuboid(bounds).filter(|_| !bounds.is_empty()) else { return };
        match self.parts.iter_mut().find(|part| (part.0, part.1) == (role, material)) {
            Some(part) => part.2.push(block),
            None => self.parts.push((role, material, vec![block])),
        }
    }

    /// Bars `width` wide round a rectangle, with one `foot` high below. Returns what they enclose.
    fn surround(&mut self, part: (Role, &'static str), [x, y, z]: [Span; 3], width: f64, foot: f64) -> [Span; 2] {
        let (across, up) = ([x[0] + width, x[1] - width], [z[0] + foot, z[1] - width]);
        self.add(part, [[x[0], across[0]], y, z]);
        self.add(part, [[across[1], x[1]], y, z]);
        self.add(part, [across, y, [up[1], z[1]]]);
        self.add(part, [across, y, [z[0], up[0]]]);
        [across, up]
    }

    fn window(&mut self, style: Style) {
        let Reveal { width, height, depth } = self.reveal;
        let (x, frame, board) = ([-width / 2.0, width / 2.0], (Role::Frame, "frame"), SILL_BOARD.min(self.bar));
        self.add((Role::Frame, "concrete"), [x, [-depth / 2.0, depth / 2.0], [0.0, board]]);
        let (middle, thick) = (-(depth / 2.0 - 0.1).max(0.0), WINDOW_DEPTH.min(depth));
        let y = [middle - thick / 2.0, middle + thick / 2.0];
        let [x, z] = self.surround(frame, [x, y, [board, height]], self.bar, self.bar);
        let lights = if style == Style::Fixed { 1.0 } else { (width / WIDEST_CASEMENT).ceil().min(MOST_CASEMENTS) };
        let pitch = (x[1] - x[0] + self.bar) / lights;
        for light in 0..lights as usize {
            let from = x[0] + pitch * light as f64;
            if light > 0 {
                self.add(frame, [[from - self.bar, from], y, z]);
            }
            self.add((Role::Glass, "glass"), [[from, from + pitch - self.bar], pane(y), z]);
        }
    }

    fn door(&mut self, style: Style) {
        let Reveal { width, height, depth } = self.reveal;
        let is_glazed = style == Style::Glazed || (style == Style::Sliding && width > 1.3);
        let lining = (Role::Frame, if is_glazed || style == Style::Garage { "frame" } else { "ceramic" });
        let [x, z] = self.surround(
            lining,
            [[-width / 2.0, width / 2.0], [-depth / 2.0, depth / 2.0], [0.0, height]],
            self.bar,
            0.0,
        );
        let thick = LEAF.min(depth / 2.5);
        let face = (depth / 2.0 - HANDLE).max(thick / 2.0);
        let y = [face - thick, face];
        match style {
            Style::Garage => {
                let tall = z[1] / GARAGE_PANELS as f64;
                for foot in (0..GARAGE_PANELS).map(|panel| tall * panel as f64) {
                    self.add((Role::Leaf(0), "metal"), [x, [-thick / 2.0, thick / 2.0], [foot, foot + 0.96 * tall]]);
                    self.add(
                        (Role::Leaf(0), "frame"),
                        [x, [-thick / 4.0, thick / 4.0], [foot + 0.96 * tall, foot + tall]],
                    );
                }
            }
            Style::Sliding => {
                self.leaf(0, [[x[0], self.bar], [0.0, thick], z], is_glazed);
                self.leaf(1, [[-self.bar, x[1]], [-thick, 0.0], z], is_glazed);
            }
            Style::Double => {
                for (number, x, edge) in [(0, [x[0], -self.bar / 16.0], -1.0), (1, [self.bar / 16.0, x[1]], 1.0)] {
                    self.leaf(number, [x, y, z], false);
                    self.handles(number, [0.0, edge], y);
                }
            }
            _ => {
                self.leaf(0, [x, y, z], is_glazed);
                self.handles(0, [x[1], -1.0], y);
            }
        }
    }

    fn leaf(&mut self, number: u8, [x, y, z]: [Span; 3], is_glazed: bool) {
        let role = Role::Leaf(number);
        if is_glazed {
            let stile = STILE.min((x[1] - x[0]).min(z[1] - z[0]) / 5.0);
            let [x, z] = self.surround((role, "frame"), [x, y, z], stile, 1.5 * stile);
            self.add((role, "glass"), [x, pane(y), z]);
        } else {
            self.add((role, "oak"), [x, y, z]);
        }
    }

    /// On both faces of a leaf, by the edge that closes; `inward` is the way from there to the hinge.
    fn handles(&mut self, number: u8, [edge, inward]: [f64; 2], y: Span) {
        let Reveal { width, height, depth } = self.reveal;
        if width > 0.5 && height > 1.5 && depth >= LEAF + 2.0 * HANDLE - 1e-9 {
            let x = crate::carve::extent([edge + inward * 0.03, edge + inward * 0.15]);
            for y in [[y[0] - HANDLE, y[0]], [y[1], y[1] + HANDLE]] {
                self.add((Role::Leaf(number), "steel"), [x, y, [1.0, 1.025]]);
            }
        }
    }
}

/// The glass in the middle of a frame's depth.
fn pane([front, back]: Span) -> Span {
    let half = GLASS.min((back - front) / 2.0) / 2.0;
    [front.midpoint(back) - half, front.midpoint(back) + half]
}
