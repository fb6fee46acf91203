use std::collections::BTreeMap;

use modeller_geometry::{Aabb, DVec2, DVec3, Region, Segment};
use modeller_model::{Kind, Material, Role};
use rayon::prelude::*;

use super::hatch::hatch;
use super::{Linework, Projection};
use crate::flat::united;
use crate::hidden::{BATCH, Body, Face, Line, Patch, Sight, Viewer};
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
            Self::Washed(white) => Colour(material.colour).muted().towards(Colour::PAPER, white),
            _ => Colour::PAPER,
        }
    }
}

/// The finish of a body as a whole, or of one patch of it.
type Finishes<'f> = dyn Fn(&Body, Option<&Face>) -> Finish + Sync + 'f;

/// Millimetres of paper. Nothing this small casts a shadow, and no face this narrow shows one.
const SPECK: f64 = 0.06;

/// What the viewer sees of one body.
pub(crate) struct Sighting<'a> {
    pub body: &'a Body<'a>,
    /// Empty unless it is a roof.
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
    pub fn from(sight: Sight<'a>, sun: Option<DVec3>, mm: f64, finish: &Finishes) -> Self {
        let sun = sun.map(|sun| Sight { towards: sun.normalize(), least: (SPECK * mm).powi(2) as f32, ..sight });
        let mut seen = Self { sightings: Vec::new(), sight, sun, ground_shadow: Region::default() };
        let bodies = sight.candidates();
        seen.sightings = bodies.par_iter().with_min_len(4).filter_map(|body| seen.look_at(body, finish, mm)).collect();
        seen
    }

    fn look_at(&self, body: &'a Body<'a>, finishes: &Finishes, mm: f64) -> Option<Sighting<'a>> {
        let finish = finishes(body, None);
        let (sight, projection, bounds) = (self.sight, Projection::onto(self.sight.cut), body.part.solid.bounds());
        let mut viewer = sight.viewer();
        viewer.focus(0, bounds);
        let mut fronts = body.faces().in_order().filter_map(|face| sight.front(face, body.faces()));
        let (mut patches, mut shaded, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let within = if finish == Finish::Bare {
            fronts.any(|face| viewer.sees_any(face)).then_some(bounds)?
        } else {
            let receivers = divide(&mut viewer, &fronts.collect::<Vec<_>>(), SPECK * mm, &mut patches, &mut lines);
            let within = Some(around(&patches)).filter(|within| !within.is_empty())?;
            if let Some(mut sun) = self.sun.map(Sight::viewer) {
                sun.focus(0, within);
                for batch in receivers.chunks(BATCH) {
                    sun.focus(1, around(batch.iter().map(|&i| &patches[i])));
                    batch.iter().for_each(|&i| shade(&mut sun, &patches[i], &mut shaded));
                }
            }
            within
        };
        viewer.trace_edges(body, within, &mut lines);
        let colour = finish.colour(&body.part.material);
        let is_toned = body.is_fabric() || matches!(body.element.kind, Kind::Box | Kind::Paving | Kind::Other);
        let mut toned: BTreeMap<Colour, Vec<Vec<DVec2>>> = BTreeMap::new();
        let mut hatching = Vec::new();
        for patch in &patches {
            let finish = finishes(body, Some(patch));
            let colour = finish.colour(&body.part.material);
            let tone = if is_toned { self.tone(colour, patch) } else { colour };
            toned.entry(tone).or_default().push(projection.ring(&patch.ring));
            if finish != Finish::White {
                hatch(patch, body.part.material.pattern, projection, mm, &mut hatching);
            }
        }
        // Only a roof's are looked at again, for its slopes.
        if body.element.kind != Kind::Roof {
            patches = Vec::new();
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

    /// Lets shadows fall on a face that is not itself drawn.
    pub fn receive_shadows(&mut self, ground: Face) {
        let Some(sun) = self.sun else { return };
        let (plane, mut dark, mut seen) = (ground.plane, Vec::new(), Vec::new());
        sun.viewer().divide(ground, |patch| {
            if let Patch::Hidden(ring) = patch {
                dark.push(Face { plane, ring });
            }
        });
        let (mut viewer, projection) = (self.sight.viewer(), Projection::onto(self.sight.cut));
        for face in dark {
            viewer.divide(face, |patch| {
                if let Patch::Seen(ring) = patch {
                    seen.push(projection.ring(&ring));
                }
            });
        }
        self.ground_shadow = united(&seen);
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

fn around<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Aabb {
    Aabb::of(faces.into_iter().flat_map(|face| face.ring.iter().copied()))
}

/// Adds what is seen of some faces, and the lines where others pierce them. Gives the places of the
/// patches whose faces are wider than a `speck`.
fn divide(
    viewer: &mut Viewer,
    faces: &[Face],
    speck: f64,
    patches: &mut Vec<Face>,
    lines: &mut Vec<Line>,
) -> Vec<usize> {
    let (mut wide, mut pierced) = (Vec::new(), Vec::new());
    for batch in faces.chunks(BATCH) {
        if faces.len() > BATCH {
            viewer.focus(1, around(batch));
        }
        for face in batch {
            let first = patches.len();
            viewer.divide(face.clone(), |patch| match patch {
                Patch::Seen(ring) => patches.push(Face { plane: face.plane, ring }),
                Patch::Pierced(line) => pierced.push(line),
                Patch::Hidden(_) => {}
            });
            if patches.len() > first && !viewer.sight.is_thinner(&face.ring, speck / 2.0) {
                wide.extend(first..patches.len());
            }
        }
        pierced.drain(..).for_each(|line| viewer.trace(line, lines));
    }
    wide
}

/// Adds the parts of a seen face that the sun does not reach.
fn shade(sun: &mut Viewer, face: &Face, shaded: &mut Vec<Vec<DVec2>>) {
    let (projection, first) = (Projection::onto(sun.sight.cut), shaded.len());
    let mut is_lit = false;
    if face.plane.normal.dot(sun.sight.towards) > 1e-3 {
        sun.divide(face.clone(), |patch| match patch {
            Patch::Hidden(ring) => shaded.push(projection.ring(&ring)),
            Patch::Seen(_) => is_lit = true,
            Patch::Pierced(_) => {}
        });
        if shaded.len() == first {
            return;
        }
    }
    if !is_lit {
        shaded.truncate(first);
        shaded.push(projection.ring(&face.ring));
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
