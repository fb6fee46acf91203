//! What a gesture would do if it ended now.

use modeller_editor::desk::Desk;
use modeller_geometry::{DVec2, Degrees, Rect, Segment, dvec2, ring_edges};
use modeller_language::format_length;
use modeller_model::{Axis, Element, Id, rounded};
use serde_json::{Value, json};

use super::{Form, Gesture, Target};
use crate::edits::{Asking, Order, Seat, main_axis, typed_length};
use crate::snap::{Snap, Walls};
use crate::stage::Stage;

/// Metres: the narrowest bay that a drag makes.
const NARROWEST: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Edge(Segment),
    Dimension(Segment),
    /// Where the next point falls.
    Point(DVec2),
}

#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub order: Option<Order>,
    /// Why there is no order, where one was to be expected.
    pub refusal: Option<String>,
    pub marks: Vec<Mark>,
    /// A few words beside the pointer.
    pub note: String,
}

impl From<Asking> for Proposal {
    fn from(asking: Asking) -> Self {
        Self { refusal: asking.as_ref().err().cloned(), order: asking.ok(), ..Self::default() }
    }
}

impl Proposal {
    fn marked(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        self.marks.extend(marks);
        self
    }

    fn noted(self, note: String) -> Self {
        Self { note, ..self }
    }

    fn seated(placed: Result<(Order, Seat), String>) -> Self {
        let gaps = placed.iter().flat_map(|(_, seat)| seat.gaps()).map(Mark::Dimension).collect::<Vec<_>>();
        Self::from(placed.map(|(order, _)| order)).marked(gaps)
    }
}

impl Stage {
    fn snap(&self, reach: f64) -> Snap {
        let is_free = self.hand.cursor.is_some_and(|cursor| cursor.is_free) || self.tool.desk == Desk::TraceScale;
        let walls = match self.tool.desk {
            Desk::ToolFootprint | Desk::ToolRoom | Desk::ToolWall | Desk::ToolBeam => Walls::Middles,
            Desk::ToolMeasure | Desk::ToolSlab => Walls::Faces,
            _ => Walls::Lines,
        };
        Snap { walls, ..Snap::new(reach, self.work().units(), is_free) }
    }

    /// Whether a grid drag takes the later lines along.
    pub(crate) fn shifts(&self) -> bool {
        self.is_on(Desk::GridMode) != self.hand.cursor.is_some_and(|cursor| cursor.is_shifted)
    }

    fn typed(&self) -> Option<Vec<f64>> {
        self.hand.typed.split(',').map(|text| typed_length(text, self.work().units()).ok()).collect()
    }

    /// `by`, or the length that has been typed in its direction.
    fn exactly(&self, by: DVec2) -> DVec2 {
        match self.typed().as_deref() {
            Some(&[length]) => by.try_normalize().unwrap_or(DVec2::X) * length,
            Some(&[x, y]) => dvec2(x, y) * by.signum(),
            _ => by,
        }
    }

    /// Where a click would put a tool's next point.
    pub(super) fn next_point(&self) -> Option<DVec2> {
        let (at, reach) = self.pointed().filter(|_| self.hand.cursor.is_some_and(|cursor| cursor.eye.shows_floor()))?;
        let earlier = if let Gesture::Drawing { points, .. } = &self.hand.gesture { &points[..] } else { &[] };
        if self.tool.desk == Desk::TraceMove && earlier.is_empty() {
            return Some(at);
        }
        if self.tool.form() == Form::Aimed {
            return Some(Snap { reach: 0.0, ..self.snap(reach) }.point(self.work(), at, &[]));
        }
        let snapped = self.snap(reach).point(self.work(), at, earlier);
        match earlier.last() {
            Some(&last) if !self.hand.typed.is_empty() => self.typed().map(|_| last + self.exactly(snapped - last)),
            _ => Some(snapped),
        }
    }

    /// Without the pointer, a drawing ends at its last placed point.
    pub(crate) fn propose(&self, with_pointer: bool) -> Proposal {
        if let Gesture::Drawing { points, .. } = &self.hand.gesture {
            let next = self.next_point().filter(|next| with_pointer && !points.contains(next));
            return self.drawn(&points.iter().copied().chain(next).collect::<Vec<_>>(), with_pointer);
        }
        let Some((at, reach)) = self.pointed() else { return Proposal::default() };
        let (work, snap) = (self.work(), self.snap(reach));
        match &self.hand.gesture {
            Gesture::Idle if self.next_point().is_some() => self.hovered(at, snap),
            Gesture::Grid { line, axis, from } => {
                self.dragged_line(line, *axis, axis.of(at - *from), snap).unwrap_or_default()
            }
            Gesture::Opening { element, from } => {
                Proposal::seated(work.slide_opening(element, at - *from, [snap.step, snap.reach]))
            }
            Gesture::Wall { element, from } => self.dragged_wall(element, at - *from, snap),
            Gesture::Moving { from } => {
                let ids = self.selection.entities();
                let anchor = work.clip(&ids).map_or(*from, |clip| work.anchor(&clip));
                let by = self.exactly(snap.point(work, anchor + at - *from, &[anchor]) - anchor);
                Proposal::from(work.move_entities(&ids, by))
                    .marked([Mark::Dimension(Segment::new(anchor, anchor + by))])
            }
            Gesture::Handle { entity, from } => {
                let to = match work.handles(entity)[..] {
                    [start, end] if snap.reach > 0.0 && self.is_band(entity) => {
                        let (centre, turn) = (start.midpoint(end), 15.0);
                        centre + Degrees((Degrees::of(at - centre).0 / turn).round() * turn).direction()
                    }
                    ref others => snap.point(work, at, others),
                };
                Proposal::from(work.move_handle(entity, *from, to)).noted(if self.is_band(entity) {
                    String::new()
                } else {
                    self.name_of(to)
                })
            }
            _ => Proposal::default(),
        }
    }

    fn is_band(&self, id: &Id) -> bool {
        self.work().document.entry(id).is_some_and(|entry| entry.entity.name() == "band")
    }

    /// A point as the text would give it.
    fn name_of(&self, point: DVec2) -> String {
        match self.work().document.moved_point(&Value::Null, point) {
            Value::String(name) => name,
            _ => point.to_array().map(|metres| format_length(metres, self.work().units())).join(", "),
        }
    }

    fn dragged_line(&self, name: &Id, axis: Axis, pulled: f64, snap: Snap) -> Option<Proposal> {
        let (grid, shifts) = (self.work().document.grid(), self.shifts());
        let (lines, index) = (grid.lines(axis), grid.find(name)?.1);
        let (start, before, after) = (
            lines[index].at,
            index.checked_sub(1).map(|index| lines[index].at),
            lines.get(index + 1).map(|line| line.at),
        );
        // The bay beside it comes to a round width, and the line can be put back where it was.
        let datum = before.or(after).unwrap_or(0.0);
        let by =
            if pulled.abs() < snap.reach / 2.0 { 0.0 } else { datum + snap.rounded(start + pulled - datum) - start };
        let least = before.map_or(f64::MIN, |before| (before + NARROWEST - start).min(0.0));
        let most = after.filter(|_| !shifts).map_or(f64::MAX, |after| (after - NARROWEST - start).max(0.0));
        let typed = self.typed().map(|lengths| lengths[0] * if pulled < 0.0 { -1.0 } else { 1.0 });
        let by = rounded(typed.unwrap_or(by.clamp(least, most)));
        let (desk, verb) = if shifts { (Desk::GridShift, "Shift from") } else { (Desk::GridMove, "Move") };
        let note = format!("{verb} {name} by {}", format_length(by, self.work().units()));
        let order = (by != 0.0).then(|| Order::of(desk, json!({"line": name, "by": by}), &note));
        Some(Proposal { order, note, ..Proposal::default() })
    }

    fn dragged_wall(&self, wall: &Element, pulled: DVec2, snap: Snap) -> Proposal {
        let work = self.work();
        let line = match work.declared_line(wall) {
            Ok(line) => line,
            Err(reason) => return Err(reason).into(),
        };
        let (aside, middle) = (line.direction().perp(), line.middle());
        let axis = main_axis(aside);
        let by = self.exactly(match axis.of(aside).abs() > 0.9999 {
            true => axis.unit() * (snap.coordinate(work, axis, axis.of(middle + pulled), &[]) - axis.of(middle)),
            false => aside * snap.rounded(aside.dot(pulled)),
        });
        // Each room's clear width, from the wall's new face to the one opposite.
        let face = wall.wall().map_or(0.0, |wall| wall.thickness / 2.0);
        let foot = wall.wall().zip(self.pointed()).map_or(middle, |(wall, (at, _))| wall.line.nearest(at));
        let clear = |way: DVec2| {
            let across = Segment::new(foot + way * (face + 0.02), foot + way * (face + 1.02));
            let edges = work.room_at(across.from)?.room()?.outline.edges();
            let hits = edges
                .filter_map(|edge| across.crossing(edge))
                .filter(|(far, along)| *far > 0.0 && (0.0..=1.0).contains(along));
            Some(Mark::Dimension(Segment::new(
                foot + way * face + by,
                across.at(hits.map(|(far, _)| far).min_by(f64::total_cmp)?),
            )))
        };
        Proposal::from(work.move_wall(wall, by)).marked([aside, -aside].into_iter().filter_map(clear))
    }

    /// What one click of the tool would do.
    fn hovered(&self, at: DVec2, snap: Snap) -> Proposal {
        let (work, kind, options) = (self.work(), self.tool.kind(), &self.tool.options);
        let point = || snap.point(work, at, &[]);
        let pointed = |proposal: Proposal| proposal.marked([Mark::Point(point())]).noted(self.name_of(point()));
        match self.tool.desk {
            Desk::ToolSelect | Desk::TraceScale | Desk::TraceMove => Proposal::default(),
            Desk::ToolDoor | Desk::ToolWindow | Desk::ToolOpening => {
                Proposal::seated(work.draw_opening(kind, options, at, [snap.step, snap.reach]))
            }
            Desk::ToolColumn | Desk::ToolMarker => pointed(work.draw_point(kind, options, point()).into()),
            Desk::ToolRoof if kind == "roof" => work.draw_roof(options, at).into(),
            Desk::ToolRoof => pointed(work.draw_in_roof(kind, options, point()).into()),
            Desk::ToolStair => work.draw_stair(options, self.next_point().unwrap_or(at), None).into(),
            Desk::ToolFurniture => {
                work.draw_furniture(options, Snap { reach: 0.0, ..snap }.point(work, at, &[])).into()
            }
            Desk::ToolGridLine => {
                let axis = self.new_line_axis(at);
                Proposal::from(work.draw_grid_line(axis, axis.of(point()))).marked([Mark::Point(point())])
            }
            Desk::Paste => pointed(work.paste(&self.tool.clip, point() - work.anchor(&self.tool.clip)).into()),
            Desk::Mirror => match &self.hand.target {
                Target::Line(line, _) => work.mirror(&self.selection.entities(), line).into(),
                _ => Err("Point at the grid line to mirror in".to_owned()).into(),
            },
            _ => pointed(Proposal::default()),
        }
    }

    /// Beside the grid, the line runs across to it; elsewhere, north and south.
    pub(crate) fn new_line_axis(&self, at: DVec2) -> Axis {
        let extent = self.extent(&self.current);
        let outside = (extent.min - at).max(at - extent.max);
        self.tool.axis.unwrap_or(if !extent.is_empty() && outside.x > outside.y.max(0.0) { Axis::Y } else { Axis::X })
    }

    fn drawn(&self, points: &[DVec2], with_pointer: bool) -> Proposal {
        let (work, kind, options, last) = (self.work(), self.tool.kind(), &self.tool.options, points[points.len() - 1]);
        let is_rect =
            matches!(self.hand.gesture, Gesture::Drawing { is_dragged: true, .. }) || self.hand.typed.contains(',');
        let legs = || points.windows(2).map(|pair| Segment::new(pair[0], pair[1]));
        let path = legs().map(Mark::Edge).chain(legs().next_back().map(Mark::Dimension)).chain([Mark::Point(last)]);
        let proposal = match (self.tool.form(), points) {
            (Form::Aimed, _) => return work.draw_stair(options, points[0], points.get(1).copied()).into(),
            (Form::Outline, &[seed]) if kind == "room" && !with_pointer => work.draw_point(kind, options, seed).into(),
            (Form::Outline, &[from, to]) if is_rect => {
                let corners = Rect::of([from, to]).corners();
                let sides = ring_edges(&corners).take(2).map(|side| Mark::Dimension(side.reversed()));
                let marks = ring_edges(&corners).map(Mark::Edge).chain(sides).chain([Mark::Point(to)]);
                return Proposal::from(work.draw_outline(kind, options, points)).marked(marks).noted(self.name_of(to));
            }
            (_, [_]) => Proposal::default(),
            (Form::Outline, [_, _]) if with_pointer => Proposal::default(),
            (Form::Outline, _) => work.draw_outline(kind, options, points).into(),
            _ if kind.is_empty() => Proposal::default(),
            _ => work.draw_line(kind, options, points).into(),
        };
        proposal.marked(path).noted(self.name_of(last))
    }
}
