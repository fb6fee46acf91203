//! The drafter's studio: a brief goes out, the building appears as it is drawn, and accepting it is
//! one edit. Everything shown is a fold over the job's events.

use std::path::Path;

use egui::{CollapsingHeader, DragValue, Id, Label, ProgressBar, RichText, TextEdit, Ui};
use modeller_drafter::{Board, Brief, Hosts, Job, Key, Phase, Reference, Session, Settings, replay};
use modeller_editor::desk::Desk;
use modeller_editor::{Refusal, counted};
use modeller_viewport::Order;
use modeller_viewport::theme::colours;

use crate::bench::Bench;
use crate::control::{Control, Tone};
use crate::desktop::Notice;
use crate::widgets::{Line, fact, named, note, section, sentence, text_field, title};

pub struct Studio {
    brief: Brief,
    /// The lot, as it is typed.
    site: String,
    settings: Settings,
    /// The environment variable that holds the key; empty for the usual one.
    key_variable: String,
    amendment: String,
    job: Option<Job>,
    /// `None` while the brief is being written.
    board: Option<Board>,
    /// The edit that accepts the draft, with the board's revision that it was made from.
    draft: Option<(u32, Order)>,
}

impl Default for Studio {
    fn default() -> Self {
        let (brief, site, key_variable, amendment) = Default::default();
        let mut settings = Settings::from_environment();
        settings.approve = true;
        Self { brief, site, settings, key_variable, amendment, job: None, board: None, draft: None }
    }
}

impl Studio {
    pub fn draft(&self) -> Option<&Order> {
        self.draft.as_ref().map(|(_, order)| order)
    }

    /// Takes the file that was chosen for an action.
    pub fn read(&mut self, desk: Desk, path: &Path) -> Result<(), Refusal> {
        if desk == Desk::DraftReplay {
            let mut board = Board::default();
            replay(path)?.iter().for_each(|event| board.apply(event));
            self.board = Some(board);
        } else {
            self.brief.references.push(Reference::read(path)?);
        }
        Ok(())
    }

    fn clear(&mut self) {
        (self.job, self.board, self.draft) = (None, None, None);
    }
}

impl Bench<'_> {
    /// The job goes on whichever panel is shown.
    pub(super) fn follow_job(&mut self) {
        let studio = &mut self.open.side.studio;
        if let Some(board) = &mut studio.board {
            studio.job.iter().flat_map(|job| job.events().try_iter()).for_each(|event| board.apply(&event));
            if !board.text.is_empty() && studio.draft.as_ref().is_none_or(|(revision, _)| *revision != board.revision) {
                studio.draft = Some((board.revision, Order::text("Accept the draft", &board.text)));
            }
        }
        self.open.stage.show_draft(studio.draft.is_some());
    }

    pub(super) fn studio(&mut self, ui: &mut Ui) {
        title(ui, Desk::PanelStudio.row().label);
        let studio = &mut self.open.side.studio;
        let Some(board) = &studio.board else { return self.brief(ui) };
        progress(ui, board);
        let is_running = studio.job.is_some() && board.phase != Phase::Ended;
        if let Some(job) = studio.job.as_ref().filter(|_| board.phase == Phase::Approval) {
            ui.add(
                TextEdit::multiline(&mut studio.amendment)
                    .hint_text("What to change in the scheme")
                    .desired_rows(2)
                    .desired_width(f32::INFINITY),
            );
            ui.horizontal(|ui| {
                if Control::new(Desk::DraftApprove).button(ui, Tone::Primary) {
                    job.approve();
                }
                if Control::new(Desk::DraftAmend)
                    .unless(studio.amendment.trim().is_empty().then_some("Say what to change"))
                    .button(ui, Tone::Plain)
                {
                    job.amend(&std::mem::take(&mut studio.amendment));
                }
            });
        }
        let choices = if is_running { &[Desk::StopJob][..] } else { &[Desk::DraftAccept, Desk::Discard] };
        let is_pressed = |ui: &mut Ui, desk| match desk {
            Desk::DraftAccept => Control::new(desk)
                .unless(studio.draft.is_none().then_some("Nothing was drawn"))
                .button(ui, Tone::Primary),
            _ => Control::new(desk).button(ui, Tone::Plain),
        };
        let pressed = ui.horizontal(|ui| choices.iter().copied().filter(|&desk| is_pressed(ui, desk)).last()).inner;
        record(ui, board);
        match pressed {
            Some(Desk::StopJob) => studio.job.iter().for_each(Job::stop),
            Some(desk) => {
                self.open.stage.orders.extend(studio.draft().filter(|_| desk == Desk::DraftAccept).cloned());
                studio.clear();
            }
            None => {}
        }
    }

    fn brief(&mut self, ui: &mut Ui) {
        let Studio { brief, site, settings, key_variable, .. } = &mut self.open.side.studio;
        note(
            ui,
            "A model drafts a building from your brief. Accepting its draft replaces this building, in one step that you can undo.",
        );
        let words = TextEdit::multiline(&mut brief.words).id(Id::new("brief")).hint_text("What to build, and for whom");
        ui.add(words.desired_rows(6).desired_width(f32::INFINITY).margin(6));
        brief
            .references
            .retain(|photograph| !Line { icon: "x", words: &photograph.name, ..Line::default() }.show(ui).clicked());
        let line = |ui: &mut Ui, name: &str, text: &mut String, hint: &str| {
            named(ui, name, "", |ui| {
                ui.add(text_field(text, Id::new(("studio", name)), hint).desired_width(f32::INFINITY)).changed()
            })
        };
        line(ui, "Lot", site, "such as 20x30, in metres");
        section(ui, "Service");
        line(ui, "Address", &mut settings.base_url, "");
        if line(ui, "Key variable", key_variable, "the usual one") {
            settings.key = if key_variable.trim().is_empty() {
                Settings::from_environment().key
            } else {
                Key::from_variable(key_variable.trim())
            };
        }
        line(ui, "Model", &mut settings.model, "");
        line(ui, "Crit model", &mut settings.crit_model, "the same");
        named(ui, "Rounds", "The most rounds of drawing and criticism.", |ui| {
            ui.add(DragValue::new(&mut settings.ceiling).range(1..=10))
        });
        let mut cap = settings.cap.unwrap_or_default();
        named(ui, "Spending cap", "US dollars; 0 is no cap.", |ui| {
            ui.add(
                DragValue::new(&mut cap)
                    .range(0.0..=1000.0)
                    .speed(0.05)
                    .custom_formatter(|cap, _| if cap > 0.0 { format!("${cap:.2}") } else { "none".into() })
                    .custom_parser(|text| text.trim().trim_start_matches('$').parse().ok()),
            )
        });
        settings.cap = Some(cap).filter(|&cap| cap > 0.0);
        ui.checkbox(&mut settings.approve, "Pause for me to approve the scheme");
        let checked = settings.check();
        if let Err(refusal) = &checked {
            ui.add(
                Label::new(
                    RichText::new(format!("{}: {}", sentence(&refusal.message), refusal.hint))
                        .small()
                        .color(colours(ui).advisory),
                )
                .wrap(),
            );
        }
        let obstacle = brief
            .words
            .trim()
            .is_empty()
            .then_some("Write a brief first")
            .or(checked.err().map(|_| "The service is not set up"));
        ui.add_space(6.0);
        if Control::new(Desk::DraftStart).unless(obstacle).button(ui, Tone::Primary) {
            self.shell.notice = self.start_job().as_ref().err().map(Notice::from);
        }
        self.buttons(ui, &[Desk::DraftReference, Desk::DraftReplay]);
    }

    fn start_job(&mut self) -> Result<(), Refusal> {
        let (studio, context) = (&mut self.open.side.studio, self.shell.context.clone());
        studio.brief.site = Some(studio.site.trim()).filter(|site| !site.is_empty()).map(str::parse).transpose()?;
        let (session, wake) = (Session::new(&self.shell.client), move || context.request_repaint());
        studio.job = Some(Job::start(session, Hosts::verbs(), studio.brief.clone(), studio.settings.clone(), wake)?);
        studio.board = Some(Board::default());
        Ok(())
    }
}

fn progress(ui: &mut Ui, board: &Board) {
    fact(ui, "Now", &sentence(board.phase.label()));
    fact(ui, "Model", &board.model);
    if board.round > 0 {
        fact(ui, "Round", &format!("{} of {}", board.round, board.ceiling));
    }
    fact(ui, "Spent", &board.spent.to_string());
    if let Some(ending) = &board.ending {
        ui.add(Label::new(sentence(&ending.sentence)).wrap());
        ending.hint.iter().for_each(|hint| note(ui, &sentence(hint)));
    }
}

fn record(ui: &mut Ui, board: &Board) {
    if let Some(scheme) = &board.scheme {
        section(ui, "Scheme");
        ui.add(Label::new(&scheme.building).wrap());
        note(ui, &scheme.idea);
        CollapsingHeader::new("What it is held to")
            .default_open(true)
            .open((board.phase == Phase::Approval).then_some(true))
            .show_unindented(ui, |ui| {
                scheme.facts.iter().for_each(|fact| note(ui, &format!("• {fact}")));
                scheme.views.iter().for_each(|promise| note(ui, &format!("• {}: {}", promise.view, promise.shows)));
                scheme
                    .rubric
                    .iter()
                    .for_each(|dimension| note(ui, &format!("• {}: {}", dimension.name, dimension.two)));
            });
    }
    for round in &board.rounds {
        section(ui, &format!("Round {}", round.number));
        ui.label(format!("Likeness {} of 10, {}", round.likeness, counted(round.blocking, "blocking finding")));
        let bar = ProgressBar::new(f32::from(round.likeness) / 10.0).desired_height(5.0).fill(colours(ui).accent);
        ui.add(bar).on_hover_ui(|ui| {
            round
                .marks
                .iter()
                .for_each(|mark| note(ui, &format!("{} ({}): {}", mark.dimension, mark.score, mark.because)))
        });
    }
    if !board.findings.is_empty() {
        section(ui, "Crit");
    }
    for point in &board.findings {
        ui.add(Label::new(&point.fault).wrap());
        note(ui, &format!("{}, {}. {}", sentence(point.state.label()), point.view, point.remedy));
    }
    section(ui, "Log");
    board.feed.iter().skip(board.feed.len().saturating_sub(12)).for_each(|line| note(ui, line));
}
