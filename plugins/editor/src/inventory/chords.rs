//! Key chords, as the table and labels write them.

use itertools::Itertools;

const MODIFIERS: [&str; 4] = ["Ctrl", "Cmd", "Alt", "Shift"];

/// One spelling for each chord.
pub(super) fn plain(chord: &str) -> String {
    let chord = chord.to_lowercase().replace("cmd+", "ctrl+");
    let (modifiers, key) = chord.rsplit_once('+').unwrap_or(("", &chord));
    modifiers.split('+').sorted().chain([key]).join("+")
}

/// The keys that a label shows: `Ctrl+K` anywhere, or a closing `(G)`.
pub(super) fn shown_in(words: &str) -> impl Iterator<Item = &str> {
    let is_key = |key: &str| key.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit());
    let is_chord = move |word: &&str| {
        word.rsplit_once('+')
            .is_some_and(|(held, key)| held.split('+').all(|held| MODIFIERS.contains(&held)) && is_key(key))
    };
    let chords = words.split(|c: char| !c.is_ascii_alphanumeric() && c != '+').filter(is_chord);
    let last = words.strip_suffix(')').and_then(|words| words.rsplit_once(" (")).map(|(_, key)| key);
    chords.chain(last.filter(|key| key.len() == 1 && key.chars().all(|c| c.is_ascii_uppercase())))
}
