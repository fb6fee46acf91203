//! The grid as a view shows it: lines, named bubbles, and the bays' dimensions.

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, pos2, vec2};
use modeller_geometry::{DVec2, DVec3, Rect, dvec2};
use modeller_language::format_length;
use modeller_model::{Axis, Building, GridLine, Id};

use crate::canvas::Canvas;
use crate::eye::{Eye, Projection};
use crate::theme::{measures, strong};

/// Points: a bubble's radius, and how far bubbles and dimensions stand off the building.
const BUBBLE: f32 = 10.0;
const STAND_OFF: f32 = 50.0;
const DIMENSION: f32 = 24.0;
/// Points that a view keeps clear at its top, for its controls.
pub const HEADER: f32 = 44.0;

/// One line on the screen.
pub struct Tab {
    pub name: Id,
    pub axis: Axis,
    pub at: f64,
    /// From the bubble's end.
    pub ends: [Pos2; 2],
    /// `None` where the lines are too close for all their bubbles.
    pub bubble: Option<Pos2>,
    /// The bay that ends here: its dimension line, and its width.
    pub bay: Option<([Pos2; 2], f64)>,
}

impl Tab {
    pub fn is_bubble_at(&self, pointer: Pos2) -> bool {
        self.bubble.is_some_and(|bubble| bubble.distance(pointer) <= BUBBLE + 2.0)
    }

    pub fn is_bay_at(&self, pointer: Pos2) -> bool {
        let reach = |[from, to]: [Pos2; 2]| (from.distance(to) / 2.0).min(20.0);
        self.bay.is_some_and(|(ends, _)| {
            distance(ends, pointer) < 10.0 && ends[0].lerp(ends[1], 0.5).distance(pointer) < reach(ends)
        })
    }

    pub fn distance(&self, pointer: Pos2) -> f32 {
        distance(self.ends, pointer)
    }
}

pub fn distance([from, to]: [Pos2; 2], point: Pos2) -> f32 {
    let share = ((point - from).dot(to - from) / from.distance_sq(to).max(1e-6)).clamp(0.0, 1.0);
    from.lerp(to, share).distance(point)
}

/// The plan that the grid and the building cover together.
pub fn extent(building: &Building, built: modeller_geometry::Aabb) -> Rect {
    let ends = |axis| Some([building.grid.lines(axis).first()?.at, building.grid.lines(axis).last()?.at]);
    let [x, y] = Axis::BOTH.map(ends);
    let fill = if built.is_empty() { DVec2::ZERO } else { built.plan().centre() };
    let corner = |end: usize| dvec2(x.map_or(fill.x, |x| x[end]), y.map_or(fill.y, |y| y[end]));
    Rect::of([corner(0), corner(1)]).union(built.plan())
}

/// A line's ends in space, a little past the extent.
pub fn in_space(axis: Axis, at: f64, extent: Rect, floor: f64) -> [DVec3; 2] {
    let extent = extent.grown(1.0 + 0.06 * extent.size().max_element());
    [extent.min, extent.max].map(|end| (axis.unit() * at + axis.other().unit() * axis.other().of(end)).extend(floor))
}

/// `top` is the building's height, which a line rises to on an elevation.
pub fn layout(eye: Eye, building: &Building, extent: Rect, [floor, top]: [f64; 2]) -> Vec<Tab> {
    let mut tabs: Vec<Tab> = Vec::new();
    for axis in Axis::BOTH {
        let (mut last_bubble, mut before): (Option<Pos2>, Option<(Pos2, f64)>) = (None, None);
        for line in building.grid.lines(axis) {
            let Some(ends) = ends_of(eye, axis, line, extent, [floor, top]) else { continue };
            let bubble =
                Some(ends[0]).filter(|&bubble| last_bubble.is_none_or(|last| last.distance(bubble) > 1.7 * BUBBLE));
            let tick = ends[0] + (ends[1] - ends[0]).normalized() * DIMENSION;
            let bay = before.map(|(from, at)| ([from, tick], line.at - at));
            (last_bubble, before) = (bubble.or(last_bubble), Some((tick, line.at)));
            tabs.push(Tab { name: line.name.clone(), axis, at: line.at, ends, bubble, bay });
        }
    }
    tabs
}

fn ends_of(eye: Eye, axis: Axis, line: &GridLine, extent: Rect, [floor, top]: [f64; 2]) -> Option<[Pos2; 2]> {
    let room = eye.rect.shrink(BUBBLE + 6.0);
    match eye.projection {
        Projection::Solid(frustum) => {
            let [low, high] = in_space(axis, line.at, extent, floor);
            let is_low_nearer = frustum.rows[2].dot(high - low) > 0.0;
            let [near, far] = if is_low_nearer { [low, high] } else { [high, low] };
            eye.screen(near).and(eye.segment([near, far]))
        }
        // Bubbles stay in view when the building's edge does not.
        Projection::Flat(_, [right, _]) => {
            let [low, high] = [eye.screen(extent.min.extend(floor.min(0.0)))?, eye.screen(extent.max.extend(top))?];
            let place = eye.screen((axis.unit() * line.at).extend(0.0))?;
            match axis.of(right.truncate()).abs() > 0.999 {
                true => Some([
                    pos2(place.x, (high.y - STAND_OFF).max(room.top() + HEADER)),
                    pos2(place.x, low.y + DIMENSION),
                ]),
                false => eye
                    .is_plan()
                    .then(|| [pos2((low.x - STAND_OFF).max(room.left()), place.y), pos2(high.x + DIMENSION, place.y)]),
            }
        }
    }
}

/// `colour` says which lines are lit, and `bay_colour` which bays, by the line that they end at.
pub fn paint(
    canvas: &Canvas,
    tabs: &[Tab],
    colour: impl Fn(&Tab) -> Option<Color32>,
    bay_colour: impl Fn(&Tab) -> Option<Color32>,
) {
    let (painter, colours) = (&canvas.painter, canvas.colours);
    let in_view =
        |tab: &&Tab| egui::Rect::from_two_pos(tab.ends[0], tab.ends[1]).expand(200.0).intersects(canvas.eye.rect);
    for tab in tabs.iter().filter(in_view) {
        match colour(tab) {
            Some(colour) => _ = painter.line_segment(tab.ends, Stroke::new(1.6, colour)),
            // In 3D the line is drawn with the building, which hides part of it.
            None if canvas.eye.is_solid() => {}
            None => chain(canvas, tab.ends, Stroke::new(0.8, colours.grid.gamma_multiply(0.75))),
        }
    }
    for tab in tabs.iter().filter(in_view) {
        paint_bay(canvas, tab, bay_colour(tab));
    }
    for tab in tabs.iter().filter(in_view) {
        let lit = colour(tab);
        if let Some(at) = tab.bubble.or(lit.map(|_| tab.ends[0])) {
            painter.circle(at, BUBBLE, lit.unwrap_or(colours.raised), Stroke::new(1.0, lit.unwrap_or(colours.grid)));
            let size = measures().small * (2.4 / tab.name.chars().count() as f32).clamp(0.65, 1.0);
            canvas.lettering(
                at,
                0.0,
                &tab.name,
                strong(size),
                if lit.is_some() { colours.on_accent } else { colours.text },
            );
        }
    }
}

fn chain(canvas: &Canvas, ends: [Pos2; 2], stroke: Stroke) {
    let ends = ends.map(|end| canvas.eye.rect.clamp(end));
    if canvas.eye.rect.shrink(0.5).contains(ends[0].lerp(ends[1], 0.5)) {
        canvas.painter.extend(Shape::dashed_line_with_offset(&ends, stroke, &[18.0, 2.0], &[3.0, 3.0], 0.0));
    }
}

fn paint_bay(canvas: &Canvas, tab: &Tab, lit: Option<Color32>) {
    let Some(([from, to], width)) = tab.bay.filter(|_| lit.is_some() || !canvas.eye.is_solid()) else { return };
    let (words, stroke) = (format_length(width, canvas.units), Stroke::new(1.0, lit.unwrap_or(canvas.colours.grid)));
    canvas.painter.line_segment([from, to], stroke);
    for tick in [from, to] {
        canvas.painter.line_segment([tick + vec2(-3.0, 3.0), tick + vec2(3.0, -3.0)], stroke);
    }
    let (middle, is_upright) = (from.lerp(to, 0.5), (to.x - from.x).abs() < 0.5);
    match lit {
        Some(colour) => _ = canvas.label(middle, Align2::CENTER_CENTER, &words, colour),
        None if from.distance(to) > 6.6 * words.len() as f32 + 2.0 => {
            let (aside, angle) =
                if is_upright { (vec2(-7.0, 0.0), -std::f32::consts::FRAC_PI_2) } else { (vec2(0.0, -7.0), 0.0) };
            canvas.lettering(
                middle + aside,
                angle,
                &words,
                FontId::proportional(measures().small - 0.5),
                canvas.colours.text,
            );
        }
        None => {}
    }
}
