//! The film from start to end, to scrub and play.

use egui::{Align2, FontId, Margin, Panel, Rect, RichText, Sense, Stroke, Ui, vec2};
use modeller_editor::desk::Desk;
use modeller_film::Phase;
use modeller_model::word;
use modeller_viewport::theme::{colours, icon, measures};

use crate::bench::Bench;
use crate::control::{Control, Tone};
use crate::widgets::bar;

impl Bench<'_> {
    pub fn timeline(&mut self, ui: &mut Ui) {
        if !self.open.stage.reel.is_shown {
            return;
        }
        Panel::bottom("timeline").frame(bar(ui, Margin::symmetric(8, 4))).exact_size(40.0).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                let play = self.control(Desk::Play);
                if play.worded(ui, icon(if play.is_on { "pause" } else { "play" }), "", Tone::Quiet) {
                    self.shell.asked.push(Desk::Play);
                }
                self.icons(ui, &[Desk::Viewfinder]);
                self.track(ui);
            });
        });
    }

    fn track(&mut self, ui: &mut Ui) {
        let (reel, colours) = (&mut self.open.stage.reel, colours(ui));
        let Some(flight) = reel.flight() else { return };
        let duration = flight.plan.duration().max(1e-3);
        let (track, response) =
            ui.allocate_exact_size(vec2(ui.available_width() - 96.0, 22.0), Sense::CLICK | Sense::DRAG);
        let x = |time: f64| track.left() + track.width() * (time / duration) as f32;
        let mut runs = flight.path.chunk_by(|a, b| a.phase == b.phase).peekable();
        while let Some(run) = runs.next() {
            let end = runs.peek().map_or(duration, |next| next[0].time);
            let rect = Rect::from_x_y_ranges(x(run[0].time)..=x(end) - 1.0, track.y_range());
            let is_on_band = matches!(run[0].phase, Phase::Band | Phase::Hold | Phase::Spin);
            let fill = if is_on_band { colours.panel.lerp_to_gamma(colours.film, 0.3) } else { colours.pressed };
            ui.painter().rect_filled(rect, 3, fill);
            let name = word(&run[0].phase);
            if rect.width() > 6.5 * name.len() as f32 {
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    name,
                    FontId::proportional(measures().small),
                    colours.text,
                );
            }
        }
        for collision in flight.plan.collisions() {
            ui.painter().circle_filled(egui::pos2(x(collision.time), track.bottom()), 3.0, colours.blocking);
        }
        if let Some(at) = response.interact_pointer_pos() {
            (reel.time, reel.is_playing) =
                (f64::from(((at.x - track.left()) / track.width()).clamp(0.0, 1.0)) * duration, false);
        }
        Control::new(Desk::Scrub).explained(response);
        ui.painter().vline(x(reel.time), track.y_range().expand(4.0), Stroke::new(2.0, colours.film));
        ui.label(RichText::new(format!("{:.1} / {duration:.1} s", reel.time)).weak());
    }
}
