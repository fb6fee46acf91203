//! The table's actions that concern the views and the selection.

use egui::Context;
use modeller_editor::desk::Desk;
use modeller_geometry::{DVec2, Degrees};
use modeller_model::{Element, Id, Kind};
use serde_json::json;

use super::Stage;
use crate::edits::{Asking, Clip, Order};
use crate::flat::Sheet;
use crate::gesture::Tool;
use crate::orbit::Walker;
use crate::selection::{Picked, Selection};
use crate::snap::Snap;

impl Stage {
    /// Whether a tool is in hand, or a switch is on.
    pub fn is_on(&self, desk: Desk) -> bool {
        match desk {
            Desk::Walk => self.solid.walker.is_some(),
            Desk::Play => self.reel.is_playing,
            Desk::Viewfinder => self.reel.is_large,
            Desk::ShowPlan => self.sheet == Sheet::Plan,
            _ => self.tool.desk == desk || self.switches.contains(&desk),
        }
    }

    /// Why an action cannot be taken now, if it cannot.
    pub fn obstacle(&self, desk: Desk) -> Option<&'static str> {
        let unless = |is_fine: bool, reason| (!is_fine).then_some(reason);
        let has_picks = !self.selection.picks().is_empty();
        match desk {
            Desk::Cut | Desk::Copy | Desk::Duplicate | Desk::Mirror | Desk::FitSelection => {
                unless(has_picks, "Select something first")
            }
            Desk::Turn => {
                let turns = self.selection.picks().first().is_some_and(|pick| self.work().turn(&pick.entity).is_ok());
                unless(turns || self.tool.desk == Desk::ToolGridLine, "Select something that can be turned")
            }
            Desk::Delete => unless(self.selection != Selection::Nothing, "Select something first"),
            Desk::FlipSwing | Desk::FlipHinge => unless(self.selected_kind() == Some("door"), "Select a door first"),
            Desk::BandEarlier => unless(self.band_beside(-1).is_some(), "Select a band that is not the first"),
            Desk::BandLater => unless(self.band_beside(1).is_some(), "Select a band that is not the last"),
            Desk::BayAdd | Desk::LineRename => unless(self.selection.line().is_some(), "Select a grid line first"),
            Desk::StoreyUp => unless(self.storey_beside(1).is_some(), "This is the top storey"),
            Desk::StoreyDown => unless(self.storey_beside(-1).is_some(), "This is the lowest storey"),
            Desk::StoreyDuplicate | Desk::Walk => unless(self.work().storey.is_some(), "There is no storey yet"),
            Desk::TraceScale | Desk::TraceMove | Desk::TraceRemove => {
                unless(self.underlay.is_some(), "There is no image under the plan")
            }
            _ => None,
        }
    }

    pub fn perform(&mut self, context: &Context, desk: Desk) {
        // What was under the pointer may be gone from there.
        if self.hand.is_idle() {
            self.hand.target = Default::default();
        }
        match desk {
            Desk::Confirm => self.confirm(),
            Desk::Cancel => self.cancel(),
            Desk::Copy | Desk::Cut | Desk::Paste | Desk::Duplicate => self.use_clipboard(context, desk),
            _ if Tool::is_one(desk) => self.take_tool(Tool::new(desk)),
            Desk::GridMode | Desk::Cutaway | Desk::Xray | Desk::Ghost => match self.is_on(desk) {
                true => self.switches.retain(|on| *on != desk),
                false => self.switches.push(desk),
            },
            Desk::TraceRemove => self.underlay = None,
            Desk::LineRename => self.begin_renaming(),
            Desk::Play => self.reel.play_or_pause(),
            Desk::Viewfinder => self.reel.is_large = !self.reel.is_large,
            Desk::SelectAll => {
                self.selection = Selection::of(self.work().entries().map(|entry| Picked::entity(entry.id.clone())))
            }
            Desk::Turn if self.tool.desk == Desk::ToolGridLine => {
                self.tool.axis = Some(self.new_line_axis(self.pointed().map_or(DVec2::ZERO, |(at, _)| at)).other());
            }
            _ => match self.edit_for(desk) {
                Some(asking) => self.ask(asking),
                None => self.change_view(desk),
            },
        }
    }

    pub fn take_tool(&mut self, tool: Tool) {
        (self.tool, self.measured, self.notice, self.hand.entry) = (tool, None, None, None);
        self.hand.rest();
        self.hand.spent = None;
        if self.tool.desk != Desk::ToolSelect {
            self.show_sheet(Sheet::Plan);
        }
    }

    fn use_clipboard(&mut self, context: &Context, desk: Desk) {
        let clip = match desk {
            Desk::Paste => {
                Ok(crate::input::pasted(context).and_then(|text| Clip::parse(&text)).unwrap_or(self.clip.clone()))
            }
            _ => self.work().clip(&self.selection.entities()),
        };
        match (clip, desk) {
            (Err(reason), _) => self.notice = Some(reason),
            (Ok(clip), _) if clip == Clip::default() => self.notice = Some("Nothing has been copied".into()),
            (Ok(clip), Desk::Copy | Desk::Cut) => {
                context.copy_text(clip.text());
                self.clip = clip;
                if desk == Desk::Cut {
                    self.ask(self.delete_picks());
                }
            }
            (Ok(clip), _) => self.take_tool(match clip.as_opening() {
                Some((kind, options)) => Tool { options, ..Tool::drawing(kind) },
                None => Tool { clip, ..Tool::new(Desk::Paste) },
            }),
        }
    }

    /// `None` if the action is not an edit.
    pub(super) fn edit_for(&self, desk: Desk) -> Option<Asking> {
        let (work, ids) = (self.work(), self.selection.entities());
        let nudge = |way: DVec2| work.move_entities(&ids, way * Snap::new(0.15, work.units(), false).step);
        Some(match (desk, self.selection.line()) {
            (Desk::Delete, Some(line)) => Ok(Order {
                verb: "line-remove",
                ..Order::of(desk, json!({"line": line}), format!("Remove line {line}"))
            }),
            (Desk::BayAdd, Some(line)) => {
                let name = work.fresh_line_name(work.document.grid().find(line)?.0);
                Ok(Order::of(desk, json!({"line": line, "name": name}), format!("Repeat the bay that ends at {line}")))
            }
            (Desk::Delete, _) => self.delete_picks(),
            (Desk::Turn, _) => work.turn(ids.first()?),
            (Desk::FlipSwing | Desk::FlipHinge, _) => work.flip_door(self.selected_element()?, desk == Desk::FlipSwing),
            (Desk::StoreyAdd | Desk::StoreyDuplicate, _) => work.add_storey(desk == Desk::StoreyDuplicate),
            (Desk::BandEarlier, _) => work.swap_lines(ids.first()?, self.band_beside(-1)?),
            (Desk::BandLater, _) => work.swap_lines(ids.first()?, self.band_beside(1)?),
            _ if ids.is_empty() || self.solid.walker.is_some() => return None,
            (Desk::StepUp, _) => nudge(DVec2::Y),
            (Desk::StepDown, _) => nudge(DVec2::NEG_Y),
            (Desk::StepLeft, _) => nudge(DVec2::NEG_X),
            (Desk::StepRight, _) => nudge(DVec2::X),
            _ => return None,
        })
    }

    fn delete_picks(&self) -> Asking {
        let (work, picks) = (self.work(), self.selection.picks());
        let is_linked = |pick: &Picked| {
            pick.element.is_some()
                && work.document.entry(&pick.entity).is_some_and(|entry| entry.entity.name() == "link")
        };
        if let Some(pick) = picks.iter().find(|pick| is_linked(pick)) {
            work.declared(&pick.entity)?;
        }
        match (picks, self.selected_element()) {
            ([Picked { element: Some(_), .. }], Some(element)) if element.wall().is_some() => work.delete_wall(element),
            _ => work.delete(&self.selection.entities()),
        }
    }

    fn change_view(&mut self, desk: Desk) {
        let orbit = self.solid.orbit;
        match desk {
            Desk::Fit => self.fit(),
            Desk::FitSelection => self.approach(self.selection.clone().picks(), None),
            Desk::StoreyUp | Desk::StoreyDown => {
                let storey = self.storey_beside(if desk == Desk::StoreyUp { 1 } else { -1 });
                storey.iter().for_each(|storey| self.go_to_storey(storey));
            }
            Desk::ShowPlan => self.show_sheet(Sheet::Plan),
            Desk::ShowElevation => self.show_next(Sheet::SIDES.map(Sheet::Elevation).into()),
            Desk::ShowSection => self.show_next(
                Sheet::sections(self.work().building).into_iter().map(|section| Sheet::Section(section.id)).collect(),
            ),
            Desk::LookCorner | Desk::LookFront | Desk::LookDown => {
                self.solid.orbit = match desk {
                    Desk::LookCorner => orbit.next_corner(),
                    Desk::LookFront => orbit.next_side(),
                    _ => orbit.overhead(),
                };
                (self.solid.framed, self.solid.walker) = (Some(self.whole_in_3d()), None);
            }
            Desk::Walk => self.solid.walker = self.solid.walker.is_none().then(|| self.walker()),
            _ => {}
        }
    }

    fn show_next(&mut self, sheets: Vec<Sheet>) {
        let next = sheets.iter().position(|sheet| *sheet == self.sheet).map_or(0, |index| index + 1);
        self.show_sheet(sheets.get(next).or(sheets.first()).cloned().unwrap_or(Sheet::Plan));
    }

    /// In the selected room or the largest, looking towards its farthest corner.
    fn walker(&self) -> Walker {
        let work = self.work();
        let rooms = work.elements().filter_map(Element::room).filter_map(|room| room.outline.largest());
        let selected = self.selected_element().and_then(Element::room).and_then(|room| room.outline.largest());
        let room = selected.or_else(|| rooms.max_by(|a, b| a.area().total_cmp(&b.area())));
        let at = room.map_or(self.whole().plan().centre(), |room| room.deepest_point());
        let farthest = room.and_then(|room| room.outer.iter().max_by(|a, b| a.distance(at).total_cmp(&b.distance(at))));
        let way = farthest.map_or(DVec2::Y, |corner| *corner - at);
        Walker { feet: at.extend(work.floor()), heading: Degrees::bearing_of(way).0, climb: -5.0 }
    }

    fn selected_kind(&self) -> Option<&'static str> {
        Some(self.work().document.entry(&self.selection.picks().first()?.entity)?.entity.name())
    }

    /// The first selected element, on this storey if there is one here. A room comes before its walls.
    pub fn selected_element(&self) -> Option<&Element> {
        let (pick, work) = (self.selection.picks().first()?, self.work());
        let here =
            work.elements().filter(|element| pick.covers(element)).min_by_key(|element| element.kind != Kind::Room);
        here.or_else(|| work.building.elements().map(|element| &**element).find(|element| pick.covers(element)))
    }

    fn band_beside(&self, step: isize) -> Option<&Id> {
        let bands = &self.reel.film(self.current.building())?.bands;
        let index = bands.iter().position(|band| self.selection.has_entity(&band.id))?;
        Some(&bands.get(index.checked_add_signed(step)?)?.id)
    }

    fn storey_beside(&self, step: isize) -> Option<Id> {
        let storeys = self.storeys();
        let index = storeys.iter().position(|storey| self.storey().is_some_and(|own| own.id == storey.id))?;
        Some(storeys.get(index.checked_add_signed(step)?)?.id.clone())
    }
}
