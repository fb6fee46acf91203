//! Builds each product's body: its items, where they stand, with its voids cut.
//!
//! An item is built once, however many products use it. Extrusions and cuts are worked in double
//! precision, and come out as closed surfaces whose triangles share their edges.

mod boolean;
mod facets;
mod finish;
mod item;
pub mod mend;
mod profile;
mod uses;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use finish::Finish;
use finish::Finishes;
use glam::DAffine3;
use itertools::Itertools;
use modeller_geometry::{Aabb, DVec3, Mesh};
use modeller_model::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use uses::{Rank, Shape, Walker};

use crate::Error;
use crate::lite::{Mesher, RecordId, Step, with_deep_stacks};
use crate::read::{Relations, pairs};

/// The most jobs that a thread takes at once, which bounds what its reader remembers.
const BATCH: usize = 256;

/// One item of a body.
#[derive(Clone)]
pub struct Item {
    pub mesh: Arc<Mesh>,
    /// From the mesh's coordinates to the file's, in metres. It may scale and mirror.
    pub placement: DAffine3,
    pub finish: Option<Arc<Finish>>,
}

/// What is wrong with a body, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Uncut,
    Incomplete,
    /// Its voids leave nothing of it.
    CutAway,
    /// Only a box or a zone round it could be built.
    Outline,
}

pub struct Body {
    /// Never empty.
    pub items: Vec<Item>,
    pub flaw: Option<Flaw>,
    rank: Rank,
}

impl Body {
    /// Whether its items are its material, and do not only show where it is.
    pub fn is_solid(&self) -> bool {
        self.flaw < Some(Flaw::CutAway)
    }
}

pub type Bodies = FxHashMap<RecordId, Body>;

/// A mesh, and what went wrong on the way to it.
struct Built {
    mesh: Mesh,
    flaw: Option<Flaw>,
}

/// The bodies of those of `products` that have one. Where a representation gives nothing, the next best is tried.
pub fn bodies(
    step: &Step,
    relations: &Relations,
    products: &[RecordId],
    progress: &dyn Progress,
) -> Result<Bodies, Error> {
    let bodies = with_deep_stacks(|| {
        let (finishes, walker) = rayon::join(|| Finishes::read(step), || Walker::new(step));
        let mut bodies = Bodies::default();
        let mut waiting: Vec<(RecordId, Option<Rank>)> = products.iter().map(|&product| (product, None)).collect();
        while !waiting.is_empty() {
            let shapes = each(step, &waiting, ("Placing elements", progress), |mesher, &(id, tried)| {
                Some((id, walker.shape(mesher, id, tried)?))
            });
            walker.check_count()?;
            let shapes: Vec<(RecordId, Shape)> = shapes.into_iter().flatten().collect();
            bodies.extend(built(step, relations, &finishes, &shapes, progress));
            waiting = shapes
                .iter()
                .filter(|(id, _)| !bodies.contains_key(id))
                .map(|(id, shape)| (*id, Some(shape.rank)))
                .collect();
        }
        cut_voids(step, relations, &mut bodies, progress);
        Ok(bodies)
    })?;
    if progress.is_cancelled() { Err(Error::Cancelled) } else { bodies }
}

fn built(
    step: &Step,
    relations: &Relations,
    finishes: &Finishes,
    shapes: &[(RecordId, Shape)],
    progress: &dyn Progress,
) -> Vec<(RecordId, Body)> {
    let distinct: Vec<RecordId> =
        shapes.iter().flat_map(|(_, shape)| &shape.uses).map(|used| used.item).sorted_unstable().dedup().collect();
    let meshes = each(step, &distinct, ("Building shapes", progress), |mesher, &id| {
        item::build(step, mesher, id).map(|built| (Arc::new(built.mesh), built.flaw))
    });
    let body = |&(product, ref shape): &(RecordId, Shape)| {
        let (mut items, mut flaw) =
            (Vec::new(), shape.flaw.max((shape.rank == Rank::Outline).then_some(Flaw::Outline)));
        let of_materials = finishes.of_materials(step, relations.material(product));
        for used in &shape.uses {
            let found = meshes[distinct.binary_search(&used.item).ok()?].as_ref();
            flaw = flaw.max(found.map_or(Some(Flaw::Incomplete), |found| found.1));
            if let Some((mesh, _)) = found.filter(|found| !found.0.triangles.is_empty()) {
                items.push(Item {
                    mesh: mesh.clone(),
                    placement: used.placement,
                    finish: finishes.of_use(used, &of_materials),
                });
            }
        }
        (!items.is_empty()).then_some((product, Body { items, flaw, rank: shape.rank }))
    };
    shapes.par_iter().filter_map(body).collect()
}

/// Does jobs in parallel. One that panics in a geometry library gives nothing, as do all once cancelled.
fn each<J: Sync, T: Send>(
    step: &Step,
    jobs: &[J],
    (stage, progress): (&str, &dyn Progress),
    work: impl Fn(&mut Mesher<'_>, &J) -> Option<T> + Sync,
) -> Vec<Option<T>> {
    let done = AtomicU64::new(0);
    let batch = |jobs_here: &[J]| -> Vec<Option<T>> {
        let mut mesher = Mesher::new(step);
        let attempt = |job: &J| match progress.is_cancelled() {
            true => None,
            false => catch_unwind(AssertUnwindSafe(|| work(&mut mesher, job))).ok().flatten(),
        };
        let results = jobs_here.iter().map(attempt).collect();
        let count = jobs_here.len() as u64;
        progress.advance(stage, done.fetch_add(count, Ordering::Relaxed) + count, jobs.len() as u64);
        results
    };
    jobs.par_chunks((jobs.len() / 256).clamp(1, BATCH)).with_max_len(1).flat_map_iter(batch).collect()
}

/// A void in an assembly is cut from each of its parts.
fn cut_voids(step: &Step, relations: &Relations, bodies: &mut Bodies, progress: &dyn Progress) {
    // A void with only a `Reference` shape is one that its host's body already lacks.
    let cuts = |(_, void): &(RecordId, RecordId)| bodies.get(void).is_some_and(|body| body.rank < Rank::Reference);
    let voids = pairs(step, "IfcRelVoidsElement", "RelatingBuildingElement", "RelatedOpeningElement")
        .filter(cuts)
        .into_group_map();
    let voids_of = |host: RecordId| -> Vec<RecordId> {
        relations.wholes(host).chain([host]).filter_map(|holder| voids.get(&holder)).flatten().copied().collect()
    };
    let hosts = bodies.keys().map(|&host| (host, voids_of(host)));
    let jobs: Vec<(RecordId, Vec<RecordId>)> = hosts.filter(|(_, voids)| !voids.is_empty()).collect();
    let cut = each(step, &jobs, ("Cutting openings", progress), |_, (host, voids)| {
        let cutters: Vec<&Item> = voids.iter().flat_map(|void| &bodies[void].items).collect();
        Some(bodies[host].items.iter().map(|item| item.less(&cutters)).unzip::<_, _, Vec<Item>, Vec<Option<Flaw>>>())
    });
    for ((host, _), cut) in jobs.iter().zip(cut) {
        let Some(body) = bodies.get_mut(host) else { continue };
        let (mut items, flaws) = cut.unwrap_or_else(|| (body.items.clone(), vec![Some(Flaw::Uncut)]));
        items.retain(|item| !item.mesh.triangles.is_empty());
        body.flaw = body.flaw.max(flaws.into_iter().flatten().max());
        match items.is_empty() {
            true => body.flaw = body.flaw.max(Some(Flaw::CutAway)),
            false => body.items = items,
        }
    }
}

impl Item {
    pub fn points(&self, onwards: DAffine3) -> impl Iterator<Item = DVec3> + Clone {
        let placement = onwards * self.placement;
        self.mesh.positions.iter().map(move |&point| placement.transform_point3(point))
    }

    fn less(&self, cutters: &[&Self]) -> (Self, Option<Flaw>) {
        let (inwards, bounds) = (self.placement.inverse(), self.mesh.bounds());
        let near = cutters.iter().filter(|cutter| Aabb::of(cutter.points(inwards)).meets(bounds));
        let cutters: Vec<Mesh> = near.map(|cutter| placed(&cutter.mesh, inwards * cutter.placement)).collect();
        if cutters.is_empty() {
            return (self.clone(), None);
        }
        let Built { mesh, flaw } = boolean::subtract(&self.mesh, cutters);
        (Self { mesh: Arc::new(mesh), ..self.clone() }, flaw)
    }
}

/// A mesh in other coordinates, still facing the same way.
pub fn placed(mesh: &Mesh, placement: DAffine3) -> Mesh {
    let is_mirrored = placement.matrix3.determinant() < 0.0;
    Mesh {
        positions: mesh.positions.iter().map(|&point| placement.transform_point3(point)).collect(),
        triangles: mesh.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect(),
    }
}
