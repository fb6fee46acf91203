//! Placing, sliding and flipping doors, windows and plain openings.

use modeller_geometry::{DVec2, Segment};
use modeller_language::{Compass, Entity, EntitySpec, parse_length};
use modeller_model::{Element, Id};
use serde_json::{Value, json};

use super::{Asking, Declared, Order, Work, set};

/// Metres beyond a wall's face at which to look for the room on that side.
const PROBE: f64 = 0.06;

/// A place in a wall, with the stretch round it that other walls and openings leave clear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// The wall's centre line.
    pub line: Segment,
    pub thickness: f64,
    /// Metres along the line.
    pub centre: f64,
    pub width: f64,
    pub clear: [f64; 2],
}

impl Seat {
    pub fn middle(self) -> DVec2 {
        self.line.at(self.centre)
    }

    /// From each jamb to the next thing along the wall.
    pub fn gaps(self) -> [Segment; 2] {
        let [start, end] = self.clear;
        [[start, self.centre - self.width / 2.0], [self.centre + self.width / 2.0, end]]
            .map(|[from, to]| Segment::new(self.line.at(from), self.line.at(to)))
    }

    /// At the middle of the clear stretch if that is within `reach`, else a whole number of `step`s
    /// from its nearer end, and never past an end.
    fn settled(self, step: f64, reach: f64) -> Self {
        let [least, most] = [self.clear[0] + self.width / 2.0, self.clear[1] - self.width / 2.0];
        let middle = (least + most) / 2.0;
        let centre = match self.centre {
            centre if least > most || (centre - middle).abs() < reach => middle,
            centre if centre < middle => least + ((centre - least).max(0.0) / step).round() * step,
            centre => most - ((most - centre).max(0.0) / step).round() * step,
        };
        Self { centre, ..self }
    }

    fn beside(self, side: f64) -> DVec2 {
        self.middle() + self.line.direction().perp() * side * (self.thickness / 2.0 + PROBE)
    }
}

impl<'a> Work<'a> {
    fn wall_near(self, at: DVec2, reach: f64) -> Option<&'a Element> {
        let gap =
            |element: &'a Element| element.wall().map(|wall| (wall.line.distance(at) - wall.thickness / 2.0, element));
        let walls = self.elements().filter(|element| element.linked.is_none()).filter_map(gap);
        walls.filter(|(gap, _)| *gap < reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wall)| wall)
    }

    /// The seat at the foot of `at`. The opening `itself` is not in its own way.
    fn seat(self, line: Segment, thickness: f64, at: DVec2, width: f64, itself: Option<&Id>) -> Seat {
        let mut seat = Seat {
            line,
            thickness,
            centre: line.along(at).min(line.length() - PROBE).max(PROBE),
            width,
            clear: [0.0, line.length()],
        };
        let is_in_wall =
            |span: Segment| [span.from, span.to].iter().all(|&end| line.aside(end).abs() < thickness / 2.0 + PROBE);
        let extent = |span: Segment| {
            [line.along(span.from).min(line.along(span.to)), line.along(span.from).max(line.along(span.to))]
        };
        let rooms = [1.0, -1.0].map(|side| self.room_at(seat.beside(side)).and_then(Element::room));
        for [from, to] in rooms
            .into_iter()
            .flatten()
            .flat_map(|room| room.outline.edges())
            .filter(|&edge| is_in_wall(edge))
            .map(extent)
        {
            if (from..=to).contains(&seat.centre) {
                seat.clear = [seat.clear[0].max(from), seat.clear[1].min(to)];
            }
        }
        let others = self.elements().filter(|element| Some(&element.id) != itself).filter_map(Element::opening);
        let openings = others.map(|other| other.span()).filter(|&span| is_in_wall(span)).map(extent);
        let meeting = |other: &modeller_model::Wall| {
            let at = line.crossing(other.line)?.0 * line.length();
            let half = other.thickness / 2.0 / line.direction().perp_dot(other.line.direction()).abs();
            (other.line.distance(line.at(at)) < thickness / 2.0 + PROBE).then_some([at - half, at + half])
        };
        for [from, to] in openings.chain(self.elements().filter_map(Element::wall).filter_map(meeting)) {
            match (from + to) / 2.0 < seat.centre {
                true => seat.clear[0] = seat.clear[0].max(to),
                false => seat.clear[1] = seat.clear[1].min(from),
            }
        }
        seat
    }

    /// A new opening in the wall nearest `at`. A door opens to the side that `at` is on.
    pub fn draw_opening(
        self,
        kind: &str,
        options: &Declared,
        at: DVec2,
        [step, reach]: [f64; 2],
    ) -> Result<(Order, Seat), String> {
        let element = self.wall_near(at, 0.6 + reach).ok_or("Point at a wall")?;
        let wall = element.wall().ok_or("Point at a wall")?;
        let default = || EntitySpec::named(kind)?.field("width")?.default.as_ref();
        let width = options
            .get("width")
            .or_else(default)
            .and_then(|width| width.as_f64().or_else(|| parse_length(width.as_str()?).ok()));
        let seat = self.seat(wall.line, wall.thickness, at, width.unwrap_or_default(), None).settled(step, reach);
        if seat.clear[1] - seat.clear[0] < seat.width - 1e-6 {
            return Err(format!("There is no room for a {kind} here"));
        }
        let near = if wall.line.aside(at) >= 0.0 { 1.0 } else { -1.0 };
        let rooms = [near, -near].map(|side| self.room_at(seat.beside(side)).map(|room| &room.entity));
        let side = |towards: f64| Compass::of(wall.line.direction().perp() * towards).name();
        let owner = self.document.entry(&element.entity).map(|entry| &*entry.entity);
        let mut fields = match (owner, rooms) {
            (Some(Entity::Wall(_) | Entity::Curtain(_)), _) => json!({"wall": element.entity}),
            (_, [Some(near), Some(far)]) => json!({"between": [near, far]}),
            (_, [Some(room), None]) => json!({"room": room, "side": side(-near)}),
            (_, [None, Some(room)]) => json!({"room": room, "side": side(near)}),
            (Some(Entity::Footprint(_)), _) => {
                let is_inside = self.is_inside(&element.entity, seat.beside(near));
                json!({"footprint": element.entity, "side": side(if is_inside { -near } else { near })})
            }
            _ => return Err("This wall cannot hold an opening".into()),
        };
        fields["at"] = self.position(wall.line, seat.middle());
        if kind == "door" && rooms != [None, None] {
            fields["into"] = rooms[0].map_or("outside", |room| room.as_str()).into();
        }
        Ok((self.add(self.begin(kind, options, fields)), seat))
    }

    fn is_inside(self, footprint: &Id, point: DVec2) -> bool {
        let outline = self.document.entry(footprint).and_then(|entry| entry.entity.outline());
        outline.is_some_and(|outline| {
            modeller_geometry::Polygon::new(outline.outer(self.document.lines())).contains(point)
        })
    }

    /// Slides one opening along its wall. Any others that its line makes stay where they are.
    pub fn slide_opening(self, element: &Element, by: DVec2, [step, reach]: [f64; 2]) -> Result<(Order, Seat), String> {
        let mut declared = self.declared(&element.entity)?;
        let opening = element.opening().ok_or("That is not in a wall")?;
        let host = opening.host.as_ref().and_then(|host| self.elements().find(|wall| wall.id == *host)?.wall());
        let (centre, span) = (opening.centre.truncate(), opening.span());
        let line = host.map_or(Segment::new(span.at(-50.0), span.at(50.0)), |wall| wall.line);
        let from = self.seat(line, opening.depth, centre, opening.width, Some(&element.id));
        let seat = Seat { centre: line.along(centre + by), ..from }.settled(step, reach);
        let siblings = self.elements().filter(|other| other.entity == element.entity);
        let place =
            |other: &Element| if other.id == element.id { seat.middle() } else { other.bounds.centre().truncate() };
        let mut places: Vec<Value> = siblings.map(|other| self.position(line, place(other))).collect();
        set(&mut declared, "at", if places.len() == 1 { places.remove(0) } else { places.into() });
        ["count", "per_bay"].iter().for_each(|field| set(&mut declared, field, Value::Null));
        Ok((Order::put(format!("Slide {}", element.entity), vec![declared]), seat))
    }

    /// Opens a door to its other side, or hangs it on its other jamb, and leaves the other as it is.
    pub fn flip_door(self, door: &Element, swing: bool) -> Asking {
        let mut declared = self.declared(&door.entity)?;
        let opening = door.opening().filter(|_| super::kind_of(&declared) == "door").ok_or("Select a door")?;
        // Seen as it opens away, a door that is hinged on the left runs to the right.
        let is_left = opening.facing.perp_dot(opening.along) < 0.0;
        set(&mut declared, "hinge", if is_left { "right" } else { "left" });
        if swing {
            let behind = opening.rooms[0].as_ref().and_then(|room| self.building.element(room));
            set(&mut declared, "into", behind.map_or("outside", |room| room.entity.as_str()));
        }
        Ok(Order::put(format!("Flip {}", door.entity), vec![declared]))
    }
}
