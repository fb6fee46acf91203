//! Elevations and sections. An elevation is a section that misses the building.

use modeller_geometry::{Aabb, DVec3, Plane, Polygon, Rect, Region, Segment, dvec2};
use modeller_language::Compass as Side;
use modeller_model::{Axis, Element, GridLine, Id, Kind, Role};
use rustc_hash::FxHashMap;

use super::indoors::Indoors;
use super::{NUDGE, material_key};
use crate::annotate::dimension::Margin;
use crate::annotate::{Board, faults, grid, levels, marks, rooms};
use crate::drawing::closed;
use crate::flat::{fused, part, stretch_inside};
use crate::hidden::{Body, Face, Faces, Sight};
use crate::paint::{Cut, Finish, Linework, Projection, Seen};
use crate::survey::Survey;
use crate::{Colour, Drawing, Figure, Item, Layer, Options, Pen, View};

/// Millimetres of paper that the ground runs on past the building, and that it is drawn deep.
const GROUND_RUN: f64 = 7.0;
const GROUND_DEPTH: f64 = 3.0;

pub(super) fn draft(survey: &Survey, view: &View, options: Options) -> Board {
    let mut drawing = Drawing::new(options.scale, survey.building.project.units);
    if survey.built.is_empty() {
        return Board::new(drawing);
    }
    let ([right, up], towards) = (view.axes(), view.towards());
    let (plane, sun, finish) = match view {
        // Indoors the sun is nearly behind the viewer, or it would leave every deep room in shade.
        View::Section(section) => {
            let plane = view.plane_through(section.line.from.extend(0.0) - towards * NUDGE);
            let depth = survey.built.corners().map(|corner| -plane.height(corner)).into_iter().fold(0.0, f64::max);
            let fall = (0.6 / depth).min(0.12);
            (plane, [-0.75 * fall, fall], Finish::Washed(0.78))
        }
        _ => (
            view.plane_through(survey.built.centre() + towards * survey.built.size()),
            [-0.6, 0.8],
            Finish::Washed(0.55),
        ),
    };
    let shows = |element: &Element| survey.is_built(element);
    let extent = Rect::of(survey.built.corners().map(|corner| view.project(corner)));
    let mut cut = Cut::through(survey.solids(), plane, shows);
    let earth = earth(survey, &cut, extent.grown(drawing.mm(GROUND_RUN) + 1.0));
    let mut screens = std::mem::take(&mut cut.screens);
    screens.extend(earth.convex_pieces().iter().map(|ring| Face::on(plane, ring)));
    let screens = Faces::new(screens);
    let sight = Sight { shows: &shows, ..Sight::new(survey.solids(), plane, &screens) };
    let sun = options.shade.then_some(towards + right * sun[0] + up * sun[1]);
    let indoors = (!cut.slices.is_empty()).then(|| Indoors::new(survey));
    let lined = |body: &Body, face: Option<&Face>| match (&indoors, face) {
        (Some(indoors), Some(face))
            if body.element.kind == Kind::Wall && body.element.linked.is_none() && indoors.holds(face) =>
        {
            Finish::White
        }
        _ => finish,
    };
    let seen = Seen::from(sight, sun, drawing.mm(1.0), &lined);
    seen.draw(&mut drawing);
    if cut.slices.is_empty() {
        draw_profile(&mut drawing, &seen);
    }
    let subject = drawing.bounds.union(Rect::around(cut.slices.iter().map(|slice| slice.region.bounds())));
    let buried = if cut.slices.is_empty() { buried(survey, view) } else { Region::default() };
    let subject = subject.union(buried.bounds());
    if subject.is_empty() {
        return Board::new(drawing);
    }
    draw_ground(&mut drawing, survey.ground, &earth, subject);
    drawing.add(
        Layer::Foundation,
        None,
        Figure::Lines(buried.rings().map(closed).collect(), Pen::OVERHEAD.coloured(Colour::INK)),
    );
    cut.draw(&mut drawing);

    let mut board = Board::new(drawing);
    board.subject = subject;
    if options.annotate {
        let clear = board.bounds;
        levels::draw(&mut board, survey, clear);
        measure(&mut board, survey, plane, clear);
        match view {
            View::Section(_) => name_rooms(&mut board, survey, plane),
            _ => {
                tag_openings(&mut board, survey, &seen, plane);
                material_key(&mut board, &seen, finish);
            }
        }
    }
    // A section rings what it cuts or nearly cuts, and an elevation what is on its own side.
    let near = if let View::Section(_) = view {
        plane
    } else {
        view.plane_through(survey.built.centre() + towards * survey.built.size() / 2.0)
    };
    let is_near = |place: Aabb| near.height(place.centre()).abs() < 1.5 + place.size().dot(towards.abs()) / 2.0;
    faults::ring(&mut board, survey, view, is_near);
    board
}

/// The ground as the plane cuts it: everything below its level, but for what is dug out over floors.
fn earth(survey: &Survey, cut: &Cut, extent: Rect) -> Region {
    if extent.min.y >= survey.ground || survey.built.max.z < survey.ground + 0.5 {
        return Region::default();
    }
    let floors = cut
        .slices
        .iter()
        .filter(|slice| slice.body.element.kind == Kind::Slab)
        .flat_map(|slice| &slice.region.polygons);
    let dug = floors
        .map(|floor| floor.bounds())
        .filter(|floor| floor.min.y < survey.ground)
        .map(|floor| Rect { min: floor.min, max: dvec2(floor.max.x, survey.ground + 1.0) }.into());
    let below =
        cut.slices.iter().filter(|slice| slice.region.bounds().min.y < survey.ground).map(|slice| slice.region.clone());
    let taken: Vec<Region> = dug.chain(below).collect();
    Region::from(Rect { min: extent.min, max: dvec2(extent.max.x, survey.ground) }).difference(&fused(&taken))
}

/// A heavy line on the ground, over a band of hatched earth.
fn draw_ground(drawing: &mut Drawing, ground: f64, earth: &Region, subject: Rect) {
    let (mm, run) = (drawing.mm(1.0), drawing.mm(GROUND_RUN));
    let band = Rect {
        min: dvec2(subject.min.x - run, subject.min.y.min(ground) - GROUND_DEPTH * mm),
        max: dvec2(subject.max.x + run, ground),
    };
    let earth = earth.intersection(&band.into());
    let mut linework = Linework::default();
    for piece in earth.convex_pieces() {
        let (bounds, step) = (Rect::of(piece.iter().copied()), 1.6 * mm);
        let strokes =
            ((bounds.min.x - bounds.max.y) / step) as i64 - 1..=((bounds.max.x - bounds.min.y) / step) as i64 + 1;
        let lines = strokes
            .map(|i| [bounds.min.y, bounds.max.y].map(|y| dvec2(i as f64 * step + y, y)))
            .map(|[from, to]| Segment::new(from, to));
        let pen = Pen::new(0.09, Colour::EARTH.towards(Colour::INK, 0.3));
        linework.add(Layer::Hatch, None, pen, lines.filter_map(|line| Some(part(line, stretch_inside(line, &piece)?))));
    }
    let surface = earth.edges().filter(|edge| edge.from.y.min(edge.to.y) > ground - 1e-4);
    linework.add(Layer::Ground, None, Pen::GROUND, surface);
    drawing.add(Layer::Ground, None, Figure::Fill(earth, Colour::EARTH));
    linework.draw(drawing);
}

/// A heavier line round the building against the sky.
fn draw_profile(drawing: &mut Drawing, seen: &Seen) {
    use Kind::*;
    let mass = fused(seen.regions(|body| {
        matches!(body.element.kind, Wall | CurtainWall | Roof | Slab | Window | Door) && body.part.role != Role::Railing
    }));
    let is_massive = |polygon: &&Polygon| polygon.area() > polygon.perimeter() * 0.2;
    let outlines = mass.polygons.iter().filter(is_massive).map(|polygon| closed(&polygon.outer)).collect();
    drawing.add(Layer::Wall, None, Figure::Lines(outlines, Pen::PROFILE.graded(drawing.scale)));
}

/// The outline of basements and foundations, if they go deeper than a floor slab does.
fn buried(survey: &Survey, view: &View) -> Region {
    let is_deep = |kind: Kind, bounds: Aabb| {
        matches!(kind, Kind::Wall | Kind::Slab | Kind::Foundation | Kind::Column | Kind::Beam | Kind::Member)
            && bounds.min.z < survey.ground - 0.5
    };
    let deep = survey.building.elements().filter(|element| is_deep(element.kind, element.bounds));
    let shape = |bounds: Aabb| {
        // What stops just short of the ground stands under the floor slab.
        let top = if bounds.max.z > survey.ground - 0.5 { survey.ground } else { bounds.max.z };
        Rect::of(Aabb { max: bounds.max.with_z(top), ..bounds }.corners().map(|corner| view.project(corner))).into()
    };
    let shapes: Vec<Region> = deep.map(|element| shape(element.bounds)).collect();
    fused(&shapes)
}

/// The grid lines that the view runs across, and the building's length.
fn measure(board: &mut Board, survey: &Survey, plane: Plane, clear: Rect) {
    let right = plane.axes()[0].truncate();
    let axis = if right.x.abs() >= right.y.abs() { Axis::X } else { Axis::Y };
    let foot = axis.of((plane.normal * plane.distance).truncate());
    let crossing = |line: &GridLine| GridLine { at: (line.at - foot) / axis.of(right), name: line.name.clone() };
    let mut lines: Vec<GridLine> = survey.building.grid.lines(axis).iter().map(crossing).collect();
    lines.sort_by(|a, b| a.at.total_cmp(&b.at));
    let subject = board.subject;
    let walls = board.items.iter().filter(|item| item.layer == Layer::Wall && item.element.is_some());
    let walls = Rect::around(walls.map(|item| item.figure.bounds()));
    let measured = if walls.size().x > subject.size().x / 2.0 { walls } else { subject };
    let mut margin = Margin::new(Side::South, measured, clear);
    margin.reach -= board.mm(1.5);
    grid::draw(board, &mut margin, &lines, subject, measured, -subject.min.y);
}

/// Numbers the doors and windows that face the viewer and are mostly seen, where there is room.
fn tag_openings(board: &mut Board, survey: &Survey, seen: &Seen, plane: Plane) {
    if board.scale > 160.0 {
        return;
    }
    let mut shown: FxHashMap<&Id, f64> = FxHashMap::default();
    for sighting in &seen.sightings {
        *shown.entry(&sighting.body.element.id).or_default() +=
            sighting.fills.iter().map(|fill| fill.1.area()).sum::<f64>();
    }
    let subject = board.subject;
    board.avoid(Rect { min: subject.min - board.mm(20.0), max: dvec2(subject.max.x, survey.ground) });
    let mut tags = Vec::new();
    for (storey, kind) in (0..survey.building.storeys.len()).flat_map(|i| [(i, Kind::Door), (i, Kind::Window)]) {
        for (number, element) in survey.numbered(storey, kind) {
            let (Some(opening), Some(&area)) = (element.opening(), shown.get(&element.id)) else { continue };
            if opening.facing.dot(plane.normal.truncate()).abs() > 0.7 && area > 0.4 * opening.width * opening.height {
                let rect = Rect::of(element.bounds.corners().map(|corner| Projection::onto(plane).point(corner)));
                board.avoid(rect);
                tags.push((number, element, rect));
            }
        }
    }
    for (number, element, rect) in tags {
        marks::tag_elevation(board, element, &number, rect);
    }
}

fn name_rooms(board: &mut Board, survey: &Survey, plane: Plane) {
    let reach = |size: DVec3| size.dot(plane.normal.abs()) / 2.0;
    let is_joinery =
        |item: &&Item| matches!(item.layer, Layer::Door | Layer::Glazing) && matches!(item.figure, Figure::Fill(..));
    let joinery: Vec<Rect> = board.items.iter().filter(is_joinery).map(|item| item.figure.bounds()).collect();
    joinery.into_iter().for_each(|bounds| board.avoid(bounds));
    for room in survey
        .building
        .of_kind(Kind::Room)
        .filter(|room| plane.height(room.bounds.centre()).abs() < reach(room.bounds.size()))
    {
        let air = room.room().map(|detail| detail.space.section(plane)).unwrap_or_default();
        if let Some(outline) = air.largest().filter(|outline| board.subject.contains(outline.bounds().centre())) {
            rooms::label_section(board, room, outline);
        }
    }
}
