//! The air in each room, and its suspended ceiling.

use modeller_geometry::{Prism, Slope};
use modeller_language::Entity;
use modeller_model::{Detail, Element, Kind, Room};

use crate::carve::between;
use crate::cover::Hold;
use crate::storey::Context;
use crate::structure::Structure;

const CEILING: f64 = 0.02;

/// Of the room at `place` in the plan.
pub fn elements(context: Context<'_>, structure: &Structure<'_>, place: usize) -> Vec<Element> {
    let Context { maker, plan, setting } = context;
    let item = &plan.rooms[place];
    let (Entity::Room(room), Some(space)) = (&*item.entity, &plan.layout.spaces[place]) else { return Vec::new() };
    let corners = space.net.polygons.iter().flat_map(|polygon| &polygon.outer).copied();
    let deck = setting.covers.deck_over(&Vec::from_iter(corners), maker.floor());
    let heights = [maker.floor(), deck.unwrap_or(maker.top())];
    let rise = |ring: &Vec<_>| {
        setting.covers.rise(ring, heights, |cover| if deck.is_some() { Hold::Stops } else { cover.holds_wall() })
    };
    let mut air: Vec<Prism> = space.pieces.iter().flat_map(rise).collect();
    let mut ceiling = Vec::new();
    if let Some(height) = room.ceiling {
        let underside = Slope::level(maker.floor() + height);
        for Prism { ring, bottom, top } in std::mem::take(&mut air) {
            between(&ring, [bottom; 2], [top, underside], &mut air);
            between(&ring, [underside; 2], [top, underside.raised(CEILING)], &mut ceiling);
        }

        ceiling = structure.notch(setting.covers.notch(ceiling), setting.wells.near(space.fence.bounds));
    }
    if air.is_empty() {
        air = Prism::fill(&space.net, Slope::level(heights[0]), Slope::level(heights[1]));
    }
    let (air, id) = (maker.shapes.solid(air), maker.id(item));
    let ceiling = maker.body(ceiling, maker.material(None, "plaster"));
    let ceiling = ceiling.and_then(|part| {
        maker.element((format!("{id}/ceiling").into(), item), Kind::Ceiling, [Some(part)], Detail::None)
    });
    let (bounds, usage) = (air.bounds(), room.usage.as_deref().unwrap_or_default().trim().to_lowercase());
    let detail = Detail::Room(Box::new(Room { outline: space.net.clone(), space: air, usage }));
    let element = Element { name: room.name.clone(), ..maker.space((id, item), Kind::Room, bounds, detail) };
    [element].into_iter().chain(ceiling).collect()
}
