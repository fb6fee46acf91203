//! A storey in plan: its walls joined, and its rooms' net outlines.
//!
//! A layout holds no names and no storey heights, so storeys with the same plan share one.

mod joins;
mod outer;
mod overlap;
mod partitions;
mod rooms;

use modeller_geometry::{DVec2, Polygon, Rect, Region, Segment};
use modeller_language::Compass;
use rustc_hash::FxHashMap;

pub use self::overlap::Overlap;
pub use self::rooms::{Backing, Space};
use crate::carve::{Ring, bounds_of, common, extent};
use crate::fence::Fence;
use crate::index::{Index, Indexed};
use crate::outline::{FLUSH, MEET, outward};

/// What a storey's entities say about its plan. They refer to each other by place in these lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    /// The one that keeps a shared wall comes first.
    pub footprints: Vec<FootprintSketch>,
    pub rooms: Vec<RoomSketch>,
    pub walls: Vec<Run>,
    pub separators: Vec<Segment>,
    /// What the footprints that rise from below enclose.
    pub shelters: Vec<Region>,
    pub partition: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FootprintSketch {
    pub outline: Polygon,
    pub wall: f64,
    /// Whether the walls' outer face is on the outline.
    pub is_inside: bool,
    /// Its place in the file among the storey's footprints.
    pub order: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RoomSketch {
    pub extent: Extent,
    pub wall: Option<f64>,
    /// Both the rooms that it lists and those that list it.
    pub open_to: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    Outline(Polygon),
    Seed(DVec2),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Footprint(usize, Compass),
    Wall(usize),
    Curtain(usize),
    /// Of a footprint that rises from a lower storey, where its element is.
    Below(usize),
    Room(usize, Compass),
}

/// One straight wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub source: Source,
    /// Counted from 1 among the runs of its source.
    pub ordinal: usize,
    /// A footprint's or room's wall has the inside on its left.
    pub line: Segment,
    pub thickness: f64,
    /// Of its underside, above the floor.
    pub z: f64,
    pub height: Option<f64>,
    /// Its plan with the ends joined.
    pub outline: Vec<Ring>,
    /// The outline less the walls that it gives way to, if they are sure to be as tall.
    pub pieces: Vec<Ring>,
    /// The walls that it gives way to only where their heights overlap.
    pub yields_to: Vec<usize>,
    /// Whether a face is out of doors anywhere.
    pub is_external: bool,
}

impl Run {
    pub fn new(source: Source, line: Segment, thickness: f64) -> Self {
        let (outline, pieces, yields_to) = Default::default();
        Self {
            source,
            ordinal: 1,
            line,
            thickness,
            z: 0.0,
            height: None,
            outline,
            pieces,
            yields_to,
            is_external: false,
        }
    }

    /// Whether it stands on the floor and rises to what covers it.
    pub fn is_full(&self) -> bool {
        self.z == 0.0 && self.height.is_none()
    }

    pub fn is_below(&self) -> bool {
        matches!(self.source, Source::Below(_))
    }

    pub fn is_glazed(&self) -> bool {
        matches!(self.source, Source::Curtain(_))
    }

    /// Whether any of it is between two heights above the floor.
    pub fn reaches(&self, [low, high]: [f64; 2]) -> bool {
        self.z < high - FLUSH && self.height.is_none_or(|height| self.z + height > low + FLUSH)
    }

    /// Whether it takes up floor.
    pub fn is_on_floor(&self) -> bool {
        self.reaches([0.0, 0.1])
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.outline.iter().map(|ring| bounds_of(ring)))
    }

    /// Whether a point is in the wall or on a face, with each end lengthened by `beyond`.
    pub fn holds(&self, point: DVec2, beyond: f64) -> bool {
        self.line.aside(point).abs() <= self.thickness / 2.0 + MEET
            && (-beyond..=self.line.length() + beyond).contains(&self.line.along(point))
    }

    /// The stretch of `axis` along which the wall is in `band`.
    pub fn across(&self, axis: Segment, band: &[DVec2]) -> Option<[f64; 2]> {
        shadow(self.outline.iter().map(Vec::as_slice), axis, band)
    }
}

/// The stretch of `axis` along which some rings are in `band`.
pub fn shadow<'a>(rings: impl IntoIterator<Item = &'a [DVec2]>, axis: Segment, band: &[DVec2]) -> Option<[f64; 2]> {
    let direction = axis.direction();
    let points = rings.into_iter().filter_map(|ring| common(ring, band)).flatten();
    Some(extent(points.map(|point| direction.dot(point - axis.from)))).filter(|[from, to]| from < to)
}

/// Why a footprint or room is left out.
#[derive(Clone, Debug, PartialEq)]
pub enum Misfit {
    Footprints(Overlap),
    Rooms(Overlap),
    Unbounded(usize),
    SeedInWall(usize),
    NoFloor(usize),
}

#[derive(Debug, Default)]
pub struct Layout {
    pub sketch: Sketch,
    /// Where two meet, the earlier runs through.
    pub runs: Vec<Run>,
    pub run_index: Index,
    /// What each footprint covers, to the outer face. Empty for one that is left out.
    pub grounds: Vec<Region>,
    indoors: Indexed<Fence>,
    pub ground_index: Index,
    pub spaces: Vec<Option<Space>>,
    space_index: Index,
    pub misfits: Vec<Misfit>,
}

impl Layout {
    pub fn new(sketch: Sketch) -> Self {
        let mut layout = Self { sketch, ..Self::default() };
        let footprints = layout.sound_footprints();
        let rooms = layout.sound_rooms();
        layout.runs = outer::walls(&layout.sketch, &footprints);
        let partitions = partitions::walls(&layout.sketch, &footprints, &rooms, &layout.runs);
        layout.runs.extend(partitions);
        layout.number_runs();
        layout.run_index = joins::join(&mut layout.runs, &layout.sketch);
        let ground = |(footprint, &is_sound): (&FootprintSketch, &bool)| match is_sound {
            true => Region::from(footprint.outline.clone()).offset(if footprint.is_inside {
                0.0
            } else {
                footprint.wall / 2.0
            }),
            false => Region::default(),
        };
        layout.grounds = layout.sketch.footprints.iter().zip(&footprints).map(ground).collect();
        let indoors = layout.grounds.iter().chain(&layout.sketch.shelters).map(|ground| Fence::new(ground.edges()));
        layout.indoors = Indexed::new(indoors, |fence| fence.bounds);
        layout.ground_index = Index::new(layout.grounds.iter().map(Region::bounds));
        rooms::find(&mut layout, &rooms);
        let bounds = layout.spaces.iter().map(|space| space.as_ref().map_or(Rect::EMPTY, |space| space.fence.bounds));
        layout.space_index = Index::new(bounds);
        for i in 0..layout.runs.len() {
            layout.runs[i].is_external = layout.faces_outdoors(&layout.runs[i]);
        }
        layout
    }

    fn sound_footprints(&mut self) -> Vec<bool> {
        let outlines: Vec<_> = self.sketch.footprints.iter().map(|footprint| Some(&footprint.outline)).collect();
        let (sound, overlaps) = overlap::resolve(&outlines, |i| self.sketch.footprints[i].order);
        self.misfits.extend(overlaps.into_iter().map(Misfit::Footprints));
        sound
    }

    fn sound_rooms(&mut self) -> Vec<bool> {
        let outlines: Vec<_> = self.sketch.rooms.iter().map(RoomSketch::outline).collect();
        let (sound, overlaps) = overlap::resolve(&outlines, |i| i);
        self.misfits.extend(overlaps.into_iter().map(Misfit::Rooms));
        sound
    }

    fn number_runs(&mut self) {
        let mut counts: FxHashMap<Source, usize> = FxHashMap::default();
        for run in &mut self.runs {
            run.ordinal = *counts.entry(run.source).and_modify(|count| *count += 1).or_insert(1);
        }
    }

    fn faces_outdoors(&self, run: &Run) -> bool {
        let step = outward(run.line) * (run.thickness / 2.0 + 0.2);
        let places = [0.1, 0.5, 0.9].map(|fraction| run.line.from.lerp(run.line.to, fraction));
        [step, -step].iter().any(|&step| places.iter().any(|&place| self.is_outdoors(place + step)))
    }

    /// The room whose boundary holds a point.
    pub fn room_at(&self, point: DVec2) -> Option<usize> {
        let holds = |&i: &usize| self.spaces[i].as_ref().is_some_and(|space| space.fence.encloses(point));
        self.space_index.around(point, 0.0).into_iter().find(holds)
    }

    pub fn is_outdoors(&self, point: DVec2) -> bool {
        !self.indoors.near(Rect::of([point])).any(|fence| fence.encloses(point)) && self.room_at(point).is_none()
    }

    pub fn runs_near(&self, rect: Rect) -> impl Iterator<Item = (usize, &Run)> {
        self.run_index.near(rect).into_iter().map(|i| (i, &self.runs[i]))
    }

    /// Whether a wall stands on the floor at a point.
    pub fn is_wall(&self, point: DVec2) -> bool {
        self.runs_near(Rect::of([point])).any(|(_, run)| run.is_on_floor() && run.holds(point, run.thickness / 2.0))
    }
}

impl RoomSketch {
    fn outline(&self) -> Option<&Polygon> {
        match &self.extent {
            Extent::Outline(outline) => Some(outline),
            Extent::Seed(_) => None,
        }
    }
}

/// The edges of some outlines, each with its outline's place, indexed.
struct Edges {
    all: Vec<(usize, Segment)>,
    index: Index,
}

impl Edges {
    fn of<'a>(outlines: impl Iterator<Item = Option<&'a Polygon>>, sound: &[bool]) -> Self {
        let kept = outlines.enumerate().filter(|(i, _)| sound[*i]).filter_map(|(i, outline)| Some((i, outline?)));
        let all: Vec<_> = kept.flat_map(|(i, outline)| outline.edges().map(move |edge| (i, edge))).collect();
        Self { index: Index::new(all.iter().map(|edge| edge.1.bounds())), all }
    }

    /// The edges that run back along `edge` within `reach`, each with the stretch of it that they share.
    fn against(&self, edge: Segment, reach: f64) -> impl Iterator<Item = (usize, Segment, [f64; 2])> {
        let near = self.index.near(edge.bounds().grown(reach)).into_iter().map(|i| self.all[i]);
        near.filter(move |(_, other)| (other.to - other.from).dot(edge.to - edge.from) < 0.0)
            .filter_map(move |(owner, other)| Some((owner, other, crate::outline::beside(edge, other, reach)?)))
    }
}
