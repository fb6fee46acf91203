//! Stairs and ramps: where they stand, whether they fit, and the wells that they cut.

mod ramp;
mod steps;

use std::sync::Arc;

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{DVec2, DVec3, Polygon, Prism, Region, Segment};
use modeller_language::{Entity, Hand, Stair, StairForm};
use modeller_model::{Code, Detail, Element, Finding, Id, Kind, Material, Role, metres, rounded};

use self::steps::{Dimensions, Stacking, Steps};
use crate::budget::too_many;
use crate::carve::{Ring, extent};
use crate::fault::{Fault, Repair};
use crate::floor::{Hole, Plate};
use crate::layout::{Backing, Space};
use crate::maker::{Item, Maker};
use crate::outline::{FLUSH, shifted, tidy};
use crate::railing::{Rail, railing};
use crate::shell::Storeys;

/// Metres. A stair has the fewest risers that are no taller.
pub const TALLEST_RISER: f64 = 0.18;

/// Metres. Anything lower is a mistake in `risers`.
const LOWEST_RISER: f64 = 0.02;

const MOST_RISERS: usize = 1000;

/// A stair or ramp, placed.
pub struct Ascent<'a> {
    pub item: &'a Item,
    kind: Kind,
    pub storey: usize,
    /// The storey whose walls stand round its top.
    pub arrival: usize,
    pub well: Hole,
    /// Where it is entered and left, each with its height.
    pub gates: Vec<(f64, Ring)>,
    bodies: Vec<(Vec<Prism>, Arc<Material>)>,
    rails: Vec<Rail>,
    detail: modeller_model::Stair,
}

pub fn ascents<'a>(
    storeys: Storeys<'a>,
    storey: usize,
    plates: &[Plate<'_>],
    faults: &mut Vec<Fault>,
) -> Vec<Ascent<'a>> {
    let mut ascents = Vec::new();
    for item in storeys.items[storey].iter() {
        let placed = match &*item.entity {
            Entity::Stair(_) if item.storeys > 1 && item.is_highest => continue,
            Entity::Stair(stair) => match storeys.plans[storey].space(&stair.room) {
                Some(space) => Placer { storeys, storey, item, stair, space }.place(plates),
                None => continue,
            },
            Entity::Ramp(ramp) => ramp::place(storeys, storey, item, ramp, plates),
            _ => continue,
        };
        match placed {
            Ok(ascent) => ascents.push(ascent),
            Err(fault) => faults.push(fault),
        }
    }
    ascents
}

impl Ascent<'_> {
    /// `maker` is on the storey that it starts from.
    pub fn id(&self, maker: Maker<'_>) -> Id {
        // A stair on two storeys climbs once, and so takes the entity's own id.
        if self.kind == Kind::Stair && self.item.storeys <= 2 { self.item.id.clone() } else { maker.id(self.item) }
    }

    pub fn element(&self, maker: Maker<'_>) -> Option<Element> {
        let rails = maker.part(railing(self.rails.iter().copied()), maker.material(None, "frame"), Role::Railing);
        let bodies = self.bodies.iter().map(|(body, material)| maker.body(body.clone(), material.clone()));
        maker.element(
            (self.id(maker), self.item),
            self.kind,
            bodies.chain([rails]),
            Detail::Stair(Box::new(self.detail.clone())),
        )
    }
}

/// The floor to either side of the line where a stair or ramp begins or ends.
fn gate(line: Segment, z: f64) -> (f64, Ring) {
    (z, line.thickened(0.3).to_vec())
}

fn does_not_fit(item: &Item, field: &str, message: String, hint: impl Into<String>) -> Finding {
    Finding::new(Code::StairDoesNotFit, &item.id, format!("{} `{}` {message}", item.entity.name(), item.id), hint)
        .field(field)
}

/// Takes a stair's own coordinates to the building's.
#[derive(Clone, Copy)]
struct Frame {
    axes: [DVec2; 2],
    origin: DVec3,
}

impl Frame {
    fn vector(self, vector: DVec2) -> DVec2 {
        self.axes[0] * vector.x + self.axes[1] * vector.y
    }

    fn plan(self, point: DVec2) -> DVec2 {
        self.origin.truncate() + self.vector(point)
    }

    fn point(self, point: DVec3) -> DVec3 {
        self.plan(point.truncate()).extend(self.origin.z + point.z)
    }

    fn line(self, line: Segment) -> Segment {
        Segment::new(self.plan(line.from), self.plan(line.to))
    }

    fn prism(self, prism: &Prism) -> Prism {
        prism.placed(self.axes[0], self.axes[1], self.origin)
    }

    fn region(self, rings: &[Ring]) -> Region {
        let placed = |ring: &Ring| Polygon::new(ring.iter().map(|&point| self.plan(point)).collect::<Ring>());
        // Uniting the rings a hair too large closes the cracks that rounding leaves between them.
        let grown: Vec<Region> = rings.iter().map(|ring| Region::from(placed(ring)).offset(LINEAR)).collect();
        tidy(Region::unite(&grown).offset(-LINEAR))
    }
}

struct Placer<'a> {
    storeys: Storeys<'a>,
    storey: usize,
    item: &'a Item,
    stair: &'a Stair,
    space: &'a Space,
}

impl<'a> Placer<'a> {
    fn maker(&self) -> Maker<'a> {
        self.storeys.maker(self.storey)
    }

    fn misfit(&self, field: &str, message: String, hint: impl Into<String>) -> Finding {
        let at = self.space.net.bounds().centre().extend(self.maker().floor());
        does_not_fit(self.item, field, message, hint).at(at)
    }

    /// The storey that it arrives on, and the height. With no storey above, that is a mezzanine.
    fn target(&self, plates: &[Plate<'_>]) -> Result<(usize, f64), Fault> {
        let (maker, levels) = (self.maker(), self.maker().document.storeys());
        let named = self.stair.to.as_ref().and_then(|to| levels.iter().position(|level| level.id == *to));
        let is_near = |plate: &&Plate<'_>| plate.is_deck && plate.outline.bounds().meets(self.space.boundary.bounds());
        let deck =
            || plates.iter().filter(is_near).map(|plate| plate.top).reduce(f64::min).map(|top| (self.storey, top));
        let target =
            named.or_else(|| self.storeys.above(self.storey)).map(|to| (to, levels[to].elevation)).or_else(deck);
        match target {
            Some((to, top)) if top > maker.floor() + LOWEST_RISER => Ok((to, top)),
            Some((to, _)) => {
                let message = format!("climbs to `{}`, which is not above `{}`", levels[to].id, maker.level.id);
                Err(self
                    .misfit("to", message, "put the stair in the lower room, and name the higher storey in `to`")
                    .into())
            }
            None => {
                let message = format!("has nowhere to climb to: no storey is above `{}`", maker.level.id);
                Err(self
                    .misfit("room", message, "put the stair in a room on the storey below, or add a storey above")
                    .into())
            }
        }
    }

    fn place(&self, plates: &[Plate<'_>]) -> Result<Ascent<'a>, Fault> {
        let (maker, stair) = (self.maker(), self.stair);
        let (arrival, top) = self.target(plates)?;
        let rise = top - maker.floor();
        let risers =
            stair.risers.map_or((rise / TALLEST_RISER - 1e-6).ceil() as usize, |risers| risers as usize).max(2);
        if risers > MOST_RISERS {
            let (what, hint) = (format!("stair `{}` has", self.item.id), "check `risers`, and the storey's `height`");
            return Err(too_many(&self.item.id, &what, (risers, "risers"), MOST_RISERS, hint).field("risers").into());
        }
        let size = Dimensions { risers, riser: rise / risers as f64, going: stair.going, width: stair.width };
        if stair.risers == Some(1) {
            return Err(self.misfit("risers", "has one riser, and so no tread".into(), "remove `risers`").into());
        } else if size.riser < LOWEST_RISER {
            let message = format!("has {risers} risers of {} each", metres(size.riser));
            return Err(self.misfit("risers", message, "remove `risers`").measured(size.riser, LOWEST_RISER).into());
        }
        let stacking = match self.item {
            Item { storeys: ..=2, .. } => Stacking::Alone,
            Item { is_lowest: true, .. } => Stacking::Lowest,
            _ => Stacking::Upper,
        };
        let steps = Steps::new(stair.form, size, stacking);
        let Some(backing) = self.space.backing(stair.side, &stair.at, maker.lines()) else {
            let message = format!("has no {} wall to stand against in `{}`", stair.side.name(), stair.room);
            return Err(self.misfit("side", message, "choose another `side`").into());
        };
        let (frame, well) = self.fitted(&steps, backing)?;
        let is_walled = |storey: usize, point: DVec2| self.storeys.plans[storey].layout.is_wall(point);
        let rails = steps.rails.iter().filter(|(rail, out)| {
            let is_against_wall = |end: &DVec3| is_walled(self.storey, frame.plan(end.truncate() + *out * 0.08));
            *out == DVec2::ZERO || !rail.ends.iter().all(is_against_wall)
        });
        let rails = rails.map(|(rail, _)| Rail { ends: rail.ends.map(|end| frame.point(end)), ..*rail }).collect();
        let exits = steps.exits.iter().map(|&exit| frame.line(exit));
        let is_open = |exit: &Segment| {
            [-0.3, -0.05, 0.05, 0.3].iter().all(|&by| !is_walled(arrival, shifted(*exit, by).middle()))
        };
        let exit = exits.clone().find(is_open).or(exits.clone().next());
        let mut walk: Vec<DVec3> = steps.walk.iter().map(|&point| frame.point(point)).collect();
        walk.extend(exit.filter(|_| stair.form == StairForm::Spiral).map(|exit| exit.middle().extend(top)));
        let entry = steps.entry.map(|entry| gate(frame.line(entry), maker.floor()));
        let materials = ["oak", "plaster"].map(|usual| maker.material(stair.material.as_ref(), usual));
        let bodies = steps.bodies().map(|body| body.iter().map(|piece| frame.prism(piece)).collect());
        let treads =
            steps.treads.iter().map(|tread| frame.prism(tread)).map(|tread| (tread.ring.to_vec(), tread.top.z));
        let to = Some(maker.on(arrival).level.id.clone());
        Ok(Ascent {
            item: self.item,
            kind: Kind::Stair,
            storey: self.storey,
            arrival,
            well: Hole { region: well, heights: [maker.floor() + size.riser, top] },
            gates: entry.into_iter().chain(exit.map(|exit| gate(exit, top))).collect(),
            bodies: bodies.into_iter().zip(materials).collect(),
            rails,
            detail: modeller_model::Stair {
                risers: risers as u32,
                riser: size.riser,
                going: steps.going,
                width: size.width,
                walk,
                treads: treads.collect(),
                to,
            },
        })
    }

    /// The stair's +X and +Y in the building.
    fn axes(&self, backing: Backing) -> [DVec2; 2] {
        let (along, inward) = (backing.face.direction(), backing.inward());
        let usual = if along.x.abs() > along.y.abs() { DVec2::X } else { DVec2::Y };
        let asked = self.stair.up.map_or(usual, |up| up.vector());
        let up = [along, -along, inward, -inward]
            .into_iter()
            .max_by(|a, b| a.dot(asked).total_cmp(&b.dot(asked)))
            .unwrap_or(along);
        let turns_left = self.stair.turn.map_or(up.perp().dot(inward) > -0.5, |turn| turn == Hand::Left);
        [if turns_left { -up.perp() } else { up.perp() }, up]
    }

    /// Where it stands against its wall, and its plan there.
    fn fitted(&self, steps: &Steps, backing: Backing) -> Result<(Frame, Region), Fault> {
        let (maker, stair) = (self.maker(), self.stair);
        let turned = Frame { axes: self.axes(backing), origin: DVec3::ZERO };
        let (along, inward) = (backing.face.direction(), backing.inward());
        let reach = |axis: DVec2| extent(steps.plan.iter().flatten().map(|&point| turned.plan(point).dot(axis)));
        let ([start, end], [back, front]) = (reach(along), reach(inward));
        let standing_at = |spot: DVec2| {
            let frame =
                Frame { origin: (spot - along * start.midpoint(end) - inward * back).extend(maker.floor()), ..turned };
            let plan = frame.region(&steps.plan);
            let outside = tidy(plan.difference(&self.space.net)).area();
            (frame, plan, outside)
        };
        let (length, room) = (end - start, backing.face.length());
        let Some(spot) = backing.spot(&stair.at, length, maker.lines()) else {
            let message = format!("is placed by a grid line that runs along its {} wall", stair.side.name());
            return Err(self.misfit("at", message, "name a line that crosses the wall").into());
        };
        let (frame, plan, outside) = standing_at(spot);
        if outside < FLUSH {
            return Ok((frame, plan));
        }
        let wall = format!("the {} wall of `{}`", stair.side.name(), stair.room);
        if length > room + FLUSH {
            let message = format!("needs {} along {wall}, which is {} long", metres(length), metres(room));
            let hint = "lengthen the room, use a longer `side`, shorten `going`, or set `form` to `l`, `u` or `spiral`";
            return Err(self.misfit("side", message, hint).measured(length, room).into());
        }
        let [least, most] = backing.clear();
        let nearest = backing.face.at(backing.face.along(spot).min(room - length / 2.0).max(length / 2.0));
        let slid = (standing_at(nearest).2 < FLUSH).then(|| rounded(backing.along(nearest)));
        let message = format!(
            "runs {outside:.2} m² outside `{}`; it is {} by {}",
            stair.room,
            metres(length),
            metres(front - back)
        );
        let hint = match slid {
            Some(_) => format!("set `at` between {} and {}", metres(least + length / 2.0), metres(most - length / 2.0)),
            None => {
                format!("clear {} in front of {wall}, or change `width`, `form`, `up` or `turn`", metres(front - back))
            }
        };
        let finding = self.misfit("side", message, hint).measured(outside, 0.0);
        Err(Fault { finding: finding.into(), repairs: Vec::from_iter(slid.map(|at| Repair::set("at", at))) })
    }
}
