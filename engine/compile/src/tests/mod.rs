//! Whole buildings, with answers worked out by hand, and properties of random ones.

mod fittings;
mod incremental;
mod openings;
mod properties;
mod random;
mod roofs;
mod stairs;
mod structure;
mod walls;

use modeller_geometry::{Prism, Solid};
use modeller_model::{Building, Code, Element, Kind};

use crate::carve::{bounds_of, within};
use crate::compile;
use crate::index::Index;

const GROUND: &str = r#"{"t":"storey","id":"ground","height":3}"#;

const COTTAGE: &str = r#"{"t":"grid","axis":"x","lines":["A","B","C"],"bays":[4.2,3.6]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}
{"t":"storey","id":"ground","height":3}
{"t":"footprint","id":"house","rect":["A/1","C/2"]}
{"t":"room","id":"living","rect":["A/1","B/2"]}
{"t":"room","id":"bed","rect":["B/1","C/2"]}"#;

const TWO_STOREYS: &str = r#"{"t":"grid","axis":"x","lines":["A","B","C"],"bays":[4,5]}
{"t":"grid","axis":"y","lines":["1","2"],"bays":[8]}
{"t":"storey","id":"ground","height":3}
{"t":"storey","id":"upper","height":2.7}
{"t":"footprint","id":"house","rect":["A/1","C/2"]}
{"t":"room","id":"hall","storey":"ground","rect":["B/1","C/2"]}
{"t":"room","id":"landing","storey":"upper","rect":["B/1","C/2"]}"#;

/// A building that must have no finding, and no two solids that overlap.
#[track_caller]
fn sound(lines: &[&str]) -> Building {
    let text = lines.join("\n");
    let building = compile(&text);
    assert_eq!(Vec::from_iter(building.findings.iter().map(|finding| &finding.message)), [""; 0], "{text:.900}");
    assert_eq!(overlaps(&building), [""; 0], "{text:.900}");
    building
}

fn codes(lines: &[&str]) -> Vec<Code> {
    compile(&lines.join("\n")).findings.iter().map(|finding| finding.code).collect()
}

#[track_caller]
fn one<'a>(building: &'a Building, id: &str) -> &'a Element {
    building
        .element(id)
        .unwrap_or_else(|| panic!("no `{id}` in {:?}", Vec::from_iter(building.elements().map(|it| &it.id))))
}

fn volume(building: &Building, kind: Kind) -> f64 {
    building.of_kind(kind).map(|element| element.volume()).sum()
}

#[track_caller]
fn near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

/// The pairs of convex pieces that share more than rounding, be they of two elements or of one.
fn overlaps(building: &Building) -> Vec<String> {
    let is_fixed = |element: &&std::sync::Arc<Element>| !element.kind.is_overlay();
    let pieces = building
        .elements()
        .filter(is_fixed)
        .flat_map(|element| element.solids().flat_map(Solid::prisms).map(move |prism| (element, prism)));
    let pieces: Vec<_> = pieces.collect();
    let index = Index::new(pieces.iter().map(|piece| bounds_of(&piece.1.ring)));
    let mut found = Vec::new();
    for (i, (element, prism)) in pieces.iter().enumerate() {
        for (other, theirs) in index.near(bounds_of(&prism.ring)).into_iter().take_while(|&j| j < i).map(|j| &pieces[j])
        {
            let shared: f64 = within([prism], theirs).iter().map(Prism::volume).sum();
            // An example may let a lintel lap a window by less than a clash.
            let is_lintel = [element.kind, other.kind] == [Kind::Beam, Kind::Window];
            if shared > 1e-4 && !is_lintel {
                found.push(format!(
                    "{} and {} share {shared:.5} m³ near {:.2}",
                    element.id,
                    other.id,
                    prism.bounds().intersection(theirs.bounds()).centre()
                ));
            }
        }
    }
    found
}

#[test]
fn every_example_is_sound() {
    for example in modeller_language::EXAMPLES {
        sound(&[example.text]);
    }
}

#[test]
fn absurd_sizes_are_refused() {
    assert_eq!(
        codes(&[
            GROUND,
            r#"{"t":"wall","id":"w","from":[0,0],"to":[4,0]}"#,
            r#"{"t":"copy","id":"c","of":"w","count":9000}"#
        ]),
        [Code::TooLarge]
    );
    let names = |axis: &str| Vec::from_iter((0..2000).map(|i| format!("{axis}{i}")));
    let grid =
        |axis: &str| format!(r#"{{"t":"grid","axis":"{axis}","lines":{:?},"bays":{:?}}}"#, names(axis), [5; 1999]);
    assert_eq!(
        codes(&[&grid("x"), &grid("y"), GROUND, r#"{"t":"frame","rect":["x0/y0","x1999/y1999"]}"#]),
        [Code::TooLarge]
    );
    assert_eq!(codes(&[GROUND, r#"{"t":"curtain","from":[0,0],"to":[900,0],"spacing":0.001}"#]), [Code::TooLarge]);
    assert_eq!(
        codes(&[&TWO_STOREYS.replace(":3}", ":3000}"), r#"{"t":"stair","room":"hall","side":"east"}"#]),
        [Code::TooLarge]
    );
}
