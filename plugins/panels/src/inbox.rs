//! Input that waits its turn, so that a slow frame never reorders what a person did.

use std::collections::VecDeque;

use egui::Event;

#[derive(Default)]
pub struct Inbox(VecDeque<Event>);

impl Inbox {
    pub fn extend(&mut self, events: impl IntoIterator<Item = Event>) {
        self.0.extend(events);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The events up to the next one that may change what the later ones mean. While `holds`, that
    /// one waits too. Characters for a text field change nothing, and all go at once.
    pub fn take(&mut self, is_typing: bool, holds: bool) -> Vec<Event> {
        let is_turn = |index: usize| match self.0[index] {
            Event::Key { pressed, .. } => {
                pressed && !(is_typing && matches!(self.0.get(index + 1), Some(Event::Text(_))))
            }
            Event::PointerButton { .. } => true,
            _ => false,
        };
        let is_sequel = |event: &&Event| matches!(event, Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_));
        let end = match (0..self.0.len()).find(|&index| is_turn(index)) {
            // A key acts on where the pointer is, so the moves before it get a frame of their own.
            Some(turn) if holds || self.0.range(..turn).any(|event| matches!(event, Event::PointerMoved(_))) => turn,
            Some(turn) => turn + 1 + self.0.range(turn + 1..).take_while(is_sequel).count(),
            None => self.0.len(),
        };
        self.0.drain(..end).collect()
    }
}

#[cfg(test)]
mod tests {
    use egui::{Key, Modifiers, Pos2};

    use super::*;

    fn typed(key: Key, text: &str) -> [Event; 2] {
        let modifiers = Modifiers::NONE;
        [Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }, Event::Text(text.into())]
    }

    #[test]
    fn keys_go_one_a_frame_unless_they_are_typed_into_a_field() {
        let frames = |is_typing| {
            let mut inbox = Inbox::default();
            inbox.extend(
                [Event::PointerMoved(Pos2::ZERO)].into_iter().chain(typed(Key::R, "r")).chain(typed(Key::D, "d")),
            );
            std::iter::from_fn(|| (!inbox.is_empty()).then(|| inbox.take(is_typing, false).len())).collect::<Vec<_>>()
        };
        assert_eq!((frames(false), frames(true)), (vec![1, 2, 2], vec![5]));
    }
}
