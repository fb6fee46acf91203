//! How numbers and keywords are written out.

/// A measurement as replies and files give it: to a millionth, with no float noise and no `-0`.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// A length for a message, to the nearest 0.1 mm: `13 m`, `0.45 m`.
pub fn metres(value: f64) -> String {
    format!("{} m", (value * 1e4).round() / 1e4 + 0.0)
}

/// The word that a keyword enum is written as.
pub fn word(keyword: &impl serde::Serialize) -> String {
    match serde_json::to_value(keyword) {
        Ok(serde_json::Value::String(word)) => word,
        _ => panic!("a keyword serialises as a string"),
    }
}
