//! The buildings that ship inside the program.

/// A whole small house, to start from.
pub const STARTER: &str = include_str!("../../../assets/models/cottage.ndjson");

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub name: &'static str,
    pub about: &'static str,
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal: $about:literal,)*) => {
        pub const EXAMPLES: &[Example] = &[$(Example {
            name: $name,
            about: $about,
            text: include_str!(concat!("../../../assets/models/", $name, ".ndjson")),
        },)*];
    };
}

examples! {
    "duplex": "The public Duplex Apartment: one flat, and the same turned 180°",
    "studio": "A garden studio under a shed roof",
    "family-house": "An L-shaped family house on its lot",
    "terrace": "Four houses in a row, three of them copies",
    "school": "A school round a courtyard",
    "office": "A framed office with a set-back top floor",
    "barn": "A portal barn with a lean-to",
    "ranch": "A ranch house in feet and inches",
}

pub fn example(name: &str) -> Option<&'static Example> {
    EXAMPLES.iter().find(|example| example.name.eq_ignore_ascii_case(name.trim()))
}
