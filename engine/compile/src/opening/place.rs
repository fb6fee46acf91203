//! Turns an item's `at`, `count` and `per_bay` into places along its host's edge.

use modeller_geometry::Segment;
use modeller_language::{Aperture, Host, Position};
use modeller_model::{Axis, Code, Finding, Grid, metres};

use super::Spot;
use super::host::{Edge, edges};
use crate::budget::too_many;
use crate::fault::Fault;
use crate::maker::Item;
use crate::outline::{FLUSH, chosen, outward};
use crate::storey::Context;

/// Openings that one line may make on a storey.
const MOST_OPENINGS: usize = 100_000;

/// Metres. A grid line nearer than this to an edge's end makes no bay of its own.
const SMALLEST_BAY: f64 = 0.5;

/// The wall as a message names it.
pub fn wall_name(host: Host<'_>) -> String {
    match host {
        Host::Room(id, side) | Host::Footprint(id, side) => format!("the {} wall of `{id}`", side.name()),
        Host::Between(a, b) => format!("the wall between `{a}` and `{b}`"),
        Host::Wall(id) => format!("wall `{id}`"),
    }
}

/// A finding whose message starts with the item's name.
pub fn about(item: &Item, code: Code, message: impl std::fmt::Display, hint: impl Into<String>) -> Finding {
    Finding::new(code, &item.id, format!("{} `{}` {message}", item.entity.name(), item.id), hint)
}

/// Empty if the host is left out.
pub fn spots<'a>(context: Context<'a>, item: &'a Item, aperture: Aperture<'a>) -> Result<Vec<Spot<'a>>, Fault> {
    let (maker, plan) = (context.maker, context.plan);
    let Some(edges) = edges(plan, aperture.host, aperture.at) else { return Ok(Vec::new()) };
    let wall = if let Host::Wall(id) = aperture.host { plan.place(id) } else { None };
    let mut spots = Vec::new();
    for at in aperture.at {
        let declared = chosen(&edges, Some((at, maker.lines()))).ok_or_else(|| not_adjacent(item, aperture.host))?;
        let line = if wall.is_some() { declared } else { at.oriented(declared) };
        let edge = Edge { layout: &plan.layout, line, wall, heights: [aperture.sill, aperture.sill + aperture.height] };
        for rough in places(context, item, aperture, at, line)? {
            let Some(host) = edge.wall_at(rough) else {
                let hint = "choose another `side` or `at`, or take the neighbour out of `open_to`";
                let message = format!("has no wall to stand in: {} is open there", wall_name(aperture.host));
                return Err(about(item, Code::OpeningOutsideWall, message, hint)
                    .field("side")
                    .at(line.at(rough).extend(maker.floor()))
                    .into());
            };
            let clear = spots
                .last()
                .filter(|last: &&Spot<'_>| last.host.0 == host.0 && last.edge.line == line)
                .map(|last| last.clear);
            let clear = clear.unwrap_or_else(|| edge.clear(host.1));
            let along = if at.is_centre() {
                rough
            } else {
                at.along(line, clear, aperture.width, maker.lines()).unwrap_or(rough)
            };
            spots.push(Spot {
                item,
                aperture,
                number: Some(spots.len()),
                edge,
                along,
                host,
                clear,
                inward: -outward(declared),
            });
        }
    }
    if let [only] = &mut spots[..] {
        only.number = only.number.filter(|_| aperture.per_bay);
    }
    Ok(spots)
}

fn not_adjacent(item: &Item, host: Host<'_>) -> Finding {
    let rooms = if let Host::Between(a, b) = host { format!("`{a}` and `{b}`") } else { wall_name(host) };
    let hint = "name two rooms that share a wall; rooms that are `open_to` each other have none, and need no door";
    about(item, Code::RoomsNotAdjacent, format!("is between {rooms}, which share no wall"), hint).field("between")
}

/// Metres along the edge to each centre, taking `start` and `end` from the edge's own ends.
fn places(
    context: Context<'_>,
    item: &Item,
    aperture: Aperture<'_>,
    at: &Position,
    edge: Segment,
) -> Result<Vec<f64>, Fault> {
    let (maker, count) = (context.maker, aperture.count as usize);
    if count == 1 && !aperture.per_bay {
        let along = at.along(edge, [0.0, edge.length()], aperture.width, maker.lines()).ok_or_else(|| {
            let message = format!("is placed by a grid line that runs along {}", wall_name(aperture.host));
            about(item, Code::OpeningOutsideWall, message, "name a line that crosses the wall").field("at")
        })?;
        return Ok(vec![along]);
    }
    let inner = if aperture.per_bay { crossings(maker.document.grid(), edge) } else { Vec::new() };
    let ends: Vec<f64> = [0.0].into_iter().chain(inner).chain([edge.length()]).collect();
    let total = count * (ends.len() - 1);
    if total > MOST_OPENINGS {
        let what = format!("{} `{}` makes", item.entity.name(), item.id);
        return Err(too_many(&item.id, &what, (total, "openings"), MOST_OPENINGS, "reduce `count`")
            .field("count")
            .into());
    }
    let (needed, shortest) =
        (aperture.width * count as f64, ends.windows(2).map(|bay| bay[1] - bay[0]).fold(f64::INFINITY, f64::min));
    if needed > shortest + FLUSH {
        let place = if aperture.per_bay { "the shortest bay of " } else { "" };
        let message = format!(
            "needs {} for {count}, and {place}{} is {} long",
            metres(needed),
            wall_name(aperture.host),
            metres(shortest)
        );
        let finding = about(item, Code::OpeningOutsideWall, message, "reduce `count` or `width`").field("count");
        return Err(finding.measured(needed, shortest).at(edge.middle().extend(maker.floor())).into());
    }
    let shares = |bay: &[f64]| {
        let (from, share) = (bay[0], (bay[1] - bay[0]) / count as f64);
        (0..count).map(move |i| from + share * (i as f64 + 0.5))
    };
    Ok(ends.windows(2).flat_map(shares).collect())
}

/// The axis that an edge runs most nearly along.
pub fn axis_of(edge: Segment) -> Axis {
    if edge.direction().x.abs() >= edge.direction().y.abs() { Axis::X } else { Axis::Y }
}

/// Metres along an edge to each grid line that divides it, in order.
fn crossings(grid: &Grid, edge: Segment) -> Vec<f64> {
    let (axis, length) = (axis_of(edge), edge.length());
    let (start, pace) = (axis.of(edge.from), axis.of(edge.direction()));
    let along = grid.lines(axis).iter().map(|line| (line.at - start) / pace);
    let mut crossings: Vec<f64> = along.filter(|along| (SMALLEST_BAY..length - SMALLEST_BAY).contains(along)).collect();
    crossings.sort_by(f64::total_cmp);
    crossings
}
