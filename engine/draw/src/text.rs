//! Lettering, measured in the one font that every format carries.

use std::sync::LazyLock;

use modeller_geometry::{DVec2, dvec2};
use ttf_parser::{Face, GlyphId};

use crate::Colour;

/// DejaVu Sans Condensed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Font {
    Regular,
    Bold,
}

/// Of a capital letter, in ems.
pub(crate) const CAP_HEIGHT: f64 = 0.73;
/// How far letters hang below the baseline, in ems.
const DESCENT: f64 = 0.2;

struct Typeface {
    face: Face<'static>,
    ascii: [(GlyphId, f64); 128],
}

static TYPEFACES: LazyLock<[Typeface; 2]> = LazyLock::new(|| {
    [Font::Regular, Font::Bold].map(|font| {
        let face = Face::parse(font.bytes(), 0).expect("the built-in font is valid");
        Typeface { ascii: std::array::from_fn(|code| look_up(&face, code as u8 as char)), face }
    })
});

fn look_up(face: &Face, letter: char) -> (GlyphId, f64) {
    let glyph = face.glyph_index(letter).unwrap_or_default();
    (glyph, f64::from(face.glyph_hor_advance(glyph).unwrap_or(0)) / f64::from(face.units_per_em()))
}

impl Font {
    /// The TrueType file.
    pub fn bytes(self) -> &'static [u8] {
        match self {
            Self::Regular => dejavu::sans_condensed::regular(),
            Self::Bold => dejavu::sans_condensed::bold(),
        }
    }

    pub(crate) fn face(self) -> &'static Face<'static> {
        &TYPEFACES[self as usize].face
    }

    /// A letter's glyph, and its advance in ems.
    pub(crate) fn glyph(self, letter: char) -> (GlyphId, f64) {
        let typeface = &TYPEFACES[self as usize];
        typeface.ascii.get(letter as usize).copied().unwrap_or_else(|| look_up(&typeface.face, letter))
    }

    pub(crate) fn has(self, letter: char) -> bool {
        self.glyph(letter).0 != GlyphId::default()
    }

    /// In ems.
    pub(crate) fn width(self, words: &str) -> f64 {
        words.chars().map(|letter| self.glyph(letter).1).sum()
    }

    /// As much of `words` as fits in `ems`, with an ellipsis if that is not all.
    pub(crate) fn shortened(self, words: &str, ems: f64) -> String {
        if self.width(words) <= ems + 1e-9 {
            return words.to_owned();
        }
        let mut left = ems - self.glyph('…').1;
        let fits = |&letter: &char| {
            left -= self.glyph(letter).1;
            left >= 0.0
        };
        words.chars().take_while(fits).chain(['…']).collect()
    }

    /// Lines broken at spaces, no wider than `ems` unless one word is.
    pub(crate) fn wrapped(self, words: &str, ems: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in words.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(" ") + self.width(word) <= ems => line.extend([" ", word]),
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }
}

/// One line of lettering.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// Holds no control characters.
    pub words: String,
    /// The left end of the baseline.
    pub at: DVec2,
    /// The font's size (its em), in the drawing's metres.
    pub size: f64,
    /// A unit vector along the baseline.
    pub along: DVec2,
    pub font: Font,
    pub colour: Colour,
}

impl Text {
    /// Level lettering in ink at the origin. Place it last, after its font and direction are set.
    pub fn new(words: &str, size: f64) -> Self {
        let is_unprintable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        let words = words.replace(is_unprintable, " ");
        Self { words, at: DVec2::ZERO, size, along: DVec2::X, font: Font::Regular, colour: Colour::INK }
    }

    pub fn bold(self) -> Self {
        Self { font: Font::Bold, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn running(self, along: DVec2) -> Self {
        Self { along, ..self }
    }

    pub fn starting(self, at: DVec2) -> Self {
        Self { at, ..self }
    }

    pub fn ending(self, at: DVec2) -> Self {
        Self { at: at - self.along * self.width(), ..self }
    }

    /// With the middle of its capitals at `at`.
    pub fn centred(self, at: DVec2) -> Self {
        Self { at: at - self.along.rotate(dvec2(self.width(), self.size * CAP_HEIGHT) / 2.0), ..self }
    }

    pub fn width(&self) -> f64 {
        self.font.width(&self.words) * self.size
    }

    /// Of the box that its ink lies in, widened by `margin`; anticlockwise.
    pub fn corners(&self, margin: f64) -> [DVec2; 4] {
        let hangs = self.words.contains(|letter: char| "gjpqyJQ(),;/@_|[]{}".contains(letter) || letter > '×');
        let low = if hangs { -DESCENT * self.size } else { 0.0 } - margin;
        let (high, right) = (0.76 * self.size + margin, self.width() + margin);
        [dvec2(-margin, low), dvec2(right, low), dvec2(right, high), dvec2(-margin, high)]
            .map(|corner| self.at + self.along.rotate(corner))
    }
}
