//! Shortest walks from level to level.

use std::collections::BTreeMap;

use crate::flood::Flood;
use crate::floor::{Access, Floor};
use crate::layout::{End, Layout};
use crate::navmesh::Spot;

/// Metres by which a way must be shorter for a level to be walked again.
const GAIN: f64 = 1e-3;

/// Where walks enter a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub access: Access,
    /// Metres already walked.
    pub distance: f64,
    /// The end of the flight that the walk came by.
    pub by: Option<End>,
}

/// The walks over one level from its starts.
pub struct Walks<'a> {
    floor: &'a Floor,
    pub flood: Flood<'a>,
    /// The start behind each of the flood's own.
    pub starts: Vec<Start>,
}

impl<'a> Walks<'a> {
    pub fn new(floor: &'a Floor, starts: &[Start], limit: f64) -> Self {
        let spots = |&start: &Start| floor.spots(start.access).into_iter().map(move |spot| (start, spot));
        let spots: Vec<(Start, Spot)> = starts.iter().flat_map(spots).collect();
        let stepped = spots.iter().map(|(start, spot)| (*spot, start.distance + spot.at.distance(start.access.at)));
        Self {
            floor,
            flood: Flood::new(&floor.mesh, stepped, limit),
            starts: spots.iter().map(|pair| pair.0).collect(),
        }
    }

    /// The shortest walk to `access`, and where it leaves the floor.
    pub fn to(&self, access: Access) -> Option<(f64, Spot)> {
        let walk = |spot: Spot| (self.flood.arrival(spot).distance + spot.at.distance(access.at), spot);
        self.floor
            .spots(access)
            .into_iter()
            .map(walk)
            .filter(|walk| walk.0.is_finite())
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Infinite where there is no walk.
    pub fn distances(&self, accesses: &[Access]) -> Vec<f64> {
        accesses.iter().map(|&access| self.to(access).map_or(f64::INFINITY, |walk| walk.0)).collect()
    }
}

/// Walks every level within `limit` metres of the origins, which each come with their level.
///
/// `walk` gets a level, its starts and the ends of its flights, and returns the distance to each
/// end. It is called again if a level gains a nearer start, and the last call stands.
pub fn spread(
    layout: &Layout,
    origins: &[(usize, Access)],
    limit: f64,
    mut walk: impl FnMut(usize, &[Start], &[Access]) -> Vec<f64>,
) {
    let mut arrivals: BTreeMap<End, f64> = BTreeMap::new();
    let mut walked: BTreeMap<End, f64> = BTreeMap::new();
    let mut waiting: BTreeMap<usize, f64> = origins.iter().map(|origin| (origin.0, 0.0)).collect();
    while let Some((&level, _)) = waiting.iter().min_by(|a, b| a.1.total_cmp(b.1)) {
        waiting.remove(&level);
        let ends = &layout.levels[level].ends;
        let accesses: Vec<Access> = ends.iter().map(|&end| layout.access(end)).collect();
        let own = origins.iter().filter(|origin| origin.0 == level).map(|&(_, access)| Start {
            access,
            distance: 0.0,
            by: None,
        });
        let arrived = ends
            .iter()
            .zip(&accesses)
            .filter_map(|(end, &access)| arrivals.get(end).map(|&distance| Start { access, distance, by: Some(*end) }));
        let distances = walk(level, &own.chain(arrived).collect::<Vec<_>>(), &accesses);
        walked.extend(ends.iter().copied().zip(distances.iter().copied()));
        for (end, distance) in ends.iter().zip(distances) {
            let (beyond, distance) = (end.other(), distance + layout.flights[end.flight].length);
            let beats = |known: &BTreeMap<End, f64>| distance < known.get(&beyond).unwrap_or(&limit) - GAIN;
            if beats(&arrivals) && beats(&walked) {
                arrivals.insert(beyond, distance);
                let nearest = waiting.entry(layout.level_of(beyond)).or_insert(distance);
                *nearest = nearest.min(distance);
            }
        }
    }
}
