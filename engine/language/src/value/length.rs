//! Lengths as people type them, and as sheets and edits write them.

use modeller_geometry::{DVec2, dvec2};
use modeller_model::{Code, Units, metres, rounded};
use serde_json::{Value, json};

use super::{Fault, Field, Placement, Reader};
use crate::limits;

const INCH: f64 = 0.0254;
const FOOT: f64 = 0.3048;

const UNITS: &[(f64, &[&str])] = &[
    (0.001, &["mm", "millimetre", "millimetres", "millimeter", "millimeters"]),
    (0.01, &["cm", "centimetre", "centimetres", "centimeter", "centimeters"]),
    (1.0, &["m", "metre", "metres", "meter", "meters"]),
    (INCH, &["\"", "''", "″", "”", "“", "’’", "in", "inch", "inches"]),
    (FOOT, &["'", "′", "’", "‘", "ft", "foot", "feet"]),
];

/// A number and the unit after it.
#[derive(Clone, Copy, Debug)]
struct Term<'a> {
    number: f64,
    digits: &'a str,
    /// As typed, with any space before it.
    unit: &'a str,
    /// Metres in one unit; `None` if there is no unit.
    scale: Option<f64>,
}

/// A length taken apart: one term, or feet, a separator and inches.
struct Typed<'a> {
    sign: f64,
    first: Term<'a>,
    inches: Option<(&'a str, Term<'a>)>,
}

impl<'a> Term<'a> {
    /// The term at the start of `text`, and what follows it.
    fn take(text: &'a str) -> Option<(Self, &'a str)> {
        let in_number = |c: char| c.is_ascii_digit() || ".½¼¾/".contains(c) || c.is_whitespace();
        let digits = text[..text.find(|c| !in_number(c)).unwrap_or(text.len())].trim_end();
        let rest = &text[digits.len()..];
        let end = rest.find(|c: char| c.is_ascii_digit() || ".-½¼¾".contains(c)).unwrap_or(rest.len());
        let unit = rest[..end].trim_end();
        let named = |(_, names): &&(f64, &[&str])| names.iter().any(|name| name.eq_ignore_ascii_case(unit.trim()));
        let scale = if unit.is_empty() { None } else { Some(UNITS.iter().find(named)?.0) };
        Some((Self { number: mixed_number(digits)?, digits, unit, scale }, &rest[unit.len()..]))
    }
}

/// `3`, `3.5`, `1/2`, `3 1/2` or `3½`.
fn mixed_number(text: &str) -> Option<f64> {
    let fraction = |text: &str| match text {
        "½" => Some(0.5),
        "¼" => Some(0.25),
        "¾" => Some(0.75),
        _ => {
            let (over, under) = text.split_once('/')?;
            Some(f64::from(over.parse::<u32>().ok()?) / f64::from(under.parse::<u32>().ok().filter(|&n| n > 0)?))
        }
    };
    text.parse().ok().or_else(|| fraction(text)).or_else(|| {
        let (whole, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        Some(f64::from(whole.parse::<u32>().ok()?) + fraction(rest.trim_start())?)
    })
}

impl<'a> Typed<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let (sign, unsigned) = match text.strip_prefix(['-', '−', '–']) {
            Some(rest) => (-1.0, rest),
            None => (1.0, text.strip_prefix('+').unwrap_or(text)),
        };
        let (first, rest) = Term::take(unsigned.trim_start())?;
        if rest.is_empty() {
            // A fraction with no unit is more likely part of a point than a length in metres.
            return (first.scale.is_some() || !first.digits.contains('/')).then_some(Self {
                sign,
                first,
                inches: None,
            });
        }
        let after = rest.trim_start_matches(|c: char| c == '-' || c.is_whitespace());
        let (inches, left) = Term::take(after)?;
        (first.scale == Some(FOOT) && inches.scale.is_none_or(|scale| scale == INCH) && left.is_empty())
            .then_some(Self { sign, first, inches: Some((&rest[..rest.len() - after.len()], inches)) })
    }

    fn metres(&self) -> f64 {
        let inches = self.inches.map_or(0.0, |(_, inches)| inches.number * INCH);
        // Rounding makes "4200mm" the very same number as 4.2.
        self.sign * ((self.first.number * self.first.scale.unwrap_or(1.0) + inches) * 1e9).round() / 1e9
    }
}

/// Metres from `4.2`, `900mm`, `90 cm`, `12'`, `3'-6"` or `5' 3 1/2"`, with or without a sign. The
/// error says what to write instead.
pub fn parse_length(text: &str) -> Result<f64, String> {
    length_of(text).map_err(|fault| format!("{}; {}", fault.message, fault.hint))
}

pub(crate) fn length_of(text: &str) -> Result<f64, Fault> {
    let typed = Typed::parse(text).ok_or_else(|| {
        let hint = match text.contains(',') {
            true => "a comma could mark decimals or thousands: write `4.2` or `4200mm`",
            false => "write metres as a number, or give a unit: `900mm`, `90 cm`, `12'`, `3'-6\"`",
        };
        Fault::bad(format!("{} is not a length", super::quoted(&text.into())), hint)
    })?;
    within_limit(typed.metres())
}

pub(crate) fn has_unit(text: &str) -> bool {
    Typed::parse(text).is_some_and(|typed| typed.first.scale.is_some())
}

fn within_limit(length: f64) -> Result<f64, Fault> {
    if length.abs() <= limits::LENGTH {
        return Ok(length + 0.0);
    }
    let message = format!("{length:e} m is more than the {} that a length may be", metres(limits::LENGTH));
    Err(Fault::new(Code::TooLarge, message, "plain numbers are metres; keep the building near the origin"))
}

/// The JSON token of a length that is `by` metres longer, in the unit and manner of the old one, so
/// that the opposite change gives the old token back.
pub(crate) fn lengthened(token: &str, by: f64) -> Option<String> {
    let text = match serde_json::from_str(token).ok()? {
        Value::Number(number) => return Some(decimal_like(number.as_f64()? + by, token)),
        Value::String(text) => text,
        _ => return None,
    };
    let typed = Typed::parse(&text)?;
    let (length, first) = (typed.metres() + by, typed.first);
    let sign = if length < -1e-9 { "-" } else { "" };
    let written = match typed.inches {
        Some((separator, inches)) => {
            let feet = (length.abs() / FOOT + 1e-7).floor();
            format!("{feet}{}{separator}{}{}", first.unit, mixed(length.abs() / INCH - 12.0 * feet), inches.unit)
        }
        None if first.scale == Some(INCH) && !first.digits.contains('.') => mixed(length.abs() / INCH) + first.unit,
        None => decimal_like(length.abs() / first.scale.unwrap_or(1.0), first.digits) + first.unit,
    };
    Some(Value::String(format!("{sign}{written}")).to_string())
}

/// A number with as many needless zeros as `old` ends in: `6.0` becomes `6.60`, and so can become
/// `6.0` again.
fn decimal_like(number: f64, old: &str) -> String {
    let zeros = old.split_once('.').map_or(0, |(_, places)| places.len() - places.trim_end_matches('0').len());
    // Metres are not a whole number of inches, so an earlier change may have left a rounding to take back.
    let [fine, coarse] = [1e7, 1e5].map(|scale| (number * scale).round() / scale + 0.0);
    let text = if (fine - coarse).abs() < 7e-7 { coarse } else { fine }.to_string();
    let point = if zeros > 0 && !text.contains('.') { "." } else { "" };
    format!("{text}{point}{}", "0".repeat(zeros))
}

/// Inches, as a fraction where sixty-fourths give them exactly.
fn mixed(inches: f64) -> String {
    let parts = (inches * 64.0).round();
    if (inches - parts / 64.0).abs() > 2e-6 {
        return rounded(inches).to_string();
    }
    let (whole, over) = (parts as u64 / 64, parts as u64 % 64);
    match over {
        0 => whole.to_string(),
        _ => format!("{whole} {}/{}", over >> over.trailing_zeros(), 64 >> over.trailing_zeros()),
    }
}

/// A length as a sheet gives it: whole millimetres with no unit, or feet and inches to a sixteenth.
pub fn format_length(metres: f64, units: Units) -> String {
    match units {
        Units::Metric => ((metres * 1000.0).round() + 0.0).to_string(),
        Units::Imperial => {
            let sixteenths = (metres.abs() / INCH * 16.0).round();
            let sign = if metres < 0.0 && sixteenths > 0.0 { "-" } else { "" };
            format!("{sign}{}'-{}\"", (sixteenths / 192.0).floor(), mixed(sixteenths % 192.0 / 16.0))
        }
    }
}

/// An area with its unit: `22.8 m²` or `245 ft²`.
pub fn format_area(square_metres: f64, units: Units) -> String {
    match units {
        Units::Metric => format!("{square_metres:.1} m²"),
        Units::Imperial => format!("{:.0} ft²", square_metres / FOOT / FOOT),
    }
}

/// A length as a file in these units gives it.
pub fn written_length(metres: f64, units: Units) -> Value {
    match units {
        Units::Metric => super::number(metres),
        Units::Imperial => format_length(metres, units).into(),
    }
}

/// The metres in a grid reference's offset, which is empty if there is none.
pub(crate) fn offset_of(text: &str) -> f64 {
    length_of(text).unwrap_or(0.0)
}

/// What follows a line's name in a grid reference: nothing, `+1.2`, or `-3'-6"` where that is exact.
pub(crate) fn written_offset(metres: f64, units: Units) -> String {
    let (metres, feet) = (rounded(metres), format_length(metres.abs(), Units::Imperial));
    match units {
        _ if metres == 0.0 => String::new(),
        Units::Imperial if (offset_of(&feet) - metres.abs()).abs() < 1e-4 => {
            format!("{}{feet}", if metres < 0.0 { '-' } else { '+' })
        }
        _ => format!("{metres:+}"),
    }
}

/// Metres, of either sign.
#[derive(Debug)]
pub struct Length;

impl Field for Length {
    type Value = f64;

    fn read(value: &Value, _: &mut Reader<'_>) -> Result<f64, Fault> {
        match value {
            Value::String(text) => length_of(text),
            _ => within_limit(value.as_f64().ok_or_else(|| Fault::expected::<Self>(value))?),
        }
    }

    fn form() -> String {
        "length".into()
    }

    fn schema() -> Value {
        json!({"type": ["number", "string"]})
    }
}

/// Metres, at least `MILLIMETRES` thousandths.
#[derive(Debug)]
pub struct AtLeast<const MILLIMETRES: u8>;

/// A thickness, width or height.
pub type Size = AtLeast<1>;
/// A distance that may be zero.
pub type Clear = AtLeast<0>;

impl<const MILLIMETRES: u8> Field for AtLeast<MILLIMETRES> {
    type Value = f64;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<f64, Fault> {
        let (length, least) = (Length::read(value, reader)?, f64::from(MILLIMETRES) * limits::SMALLEST);
        if length < least {
            return Err(Fault::bad(format!("{value} is too small"), format!("make it {} or more", metres(least))));
        }
        Ok(length)
    }

    fn form() -> String {
        Length::form()
    }

    fn schema() -> Value {
        Length::schema()
    }
}

/// Sizes along X and Y, or one size for a square.
#[derive(Debug)]
pub struct Plan;

impl Field for Plan {
    type Value = DVec2;

    fn read(value: &Value, reader: &mut Reader<'_>) -> Result<DVec2, Fault> {
        match value.is_array() {
            true => <[Size; 2]>::read(value, reader).map(DVec2::from),
            false => Size::read(value, reader).map(DVec2::splat),
        }
    }

    fn form() -> String {
        <[Size; 2]>::form()
    }

    fn schema() -> Value {
        <[Size; 2]>::schema()
    }

    fn place(size: &mut DVec2, placement: &Placement<'_>) {
        if placement.swaps_axes() {
            *size = dvec2(size.y, size.x);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_read_as_typed() {
        let cases = [
            ("4.2", 4.2),
            ("900mm", 0.9),
            ("90 CM", 0.9),
            ("−600 mm", -0.6),
            ("12'", 3.6576),
            ("3'-6\"", 1.0668),
            ("-3'6", -1.0668),
            ("5' 3 1/2\"", 1.6129),
            ("5′ 3½″", 1.6129),
            ("5 ft 3.5 in", 1.6129),
            ("1/2\"", 0.0127),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_length(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn what_is_not_one_length_is_refused() {
        for text in ["", "far", "4,2", "1 200", "2-300mm", "3m 20cm", "1/0\"", "1/2", "NaN", "inf", "1e400", "200km"] {
            assert!(parse_length(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_change_keeps_the_unit_and_undoes_exactly() {
        assert_eq!(lengthened("4.2", 0.6).unwrap(), "4.8");
        assert_eq!(lengthened(r#""360 cm""#, 0.6).unwrap(), r#""420 cm""#);
        assert_eq!(lengthened(r#""11'-9\"""#, 3.5 * INCH).unwrap(), r#""12'-0 1/2\"""#);
        let mut random = fastrand::Rng::with_seed(1);
        let tokens =
            ["6", "6.0", "4.20", "-0.5", r#""4200mm""#, r#""12'""#, r#""12'-0\"""#, r#""5' 3 1/2\"""#, r#""30in""#];
        for token in tokens {
            for _ in 0..200 {
                let by = f64::from(random.i32(-20_000..20_000)) * if random.bool() { 0.001 } else { INCH / 16.0 };
                assert_eq!(lengthened(&lengthened(token, by).unwrap(), -by).unwrap(), token, "by {by}");
            }
        }
    }

    #[test]
    fn sheets_round_to_a_millimetre_or_a_sixteenth() {
        assert_eq!(format_length(4.7996, Units::Metric), "4800");
        assert_eq!(format_length(1.6129, Units::Imperial), "5'-3 1/2\"");
        assert_eq!(format_length(3.6575, Units::Imperial), "12'-0\"");
    }
}
