//! Writes what is known about an element besides its shape: class, material, properties and quantities.

use modeller_geometry::Solid;
use modeller_model::{Detail, Element, Kind, Opening, Style, rounded, word};

use super::step::{Fields, Ref, list, real, text};
use super::{DEFINES, Export, MADE_OF, Source};
use crate::lite::Record;

/// The class and predefined type of a declared element.
pub fn class_of(element: &Element) -> (&'static str, &'static str) {
    match element.kind {
        Kind::Wall => ("IfcWall", "NOTDEFINED"),
        Kind::CurtainWall => ("IfcCurtainWall", "NOTDEFINED"),
        Kind::Slab => ("IfcSlab", "FLOOR"),
        Kind::Roof => ("IfcRoof", "NOTDEFINED"),
        Kind::Ceiling => ("IfcCovering", "CEILING"),
        Kind::Foundation => ("IfcFooting", "NOTDEFINED"),
        Kind::Room => ("IfcSpace", "INTERNAL"),
        Kind::Door => ("IfcDoor", "DOOR"),
        Kind::Window => ("IfcWindow", "WINDOW"),
        Kind::Opening => ("IfcOpeningElement", "OPENING"),
        Kind::Stair => ("IfcStair", "NOTDEFINED"),
        Kind::Ramp => ("IfcRamp", "NOTDEFINED"),
        Kind::Railing => ("IfcRailing", "GUARDRAIL"),
        Kind::Column => ("IfcColumn", "COLUMN"),
        Kind::Beam => ("IfcBeam", "BEAM"),
        Kind::Member => ("IfcMember", "MEMBER"),
        Kind::Furniture => ("IfcFurniture", "NOTDEFINED"),
        Kind::Duct => ("IfcDuctSegment", "RIGIDSEGMENT"),
        Kind::Pipe => ("IfcPipeSegment", "RIGIDSEGMENT"),
        Kind::Marker => ("IfcDistributionElement", "NOTDEFINED"),
        Kind::Paving => ("IfcGeographicElement", "TERRAIN"),
        Kind::Planting => ("IfcGeographicElement", "NOTDEFINED"),
        Kind::Box | Kind::Other => ("IfcBuildingElementProxy", "NOTDEFINED"),
    }
}

/// For a door whose own Y is the way that it opens.
fn operation(opening: &Opening) -> &'static str {
    let is_left = opening.along.perp_dot(opening.facing) > 0.0;
    match opening.style {
        Some(Style::Double) => ".DOUBLE_DOOR_SINGLE_SWING.",
        Some(Style::Sliding) if is_left => ".SLIDING_TO_LEFT.",
        Some(Style::Sliding) => ".SLIDING_TO_RIGHT.",
        Some(Style::Garage) => ".ROLLINGUP.",
        _ if is_left => ".SINGLE_SWING_LEFT.",
        _ => ".SINGLE_SWING_RIGHT.",
    }
}

/// Each quantity's name, dimension and value in metres.
fn quantities(element: &Element) -> Vec<(&'static str, &'static str, f64)> {
    let height = ("Height", "Length", element.bounds.size().z);
    let volume = ("NetVolume", "Volume", element.volume());
    match &element.detail {
        Detail::Wall(wall) => {
            vec![("Length", "Length", wall.line.length()), ("Width", "Length", wall.thickness), height, volume]
        }
        Detail::Room(room) => vec![height, ("NetFloorArea", "Area", room.outline.area()), volume],
        Detail::Opening(opening) => {
            let Opening { width, height, .. } = **opening;
            vec![("Width", "Length", width), ("Height", "Length", height), ("Area", "Area", width * height)]
        }
        Detail::Member(member) => vec![("Length", "Length", member.axis[0].distance(member.axis[1])), volume],
        Detail::Roof(roof) => vec![("NetArea", "Area", roof.area)],
        Detail::Run(run) => vec![("Length", "Length", run.path.windows(2).map(|pair| pair[0].distance(pair[1])).sum())],
        _ if matches!(element.kind, Kind::Slab | Kind::Ceiling) => {
            vec![
                ("NetArea", "Area", element.solids().map(Solid::shadow).map(|plan| plan.area()).fold(0.0, f64::max)),
                volume,
            ]
        }
        _ if element.parts.is_empty() => Vec::new(),
        _ => vec![volume],
    }
}

impl<'a> Export<'a> {
    /// The attributes of a declared element.
    pub(super) fn attributes(&self, element: &Element) -> Fields {
        let mut fields = vec![("Tag", text(&element.id)), ("PredefinedType", format!(".{}.", class_of(element).1))];
        let name = text(element.name.as_deref().unwrap_or(&element.id));
        match &element.detail {
            Detail::Room(room) => {
                fields.extend([("Name", text(&element.id)), ("LongName", name.clone())]);
                fields.extend((!room.usage.is_empty()).then(|| ("ObjectType", text(&room.usage))));
            }
            Detail::Opening(opening) => fields.extend([
                ("OverallWidth", self.shapes.length(opening.width)),
                ("OverallHeight", self.shapes.length(opening.height)),
                ("OperationType", operation(opening).into()),
            ]),
            Detail::Marker(marker) => fields.push(("ObjectType", text(&marker.kind))),
            _ => {}
        }
        fields.push(("Name", name));
        fields
    }

    /// The material, system, common properties and quantities of a declared element.
    pub(super) fn describe(&mut self, element: &Element, written: Ref) {
        let stem = &class_of(element).0[3..];
        if let Some(part) = element.parts.iter().max_by(|a, b| a.solid.volume().total_cmp(&b.solid.volume())) {
            let category =
                element.member().and_then(|member| member.material).map_or("$".into(), |kind| text(&word(&kind)));
            let material = self.shapes.step.shared(format!("IFCMATERIAL({},$,{category})", text(&part.material.name)));
            self.relate(MADE_OF, material, written);
        }
        if let Some(run) = element.run().filter(|run| !run.system.is_empty()) {
            let id =
                crate::lite::global_id(crate::export::fingerprint(self.building, &format!("system {}", run.system)));
            let system =
                self.shapes.step.shared(format!("IFCDISTRIBUTIONSYSTEM('{id}',$,{},$,$,$,$)", text(&run.system)));
            self.relate(super::GROUPS, system, written);
        }
        if let Some(external) =
            element.wall().map(|wall| wall.external).or(element.opening().map(|opening| opening.external))
        {
            let value = if external { ".T." } else { ".F." };
            let property =
                self.shapes.step.shared(format!("IFCPROPERTYSINGLEVALUE('IsExternal',$,IFCBOOLEAN({value}),$)"));
            let fields = vec![("Name", format!("'Pset_{stem}Common'")), ("HasProperties", list([property]))];
            let set = self.rooted("IfcPropertySet", &element.id, fields);
            self.relate(DEFINES, set, written);
        }
        self.quantify(element, written, &format!("Qto_{stem}BaseQuantities"));
    }

    fn quantify(&mut self, element: &Element, written: Ref, name: &str) {
        let quantity = |(name, dimension, value): (&str, &str, f64)| {
            let value = real(rounded(value / self.units.scale(&format!("Ifc{dimension}Measure"))));
            self.shapes.step.shared(format!("IFCQUANTITY{}('{name}',$,$,{value},$)", dimension.to_uppercase()))
        };
        let quantities: Vec<Ref> = quantities(element).into_iter().map(quantity).collect();
        if !quantities.is_empty() {
            let fields = vec![("Name", text(name)), ("Quantities", list(quantities))];
            let set = self.rooted("IfcElementQuantity", &format!("{} {name}", element.id), fields);
            self.relate(DEFINES, set, written);
        }
    }

    /// The property sets of a linked element. If it has been stretched, its quantities are measured again.
    pub(super) fn describe_linked(&mut self, element: &Element, source: Source<'a>, written: Ref, is_stretched: bool) {
        let is_quantities = |set: &Record<'_>| {
            set.class.name() == "IfcElementQuantity" || set.text("Name").is_some_and(|name| name.starts_with("Qto_"))
        };
        self.carry_sets(source, written, &|set| !is_stretched || !is_quantities(set));
        let sets = source.link.model.sets_of(source.record).iter().filter_map(|&set| source.with(set).read());
        let names: Vec<String> =
            sets.filter(is_quantities).map(|set| set.text("Name").unwrap_or("Quantities").into()).collect();
        if names.is_empty() {
            self.quantify(element, written, &format!("Qto_{}BaseQuantities", &class_of(element).0[3..]));
        } else if is_stretched {
            names.iter().for_each(|name| self.quantify(element, written, name));
        }
    }

    pub(super) fn carry_sets(&mut self, source: Source<'a>, written: Ref, is_kept: &dyn Fn(&Record<'_>) -> bool) {
        for &set in source.link.model.sets_of(source.record) {
            if source.with(set).read().is_some_and(|set| is_kept(&set))
                && let Some(set) = self.carry(source.with(set))
            {
                self.relate(DEFINES, set, written);
            }
        }
    }
}
