use ifc_lite_core::{AttrKind, IfcType, SchemaVersion};

/// An entity type of any IFC schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Class(pub(super) IfcType);

/// An attribute of an IFC4 entity.
pub struct Slot {
    pub name: &'static str,
    pub kind: SlotKind,
    pub optional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SlotKind {
    Text,
    Keyword,
    Other,
}

impl Class {
    /// In any letter case.
    pub fn named(name: &str) -> Self {
        Self(IfcType::from_str(name))
    }

    /// As the schema spells it.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// This class, then each of its supertypes.
    pub fn lineage(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.0.clone()), IfcType::parent).map(Self)
    }

    pub fn is_a(&self, name: &str) -> bool {
        self.lineage().any(|class| class.name() == name)
    }

    /// Whether an IFC4 file can hold an instance of it.
    pub fn is_in_ifc4(&self) -> bool {
        SchemaVersion::Ifc4.entity_info(self.0.as_str()).is_some_and(|info| !info.is_abstract)
    }

    /// Its attributes in IFC4, in order; none if that schema lacks it.
    pub fn ifc4_slots(&self) -> Vec<Slot> {
        let names = SchemaVersion::Ifc4.attribute_names(self.0.as_str()).unwrap_or_default();
        let slots = SchemaVersion::Ifc4.attributes(self.0.as_str()).into_iter().flatten();
        let kind = |kind: AttrKind| match kind {
            AttrKind::Text => SlotKind::Text,
            AttrKind::Enum => SlotKind::Keyword,
            _ => SlotKind::Other,
        };
        slots.map(|slot| Slot { name: names[slot.index], kind: kind(slot.kind), optional: slot.optional }).collect()
    }
}
