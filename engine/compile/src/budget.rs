//! Refuses, before any is made, more elements than a machine can hold.

use std::mem::discriminant;

use modeller_language::{Document, Entity, Point};
use modeller_model::{Code, Finding, Id};
use rustc_hash::FxHashMap;

use crate::fault::Fault;
use crate::structure::lines_in;

/// Elements in a building.
const MOST_ELEMENTS: usize = 2_000_000;

/// Things of one kind that start in one square metre of a storey. Each is trimmed against all the others.
const MOST_IN_ONE_PLACE: usize = 500;

/// A fault for the first entry that passes a limit.
pub fn excess(document: &Document) -> Option<Fault> {
    let (mut spent, mut heaps) = (0usize, FxHashMap::default());
    document.entries().iter().find_map(|entry| {
        let (kind, id) = (entry.entity.name(), &entry.id);
        spent = spent.saturating_add(cost(document, &entry.entity).saturating_mul(entry.storeys.len()));
        if spent > MOST_ELEMENTS {
            let hint = "reduce its `count`, extent or storeys, or split the building between several files";
            return Some(
                too_many(
                    id,
                    &format!("{kind} `{id}` brings the building to"),
                    (spent, "elements"),
                    MOST_ELEMENTS,
                    hint,
                )
                .into(),
            );
        }
        let heap = heaps
            .entry((discriminant(&*entry.entity), *entry.storeys.first()?, place(document, &entry.entity)?))
            .or_insert(0);
        *heap += 1;
        let hint = "remove the duplicates; a `copy` with a `count` needs an `offset`, or `from` and `to`";
        (*heap > MOST_IN_ONE_PLACE).then(|| {
            too_many(id, &format!("{kind} `{id}` makes"), (*heap, "in one place"), MOST_IN_ONE_PLACE, hint).into()
        })
    })
}

/// Roughly where an entity is, if it is trimmed against its like.
#[derive(PartialEq, Eq, Hash)]
enum Place<'a> {
    Cell([i64; 2]),
    Host(&'a Id),
}

fn place<'a>(document: &Document, entity: &'a Entity) -> Option<Place<'a>> {
    let start = match entity {
        Entity::Stair(stair) => return Some(Place::Host(&stair.room)),
        Entity::Wall(wall) => &wall.from,
        Entity::Curtain(curtain) => &curtain.from,
        Entity::Beam(beam) => &beam.from,
        Entity::Ramp(ramp) => &ramp.from,
        Entity::Frame(frame) => &frame.rect[0],
        Entity::Column(column) => &column.at,
        Entity::Footprint(it) => first(&it.rect, &it.ring)?,
        Entity::Room(it) => first(&it.rect, &it.ring)?,
        Entity::Slab(it) => first(&it.rect, &it.ring)?,
        Entity::Void(it) => first(&it.rect, &it.ring)?,
        Entity::Paving(it) => first(&it.rect, &it.ring)?,
        _ => return None,
    };
    Some(Place::Cell(start.on(document.lines()).as_i64vec2().to_array()))
}

fn first<'a>(rect: &'a Option<[Point; 2]>, ring: &'a Option<Vec<Point>>) -> Option<&'a Point> {
    rect.as_ref().map(|corners| &corners[0]).or_else(|| ring.as_ref()?.first())
}

/// A finding that reads "`what` 12 risers, and the limit is 10".
pub fn too_many(entity: &Id, what: &str, (count, things): (usize, &str), limit: usize, hint: &str) -> Finding {
    let message = format!("{what} {count} {things}, and the limit is {limit}");
    Finding::new(Code::TooLarge, entity, message, hint).measured(count as f64, limit as f64)
}

/// About how many elements an entity makes on each of its storeys.
fn cost(document: &Document, entity: &Entity) -> usize {
    let corners = |ring: &Option<Vec<_>>, holes: usize| ring.as_ref().map_or(4, Vec::len) + 4 * holes;
    match entity {
        Entity::Frame(frame) => {
            let [x, y] = lines_in(document, frame);
            3 * x.len() * y.len()
        }
        Entity::Footprint(footprint) => 1 + corners(&footprint.ring, footprint.holes.len()),
        Entity::Room(room) => corners(&room.ring, room.holes.len()) - 1,
        Entity::Duct(duct) => duct.path.len() / 2,
        Entity::Pipe(pipe) => pipe.path.len(),
        _ => entity.aperture().map_or(1, |aperture| aperture.at.len() * aperture.count as usize),
    }
}
