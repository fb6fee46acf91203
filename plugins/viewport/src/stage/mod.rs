//! One open building as the views show it.

mod actions;
mod panes;
mod survey;

use std::collections::VecDeque;
use std::sync::Arc;

use egui::{ColorImage, Context};
use modeller_draw::View;
use modeller_editor::desk::Desk;
use modeller_editor::{Preview, Snapshot};
use modeller_geometry::{Aabb, DVec3, Plane, Rect, Segment, dvec3};
use modeller_model::{Finding, Id, Storey};

use crate::edits::{Asking, Clip, Order, Work};
use crate::eye::Eye;
use crate::flat::{Flat, Sheet};
use crate::gesture::{Cursor, Hand, Proposal, Target, Tool};
use crate::grid::{self, Tab};
use crate::input::Typing;
use crate::pointer::Touch;
use crate::reel::Reel;
use crate::selection::{Picked, Selection};
use crate::solid::Solid;
use crate::underlay::Underlay;

/// Metres above the floor at which a cutaway cuts.
const CUT_HEIGHT: f64 = 1.35;
/// What the views hold when there is nothing to fit them to.
const BLANK: Aabb = Aabb { min: DVec3::ZERO, max: dvec3(12.0, 10.0, 3.0) };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Flat,
    Solid,
}

pub struct Stage {
    pub(crate) current: Arc<Snapshot>,
    /// Shown in place of the building: what a drag would make of it, or a draft.
    pub preview: Option<Preview>,
    /// Whether an order is with the editor. Gestures wait, since each builds on the last.
    pub is_waiting: bool,
    /// For the editor, oldest first.
    pub orders: Vec<Order>,
    /// Why the last action did nothing.
    pub notice: Option<String>,
    pub selection: Selection,
    /// What a panel's pointer is over.
    pub hovered: Option<Picked>,
    pub tool: Tool,
    pub reel: Reel,
    pub(crate) is_draft: bool,
    pub(crate) storey: Id,
    sheet: Sheet,
    /// The switches that are on.
    switches: Vec<Desk>,
    clip: Clip,
    surveys: survey::Surveys,
    pub(crate) underlay: Option<Underlay>,
    pub(crate) measured: Option<Segment>,
    pub(crate) hand: Hand,
    pub(crate) proposal: Proposal,
    touches: VecDeque<(Touch, Cursor)>,
    pub(crate) flat: Flat,
    pub(crate) solid: Solid,
}

impl Stage {
    pub fn new(context: &Context, current: Arc<Snapshot>) -> Self {
        let mut stage = Self {
            storey: current.building().ground_storey().map(|storey| storey.id.clone()).unwrap_or_default(),
            current,
            preview: None,
            is_waiting: false,
            is_draft: false,
            orders: Vec::new(),
            notice: None,
            selection: Selection::Nothing,
            hovered: None,
            tool: Tool::default(),
            reel: Reel::new(context),
            sheet: Sheet::Plan,
            switches: vec![Desk::Ghost],
            clip: Clip::default(),
            surveys: Default::default(),
            underlay: None,
            measured: None,
            hand: Hand::default(),
            proposal: Proposal::default(),
            touches: VecDeque::new(),
            flat: Flat::new(context),
            solid: Solid::new(context),
        };
        stage.fit();
        stage
    }

    /// The building as it stands.
    pub fn current(&self) -> &Arc<Snapshot> {
        &self.current
    }

    pub fn shown(&self) -> &Arc<Snapshot> {
        self.preview.as_ref().map_or(&self.current, |preview| &preview.snapshot)
    }

    pub fn work(&self) -> Work<'_> {
        let building = self.current.building();
        Work { document: self.current.document(), building, storey: building.storey(&self.storey) }
    }

    /// Takes the building as an edit has left it, and says whether that is new.
    pub fn follow(&mut self, current: &Arc<Snapshot>) -> bool {
        if Arc::ptr_eq(&self.current, current) {
            return false;
        }
        let was_whole = self.flat.holds(self.whole_of(&self.current));
        let before = std::mem::replace(&mut self.current, current.clone());
        self.selection.follow(before.document(), current.document(), current.building());
        self.hand.target = Target::Nothing;
        if current.building().storey(&self.storey).is_none() {
            self.storey = current.building().ground_storey().map(|storey| storey.id.clone()).unwrap_or_default();
        }
        let whole = self.whole_of(current);
        if self.tool.desk == Desk::ToolSelect && (before.text().is_empty() || was_whole && !self.flat.holds(whole)) {
            self.flat.frame(whole, &self.view());
        }
        true
    }

    /// While a draft stands in for the building, the views hold it and the pointer only looks.
    pub fn show_draft(&mut self, is_draft: bool) {
        self.is_draft = is_draft;
        if is_draft {
            (self.tool, self.selection) = (Tool::default(), Selection::Nothing);
            if self.solid.framed.is_some() {
                self.fit();
            }
        }
    }

    /// Gives up the gesture that is under way.
    pub fn rest(&mut self) {
        self.hand.rest();
        (self.notice, self.hand.entry) = (None, None);
    }

    /// Whether a text field is open in a view.
    pub fn has_entry(&self) -> bool {
        self.hand.entry.is_some()
    }

    /// What the pointer is over in a view.
    pub fn pointed_at(&self) -> Option<Picked> {
        self.hand.target.picked()
    }

    pub fn camera(&self) -> modeller_render::Camera {
        self.solid.camera()
    }

    /// Where a view last showed a point.
    pub fn on_screen(&self, pane: Pane, point: DVec3) -> Option<egui::Pos2> {
        if pane == Pane::Flat { self.flat.eye } else { self.solid.eye }?.screen(point)
    }

    /// The film that is shown, where a request must say which.
    pub fn film_named(&self) -> Option<&Id> {
        let building = self.current.building();
        self.reel.film(building).filter(|_| building.films.len() > 1).map(|film| &film.id)
    }

    /// Selects what an order has made, and goes to a storey that it has added.
    pub fn welcome(&mut self, made: &[Id]) {
        match made {
            [] => {}
            [id] if self.current.building().storey(id).is_some() => self.go_to_storey(id),
            _ => self.selection = Selection::of(made.iter().cloned().map(Picked::entity)),
        }
    }

    /// Sends an order, or shows why there is none.
    pub fn ask(&mut self, asking: Asking) {
        self.notice = asking.as_ref().err().cloned();
        self.orders.extend(asking);
    }

    /// The order that the gesture under way would send.
    pub fn trial(&self) -> Option<&Order> {
        self.proposal.order.as_ref()
    }

    /// What the pointer can do now, or why it cannot.
    pub fn hint(&self) -> String {
        let about = |desk: Desk| desk.row().about;
        let how = |desk: Desk| {
            format!(
                "{}: {}",
                desk.row().label,
                about(desk).replacen(char::is_uppercase, &about(desk)[..1].to_lowercase(), 1)
            )
        };
        match (self.hand.action(self.shifts()), &self.proposal.refusal, &self.hand.target) {
            (None, Some(refusal), _) if self.hand.is_idle() => refusal.clone(),
            _ if self.hand.entry.is_some() => {
                "Enter accepts it, and Escape gives it up. A length may have any unit.".into()
            }
            (Some(action), ..) if self.hand.takes_length() => {
                format!("{} Type a length for an exact one; Escape cancels.", how(action))
            }
            (Some(action), ..) => how(action),
            _ if self.tool.desk != Desk::ToolSelect => how(self.tool.desk),
            _ if self.solid.walker.is_some() => about(Desk::Walk).into(),
            (.., Target::Line(..)) => how(if self.shifts() { Desk::GridShift } else { Desk::GridMove }),
            (.., Target::Bay(..)) => how(Desk::BayWidth),
            (.., Target::Handle(..)) => how(Desk::MoveCorner),
            (.., Target::Element(element, _)) => {
                format!("{} `{}`", element.kind.name(), element.name.as_deref().unwrap_or(&element.id))
            }
            _ => about(self.tool.desk).into(),
        }
    }

    pub fn typing(&mut self) -> Typing<'_> {
        if self.hand.takes_length() { Typing::Length(&mut self.hand.typed) } else { Typing::Nobody }
    }

    /// Whether a view is still catching up with the building or the pointer.
    pub fn is_busy(&self) -> bool {
        self.flat.is_busy() || self.solid.is_busy() || self.reel.is_busy() || !self.touches.is_empty()
    }

    /// Lowest first.
    pub fn storeys(&self) -> Vec<&Storey> {
        let mut storeys: Vec<_> = self.shown().building().storeys.iter().collect();
        storeys.sort_by(|a, b| a.elevation.total_cmp(&b.elevation));
        storeys
    }

    /// The storey that is drawn. A draft may have none of the current storey's name.
    pub fn storey(&self) -> Option<&Storey> {
        let building = self.shown().building();
        building.storey(&self.storey).or_else(|| building.ground_storey())
    }

    pub fn go_to_storey(&mut self, id: &Id) {
        self.storey = id.clone();
        self.hand.rest();
        let floor = self.work().floor();
        self.solid.walker.iter_mut().for_each(|walker| walker.feet.z = floor);
    }

    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    pub fn show_sheet(&mut self, sheet: Sheet) {
        if std::mem::replace(&mut self.sheet, sheet) != self.sheet {
            self.hand.rest();
            self.flat.frame(self.whole(), &self.view());
        }
    }

    pub fn view(&self) -> View {
        self.sheet.view(self.shown().building(), self.storey().map_or(&self.storey, |storey| &storey.id))
    }

    pub(crate) fn cut(&self) -> Option<Plane> {
        let level = |storey: &Storey| Plane {
            normal: DVec3::Z,
            distance: storey.elevation + CUT_HEIGHT.min(storey.height / 2.0),
        };
        let is_cut = self.is_on(Desk::Cutaway) && self.solid.walker.is_none();
        is_cut.then(|| crate::flat::plane_of(&self.view()).or(self.storey().map(level)))?
    }

    pub(crate) fn extent(&self, snapshot: &Arc<Snapshot>) -> Rect {
        grid::extent(snapshot.building(), self.surveys.of(snapshot).built)
    }

    pub(crate) fn tabs(&self, eye: Eye, snapshot: &Arc<Snapshot>) -> Vec<Tab> {
        let floor = self.storey().map_or(0.0, |storey| storey.elevation);
        grid::layout(
            eye,
            snapshot.building(),
            self.extent(snapshot),
            [self.grid_level().min(floor), self.surveys.of(snapshot).built.max.z.max(floor)],
        )
    }

    /// The grid lies on the ground, and in a cutaway on the storey that is open.
    pub(crate) fn grid_level(&self) -> f64 {
        let open = self.storey().filter(|_| self.is_on(Desk::Cutaway));
        open.map_or_else(|| self.surveys.of(self.shown()).ground, |storey| storey.elevation)
    }

    /// The one selected entity, and the points by which it can be reshaped.
    pub(crate) fn handles(&self) -> Option<(Id, Vec<DVec3>)> {
        let ([pick], Desk::ToolSelect) = (self.selection.picks(), self.tool.desk) else { return None };
        let work = self.work();
        let band = self.reel.film(work.building)?.bands.iter().find(|band| band.id == pick.entity);
        let is_here = |level: &usize| work.document.storeys()[*level].id == self.storey;
        let entry = work
            .document
            .entry(&pick.entity)
            .filter(|entry| entry.storeys.is_empty() || entry.storeys.iter().any(is_here))?;
        let z = band.map_or(work.floor(), |band| band.centre.z);
        Some((entry.id.clone(), work.handles(&entry.id).into_iter().map(|point| point.extend(z)).collect()))
    }

    /// The building and its grid.
    fn whole(&self) -> Aabb {
        self.whole_of(self.shown())
    }

    fn whole_of(&self, snapshot: &Arc<Snapshot>) -> Aabb {
        let (built, extent) = (self.surveys.of(snapshot).built, self.extent(snapshot));
        match (built.is_empty(), extent.size().min_element() > 0.0) {
            (false, _) => built.union(Aabb::of([extent.min, extent.max].map(|corner| corner.extend(built.min.z)))),
            (true, true) => Aabb::of([extent.min.extend(0.0), extent.max.extend(BLANK.max.z)]),
            (true, false) => BLANK,
        }
    }

    pub fn fit(&mut self) {
        self.frame(self.whole());
        self.solid.framed = Some(self.whole_in_3d());
    }

    /// With room for the grid's bubbles, and without what a cutaway takes off.
    pub(crate) fn whole_in_3d(&self) -> Aabb {
        let whole = self.whole();
        let top =
            self.cut().filter(|cut| cut.normal == DVec3::Z).map_or(whole.max.z, |cut| cut.distance.max(whole.min.z));
        let plan = whole.plan().grown(0.6 + 0.035 * whole.size().max_element());
        Aabb::of([plan.min.extend(whole.min.z), plan.max.extend(top)])
    }

    fn frame(&mut self, bounds: Aabb) {
        self.flat.frame(bounds, &self.view());
        (self.solid.framed, self.solid.walker) = (Some(bounds), None);
    }

    /// Brings some elements and a point into view, on their storey.
    fn approach(&mut self, picks: &[Picked], point: Option<DVec3>) {
        let current = self.current.clone();
        let elements = Picked::elements(picks, &current.building().storeys);
        if let Some(first) = elements.first().filter(|_| elements.iter().all(|element| element.storey != self.storey)) {
            self.go_to_storey(&first.storey);
        }
        let bounds = point.map_or_else(
            || Aabb::around(elements.iter().map(|element| element.bounds)),
            |point| Aabb::of([point]).grown(1.5),
        );
        if !bounds.is_empty() {
            self.frame(bounds.grown(1.0));
            // It is not the whole building, so it must not be refitted to that after an edit.
            let aspect = self.solid.eye.map_or(1.0, |eye| eye.rect.aspect_ratio().into());
            (self.solid.orbit, self.solid.framed) = (self.solid.orbit.fitting(bounds.grown(1.5), aspect), None);
        }
    }

    pub fn show_finding(&mut self, finding: &Finding) {
        let building = self.current.building();
        let picks: Vec<Picked> =
            finding.ids.iter().filter_map(|id| building.element(id)).map(|element| Picked::element(element)).collect();
        let own = Picked::entity(finding.entity.clone());
        let picks = match picks.iter().find(|pick| pick.entity == own.entity) {
            Some(first) => vec![first.clone()],
            None => vec![own],
        };
        self.approach(&picks, finding.at);
        self.selection = Selection::of(picks);
    }

    pub fn trace_over(&mut self, context: &Context, image: ColorImage) {
        self.underlay = Some(Underlay::new(context, image, self.whole().plan()));
        self.show_sheet(Sheet::Plan);
        self.tool = Tool::new(Desk::TraceScale);
    }
}
