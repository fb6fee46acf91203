//! From products and their meshes to elements.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3};
use modeller_language::limits;
use modeller_model::{Detail, Element, Id, Kind, Marker, Material, Part, Pattern, Role, Room};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Frame, Give, Product, Relations, Setting, solids};
use crate::detail;
use crate::index::BoxIndex;
use crate::lite::RecordId;
use crate::shape::{Bodies, Item};

/// Metres. An empty void in a wall that is wider than this shapes the wall, and is no doorway.
const WIDEST_OPENING: f64 = 4.0;

/// Metres. A wall of several leaves has a void in each for one window, which stands this close to them all.
const LEAF_GAP: f64 = 0.3;

/// An element or a void of a linked file, with what is needed to move it.
#[derive(Clone)]
pub struct Piece {
    pub element: Element,
    pub record: RecordId,
    /// Its storey's place in [`Setting::floors`].
    pub floor: Option<usize>,
    pub give: Give,
    /// Pieces with the same tie move as one: a stair's parts, or a void and what fills it.
    pub tie: Option<RecordId>,
    /// A void is in no storey's elements. It is kept to move its host's corners, and for export.
    pub void: Option<Void>,
}

#[derive(Clone, Copy)]
pub struct Void {
    pub host: RecordId,
}

pub fn pieces(
    built: &[&Product],
    bodies: &Bodies,
    relations: &Relations,
    setting: &Setting,
    frame: Frame,
) -> Vec<Piece> {
    let raw: Vec<&Item> = built.iter().flat_map(|product| &bodies[&product.record].items).collect();
    let mut solids = solids::solids(&raw, frame.inwards()).into_iter();
    let mut palette = Palette::default();
    let mut parts_of = |product: &Product| -> Vec<Part> {
        let items =
            bodies[&product.record].items.iter().zip(&mut solids).filter(|(_, solid)| solid.triangles().len() > 0);
        items.map(|(item, solid)| Part::body(solid, palette.material(product, item))).collect()
    };
    let parts: Vec<Vec<Part>> = built.iter().map(|product| parts_of(product)).collect();

    let piece = |(product, parts): (&&Product, Vec<Part>)| {
        let record = product.record;
        let void = (product.kind == Kind::Opening).then(|| Void { host: *relations.host.get(&record).unwrap_or(&0) });
        let tie = product.stair.or(relations.opening.get(&record).copied()).or(void.map(|_| record));
        let floor = setting.floor_of(relations.holders(record));
        Piece {
            element: element(product, parts, bodies[&record].is_solid()),
            record,
            floor,
            give: product.give,
            tie,
            void,
        }
    };
    let (mut pieces, products): (Vec<Piece>, Vec<&Product>) = (built.par_iter().zip(parts).map(piece))
        .zip(built.par_iter().copied())
        .filter(|(piece, _)| !piece.element.bounds.is_empty())
        .unzip();
    settle_voids(&mut pieces, relations);
    detail::relate(&mut pieces, &products, frame);
    pieces
}

/// Equipment that has no shape, as a marker at its placement.
pub fn bare_marker(product: &Product, relations: &Relations, setting: &Setting, frame: Frame) -> Option<Piece> {
    let placement = product.placement.filter(|_| product.is_bare_marker())?;
    let at = Some(frame.inwards().transform_point3(placement.translation)).filter(|at| at.length() < limits::LENGTH)?;
    let detail = Detail::Marker(Box::new(Marker { at, kind: product.purpose.clone() }));
    let element = Element { bounds: Aabb::of([at]), detail, ..element(product, Vec::new(), false) };
    let floor = setting.floor_of(relations.holders(product.record));
    Some(Piece { element, record: product.record, floor, give: Give::Rigid, tie: None, void: None })
}

fn element(product: &Product, mut parts: Vec<Part>, is_solid: bool) -> Element {
    join_surfaces(&mut parts);
    for part in parts.iter_mut().filter(|part| part.material.is_transparent()) {
        part.role = Role::Glass;
    }
    let mut element = Element::new(product.id.clone(), Id::default(), product.kind, Id::default(), parts);
    element.name = product.name.clone();
    element.linked = Some(Arc::new(product.linked.clone()));
    if element.parts.is_empty() || !is_solid {
        element.parts.clear();
        return element;
    }
    element.detail = match product.kind {
        Kind::Room => {
            let parts = std::mem::take(&mut element.parts);
            let whole = (parts.len() > 1).then(|| solids::joined(parts.iter().map(|part| &part.solid))).flatten();
            let space = whole.unwrap_or_else(|| parts[0].solid.clone());
            Detail::Room(Box::new(Room { outline: detail::outline(&space), space, usage: product.purpose.clone() }))
        }
        Kind::Marker => Detail::Marker(Box::new(Marker { at: element.bounds.centre(), kind: product.purpose.clone() })),
        _ => detail::measured(&element, product),
    };
    if product.linked.class == "IfcVirtualElement" {
        element.parts.clear();
    }
    element
}

/// A body whose faces have different colours arrives as one open surface for each colour.
fn join_surfaces(parts: &mut Vec<Part>) {
    let open: Vec<&Part> = parts.iter().filter(|part| parts.len() > 1 && !part.solid.is_closed()).collect();
    if open.len() < 2 || open.iter().any(|part| part.material.is_transparent()) {
        return;
    }
    let area = |part: &&Part| part.solid.shape().mesh().area();
    let main = open.iter().copied().max_by(|a, b| area(a).total_cmp(&area(b)));
    if let (Some(solid), Some(main)) = (solids::joined(open.iter().map(|part| &part.solid)), main) {
        let whole = Part { solid, ..main.clone() };
        parts.retain(|part| part.solid.is_closed());
        parts.push(whole);
    }
}

/// Trims each void's bounds to its host, and makes rigid those that are filled or are doorways.
fn settle_voids(pieces: &mut [Piece], relations: &Relations) {
    let hosts: FxHashMap<RecordId, (Kind, Aabb)> =
        pieces.iter().map(|piece| (piece.record, (piece.element.kind, piece.element.bounds))).collect();
    let filled: rustc_hash::FxHashSet<RecordId> = relations.opening.values().copied().collect();
    let is_filling = |piece: &&Piece| matches!(piece.element.kind, Kind::Door | Kind::Window);
    let fillings: Vec<(Aabb, Option<RecordId>)> =
        pieces.iter().filter(is_filling).map(|piece| (piece.element.bounds, piece.tie)).collect();
    let index = BoxIndex::new(fillings.iter().map(|filling| filling.0));
    let tie_of_filling = |void: Aabb| {
        let is_in_line = |filling: Aabb| {
            let shared = filling.grown(LEAF_GAP).intersection(void).size();
            filling.contains(filling.centre().with_z(void.centre().z))
                && shared.element_product() > 0.6 * void.size().element_product()
                && filling.plan().intersection(void.plan().grown(LEAF_GAP)).size().length()
                    > 0.8 * filling.plan().size().length()
        };
        index
            .meeting(void.grown(LEAF_GAP))
            .into_iter()
            .find_map(|place| fillings[place].1.filter(|_| is_in_line(fillings[place].0)))
    };
    for piece in pieces {
        let Some(void) = piece.void else { continue };
        let host = hosts.get(&void.host);
        if let Some(inside) = host.map(|host| piece.element.bounds.intersection(host.1)).filter(|b| !b.is_empty()) {
            piece.element.bounds = inside;
        }
        let width = (piece.element.bounds.size() * DVec3::new(1.0, 1.0, 0.0)).length();
        let in_floor = host.is_none_or(|host| matches!(host.0, Kind::Slab | Kind::Roof | Kind::Ceiling));
        if let Some(tie) =
            (!in_floor && !filled.contains(&piece.record)).then(|| tie_of_filling(piece.element.bounds)).flatten()
        {
            (piece.give, piece.tie) = (Give::Rigid, Some(tie));
        } else if filled.contains(&piece.record) || width <= if in_floor { 1.0 } else { WIDEST_OPENING } {
            piece.give = Give::Rigid;
        } else {
            piece.tie = None;
        }
    }
}

/// Hands out one material for each name and colour.
#[derive(Default)]
struct Palette(FxHashMap<(Id, [u8; 4]), Arc<Material>>);

impl Palette {
    fn material(&mut self, product: &Product, item: &Item) -> Arc<Material> {
        let Some(finish) = &item.finish else {
            let stock = match (product.kind, product.structural) {
                (Kind::Beam | Kind::Column | Kind::Member, Some(structural)) => &modeller_model::word(&structural),
                _ => &product.treatment.material,
            };
            return Material::named(stock).expect("assets/ifc/classes.ron names built-in materials");
        };
        let (named, colour) = (finish.name.as_deref().or(product.linked.material.as_deref()), finish.colour);
        let [red, green, blue, _] = colour;
        let name = named.map_or_else(|| format!("#{red:02x}{green:02x}{blue:02x}").into(), Id::new);
        let material = || Arc::new(Material { name: name.clone(), colour, pattern: Pattern::Plain });
        self.0.entry((name.clone(), colour)).or_insert_with(material).clone()
    }
}
