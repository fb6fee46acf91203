//! Numbers, angles, text and colours.

use modeller_geometry::{Degrees, dvec2};
use modeller_model::{Code, rounded};
use serde_json::{Value, json};

use super::{Fault, Field, Reader, name_of};
use crate::limits;

/// A number as a file gives it, with no float noise and no `.0`.
pub(crate) fn number(value: f64) -> Value {
    let value = rounded(value);
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

/// A number, quoted or not, that may end in one of `units`.
fn numeric(value: &Value, units: &[&str]) -> Option<f64> {
    let quoted = |text: &str| {
        let text = text.trim().to_lowercase();
        units.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text).trim().parse().ok()
    };
    value.as_f64().or_else(|| quoted(value.as_str()?)).filter(|number| number.is_finite())
}

macro_rules! scalars {
    ($($(#[doc = $about:literal])* $name:ident: $result:ty, $form:literal, $schema:tt, |$value:ident| $read:block)*) => {$(
        $(#[doc = $about])*
        #[derive(Debug)]
        pub struct $name;

        impl Field for $name {
            type Value = $result;

            fn read($value: &Value, _: &mut Reader<'_>) -> Result<$result, Fault> $read

            fn form() -> String {
                $form.into()
            }

            fn schema() -> Value {
                json!({"type": $schema})
            }
        }
    )*};
}

scalars! {
    /// Not negative: seconds, a speed or a share.
    Number: f64, "number", "number", |value| {
        let number = numeric(value, &["m/s", "s"]).filter(|number| (0.0..=limits::LENGTH).contains(number));
        number.ok_or_else(|| Fault::bad(format!("{} cannot be read here", super::quoted(value)), "write a number from 0 to 100000"))
    }

    /// Metres in a linked file's own coordinates, which may be a map's.
    Coordinate: f64, "number", "number", |value| {
        numeric(value, &[]).filter(|number| number.abs() < 1e12).ok_or_else(|| Fault::expected::<Self>(value))
    }

    Count: u32, "count", "integer", |value| {
        match numeric(value, &[]).filter(|number| number.fract() == 0.0 && *number >= 1.0) {
            Some(count) if count <= limits::COUNT as f64 => Ok(count as u32),
            Some(_) => Err(Fault::new(Code::TooLarge, format!("{value} is more than {}", limits::COUNT), "make it smaller")),
            None => Err(Fault::bad(format!("{} is not a count", super::quoted(value)), "write a whole number from 1 up")),
        }
    }

    Angle: Degrees, "degrees", "number", |value| {
        let degrees = numeric(value, &["°", "degrees", "deg"]).filter(|degrees| degrees.abs() <= 3600.0);
        degrees.map(Degrees).ok_or_else(|| Fault::expected::<Self>(value))
    }

    /// Degrees above level, up to 90.
    Pitch: Degrees, "degrees or \"5:12\"", ["number", "string"], |value| {
        let ratio = value.as_str().and_then(|text| text.split_once([':', '/'])).and_then(|(rise, run)| {
            Some(Degrees::of(dvec2(numeric(&run.into(), &[])?, numeric(&rise.into(), &[])?)).0)
        });
        let degrees = ratio.or_else(|| numeric(value, &["°", "degrees", "deg"])).ok_or_else(|| Fault::expected::<Self>(value))?;
        match degrees == 90.0 || (0.1..=85.0).contains(&degrees) {
            true => Ok(Degrees(degrees)),
            false => Err(Fault::bad(format!("a roof cannot have the pitch {value}"), "write 0.1 to 85 degrees, or set `form` to `flat`")),
        }
    }

    Text: String, "text", "string", |value| {
        match name_of(value) {
            Some(text) if text.chars().count() <= limits::NAME => Ok(text.to_string()),
            Some(_) => Err(Fault::new(Code::TooLarge, format!("text may have {} characters", limits::NAME), "shorten it")),
            None => Err(Fault::expected::<Self>(value)),
        }
    }

    /// sRGB.
    Colour: [u8; 3], "\"#rrggbb\"", "string", |value| {
        let hex = value.as_str().and_then(|text| text.trim().strip_prefix('#'));
        let hex = hex.filter(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let bits = hex.and_then(|hex| u32::from_str_radix(hex, 16).ok()).ok_or_else(|| Fault::expected::<Self>(value))?;
        let [_, red, green, blue] = bits.to_be_bytes();
        Ok([red, green, blue])
    }
}

impl Field for bool {
    type Value = Self;

    fn read(value: &Value, _: &mut Reader<'_>) -> Result<Self, Fault> {
        let quoted = || value.as_str()?.trim().to_lowercase().parse().ok();
        value.as_bool().or_else(quoted).ok_or_else(|| Fault::expected::<Self>(value))
    }

    fn form() -> String {
        "true|false".into()
    }

    fn schema() -> Value {
        json!({"type": "boolean"})
    }
}
