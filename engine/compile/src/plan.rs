//! A storey's layout with its names: which entity each footprint, room and wall is.

use std::sync::Arc;

use modeller_geometry::Segment;
use modeller_language::{Align, Entity, Point};
use modeller_model::{Code, Finding, Id, rounded};
use rustc_hash::FxHashMap;

use crate::fault::Fault;
use crate::layout::{Extent, FootprintSketch, Layout, Misfit, Overlap, RoomSketch, Run, Sketch, Source, Space};
use crate::maker::{Item, Maker, of_kind};
use crate::outline::{MEET, polygon};
use crate::rising::{self, Rising};

/// Metres from the front to the back of a curtain wall's mullions.
const CURTAIN_DEPTH: f64 = 0.12;

/// The lists are in the order of the layout's sketch.
#[derive(Default)]
pub struct Plan {
    pub footprints: Vec<Item>,
    pub rooms: Vec<Item>,
    pub walls: Vec<Item>,
    pub rising: Vec<Rising>,
    /// Each footprint, room and wall by id.
    places: FxHashMap<Id, usize>,
    pub layout: Arc<Layout>,
    pub faults: Vec<Fault>,
}

/// A line between two points, or a fault if they are the same.
pub fn line_of(maker: Maker<'_>, item: &Item, from: &Point, to: &Point) -> Result<Segment, Fault> {
    let line = Segment::new(maker.point(from), maker.point(to));
    if line.length() > 2.0 * MEET {
        return Ok(line);
    }
    let message = format!("{} `{}` has no length: it ends where it starts", item.entity.name(), item.id);
    let finding = Finding::new(Code::BadValue, &item.id, message, "give `from` and `to` two different points");
    Err(finding.field("to").at(line.from.extend(maker.floor())).into())
}

/// Metres from the floor to the top of a footprint's walls, where nothing covers them.
pub fn wall_height(maker: Maker<'_>, item: &Item) -> Option<f64> {
    let Entity::Footprint(footprint) = &*item.entity else { return None };
    footprint.height.filter(|height| item.is_highest && *height != maker.level.height)
}

impl Plan {
    /// A plan that still needs [`Self::laid_out`], and the sketch to lay out.
    pub fn sketch(maker: Maker<'_>, items: &[Item], rising: &[Rising]) -> (Self, Sketch) {
        let (mut plan, mut sketch) = (Self { rising: rising.to_vec(), ..Self::default() }, Sketch::default());
        sketch.partition = maker.document.project().partition;
        plan.sketch_footprints(maker, items, &mut sketch);
        plan.sketch_walls(maker, items, &mut sketch);
        rising::sketch(maker, rising, &mut sketch);
        for (item, room) in of_kind!(items, Room) {
            let extent = match room.outline() {
                Some(_) => polygon(maker, item, &mut plan.faults).map(Extent::Outline),
                None => room.at.as_ref().map(|at| Extent::Seed(maker.point(at))),
            };
            let Some(extent) = extent else { continue };
            plan.rooms.push(item.clone());
            sketch.rooms.push(RoomSketch { extent, wall: room.wall, open_to: Vec::new() });
        }
        let lists = [&plan.footprints, &plan.rooms, &plan.walls];
        plan.places = lists.into_iter().flat_map(|list| list.iter().map(|item| item.id.clone()).zip(0..)).collect();
        for (i, (_, room)) in of_kind!(plan.rooms, Room).enumerate() {
            for other in room.open_to.iter().filter_map(|id| plan.place(id)) {
                sketch.rooms[i].open_to.push(other);
                sketch.rooms[other].open_to.push(i);
            }
        }
        sketch.rooms.iter_mut().for_each(|room| room.open_to.sort_unstable());
        (plan, sketch)
    }

    fn sketch_footprints(&mut self, maker: Maker<'_>, items: &[Item], sketch: &mut Sketch) {
        let mut footprints = Vec::new();
        for (order, (item, footprint)) in of_kind!(items, Footprint).enumerate() {
            let Some(outline) = polygon(maker, item, &mut self.faults) else { continue };
            let (wall, is_inside) = (footprint.wall, footprint.align == Align::Inside);
            footprints.push((item, FootprintSketch { outline, wall, is_inside, order }));
        }
        // The taller of two footprints keeps the wall that they share, and then the thicker.
        footprints.sort_by_cached_key(|(item, footprint)| {
            let height = wall_height(maker, item).unwrap_or(maker.level.height);
            (item.is_highest, [height, footprint.wall].map(|metres| -(metres * 1e6) as i64), item.id.clone())
        });
        (self.footprints, sketch.footprints) =
            footprints.into_iter().map(|(item, footprint)| (item.clone(), footprint)).unzip();
    }

    fn sketch_walls(&mut self, maker: Maker<'_>, items: &[Item], sketch: &mut Sketch) {
        for item in items {
            let place = self.walls.len();
            let mut line = |from, to| line_of(maker, item, from, to).map_err(|fault| self.faults.push(fault)).ok();
            let run = match &*item.entity {
                Entity::Wall(wall) => line(&wall.from, &wall.to).map(|line| {
                    let thickness = wall.thickness.unwrap_or(sketch.partition);
                    Run { z: wall.z, height: wall.height, ..Run::new(Source::Wall(place), line, thickness) }
                }),
                Entity::Curtain(curtain) => line(&curtain.from, &curtain.to).map(|line| Run {
                    height: curtain.height,
                    ..Run::new(Source::Curtain(place), line, CURTAIN_DEPTH)
                }),
                Entity::Separator(separator) => {
                    sketch.separators.extend(line(&separator.from, &separator.to));
                    None
                }
                _ => None,
            };
            if let Some(run) = run {
                self.walls.push(item.clone());
                sketch.walls.push(run);
            }
        }
    }

    /// `lacks_walls` says that the document has left out a line that may have made walls.
    pub fn laid_out(mut self, maker: Maker<'_>, layout: Arc<Layout>, lacks_walls: bool) -> Self {
        let is_whole = !lacks_walls
            && self.faults.is_empty()
            && !layout.misfits.iter().any(|misfit| matches!(misfit, Misfit::Footprints(_) | Misfit::Rooms(_)));
        for misfit in &layout.misfits {
            let finding = match misfit {
                Misfit::Footprints(overlap) => overlapping(maker, Code::FootprintsOverlap, &self.footprints, overlap),
                Misfit::Rooms(overlap) => overlapping(maker, Code::RoomsOverlap, &self.rooms, overlap),
                Misfit::Unbounded(_) if !is_whole => continue,
                &Misfit::Unbounded(room) => {
                    let hint =
                        "move `at` inside the walls, close the gap with a `wall` or `separator`, or give a `rect`";
                    self.unsown(maker, &layout, room, "no walls enclose it", hint)
                }
                &Misfit::SeedInWall(room) => {
                    self.unsown(maker, &layout, room, "that is in a wall", "move `at` onto the room's floor")
                }
                &Misfit::NoFloor(room) => {
                    let id = &self.rooms[room].id;
                    let message = format!("room `{id}` has no floor left between its walls");
                    Finding::new(Code::BadOutline, id, message, "make the outline wider than the walls on it")
                }
            };
            self.faults.push(finding.into());
        }
        Self { layout, ..self }
    }

    fn unsown(&self, maker: Maker<'_>, layout: &Layout, room: usize, problem: &str, hint: &str) -> Finding {
        let (id, Extent::Seed(at)) = (&self.rooms[room].id, &layout.sketch.rooms[room].extent) else {
            unreachable!("only a seed room can be unbounded")
        };
        let message = format!("room `{id}` is seeded at [{}, {}], and {problem}", rounded(at.x), rounded(at.y));
        Finding::new(Code::RoomUnbounded, id, message, hint).field("at").at(at.extend(maker.floor()))
    }

    /// A footprint's, room's or wall's place in its list.
    pub fn place(&self, id: &Id) -> Option<usize> {
        self.places.get(id).copied()
    }

    /// `None` if the room is left out.
    pub fn space(&self, room: &Id) -> Option<&Space> {
        self.layout.spaces.get(self.place(room)?)?.as_ref()
    }

    pub fn item_of(&self, run: &Run) -> &Item {
        match run.source {
            Source::Footprint(i, _) => &self.footprints[i],
            Source::Wall(i) | Source::Curtain(i) => &self.walls[i],
            Source::Room(i, _) => &self.rooms[i],
            Source::Below(i) => &self.rising[i].item,
        }
    }

    /// The id of a wall's element, if that is on this storey.
    pub fn id_of(&self, maker: Maker<'_>, run: &Run) -> Option<Id> {
        let item = self.item_of(run);
        Some(match (run.source, run.ordinal) {
            (Source::Below(_), _) => return None,
            (Source::Wall(_) | Source::Curtain(_), _) => maker.id(item),
            (Source::Footprint(_, side) | Source::Room(_, side), 1) => maker.piece_id(item, side.name()),
            (Source::Footprint(_, side) | Source::Room(_, side), n) => {
                maker.piece_id(item, format_args!("{}-{n}", side.name()))
            }
        })
    }
}

fn overlapping(maker: Maker<'_>, code: Code, items: &[Item], overlap: &Overlap) -> Finding {
    let culprit = &items[overlap.culprit];
    let others = overlap.others.iter().map(|&i| &items[i].id);
    let names: Vec<String> = others.clone().map(|id| format!("`{id}`")).collect();
    let kind = culprit.entity.name();
    let message = format!("{kind} `{}` overlaps {} by {:.2} m²", culprit.id, names.join(", "), overlap.area);
    let (field, hint) = match culprit.entity.outline() {
        Some(outline) => (
            outline.field(),
            format!(
                "let the {kind}s share an edge, cut one out of the other with `holes`, or give each its own `storey`"
            ),
        ),
        None => ("at", "put a `wall` or `separator` between the two rooms, or move `at`".into()),
    };
    let mut ids: Vec<Id> = others.chain([&culprit.id]).cloned().collect();
    ids.sort();
    let finding = Finding::new(code, &culprit.id, message, hint).ids(ids).field(field);
    finding.measured(overlap.area, 0.0).at(overlap.at.extend(maker.floor()))
}
