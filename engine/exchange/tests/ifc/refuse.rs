use std::io::{Cursor, Write};
use std::sync::Arc;

use modeller_exchange::{Error, Imported, Linker};
use modeller_language::Document;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sample::*;

fn import(bytes: impl Into<Vec<u8>>) -> Result<Imported, Error> {
    Linker::default().import(Arc::new(bytes.into()), "a.ifc", None, &())
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let (text, plain) = (shed(), Opened::new(shed()).building());
    let mac = zipped(&[("Shed.IFC", text.as_bytes()), ("__MACOSX/._Shed.IFC", b"junk"), ("brick.png", b"")]);
    let variants =
        [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.replace('\n', "")];
    for bytes in variants.map(String::into_bytes).into_iter().chain([mac]) {
        assert_eq!(Opened::new(bytes).building().storeys, plain.storeys);
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let text = shed();
    for end in (13..text.len() - 3).step_by(97) {
        assert_eq!(import(&text[..end]), Err(Error::CutOff(end)));
    }
    let zip = zipped(&[("a.ifc", text.as_bytes())]);
    assert_eq!(import(&zip[..zip.len() / 2]).unwrap_err().code(), "bad-ifc");
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let cases: [(Vec<u8>, &str); 8] = [
        (Vec::new(), "empty"),
        ("<?xml version=\"1.0\"?>".into(), "XML"),
        ("version https://git-lfs.github.com/spec/v1".into(), "Git LFS"),
        (shed().replace("IFC2X3", "AUTOMOTIVE_DESIGN").into(), "AUTOMOTIVE_DESIGN"),
        (shed().replace("#9=", "#8=").into(), "#8 a second time"),
        (Sample::at(0.0, 0.0, 0.0).text().into(), "no elements"),
        (zipped(&[("a.ifc", b""), ("b.ifc", b"")]), "2 .ifc files"),
        (zipped(&[("a.ifc", &vec![b' '; 20 << 20])]), "expands"),
    ];
    for (bytes, cause) in cases {
        let message = import(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_zip_that_understates_its_size_is_refused() {
    let mut zip = zipped(&[("a.ifc", shed().as_bytes())]);
    let size = (shed().len() as u32).to_le_bytes();
    while let Some(at) = zip.windows(4).position(|bytes| bytes == size) {
        zip[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    assert_eq!(import(zip).unwrap_err().code(), "bad-ifc");
}

#[test]
fn a_mangled_file_is_refused_or_imports_to_a_sound_building_file() {
    const JUNK: [&str; 9] = ["$", "#7", "#20", "0.", "-1.", "1.E300", "1.E-300", "()", "'x'"];
    let text = shed();
    let tokens: Vec<&str> = text.split_inclusive([',', '(', ')']).collect();
    let mut random = fastrand::Rng::with_seed(3);
    let mut accepted = 0;
    for _ in 0..300 {
        let mut mangled: Vec<String> = tokens.iter().map(|token| token.to_string()).collect();
        for _ in 0..3 {
            let token = &mut mangled[random.usize(..tokens.len() - 1)];
            if !token.ends_with('(') {
                *token = format!("{}{}", JUNK[random.usize(..JUNK.len())], &token[token.len() - 1..]);
            }
        }
        if let Ok(imported) = import(mangled.concat()) {
            assert_eq!(Document::parse(imported.text).findings(), []);
            let mut opened = Opened::new(mangled.concat());
            let line = opened.document.grid().x[1].name.clone();
            let building = opened.shift(&line, 0.5);
            assert!(building.bounds().size().is_finite() && !opened.linker.export_ifc(&building).is_empty());
            accepted += 1;
        }
    }
    assert!(accepted > 200);
}
