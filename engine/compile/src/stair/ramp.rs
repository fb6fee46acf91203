//! Straight ramps.

use modeller_geometry::{Polygon, Prism, Segment, Slope};
use modeller_language::Ramp;
use modeller_model::Kind;

use super::{Ascent, does_not_fit, gate};
use crate::carve::{between, bounds_of, carve};
use crate::fault::Fault;
use crate::floor::{Hole, Plate};
use crate::maker::Item;
use crate::outline::{MEET, shifted, stretch};
use crate::plan::line_of;
use crate::railing::{Rail, SET_BACK};
use crate::shell::Storeys;

const THICKNESS: f64 = 0.2;

/// Metres from the ramp to the top of the floor above, less than which that floor is cut away.
const CLEARANCE: f64 = 2.6;

pub fn place<'a>(
    storeys: Storeys<'a>,
    storey: usize,
    item: &'a Item,
    ramp: &Ramp,
    plates: &[Plate<'_>],
) -> Result<Ascent<'a>, Fault> {
    let (maker, above) = (storeys.maker(storey), storeys.above(storey));
    let line = line_of(maker, item, &ramp.from, &ramp.to)?;
    let (low, length) = (maker.floor() + ramp.z, line.length());
    let next_floor = above.map(|above| maker.on(above).floor());
    // One that starts below its floor climbs to that floor.
    let usual = next_floor.filter(|_| ramp.z >= 0.0).or((ramp.z < 0.0).then_some(maker.floor()));
    let Some(high) = ramp.rise.map(|rise| low + rise).or(usual).filter(|high| *high > low + MEET) else {
        let message = format!("has nowhere to climb to: no storey is above `{}`", maker.level.id);
        return Err(does_not_fit(item, "rise", message, "give its `rise`").at(line.from.extend(low)).into());
    };
    let arrival = above.filter(|_| next_floor.is_some_and(|floor| floor <= high + MEET)).unwrap_or(storey);
    let (surface, ring) =
        (Slope::through(line.from.extend(low), line.direction() * (high - low) / length), line.thickened(ramp.width));
    let mut body = Vec::new();
    let soffit = if high - low > 1.0 { surface.raised(-THICKNESS) } else { Slope::level(low) };
    between(&ring, [soffit, Slope::level(low)], [surface; 2], &mut body);
    let underfoot = plates
        .iter()
        .filter(|plate| !plate.is_deck && plate.top > low + MEET && plate.outline.bounds().meets(bounds_of(&ring)));
    let underfoot: Vec<Prism> = underfoot
        .flat_map(|plate| Prism::fill(&plate.outline, Slope::level(plate.bottom), Slope::level(plate.top)))
        .collect();
    let rail = |side: f64| {
        let edge = shifted(line, side * (ramp.width / 2.0 - SET_BACK));
        Rail { ends: [edge.from.extend(low), edge.to.extend(high)], treads: 0 }
    };
    let covered = stretch(line, [length * (1.0 - CLEARANCE / (high - low)).max(0.0), length]);
    let walk = vec![line.from.extend(low), line.to.extend(high)];
    let to = Some(maker.on(arrival).level.id.clone());
    Ok(Ascent {
        item,
        kind: Kind::Ramp,
        storey,
        arrival,
        well: Hole {
            region: Polygon::new(covered.thickened(ramp.width)).into(),
            heights: [(maker.floor() + 0.5).max(low), high],
        },
        gates: vec![gate(Segment::new(ring[3], ring[0]), low), gate(Segment::new(ring[1], ring[2]), high)],
        bodies: vec![(carve(body, &underfoot), maker.material(ramp.material.as_ref(), "concrete"))],
        rails: if ramp.railing { vec![rail(-1.0), rail(1.0)] } else { Vec::new() },
        detail: modeller_model::Stair {
            risers: 0,
            riser: 0.0,
            going: length,
            width: ramp.width,
            walk,
            treads: Vec::new(),
            to,
        },
    })
}
