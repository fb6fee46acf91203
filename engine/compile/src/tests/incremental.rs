use std::sync::Arc;

use fastrand::Rng;
use modeller_language::{Document, EXAMPLES};

use super::*;
use crate::Compiler;

/// The text with a line dropped or a grid line shifted.
fn edited(document: &Document, rng: &mut Rng) -> String {
    let lines = [&document.grid().x[..], &document.grid().y[..]].concat();
    let shifted =
        rng.choice(&lines).and_then(|line| document.shift_line(&line.name, f64::from(rng.i8(-9..9)) / 10.0).ok());
    shifted.filter(|_| rng.u8(..4) == 0).unwrap_or_else(|| {
        let mut lines: Vec<&str> = document.text().lines().collect();
        lines.remove(rng.usize(..lines.len()));
        lines.join("\n")
    })
}

#[test]
fn an_incremental_compile_equals_a_fresh_one() {
    let (mut rng, mut compiler) = (Rng::with_seed(3), Compiler::default());
    for example in EXAMPLES {
        let mut document = Document::parse(example.text);
        for _ in 0..25 {
            let tried = document.reparse(edited(&document, &mut rng));
            assert!(compiler.compile(&tried) == compile(tried.text()), "{}", tried.text());
            if tried.left_out().is_empty() && rng.bool() {
                document = tried;
            }
        }
    }
}

#[test]
fn an_edit_keeps_the_storeys_and_elements_that_it_does_not_touch() {
    let with_door = |at: u8| {
        Document::parse(format!(
            r#"{TWO_STOREYS}
        {{"t":"door","room":"hall","side":"south","at":{at}}}"#
        ))
    };
    let mut compiler = Compiler::default();
    let [before, after] = [1, 2].map(|at| compiler.compile(&with_door(at)));
    assert!(Arc::ptr_eq(&before.storeys[1].elements, &after.storeys[1].elements));
    let changed = after.elements().zip(before.elements()).filter(|(new, old)| !Arc::ptr_eq(new, old));
    assert_eq!(Vec::from_iter(changed.map(|(new, _)| new.kind)), [Kind::Wall, Kind::Door]);
}

#[test]
fn equal_bodies_share_one_shape() {
    let framed = sound(&[COTTAGE, r#"{"t":"frame","id":"f","rect":["A/1","C/2"]}"#]);
    let [a, b] = ["f/ground/A/1", "f/ground/C/2"].map(|id| one(&framed, id).parts[0].solid.shape());
    assert!(Arc::ptr_eq(a, b));
}

#[test]
fn a_shift_and_its_opposite_restore_the_building() {
    let mut rng = Rng::with_seed(4);
    for example in EXAMPLES {
        let (document, mut compiler) = (Document::parse(example.text), Compiler::default());
        let (line, by) = (&document.grid().x[1].name, f64::from(rng.u8(1..99)) / 100.0);
        let (before, there) = (compiler.compile(&document), document.reparse(document.shift_line(line, by).unwrap()));
        assert!(compiler.compile(&there) != before);
        assert!(compiler.compile(&there.reparse(there.shift_line(line, -by).unwrap())) == before, "{}", example.name);
    }
}

#[test]
fn the_number_of_threads_makes_no_difference() {
    let windows = r#"{"t":"storey","id":"l","height":3,"count":3}
        {"t":"footprint","id":"long","rect":[[0,0],[2000,8]]}
        {"t":"window","footprint":"long","side":"south","count":900}"#;
    let with = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| compile(windows))
    };
    assert!(with(1) == with(4));
}

#[test]
fn an_opening_that_is_resized_or_repeated_compiles_as_it_would_afresh() {
    let text = |fields: &str| {
        format!("{TWO_STOREYS}\n{{\"t\":\"window\",\"footprint\":\"house\",\"side\":\"west\",{fields}}}")
    };
    let (mut document, mut compiler) = (Document::parse(text(r#""width":1"#)), Compiler::default());
    let mut before = compiler.compile(&document);
    for fields in [r#""width":2"#, r#""width":20"#, r#""count":3"#, r#""count":3,"sill":0.5"#] {
        document = document.reparse(text(fields));
        let after = compiler.compile(&document);
        assert!(after != before && after == compile(document.text()), "{fields}");
        before = after;
    }
}
