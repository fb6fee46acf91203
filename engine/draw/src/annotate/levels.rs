//! Level marks and heights, beside an elevation or section.

use modeller_geometry::{Rect, dvec2};
use modeller_language::{Compass as Side, format_length};
use modeller_model::{Element, Kind, Units};

use super::dimension::Margin;
use super::{Board, FIGURES};
use crate::flat::spread;
use crate::survey::Survey;
use crate::view::storey_name;
use crate::{Colour, Font, Layer, Pen};

/// Millimetres of paper from one mark to the next, at least.
const PITCH: f64 = 4.2;

/// Marks the levels to the right of `clear`, and dimensions them on its left.
pub(crate) fn draw(board: &mut Board, survey: &Survey, clear: Rect) {
    let subject = board.subject;
    let mut levels = levels(survey, subject.max.y);
    levels.retain(|level| level.0 > subject.min.y - 0.3 && level.0 < subject.max.y + 0.3);
    let pitch = board.mm(PITCH);
    if levels.len() as f64 * pitch > subject.size().y + 3.0 * pitch {
        // Thinned from the top, so that the building's height stays.
        let mut last = f64::INFINITY;
        levels.reverse();
        levels.retain(|level| last - level.0 >= pitch && std::mem::replace(&mut last, level.0) > level.0);
        levels.reverse();
        board.note("Levels too close to show at this scale are left out.");
    }
    let heights: Vec<f64> = levels.iter().map(|level| level.0).collect();
    for ((height, name), place) in levels.iter().zip(spread(&heights, pitch)) {
        mark(board, *height, place, name, clear.max.x);
    }
    let mut margin = Margin::new(Side::West, subject, clear);
    margin.reach -= board.mm(3.0);
    if heights.windows(2).all(|pair| pair[1] - pair[0] > 0.0) && heights.len() as f64 * board.mm(5.0) < subject.size().y
    {
        margin.chain(board, &heights);
    }
    if let [lowest, _, .., highest] = heights[..] {
        margin.chain(board, &[lowest, highest]);
    }
}

/// Floors, and the eaves and ridge of the highest roof, from the lowest up.
fn levels(survey: &Survey, top: f64) -> Vec<(f64, String)> {
    let building = survey.building;
    let mut levels: Vec<(f64, String)> =
        building.storeys.iter().map(|storey| (storey.elevation, storey_name(storey))).collect();
    // A skylight's or a turret's roof is not the building's.
    let area = |roof: &Element| roof.bounds.plan().size().element_product();
    let largest = building.of_kind(Kind::Roof).map(|roof| area(roof)).fold(0.0, f64::max);
    let roof = building
        .of_kind(Kind::Roof)
        .filter(|roof| area(roof) >= largest / 6.0)
        .max_by(|a, b| a.bounds.max.z.total_cmp(&b.bounds.max.z));
    let mut others = vec![(survey.ground, "Ground level", 0.1)];
    if let Some(roof) = roof {
        let is_pitched = roof.roof().map_or(roof.bounds.size().z > 0.9, |detail| detail.rise > 0.05);
        others.push((roof.bounds.max.z, if is_pitched { "Ridge" } else { "Top of roof" }, 0.02));
        others.extend(is_pitched.then_some((roof.bounds.min.z, "Eaves", 0.25)));
    }
    others.push((top, "Top", 0.25));
    for (height, name, apart) in others {
        if levels.iter().all(|level| (level.0 - height).abs() > apart) {
            levels.push((height, name.into()));
        }
    }
    levels.sort_by(|a, b| a.0.total_cmp(&b.0));
    levels.dedup_by(|a, b| a.0 - b.0 < 0.002);
    levels
}

/// A triangle on the level, and its height and name on a shelf at `place`.
fn mark(board: &mut Board, height: f64, place: f64, name: &str, edge: f64) {
    let mm = board.mm(1.0);
    let (tip, shelf) = (dvec2(edge + 3.0 * mm, height), dvec2(edge + 7.0 * mm, place));
    let figures = board.lettering(&level(height, board.units), FIGURES).bold().starting(shelf + dvec2(0.0, 1.05 * mm));
    let name = board.lettering(&Font::Regular.shortened(name, 7.5), FIGURES).coloured(Colour::GREY);
    let name = name.starting(figures.at + dvec2(figures.width() + 1.2 * mm, 0.0));
    let (start, end) = (dvec2(board.subject.max.x + 1.5 * mm, height), dvec2(name.at.x + name.width(), place));
    board.line(Layer::Datum, [start, tip], Pen::DATUM);
    board.line(
        Layer::Symbol,
        [tip - dvec2(1.5 * mm, 0.0), tip + dvec2(1.5 * mm, 0.0), shelf - dvec2(0.8 * mm, 0.0), end],
        Pen::FINE,
    );
    board.fill(Layer::Symbol, [tip, tip + dvec2(1.1, 1.7) * mm, tip + dvec2(-1.1, 1.7) * mm], Colour::INK);
    board.write(Layer::Symbol, None, figures);
    board.write(Layer::Symbol, None, name);
}

/// `+3.000`, `±0.000` or `+9'-10"`.
pub(crate) fn level(height: f64, units: Units) -> String {
    let sign = match height {
        _ if height.abs() < 5e-4 => '±',
        0.0.. => '+',
        _ => '−',
    };
    match units {
        Units::Metric => format!("{sign}{:.3}", height.abs()),
        Units::Imperial => format!("{sign}{}", format_length(height.abs(), units)),
    }
}
