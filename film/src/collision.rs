use modeller_geometry::DVec3;
use modeller_model::{Id, Kind, word};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::course::Phase;
use crate::plan::{Plan, Pose, tidy, tidy_point};
use crate::solids::stops_camera;

/// The camera passes through something solid.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Collision {
    /// The element.
    pub id: Id,
    pub kind: Kind,
    /// When and where the camera enters it.
    #[serde(serialize_with = "tidy")]
    pub time: f64,
    #[serde(serialize_with = "tidy_point")]
    pub at: DVec3,
    pub phase: Phase,
    /// The band that is being flown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub band: Option<Id>,
    pub message: String,
}

/// One for each time that the path goes into an element.
pub(crate) fn find(plan: &Plan, path: &[Pose]) -> Vec<Collision> {
    let solids = &plan.stage.solids;
    let along = |pair: &[Pose]| {
        let mut hits: Vec<_> = solids.all(pair[0].eye, pair[1].eye, stops_camera).collect();
        hits.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.element.cmp(&b.0.element)));
        hits
    };
    let mut collisions: Vec<Collision> = Vec::new();
    let mut last_touched: FxHashMap<u32, (f64, usize)> = FxHashMap::default();
    let mut metres = 0.0;
    for (pair, hits) in path.windows(2).zip(path.par_windows(2).with_min_len(256).map(along).collect::<Vec<_>>()) {
        metres += pair[0].eye.distance(pair[1].eye);
        for (facet, share) in hits {
            let (element, time) = (solids.element(facet), pair[0].time + share * (pair[1].time - pair[0].time));
            let leg = plan.leg(time);
            // A mesh is met at its surface alone, so coming out of it is not a second collision.
            let known = last_touched.get(&facet.element).filter(|known| metres - known.0 < 1.5).map(|known| known.1);
            last_touched.insert(facet.element, (metres, known.unwrap_or(collisions.len())));
            // The way to a band that starts inside something is that band's fault.
            if known.is_some_and(|known| leg.band.is_none() || collisions[known].band.is_some()) {
                continue;
            }
            let band = leg.band.map(|band| plan.film().bands[band].id.clone());
            let (what, why) = match &band {
                Some(band) => (format!("band `{band}`"), "move or shorten it"),
                None => (format!("the {}", word(&leg.phase)), "no doorway or stair leads round it"),
            };
            let message =
                format!("{what} passes through {} `{}` at {time:.1} s: {why}", element.kind.name(), element.id);
            let at = pair[0].eye.lerp(pair[1].eye, share);
            let collision =
                Collision { id: element.id.clone(), kind: element.kind, time, at, phase: leg.phase, band, message };
            match known {
                Some(known) => collisions[known] = collision,
                None => collisions.push(collision),
            }
        }
    }
    collisions.sort_by(|a, b| a.time.total_cmp(&b.time));
    collisions
}
