//! Whether each opening fits its wall, and where one that does not could slide to.

use modeller_geometry::{DVec3, Prism, Segment};
use modeller_language::Entity;
use modeller_model::{Code, Finding, Id, Kind, metres, rounded};
use rayon::prelude::*;
use serde_json::Value;

use super::Spot;
use super::host::TOUCHING;
use super::place::{about, axis_of, wall_name};
use crate::carve::{bounds_of, extent, gaps, shaft, within};
use crate::cover::{Cover, Hold, Overhead};
use crate::fault::{Fault, Repair};
use crate::index::Index;
use crate::layout::shadow;
use crate::maker::Item;
use crate::outline::{FLUSH, MEET, are_parallel};
use crate::storey::{BATCH, Context};
use crate::structure::Structure;
use crate::wall::Walls;

/// Metres to either side in which a free place is looked for.
const SEARCH: f64 = 15.0;

/// Only this many openings on a storey are offered a place to slide to, since each search reads its neighbours.
const MOST_REPAIRS: usize = 500;

/// The openings that are inside their walls. One that is obstructed or overlapped is still made.
pub fn fitting<'s, 'a>(
    context: Context<'a>,
    walls: &Walls,
    structure: &Structure<'_>,
    spots: &'s [Spot<'a>],
    faults: &mut Vec<Fault>,
) -> Vec<&'s Spot<'a>> {
    let fitter = Fitter { context, walls, structure };
    let judged: Vec<Option<Finding>> = spots.par_iter().with_min_len(BATCH).map(|spot| fitter.misfit(spot)).collect();
    let is_inside = |i: &usize| judged[*i].as_ref().is_none_or(|finding| finding.code != Code::OpeningOutsideWall);
    let inside: Vec<&Spot<'a>> = (0..spots.len()).filter(is_inside).map(|i| &spots[i]).collect();
    let overlapping = overlaps(&inside);
    let mut index = None;
    let misfits = spots.iter().zip(judged).filter_map(|(spot, finding)| Some((spot, finding?)));
    for (count, (spot, finding)) in misfits.chain(overlapping).enumerate() {
        let index = index.get_or_insert_with(|| Index::new(inside.iter().map(|spot| plan(spot).bounds())));
        let others = || {
            index
                .near(plan(spot).bounds().grown(SEARCH))
                .into_iter()
                .map(|i| inside[i])
                .filter(|other| !std::ptr::eq(*other, spot))
        };
        let repairs = if count < MOST_REPAIRS { fitter.repairs(spot, others()) } else { Vec::new() };
        let listed = spot.number.filter(|_| spot.aperture.at.len() > 1 && finding.ids.len() == 1);
        let finding = finding.instance(listed.map(|number| number.to_string()).unwrap_or_default());
        faults.push(Fault { finding: finding.at(fitter.middle(spot)).into(), repairs });
    }
    inside
}

/// Jamb to jamb.
fn plan(spot: &Spot<'_>) -> Segment {
    spot.edge.on(spot.host.1, spot.span())
}

fn shared([a, b]: [f64; 2], [c, d]: [f64; 2]) -> f64 {
    b.min(d) - a.max(c)
}

fn pair(a: &Item, b: &Item) -> Vec<Id> {
    let mut ids = vec![a.id.clone(), b.id.clone()];
    ids.sort();
    ids.dedup();
    ids
}

/// The stretch of `spot`'s edge that another opening takes, if they are in one wall and at one height.
fn taken_by(spot: &Spot<'_>, other: &Spot<'_>) -> Option<[f64; 2]> {
    let (wall, theirs) = (spot.host.1, plan(other));
    let is_in_wall = are_parallel(wall.line.direction(), theirs.direction())
        && wall.line.aside(theirs.from).abs() < wall.thickness / 2.0;
    (is_in_wall && shared(spot.edge.heights, other.edge.heights) > FLUSH)
        .then(|| extent([theirs.from, theirs.to].map(|end| spot.edge.line.along(end))))
}

/// Sweeps along each wall. Of two that overlap, the later in the file is at fault.
fn overlaps<'s, 'a>(spots: &[&'s Spot<'a>]) -> Vec<(&'s Spot<'a>, Finding)> {
    let on_wall = |(i, spot): (usize, &&Spot<'_>)| {
        let Segment { from, to } = plan(spot);
        let walls = spot.edge.in_line(spot.host.1, spot.span());
        Vec::from_iter(walls.map(|(wall, run)| (wall, extent([from, to].map(|end| run.line.along(end))), i)))
    };
    let mut order: Vec<(usize, [f64; 2], usize)> =
        spots.par_iter().enumerate().with_min_len(BATCH).flat_map_iter(on_wall).collect();
    order.sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
    let mut pairs = Vec::new();
    for wall in order.chunk_by(|a, b| a.0 == b.0) {
        let mut open: Vec<([f64; 2], usize)> = Vec::new();
        for &(_, span, i) in wall {
            open.retain(|other| other.0[1] - span[0] > FLUSH);
            match open.iter_mut().find(|other| shared(spots[i].edge.heights, spots[other.1].edge.heights) > FLUSH) {
                Some(other) => {
                    pairs.push(([i.max(other.1), i.min(other.1)], shared(span, other.0)));
                    // Keeping only the one that reaches further stops a heap of openings from costing its square.
                    if span[1] > other.0[1] {
                        *other = (span, i);
                    }
                }
                None => open.push((span, i)),
            }
        }
    }
    pairs.sort_by_key(|pair| pair.0);
    pairs.dedup_by_key(|pair| pair.0);
    let finding = |([late, early], by): ([usize; 2], f64)| {
        let (spot, other) = (spots[late], spots[early].item);
        let what =
            if other.id == spot.item.id { "itself".into() } else { format!("{} `{}`", other.entity.name(), other.id) };
        let message = format!("overlaps {what} by {}", metres(by));
        let hint = "give each its own `at`; an opening with no `at` is in the middle of its wall";
        (
            spot,
            about(spot.item, Code::OpeningOverlap, message, hint)
                .ids(pair(spot.item, other))
                .field("at")
                .measured(by, 0.0),
        )
    };
    pairs.into_iter().map(finding).collect()
}

struct Fitter<'f, 'a> {
    context: Context<'a>,
    walls: &'f Walls,
    structure: &'f Structure<'f>,
}

impl<'f, 'a: 'f> Fitter<'f, 'a> {
    fn middle(&self, spot: &Spot<'_>) -> DVec3 {
        spot.centre().extend(self.context.maker.floor() + spot.aperture.sill + spot.aperture.height / 2.0)
    }

    fn misfit(&self, spot: &Spot<'a>) -> Option<Finding> {
        self.too_long(spot).or_else(|| self.too_tall(spot)).or_else(|| self.obstructed(spot))
    }

    /// The stretches of `span` that have no wall, or are past the walls at the edge's ends.
    fn unwalled(&self, spot: &Spot<'a>, span: [f64; 2]) -> Vec<[f64; 2]> {
        let walled = spot.edge.in_line(spot.host.1, span).map(|(_, run)| {
            let [from, to] = extent(run.outline.iter().flatten().map(|&point| spot.edge.line.along(point)));
            [from.max(spot.clear[0]), to.min(spot.clear[1])]
        });
        // A wall that meets this one may take the joint for itself.
        let joints = spot
            .edge
            .crossing(spot.host.1, span)
            .map(|(_, [from, to])| [from.max(spot.clear[0]), to.min(spot.clear[1])]);
        let missing = gaps(span, walled.filter(|[from, to]| from < to), FLUSH);
        if missing.is_empty() {
            return missing;
        }
        let joints: Vec<[f64; 2]> = joints.filter(|[from, to]| from < to).collect();
        missing.into_iter().flat_map(|span| gaps(span, joints.iter().copied(), FLUSH)).collect()
    }

    fn too_long(&self, spot: &Spot<'a>) -> Option<Finding> {
        let ([start, end], width, span) = (spot.clear, spot.aperture.width, spot.span());
        let missing: f64 = self.unwalled(spot, span).iter().map(|[from, to]| to - from).sum();
        let past = missing.max(start - span[0]).max(span[1] - end);
        if past <= FLUSH {
            return None;
        }
        let (wall, room) = (wall_name(spot.aperture.host), (end - start).max(0.0));
        let (message, hint) = if width > room + FLUSH {
            let unit =
                if width > 100.0 { "; a plain number is in metres, so write millimetres as \"900mm\"" } else { "" };
            let message =
                format!("is {} wide, and {wall} has {} between the walls at its ends", metres(width), metres(room));
            (message, format!("set `width` to {} or less{unit}", metres(room)))
        } else if spot.aperture.count > 1 || spot.aperture.per_bay {
            (format!("runs {} past the end of {wall}", metres(past)), "reduce `count` or `width`".to_owned())
        } else {
            let [least, most] = [start + width / 2.0, end - width / 2.0].map(metres);
            (
                format!("runs {} past the end of {wall}", metres(past)),
                format!("put its centre between {least} and {most} along the wall"),
            )
        };
        Some(about(spot.item, Code::OpeningOutsideWall, message, hint).field("at").measured(past, 0.0))
    }

    /// The heights above the floor between which there is wall all along a stretch.
    fn heights(&self, spot: &Spot<'a>, span: [f64; 2]) -> [f64; 2] {
        let (host, floor) = (spot.host.1, self.context.maker.floor());
        let bodies =
            spot.edge.in_line(host, span).map(|wall| wall.0).filter(|&wall| wall != spot.host.0).chain([spot.host.0]);
        let (ring, covers) = (spot.edge.on(host, span).thickened(host.thickness), &self.context.setting.covers);
        if host.height.is_none() && covers.splits_over(&ring).next().is_some() {
            // The split level's wall carries on where this one stops.
            let hold = |cover: &Cover| {
                if matches!(cover.kind, Overhead::Split(_)) { Hold::Passes } else { cover.holds_wall() }
            };
            return [host.z, covers.soffit(&ring, [floor, self.context.maker.top()], hold) - floor];
        }
        let pieces =
            shaft(&ring).map_or_else(Vec::new, |shaft| within(bodies.flat_map(|wall| &self.walls.0[wall]), &shaft));
        let tops = pieces.iter().flat_map(|piece: &Prism| piece.ring.iter().map(|&point| piece.top.at(point)));
        [host.z, tops.reduce(f64::min).map_or(f64::INFINITY, |top| top - floor)]
    }

    fn too_tall(&self, spot: &Spot<'a>) -> Option<Finding> {
        let ([bottom, top], [sill, head]) = (self.heights(spot, spot.span()), spot.edge.heights);
        let wall = || wall_name(spot.aperture.host);
        let finding = if head > top + FLUSH {
            let message = format!("has its head at {}, and {} is {} high there", metres(head), wall(), metres(top));
            about(
                spot.item,
                Code::OpeningOutsideWall,
                message,
                format!("lower `sill` or reduce `height` by {}", metres(head - top)),
            )
            .measured(head, top)
        } else if sill < bottom - FLUSH {
            let message = format!("has its sill at {}, and {} starts at {}", metres(sill), wall(), metres(bottom));
            about(spot.item, Code::OpeningOutsideWall, message, format!("raise `sill` to {}", metres(bottom)))
                .measured(sill, bottom)
        } else {
            return None;
        };
        Some(finding.field("sill"))
    }

    /// The walls and columns in a stretch of the wall, each with its kind and the stretch that it takes.
    fn obstacles(&self, spot: &Spot<'a>, span: [f64; 2]) -> impl Iterator<Item = (&'f Item, Kind, [f64; 2])> {
        let (host, edge, Context { maker, plan, .. }) = (spot.host.1, spot.edge, self.context);
        let band = edge.on(host, span).thickened(host.thickness + 2.0 * TOUCHING);
        let reaches = move |axis: [DVec3; 2]| shared(edge.heights, axis.map(|end| end.z - maker.floor())) > FLUSH;
        let columns = self
            .structure
            .near(bounds_of(&band))
            .filter(move |stick| stick.kind == Kind::Column && reaches(stick.axis));
        let columns = columns.filter_map(move |column| {
            Some((
                column.item,
                Kind::Column,
                shadow(column.body.iter().map(|piece| &piece.ring[..]), edge.line, &band)?,
            ))
        });
        edge.crossing(host, span).map(move |(run, span)| (plan.item_of(run), Kind::Wall, span)).chain(columns)
    }

    fn obstructed(&self, spot: &Spot<'a>) -> Option<Finding> {
        let span = spot.span();
        let obstacles = self.obstacles(spot, span).map(|(item, kind, taken)| (item, kind, shared(span, taken)));
        let (other, kind, by) = obstacles.filter(|obstacle| obstacle.2 > FLUSH).max_by(|a, b| a.2.total_cmp(&b.2))?;
        let what = match &*other.entity {
            Entity::Wall(_) | Entity::Curtain(_) | Entity::Column(_) => {
                format!("{} `{}`", other.entity.name(), other.id)
            }
            _ => format!("a {} of `{}`", kind.name(), other.id),
        };
        let message = format!("has {what} standing in {} of its width", metres(by));
        let hint = format!("move it along the wall with `at`, reduce `width`, or move `{}`", other.id);
        Some(
            about(spot.item, Code::OpeningObstructed, message, hint)
                .ids(pair(spot.item, other))
                .field("at")
                .measured(by, 0.0),
        )
    }

    /// The least slide along the wall, and up or down it, that makes the opening fit.
    fn repairs<'s>(&self, spot: &Spot<'a>, others: impl Iterator<Item = &'s Spot<'s>>) -> Vec<Repair> {
        let (width, [sill, head]) = (spot.aperture.width, spot.edge.heights);
        let from = spot.along.min(spot.clear[1]).max(spot.clear[0]);
        let [bottom, top] = self.heights(spot, [from - width / 2.0, from + width / 2.0]);
        let lift = (top - head).min(0.0) + (bottom - sill).max(0.0);
        let mut moved = *spot;
        moved.edge.heights = [sill + lift, head + lift];
        let window = [(from - width - SEARCH).max(spot.clear[0]), (from + width + SEARCH).min(spot.clear[1])];
        if window[1] - window[0] < width - FLUSH || sill + lift < bottom.max(0.0) - FLUSH {
            return Vec::new();
        }
        let taken = self
            .obstacles(&moved, window)
            .map(|obstacle| obstacle.2)
            .chain(others.filter_map(|other| taken_by(&moved, other)));
        let free = gaps(window, taken.chain(self.unwalled(&moved, window)), width - FLUSH).into_iter();
        let places = free.map(|[start, end]| spot.along.min(end - width / 2.0).max(start + width / 2.0));
        let fits = |&along: &f64| self.misfit(&Spot { along, ..moved }).is_none();
        let Some(along) = places.filter(fits).min_by(|a, b| (a - spot.along).abs().total_cmp(&(b - spot.along).abs()))
        else {
            return Vec::new();
        };
        let mut repairs = if lift == 0.0 { Vec::new() } else { lifted(spot, lift) };
        if (along - spot.along).abs() > FLUSH / 2.0 {
            if spot.aperture.count > 1 || spot.aperture.per_bay {
                return Vec::new();
            }
            repairs.push(Repair { field: "at", item: spot.number, value: self.position(spot, along) });
        }
        repairs
    }

    /// A place as `at` gives it. A grid reference stays one, since it also chooses the edge.
    fn position(&self, spot: &Spot<'_>, along: f64) -> Value {
        let axis = axis_of(spot.edge.line);
        let coordinate = axis.of(spot.edge.line.at(along));
        let is_on_grid = spot.aperture.at[spot.number.unwrap_or(0)].is_on_grid();
        match self.context.maker.document.grid().nearest(axis, coordinate).filter(|_| is_on_grid) {
            Some(line) if (coordinate - line.at).abs() < MEET / 100.0 => line.name.as_str().into(),
            Some(line) => format!("{}{:+}", line.name, rounded(coordinate - line.at)).into(),
            None => rounded(along).into(),
        }
    }
}

/// Sets whichever of `sill` and `head` the line gives.
fn lifted(spot: &Spot<'_>, by: f64) -> Vec<Repair> {
    let (sill, head) = match &*spot.item.entity {
        Entity::Door(door) => (Some(0.0), door.head),
        Entity::Window(window) => (window.sill, window.head),
        Entity::Opening(opening) => (Some(0.0), opening.head),
        _ => (None, None),
    };
    let fields = [("sill", sill.is_some() || head.is_none()), ("head", head.is_some())];
    let given = fields.into_iter().zip(spot.edge.heights).filter(|((_, is_given), _)| *is_given);
    given.map(|((field, _), height)| Repair::set(field, rounded(height + by))).collect()
}
