//! Translates the system's events for egui, in the order in which they happened. bevy_egui's own
//! translation gives every key of a frame the modifiers that were held at its end.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::EguiClipboard;
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};
use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase};

use crate::Desktop;

#[derive(Default)]
pub struct Held {
    modifiers: Modifiers,
    pointer: Pos2,
}

pub fn translate(
    mut events: MessageReader<WindowEvent>,
    mut clipboard: ResMut<EguiClipboard>,
    mut desktop: ResMut<Desktop>,
    mut held: Local<Held>,
) {
    let zoom = desktop.context().zoom_factor();
    for event in events.read() {
        let modifiers = held.modifiers;
        match event {
            WindowEvent::CursorMoved(moved) => {
                held.pointer = Pos2::from(moved.position.to_array()) / zoom;
                desktop.hear([Event::PointerMoved(held.pointer)]);
            }
            WindowEvent::CursorLeft(_) => desktop.hear([Event::PointerGone]),
            WindowEvent::MouseButtonInput(input) => {
                let (pos, pressed) = (held.pointer, input.state.is_pressed());
                desktop.hear(button(input.button).map(|button| Event::PointerButton {
                    pos,
                    button,
                    pressed,
                    modifiers,
                }));
            }
            WindowEvent::MouseWheel(wheel) => {
                let unit =
                    if wheel.unit == MouseScrollUnit::Line { MouseWheelUnit::Line } else { MouseWheelUnit::Point };
                desktop.hear([Event::MouseWheel {
                    unit,
                    delta: egui::vec2(wheel.x, wheel.y),
                    modifiers,
                    phase: TouchPhase::Move,
                }]);
            }
            WindowEvent::PinchGesture(pinch) => desktop.hear([Event::Zoom(pinch.0.exp())]),
            WindowEvent::KeyboardInput(input) => desktop.hear(held.key(input, &mut clipboard)),
            WindowEvent::KeyboardFocusLost(_) => {
                held.modifiers = Modifiers::NONE;
                desktop.hear([Event::ModifiersChanged(Modifiers::NONE), Event::WindowFocused(false)]);
            }
            _ => {}
        }
    }
}

fn button(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        _ => None,
    }
}

impl Held {
    fn key(&mut self, input: &KeyboardInput, clipboard: &mut EguiClipboard) -> Vec<Event> {
        let (pressed, before) = (input.state.is_pressed(), self.modifiers);
        let modifiers = &mut self.modifiers;
        match input.logical_key {
            Key::Shift => modifiers.shift = pressed,
            Key::Control => modifiers.ctrl = pressed,
            // With Shift down, X11 calls the Alt key Meta.
            Key::Alt | Key::Meta => modifiers.alt = pressed,
            Key::Super => modifiers.mac_cmd = pressed && cfg!(target_os = "macos"),
            _ => {}
        }
        modifiers.command = if cfg!(target_os = "macos") { modifiers.mac_cmd } else { modifiers.ctrl };
        let modifiers = *modifiers;
        if modifiers != before {
            return vec![Event::ModifiersChanged(modifiers)];
        }
        // The key's place stands in for its letter in a layout with no Latin ones.
        let physical_key = bevy_to_egui_physical_key(&input.key_code);
        let key = bevy_to_egui_key(&input.logical_key).or(physical_key);
        let text = input.text.as_ref().filter(|text| !text.contains(char::is_control));
        // Ctrl with Alt is how Windows reports AltGr.
        let sequel = match (pressed, modifiers.command && !modifiers.alt, key) {
            (true, true, Some(egui::Key::C)) => Some(Event::Copy),
            (true, true, Some(egui::Key::X)) => Some(Event::Cut),
            (true, true, Some(egui::Key::V)) => clipboard.get_text().map(Event::Paste),
            (true, false, _) => text.map(|text| Event::Text(text.to_string())),
            _ => None,
        };
        key.map(|key| Event::Key { key, physical_key, pressed, repeat: input.repeat, modifiers })
            .into_iter()
            .chain(sequel)
            .collect()
    }
}
