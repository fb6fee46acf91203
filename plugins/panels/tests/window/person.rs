//! Someone at the window, who finds controls by the words on them and places by their coordinates.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::app::App;
use egui::{Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use modeller_editor::{Editor, EditorPlugin, wait_for_work};
use modeller_geometry::dvec3;
use modeller_model::{Building, Code};
use modeller_panels::Desktop;
use modeller_viewport::input::Chord;
use modeller_viewport::{Pane, Stage};

pub struct Person {
    app: App,
    time: f64,
    /// Everything that the last frame lettered, lowest layer first.
    words: Vec<(String, Pos2)>,
    pointer: Pos2,
}

impl Person {
    pub fn new(home: &Path, file: Option<PathBuf>) -> Self {
        let mut app = App::new();
        let client = app.add_plugins(EditorPlugin).world().resource::<Editor>().client();
        app.insert_resource(Desktop::new(egui::Context::default(), client, Some(home.to_owned()), file));
        let mut person = Self { app, time: 0.0, words: Vec::new(), pointer: Pos2::ZERO };
        person.settle();
        person
    }

    /// With a built-in example, or else the starter, saved in `home`, and open.
    pub fn with_example(home: &Path, name: &str) -> (Self, PathBuf) {
        let file = home.join(format!("{name}.ndjson"));
        std::fs::write(
            &file,
            modeller_language::example(name).map_or(modeller_language::STARTER, |example| example.text),
        )
        .unwrap();
        (Self::new(home, Some(file.clone())), file)
    }

    pub fn desktop(&self) -> &Desktop {
        self.app.world().resource()
    }

    pub fn stage(&self) -> &Stage {
        self.desktop().stage().expect("a building is open")
    }

    pub fn building(&self) -> &Building {
        self.stage().current().building()
    }

    pub fn text(&self) -> String {
        self.stage().current().text().to_owned()
    }

    pub fn blocking(&self) -> Vec<Code> {
        let findings = &self.stage().shown().report().findings;
        findings.iter().filter(|finding| finding.is_blocking()).map(|finding| finding.code).collect()
    }

    fn frame(&mut self) {
        self.app.update();
        self.time += 0.01;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1400.0, 860.0)));
        let mut output = Desktop::frame(
            self.app.world_mut(),
            RawInput { screen_rect, time: Some(self.time), ..RawInput::default() },
        );
        output.textures_delta.clear();
        let lettered = |shape: &Shape| {
            if let Shape::Text(text) = shape {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect().center()))
            } else {
                None
            }
        };
        self.words = output.shapes.iter().filter_map(|clipped| lettered(&clipped.shape)).collect();
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        self.frame();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_secs(120), "it never happened; the window says {:?}", self.words);
            wait_for_work(&self.app, Duration::from_millis(2));
            self.frame();
        }
    }

    /// Runs frames until three in a row have had nothing to wait for.
    fn settle(&mut self) {
        let quiet = std::cell::Cell::new(0);
        self.wait_until(|person| {
            let is_idle = !person.desktop().is_busy() && person.app.world().resource::<Editor>().is_idle();
            quiet.set(if is_idle { quiet.get() + 1 } else { 0 });
            quiet.get() == 3
        });
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.app.world_mut().resource_mut::<Desktop>().hear(events);
        self.settle();
        self
    }

    pub fn press(&mut self, chord: &str) -> &mut Self {
        let Chord { key, modifiers } = Chord::parse(chord).unwrap();
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send([event(true), event(false)])
    }

    /// Holds these keys down, and lets the others go.
    pub fn modify(&mut self, modifiers: Modifiers) -> &mut Self {
        self.send([Event::ModifiersChanged(modifiers)])
    }

    /// Types into a field or a gesture, and presses Enter.
    pub fn enter(&mut self, text: &str) -> &mut Self {
        for letter in text.chars().map(String::from) {
            let key = egui::Key::from_name(&letter).unwrap_or(egui::Key::Space);
            let event =
                |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
            self.app.world_mut().resource_mut::<Desktop>().hear([event(true), Event::Text(letter), event(false)]);
        }
        self.press("Enter")
    }

    /// Runs an action from the palette.
    pub fn command(&mut self, words: &str) -> &mut Self {
        self.press("Ctrl+K").enter(words)
    }

    pub fn sees(&self, words: &str) -> bool {
        self.words.iter().any(|(own, _)| own.contains(words))
    }

    /// The topmost lettering that says just this.
    pub fn place_of(&self, words: &str) -> Pos2 {
        let found = self.words.iter().rev().find(|(own, _)| own == words);
        found
            .unwrap_or_else(|| {
                panic!("no `{words}` among {:?}", self.words.iter().map(|(own, _)| own).collect::<Vec<_>>())
            })
            .1
    }

    pub fn in_plan(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.stage().on_screen(Pane::Flat, dvec3(x, y, 0.0)).unwrap()
    }

    pub fn point(&mut self, at: Pos2) -> &mut Self {
        self.pointer = at;
        self.send([Event::PointerMoved(at)])
    }

    pub fn hold(&mut self, pressed: bool) -> &mut Self {
        self.send([Event::PointerButton {
            pos: self.pointer,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        }])
    }

    pub fn click_at(&mut self, at: Pos2) -> &mut Self {
        // Long enough after the last for it to be no double click.
        self.time += 1.0;
        self.point(at).hold(true).hold(false)
    }

    pub fn click(&mut self, words: &str) -> &mut Self {
        self.click_at(self.place_of(words))
    }

    /// Types into the field beside a name.
    pub fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.click_at(self.place_of(name) + vec2(120.0, 0.0)).enter(text)
    }

    pub fn click_plan(&mut self, at: [f64; 2]) -> &mut Self {
        self.click_at(self.in_plan(at))
    }

    /// Leaves the button down.
    pub fn pull(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.point(from).hold(true).point(from.lerp(to, 0.5)).point(to)
    }

    pub fn drag_plan(&mut self, from: [f64; 2], to: [f64; 2]) -> &mut Self {
        self.pull(self.in_plan(from), self.in_plan(to)).hold(false)
    }
}
