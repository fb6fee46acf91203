//! Footprints' floors and declared slabs, and the holes in them.

use modeller_geometry::tolerance::LINEAR;
use modeller_geometry::{Prism, Region, Slope};
use modeller_language::Entity;
use modeller_model::{Detail, Element, Kind};

use crate::carve::{carve, plan_of};
use crate::fault::Fault;
use crate::index::Indexed;
use crate::maker::{Item, Maker, of_kind};
use crate::outline::{polygon, tidy};
use crate::shell::Storeys;

/// Metres of a floor's edge that are in the walls' material, so that it makes no stripe on a facade.
pub const FACING: f64 = 0.02;

/// A slab whose top is more than this above its storey's floor is a mezzanine.
const MEZZANINE: f64 = 1.2;

/// A level plate: a footprint's floor, or a slab.
pub struct Plate<'a> {
    pub item: &'a Item,
    pub storey: usize,
    pub top: f64,
    pub bottom: f64,
    pub is_deck: bool,
    /// Before any hole is cut.
    pub outline: Region,
    /// After.
    pub region: Region,
    pub body: Vec<Prism>,
}

/// A void or a stairwell. It goes through every plate whose top is in its range of heights.
#[derive(Clone)]
pub struct Hole {
    pub region: Region,

    pub heights: [f64; 2],
}

impl Hole {
    pub fn cuts(&self, top: f64) -> bool {
        self.heights[0] + LINEAR < top && top <= self.heights[1] + LINEAR
    }
}

/// The band just inside a region's edge.
pub fn rim(region: &Region, width: f64) -> Region {
    tidy(region.difference(&region.offset(-width)))
}

/// A storey's plates, floors first, with no holes cut and no body yet.
pub fn plates<'a>(storeys: Storeys<'a>, storey: usize, faults: &mut Vec<Fault>) -> Vec<Plate<'a>> {
    let (maker, plan) = (storeys.maker(storey), &storeys.plans[storey]);
    let plate = |item, outline, z: f64, thickness: f64| {
        let (top, region, body) = (maker.floor() + z, Region::default(), Vec::new());
        Plate { item, storey, top, bottom: top - thickness, is_deck: z > MEZZANINE, outline, region, body }
    };
    let (grounds, mut plates) = (&plan.layout.grounds, Vec::new());
    for (i, (item, footprint)) in
        of_kind!(plan.footprints, Footprint).enumerate().filter(|(i, _)| !grounds[*i].is_empty())
    {
        let seniors = plan.layout.ground_index.near(grounds[i].bounds()).into_iter().filter(|&j| j < i);
        let outline = seniors.fold(grounds[i].clone(), |ground, j| tidy(ground.difference(&grounds[j])));
        plates.push(plate(item, outline, 0.0, footprint.slab));
    }
    for (item, slab) in of_kind!(storeys.items[storey], Slab) {
        plates.extend(polygon(maker, item, faults).map(|outline| plate(item, outline.into(), slab.z, slab.thickness)));
    }
    plates
}

/// Cuts the holes in one storey's plates and gives them bodies. Slabs give way to floors.
pub fn cut(plates: &mut [Plate<'_>], holes: &Indexed<Hole>) {
    for plate in &mut *plates {
        let mut through = holes.near(plate.outline.bounds()).filter(|hole| hole.cuts(plate.top)).peekable();
        plate.region = match through.peek() {
            Some(_) => tidy(plate.outline.difference(&Region::unite(through.map(|hole| &hole.region)))),
            None => plate.outline.clone(),
        };
        plate.body = plate.filled(&plate.region);
    }
    let (floors, slabs) = plates.split_at_mut(plates.partition_point(Plate::is_floor));
    let floors = Indexed::new(floors.iter().flat_map(|floor| &floor.body), |piece| plan_of(piece));
    for plate in slabs {
        // A slab that is wholly in the floor is a duplicate, which is left to show as a clash.
        let trimmed = carve(plate.body.clone(), floors.near(plate.outline.bounds()).copied());
        if !trimmed.is_empty() {
            plate.body = trimmed;
        }
    }
}

impl Plate<'_> {
    pub fn is_floor(&self) -> bool {
        matches!(*self.item.entity, Entity::Footprint(_))
    }

    fn filled(&self, region: &Region) -> Vec<Prism> {
        Prism::fill(region, Slope::level(self.bottom), Slope::level(self.top))
    }

    /// `beams` are those that may lie in it.
    pub fn element(&self, maker: Maker<'_>, beams: &Indexed<Prism>) -> Option<Element> {
        let part = |body: Vec<Prism>, material| maker.body(carve(body, beams.near(self.outline.bounds())), material);
        let (id, parts) = match &*self.item.entity {
            Entity::Footprint(footprint) => {
                let finish = maker.material(footprint.floor.as_ref(), "concrete");
                let parts = if self.item.is_lowest && footprint.floor.is_none() {
                    [part(self.body.clone(), finish), None]
                } else {
                    let core = tidy(self.outline.offset(-FACING));
                    let facing = match self.item.is_lowest {
                        true => maker.material(None, "concrete"),
                        false => maker.material(footprint.material.as_ref(), "render"),
                    };
                    let regions = [self.region.intersection(&core), self.region.difference(&core)].map(tidy);
                    [part(self.filled(&regions[0]), finish), part(self.filled(&regions[1]), facing)]
                };
                (maker.piece_id(self.item, "floor"), parts)
            }
            Entity::Slab(slab) => (
                maker.id(self.item),
                [part(self.body.clone(), maker.material(slab.material.as_ref(), "concrete")), None],
            ),
            _ => return None,
        };
        maker.element((id, self.item), Kind::Slab, parts, Detail::None)
    }
}
