//! What a part looks like where that is not simply its material: plaster indoors, boards on a
//! timber floor, and the colours of a linked file brought into one range with ours.

use std::sync::{Arc, LazyLock};

use modeller_geometry::{DVec2, Rect, Region};
use modeller_model::{Element, Kind, Material, Part, Pattern, Storey};
use rustc_hash::FxHashMap;

use super::form::Lining;

pub static PLASTER: LazyLock<Arc<Material>> = LazyLock::new(|| Material::stock("plaster"));

/// The finishes of one storey.
pub struct Finishes<'a> {
    rooms: Vec<(Rect, &'a Region)>,
    /// By the address of the part's own material, and the element's kind.
    known: FxHashMap<(usize, Kind), Arc<Material>>,
}

impl<'a> Finishes<'a> {
    pub fn new(storey: &'a Storey) -> Self {
        let rooms =
            storey.elements.iter().filter_map(|element| Some((element.bounds.plan(), &element.room()?.outline)));
        Self { rooms: rooms.collect(), known: FxHashMap::default() }
    }

    pub fn material(&mut self, element: &Element, part: &Part) -> Arc<Material> {
        let (own, kind) = (&part.material, element.kind);
        if element.linked.is_none() && kind != Kind::Slab {
            return own.clone();
        }
        let finish = || match Material::named(&own.name).filter(|stock| stock.colour == own.colour) {
            Some(stock) if kind == Kind::Slab && matches!(stock.name.as_str(), "oak" | "timber") => floorboards(&stock),
            Some(stock) => stock,
            None if element.linked.is_none() => own.clone(),
            None => unpainted(own, kind).unwrap_or_else(|| softened(own)),
        };
        self.known.entry((Arc::as_ptr(own).addr(), kind)).or_insert_with(finish).clone()
    }

    /// Which faces of a part in that finish are plastered.
    pub fn lining(&self, element: &Element, part: &Part, finish: &Material) -> Option<Lining> {
        if finish.is_transparent() || finish.name == "plaster" {
            return None;
        }
        let is_of_a_footprint = element.linked.is_none() && element.id.split('@').next() != Some(&element.entity);
        let wall = match element.kind {
            Kind::Slab if is_of_a_footprint && part.material.name == "oak" => return Some(Lining::SoffitAndEdges),
            Kind::Slab | Kind::Roof => return Some(Lining::Soffit),
            Kind::Wall => element.wall()?,
            _ => return None,
        };
        let left = wall.line.direction().perp();
        let rooms_on = |side: DVec2| {
            let beside = |share: f64| wall.line.from.lerp(wall.line.to, share) + side * (wall.thickness / 2.0 + 0.2);
            let is_in_a_room = |at: &DVec2| self.rooms.iter().any(|room| room.0.contains(*at) && room.1.contains(*at));
            [0.2, 0.5, 0.8].map(beside).into_iter().filter(is_in_a_room).count()
        };
        // A footprint's walls run with its inside on their left.
        let inwards = match is_of_a_footprint {
            true => left,
            false if wall.external => (left * (rooms_on(left) as f64 - rooms_on(-left) as f64)).try_normalize()?,
            false => return None,
        };
        Some(Lining::Indoors { inwards, centre_line: inwards.dot(wall.line.from - part.solid.offset().truncate()) })
    }
}

/// A little darker than the furniture that stands on them.
fn floorboards(timber: &Material) -> Arc<Material> {
    let [red, green, blue, opacity] = timber.colour;
    let colour = [red - red / 16, green - green / 12, blue - blue / 20, opacity];
    Arc::new(Material { name: timber.name.clone(), colour, pattern: Pattern::Boards })
}

/// Some programs write a plain mid grey for whatever was given no colour.
fn unpainted(own: &Material, kind: Kind) -> Option<Arc<Material>> {
    let [red, green, blue, opacity] = own.colour;
    let stock = match kind {
        Kind::Wall | Kind::Ceiling | Kind::Column => "plaster",
        Kind::Slab | Kind::Roof | Kind::Stair | Kind::Ramp | Kind::Foundation | Kind::Paving => "concrete",
        _ => return None,
    };
    (red == green && green == blue && (120..=128).contains(&red) && opacity == u8::MAX).then(|| Material::stock(stock))
}

/// Files are often coloured as diagrams are. This keeps each hue, and takes off its glare or gloom.
fn softened(own: &Material) -> Arc<Material> {
    const CALM: f64 = 70.0;
    let [red, green, blue, _] = own.colour.map(f64::from);
    let (grey, spread) = (0.3 * red + 0.5 * green + 0.2 * blue, red.max(green).max(blue) - red.min(green).min(blue));
    let kept = ((CALM + 0.35 * (spread - CALM)) / spread).min(1.0);
    let lift = 24.0 + 40.0 * (1.0 - kept);
    let [red, green, blue] =
        [red, green, blue].map(|own| (lift + (grey + (own - grey) * kept) * (1.0 - lift / 245.0)) as u8);
    Arc::new(Material { colour: [red, green, blue, own.colour[3]], ..own.clone() })
}
