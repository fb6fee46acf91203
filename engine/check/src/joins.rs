//! The table of which elements may overlap: `assets/rules/joins.ron`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use modeller_model::{Element, Kind};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// Metres. A linked slab that is thinner is a screed or a finish.
const THINNEST_FLOOR: f64 = 0.095;

pub static JOINS: LazyLock<Joins> = LazyLock::new(|| {
    Joins::new(
        &ron::from_str(include_str!("../../../assets/rules/joins.ron")).expect("assets/rules/joins.ron is valid"),
    )
});

/// On what terms two elements may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Join {
    Never,
    Always,
    /// Unless they lie alongside each other for more than a joint's length.
    UnlessParallel,
    /// Unless the overlap is broad in plan.
    UnlessBroad,
    /// Unless one stands on the other's walking line.
    UnlessInTheWay,
    /// Unless one stands across the middle of the other, which is a door or window.
    UnlessAcross,
    /// If the one of kind `other` is slender like a joist, or mostly buried like an anchor.
    BuiltIn,
    /// If they carry the same system, and do not run side by side.
    OneSystem,
    /// If one is a duct or pipe that ends at the other.
    Connected,
    /// If neither is linked. Otherwise the later rows decide.
    Declared,
}

/// A row and column of the table. The default is for elements that the table does not name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class(u8);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    groups: BTreeMap<String, Vec<String>>,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    these: Vec<String>,
    those: Vec<String>,
    join: Join,
    #[serde(default)]
    linked: bool,
}

pub struct Joins {
    by_kind: FxHashMap<Kind, Class>,
    by_ifc_class: FxHashMap<String, Class>,
    /// For each pair of classes, the terms when none, one and both of the elements are linked.
    terms: Vec<Vec<[Join; 3]>>,
}

impl Joins {
    fn new(file: &File) -> Self {
        let members = |names: &[String]| -> Vec<String> {
            names.iter().flat_map(|name| file.groups.get(name).cloned().unwrap_or_else(|| vec![name.clone()])).collect()
        };
        let mut names = vec!["anything".to_owned()];
        names.extend(file.rows.iter().flat_map(|row| [members(&row.these), members(&row.those)]).flatten());
        let names: Vec<String> = itertools::Itertools::unique(names.into_iter()).collect();
        let places = |listed: &[String]| -> Vec<usize> {
            let listed = members(listed);
            (0..names.len()).filter(|&i| listed.contains(&names[i]) || listed.contains(&names[0])).collect()
        };
        let mut terms = vec![vec![[Join::Never; 3]; names.len()]; names.len()];
        for row in file.rows.iter().rev() {
            let linked = match row.join {
                Join::Declared => 0..1,
                _ if row.linked => 2..3,
                _ => 0..3,
            };
            for (a, b, linked) in itertools::iproduct!(places(&row.these), places(&row.those), linked) {
                (terms[a][b][linked], terms[b][a][linked]) = (row.join, row.join);
            }
        }
        let mut joins = Self { by_kind: FxHashMap::default(), by_ifc_class: FxHashMap::default(), terms };
        for (class, name) in (0..).map(Class).zip(names).skip(1) {
            if name.starts_with("Ifc") {
                joins.by_ifc_class.insert(name, class);
            } else {
                let kind = Kind::deserialize(StrDeserializer::<Error>::new(&name));
                joins.by_kind.insert(kind.expect("joins.ron names only groups, kinds and IFC classes"), class);
            }
        }
        joins
    }

    pub fn class_of(&self, element: &Element) -> Class {
        let is_finish = element.kind == Kind::Slab && element.bounds.size().z < THINNEST_FLOOR;
        let class = element.linked.as_ref().map(|linked| if is_finish { "IfcCovering" } else { &linked.class });
        let by_ifc_class = class.and_then(|class| self.by_ifc_class.get(class));
        by_ifc_class.or_else(|| self.by_kind.get(&element.kind)).copied().unwrap_or_default()
    }

    /// `linked` counts the linked elements of the two.
    pub fn terms(&self, a: Class, b: Class, linked: usize) -> Join {
        self.terms[usize::from(a.0)][usize::from(b.0)][linked]
    }
}
