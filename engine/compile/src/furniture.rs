//! Furniture from the catalogue, and plain boxes.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use modeller_geometry::{DVec2, Polygon, Prism, Rect, Segment, dvec2};
use modeller_language::{Block, Furniture, Item as Article};
use modeller_model::{Code, Detail, Element, Finding, Kind, Material};
use rayon::prelude::*;
use serde::Deserialize;

use crate::carve::{bounds_of, carve, carve_in_turn, middle_of, shaft};
use crate::fault::Fault;
use crate::index::Indexed;
use crate::maker::{Item, Maker, of_kind};
use crate::outline::are_parallel;
use crate::profile::circle;
use crate::storey::{BATCH, Context};

/// An entry of `assets/furniture.ron`, which explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    size: [f64; 2],
    pieces: Vec<Piece>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Piece {
    x: [f64; 2],
    y: [f64; 2],
    z: [f64; 2],
    #[serde(default)]
    of: String,
    #[serde(default)]
    round: bool,
    #[serde(default)]
    pair: bool,
}

/// Drawn with X across its front from the middle, and Y from its back to its front.
struct Model {
    size: DVec2,
    parts: Vec<(Arc<Material>, Vec<Prism>)>,
}

static CATALOGUE: LazyLock<BTreeMap<String, Model>> = LazyLock::new(|| {
    let listed: BTreeMap<String, Listed> =
        ron::from_str(include_str!("../../../assets/furniture.ron")).expect("assets/furniture.ron is valid");
    listed.into_iter().map(|(name, listed)| (name, Model::new(&listed))).collect()
});

impl Model {
    fn new(listed: &Listed) -> Self {
        let bodies: Vec<Vec<Prism>> = listed.pieces.iter().map(Piece::body).collect();
        let mut parts: Vec<(Arc<Material>, Vec<Prism>)> = Vec::new();
        for (piece, body) in
            listed.pieces.iter().zip(carve_in_turn(&bodies, &[])).filter(|(piece, _)| !piece.of.is_empty())
        {
            match parts.iter_mut().find(|part| *part.0.name == piece.of) {
                Some(part) => part.1.extend(body),
                None => parts.push((Material::named(&piece.of).expect("furniture is of built-in materials"), body)),
            }
        }
        Self { size: listed.size.into(), parts }
    }

    fn of(article: Article) -> &'static Self {
        CATALOGUE.get(article.name()).expect("assets/furniture.ron lists every item")
    }
}

impl Piece {
    fn body(&self) -> Vec<Prism> {
        let rect = Rect::of([dvec2(self.x[0], self.y[0]), dvec2(self.x[1], self.y[1])]);
        let oval = || circle(DVec2::ZERO, 0.5).iter().map(|&point| rect.centre() + point * rect.size()).collect();
        let ring: Vec<DVec2> = if self.round { oval() } else { rect.corners().into() };
        let mirrored = self.pair.then(|| ring.iter().map(|point| dvec2(-point.x, point.y)).collect());
        [ring].into_iter().chain(mirrored).filter_map(|ring| Prism::upright(&ring, self.z[0], self.z[1])).collect()
    }
}

/// A piece of furniture, placed.
struct Standing<'a> {
    item: &'a Item,
    article: Article,
    size: DVec2,
    /// The middle of its back.
    back: DVec2,
    facing: DVec2,
}

/// A storey's furniture. A counter gives way to the appliances in it, and at a corner to another counter.
pub fn elements(context: Context<'_>, items: &[Item], faults: &mut Vec<Fault>) -> Vec<Arc<Element>> {
    let placed = of_kind!(items, Furniture)
        .filter_map(|(item, piece)| Standing::new(context, item, piece).map_err(|fault| faults.push(fault)).ok()?);
    let pieces = Indexed::new(placed, |piece| bounds_of(&piece.plan()));
    let element = |piece: &Standing<'_>| {
        let near =
            (piece.article == Article::Counter).then(|| pieces.near(bounds_of(&piece.plan()))).into_iter().flatten();
        let fitted = near.filter(|other| match other.article {
            Article::Sink | Article::Cooker | Article::Fridge => true,
            Article::Counter => other.item.id < piece.item.id && !are_parallel(other.facing, piece.facing),
            _ => false,
        });
        piece.element(context.maker, &Vec::from_iter(fitted.filter_map(|other| shaft(&other.plan())))).map(Arc::new)
    };
    pieces.all.par_iter().with_min_len(BATCH).filter_map(element).collect()
}

impl<'a> Standing<'a> {
    /// `None` if its room is left out.
    fn new(Context { maker, plan, .. }: Context<'_>, item: &'a Item, piece: &Furniture) -> Result<Option<Self>, Fault> {
        let Some(space) = plan.space(&piece.room) else { return Ok(None) };
        let usual = Model::of(piece.item).size;
        let size = dvec2(piece.width.unwrap_or(usual.x), piece.depth.unwrap_or(usual.y));
        let (back, facing) = match piece.side {
            Some(side) => {
                let backing = space.backing(side, &piece.at, maker.lines());
                let spot = backing
                    .and_then(|backing| Some((backing.spot(&piece.at, size.x, maker.lines())?, backing.inward())));
                spot.ok_or_else(|| {
                    let message =
                        format!("furniture `{}` has no place on the {} wall of `{}`", item.id, side.name(), piece.room);
                    let hint = "name a grid line that crosses that wall, or another `side`";
                    Finding::new(Code::BadValue, &item.id, message, hint).field("at")
                })?
            }
            None => {
                let middle = |floor: &Polygon| {
                    if floor.outer.len() == 4 && floor.is_convex() {
                        middle_of(&floor.outer)
                    } else {
                        floor.deepest_point()
                    }
                };
                let centre =
                    piece.point.as_ref().map(|point| maker.point(point)).or_else(|| space.net.largest().map(middle));
                (centre.unwrap_or_default() - piece.facing.vector() * size.y / 2.0, piece.facing.vector())
            }
        };
        Ok(Some(Self { item, article: piece.item, size, back, facing }))
    }

    fn plan(&self) -> [DVec2; 4] {
        Segment::new(self.back, self.back + self.facing * self.size.y).thickened(self.size.x)
    }

    fn element(&self, maker: Maker<'_>, cutters: &[Prism]) -> Option<Element> {
        let model = Model::of(self.article);
        let placed = |prism: &Prism| {
            let ring = prism.ring.iter().map(|&point| point * self.size / model.size).collect();
            Prism { ring, ..*prism }.placed(-self.facing.perp(), self.facing, self.back.extend(maker.floor()))
        };
        let parts = model
            .parts
            .iter()
            .map(|(material, body)| maker.body(carve(body.iter().map(placed).collect(), cutters), material.clone()));
        let element = maker.element((maker.id(self.item), self.item), Kind::Furniture, parts, Detail::None)?;
        Some(Element { name: Some(self.article.name().to_owned()), ..element })
    }
}

pub fn block(maker: Maker<'_>, item: &Item, block: &Block) -> Option<Element> {
    let (at, half, bottom) =
        (maker.point(&block.at), dvec2(block.size[0], block.size[1]) / 2.0, maker.floor() + block.z);
    let ring = Rect { min: -half, max: half }.corners().map(|corner| at + block.rotation.direction().rotate(corner));
    let body = Vec::from_iter(Prism::upright(&ring, bottom, bottom + block.size[2]));
    let part = maker.body(body, maker.material(block.material.as_ref(), "timber"));
    Some(Element {
        name: block.name.clone(),
        ..maker.element((maker.id(item), item), Kind::Box, [part], Detail::None)?
    })
}
