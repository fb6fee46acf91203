//! Floor plans.

use modeller_geometry::{Aabb, DVec2, DVec3, Plane, Polygon, Rect, Region, Segment, convex_hull};
use modeller_language::Compass as Side;
use modeller_model::{Element, Id, Kind, Part, Pattern, Role, Storey};
use rustc_hash::FxHashSet;

use super::stair::{self, Broken};
use super::{NUDGE, opening, overhead, plan_grid};
use crate::annotate::dimension::Margin;
use crate::annotate::stations::openings_and_steps;
use crate::annotate::{Board, SMALL, faults, levels, marks, rooms, skew};
use crate::drawing::closed;
use crate::flat::{boxed, bridged};
use crate::hidden::{Body, Face, Faces, Sight, Solids, Tree};
use crate::paint::{Cut, Finish, Seen};
use crate::survey::Survey;
use crate::{Colour, Drawing, Figure, Item, Layer, Options, Pen, View, circle};

/// Metres above the floor that a plan is cut, and below it that the plan still sees.
const REACH: f64 = 1.2;

/// Millimetres of paper round the building in which a sheet shows its grounds.
pub(super) const THRESHOLD: f64 = 6.0;

/// The elements near one floor, sorted by how a plan shows them.
struct Floor<'a> {
    storey: &'a Storey,
    cut: f64,
    /// Cut or seen as they are.
    solid: Vec<&'a Element>,
    /// Doors, windows and openings in walls: those that the cut passes through, and the others.
    openings: Vec<&'a Element>,
    missed: Vec<&'a Element>,
    stairs: Vec<Broken<'a>>,
    overhead: Vec<&'a Element>,
    trees: Vec<&'a Element>,
    /// Those over lower wings, which are seen whole though they rise through the cut.
    roofs: Vec<&'a Element>,
}

impl<'a> Floor<'a> {
    fn new(survey: &Survey<'a>, storey: &'a Storey) -> Self {
        let is_top = survey.building.storeys.iter().all(|other| other.elevation <= storey.elevation);
        let cut = storey.elevation + NUDGE + if is_top { REACH } else { (storey.height * 0.6).clamp(0.3, REACH) };
        let [solid, openings, missed, overhead, trees, roofs] = Default::default();
        let mut floor = Self { storey, cut, solid, openings, missed, stairs: Vec::new(), overhead, trees, roofs };
        let (low, high) = (storey.elevation - REACH, storey.top().max(cut) + 0.05);
        for element in survey.storeys_between(low, high).flat_map(|i| survey.building.storeys[i].elements.iter()) {
            let is_own_roof = element.kind == Kind::Roof && element.storey == storey.id;
            if element.bounds.max.z > low && (element.bounds.min.z < high || is_own_roof) && element.kind != Kind::Room
            {
                floor.sort(element, survey);
            }
        }
        // Under a floor that is lived on, foundations are in the ground.
        if floor.rooms().next().is_some() {
            floor.solid.retain(|element| element.kind != Kind::Foundation || element.bounds.max.z > storey.elevation);
        }
        // A window over a door or another window has no place of its own on the plan.
        let gaps = Tree::new(floor.openings.iter().map(|element| boxed(Rect::of(opening::gap(element)))));
        floor.missed.retain(|element| !gaps.meets_any(boxed(Rect::of(opening::gap(element)).grown(-0.02))));
        floor
    }

    fn sort(&mut self, element: &'a Element, survey: &Survey) {
        use Kind::*;
        let (Aabb { min, max }, is_own) = (element.bounds, element.storey == self.storey.id);
        let (is_cut, is_below) = (min.z < self.cut && max.z > self.cut, max.z < self.storey.elevation + 0.05);
        match element.kind {
            Door | Window | Opening | Furniture | Box | Duct | Pipe | Marker if is_below && !is_own => {}
            Door | Window | Opening if is_cut => {
                self.openings.push(element);
                self.solid.push(element);
            }
            Door | Window | Opening if element.opening().is_some() => {
                self.missed.extend((!is_below && min.z < self.storey.top() - 0.3).then_some(element));
            }
            Planting if max.z > self.cut => {
                self.trees.extend(
                    (is_own && survey.built.plan().contains(element.bounds.plan().centre())).then_some(element),
                );
            }
            // Linked terrain often runs through the building, and is seldom near the floor everywhere.
            Paving if element.linked.is_some() && (!is_below || min.z < self.storey.elevation - 2.0) => {}
            kind if !kind.is_landscape() && !survey.is_built(element) => {}
            Roof if is_cut && !self.is_under(element) => self.roofs.push(element),
            Stair if let Some(broken) = Broken::new(element, self.cut) => self.stairs.push(broken),
            Slab | Roof | Beam | Member | Duct | Pipe if min.z > self.cut => self.overhead.push(element),
            _ if min.z > self.cut => self.overhead.extend(is_own.then_some(element)),
            Stair | Ramp if is_cut => {
                self.overhead.push(element);
                self.solid.push(element);
            }
            _ => self.solid.push(element),
        }
    }

    /// Whether any of this storey lies under a roof.
    fn is_under(&self, roof: &Element) -> bool {
        let plan = Region::unite(&roof.solids().map(overhead::plan_of).collect::<Vec<_>>());
        let mut near = self.storey.elements.iter().filter(|element| element.bounds.plan().meets(roof.bounds.plan()));
        near.any(|element| match (element.room(), element.kind) {
            (Some(room), _) => room.outline.intersection(&plan).area() > 0.5,
            (_, Kind::Wall | Kind::Slab) => plan.contains(element.bounds.plan().centre()),
            _ => false,
        })
    }

    /// Draws the roofs that are seen whole, and gives convex rings that cover them.
    fn draw_roofs(&self, drawing: &mut Drawing) -> Vec<Vec<DVec2>> {
        let solids = Solids::new(self.roofs.iter().flat_map(|&roof| roof.parts.iter().map(move |part| (roof, part))));
        let top = self.roofs.iter().map(|roof| roof.bounds.max.z).fold(self.cut, f64::max) + 1.0;
        let nothing = Faces::default();
        let sight = Sight::new(&solids, Plane { normal: DVec3::Z, distance: top }, &nothing);
        let seen = Seen::from(sight, None, drawing.mm(1.0), &finish);
        seen.draw(drawing);
        seen.regions(|_| true).flat_map(Region::convex_pieces).collect()
    }

    fn parts(&self) -> impl Iterator<Item = (&'a Element, &'a Part)> {
        self.solid.iter().flat_map(|&element| {
            let is_kept = move |part: &&Part| !opening::has_symbol(element) || part.role == Role::Frame;
            element.parts.iter().filter(is_kept).map(move |part| (element, part))
        })
    }

    fn rooms(&self) -> impl Iterator<Item = (&'a Element, &'a Region)> {
        self.storey.elements.iter().filter_map(|element| Some((&**element, &element.room()?.outline)))
    }

    /// The stairs and ramps that are seen whole, most of them from their heads.
    fn whole_stairs(&self) -> impl Iterator<Item = &'a Element> {
        self.solid.iter().copied().filter(|element| matches!(element.kind, Kind::Stair | Kind::Ramp))
    }

    /// Tints the rooms, and crosses the holes in the floor that no stair comes through. Gives those.
    fn draw_rooms(&self, drawing: &mut Drawing, survey: &Survey) -> Vec<Polygon> {
        for (room, outline) in self.rooms() {
            drawing.add(Layer::Room, Some(&room.id), Figure::Fill(outline.clone(), Colour::ROOM));
        }
        let floor = self.storey.elevation;
        let is_floor = |e: &&&Element| e.kind == Kind::Slab && (e.bounds.max.z - floor).abs() < 0.15;
        let slabs: Vec<Region> =
            self.solid.iter().filter(is_floor).flat_map(|slab| slab.solids()).map(overhead::plan_of).collect();
        // A hole in the lowest floor is a courtyard or a pit.
        let is_raised = survey.building.storeys.iter().any(|storey| storey.elevation < floor - 1.0);
        let storeys =
            survey.storeys_between(floor - 1.0, floor + 0.1).filter(|_| is_raised).map(|i| &survey.building.storeys[i]);
        let rooms: Vec<&Region> =
            storeys.flat_map(|storey| storey.elements.iter()).filter_map(|e| Some(&e.room()?.outline)).collect();
        let tree = Tree::new(rooms.iter().map(|outline| boxed(outline.bounds())));
        let stairs = Tree::new(self.whole_stairs().map(|stair| boxed(stair.bounds.plan())));
        let mut voids = Vec::new();
        for hole in Region::unite(&slabs).polygons.into_iter().flat_map(|polygon| polygon.holes).map(Polygon::new) {
            let (bounds, mut is_indoors) = (hole.bounds(), false);
            tree.meeting(boxed(bounds), |i| is_indoors |= rooms[i].contains(bounds.centre()));
            if hole.area() < 0.5 || !is_indoors {
                continue;
            }
            drawing.add(Layer::Floor, None, Figure::Fill(hole.clone().into(), Colour::PAPER));
            if hole.is_convex() && !stairs.meets_any(boxed(bounds.grown(-0.1))) {
                let nearest = |corner: DVec2| {
                    hole.outer.iter().copied().min_by(|a, b| a.distance(corner).total_cmp(&b.distance(corner)))
                };
                let [a, b, c, d] = bounds.corners().map(|corner| nearest(corner).unwrap_or(corner));
                drawing.add(Layer::Overhead, None, Figure::Lines(vec![vec![a, c], vec![b, d]], Pen::DATUM));
                voids.push(hole);
            }
        }
        voids
    }

    fn draw_symbols(&self, drawing: &mut Drawing) {
        for broken in &self.stairs {
            broken.draw(drawing, self.whole_stairs().any(|other| broken.covers(other)));
        }
        for element in &self.openings {
            match element.opening() {
                Some(door) if opening::has_symbol(element) => opening::door(drawing, element, door),
                Some(_) if element.kind == Kind::Opening => opening::head(drawing, element),
                _ => {}
            }
        }
        for (element, detail) in self.missed.iter().filter_map(|element| Some((element, element.opening()?))) {
            opening::missed(drawing, element, detail);
        }
        for tree in &self.trees {
            let crown = convex_hull(tree.triangles().flatten().map(DVec3::truncate));
            drawing.add(Layer::Planting, Some(&tree.id), Figure::Lines(vec![closed(&crown)], Pen::OVERHEAD));
        }
    }
}

pub(super) fn draft(survey: &Survey, storey: &Id, options: Options) -> Board {
    let mut drawing = Drawing::new(options.scale, survey.building.project.units);
    let Some(index) = survey.building.storeys.iter().position(|known| known.id == *storey) else {
        return Board::new(drawing);
    };
    let floor = Floor::new(survey, &survey.building.storeys[index]);
    let (plane, solids) = (Plane { normal: DVec3::Z, distance: floor.cut }, Solids::new(floor.parts()));
    let mut cut = Cut::through(&solids, plane, |_| true);
    let gaps: Vec<[DVec2; 4]> =
        floor.openings.iter().chain(&floor.missed).map(|element| opening::gap(element)).collect();
    let through = |element: &&Element| element.opening().map(|detail| detail.span().thickened(detail.depth + 0.004));
    cut.notch(&floor.missed.iter().filter_map(through).collect::<Vec<_>>());

    let voids = floor.draw_rooms(&mut drawing, survey);
    let mut screens = std::mem::take(&mut cut.screens);
    screens.extend(floor.draw_roofs(&mut drawing).iter().map(|ring| Face::on(plane, ring)));
    screens.extend(floor.stairs.iter().flat_map(|broken| &broken.below).map(|ring| Face::on(plane, ring)));
    let walls = Faces::new(screens.iter().cloned().chain(gaps.iter().map(|ring| Face::on(plane, ring))).collect());
    let screens = Faces::new(screens);
    let sight = Sight::new(&solids, plane, &screens);

    Seen::from(sight, None, drawing.mm(1.0), &finish).draw(&mut drawing);
    floor.draw_symbols(&mut drawing);
    let is_built = cut.slices.iter().any(|slice| slice.body.is_fabric());
    overhead::draw(&mut drawing, &floor.overhead, plane, &walls, is_built);
    cut.draw(&mut drawing);
    let has_grounds = floor.solid.iter().chain(&floor.trees).any(|element| element.kind.is_landscape());
    let is_building = |item: &&Item| !matches!(item.layer, Layer::Paving | Layer::Planting | Layer::Hatch);
    let building = Rect::around(drawing.items.iter().filter(is_building).map(|item| item.figure.bounds()));
    let is_trimmed = options.trim && has_grounds && !building.is_empty();
    if is_trimmed {
        drawing.crop(building.grown(drawing.mm(THRESHOLD)));
    }
    let grounds = std::mem::replace(&mut drawing.bounds, building);

    let mut board = Board::new(drawing);
    if is_trimmed {
        board.bounds = grounds;
    }
    if options.annotate {
        board.subject = board.subject.union(survey.grid_extent());
        voids.iter().for_each(|void| rooms::label_void(&mut board, void));
        label(&mut board, survey, &floor, index);
        let own = floor.solid.iter().filter(|element| element.kind == Kind::Wall && element.storey == *storey);
        // A knee wall under the eaves counts, though the cut passes over it; a garden wall does not.
        let own = own.filter(|wall| wall.bounds.max.z > floor.storey.elevation + REACH / 2.0);
        measure(&mut board, survey, &cut, &gaps, Rect::around(own.map(|wall| wall.bounds.plan())));
    }
    let is_here = |place: Aabb| place.max.z > floor.storey.elevation - 0.01 && place.min.z < floor.storey.top() - 0.01;
    faults::ring(&mut board, survey, &View::Plan(storey.clone()), is_here);
    board.bounds = board.bounds.union(grounds);
    board
}

fn finish(body: &Body, _: Option<&Face>) -> Finish {
    use Kind::*;
    match body.element.kind {
        Paving | Planting | Roof => Finish::Washed(0.78),
        Slab if matches!(body.part.material.pattern, Pattern::Boards | Pattern::Flags) => Finish::Washed(0.85),
        Furniture | Box | Stair | Ramp | Marker | Other => Finish::White,
        _ => Finish::Bare,
    }
}

fn label(board: &mut Board, survey: &Survey, floor: &Floor, index: usize) {
    let level = levels::level(floor.storey.elevation, board.units);
    board.note(format!("Floor level {level}."));
    board.note("Dashed lines are overhead.");
    floor.stairs.iter().for_each(|broken| broken.annotate(board));
    for stair in floor.whole_stairs() {
        let share = if floor.stairs.iter().any(|broken| broken.covers(stair)) { 0.3 } else { 1.0 };
        stair::annotate_whole(board, stair, floor.storey.elevation, share);
    }
    let is_in_the_way = |element: &&Element| matches!(element.kind, Kind::Furniture | Kind::Box | Kind::Stair);
    let stairs = floor.stairs.iter().map(|broken| broken.element);
    for element in floor.solid.iter().copied().filter(is_in_the_way).chain(stairs) {
        board.avoid(element.bounds.plan());
    }
    let rooms = survey.numbered(index, Kind::Room);
    rooms.iter().for_each(|(number, room)| rooms::label_plan(board, room, number));
    rooms::list(board, &rooms);
    for element in floor.storey.elements.iter().filter(|element| element.parts.is_empty()) {
        let Some(marker) = element.marker() else { continue };
        let (at, mm) = (marker.at.truncate(), board.mm(1.0));
        let ring = Figure::Lines(vec![closed(&circle(at, mm))], Pen::SEEN.coloured(Colour::SERVICES));
        board.add(Layer::Equipment, Some(&element.id), ring);
        let text = board.lettering(&marker.kind, SMALL).coloured(Colour::SERVICES);
        let clear = DVec2::new(text.width() / 2.0 + 1.8 * mm, 2.8 * mm);
        board.write_at_first(
            Layer::Equipment,
            Some(&element.id),
            &text,
            &Side::ALL.map(|side| at + side.vector() * clear),
        );
    }
    if board.scale > 220.0 {
        return board.note("Door and window tags are left off at this scale.");
    }
    let drawn: FxHashSet<&Id> = floor.openings.iter().chain(&floor.missed).map(|element| &element.id).collect();
    for (number, element) in [Kind::Door, Kind::Window].into_iter().flat_map(|kind| survey.numbered(index, kind)) {
        if drawn.contains(&element.id) {
            let away = element.bounds.plan().centre() - board.subject.centre();
            let side = element.opening().map_or(away, |detail| match &detail.rooms {
                [Some(_), None] => detail.facing,
                [None, None] if element.kind == Kind::Window => away,
                _ => -detail.facing,
            });
            marks::tag_plan(board, element, &number, opening::gap(element), side);
        }
    }
}

/// Three chains on the south and west, for openings, grid and overall, and the first on every side.
fn measure(board: &mut Board, survey: &Survey, cut: &Cut, gaps: &[[DVec2; 4]], own_walls: Rect) {
    if board.subject.is_empty() {
        return;
    }
    let is_wall = |kind: Kind| matches!(kind, Kind::Wall | Kind::CurtainWall);
    let regions = cut.slices.iter().filter(|slice| is_wall(slice.body.element.kind)).map(|slice| &slice.region);
    let walls: Vec<Segment> = regions.clone().flat_map(Region::edges).collect();
    if walls.iter().any(|&edge| edge.length() > 1.0 && skew::is_skew(edge)) {
        let closed = Region::from_rings(gaps);
        skew::measure(board, &bridged(regions.chain([&closed]), 0.02), &walls, gaps);
    }
    let outer = Rect::around(walls.iter().map(|edge| edge.bounds())).union(own_walls);
    let fabric =
        Rect::around(cut.slices.iter().filter(|slice| slice.body.is_fabric()).map(|slice| slice.region.bounds()));
    let spans_most = |rect: &Rect| rect.size().cmpge(fabric.size() * 0.5).all() && !rect.is_empty();
    let measured = [outer, fabric].into_iter().find(spans_most).unwrap_or(board.subject);
    let clear = board.bounds.grown(board.mm(-1.5));
    let mut margins = Side::ALL.map(|side| Margin::new(side, measured, clear));
    for (side, margin) in Side::ALL.into_iter().zip(&mut margins) {
        let ends = margin.ends(measured);
        let points = openings_and_steps(&walls, gaps, side.vector(), ends);
        if points.is_empty() {
            continue;
        }
        if (points.len() + 1) as f64 * board.mm(5.5) > ends[1] - ends[0] {
            board.note("Openings too close to dimension at this scale are left undimensioned.");
            continue;
        }
        margin.chain(board, &points.iter().map(|point| point.dot(margin.along)).chain(ends).collect::<Vec<_>>());
        points.into_iter().for_each(|point| margin.witness(board, point));
    }
    plan_grid(board, survey, &mut margins, measured);
    margins.iter().for_each(|margin| margin.witness_ends(board, measured, &walls));
    let [north, east, south, west] = margins.map(|margin| margin.reach + board.mm(3.0));
    let around = Rect { min: DVec2::new(-west, -south), max: DVec2::new(east, north) };
    for section in survey.sections() {
        marks::section_mark(board, &survey.section_mark(&section.id).unwrap_or_default(), section.line, around);
    }
}
