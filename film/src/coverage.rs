//! A plan for each band, showing what it sees and misses.

use modeller_draw::{Colour, Dash, Drawing, Layer, Options, Pen, Text, View, arc, circle, draw};
use modeller_geometry::{DVec2, Degrees, dvec2};
use modeller_model::{Band, Building, Id, Storey};
use modeller_render::Item;

use crate::judge::{Judgement, Sighting, overall};
use crate::plan::Plan;

/// The most plans in one picture.
const MOST_PANELS: usize = 24;

const CLEAR: Colour = Colour::rgb(16, 140, 84);
const HIDDEN: Colour = Colour::rgb(232, 156, 16);
const CAMERA: Colour = Colour::rgb(36, 96, 208);

/// One plan: a storey, as one band sees it or, where it has no band, as the whole film does.
struct Panel<'a> {
    storey: &'a Storey,
    band: Option<usize>,
}

/// The plans side by side: one for each band, then one for each storey that has items but no band.
/// `judgement` must be of the same plan.
pub fn coverage_sheet(building: &Building, plan: &Plan, judgement: &Judgement) -> Drawing {
    let bands = &plan.film().bands;
    let has_items = |storey: &Id| judgement.by_storey.iter().any(|tally| *storey == tally.name.as_str());
    let is_listed = |storey: &&Storey| {
        bands.is_empty() || has_items(&storey.id) && bands.iter().all(|band| band.storey != storey.id)
    };
    let of_bands = (0..bands.len())
        .filter_map(|band| Some(Panel { storey: building.storey(&bands[band].storey)?, band: Some(band) }));
    let panels: Vec<Panel> =
        of_bands.chain(building.storeys.iter().filter(is_listed).map(|storey| Panel { storey, band: None })).collect();

    let options = Options { annotate: false, ..Options::fitted(building) };
    let drawings: Vec<Drawing> =
        panels.iter().take(MOST_PANELS).map(|panel| panel.draw(building, plan, judgement, options)).collect();
    let mut sheet = Drawing::new(options.scale, building.project.units);
    let cell = drawings.iter().fold(DVec2::ONE, |cell, drawing| cell.max(drawing.bounds.size())) + sheet.mm(12.0);
    let columns = ((1.5 * drawings.len() as f64 * cell.y / cell.x).sqrt().round() as usize).max(1);
    for (place, drawing) in drawings.into_iter().enumerate() {
        let top_left = dvec2(drawing.bounds.min.x, drawing.bounds.max.y);
        sheet.paste(drawing, top_left, cell * dvec2((place % columns) as f64, -((place / columns) as f64)));
    }
    legend(&mut sheet, &judgement.reason, panels.len().saturating_sub(MOST_PANELS));
    sheet.bounds = sheet.bounds.grown(sheet.mm(6.0));
    sheet
}

impl Panel<'_> {
    fn draw(&self, building: &Building, plan: &Plan, judgement: &Judgement, options: Options) -> Drawing {
        let mut drawing = draw(building, &[], &View::Plan(self.storey.id.clone()), options);
        let band = self.band.map(|band| &plan.film().bands[band]);
        self.flight(&mut drawing, plan);
        if let Some(band) = band {
            let spin = if self.band == Some(0) { plan.film().spin } else { Degrees(0.0) };
            camera(&mut drawing, band, judgement.half_width, spin);
        }
        let sightings = self
            .band
            .map_or_else(|| overall(&judgement.sightings, judgement.items), |band| judgement.sightings[band].clone());
        let own = plan.stage.scene.items().zip(sightings).filter(|(item, _)| item.storey == self.storey.id);
        let own: Vec<(&Item, Sighting)> = own.collect();
        own.iter().for_each(|&(item, sighting)| mark(&mut drawing, item, sighting));

        let title = band.map_or_else(
            || format!("{}, no band", self.storey.name),
            |band| format!("{} on {}", band.id, self.storey.name),
        );
        let (seen, clear) =
            (own.iter().filter(|item| item.1.is_seen()).count(), own.iter().filter(|item| item.1.clear).count());
        let counts =
            format!("{} items here: {seen} seen, {clear} in plain sight, {} missed", own.len(), own.len() - seen);
        let corner =
            if drawing.bounds.is_empty() { DVec2::ZERO } else { dvec2(drawing.bounds.min.x, drawing.bounds.max.y) };
        drawing.text(
            Layer::Note,
            Text::new(&title, drawing.mm(5.0)).bold().starting(corner + DVec2::Y * drawing.mm(11.0)),
        );
        drawing.text(Layer::Note, Text::new(&counts, drawing.mm(3.5)).starting(corner + DVec2::Y * drawing.mm(5.0)));
        drawing
    }

    /// The camera's path on this storey, as far as the plan reaches.
    fn flight(&self, drawing: &mut Drawing, plan: &Plan) {
        let (extent, heights) = (drawing.bounds.grown(1.5), self.storey.elevation + 0.5..self.storey.top() + 0.5);
        let route = plan.route();
        for run in
            route.split(|eye| !heights.contains(&eye.z) || !extent.contains(eye.truncate())).filter(|run| run.len() > 1)
        {
            let points: Vec<DVec2> = run.iter().map(|eye| eye.truncate()).collect();
            drawing.line(Layer::Note, points, Pen::new(0.3, CAMERA).dashed(Dash::Dashed));
        }
    }
}

/// The band, and the spread of the picture from its start.
fn camera(drawing: &mut Drawing, band: &Band, half_width: Degrees, spin: Degrees) {
    let (start, reach) = (band.start().truncate(), band.length + 1.5);
    let from = Degrees(spin.0.min(0.0) - half_width.0).direction().rotate(band.direction) * reach;
    let sweep = Degrees((spin.0.abs() + 2.0 * half_width.0).min(360.0));
    let fan: Vec<DVec2> = arc(start, from, sweep).into_iter().chain((sweep.0 < 360.0).then_some(start)).collect();
    let [red, green, blue, _] = CAMERA.0;
    drawing.fill(Layer::Note, fan, Colour([red, green, blue, 30]));
    drawing.arrow(Layer::Note, &[start, band.end().truncate()], Pen::new(0.9, CAMERA));
}

/// Colour and line both tell the three apart, for readers who cannot tell red from green.
fn pen(sighting: Sighting) -> Pen {
    match (sighting.clear, sighting.is_seen()) {
        (true, _) => Pen::new(1.3, CLEAR),
        (_, true) => Pen::new(0.7, HIDDEN),
        _ => Pen::new(0.7, Colour::FAULT).dashed(Dash::Dashed),
    }
}

fn mark(drawing: &mut Drawing, item: &Item, sighting: Sighting) {
    let points: Vec<DVec2> = item.points.iter().map(|point| point.truncate()).collect();
    if points[0].distance(points[points.len() - 1]) > 0.05 {
        drawing.line(Layer::Note, points, pen(sighting));
    } else {
        drawing.outline(Layer::Note, &circle(points[0], drawing.mm(1.5)), pen(sighting));
    }
}

fn legend(sheet: &mut Drawing, reason: &str, left_out: usize) {
    let clear = Sighting { moving: true, still: false, clear: true };
    let keys = [
        (pen(clear), "in plain sight"),
        (pen(Sighting { clear: false, ..clear }), "in the picture, behind something"),
        (pen(Sighting::default()), "missed"),
        (Pen::new(0.9, CAMERA), "band"),
    ];
    let mut at = dvec2(0.0, if sheet.bounds.is_empty() { 0.0 } else { sheet.bounds.min.y } - sheet.mm(10.0));
    let more = if left_out > 0 { format!(" {left_out} more plans are not shown.") } else { String::new() };
    sheet.text(
        Layer::Note,
        Text::new(&format!("{reason}{more}"), sheet.mm(4.0)).starting(at - DVec2::Y * sheet.mm(8.0)),
    );
    for (pen, meaning) in keys {
        sheet.line(Layer::Note, [at, at + DVec2::X * sheet.mm(10.0)], pen);
        let text = Text::new(meaning, sheet.mm(3.5)).starting(at + DVec2::X * sheet.mm(12.0));
        at.x += text.width() + sheet.mm(20.0);
        sheet.text(Layer::Note, text);
    }
}
