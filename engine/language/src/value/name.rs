//! Names, and references to what other lines declare.

use std::marker::PhantomData;

use modeller_model::{Code, Id, Material};
use serde_json::{Value, json};

use super::{Fault, Field, Length, Reader, Repair, Wanted};
use crate::{Entity, Room, Storey, limits};

/// A name may be typed as a number, as grid lines often are.
pub(crate) fn name_of(value: &Value) -> Option<Id> {
    match value {
        Value::String(text) => Some(text.trim().into()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

pub(crate) fn read_name(value: &Value) -> Result<Id, Fault> {
    match name_of(value) {
        Some(name) if name.chars().count() > limits::NAME => {
            Err(Fault::new(Code::TooLarge, format!("a name may have {} characters", limits::NAME), "shorten it"))
        }
        Some(name) if !name.is_empty() && !name.contains(char::is_control) => Ok(name),
        _ => Err(Fault::bad(format!("{} is not a name", super::quoted(value)), "write a short word in quotes")),
    }
}

/// The kinds of entity that a reference may name.
pub trait Target {
    const KINDS: &'static [&'static str];
}

impl Target for Entity {
    const KINDS: &'static [&'static str] = &[];
}

/// Another entity's id.
#[derive(Debug)]
pub struct Ref<T>(PhantomData<T>);

impl<T: Target> Field for Ref<T> {
    type Value = Id;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Id, Fault> {
        let name = read_name(value)?;
        reader.mention(&name, Wanted::Entity(T::KINDS));
        Ok(name)
    }

    fn form() -> String {
        format!("{} id", T::KINDS.join(" or ")).trim_start().into()
    }

    fn place(id: &mut Id, placement: &super::Placement<'_>) {
        placement.rename(id);
    }
}

/// A room's id, or `outside`.
#[derive(Debug)]
pub struct Destination;

impl Field for Destination {
    type Value = Id;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Id, Fault> {
        match value.as_str() {
            Some(word) if word.trim().eq_ignore_ascii_case("outside") => Ok("outside".into()),
            _ => Ref::<Room>::read(value, reader),
        }
    }

    fn form() -> String {
        Ref::<Room>::form()
    }

    fn place(id: &mut Id, placement: &super::Placement<'_>) {
        placement.rename(id);
    }
}

/// Some storeys, as ranges from one id to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Storeys(pub(crate) Vec<[Id; 2]>);

impl Field for Storeys {
    type Value = Self;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self, Fault> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if items.is_empty() || items.len() > limits::STOREYS {
            return Err(Fault::expected::<Self>(value));
        }
        let range = |item: &Value| {
            let name = read_name(item)?;
            let ends = name.split_once("..").map(|(first, last)| [first, last].map(|end| Id::new(end.trim())));
            let ends = ends.unwrap_or_else(|| [name.clone(), name]);
            for end in &ends[usize::from(ends[0] == ends[1])..] {
                reader.mention(end, Wanted::Entity(Storey::KINDS));
            }
            Ok(ends)
        };
        items.iter().map(range).collect::<Result<_, _>>().map(Self)
    }

    fn form() -> String {
        "storeys".into()
    }

    fn schema() -> Value {
        json!({"type": ["string", "array"], "items": {"type": "string"}})
    }
}

/// A grid line's name, where it is declared.
#[derive(Debug)]
pub struct LineName;

impl LineName {
    pub(crate) fn check(value: &Value) -> Result<Id, Fault> {
        let name = read_name(value)?;
        if name.contains(|c: char| c.is_whitespace() || "/+-−–".contains(c)) {
            let message = format!("the grid line name `{name}` holds a space, `/`, `+` or `-`");
            return Err(Fault::bad(message, "points such as `B+1/2` use those; try a name like `A1` or `A.1`"));
        }
        Ok(name)
    }
}

impl Field for LineName {
    type Value = Id;

    fn read(value: &Value, _: &mut Reader<'_>) -> Result<Id, Fault> {
        Self::check(value)
    }

    fn form() -> String {
        "name".into()
    }
}

/// Where a link's grid lines stood when it was imported.
#[derive(Debug)]
pub struct Found;

impl Field for Found {
    type Value = Vec<(Id, f64)>;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Self::Value, Fault> {
        let lines = value.as_object().ok_or_else(|| Fault::expected::<Self>(value))?;
        let line = |(name, at): (&String, &Value)| {
            reader.mention(&Id::new(name), Wanted::Line);
            Ok((Id::new(name), Length::read(at, reader)?))
        };
        lines.iter().map(line).collect()
    }

    fn form() -> String {
        "{name: length}".into()
    }

    fn schema() -> Value {
        json!({"type": "object", "additionalProperties": Length::schema()})
    }
}

/// A built-in material, or the id of a `material`.
#[derive(Debug)]
pub struct Finish;

impl Field for Finish {
    type Value = Id;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<Id, Fault> {
        let name = read_name(value)?;
        if let Some(stock) = Material::named(&name.to_lowercase()) {
            return Ok(stock.name.clone());
        }
        reader.mention(&name, Wanted::Material);
        Ok(name)
    }

    fn form() -> String {
        "material".into()
    }
}

/// A built-in material.
#[derive(Debug)]
pub struct StockFinish;

impl Field for StockFinish {
    type Value = Id;

    fn read(value: &Value, _: &mut Reader<'_>) -> Result<Id, Fault> {
        let words = Self::words();
        choose(value, &words).map(|chosen| words[chosen].into())
    }

    fn form() -> String {
        Finish::form()
    }

    fn words() -> Vec<&'static str> {
        Material::catalogue().iter().map(|material| material.name.as_str()).collect()
    }
}

/// Which of `words` a value is, in any letter case.
pub(crate) fn choose(value: &Value, words: &[&'static str]) -> Result<usize, Fault> {
    let typed = value.as_str().unwrap_or_default().trim().to_lowercase().replace(['_', ' '], "-");
    let typed = if typed == "center" { "centre" } else { &typed };
    words.iter().position(|word| *word == typed).ok_or_else(|| {
        let near = crate::nearest(typed, words.iter().copied());
        let hint = near
            .map_or_else(|| format!("write one of: {}", words.join(", ")), |word| format!("did you mean `{word}`?"));
        Fault::bad(format!("{} is not one of the choices", super::quoted(value)), hint).repair(near.map(Repair::to))
    })
}

/// Declares enums that are read as one of a few words.
macro_rules! keywords {
    ($($(#[doc = $about:literal])? $name:ident { $($variant:ident $word:literal),* $(,)? })*) => {$(
        $(#[doc = $about])?
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The word in the file.
            pub fn name(self) -> &'static str {
                [$($word),*][self as usize]
            }
        }

        $crate::value::choices!($name { $($variant $word),* });
    )*};
}

/// Lets an enum be read as one of a few words.
macro_rules! choices {
    ($name:ty { $($variant:ident $word:literal),* }) => {
        impl $crate::value::Field for $name {
            type Value = Self;

            fn read(value: &serde_json::Value, _: &mut $crate::value::Reader<'_>) -> Result<Self, $crate::value::Fault> {
                $crate::value::choose(value, &[$($word),*]).map(|chosen| [$(Self::$variant),*][chosen])
            }

            fn form() -> String {
                Self::words().join("|")
            }

            fn words() -> Vec<&'static str> {
                vec![$($word),*]
            }
        }
    };
}

pub(crate) use {choices, keywords};

choices!(modeller_model::Axis { X "x", Y "y" });
choices!(modeller_model::Units { Metric "metric", Imperial "imperial" });
choices!(modeller_model::Structural { Concrete "concrete", Steel "steel", Timber "timber" });
choices!(modeller_model::GridSource {
    Declared "declared", IfcGrid "ifc-grid", Columns "columns", Walls "walls", Extent "extent"
});
