//! The tables in `assets/ifc`.

use std::sync::LazyLock;

use modeller_model::{Kind, Structural};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use crate::lite::Class;

/// How a thing that crosses a changed bay takes the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Give {
    Rigid,
    /// Only between faces that run exactly along the change.
    Straight,
    /// Along its length, keeping its section.
    Lengthwise,
    Free,
}

/// What a class becomes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Treatment {
    classes: Vec<String>,
    #[serde(deserialize_with = "from_word")]
    pub kind: Kind,
    pub give: Give,
    pub material: String,
}

/// Each meaning, and the words that give it.
type Meanings = Vec<(String, Vec<String>)>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    structural: Vec<(StructuralWord, Vec<String>)>,
    uses: Meanings,
    classes: Vec<(String, Meanings)>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct StructuralWord(#[serde(deserialize_with = "from_word")] Structural);

/// Reads a keyword from a string, since RON's own keywords cannot hold a hyphen.
fn from_word<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    let word = String::deserialize(deserializer)?;
    T::deserialize(word.into_deserializer()).map_err(|cause: serde::de::value::Error| D::Error::custom(cause))
}

static TREATMENTS: LazyLock<Vec<Treatment>> = LazyLock::new(|| {
    ron::from_str(include_str!("../../../../assets/ifc/classes.ron")).expect("assets/ifc/classes.ron is valid")
});

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    ron::from_str(include_str!("../../../../assets/ifc/words.ron")).expect("assets/ifc/words.ron is valid")
});

pub fn treatment(class: &Class, predefined: Option<&str>) -> &'static Treatment {
    let row = |class: Class| {
        let matches = |entry: &String| match entry.strip_prefix(class.name()) {
            Some(rest) => rest.is_empty() || rest.strip_prefix('.').is_some_and(|rest| Some(rest) == predefined),
            None => false,
        };
        TREATMENTS.iter().find(|row| row.classes.iter().any(matches))
    };
    class.lineage().find_map(row).or(TREATMENTS.last()).expect("assets/ifc/classes.ron has rows")
}

/// The class that an element's name gives away, where its own class says too little.
pub fn named_class(class: &Class, name: &str) -> Option<Class> {
    let (_, rows) = WORDS.classes.iter().find(|(vague, _)| vague == class.name())?;
    meaning(rows, name).map(|class| Class::named(class))
}

pub fn structural(material: &str) -> Option<Structural> {
    meaning(&WORDS.structural, material).map(|word| word.0)
}

pub fn room_use(name: &str) -> String {
    meaning(&WORDS.uses, name).cloned().unwrap_or_else(|| name.to_lowercase())
}

fn meaning<'a, T>(rows: &'a [(T, Vec<String>)], name: &str) -> Option<&'a T> {
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let matches = |pattern: &String| {
        words.clone().any(|word| {
            let mut letters = word.chars();
            pattern.chars().all(|wanted| match (wanted, letters.next()) {
                ('.', next) => next.is_none(),
                ('#', next) => next.is_some_and(|letter| letter.is_ascii_digit()),
                (_, next) => next == Some(wanted),
            })
        })
    };
    rows.iter().find(|(_, patterns)| patterns.iter().any(matches)).map(|(meaning, _)| meaning)
}

#[cfg(test)]
mod tests {
    use modeller_model::Material;

    use super::*;

    #[test]
    fn a_class_is_treated_as_its_nearest_listed_supertype() {
        let kind = |class, predefined| treatment(&Class::named(class), predefined).kind;
        assert_eq!(kind("IFCWALLSTANDARDCASE", None), Kind::Wall);
        assert_eq!(kind("IfcSlab", Some("ROOF")), Kind::Roof);
        assert_eq!(kind("IfcSlab", Some("FLOOR")), Kind::Slab);
        assert_eq!(kind("IfcFan", None), Kind::Marker);
        assert_eq!(kind("IfcDuctSegment", None), Kind::Duct);
    }

    #[test]
    fn the_table_names_real_classes_and_materials() {
        for row in TREATMENTS.iter() {
            assert!(Material::named(&row.material).is_some(), "{}", row.material);
            for class in row.classes.iter().filter_map(|entry| entry.split('.').next()) {
                assert!(Class::named(class).is_a("IfcProduct"), "{class}");
            }
        }
    }

    #[test]
    fn reinforced_concrete_is_not_steel_in_any_language() {
        assert_eq!(structural("Stahlbeton 65690"), Some(Structural::Concrete));
        assert_eq!(structural("STEEL/S235JR"), Some(Structural::Steel));
        assert_eq!(structural("TIMBER/GL24h"), Some(Structural::Timber));
        assert_eq!(structural("Default"), None);
    }
}
