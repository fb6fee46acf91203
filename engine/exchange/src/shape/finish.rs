//! The colour of each item: its own, else that of what it is made of.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::uses::Use;
use crate::lite::{Record, RecordId, Step, Value};
use crate::read::main_material;

/// The least opacity, so that nothing that can clash is invisible.
const FAINTEST: f64 = 0.15;
/// How far a style is sought down the first operands of a boolean.
const DEEPEST: usize = 64;

pub struct Finish {
    pub name: Option<String>,
    /// sRGB and opacity.
    pub colour: [u8; 4],
}

pub struct Finishes {
    /// By item or material.
    styled: FxHashMap<RecordId, Arc<Finish>>,
    /// The name of the shape aspect that an item is in, which is also that of its material's constituent.
    aspects: FxHashMap<RecordId, Arc<str>>,
}

/// The finishes of one product's materials.
#[derive(Default)]
pub struct OfMaterials {
    whole: Option<Arc<Finish>>,
    constituents: Vec<(String, Arc<Finish>)>,
}

impl Finishes {
    pub fn read(step: &Step) -> Self {
        let mut styled = FxHashMap::default();
        let mut styles: FxHashMap<Vec<RecordId>, Option<Arc<Finish>>> = FxHashMap::default();
        let mut finish_of = |item: &Record<'_>| {
            let read = || item.many("Styles").find_map(|style| surface_style(&style, true)).map(Arc::new);
            styles.entry(item.references("Styles")).or_insert_with(read).clone()
        };
        for map in step.all("IfcIndexedColourMap") {
            styled.extend(map.references("MappedTo").first().copied().zip(commonest_colour(&map).map(Arc::new)));
        }
        for item in step.all("IfcStyledItem") {
            styled.extend(item.references("Item").first().copied().zip(finish_of(&item)));
        }
        for definition in step.all("IfcMaterialDefinitionRepresentation") {
            let mut items = definition.many("Representations").flat_map(|found| found.many("Items"));
            styled.extend(
                definition
                    .references("RepresentedMaterial")
                    .first()
                    .copied()
                    .zip(items.find_map(|item| finish_of(&item))),
            );
        }
        for id in step.ids("IfcBooleanResult") {
            let operand = |&id: &RecordId| step.record(id)?.references("FirstOperand").first().copied();
            let found = std::iter::successors(Some(id), operand).take(DEEPEST).find_map(|id| styled.get(&id).cloned());
            styled.extend(found.map(|finish| (id, finish)));
        }
        let mut aspects = FxHashMap::default();
        for aspect in step.all("IfcShapeAspect") {
            let name: Arc<str> = aspect.text("Name").unwrap_or_default().into();
            let items = aspect.many("ShapeRepresentations").flat_map(|found| found.references("Items"));
            aspects.extend(items.map(|item| (item, name.clone())));
        }
        Self { styled, aspects }
    }

    /// A list or a set of several constituents does not say which item is of what, so it colours no whole.
    pub fn of_materials(&self, step: &Step, material: Option<RecordId>) -> OfMaterials {
        let Some(record) = material.and_then(|id| step.record(id)) else { return OfMaterials::default() };
        let constituent = |part: Record<'_>| {
            Some((part.text("Name")?.into(), self.styled.get(part.references("Material").first()?)?.clone()))
        };
        let constituents = record.many("MaterialConstituents").filter_map(constituent).collect();
        let is_mixed = ["Materials", "MaterialConstituents"].iter().any(|list| record.references(list).len() > 1);
        let main = main_material(record).and_then(|material| self.styled.get(&material.id));
        OfMaterials { whole: main.filter(|finish| !is_mixed || finish.colour[3] == u8::MAX).cloned(), constituents }
    }

    pub fn of_use(&self, used: &Use, materials: &OfMaterials) -> Option<Arc<Finish>> {
        let own = [Some(used.item), used.within].into_iter().flatten().find_map(|id| self.styled.get(&id));
        let of_constituent = || {
            let aspect = self.aspects.get(&used.item)?;
            materials.constituents.iter().find(|(name, _)| **name == **aspect).map(|(_, finish)| finish)
        };
        own.or_else(of_constituent).or(materials.whole.as_ref()).cloned()
    }
}

fn colour([red, green, blue]: [f64; 3], opacity: f64) -> [u8; 4] {
    [red, green, blue, opacity.max(FAINTEST)].map(|part| (part * 255.0).round() as u8)
}

/// IFC2x3 puts an assignment between an item and its styles.
fn surface_style(style: &Record<'_>, may_be_assignment: bool) -> Option<Finish> {
    if style.class.name() != "IfcSurfaceStyle" {
        return style.many("Styles").filter(|_| may_be_assignment).find_map(|style| surface_style(&style, false));
    }
    let (shading, rgb) =
        style.many("Styles").find_map(|shading| shading.one("SurfaceColour").map(|rgb| (shading, rgb)))?;
    let parts = ["Red", "Green", "Blue"].map(|part| rgb.number(part).unwrap_or(0.0));
    let colour = colour(parts, 1.0 - shading.number("Transparency").unwrap_or(0.0));
    Some(Finish { name: style.text("Name").map(String::from), colour })
}

fn commonest_colour(map: &Record<'_>) -> Option<Finish> {
    let counts = map.numbers("ColourIndex").into_iter().map(|index| index as usize).counts();
    let (index, _) = counts.into_iter().max_by_key(|&(index, count)| (count, index))?;
    let colours = map.one("Colours")?;
    let row = colours.get("ColourList")?.as_list()?.get(index.checked_sub(1)?)?.as_list()?;
    let parts = row.iter().filter_map(Value::as_float).collect_array()?;
    Some(Finish { name: None, colour: colour(parts, map.number("Opacity").unwrap_or(1.0)) })
}
