//! What is drawn over a view: the grid, the selection, findings, the film and the gesture.

use egui::{Align2, Color32, CursorIcon, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use modeller_editor::desk::Desk;
use modeller_geometry::{DVec2, DVec3, Degrees, Polygon, Region, convex_hull, dvec2};
use modeller_model::{Axis, Element, Finding, Id};

use crate::canvas::Canvas;
use crate::eye::{Eye, Projection};
use crate::gesture::{Form, Gesture, Mark, Purpose, Target};
use crate::grid::{self, Tab};
use crate::pick;
use crate::selection::Picked;
use crate::stage::Stage;
use crate::theme::{icon, sentence, strong};

/// The most elements, findings or markers that are marked in one view.
const MOST: usize = 400;

impl Stage {
    pub(crate) fn paint_over(&self, canvas: &Canvas) {
        self.paint_picks(canvas);
        if self.solid.walker.is_none() || !canvas.eye.is_solid() {
            self.paint_grid(canvas);
        }
        self.paint_film(canvas);
        self.paint_strokes(canvas);
        self.paint_markers(canvas);
        self.paint_findings(canvas);
        self.paint_gesture(canvas);
    }

    /// Whether a view shows what is on a storey.
    fn shows(&self, canvas: &Canvas, storey: &Id) -> bool {
        *storey == self.storey || !(canvas.eye.is_plan() || canvas.eye.is_solid() && self.is_on(Desk::Cutaway))
    }

    fn paint_picks(&self, canvas: &Canvas) {
        let (building, accent) = (self.shown().building(), canvas.colours.accent);
        let storeys = || building.storeys.iter().filter(|storey| self.shows(canvas, &storey.id));
        let shown = |picks: &[Picked]| Picked::elements(picks, storeys()).into_iter().take(MOST);
        if !canvas.eye.is_solid() {
            shown(self.selection.picks()).for_each(|element| outline(canvas, element, accent, 0.2));
        }
        let hover = |element: &Element| outline(canvas, element, accent.gamma_multiply(0.7), 0.1);
        match &self.hand.target {
            _ if canvas.eye.is_solid() && self.solid.walker.is_some() => {}
            Target::Element(element, _) if self.hand.is_idle() && self.shows(canvas, &element.storey) => hover(element),
            _ => shown(self.hovered.as_slice()).for_each(|element| hover(element)),
        }
    }

    fn paint_grid(&self, canvas: &Canvas) {
        let (tabs, shifts) = (self.tabs(canvas.eye, self.shown()), self.shifts());
        let held = match (&self.hand.gesture, &self.hand.target) {
            (Gesture::Grid { line, .. }, _) | (Gesture::Idle, Target::Line(line, _)) => {
                tabs.iter().find(|tab| tab.name == *line)
            }
            _ => None,
        };
        let colour = if shifts { canvas.colours.shift } else { canvas.colours.accent };
        let follows =
            |tab: &Tab, held: &Tab| tab.name == held.name || shifts && tab.axis == held.axis && tab.at > held.at;
        let line_colour = |tab: &Tab| match held {
            Some(held) if follows(tab, held) => Some(colour),
            _ => (self.selection.line() == Some(&tab.name)).then_some(canvas.colours.accent),
        };
        let next = held.and_then(|held| tabs.iter().find(|tab| !shifts && tab.axis == held.axis && tab.at > held.at));
        let bay_colour = |tab: &Tab| match (&self.hand.target, self.hand.entry.as_ref().map(|entry| &entry.purpose)) {
            (_, Some(Purpose::Bay(line))) | (Target::Bay(line, ..), _) if *line == tab.name => {
                Some(canvas.colours.accent)
            }
            _ => [held, next].into_iter().flatten().any(|lit| lit.name == tab.name).then_some(colour),
        };
        grid::paint(canvas, &tabs, line_colour, bay_colour);
    }

    /// The bands and section lines that a view shows, by their entities.
    pub(crate) fn strokes(&self, eye: Eye, building: &modeller_model::Building) -> Vec<(Id, [DVec3; 2])> {
        let bands = self
            .reel
            .film(building)
            .filter(|_| self.reel.is_shown && eye.shows_floor())
            .into_iter()
            .flat_map(|film| &film.bands);
        let bands = bands.filter(|band| band.storey == self.storey || eye.is_solid() && !self.is_on(Desk::Cutaway));
        let sections = building.sections.iter().filter(|_| eye.is_plan());
        let sections = sections
            .map(|section| (section.id.clone(), [section.line.from, section.line.to].map(|end| end.extend(0.0))));
        bands.map(|band| (band.id.clone(), [band.start(), band.end()])).chain(sections).collect()
    }

    fn paint_strokes(&self, canvas: &Canvas) {
        let (building, colours) = (self.shown().building(), canvas.colours);
        let bands = self.reel.film(building).map_or(&[][..], |film| &film.bands);
        for (id, ends) in self.strokes(canvas.eye, building) {
            let is_lit = self.selection.has_entity(&id)
                || self.hand.target.picked().or(self.hovered.clone()).is_some_and(|pick| pick.entity == id);
            match (bands.iter().position(|band| band.id == id), canvas.eye.screen(ends[0].midpoint(ends[1]))) {
                (Some(index), Some(middle)) => {
                    let colour = if is_lit { colours.accent } else { colours.film };
                    canvas.arrow(ends, Stroke::new(3.0, colour));
                    canvas.painter.circle_filled(middle, 8.0, colour);
                    canvas.lettering(middle, 0.0, &(index + 1).to_string(), strong(10.0), colours.on_accent);
                }
                _ => paint_section(canvas, &id, ends, if is_lit { colours.accent } else { colours.weak }),
            }
        }
        if let Some(ends) = self.reel.candidate.filter(|ends| canvas.eye.is_solid() || self.is_on_storey(ends[0].z)) {
            canvas.arrow(ends, Stroke::new(3.0, colours.good));
        }
    }

    fn is_on_storey(&self, z: f64) -> bool {
        self.storey().is_some_and(|storey| (storey.elevation..storey.top()).contains(&z))
    }

    fn paint_film(&self, canvas: &Canvas) {
        let Some(flight) = self.reel.flight().filter(|_| canvas.eye.shows_floor()) else { return };
        let (colours, is_here) = (canvas.colours, |eye: DVec3| canvas.eye.is_solid() || self.is_on_storey(eye.z));
        for pair in flight.path.windows(2).filter(|pair| is_here(pair[0].eye)) {
            canvas.line([pair[0].eye, pair[1].eye], Stroke::new(1.2, colours.film.gamma_multiply(0.55)));
        }
        for at in flight
            .missed
            .iter()
            .filter(|(storey, _)| self.shows(canvas, storey))
            .filter_map(|(_, at)| canvas.eye.screen(*at))
        {
            canvas.painter.circle(at, 8.0, colours.raised, Stroke::new(1.2, colours.advisory));
            canvas.lettering(at, 0.0, icon("eye-slash"), FontId::proportional(11.0), colours.advisory);
        }
        let camera = flight.plan.camera(self.reel.time);
        let ([right, _, ahead], spread) = (camera.axes(), Degrees(camera.fov.0 / 2.0).tan() * 16.0 / 9.0);
        let reach = 34.0 * canvas.eye.grain(camera.eye);
        let wedge = [DVec3::ZERO, ahead + right * spread, ahead - right * spread]
            .map(|way| canvas.eye.screen(camera.eye + way * reach));
        if let ([Some(eye), Some(first), Some(second)], true) = (wedge, is_here(camera.eye)) {
            canvas.painter.add(Shape::convex_polygon(
                vec![eye, first, second],
                colours.film.gamma_multiply(0.22),
                Stroke::NONE,
            ));
            canvas.handle(eye, colours.film);
        }
    }

    /// A declared marker has no solid for the 3D picture to show.
    fn paint_markers(&self, canvas: &Canvas) {
        if canvas.eye.is_solid() && (self.is_on(Desk::Xray) || self.is_on(Desk::Cutaway)) {
            let storeys = self.shown().building().storeys.iter().filter(|storey| self.shows(canvas, &storey.id));
            let markers = storeys.flat_map(|storey| storey.elements.iter()).filter(|element| element.parts.is_empty());
            let section = self.cut().filter(|cut| cut.normal.z == 0.0);
            let places = markers
                .filter_map(|element| Some(element.marker()?.at))
                .filter(|&at| section.is_none_or(|cut| cut.height(at) <= 0.0));
            places.take(MOST).for_each(|at| pin(canvas, at));
        }
    }

    /// The findings that a view marks, and where.
    pub(crate) fn marked_findings(&self, eye: Eye) -> impl Iterator<Item = (&Finding, Pos2)> {
        let is_of_one_storey = eye.is_plan() || eye.is_solid() && self.is_on(Desk::Cutaway);
        // A fault in a floor belongs to the storey that stands on it.
        let is_here = move |at: &DVec3| !is_of_one_storey || self.is_on_storey(at.z + 0.25);
        let is_asked_for = |id: &Id| self.tool.form() == Form::Select && self.selection.has_entity(id);
        let findings = self.shown().report().findings.iter();
        let marked = findings.filter(move |finding| finding.code.is_guarded() || finding.ids.iter().any(is_asked_for));
        marked.filter_map(move |finding| Some((finding, eye.screen(finding.at.filter(is_here)?)?))).take(MOST)
    }

    fn paint_findings(&self, canvas: &Canvas) {
        let colours = canvas.colours;
        for (finding, at) in self.marked_findings(canvas.eye) {
            let colour = if finding.is_blocking() { colours.blocking } else { colours.advisory };
            canvas.painter.circle(at, 8.0, colour, Stroke::new(1.5, colours.raised));
            canvas.lettering(at, 0.0, "!", strong(11.0), colours.on_accent);
        }
    }

    fn paint_gesture(&self, canvas: &Canvas) {
        let accent = canvas.colours.accent;
        if canvas.eye.shows_floor() {
            for mark in self.proposal.marks.iter().chain(&self.measured.map(Mark::Dimension)) {
                match *mark {
                    Mark::Edge(edge) => canvas.edge(edge, Stroke::new(1.6, accent)),
                    Mark::Dimension(measured) => canvas.dimension(measured, accent),
                    Mark::Point(point) => canvas.screen(point).into_iter().for_each(|at| canvas.handle(at, accent)),
                }
            }
            let handles = self.handles().filter(|_| self.hand.is_idle()).into_iter().flat_map(|(_, handles)| handles);
            handles.filter_map(|handle| canvas.eye.screen(handle)).for_each(|at| canvas.handle(at, accent));
        }
        let Some(cursor) = self.hand.cursor.filter(|cursor| cursor.eye.is_solid() == canvas.eye.is_solid()) else {
            return;
        };
        if let Gesture::Boxing { from } = self.hand.gesture {
            canvas.painter.rect(
                Rect::from_two_pos(from, cursor.screen),
                0,
                accent.gamma_multiply(0.1),
                Stroke::new(1.0, accent),
                StrokeKind::Inside,
            );
        }
        let is_shifting = self.hand.action(self.shifts()) == Some(Desk::GridShift);
        let note =
            if self.hand.typed.is_empty() { self.proposal.note.clone() } else { format!("{} ▏", self.hand.typed) };
        // Clear of the bays' dimensions, when it is a line's bubble that is held.
        let offset =
            if matches!(self.hand.gesture, Gesture::Grid { .. }) { vec2(40.0, 42.0) } else { vec2(16.0, 18.0) };
        if !note.is_empty() {
            canvas.label(
                cursor.screen + offset,
                Align2::LEFT_TOP,
                &note,
                if is_shifting { canvas.colours.shift } else { canvas.colours.text },
            );
        }
        // Out of the way of the fault itself, which is usually near the pointer.
        let mut at = canvas.eye.rect.left_bottom() + vec2(8.0, if self.tool.kind().is_empty() { -8.0 } else { -52.0 });
        for finding in self.preview.iter().filter(|_| !self.is_draft).flat_map(|preview| &preview.new).take(2) {
            let colour = if finding.is_blocking() { canvas.colours.blocking } else { canvas.colours.advisory };
            at.y = canvas.label(at, Align2::LEFT_BOTTOM, &sentence(&finding.message), colour).top() - 3.0;
        }
        canvas.painter.ctx().set_cursor_icon(self.cursor_icon(cursor.eye.is_solid()));
    }

    fn cursor_icon(&self, is_solid: bool) -> CursorIcon {
        match (&self.hand.gesture, &self.hand.target) {
            _ if self.tool.form() != Form::Select => CursorIcon::Crosshair,
            (Gesture::Grid { axis, .. }, _) | (Gesture::Idle, Target::Line(_, axis)) if !is_solid => match axis {
                Axis::X => CursorIcon::ResizeHorizontal,
                Axis::Y => CursorIcon::ResizeVertical,
            },
            (Gesture::Idle, Target::Bay(..)) => CursorIcon::Text,
            (Gesture::Idle, Target::Line(..) | Target::Handle(..) | Target::Entity(_)) => CursorIcon::Grab,
            (Gesture::Idle | Gesture::Boxing { .. }, _) => CursorIcon::Default,
            _ => CursorIcon::Grabbing,
        }
    }
}

/// A line with an arrow at each end, which points the way that the section looks.
fn paint_section(canvas: &Canvas, id: &Id, ends: [DVec3; 2], colour: Color32) {
    let (way, grain) = ((ends[1] - ends[0]).truncate().normalize_or_zero(), canvas.eye.grain(ends[0]));
    canvas.line(ends, Stroke::new(0.7, colour.gamma_multiply(0.7)));
    ends.iter()
        .for_each(|&end| canvas.arrow([end, end + way.perp().extend(0.0) * 16.0 * grain], Stroke::new(1.4, colour)));
    if let Some(at) = canvas.eye.screen(ends[1] - way.perp().extend(0.0) * 9.0 * grain) {
        canvas.lettering(
            at,
            if way.y.abs() > 0.7 { -std::f32::consts::FRAC_PI_2 } else { 0.0 },
            id,
            FontId::proportional(10.0),
            colour,
        );
    }
}

pub fn pin(canvas: &Canvas, at: DVec3) {
    if let Some(at) = canvas.eye.screen(at) {
        canvas.painter.circle(at, 4.5, canvas.colours.blocking, Stroke::new(1.5, Color32::WHITE));
    }
}

fn outline(canvas: &Canvas, element: &Element, colour: Color32, wash: f32) {
    let stroke = Stroke::new(1.4, colour);
    match canvas.eye.projection {
        Projection::Solid(_) => {
            pick::edges_of(element).take(5 * MOST).for_each(|ends| canvas.line(ends, Stroke::new(1.0, colour)))
        }
        Projection::Flat(..) if canvas.eye.is_plan() => {
            let plan: Region = pick::plan_of(element);
            canvas.fill(&plan, colour.gamma_multiply(wash));
            plan.edges().for_each(|edge| canvas.edge(edge, stroke));
        }
        Projection::Flat(lens, [right, up]) => {
            let corners: Vec<DVec3> = if element.parts.is_empty() {
                element.bounds.corners().into()
            } else {
                element.triangles().flatten().collect()
            };
            let hull: Vec<DVec2> =
                convex_hull(corners.into_iter().map(|corner| dvec2(right.dot(corner), up.dot(corner))));
            let ring = Polygon::new(hull).outer.into_iter().rev().map(|point| lens.screen(canvas.eye.rect, point));
            canvas.painter.add(Shape::convex_polygon(ring.collect(), colour.gamma_multiply(wash), stroke));
        }
    }
}
