//! Writes elements, the voids in them and the assemblies that they make.

use glam::{DAffine3, DMat3};
use itertools::Itertools;
use modeller_geometry::{DVec3, Prism, Solid};
use modeller_model::{Detail, Element, Id, Kind, Part, Run};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::carry::element_class;
use super::facts::class_of;
use super::shape::Body;
use super::site::{Level, Site};
use super::step::{Fields, Ref, text};
use super::{AGGREGATES, CONTAINS, Export, Source, TYPES};
use crate::link::{Family, Joined};
use crate::lite::{Class, RecordId};
use crate::read::pairs;
use crate::stretch::Placed;

/// Metres that a declared void stands proud of its wall, so that cutting it leaves no skin.
const PROUD: f64 = 0.05;

/// An opening in an element.
struct Void<'a> {
    solids: Vec<Solid>,
    /// The door, window or plain opening of a declared void, or a linked void itself.
    element: &'a Element,
    source: Option<Source<'a>>,
}

/// What is known of the linked elements, and where the voids are.
#[derive(Default)]
struct Index<'a> {
    linked: FxHashMap<&'a Id, (Source<'a>, &'a Placed)>,
    /// By host.
    declared_voids: FxHashMap<&'a Id, Vec<Void<'a>>>,
    linked_voids: FxHashMap<(&'a Id, RecordId), Vec<Void<'a>>>,
}

impl<'a> Index<'a> {
    fn new(export: &Export<'a>) -> Self {
        let mut index = Self::default();
        for (link, item, placed) in export.linker.families.iter().flat_map(Family::items) {
            let (source, element) = (Source { link, record: item.origin.1 }, &*placed.element);
            match item.host {
                Some((_, host)) => {
                    let void = Void { solids: element.solids().cloned().collect(), element, source: Some(source) };
                    index.linked_voids.entry(source.with(host).key()).or_default().push(void);
                }
                None => drop(index.linked.insert(&element.id, (source, placed))),
            }
        }
        for element in export.building.elements().filter(|element| element.linked.is_none()) {
            if let Some((opening, host)) = element.opening().and_then(|opening| Some((opening, opening.host.as_ref()?)))
            {
                let ring = opening.span().thickened(opening.depth + 2.0 * PROUD);
                let solid = Solid::from_prisms(Prism::upright(&ring, opening.sill(), opening.sill() + opening.height));
                index.declared_voids.entry(host).or_default().push(Void { solids: vec![solid], element, source: None });
            }
        }
        index
    }

    fn source(&self, element: &Element) -> Option<(Source<'a>, &'a Placed)> {
        self.linked.get(&element.id).copied().filter(|_| element.linked.is_some())
    }

    fn voids(&self, element: &Element) -> &[Void<'a>] {
        let voids = match self.source(element) {
            Some((source, _)) => self.linked_voids.get(&source.key()),
            None => self.declared_voids.get(&element.id),
        };
        voids.map_or(&[], Vec::as_slice)
    }
}

/// Where an element's own coordinates are. A door's or window's run along its sill, and through it the way it opens.
fn placement(element: &Element) -> DAffine3 {
    let Some(opening) = element.opening() else {
        return DAffine3::from_translation(element.marker().map_or(element.bounds.min, |marker| marker.at));
    };
    let (x, y) = (-opening.facing.perp().extend(0.0), opening.facing.extend(0.0));
    let corner = opening.centre.with_z(opening.sill()) - x * opening.width / 2.0 - y * opening.depth / 2.0;
    DAffine3::from_mat3_translation(DMat3::from_cols(x, y, DVec3::Z), corner)
}

/// A declared duct or pipe that turns, as an element for each straight piece. The first keeps its id.
fn segments(element: &Element) -> Vec<Element> {
    let Some(run) = element.run().filter(|run| run.path.len() > 2 && element.linked.is_none()) else {
        return Vec::new();
    };
    let nearest = |prism: &Prism| {
        let centre = prism.bounds().centre();
        let distance = |piece: &usize| {
            let (from, along) = (run.path[*piece], run.path[piece + 1] - run.path[*piece]);
            centre.distance(from + along * ((centre - from).dot(along) / along.length_squared()).clamp(0.0, 1.0))
        };
        (0..run.path.len() - 1).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let mut prisms = element.solids().flat_map(Solid::prisms).into_group_map_by(nearest);
    let segment = |(piece, ends): (usize, &[DVec3])| {
        let part = Part { solid: Solid::from_prisms(prisms.remove(&Some(piece))?), ..element.parts.first()?.clone() };
        let id = if piece == 0 { element.id.clone() } else { format!("{}/{}", element.id, piece + 1).into() };
        let detail = Detail::Run(Box::new(Run { path: ends.to_vec(), size: run.size, system: run.system.clone() }));
        Some(Element { id, bounds: part.solid.bounds(), parts: vec![part], detail, ..element.clone() })
    };
    run.path.windows(2).enumerate().filter_map(segment).collect()
}

impl<'a> Export<'a> {
    pub(super) fn elements(&mut self, site: &Site) {
        let index = Index::new(self);
        let mut written: FxHashMap<Id, Ref> = FxHashMap::default();
        let mut declared_voids: Vec<(&Id, Ref)> = Vec::new();
        let mut levels: FxHashMap<(&Id, RecordId), Level> = FxHashMap::default();
        for (storey, &level) in self.building.storeys.iter().zip(&site.levels) {
            let segments: Vec<Vec<Element>> = storey.elements.iter().map(|element| segments(element)).collect();
            let whole = storey.elements.iter().zip(&segments).filter(|(_, segments)| segments.is_empty());
            let elements = whole.map(|(element, _)| &**element).chain(segments.iter().flatten());
            let elements: Vec<&Element> =
                elements.filter(|e| e.kind != Kind::Opening && !e.bounds.is_empty()).collect();
            let body = |element: &&Element| {
                Body::of(element, &index.voids(element).iter().flat_map(|void| &void.solids).collect::<Vec<_>>())
            };
            let bodies: Vec<Body> = elements.par_iter().map(body).collect();
            for (element, body) in elements.into_iter().zip(bodies) {
                let source = index.source(element);
                let product = self.element(element, &body, source, site, level);
                written.extend(element.opening().map(|_| (element.id.clone(), product)));
                for void in index.voids(element) {
                    let opening = self.void(void, product, body.is_uncut, site, level);
                    declared_voids.extend(void.source.is_none().then_some((&void.element.id, opening)));
                }
                if let Some((source, _)) = source {
                    let wholes = source.link.model.relations.wholes(source.record);
                    for record in wholes.chain([source.record]) {
                        levels.entry(source.with(record).key()).or_insert(level);
                    }
                }
            }
        }
        for (id, opening) in declared_voids {
            written.get(id).into_iter().for_each(|&filling| self.fill(opening, filling, id));
        }
        for link in self.linker.joined() {
            self.shapeless(link, &index, &levels, site);
            self.assemble(link, &levels, site);
        }
    }

    fn located(&mut self, element: &Element, body: &Body, purpose: &str, site: &Site, level: Level) -> Fields {
        let own = placement(element);
        let relative = DAffine3::from_translation(DVec3::NEG_Z * level.elevation) * own;
        let mut fields = vec![("ObjectPlacement", self.shapes.placement(Some(level.placement), relative).to_string())];
        fields
            .extend(self.shapes.body(site.body, purpose, body, own).map(|shape| ("Representation", shape.to_string())));
        fields
    }

    fn element(
        &mut self,
        element: &Element,
        body: &Body,
        source: Option<(Source<'a>, &Placed)>,
        site: &Site,
        level: Level,
    ) -> Ref {
        let mut fields = self.located(element, body, "Body", site, level);
        // The ground of a linked site becomes an element of its own.
        let source = source.filter(|_| element.linked.as_ref().is_some_and(|linked| linked.class != "IfcSite"));
        if let Some((source, placed)) = source
            && let Some(written) = self.linked(source, fields.clone())
        {
            self.describe_linked(element, source, written, placed.is_stretched());
            return written;
        }
        fields.extend(self.attributes(element));
        fields.push(self.global_id(Some(&crate::export::global_id(self.building, element)), &element.id));
        let written = self.shapes.step.record(class_of(element).0, &fields);
        self.relate(if element.kind == Kind::Room { AGGREGATES } else { CONTAINS }, level.storey, written);
        self.describe(element, written);
        written
    }

    /// A linked product with its type.
    fn linked(&mut self, source: Source<'a>, mut fields: Fields) -> Option<Ref> {
        let own = source.read()?.class;
        let class = element_class(&own);
        if !own.is_in_ifc4() {
            fields.extend([("ObjectType", text(own.name())), ("PredefinedType", ".NOTDEFINED.".into())]);
        }
        let written = self.carry_as(source, class.name(), fields)?;
        let of_type = source.link.model.relations.type_of.get(&source.record);
        if let Some(of_type) = of_type.and_then(|&record| self.carry_type(source.with(record), &class)) {
            self.relate(TYPES, of_type, written);
        }
        Some(written)
    }

    /// In IFC4 a `Reference` shape marks a void that is already cut from its host's body.
    fn void(&mut self, void: &Void<'a>, host: Ref, is_to_cut: bool, site: &Site, level: Level) -> Ref {
        let (element, body) = (void.element, Body::of_solids(void.solids.iter().map(|solid| (solid, None)).collect()));
        let mut fields = self.located(element, &body, if is_to_cut { "Body" } else { "Reference" }, site, level);
        let carried = void.source.and_then(|source| Some((source, self.linked(source, fields.clone())?)));
        let opening = match carried {
            Some((source, opening)) => {
                self.carry_sets(source, opening, &|_| true);
                opening
            }
            None => {
                let own = (element.kind == Kind::Opening).then(|| crate::export::global_id(self.building, element));
                let id = self.global_id(own.as_deref(), &format!("void {}", element.id));
                fields.extend([id, ("Name", text(&element.id)), ("PredefinedType", ".OPENING.".into())]);
                self.shapes.step.record("IfcOpeningElement", &fields)
            }
        };
        let fields =
            vec![("RelatingBuildingElement", host.to_string()), ("RelatedOpeningElement", opening.to_string())];
        self.rooted("IfcRelVoidsElement", &element.id, fields);
        opening
    }

    fn fill(&mut self, opening: Ref, filling: Ref, name: &str) {
        let fields =
            vec![("RelatingOpeningElement", opening.to_string()), ("RelatedBuildingElement", filling.to_string())];
        self.rooted("IfcRelFillsElement", name, fields);
    }

    /// Assemblies, and whatever else has an id and properties but no shape.
    fn shapeless(
        &mut self,
        link: &'a Joined,
        index: &Index<'a>,
        levels: &FxHashMap<(&Id, RecordId), Level>,
        site: &Site,
    ) {
        let is_void = |class: &Class| class.is_a("IfcFeatureElement");
        for record in [link.model.step.elements(), link.model.step.ids("IfcSpace")].concat() {
            let source = Source { link, record };
            if self.carried.contains_key(&source.key()) || source.read().is_none_or(|record| is_void(&record.class)) {
                continue;
            }
            let Some(written) = self.linked(source, Vec::new()) else { continue };
            self.carry_sets(source, written, &|_| true);
            for (void, &level) in itertools::iproduct!(
                index.linked_voids.get(&source.key()).into_iter().flatten(),
                levels.get(&source.key())
            ) {
                self.void(void, written, false, site, level);
            }
        }
    }

    /// Puts each of a link's products in its assembly or on its storey, and in its opening.
    fn assemble(&mut self, link: &'a Joined, levels: &FxHashMap<(&Id, RecordId), Level>, site: &Site) {
        let (step, relations) = (&link.model.step, &link.model.relations);
        let (elements, spaces) = (step.elements(), step.ids("IfcSpace"));
        let written = |export: &Self, record: RecordId| export.carried.get(&(&link.id, record)).copied().flatten();
        for (host, projection) in pairs(step, "IfcRelProjectsElement", "RelatingElement", "RelatedFeatureElement") {
            if let Some((host, feature)) = written(self, host).zip(written(self, projection)) {
                let fields =
                    vec![("RelatingElement", host.to_string()), ("RelatedFeatureElement", feature.to_string())];
                self.rooted("IfcRelProjectsElement", &format!("{} #{projection}", link.id), fields);
            }
        }
        for &record in elements.iter().chain(&spaces).filter(|record| !relations.host.contains_key(record)) {
            let Some(product) = written(self, record) else { continue };
            let whole = relations.whole.get(&record).filter(|whole| elements.binary_search(whole).is_ok());
            let floor = link
                .model
                .setting
                .floor_of(relations.holders(record))
                .map(|floor| link.model.setting.floors[floor].record);
            let storey = levels.get(&(&link.id, record)).map(|level| level.storey).or_else(|| written(self, floor?));
            match whole.and_then(|&whole| written(self, whole)) {
                Some(whole) => self.relate(AGGREGATES, whole, product),
                None if spaces.binary_search(&record).is_ok() => {
                    self.relate(AGGREGATES, storey.unwrap_or(site.building), product)
                }
                None => self.relate(CONTAINS, storey.unwrap_or(site.building), product),
            }
            if let Some(opening) = relations.opening.get(&record).and_then(|&opening| written(self, opening)) {
                self.fill(opening, product, &format!("{} #{record}", link.id));
            }
        }
    }
}
