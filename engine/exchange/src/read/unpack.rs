//! From a file's bytes to whole IFC text, or the reason why it holds none.

use std::io::{Cursor, Read};
use std::sync::Arc;

use memchr::memmem;
use zip::ZipArchive;

use crate::{Bytes, Error, LARGEST_FILE};

/// How much of each end of a file is searched for its opening and closing words.
const END: usize = 1 << 16;
/// IFC text zips to between a quarter and a twentieth of its size.
const LARGEST_RATIO: u64 = 150;

pub fn unpack(bytes: &Bytes) -> Result<Bytes, Error> {
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::too_large(bytes.len() as u64));
    }
    let text = if bytes.starts_with(b"PK") { Arc::new(unzip(bytes)?) } else { bytes.clone() };
    check_start(&text)?;
    let tail = text[text.len().saturating_sub(END)..].to_ascii_uppercase();
    match memmem::rfind(&tail, b"END-ISO-10303-21") {
        Some(_) => Ok(text),
        None => Err(Error::CutOff(text.len())),
    }
}

fn check_start(text: &[u8]) -> Result<(), Error> {
    let head = &text[..text.len().min(END)];
    let start = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    let cause = match start {
        [b'I' | b'i' | b'/', ..] if memmem::find(&start.to_ascii_uppercase(), b"ISO-10303-21").is_some() => {
            return Ok(());
        }
        [] => "it is empty",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it was saved as UTF-16 text",
        [b'<', ..] => "it is XML or a web page, and ifcXML is not read",
        [b'{', ..] => "it is JSON, and IFC5 is not read",
        _ if start.starts_with(b"version https://git-lfs") => "it is a Git LFS pointer, so run `git lfs pull`",
        _ => "it does not start with `ISO-10303-21;`",
    };
    Err(Error::NotIfc(cause.into()))
}

fn unzip(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let damaged = |cause: &dyn std::fmt::Display| Error::Damaged(format!("its zip is cut off or broken ({cause})"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    let is_model = |name: &[u8]| name.to_ascii_lowercase().ends_with(b".ifc") && !name.starts_with(b"__MACOSX/");
    let models: Vec<usize> =
        archive.file_names_raw().enumerate().filter(|(_, name)| is_model(name)).map(|(place, _)| place).collect();
    let &[place] = models.as_slice() else {
        return Err(Error::NotIfc(format!("the zip holds {} .ifc files, and must hold one", models.len())));
    };
    let entry = archive.by_index(place).map_err(|cause| damaged(&cause))?;
    let size = entry.size();
    if size > LARGEST_FILE {
        return Err(Error::too_large(size));
    }
    if size > (LARGEST_RATIO * bytes.len() as u64).max(1 << 24) {
        let ratio = size / bytes.len() as u64;
        return Err(Error::TooLarge(format!("the zip expands {ratio} times, and the limit is {LARGEST_RATIO}")));
    }
    // The stated size may be false, so it bounds the reading as well.
    let mut entry = entry.take(size + 1);
    let mut text = Vec::new();
    entry.by_ref().take(END as u64).read_to_end(&mut text).map_err(|cause| damaged(&cause))?;
    check_start(&text)?;
    text.try_reserve_exact(size as usize).map_err(|_| Error::TooLarge("there is not enough memory for it".into()))?;
    entry.read_to_end(&mut text).map_err(|cause| damaged(&cause))?;
    match text.len() as u64 == size {
        true => Ok(text),
        false => Err(damaged(&"it does not expand to the size that it states")),
    }
}
