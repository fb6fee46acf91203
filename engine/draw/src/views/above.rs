//! The whole building from above: roof plan, site plan and axonometric.

use std::collections::BTreeMap;

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Plane, Rect, Region, Segment, dvec3};
use modeller_language::{Compass as Side, format_area, format_length};
use modeller_model::{Element, Kind, Site, Units};

use super::overhead::plan_of;
use super::{NUDGE, material_key, plan_grid};
use crate::annotate::dimension::Margin;
use crate::annotate::{Board, FIGURES, faults, levels};
use crate::drawing::closed;
use crate::flat::{encloses, fused, readable, united};
use crate::hidden::{Face, Faces, Sight};
use crate::paint::{Finish, Projection, Seen};
use crate::survey::Survey;
use crate::{Colour, Dash, Drawing, Figure, Layer, Options, Pen, View};

const FINISH: Finish = Finish::Washed(0.55);

/// Which elements a view shows. Grounds that lie far off would shrink the building to nothing, and
/// a tree must not hide it.
pub(super) fn shows(survey: &Survey, view: &View) -> impl Fn(&Element) -> bool + Sync {
    let (built, size) = (survey.built.plan(), survey.built.size().max_element());
    let lot = survey.building.site.as_ref().map_or(Rect::EMPTY, |site| site.outline.bounds());
    let grounds = match view {
        View::Site => built.union(lot).grown((3.0 * size).max(60.0)),
        View::Axon => built.grown(size * 0.8 + 4.0),
        _ => Rect::EMPTY,
    };
    let projection = Projection::onto(view.plane_through(DVec3::ZERO));
    let drawn = move |bounds: Aabb| Rect::of(bounds.corners().map(|corner| projection.point(corner)));
    let building = drawn(survey.built);
    let is_in_the_way = move |element: &Element| {
        (*view == View::Axon && element.kind == Kind::Planting)
            && (element.bounds.centre() - survey.built.centre()).dot(view.towards()) > 0.0
            && drawn(element.bounds).intersection(building).size().element_product()
                > 0.2 * building.size().element_product()
            && element.bounds.size().z > 2.5
    };
    move |element| survey.is_built(element) || (encloses(grounds, element.bounds.plan()) && !is_in_the_way(element))
}

/// The level ground, just under the lowest thing that is walked on, and whether it hides what is
/// below. Linked terrain takes its place, and a building that is much in the ground is left bare.
fn ground(survey: &Survey) -> Option<(Face, bool)> {
    let (built, mut level) = (survey.built, survey.ground);
    for element in survey.building.elements() {
        let foot = match element.kind {
            Kind::Paving if element.linked.is_some() => return None,
            Kind::Slab | Kind::Paving => element.bounds.max.z,
            Kind::Stair | Kind::Ramp => element.bounds.min.z,
            _ => continue,
        };
        level = if foot > survey.ground - 0.7 { level.min(foot) } else { level };
    }
    let plane = Plane { normal: DVec3::Z, distance: (level - NUDGE).max(built.min.z - NUDGE) };
    let extent = survey.building.bounds().plan().grown(2.0 * built.size().max_element());
    Some((Face::on(plane, &extent.corners()), level - built.min.z < 0.4 * built.size().z))
}

pub(super) fn draft(survey: &Survey, view: &View, options: Options) -> Board {
    let (building, towards, shows) = (survey.building, view.towards(), shows(survey, view));
    let mut drawing = Drawing::new(options.scale, building.project.units);
    if survey.built.is_empty() {
        return Board::new(drawing);
    }
    let (everything, ground) = (building.bounds(), ground(survey));
    let plane = view.plane_through(everything.centre() + towards * everything.size().length() * 4.0);
    let screens = Faces::new(ground.iter().filter(|ground| ground.1).map(|ground| ground.0.clone()).collect());
    let sight = Sight { shows: &shows, ..Sight::new(survey.solids(), plane, &screens) };
    if let (View::Site, Some(site)) = (view, &building.site) {
        drawing.add(Layer::Ground, None, Figure::Fill(site.outline.clone(), Colour::LOT));
    }
    // Shadows are kept short, so that those of a tower stay on its sheet.
    let run = (0.3 * survey.built.plan().size().max_element() / survey.built.size().z.max(0.1)).min(0.6);
    let sun = match view {
        View::Axon => dvec3(-0.35, -0.65, 1.25),
        _ => (Degrees(building.project.north.0 + 215.0).bearing() * run).extend(1.0),
    };
    let mut seen = Seen::from(sight, options.shade.then_some(sun), drawing.mm(1.0), &|_, _| FINISH);
    let is_low = survey.built.size().z < 2.0 * survey.built.plan().size().max_element();
    if let Some((ground, _)) = ground.filter(|_| *view != View::Roof && is_low) {
        seen.receive_shadows(ground);
    }
    seen.draw(&mut drawing);

    let mut board = Board::new(drawing);
    let area = |is_grounds: bool| {
        seen.regions(|body| body.element.kind.is_landscape() == is_grounds).map(Region::area).sum::<f64>()
    };
    board.grounds_share = area(true) / (area(true) + area(false)).max(1e-9);
    if *view != View::Roof && !building.elements().all(|element| shows(element)) {
        board.note("What lies far from the building, or would hide it, is left out.");
    }
    if options.annotate && !board.subject.is_empty() {
        match view {
            View::Roof => annotate_roof(&mut board, survey, &seen),
            View::Site => annotate_site(&mut board, survey),
            _ => board.note("Isometric, from the south-east."),
        }
        material_key(&mut board, &seen, FINISH);
    }
    faults::ring(&mut board, survey, view, |_| *view == View::Axon);
    board
}

fn annotate_roof(board: &mut Board, survey: &Survey, seen: &Seen) {
    let roofs: Vec<Aabb> = survey.building.of_kind(Kind::Roof).map(|roof| roof.bounds).collect();
    let bears_roof = |wall: Aabb| {
        let top = Aabb { min: wall.min.with_z(wall.max.z - 0.01), max: wall.max + DVec3::Z * 0.3 };
        roofs.iter().any(|roof| roof.meets(top))
    };
    let walls = survey
        .building
        .of_kind(Kind::Wall)
        .filter(|wall| wall.wall().is_none_or(|wall| wall.external) && bears_roof(wall.bounds));
    let walls = fused(&walls.flat_map(|wall| wall.solids()).map(plan_of).collect::<Vec<_>>());
    if !walls.is_empty() {
        board.add(
            Layer::Overhead,
            None,
            Figure::Lines(
                walls.polygons.iter().map(|p| closed(&p.outer)).collect(),
                Pen::OVERHEAD.coloured(Colour::INK),
            ),
        );
        board.note("Walls below are dashed. Arrows point down the slope.");
    }
    for sighting in seen.sightings.iter().filter(|seen| seen.body.element.kind == Kind::Roof && seen.body.is_fabric()) {
        let mut slopes: BTreeMap<[i64; 3], (Plane, Vec<Vec<DVec2>>)> = BTreeMap::new();
        for Face { plane, ring } in &sighting.patches {
            let key = (plane.normal.with_z(plane.distance / 10.0) * 100.0).round().as_i64vec3().to_array();
            slopes
                .entry(key)
                .or_insert((*plane, Vec::new()))
                .1
                .push(Projection::onto(View::Roof.plane_through(DVec3::ZERO)).ring(ring));
        }
        for (plane, rings) in slopes.values() {
            mark_slope(board, *plane, &united(rings));
        }
    }
    let (subject, clear) = (board.subject, board.bounds);
    plan_grid(board, survey, &mut Side::ALL.map(|side| Margin::new(side, subject, clear)), subject);
}

/// An arrow down a slope with its pitch, or the level of a flat roof.
fn mark_slope(board: &mut Board, plane: Plane, region: &Region) {
    let mm = board.mm(1.0);
    let Some(polygon) = region.largest().filter(|polygon| polygon.area() > 200.0 * mm * mm) else { return };
    let (at, fall) = (polygon.deepest_point(), plane.normal.truncate());
    let pitch = Degrees::of(DVec2::new(plane.normal.z, fall.length()));
    let words = match board.units {
        units if pitch.0 < 0.5 => levels::level((plane.distance - fall.dot(at)) / plane.normal.z, units),
        Units::Metric => format!("{}°", (pitch.0 * 10.0).round() / 10.0),
        Units::Imperial => format!("{}:12", (pitch.tan() * 120.0).round() / 10.0),
    };
    let (text, down) = (board.lettering(&words, FIGURES).bold(), fall.normalize_or_zero());
    let mut places = vec![at];
    if pitch.0 >= 0.5 {
        let half = (polygon.depth(at) * 0.7).min(6.0 * mm);
        board.arrow(Layer::Symbol, &[at - down * half, at + down * half], Pen::LIGHT);
        let aside = down.perp() * ((text.width() * down.y.abs() + text.size * down.x.abs()) / 2.0 + 1.2 * mm);
        places = vec![at + aside, at - aside];
    }
    board.write_at_first(Layer::Symbol, None, &text, &places);
}

fn annotate_site(board: &mut Board, survey: &Survey) {
    let ground = survey.building.ground_storey().into_iter().flat_map(|storey| storey.elements.iter());
    let built: Vec<Region> =
        ground.filter(|e| matches!(e.kind, Kind::Wall | Kind::Slab)).flat_map(|e| e.solids()).map(plan_of).collect();
    let walls = survey
        .building
        .of_kind(Kind::Wall)
        .map(|wall| wall.bounds.plan())
        .reduce(Rect::union)
        .unwrap_or(survey.built.plan());
    let built = Region::unite(&built);
    let (covered, units, mut edges) = (built.area(), board.units, built.edges().collect::<Vec<_>>());
    if let Some((plan, storey)) = built.largest().zip(survey.building.ground_storey()) {
        let text = board.lettering(&format!("Floor level {}", levels::level(storey.elevation, units)), FIGURES).bold();
        let (middle, step) = (plan.deepest_point(), board.mm(4.0));
        let places = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0].map(|steps| middle + DVec2::Y * step * steps);
        if text.width() < plan.bounds().size().x {
            board.write_at_first(Layer::Symbol, None, &text, &places);
        }
    }
    if covered > 0.0 {
        board.note(format!("Ground covered {}.", format_area(covered, units)));
    }
    let mut lot = walls;
    if let Some(site) = &survey.building.site {
        draw_lot(board, site);
        edges.extend(site.outline.edges());
        lot = site.outline.bounds();
        let area = site.outline.area();
        board.note(format!("Lot {}, {:.0}% covered.", format_area(area, units), 100.0 * covered / area.max(1e-9)));
    }
    let clear = board.bounds;
    for side in [Side::South, Side::West] {
        let mut margin = Margin::new(side, lot, clear);
        let (inner, outer) = (margin.ends(walls), margin.ends(lot.union(walls)));
        if inner != outer {
            margin.chain(board, &[inner, outer].concat());
            margin.witness_ends(board, walls, &edges);
        }
        margin.chain(board, &outer);
        margin.witness_ends(board, lot.union(walls), &edges);
    }
}

/// The boundary with the length of each side, and the setback line.
fn draw_lot(board: &mut Board, site: &Site) {
    let outline = |region: &Region, pen: Pen| Figure::Lines(region.rings().map(closed).collect(), pen);
    if (site.buildable.area() - site.outline.area()).abs() > 1e-3 {
        board.add(Layer::Boundary, Some(&site.id), outline(&site.buildable, Pen::LIGHT.dashed(Dash::Dashed)));
        board.note("The dashed line is the setback.");
    }
    board.add(Layer::Boundary, Some(&site.id), outline(&site.outline, Pen::PROFILE.dashed(Dash::Chain)));
    let is_square = |edge: &Segment| edge.bounds().size().min_element() < 1e-3;
    if site.outline.edges().count() == 4 && site.outline.edges().all(|edge| is_square(&edge)) {
        return;
    }
    for edge in site.outline.edges() {
        let text =
            board.lettering(&format_length(edge.length(), board.units), FIGURES).running(readable(edge.direction()));
        let out = -edge.direction().perp() * board.mm(2.2);
        if text.width() < edge.length() {
            board.write_at_first(Layer::Boundary, Some(&site.id), &text, &[edge.middle() + out, edge.middle() - out]);
        }
    }
}
