use modeller_geometry::{DVec2, Plane, Rect, Region};
use modeller_model::{Element, Kind};
use rayon::prelude::*;

use super::Linework;
use crate::drawing::closed;
use crate::flat::{boxed, fused};
use crate::hidden::{Body, Face, Solids, Tree};
use crate::{Colour, Drawing, Figure, Layer, Pen};

/// What a plane passes through, in the plane's axes.
pub(crate) struct Cut<'a> {
    pub slices: Vec<Slice<'a>>,
    /// The same as convex faces, to hide what is behind.
    pub screens: Vec<Face>,
}

pub(crate) struct Slice<'a> {
    pub body: &'a Body<'a>,
    pub region: Region,
}

impl<'a> Cut<'a> {
    pub fn through(solids: &'a Solids<'a>, plane: Plane, shows: impl Fn(&Element) -> bool) -> Self {
        let mut bodies = solids.crossing(plane);
        bodies.retain(|body| shows(body.element));
        let sections: Vec<_> = bodies.par_iter().with_min_len(32).map(|body| body.section(plane)).collect();
        let mut cut = Self { slices: Vec::new(), screens: Vec::new() };
        for (body, (region, pieces)) in bodies.into_iter().zip(sections).filter(|(_, section)| !section.0.is_empty()) {
            cut.screens.extend(pieces.iter().map(|ring| Face::on(plane, ring)));
            cut.slices.push(Slice { body, region });
        }
        cut
    }

    /// Takes a ring out of the walls, for an opening that the plane misses.
    pub fn notch(&mut self, rings: &[[DVec2; 4]]) {
        let tree = Tree::new(rings.iter().map(|&ring| boxed(Rect::of(ring))));
        for slice in self.slices.iter_mut().filter(|slice| slice.body.element.kind == Kind::Wall) {
            let mut near = Vec::new();
            tree.meeting(boxed(slice.region.bounds()), |i| near.push(rings[i]));
            if !near.is_empty() {
                slice.region = slice.region.difference(&Region::from_rings(near));
            }
        }
    }

    /// Draws fittings in outline, and then the fabric as one filled mass, which it returns.
    pub fn draw(&self, drawing: &mut Drawing) -> Region {
        let (fabric, fittings): (Vec<&Slice>, Vec<&Slice>) =
            self.slices.iter().partition(|slice| slice.body.is_fabric());
        let mut outlines = Linework::default();
        for slice in fittings {
            let (element, is_glass) = (slice.body.element, slice.body.part.material.is_transparent());
            let (layer, colour) = (Layer::of(element.kind), if is_glass { Colour::GLASS } else { Colour::PAPER });
            drawing.add(layer, Some(&element.id), Figure::Fill(slice.region.clone(), colour));
            outlines.add(layer, Some(&element.id), if is_glass { Pen::FINE } else { Pen::LIGHT }, slice.region.edges());
        }
        outlines.draw(drawing);
        let mass = fused(fabric.iter().map(|slice| &slice.region));
        // The mass goes under its pieces so that no seam shows where their soft edges meet.
        drawing.add(Layer::Poche, None, Figure::Fill(mass.clone(), Colour::POCHE));
        for Slice { body, region } in &fabric {
            drawing.add(
                Layer::of(body.element.kind),
                Some(&body.element.id),
                Figure::Fill(region.clone(), Colour::POCHE),
            );
        }
        let tree = Tree::new(fabric.iter().map(|slice| boxed(slice.region.bounds())));
        for polygon in &mass.polygons {
            let mut kinds = Vec::new();
            tree.meeting(boxed(polygon.bounds().grown(-0.002)), |i| kinds.push(fabric[i].body.element.kind));
            let layer = Layer::of(kinds.into_iter().min().unwrap_or(Kind::Wall));
            let pen = if polygon.area() < polygon.perimeter() * 0.015 { Pen::SEEN } else { Pen::CUT };
            drawing.add(layer, None, Figure::Lines(polygon.rings().map(closed).collect(), pen.graded(drawing.scale)));
        }
        mass
    }
}
