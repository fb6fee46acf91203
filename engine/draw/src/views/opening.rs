//! Doors and windows in plan.

use modeller_geometry::{DVec2, Degrees, Polygon, Segment};
use modeller_model::{Element, Kind, Opening, Style};

use crate::drawing::closed;
use crate::{Colour, Dash, Drawing, Figure, Layer, Pen, arc};

/// Metres.
const LEAF: f64 = 0.04;

/// The gap that it makes in its wall, anticlockwise and long side first. With no detail, its bounds.
pub(super) fn gap(element: &Element) -> [DVec2; 4] {
    match element.opening() {
        Some(opening) => opening.span().thickened(opening.depth),
        None => {
            let (bounds, mut corners) = (element.bounds.plan(), element.bounds.plan().corners());
            corners.rotate_left(usize::from(bounds.size().x < bounds.size().y));
            corners
        }
    }
}

/// Whether a symbol stands for its moving parts.
pub(super) fn has_symbol(element: &Element) -> bool {
    element.kind == Kind::Door
        && element.opening().is_some_and(|door| !matches!(door.style, None | Some(Style::Casement | Style::Fixed)))
}

/// A door open at a right angle with its swing, or the panels of one that slides or lifts.
pub(super) fn door(drawing: &mut Drawing, element: &Element, door: &Opening) {
    let mut add = |figure: Figure| drawing.add(Layer::Door, Some(&element.id), figure);
    let (span, mut panels) = (door.span(), Vec::new());
    let jamb = door.along * (door.width / 20.0).min(0.045);
    let leaves = door.leaves();
    for leaf in &leaves {
        let hinge = leaf.from + leaf.direction() * jamb.length();
        let shut = leaf.direction() * (leaf.length() - jamb.length() * if leaves.len() == 1 { 2.0 } else { 1.0 });
        let sweep = Degrees(90f64.copysign(shut.perp_dot(door.facing)));
        add(Figure::Lines(vec![arc(hinge, shut, sweep)], Pen::FINE));
        let middle = hinge + leaf.direction() * LEAF / 2.0;
        panels.push(Segment::new(middle, middle + door.facing * shut.length()));
    }
    let (from, to, lap) = (span.from + jamb, span.to - jamb, door.facing * LEAF / 2.0);
    match door.style {
        Some(Style::Sliding) => {
            panels.push(Segment::new(from + lap, span.middle() + jamb + lap));
            panels.push(Segment::new(span.middle() - jamb - lap, to - lap));
        }
        Some(Style::Garage) => {
            panels.push(Segment::new(from, to));
            // It lifts to lie under the ceiling, indoors.
            let indoors = if door.rooms[1].is_none() && door.rooms[0].is_some() { -door.facing } else { door.facing };
            let (face, end) = (indoors * door.depth / 2.0, indoors * door.height);
            add(Figure::Lines(vec![vec![from + face, from + end, to + end, to + face]], Pen::OVERHEAD));
        }
        _ => {}
    }
    let rings = panels.iter().map(|panel| panel.thickened(LEAF));
    for ring in rings.clone() {
        add(Figure::Fill(Polygon::new(ring).into(), Colour::PAPER));
    }
    add(Figure::Lines(rings.map(|ring| closed(&ring)).collect(), Pen::LIGHT));
}

/// A window or hatch that lies wholly above or below the cut: the wall's faces, and dashed glass.
pub(super) fn missed(drawing: &mut Drawing, element: &Element, opening: &Opening) {
    let ([a, b, c, d], span, layer) = (gap(element), opening.span(), Layer::of(element.kind));
    drawing.add(layer, Some(&element.id), Figure::Lines(vec![vec![a, b], vec![c, d]], Pen::SEEN.graded(drawing.scale)));
    drawing.add(
        layer,
        Some(&element.id),
        Figure::Lines(vec![vec![span.from, span.to]], Pen::LIGHT.dashed(Dash::Dashed)),
    );
}

/// The head of a plain opening, which is overhead.
pub(super) fn head(drawing: &mut Drawing, element: &Element) {
    let [a, b, c, d] = gap(element);
    drawing.add(Layer::Overhead, Some(&element.id), Figure::Lines(vec![vec![a, b], vec![c, d]], Pen::OVERHEAD));
}
