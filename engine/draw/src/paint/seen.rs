use std::collections::BTreeMap;

use modeller_geometry::{DVec2, DVec3, Region, Segment};
use modeller_model::{Kind, Material, Role};
use rayon::prelude::*;

use super::hatch::hatch;
use super::{Linework, Projection};
use crate::flat::united;
use crate::hidden::{Body, Face, Patch, Ring, Sight};
use crate::{Colour, Drawing, Figure, Layer, Pen};

/// How a body's surfaces are shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    /// By their edges alone.
    Bare,
    White,
    /// Hatched, in the material's colour thinned with this share of white.
    Washed(f64),
}

impl Finish {
    pub fn colour(self, material: &Material) -> Colour {
        match self {
            Self::Washed(_) if material.is_transparent() => Colour::GLASS,
            Self::Washed(white) => Colour(material.colour).towards(Colour::PAPER, white),
            _ => Colour::PAPER,
        }
    }
}

/// What the viewer sees of one body.
pub(crate) struct Sighting<'a> {
    pub body: &'a Body<'a>,
    /// Empty if it is bare.
    pub patches: Vec<Face>,
    pub fills: Vec<(Colour, Region)>,
    hatching: (Pen, Vec<Segment>),
    lines: Vec<Segment>,
    shadow: Region,
}

/// Everything beyond the cut.
pub(crate) struct Seen<'a> {
    pub sightings: Vec<Sighting<'a>>,
    sight: Sight<'a>,
    sun: Option<Sight<'a>>,
    ground_shadow: Region,
}

impl<'a> Seen<'a> {
    /// `sun` is a vector towards it, and `mm` one millimetre of paper.
    pub fn from(sight: Sight<'a>, sun: Option<DVec3>, mm: f64, finish: &(dyn Fn(&Body) -> Finish + Sync)) -> Self {
        let sun = sun.map(|sun| Sight { towards: sun.normalize(), ..sight });
        let mut seen = Self { sightings: Vec::new(), sight, sun, ground_shadow: Region::default() };
        let bodies = sight.candidates();
        seen.sightings =
            bodies.par_iter().with_min_len(4).filter_map(|body| seen.look_at(body, finish(body), mm)).collect();
        seen
    }

    fn look_at(&self, body: &'a Body<'a>, finish: Finish, mm: f64) -> Option<Sighting<'a>> {
        let (sight, projection) = (self.sight, Projection::onto(self.sight.cut));
        let mut fronts = body.faces().list.iter().filter_map(|face| sight.front(face, body.faces()));
        let (mut patches, mut lines) = (Vec::new(), Vec::new());
        if finish == Finish::Bare {
            fronts.find(|face| sight.sees_any(face.ring.clone()))?;
        } else {
            for Face { plane, ring } in fronts {
                sight.divide(ring, |patch| match patch {
                    Patch::Seen(ring) => patches.push(Face { plane, ring }),
                    Patch::Pierced(line) => sight.trace(line, &mut lines),
                    Patch::Hidden(_) => {}
                });
            }
            patches.first()?;
        }
        sight.trace_edges(body, &mut lines);
        let colour = finish.colour(&body.part.material);
        let mut toned: BTreeMap<Colour, Vec<Vec<DVec2>>> = BTreeMap::new();
        let (mut hatching, mut shaded) = (Vec::new(), Vec::new());
        for patch in &patches {
            toned.entry(self.tone(colour, patch)).or_default().push(projection.ring(&patch.ring));
            if finish != Finish::White {
                hatch(patch, body.part.material.pattern, projection, mm, &mut hatching);
            }
            self.shade(patch, &mut shaded);
        }
        Some(Sighting {
            body,
            patches,
            fills: toned.into_iter().map(|(colour, rings)| (colour, united(&rings))).collect(),
            hatching: (Pen::new(0.09, colour.towards(Colour::INK, 0.3)), hatching),
            lines: lines.into_iter().map(|line| projection.line(line)).collect(),
            shadow: united(&shaded),
        })
    }

    /// A little darker the more a face turns from the sun, in a few steps.
    fn tone(&self, colour: Colour, face: &Face) -> Colour {
        let turn = self.sun.map_or(0.0, |sun| (0.8 - face.plane.normal.dot(sun.towards)).clamp(0.0, 0.6));
        colour.towards(Colour::INK, (turn * 5.0).floor() * 0.025)
    }

    /// Adds the parts of a seen face that the sun does not reach.
    fn shade(&self, face: &Face, shaded: &mut Vec<Vec<DVec2>>) {
        let Some(sun) = self.sun else { return };
        let mut add = |ring: &Ring| shaded.push(Projection::onto(self.sight.cut).ring(ring));
        if face.plane.normal.dot(sun.towards) < 1e-3 {
            return add(&face.ring);
        }
        sun.divide(face.ring.clone(), |patch| {
            if let Patch::Hidden(ring) = patch {
                add(&ring);
            }
        });
    }

    /// Lets shadows fall on a face that is not itself drawn.
    pub fn receive_shadows(&mut self, ground: Face) {
        let mut open = Vec::new();
        self.sight.divide(ground.ring, |patch| {
            if let Patch::Seen(ring) = patch {
                open.push(Face { plane: ground.plane, ring });
            }
        });
        let shaded = open.par_iter().flat_map_iter(|face| {
            let mut rings = Vec::new();
            self.shade(face, &mut rings);
            rings
        });
        self.ground_shadow = united(&shaded.collect::<Vec<_>>());
    }

    /// The regions that the bodies of some kinds cover on the drawing.
    pub fn regions(&self, wanted: impl Fn(&Body) -> bool) -> impl Iterator<Item = &Region> {
        self.sightings.iter().filter(move |seen| wanted(seen.body)).flat_map(|seen| &seen.fills).map(|fill| &fill.1)
    }

    pub fn draw(&self, drawing: &mut Drawing) {
        self.draw_fills(drawing);
        let mut hatching: Vec<&Sighting> = self.sightings.iter().filter(|seen| !seen.hatching.1.is_empty()).collect();
        hatching.sort_by_key(|seen| seen.hatching.0.colour);
        let mut linework = Linework::default();
        for seen in hatching {
            linework.add(Layer::Hatch, None, seen.hatching.0, seen.hatching.1.iter().copied());
        }
        linework.draw(drawing);
        let shadows = self.sightings.iter().map(|seen| &seen.shadow).chain([&self.ground_shadow]);
        drawing.add(Layer::Shadow, None, Figure::Fill(Region::unite(shadows), Colour::SHADOW));
        let mut linework = Linework::default();
        for Sighting { body, lines, .. } in &self.sightings {
            linework.add(Layer::of(body.element.kind), Some(&body.element.id), pen(body), lines.iter().copied());
        }
        linework.draw(drawing);
    }

    /// Fabric of one colour is first filled as a whole, so that no seam shows between its elements.
    fn draw_fills(&self, drawing: &mut Drawing) {
        let mut alike: BTreeMap<Colour, Vec<&Region>> = BTreeMap::new();
        for (colour, region) in self.sightings.iter().filter(|seen| seen.body.is_fabric()).flat_map(|seen| &seen.fills)
        {
            alike.entry(*colour).or_default().push(region);
        }
        for (colour, regions) in
            alike.into_iter().filter(|(colour, regions)| regions.len() > 1 && *colour != Colour::PAPER)
        {
            drawing.add(Layer::Hatch, None, Figure::Fill(Region::unite(regions), colour));
        }
        for Sighting { body, fills, .. } in &self.sightings {
            for (colour, region) in fills {
                drawing.add(
                    Layer::of(body.element.kind),
                    Some(&body.element.id),
                    Figure::Fill(region.clone(), *colour),
                );
            }
        }
    }
}

fn pen(body: &Body) -> Pen {
    match body.element.kind {
        _ if body.part.role == Role::Railing => Pen::FINE,
        Kind::Stair | Kind::Ramp | Kind::Box => Pen::LIGHT,
        _ if body.is_fabric() => Pen::SEEN,
        Kind::Duct | Kind::Pipe => Pen::LIGHT.coloured(Colour::SERVICES),
        Kind::Paving | Kind::Planting => Pen::FINE.coloured(Colour::GREY),
        _ => Pen::FINE,
    }
}
