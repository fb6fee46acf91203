//! The conventions of each kind of view.

mod above;
mod elevation;
mod indoors;
mod opening;
mod overhead;
mod plan;
mod stair;

use modeller_geometry::{Aabb, DVec2, DVec3, Rect, dvec2};
use modeller_language::Compass as Side;
use modeller_model::Axis;

use crate::annotate::dimension::Margin;
use crate::annotate::{Board, Note, grid};

use crate::paint::{Finish, Projection, Seen};
use crate::survey::Survey;
use crate::view::spoken;
use crate::{Options, View};

/// Metres. A cutting plane is moved this far off its round figure, so that it never lies in a face.
const NUDGE: f64 = 0.0013;

/// Draws a view. The board is left unfinished, for its notes to be read.
pub(crate) fn draft(survey: &Survey, view: &View, options: Options) -> Board {
    match view {
        View::Plan(storey) => plan::draft(survey, storey, options),
        View::Elevation(_) | View::Section(_) => elevation::draft(survey, view, options),
        View::Roof | View::Site | View::Axon => above::draft(survey, view, options),
    }
}

/// How large a view will be before it is drawn: metres of building, and millimetres of annotation.
/// Views that should share a scale give the same answer.
pub(crate) fn estimate(survey: &Survey, view: &View) -> (DVec2, DVec2) {
    let with_grounds = || {
        let shows = above::shows(survey, view);
        survey.built.union(Aabb::around(survey.building.elements().filter(|e| shows(e)).map(|element| element.bounds)))
    };
    let (size, annotation) = match view {
        View::Plan(_) | View::Roof => {
            let grounds = if survey.has_grounds { 2.0 * plan::THRESHOLD - 5.0 } else { 0.0 };
            let mut annotation = DVec2::splat(52.0 + grounds);
            for axis in Axis::BOTH {
                let has_marks = survey.sections().iter().any(|section| axis.of(section.line.direction()).abs() > 0.5);
                annotation += axis.unit() * if has_marks { 18.0 } else { 0.0 };
            }
            (survey.built.plan().union(survey.grid_extent()).size(), annotation)
        }
        View::Site => {
            let lot = survey.building.site.as_ref().map_or(Rect::EMPTY, |site| site.outline.bounds());
            (with_grounds().plan().union(lot).size() * 1.15, dvec2(30.0, 30.0))
        }
        View::Axon => {
            let shows = above::shows(survey, view);
            let shown = survey.building.elements().filter(|element| shows(element));
            let corners = shown
                .flat_map(|element| element.bounds.corners())
                .map(|corner| corner.with_z(corner.z.max(survey.ground)));
            let projection = Projection::onto(view.plane_through(DVec3::ZERO));
            (Rect::of(corners.map(|corner| projection.point(corner))).size() * dvec2(1.0, 0.92), dvec2(8.0, 8.0))
        }
        View::Elevation(_) => {
            let size = survey.built.size();
            (dvec2(size.x.max(size.y), size.z), dvec2(66.0, 36.0))
        }
        View::Section(_) => {
            (Rect::of(survey.built.corners().map(|corner| view.project(corner))).size(), dvec2(66.0, 36.0))
        }
    };
    (if size.is_finite() { size.max(DVec2::ONE) } else { DVec2::ONE }, annotation)
}

/// Draws the grid of a plan beyond the chains that its south and west margins already hold.
/// The margins are in the order of [`Side::ALL`].
fn plan_grid(board: &mut Board, survey: &Survey, margins: &mut [Margin; 4], measured: Rect) {
    for (axis, side) in [(Axis::X, Side::South), (Axis::Y, Side::West)] {
        let (start, extent) = (-margins[side.opposite() as usize].reach - board.mm(2.0), board.subject);
        grid::draw(board, &mut margins[side as usize], survey.building.grid.lines(axis), extent, measured, start);
    }
}

/// Lists the materials that cover most of a view.
fn material_key(board: &mut Board, seen: &Seen, finish: Finish) {
    let mut areas: Vec<(Note, f64)> = Vec::new();
    for sighting in seen.sightings.iter().filter(|seen| seen.body.is_fabric() || seen.body.element.kind.is_landscape())
    {
        let (element, material) = (sighting.body.element, &sighting.body.part.material);
        let name = match &element.linked {
            Some(linked) => linked.material.clone(),
            None => Some(spoken(&material.name)),
        };
        let Some(name) = name else { continue };
        let area: f64 = sighting.fills.iter().map(|fill| fill.1.area()).sum();
        let note = Note::Swatch(finish.colour(material), name);
        match areas.iter_mut().find(|known| known.0 == note) {
            Some(known) => known.1 += area,
            None => areas.push((note, area)),
        }
    }
    areas.sort_by(|a, b| b.1.total_cmp(&a.1));
    areas.retain(|(_, area)| *area > 0.5);
    board.notes.extend((!areas.is_empty()).then_some(Note::Heading("MATERIALS")));
    board.notes.extend(areas.into_iter().take(8).map(|(note, _)| note));
}
