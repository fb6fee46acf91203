//! Runs the stages, and remembers each one's input and result.

use std::sync::Arc;

use modeller_language::{Document, Entity, Entry, Level, Lines};
use modeller_model::{Building, Code, Element, Id, Project, Storey};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fault::{Fault, findings};
use crate::items::Items;
use crate::layout::{Layout, Sketch};
use crate::maker::Maker;
use crate::omit::Omitter;
use crate::plan::Plan;
use crate::rising::{Piercing, pierced};
use crate::shapes::Shapes;
use crate::shell::{Setting, Storeys, settings};
use crate::{budget, film, omit, site, storey};

/// Compiles documents, and is quick at one that is like the last. The result is always equal to a
/// new compiler's, and an element or storey that has not changed keeps its `Arc`.
#[derive(Default)]
pub struct Compiler {
    shapes: Shapes,
    last: Option<Run>,
    /// Elements made since the shapes were last swept.
    made: usize,
}

/// One compilation. The lists have an entry for each storey.
#[derive(Default)]
struct Run {
    context: Context,
    /// What `items` holds, unless the building was too large to have any.
    entries: Option<Arc<Vec<Entry>>>,
    items: Items,
    plans: Vec<Arc<Plan>>,
    settings: Vec<Arc<Setting>>,
    built: Vec<Built>,
    /// What is built, with the openings of higher storeys cut in it.
    finished: Vec<Arc<[Arc<Element>]>>,
}

/// What every stage may read from the document, apart from its own items.
#[derive(Default, PartialEq)]
struct Context {
    lines: Lines,
    levels: Vec<Level>,
    partition: f64,
    materials: Vec<(Id, Arc<Entity>)>,
    omitted: FxHashSet<Id>,
    /// Whether a line that may have made walls is left out.
    lacks_walls: bool,
}

#[derive(Clone)]
struct Built {
    elements: Arc<[Arc<Element>]>,
    faults: Arc<[Fault]>,
    piercings: Arc<[Piercing]>,
    omitted: Arc<[Id]>,
}

impl Compiler {
    pub fn compile(&mut self, document: &Document) -> Building {
        let last = self.last.take().unwrap_or_default();
        let is_on_same_grid = last.context.lines == *document.lines() && last.context.levels == document.storeys();
        let entries = last.entries.as_ref().filter(|_| is_on_same_grid);
        let (excess, items) = match entries.and_then(|entries| last.items.revised(entries, document.entries())) {
            Some(items) => (None, items),
            None => rayon::join(|| budget::excess(document), || Items::of(document, document.entries())),
        };
        let items = if excess.is_some() { Items::of(document, &[]) } else { items };
        let entries = excess.is_none().then(|| document.shared_entries());
        let mut faults = Vec::from_iter(excess);
        let mut left_out = document.left_out().to_vec();
        left_out.extend(faults.iter().map(|fault| fault.finding.entity.clone()));
        let run = Run { entries, ..Run::new(document, &self.shapes, items, &last) };
        let is_new = |&(i, built): &(usize, &Built)| {
            last.built.get(i).is_none_or(|old| !Arc::ptr_eq(&old.elements, &built.elements))
        };
        self.made += run.built.iter().enumerate().filter(is_new).map(|(_, built)| built.elements.len()).sum::<usize>();
        drop(last);

        // A line that is left out may be the one that would make the element.
        if left_out.is_empty() && !run.context.omitted.is_empty() {
            faults.extend(omit::strays(document, run.built.iter().flat_map(|built| built.omitted.iter())));
        }
        let datum = Level { id: Id::default(), name: String::new(), elevation: 0.0, height: 0.0 };
        let maker = Maker { document, shapes: &self.shapes, level: &datum };
        let (sections, site) = (film::sections(maker, &mut faults), site::lot(maker, &mut faults));
        let by_storey = (0..run.built.len())
            .map(|i| run.plans[i].faults.iter().chain(&run.settings[i].faults).chain(&*run.built[i].faults));
        let numbered = by_storey.enumerate().flat_map(|(storey, faults)| faults.map(move |fault| (storey, fault)));
        let mut findings =
            [document.findings().to_vec(), findings(document, faults.iter().map(|fault| (0, fault)).chain(numbered))]
                .concat();
        findings.sort_by_key(|finding| finding.line);
        let storey = |(level, elements): (&Level, &Arc<[Arc<Element>]>)| {
            let Level { id, name, elevation, height } = level.clone();
            Storey { id, name, elevation, height, elements: elements.clone() }
        };
        let project = document.project();
        let building = Building {
            project: Project {
                name: project.name.clone().unwrap_or_default(),
                north: project.north,
                units: project.units,
            },
            grid: document.grid().clone(),
            storeys: document.storeys().iter().zip(&run.finished).map(storey).collect(),
            films: film::films(maker),
            sections,
            site,
            not_checked: unbuilt(&findings).into_iter().collect(),
            findings,
            left_out,
        };
        if self.made > 2 * run.built.iter().map(|built| built.elements.len()).sum::<usize>() {
            self.shapes.sweep();
            self.made = 0;
        }
        self.last = Some(run);
        building
    }
}

/// A sentence that names what is read but cannot be built.
fn unbuilt(findings: &[modeller_model::Finding]) -> Option<String> {
    use Code::*;
    const NAMED: usize = 8;
    let codes = [BadOutline, FootprintsOverlap, RoomsOverlap, RoomUnbounded, OpeningOutsideWall, StairDoesNotFit];
    let mut seen = FxHashSet::default();
    let ids = findings.iter().filter(|finding| codes.contains(&finding.code)).map(|finding| &finding.entity);
    let names: Vec<String> = ids.filter(|id| seen.insert(*id)).map(|id| format!("`{id}`")).collect();
    let more = if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() };
    (!names.is_empty()).then(|| {
        format!(
            "What cannot be built as written, and what it hosts: {}{more}.",
            names[..names.len().min(NAMED)].join(", ")
        )
    })
}

impl Run {
    fn new(document: &Document, shapes: &Shapes, items: Items, last: &Self) -> Self {
        let mut run = Self { context: Context::of(document), items, ..Self::default() };
        let like = Some(last).filter(|last| last.context == run.context);
        let maker = |storey: usize| Maker { document, shapes, level: &document.storeys()[storey] };
        run.plans = run.plans(maker, like, &last.plans);
        let storeys = Storeys { document, shapes, plans: &run.plans, items: &run.items.shell };
        run.settings = run.settings(storeys, like);
        let build = |i: usize| {
            let is_same = |like: &&Self| {
                Arc::ptr_eq(&like.plans[i], &run.plans[i])
                    && Arc::ptr_eq(&like.settings[i], &run.settings[i])
                    && like.items.rest[i] == run.items.rest[i]
            };
            like.filter(is_same).map(|like| like.built[i].clone()).unwrap_or_else(|| {
                let mut omitter = Omitter { ids: &run.context.omitted, found: Vec::new() };
                let (elements, faults, piercings) =
                    storey::build(maker(i), &run.plans[i], &run.settings[i], &run.items.rest[i], &mut omitter);
                Built {
                    elements: kept(elements, last.built.get(i).map(|built| &built.elements)),
                    faults: faults.into(),
                    piercings: piercings.into(),
                    omitted: omitter.found.into(),
                }
            })
        };
        run.built = (0..run.plans.len()).into_par_iter().map(build).collect();
        let mut piercings = vec![Vec::new(); run.built.len()];
        run.built.iter().flat_map(|built| built.piercings.iter()).for_each(|it| piercings[it.through.storey].push(it));
        let finish = |(i, built): (usize, &Built)| match &piercings[i][..] {
            [] => built.elements.clone(),
            piercings => kept(pierced(maker(i), &built.elements, piercings), last.finished.get(i)),
        };
        run.finished = run.built.iter().enumerate().map(finish).collect();
        run
    }

    /// Storeys with equal sketches share a layout, with each other and with `earlier` plans.
    fn plans<'a>(
        &self,
        maker: impl Fn(usize) -> Maker<'a> + Sync,
        like: Option<&Self>,
        earlier: &[Arc<Plan>],
    ) -> Vec<Arc<Plan>> {
        let Items { plan: items, rising, .. } = &self.items;
        let same = |i: usize| {
            like.filter(|like| like.items.plan[i] == items[i] && like.items.rising[i] == rising[i])
                .map(|like| like.plans[i].clone())
        };
        let mut plans: Vec<Option<Arc<Plan>>> = (0..items.len()).map(same).collect();
        let changed: Vec<usize> = (0..items.len()).filter(|&i| plans[i].is_none()).collect();
        let sketched: Vec<(Plan, Sketch)> =
            changed.par_iter().map(|&i| Plan::sketch(maker(i), &items[i], &rising[i])).collect();
        let (mut distinct, mut waiting): (Vec<Sketch>, Vec<(Plan, usize)>) = Default::default();
        for (plan, sketch) in sketched {
            let known = distinct.iter().rposition(|other| *other == sketch);
            waiting.push((plan, known.unwrap_or(distinct.len())));
            distinct.extend(known.is_none().then_some(sketch));
        }
        let lay_out = |sketch: Sketch| {
            let known = earlier.iter().map(|plan| &plan.layout).find(|layout| layout.sketch == sketch);
            known.cloned().unwrap_or_else(|| Arc::new(Layout::new(sketch)))
        };
        let layouts: Vec<Arc<Layout>> = distinct.into_par_iter().map(lay_out).collect();
        for (i, (plan, layout)) in changed.into_iter().zip(waiting) {
            plans[i] = Some(Arc::new(plan.laid_out(maker(i), layouts[layout].clone(), self.context.lacks_walls)));
        }
        plans.into_iter().flatten().collect()
    }

    fn settings(&self, storeys: Storeys<'_>, like: Option<&Self>) -> Vec<Arc<Setting>> {
        let is_same = |like: &&Self| {
            like.plans.iter().zip(&self.plans).all(|(old, new)| Arc::ptr_eq(old, new))
                && (&like.items.shell, &like.items.reaches) == (&self.items.shell, &self.items.reaches)
        };
        like.filter(is_same).map(|like| like.settings.clone()).unwrap_or_else(|| {
            let keep = |(i, setting): (usize, Setting)| {
                like.map(|like| &like.settings[i])
                    .filter(|old| ***old == setting)
                    .cloned()
                    .unwrap_or_else(|| Arc::new(setting))
            };
            settings(storeys, &self.items.reaches).into_iter().enumerate().map(keep).collect()
        })
    }
}

/// The elements, with the `Arc` of each old one that is equal, and of the whole list if all are.
fn kept(mut elements: Vec<Arc<Element>>, old: Option<&Arc<[Arc<Element>]>>) -> Arc<[Arc<Element>]> {
    let Some(old) = old else { return elements.into() };
    let mut by_id: Option<FxHashMap<&Id, &Arc<Element>>> = None;
    for (i, element) in elements.iter_mut().enumerate() {
        let in_place = old.get(i).filter(|old| old.id == element.id);
        let namesake = in_place.or_else(|| {
            by_id.get_or_insert_with(|| old.iter().map(|old| (&old.id, old)).collect()).get(&element.id).copied()
        });
        if let Some(equal) = namesake.filter(|old| *old == element) {
            *element = equal.clone();
        }
    }
    let is_same =
        elements.len() == old.len() && elements.iter().zip(old.iter()).all(|(new, old)| Arc::ptr_eq(new, old));
    if is_same { old.clone() } else { elements.into() }
}

impl Context {
    fn of(document: &Document) -> Self {
        let materials = document.unplaced().filter(|entry| matches!(*entry.entity, Entity::Material(_)));
        let may_make_walls = |id: &Id| {
            let kind = document.declared(id).and_then(|line| Some(line.get("t")?.as_str()?.to_lowercase()));
            let kind = kind.filter(|kind| Entity::NAMES.contains(&kind.as_str()));
            kind.is_none_or(|kind| {
                ["footprint", "room", "wall", "curtain", "separator", "copy"].contains(&kind.as_str())
            })
        };
        Self {
            lines: document.lines().clone(),
            levels: document.storeys().to_vec(),
            partition: document.project().partition,
            materials: materials.map(|entry| (entry.id.clone(), entry.entity.clone())).collect(),
            omitted: omit::ids(document),
            lacks_walls: document.left_out().iter().any(may_make_walls),
        }
    }
}
