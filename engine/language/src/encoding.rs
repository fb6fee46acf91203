//! A file's bytes as text, and back in the same encoding.

use crate::limits;

/// How a file was saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("the file is larger than the {} MB that a building file may be", limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("line {line} is not UTF-8 text; save the file as UTF-8")]
    NotText { line: usize },
}

/// The text of a file in UTF-8, or in the encoding that its byte-order mark names.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), DecodeError> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(DecodeError::TooLarge);
    }
    let (text, found, malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(at) = text.find('\0').or_else(|| malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten()) {
        return Err(DecodeError::NotText { line: 1 + text[..at].matches('\n').count() });
    }
    let encoding = match found {
        found if found == encoding_rs::UTF_16LE => Encoding::Utf16Le,
        found if found == encoding_rs::UTF_16BE => Encoding::Utf16Be,
        _ if text.len() < bytes.len() => Encoding::Utf8WithMark,
        _ => Encoding::Utf8,
    };
    Ok((text.into_owned(), encoding))
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => format!("\u{feff}{text}").into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
