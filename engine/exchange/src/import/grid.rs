//! Takes a grid from a file's own, else from its columns, else from its walls.

use modeller_geometry::{Aabb, DVec2, Rect};
use modeller_language::limits;
use modeller_model::{Axis, Element, Grid, GridLine, GridSource, Id, Kind};
use rustc_hash::FxHashSet;

use crate::read::Model;

/// Metres. Axes closer than this are one line.
const SAME_AXIS: f64 = 0.02;
/// Metres. Columns or walls closer than this to one line are on it.
const IN_LINE: f64 = 0.15;
/// Metres between lines that are inferred.
const NARROWEST_BAY: f64 = 2.0;
/// The sine of the largest angle at which something is still square to the frame.
const SQUARE: f64 = 0.005;

/// A line's position, and what the file calls it.
type Line = (f64, String);

pub fn find(model: &Model) -> Grid {
    let elements: Vec<&Element> =
        model.pieces.iter().filter(|piece| piece.void.is_none()).map(|piece| &piece.element).collect();
    let around =
        |keep: &dyn Fn(Kind) -> bool| Aabb::around(elements.iter().filter(|e| keep(e.kind)).map(|e| e.bounds)).plan();
    let extents = [around(&|kind| matches!(kind, Kind::Wall | Kind::Column | Kind::Beam)), around(&|_| true)];
    let extent = extents.into_iter().find(|extent| !extent.is_empty()).unwrap_or(Rect::of([DVec2::ZERO]));
    let is_grid = |lines: &[Vec<Line>; 2]| lines.iter().all(|lines| lines.len() >= 2);
    let covers = |lines: &[Vec<Line>; 2]| {
        let reach = |lines: &[Line]| lines[lines.len() - 1].0 - lines[0].0;
        Axis::BOTH.iter().all(|&axis| reach(&lines[axis as usize]) >= 0.6 * axis.of(extent.size()))
    };
    let drawn = Axis::BOTH.map(|axis| from_axes(model, axis));
    let columns = Axis::BOTH.map(|axis| from_columns(&elements, axis));
    let walls = Axis::BOTH.map(|axis| from_walls(&elements, axis));
    let (source, lines) = if is_grid(&drawn) {
        (GridSource::IfcGrid, drawn)
    } else if is_grid(&columns) && covers(&columns) {
        (GridSource::Columns, columns)
    } else if walls.iter().any(|lines| lines.len() >= 2) {
        (GridSource::Walls, walls)
    } else {
        (GridSource::Extent, [Vec::new(), Vec::new()])
    };
    let [x, y] = lines;
    let mut taken = FxHashSet::default();
    let [x, y] = [(Axis::X, x), (Axis::Y, y)].map(|(axis, lines)| usable(lines, axis, extent));
    let tags = [&x, &y].map(|lines| lines.iter().map(|line| tag(&line.1, &mut taken)).collect::<Vec<_>>());
    let [x_tags, y_tags] = tags;
    let x = named(&x, x_tags, letters, &mut taken);
    let y = named(&y, y_tags, |n| (n + 1).to_string(), &mut taken);
    Grid { x, y, rotation: model.frame.rotation, source }
}

/// The lines that a building file can hold, or else the two ends of the extent.
fn usable(mut lines: Vec<Line>, axis: Axis, extent: Rect) -> Vec<Line> {
    let furthest = limits::LENGTH / 2.0;
    lines.retain(|line| line.0.abs() < furthest);
    lines.truncate(limits::COUNT);
    if lines.len() < 2 {
        let start = axis.of(extent.min).clamp(-furthest, furthest - 1.0);
        lines = [start, axis.of(extent.max).clamp(start + 0.1, furthest)].map(|at| (at, String::new())).into();
    }
    lines
}

fn from_axes(model: &Model, axis: Axis) -> Vec<Line> {
    let square = model.setting.axes.iter().filter(|found| axis.of(found.line.direction()).abs() < SQUARE);
    let mut lines: Vec<Line> = square.map(|found| (axis.of(found.line.middle()), found.tag.clone())).collect();
    lines.sort_by(|a, b| a.0.total_cmp(&b.0));
    lines.dedup_by(|later, earlier| later.0 - earlier.0 < SAME_AXIS);
    lines
}

fn from_columns(elements: &[&Element], axis: Axis) -> Vec<Line> {
    let columns = elements.iter().filter(|element| element.kind == Kind::Column && element.bounds.size().z > 1.0);
    let weighed = |column: &&Element| (axis.of(column.bounds.centre().truncate()), column.bounds.size().z);
    strongest(columns.map(weighed).collect())
}

fn from_walls(elements: &[&Element], axis: Axis) -> Vec<Line> {
    let weighed = |element: &&Element| {
        let wall = element.wall().filter(|wall| axis.of(wall.line.direction()).abs() < SQUARE)?;
        Some((axis.of(wall.line.middle()), wall.line.length() * element.bounds.size().z * wall.thickness.sqrt()))
    };
    strongest(elements.iter().filter_map(weighed).collect())
}

/// From positions and their weights: the outermost rows that matter, then the heaviest that keep their distance.
fn strongest(mut things: Vec<(f64, f64)>) -> Vec<Line> {
    things.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rows: Vec<(f64, f64)> = Vec::new();
    let mut rest = things.as_slice();
    while let Some(first) = rest.first() {
        let (row, later) = rest.split_at(rest.partition_point(|thing| thing.0 <= first.0 + IN_LINE));
        let heaviest = row.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(first);
        rows.push((heaviest.0, row.iter().map(|thing| thing.1).sum()));
        rest = later;
    }
    let most = rows.iter().map(|row| row.1).fold(0.0, f64::max);
    let mut major = rows.iter().copied().filter(|row| row.1 >= 0.3 * most);
    let outermost = [major.next(), major.next_back()];
    rows.retain(|row| row.1 >= 0.08 * most);
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut lines: Vec<f64> = Vec::new();
    for (at, _) in outermost.into_iter().flatten().chain(rows) {
        if lines.iter().all(|line| (line - at).abs() >= NARROWEST_BAY) {
            lines.push(at);
        }
    }
    lines.sort_by(f64::total_cmp);
    lines.into_iter().map(|at| ((at * 1e3).round() / 1e3, String::new())).collect()
}

/// A file's own name for a line, made legal and unique.
fn tag(given: &str, taken: &mut FxHashSet<Id>) -> Option<Id> {
    let legal = given.chars().take(20).filter_map(|c| match c {
        '/' | '+' | '-' | '−' | '–' => Some('_'),
        _ => (!c.is_whitespace() && !c.is_control()).then_some(c),
    });
    let tag = Some(legal.collect::<String>()).filter(|tag| !tag.is_empty())?;
    std::iter::once(tag.clone())
        .chain((2..).map(|n| format!("{tag}.{n}")))
        .map(Id::from)
        .find(|id| taken.insert(id.clone()))
}

fn named(
    lines: &[Line],
    tags: Vec<Option<Id>>,
    series: fn(usize) -> String,
    taken: &mut FxHashSet<Id>,
) -> Vec<GridLine> {
    let mut spare = (0..).map(series).map(Id::from).filter(|id| taken.insert(id.clone()));
    let line = |(line, tag): (&Line, Option<Id>)| {
        Some(GridLine { name: tag.or_else(|| spare.next())?, at: (line.0 * 1e4).round() / 1e4 + 0.0 })
    };
    lines.iter().zip(tags).filter_map(line).collect()
}

/// A, B, … Z, AA, AB, …
fn letters(n: usize) -> String {
    let last = char::from(b'A' + (n % 26) as u8);
    if n < 26 { last.into() } else { format!("{}{last}", letters(n / 26 - 1)) }
}
