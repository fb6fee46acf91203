//! What a click would take hold of.

use std::sync::Arc;

use egui::Rect;
use modeller_editor::desk::Desk;
use modeller_geometry::{DVec2, DVec3};
use modeller_model::{Axis, Element, Id, Kind};

use super::{Cursor, Form};
use crate::eye::Eye;
use crate::selection::Picked;
use crate::stage::Stage;
use crate::theme::measures;
use crate::{grid, pick};

#[derive(Clone, Debug, Default)]
pub enum Target {
    #[default]
    Nothing,
    Line(Id, Axis),
    /// The dimension of the bay that ends at a line, its width, and where it is lettered.
    Bay(Id, f64, egui::Pos2),
    Handle(Id, DVec2),
    /// With the height at which it was met.
    Element(Arc<Element>, f64),
    /// A band or a section, which has no element.
    Entity(Id),
}

impl Target {
    pub fn picked(&self) -> Option<Picked> {
        match self {
            Self::Element(element, _) => Some(Picked::element(element)),
            Self::Entity(id) => Some(Picked::entity(id.clone())),
            _ => None,
        }
    }

    pub fn is_opening(&self) -> bool {
        matches!(self, Self::Element(element, _) if element.opening().is_some())
    }
}

impl Stage {
    pub(super) fn target(&self, cursor: Cursor) -> Target {
        let (eye, pointer, reach) = (cursor.eye, cursor.screen, measures().reach);
        if self.is_draft || (self.tool.form() != Form::Select && self.tool.desk != Desk::Mirror) {
            return Target::Nothing;
        }
        let tabs = self.tabs(eye, &self.current);
        let line = |tab: &grid::Tab| Target::Line(tab.name.clone(), tab.axis);
        let near = tabs.iter().filter(|tab| tab.distance(pointer) < reach * 0.7);
        let near = near.min_by(|a, b| a.distance(pointer).total_cmp(&b.distance(pointer))).map(line);
        let bubble = tabs.iter().find(|tab| tab.is_bubble_at(pointer)).map(line);
        if self.tool.desk == Desk::Mirror {
            return bubble.or(near).unwrap_or_default();
        }
        let bay = || {
            let tab = tabs.iter().find(|tab| !eye.is_solid() && tab.is_bay_at(pointer))?;
            tab.bay.map(|([from, to], width)| Target::Bay(tab.name.clone(), width, from.lerp(to, 0.5)))
        };
        let handle = || {
            let (entity, handles) = self.handles()?;
            let is_under =
                |point: &DVec3| eye.shows_floor() && eye.screen(*point).is_some_and(|at| at.distance(pointer) < reach);
            handles.into_iter().find(is_under).map(|point| Target::Handle(entity, point.truncate()))
        };
        let stroke = || {
            let is_under =
                |ends: [DVec3; 2]| eye.segment(ends).is_some_and(|ends| grid::distance(ends, pointer) < reach * 0.7);
            self.strokes(eye, self.current.building())
                .into_iter()
                .find(|(_, ends)| is_under(*ends))
                .map(|(id, _)| Target::Entity(id))
        };
        // What could not be built is reached by its finding's mark.
        let unbuilt = || {
            let (finding, _) = self.marked_findings(eye).find(|(_, at)| at.distance(pointer) < 1.3 * reach)?;
            let is_built = self.current.building().elements().any(|element| element.entity == finding.entity);
            (!is_built).then(|| Target::Entity(finding.entity.clone()))
        };
        bubble.or_else(bay).or_else(handle).or_else(stroke).or_else(unbuilt).unwrap_or_else(|| {
            match self.element_under(cursor) {
                Some((element, z)) if near.is_none() || !is_floor(&element) || eye.is_solid() => {
                    Target::Element(element, z)
                }
                _ => near.unwrap_or_default(),
            }
        })
    }

    fn element_under(&self, cursor: Cursor) -> Option<(Arc<Element>, f64)> {
        let (work, ray) = (self.work(), cursor.eye.ray(cursor.screen));
        if cursor.eye.is_plan() {
            let (at, reach) = self.pointed()?;
            return Some((pick::in_plan(work.storey?, at, reach)?.clone(), work.floor()));
        }
        let cut = if cursor.eye.is_solid() { self.cut() } else { crate::flat::plane_of(&self.view()) };
        let is_fabric =
            |element: &Element| matches!(element.kind, Kind::Wall | Kind::Slab | Kind::Roof | Kind::Ceiling);
        let behind = (cursor.eye.is_solid() && self.is_on(Desk::Xray))
            .then(|| pick::cast(work.building, ray, cut, &|element| !is_fabric(element)));
        let (metres, element) = behind.flatten().or_else(|| {
            pick::cast(work.building, ray, cut, &|element| !(cursor.eye.is_solid() && element.kind == Kind::Foundation))
        })?;
        let hit = ray.at(metres);
        // A floor stands for the room on it.
        let storey = work.building.storey(&element.storey).filter(|_| element.kind == Kind::Slab && ray.way.z < 0.0);
        let room =
            storey.and_then(|storey| pick::in_plan(storey, hit.truncate(), 0.0)).filter(|room| room.room().is_some());
        Some((room.unwrap_or(element).clone(), hit.z))
    }

    /// What lies wholly in a rectangle of the screen.
    pub(super) fn boxed(&self, eye: Eye, rect: Rect) -> Vec<Picked> {
        let work = self.work();
        let is_inside = |element: &&Arc<Element>| {
            (!eye.is_plan() || work.storey.is_some_and(|storey| storey.id == element.storey))
                && element.bounds.corners().iter().all(|&corner| eye.screen(corner).is_some_and(|at| rect.contains(at)))
        };
        // A wall that a room or footprint makes would bring in the whole of its maker.
        let stands_alone = |element: &&Arc<Element>| {
            element.kind != Kind::Wall
                || work.document.entry(&element.entity).is_none_or(|entry| entry.entity.outline().is_none())
        };
        work.building
            .elements()
            .filter(is_inside)
            .filter(stands_alone)
            .map(|element| Picked::element(element))
            .collect()
    }
}

pub(super) fn is_floor(element: &Element) -> bool {
    matches!(element.kind, Kind::Room | Kind::Slab | Kind::Paving)
}
