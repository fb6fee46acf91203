//! Turns key presses into the table's actions. No other code reads the keyboard.

use std::sync::LazyLock;

use egui::{Context, Event, Key, Modifiers};
use modeller_editor::Entry;
use modeller_editor::desk::Desk;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

impl Chord {
    /// From the table's spelling: modifiers and a key's name, joined by `+`.
    pub fn parse(text: &str) -> Option<Self> {
        let (held, key) = text.rsplit_once('+').unwrap_or(("", text));
        let (command, shift, alt) = (held.contains("Ctrl"), held.contains("Shift"), held.contains("Alt"));
        Some(Self { modifiers: Modifiers { command, shift, alt, ..Modifiers::NONE }, key: Key::from_name(key)? })
    }

    /// The chords of an action, the usual one first.
    pub fn of(desk: Desk) -> impl Iterator<Item = Self> {
        desk.row().entries.iter().filter_map(|entry| match entry {
            Entry::Key(text) => Self::parse(text),
            _ => None,
        })
    }

    /// As it is written on this kind of machine.
    pub fn label(self) -> String {
        let [command, alt, shift] =
            if cfg!(target_os = "macos") { ["⌘", "⌥", "⇧"] } else { ["Ctrl+", "Alt+", "Shift+"] };
        let held = [(self.modifiers.command, command), (self.modifiers.alt, alt), (self.modifiers.shift, shift)];
        let symbol = self.key.symbol_or_name();
        let key = if symbol.is_ascii() || symbol == "−" { symbol } else { self.key.name() };
        held.iter().filter(|(is_held, _)| *is_held).map(|(_, name)| *name).chain([key]).collect()
    }

    fn is(self, key: Key, held: Modifiers) -> bool {
        // Many layouts need Shift to type a digit or a sign.
        let needs_shift = !self.key.symbol_or_name().starts_with(char::is_alphabetic);
        let wanted = self.modifiers;
        (self.key, wanted.command, wanted.alt) == (key, held.command, held.alt)
            && (wanted.shift == held.shift || needs_shift)
    }
}

/// Who gets the characters that are typed.
#[derive(Debug)]
pub enum Typing<'a> {
    Nobody,
    /// A text field, which also keeps the editing keys.
    Field,
    /// A gesture that takes an exact length, once a digit starts one.
    Length(&'a mut String),
}

/// The actions that this frame's keys ask for, in order.
pub fn pressed(context: &Context, mut typing: Typing<'_>) -> Vec<Desk> {
    let mut asked = Vec::new();
    context.input(|input| {
        for (index, event) in input.events.iter().enumerate() {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            let text = match input.events.get(index + 1) {
                Some(Event::Text(text)) => text.as_str(),
                _ => "",
            };
            let desk = bound_to(*key, *modifiers);
            match &mut typing {
                Typing::Field => asked.extend(desk.filter(|desk| passes_a_field(*desk, *modifiers, *key))),
                Typing::Length(typed) if continues_length(typed, text) => typed.push_str(text),
                Typing::Length(typed) if desk == Some(Desk::Delete) && !typed.is_empty() => _ = typed.pop(),
                _ => asked.extend(desk),
            }
        }
    });
    asked
}

fn bound_to(key: Key, held: Modifiers) -> Option<Desk> {
    static BOUND: LazyLock<Vec<(Chord, Desk)>> =
        LazyLock::new(|| Desk::ALL.iter().flat_map(|&desk| Chord::of(desk).map(move |chord| (chord, desk))).collect());
    BOUND.iter().find(|(chord, _)| chord.is(key, held)).map(|(_, desk)| *desk)
}

fn continues_length(typed: &str, text: &str) -> bool {
    text.starts_with(|first: char| !typed.is_empty() || first.is_ascii_digit() || matches!(first, '.' | '-'))
}

fn passes_a_field(desk: Desk, held: Modifiers, key: Key) -> bool {
    let edits_text = matches!(desk, Desk::Undo | Desk::Redo | Desk::Cut | Desk::Copy | Desk::Paste | Desk::SelectAll);
    let steers = matches!(desk, Desk::Confirm | Desk::Cancel | Desk::StepUp | Desk::StepDown | Desk::Shortcuts);
    steers || (held.command && !edits_text && key.symbol_or_name().chars().count() == 1)
}

/// Whether an action's key is down now, for what goes on as long as it is held.
pub fn is_held(context: &Context, desk: Desk) -> bool {
    context.input(|input| Chord::of(desk).any(|chord| input.key_down(chord.key)))
}

/// The text that was pasted this frame.
pub fn pasted(context: &Context) -> Option<String> {
    context.input(|input| {
        input.events.iter().find_map(|event| match event {
            Event::Paste(text) => Some(text.clone()),
            _ => None,
        })
    })
}

/// Whether the modifier that turns a gesture into this action is down.
pub fn is_modified_to(context: &Context, desk: Desk) -> bool {
    let held = context.input(|input| input.modifiers);
    desk.row().entries.iter().any(|entry| match entry {
        Entry::Modifier(words) | Entry::Gesture(words) => {
            words.starts_with("Shift") && held.shift || words.starts_with("Alt") && held.alt
        }
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_in_the_table_reaches_its_own_action() {
        for &desk in Desk::ALL {
            for entry in desk.row().entries {
                if let Entry::Key(text) = entry {
                    let chord = Chord::parse(text).unwrap_or_else(|| panic!("`{text}` is a chord"));
                    assert_eq!(bound_to(chord.key, chord.modifiers), Some(desk), "{text}");
                }
            }
        }
    }

    #[test]
    fn a_length_starts_with_a_digit_and_may_go_on_with_a_unit() {
        assert!(continues_length("", "4") && continues_length("4", "m") && continues_length("3'", " "));
        assert!(!continues_length("", "m") && !continues_length("4", ""));
    }
}
