//! The services that a film is meant to show.

use std::sync::Arc;

use modeller_geometry::DVec3;
use modeller_model::{Element, Id, Kind, Material, Pattern};

/// One thing that the judge counts: a straight piece of duct or pipe, or a marker.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The element's id. Where a declared duct has several pieces, `/1`, `/2` and so on follow it.
    pub id: Id,
    /// Its place in the chunk's elements.
    pub element: u32,
    pub kind: Kind,
    pub storey: Id,
    /// A duct's system or a marker's kind. May be empty.
    pub system: String,
    /// Nine, evenly from end to end of the centre line; a marker has one.
    pub points: Vec<DVec3>,
    /// sRGB.
    pub colour: [u8; 3],
}

impl Item {
    const POINTS: u32 = 9;

    pub(super) fn all_of(element: &Element, index: u32) -> Vec<Self> {
        let item = |id: Id, points: Vec<DVec3>| Self {
            id,
            element: index,
            kind: element.kind,
            storey: element.storey.clone(),
            system: system(element).to_owned(),
            points,
            colour: colour(element),
        };
        match element.run().map(|run| run.path.as_slice()) {
            _ if element.kind == Kind::Marker => {
                vec![item(
                    element.id.clone(),
                    vec![element.marker().map_or(element.bounds.centre(), |marker| marker.at)],
                )]
            }
            None | Some([] | [_]) => Vec::new(),
            Some(path) if path.len() == 2 || element.linked.is_some() => vec![item(element.id.clone(), spread(path))],
            Some(path) => {
                let pieces = path.windows(2).zip(1..);
                pieces.map(|(piece, number)| item(format!("{}/{number}", element.id).into(), spread(piece))).collect()
            }
        }
    }
}

fn spread(path: &[DVec3]) -> Vec<DVec3> {
    let length: f64 = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let at = |mut metres: f64| {
        for leg in path.windows(2) {
            if metres < leg[0].distance(leg[1]) {
                return leg[0].move_towards(leg[1], metres);
            }
            metres -= leg[0].distance(leg[1]);
        }
        path[path.len() - 1]
    };
    (0..Item::POINTS).map(|step| at(length * f64::from(step) / f64::from(Item::POINTS - 1))).collect()
}

fn system(element: &Element) -> &str {
    element.run().map(|run| run.system.as_str()).or(element.marker().map(|marker| marker.kind.as_str())).unwrap_or("")
}

/// Systems with a usual colour get it. Any other gets one from its name, so it never changes.
fn colour(element: &Element) -> [u8; 3] {
    const BLUE: [u8; 3] = [30, 124, 232];
    const ORANGE: [u8; 3] = [244, 132, 28];
    const GREEN: [u8; 3] = [28, 168, 100];
    const RED: [u8; 3] = [226, 52, 60];
    const PURPLE: [u8; 3] = [146, 84, 216];
    const TEAL: [u8; 3] = [0, 168, 190];
    const PINK: [u8; 3] = [226, 68, 156];
    const USUAL: [(&str, [u8; 3]); 9] = [
        ("fire", RED),
        ("sprinkler", RED),
        ("hot", RED),
        ("cold", TEAL),
        ("supply", BLUE),
        ("return", PINK),
        ("extract", ORANGE),
        ("exhaust", ORANGE),
        ("fresh", GREEN),
    ];
    if element.kind == Kind::Marker {
        return RED;
    }
    let name = system(element).to_lowercase();
    let hash = name.bytes().fold(0usize, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521);
    let usual = USUAL.iter().find(|(word, _)| name.contains(word));
    usual.map_or([BLUE, ORANGE, GREEN, PURPLE, TEAL, PINK][hash % 6], |&(_, colour)| colour)
}

pub(super) fn material(element: &Element) -> Arc<Material> {
    let [red, green, blue] = colour(element);
    Arc::new(Material { name: system(element).into(), colour: [red, green, blue, u8::MAX], pattern: Pattern::Plain })
}
