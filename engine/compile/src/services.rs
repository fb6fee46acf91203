//! Ducts, pipes and equipment markers.

use modeller_geometry::{Aabb, DVec2, DVec3, Prism, Segment, Slope, clip_ring};
use modeller_language::{Duct, Marker, Pipe, Point, Profile};
use modeller_model::{Code, Detail, Element, Finding, Kind, Run};

use crate::carve::{between, carve_in_turn};
use crate::fault::Fault;
use crate::maker::{Item, Maker};
use crate::outline::MEET;
use crate::profile::Section;

/// Metres from a marker to the sides of the space that it stands for.
const MARKER_REACH: f64 = 0.1;

pub fn duct(maker: Maker<'_>, item: &Item, duct: &Duct) -> Result<Option<Element>, Fault> {
    let section = Section::new(Profile::Rectangle, duct.size.into());
    Ok(run(maker, item, Kind::Duct, path(maker, item, &duct.path, &duct.z)?, section, duct.system.as_deref()))
}

pub fn pipe(maker: Maker<'_>, item: &Item, pipe: &Pipe) -> Result<Option<Element>, Fault> {
    let section = Section::new(Profile::Round, DVec2::splat(pipe.diameter));
    Ok(run(maker, item, Kind::Pipe, path(maker, item, &pipe.path, &pipe.z)?, section, pipe.system.as_deref()))
}

pub fn marker(maker: Maker<'_>, item: &Item, marker: &Marker) -> Element {
    let at = maker.point(&marker.at).extend(maker.floor() + marker.z);
    let detail = Detail::Marker(Box::new(modeller_model::Marker { at, kind: marker.kind.clone().unwrap_or_default() }));
    maker.space((maker.id(item), item), Kind::Marker, Aabb::of([at]).grown(MARKER_REACH), detail)
}

fn path(maker: Maker<'_>, item: &Item, points: &[Point], heights: &[f64]) -> Result<Vec<DVec3>, Fault> {
    let mut path: Vec<DVec3> = points
        .iter()
        .zip(heights.iter().cycle())
        .map(|(point, z)| maker.point(point).extend(maker.floor() + z))
        .collect();
    path.dedup_by(|next, last| next.distance(*last) <= 2.0 * MEET);
    if path.len() > 1 {
        return Ok(path);
    }
    let message = format!("{} `{}` has no length: all its points are one", item.entity.name(), item.id);
    Err(Finding::new(Code::BadValue, &item.id, message, "give two different points, or two heights in `z`")
        .field("path")
        .into())
}

fn run(
    maker: Maker<'_>,
    item: &Item,
    kind: Kind,
    path: Vec<DVec3>,
    section: Section,
    system: Option<&str>,
) -> Option<Element> {
    let pieces: Vec<[DVec3; 2]> = path.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    let neighbours =
        |i: usize| [i.checked_sub(1), Some(i + 1)].map(|i| i.and_then(|i| pieces.get(i)).map(|&piece| heading(piece)));
    let (risers, others): (Vec<usize>, Vec<usize>) = (0..pieces.len()).partition(|&i| heading(pieces[i]).is_none());
    let risers = risers.into_iter().map(|i| riser(pieces[i], neighbours(i), section));
    let bodies: Vec<Vec<Prism>> =
        risers.chain(others.into_iter().map(|i| length(pieces[i], neighbours(i), section))).collect();
    let part = maker.body(carve_in_turn(&bodies, &[]).concat(), maker.material(None, "metal"));
    let detail = Detail::Run(Box::new(Run { path, size: section.size, system: system.unwrap_or_default().to_owned() }));
    maker.element((maker.id(item), item), kind, [part], detail)
}

/// The way that a piece runs in plan. A riser has none.
type Heading = Option<DVec2>;

fn heading([from, to]: [DVec3; 2]) -> Heading {
    let step = (to - from).truncate();
    (step.length() > MEET).then(|| step.normalize())
}

/// It runs on past each end that turns, to close the bend.
fn riser(ends: [DVec3; 2], neighbours: [Option<Heading>; 2], section: Section) -> Vec<Prism> {
    let across = neighbours.into_iter().flatten().flatten().next().map_or(DVec2::X, DVec2::perp);
    let beyond = |end: usize| {
        neighbours[end].flatten().map_or(0.0, |_| (section.size.y / 2.0).copysign(ends[end].z - ends[1 - end].z))
    };
    let [from, to] = [0, 1].map(|end| ends[end].z + beyond(end));
    section
        .rings(ends[0].truncate(), across)
        .iter()
        .filter_map(|ring| Prism::upright(ring, from.min(to), from.max(to)))
        .collect()
}

/// A piece that is not plumb, mitred to its neighbours unless they double back.
fn length(ends: [DVec3; 2], neighbours: [Option<Heading>; 2], section: Section) -> Vec<Prism> {
    let line = Segment::new(ends[0].truncate(), ends[1].truncate());
    let mitres = neighbours.map(|other| other.flatten().filter(|other| other.dot(line.direction()) > -0.6));
    let (step, rise) = ((ends[1] - ends[0]) / line.length(), ends[1].z - ends[0].z);
    // A steep piece is thick in plan, so it is lengthened, and then cut level.
    let is_steep = rise.abs() > line.length();
    let beyond =
        mitres.map(|mitre| if is_steep { section.size.y / 2.0 } else { mitre.map_or(0.0, |_| section.size.x) });
    let limits = [ends[0].z.min(ends[1].z) - section.size.y / 2.0, ends[0].z.max(ends[1].z) + section.size.y / 2.0]
        .map(Slope::level);
    let mut body = Vec::new();
    for prism in section.swept([ends[0] - step * beyond[0], ends[1] + step * beyond[1]]) {
        let mut ring = prism.ring.to_vec();
        for (mitre, (corner, inward)) in mitres.into_iter().zip([(line.from, 1.0), (line.to, -1.0)]) {
            if let Some(other) = mitre.filter(|_| !is_steep) {
                ring = clip_ring(&ring, |point| inward * (other + line.direction()).dot(point - corner));
            }
        }
        between(&ring, [prism.bottom, limits[0]], [prism.top, limits[1]], &mut body);
    }
    body
}
