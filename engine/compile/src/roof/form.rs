//! A roof's body as it would be with nothing else near.

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{DVec2, Degrees, Polygon, Prism, Region, Segment, Slope, ring_edges};
use modeller_language::{Compass, Roof, RoofForm};
use modeller_model::Axis;

use super::skeleton::{Facet, Stage, facets};
use crate::carve::{bounds_of, common, extent};
use crate::index::Index;
use crate::outline::{FLUSH, chosen, edges_on, outward, tidy};

const OVERHANG: f64 = 0.4;

/// Degrees. A slope that is steeper than this is a gable, and one flatter than its complement is level.
const UPRIGHT: f64 = 89.9;

pub struct Form {
    pub outline: Region,
    pub body: Vec<Prism>,
    /// The edges of `outline` that are gable ends.
    pub gables: Vec<Segment>,
}

pub fn overhang(roof: &Roof) -> f64 {
    roof.overhang.unwrap_or(if roof.form == RoofForm::Flat { 0.0 } else { OVERHANG })
}

/// The roof over walls whose outer top edge runs round `base` at `wall_top`.
pub fn form(roof: &Roof, base: &Region, wall_top: f64) -> Form {
    let mut form = Form { outline: tidy(base.offset(overhang(roof))), body: Vec::new(), gables: Vec::new() };
    match roof.form {
        RoofForm::Flat => {
            form.body = Prism::fill(&form.outline, Slope::level(wall_top - roof.thickness), Slope::level(wall_top))
        }
        RoofForm::Shed => {
            let underside = shed(roof, base, wall_top);
            form.body = Prism::fill(&form.outline, underside, underside.raised(roof.thickness / underside.normal().z));
        }
        _ => {
            for polygon in &form.outline.polygons {
                let mut slopes = Slopes { roof, wall_top, gables: Vec::new() };
                if matches!(roof.form, RoofForm::Gable | RoofForm::Gambrel) {
                    slopes.gables = gables(polygon, roof.ridge);
                }
                form.body.extend(slopes.body(polygon));
                form.gables.extend(polygon.edges().filter(|&edge| slopes.pitches(edge).is_empty()));
            }
        }
    }
    form
}

fn shed(roof: &Roof, base: &Region, wall_top: f64) -> Slope {
    let low_edge = base.largest().and_then(|polygon| chosen(&edges_on(polygon, roof.high.opposite(), &[]), None));
    let uphill = low_edge.map_or(roof.high.vector(), |edge| -outward(edge));
    let lowest = extent(base.rings().flatten().map(|point| point.dot(uphill)))[0];
    let pitch = pitch_facing(roof, -uphill).filter(|pitch| pitch.0 < UPRIGHT).unwrap_or(roof.pitch);
    Slope::through((uphill * lowest).extend(wall_top), uphill * pitch.tan())
}

fn pitch_facing(roof: &Roof, direction: DVec2) -> Option<Degrees> {
    roof.pitches.iter().flatten().find(|(side, _)| *side == Compass::of(direction)).map(|(_, pitch)| *pitch)
}

struct Slopes<'a> {
    roof: &'a Roof,
    wall_top: f64,
    gables: Vec<Segment>,
}

impl Slopes<'_> {
    /// An edge's rise over run, from the eaves up. A gable has none.
    fn pitches(&self, edge: Segment) -> Vec<f64> {
        let usual = (!self.gables.contains(&edge)).then_some(self.roof.pitch);
        let Some(upper) = pitch_facing(self.roof, outward(edge)).or(usual).filter(|pitch| pitch.0 < UPRIGHT) else {
            return Vec::new();
        };
        let lower = matches!(self.roof.form, RoofForm::Gambrel | RoofForm::Mansard).then_some(self.roof.lower_pitch);
        lower.into_iter().chain([upper]).map(|pitch| Degrees(pitch.0.clamp(90.0 - UPRIGHT, UPRIGHT)).tan()).collect()
    }

    /// For the surface that lies `thickness` above the underside, measured square to each slope.
    fn stages(&self, edge: Segment, thickness: f64) -> Vec<Stage> {
        let lift = |tan: f64| thickness * (1.0 + tan * tan).sqrt();
        let pitches = self.pitches(edge);
        let Some(&lower) = pitches.first() else { return Vec::new() };
        let eaves = Stage { from: self.wall_top - overhang(self.roof) * lower + lift(lower), run: 1.0 / lower };
        let knee = pitches.get(1).filter(|&&upper| (upper - lower).abs() > 1e-6).map(|&upper| {
            let past_knee = (lift(upper) - lift(lower)) / (lower - upper);
            Stage {
                from: (self.wall_top + self.roof.knee + lift(lower) + past_knee * lower).max(eaves.from),
                run: 1.0 / upper,
            }
        });
        [eaves].into_iter().chain(knee).collect()
    }

    fn surface(&self, outline: &Polygon, thickness: f64) -> Vec<Facet> {
        let starts = outline.edges().filter_map(|edge| Some(self.stages(edge, thickness).first()?.from));
        let lowest = starts.reduce(f64::min).unwrap_or(self.wall_top + thickness);
        facets(outline, lowest, |edge| self.stages(edge, thickness))
    }

    fn body(&self, outline: &Polygon) -> Vec<Prism> {
        let underside = self.surface(outline, 0.0);
        let [least, most] = extent(outline.edges().flat_map(|edge| self.pitches(edge)));
        if most - least < 1e-9 {
            let lift = self.roof.thickness * (1.0 + most.max(0.0).powi(2)).sqrt();
            return underside
                .iter()
                .flat_map(|facet| Prism::fill(&facet.region, facet.slope, facet.slope.raised(lift)))
                .collect();
        }
        // Where pitches differ, the top's hips and ridges do not lie over the underside's.
        let pieces = |facets: Vec<Facet>| -> Vec<(Vec<DVec2>, Slope)> {
            facets
                .iter()
                .flat_map(|facet| facet.region.convex_pieces().into_iter().map(|ring| (ring, facet.slope)))
                .collect()
        };
        let (below, above) = (pieces(underside), pieces(self.surface(outline, self.roof.thickness)));
        let index = Index::new(above.iter().map(|piece| bounds_of(&piece.0)));
        let mut body = Vec::new();
        for (ring, bottom) in &below {
            let over = index.near(bounds_of(ring)).into_iter().map(|i| &above[i]);
            body.extend(over.filter_map(|(other, top)| Prism::new(&common(ring, other)?, *bottom, *top)));
        }
        body
    }
}

/// The ends of wings: edges between two facing sides, whose hip would be a plain triangle.
fn gables(outline: &Polygon, ridge: Option<Axis>) -> Vec<Segment> {
    let hips = facets(outline, 0.0, |_| vec![Stage { from: 0.0, run: 1.0 }]);
    let is_triangle = |edge: Segment| {
        let inside = edge.middle() - outward(edge) * 100.0 * LINEAR;
        let hip = hips.iter().find(|facet| facet.region.contains(inside));
        hip.is_some_and(|hip| {
            let height = extent(hip.region.rings().flatten().map(|&point| hip.slope.at(point)))[1];
            hip.region.area() <= 1.1 * edge.length() * height / 2.0
        })
    };
    let ends: Vec<Segment> = ring_edges(&outline.outer)
        .zip(ring_edges(&outline.outer).cycle().skip(1))
        .zip(ring_edges(&outline.outer).cycle().skip(2))
        .filter(|((before, edge), after)| {
            let [before, edge, after] = [before, edge, after].map(|edge| edge.direction());
            before.perp_dot(edge) > 0.0 && edge.perp_dot(after) > 0.0 && before.dot(after) < -0.5
        })
        .map(|((_, edge), _)| edge)
        .collect();
    let faces = |edge: Segment, axis: Axis| axis.of(outward(edge)).abs() >= axis.other().of(outward(edge)).abs();
    let is_asked = |edge: Segment| ridge.is_some_and(|ridge| faces(edge, ridge));
    let order = |&edge: &Segment| (!is_asked(edge), (edge.length() / FLUSH).round() as i64, !faces(edge, Axis::X));
    let mut chosen: Vec<Segment> = ends.iter().copied().filter(|&edge| is_triangle(edge)).collect();
    if ridge.is_some() && !chosen.iter().any(|&edge| is_asked(edge)) {
        chosen.extend(ends.iter().filter(|&&edge| is_asked(edge)));
    }
    chosen.sort_by_key(order);
    let mut gables: Vec<Segment> = Vec::new();
    for edge in chosen {
        if !gables.iter().any(|gable| gable.to == edge.from || gable.from == edge.to) {
            gables.push(edge);
        }
    }
    gables
}
