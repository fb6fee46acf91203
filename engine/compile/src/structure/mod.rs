//! Columns and beams. Columns run through beams, deep beams through shallow ones, and both through walls.

mod frame;

use std::sync::Arc;

use modeller_geometry::tolerance::{LINEAR, PARALLEL};
use modeller_geometry::{DVec2, DVec3, Polygon, Prism, Rect, Segment};
use modeller_language::{Beam, Entity};
use modeller_model::{Detail, Element, Id, Kind, Member, Structural};
use rayon::prelude::*;

pub use self::frame::lines_in;
use crate::carve::{body_bounds, carve};
use crate::cover::{Cover, Hold};
use crate::fault::Fault;
use crate::index::Index;
use crate::maker::{Item, Maker, of_kind};
use crate::omit::Omitter;
use crate::outline::MEET;
use crate::plan::line_of;
use crate::profile::Section;
use crate::storey::{BATCH, Context};

/// Metres below the floor that a column goes to find a slab.
const DEEPEST_STEP: f64 = 1.2;

/// A column or a beam.
pub struct Stick<'a> {
    pub id: Id,
    pub item: &'a Item,
    pub kind: Kind,
    /// The centre line. A column's runs upwards.
    pub axis: [DVec3; 2],
    pub section: Section,
    /// The way that a column's width runs.
    pub across: DVec2,
    /// The depth of the pad under a column.
    pub foundation: Option<f64>,
    material: Structural,
    pub body: Vec<Prism>,
}

/// What a column or beam is, apart from where it stands.
#[derive(Clone, Copy)]
struct Kit<'a> {
    context: Context<'a>,
    item: &'a Item,
    section: Section,
    material: Structural,
}

impl<'a> Kit<'a> {
    fn stick(self, id: Id, kind: Kind, axis: [DVec3; 2], body: Vec<Prism>) -> Stick<'a> {
        let Self { item, section, material, .. } = self;
        let is_whole = matches!(&*item.entity, Entity::Beam(beam) if beam.z.is_some());
        let body = if is_whole { body } else { self.context.setting.covers.notch(body) };
        Stick { id, item, kind, axis, section, across: DVec2::X, foundation: None, material, body }
    }

    fn column(self, id: Id, [at, across]: [DVec2; 2], top: Top) -> Stick<'a> {
        let (maker, covers) = (self.context.maker, &self.context.setting.covers);
        // It stands on a sunken slab, if that is what is under it.
        let holds = |plate: &&Prism| {
            plate.top.z > maker.floor() - DEEPEST_STEP && Polygon::new(plate.ring.to_vec()).depth(at) > -MEET
        };
        let plates = self.context.setting.plates.near(Rect::of([at]).grown(MEET));
        let is_sunken = plates.clone().any(|plate| plate.top.z < maker.floor());
        let base = plates
            .filter(|_| is_sunken)
            .filter(holds)
            .map(|plate| plate.top.z)
            .reduce(f64::max)
            .map_or(maker.floor(), |top| top.min(maker.floor()));
        let rise = |ring: &Vec<DVec2>| match top {
            Top::At(top) => Vec::from_iter(Prism::upright(ring, base, top)),
            Top::Deck(top) => covers.rise(ring, [base, top], |_| Hold::Stops),
            Top::Cover => covers.rise(ring, [base, maker.top()], |cover| cover.holds_column()),
        };
        let body: Vec<Prism> = self.section.rings(at, across).iter().flat_map(rise).collect();
        let axis = [at.extend(base), at.extend(body_bounds(&body).max.z.max(maker.floor()))];
        Stick { across, ..self.stick(id, Kind::Column, axis, body) }
    }

    /// `top` is the line of its upper face.
    fn beam(self, id: Id, top: [DVec3; 2]) -> Stick<'a> {
        let axis = self.section.under(top);
        self.stick(id, Kind::Beam, axis, self.section.swept(axis))
    }

    /// The underside of the floor above a line, or else the storey's top.
    fn soffit(self, line: Segment, deck: Option<f64>) -> f64 {
        let (maker, covers) = (self.context.maker, &self.context.setting.covers);
        let hold = |cover: &Cover| if deck.is_some() { Hold::Stops } else { cover.holds_beam() };
        covers.soffit(&line.thickened(self.section.size.x), [maker.floor(), deck.unwrap_or(maker.top())], hold)
    }
}

/// How far a column rises.
#[derive(Clone, Copy)]
enum Top {
    At(f64),
    /// To the mezzanine whose top is here.
    Deck(f64),
    Cover,
}

pub struct Structure<'a> {
    /// Where two meet, the earlier runs through.
    pub sticks: Vec<Stick<'a>>,
    index: Index,
}

impl<'a> Structure<'a> {
    pub fn new(context: Context<'a>, items: &'a [Item], omitter: &mut Omitter<'_>, faults: &mut Vec<Fault>) -> Self {
        let mut sticks = frame::sticks(context, &Vec::from_iter(of_kind!(items, Frame)), faults);
        sticks
            .extend(items.iter().filter_map(|item| declared(context, item).map_err(|fault| faults.push(fault)).ok()?));
        sticks.retain(|stick| !stick.body.is_empty() && omitter.keeps(&stick.id, &stick.item.id));
        sticks.sort_by_cached_key(|stick| {
            let (size, along) = (stick.section.size, (stick.axis[1] - stick.axis[0]).normalize_or_zero());
            let middle = stick.axis[0].midpoint(stick.axis[1]);
            (stick.kind, [-size.y, -size.x, along.y.abs(), middle.y, middle.x].map(|value| (value * 1e6) as i64))
        });
        let mut structure =
            Self { index: Index::new(sticks.iter().map(|stick| body_bounds(&stick.body).plan())), sticks };
        let trimmed: Vec<_> =
            (0..structure.sticks.len()).into_par_iter().with_min_len(BATCH).map(|i| structure.trimmed(i)).collect();
        for (stick, body) in structure.sticks.iter_mut().zip(trimmed).filter_map(|(stick, body)| Some((stick, body?))) {
            stick.body = body;
        }
        structure
    }

    /// A beam less its seniors. It stops against the outside of an I column, and does not enter it.
    fn trimmed(&self, i: usize) -> Option<Vec<Prism>> {
        let beam = Some(&self.sticks[i]).filter(|stick| stick.kind == Kind::Beam)?;
        let near = self.index.near(body_bounds(&beam.body).plan().grown(-LINEAR)).into_iter().take_while(|&j| j < i);
        let seniors = near.map(|j| &self.sticks[j]).filter(|senior| !beam.doubles(senior));
        let (plain, hollow): (Vec<_>, Vec<_>) = seniors.partition(|senior| senior.section == senior.section.envelope());
        let envelopes: Vec<Prism> = hollow.iter().flat_map(|senior| senior.envelope()).collect();
        Some(carve(beam.body.clone(), envelopes.iter().chain(plain.iter().flat_map(|senior| &senior.body))))
    }

    pub fn near(&self, rect: Rect) -> impl Iterator<Item = &Stick<'a>> {
        self.index.near(rect).into_iter().map(|i| &self.sticks[i])
    }

    /// A body less the columns and beams in it, and some other cutters.
    pub fn notch<'b>(&'b self, body: Vec<Prism>, others: impl IntoIterator<Item = &'b Prism>) -> Vec<Prism> {
        let near = self.near(body_bounds(&body).plan().grown(-LINEAR));
        carve(body, near.flat_map(|stick| &stick.body).chain(others))
    }

    pub fn elements(&self, maker: Maker<'_>) -> Vec<Arc<Element>> {
        let element = |stick: &Stick<'_>| {
            let material = match stick.material {
                Structural::Concrete => "concrete",
                Structural::Steel => "steel",
                Structural::Timber => "timber",
            };
            let detail =
                Detail::Member(Member { axis: stick.axis, size: stick.section.size, material: Some(stick.material) });
            let part = maker.body(stick.body.clone(), maker.material(None, material));
            maker.element((stick.id.clone(), stick.item), stick.kind, [part], detail).map(Arc::new)
        };
        self.sticks.par_iter().with_min_len(BATCH).filter_map(element).collect()
    }
}

impl Stick<'_> {
    fn envelope(&self) -> Vec<Prism> {
        let section = self.section.envelope();
        if self.kind == Kind::Beam {
            return section.swept(self.axis);
        }
        let rings = section.rings(self.axis[0].truncate(), self.across);
        rings.iter().filter_map(|ring| Prism::upright(ring, self.axis[0].z, self.axis[1].z)).collect()
    }

    /// Whether two beams run in each other. That is a mistake, which is left to show as a clash.
    fn doubles(&self, other: &Self) -> bool {
        let (direction, length) = (self.axis[1] - self.axis[0]).normalize_and_length();
        let [start, end] = other.axis.map(|point| (point - self.axis[0]).dot(direction));
        other.kind == Kind::Beam
            && direction.cross((other.axis[1] - other.axis[0]).normalize_or_zero()).length() < PARALLEL
            && start.max(end).min(length) - start.min(end).max(0.0) > MEET
    }
}

/// The body of a beam that gives its own `z`, before it is trimmed.
pub fn placed_beam(maker: Maker<'_>, item: &Item, beam: &Beam) -> Vec<Prism> {
    let (Ok(line), Some(z)) = (line_of(maker, item, &beam.from, &beam.to), beam.z) else { return Vec::new() };
    let section = Section::new(beam.profile, beam.size.into());
    section.swept(section.under(top_of(beam, line, maker.floor() + z)))
}

fn top_of(beam: &Beam, line: Segment, z: f64) -> [DVec3; 2] {
    [line.from.extend(z), line.to.extend(z + beam.rise)]
}

fn declared<'a>(context: Context<'a>, item: &'a Item) -> Result<Option<Stick<'a>>, Fault> {
    let (maker, covers) = (context.maker, &context.setting.covers);
    Ok(match &*item.entity {
        Entity::Column(column) => {
            let kit =
                Kit { context, item, section: Section::new(column.profile, column.size), material: column.material };
            let at = maker.point(&column.at);
            let deck = || covers.deck_over(&[at], maker.floor()).map_or(Top::Cover, Top::Deck);
            let top = column.height.map_or_else(deck, |height| Top::At(maker.floor() + height));
            Some(Stick {
                foundation: column.foundation,
                ..kit.column(maker.id(item), [at, column.rotation.direction()], top)
            })
        }
        Entity::Beam(beam) => {
            let kit =
                Kit { context, item, section: Section::new(beam.profile, beam.size.into()), material: beam.material };
            let line = line_of(maker, item, &beam.from, &beam.to)?;
            let usual = || kit.soffit(line, covers.deck_over(&[line.from, line.middle(), line.to], maker.floor()));
            let top = beam.z.map_or_else(usual, |z| maker.floor() + z);
            Some(kit.beam(maker.id(item), top_of(beam, line, top)))
        }
        _ => None,
    })
}
