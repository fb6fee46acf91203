//! The building's text, with its findings marked. It follows the selection, and a line can be changed.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{Align2, FontId, Id, Rect, ScrollArea, Stroke, TextFormat, TextStyle, Ui, vec2};
use modeller_editor::Snapshot;
use modeller_editor::desk::Desk;
use modeller_viewport::input::is_held;
use modeller_viewport::theme::{Colours, colours, measures};
use modeller_viewport::{Order, Picked, Same, Selection};
use rustc_hash::FxHashMap;

use crate::bench::Bench;
use crate::widgets::{glow, mark_of, one_line, sentence, strip, text_field};

const HEIGHT: f32 = 19.0;
const GUTTER: f32 = 62.0;
/// Bytes of a line that are lettered. No panel is wide enough for more.
const LONGEST: usize = 600;

#[derive(Default)]
pub struct Source {
    index: Option<Index>,
    /// The line that was last scrolled to, and the rows that are in view.
    followed: Option<u32>,
    in_view: Range<usize>,
    /// The line that is being changed, and what it says so far.
    editing: Option<(u32, String)>,
}

struct Index {
    snapshot: Same<Snapshot>,
    /// Without their line ends. The last is empty, and stands for a new one.
    lines: Vec<Range<usize>>,
    /// The first finding of each line.
    findings: FxHashMap<u32, usize>,
}

impl Index {
    fn new(snapshot: Same<Snapshot>) -> Self {
        let (text, mut lines, mut start) = (snapshot.text(), Vec::new(), 0);
        for (end, mark) in text.match_indices(['\n', '\r']) {
            if !(mark == "\n" && text[..end].ends_with('\r')) {
                lines.push(start..end);
            }
            start = end + 1;
        }
        lines.extend(
            (start < text.len())
                .then_some(start..text.len())
                .into_iter()
                .chain(std::iter::once(text.len()..text.len())),
        );
        let findings =
            snapshot.report().findings.iter().enumerate().rev().map(|(index, finding)| (finding.line, index)).collect();
        Self { snapshot, lines, findings }
    }

    /// The text with one line changed.
    fn with_line(&self, number: u32, line: &str) -> String {
        let text = self.snapshot.text();
        let span = self.lines.get(number as usize - 1).cloned().unwrap_or(text.len()..text.len());
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        match span.start == text.len() {
            true => {
                format!("{text}{}{line}{end}", if text.is_empty() || text.ends_with(['\n', '\r']) { "" } else { end })
            }
            false => format!("{}{line}{}", &text[..span.start], &text[span.end..]),
        }
    }
}

impl Bench<'_> {
    pub(super) fn source(&mut self, ui: &mut Ui) {
        let (snapshot, panel) = (Same(self.open.stage.shown().clone()), &mut self.open.source_panel);
        let index =
            panel.index.take().filter(|index| index.snapshot == snapshot).unwrap_or_else(|| Index::new(snapshot));
        let (document, selection) = (index.snapshot.document(), &self.open.stage.selection);
        let grid = selection
            .line()
            .and_then(|line| document.grid().find(line))
            .map(|(axis, _)| format!("grid-{}", axis.name()));
        let chosen: Vec<u32> = selection
            .picks()
            .iter()
            .map(|pick| pick.entity.as_str())
            .chain(grid.as_deref())
            .filter_map(|id| document.line_of(id))
            .collect();
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if std::mem::replace(&mut panel.followed, chosen.first().copied()) != panel.followed
            && let Some(line) = panel.followed.filter(|&line| {
                !(panel.in_view.start + 1..panel.in_view.end.saturating_sub(1)).contains(&(line as usize))
            })
        {
            area = area.vertical_scroll_offset((line as f32 - 3.0).max(0.0) * HEIGHT);
        }
        area.show_rows(ui, HEIGHT, index.lines.len(), |ui, rows| {
            self.open.source_panel.in_view = rows.clone();
            rows.map(|row| row as u32 + 1)
                .for_each(|number| self.source_line(ui, &index, number, chosen.contains(&number)));
        });
        self.open.source_panel.index = Some(index);
    }

    fn source_line(&mut self, ui: &mut Ui, index: &Index, number: u32, is_chosen: bool) {
        let (snapshot, colours, font) = (&index.snapshot, colours(ui), FontId::monospace(measures().code));
        if self.open.stage.pointed_at().is_some_and(|pick| snapshot.document().line_of(&pick.entity) == Some(number)) {
            glow(ui, HEIGHT);
        }
        let (line, response) =
            (&snapshot.text()[index.lines[number as usize - 1].clone()], strip(ui, HEIGHT, is_chosen));
        let (gutter, room) = response.rect.split_left_right_at_x(response.rect.left() + GUTTER);
        ui.painter().text(
            gutter.right_center() - vec2(10.0, 0.0),
            Align2::RIGHT_CENTER,
            number,
            font.clone(),
            colours.weak,
        );
        if self.edit_line(ui, index, number, room) {
            return;
        }
        let finding = index.findings.get(&number).map(|&found| &snapshot.report().findings[found]);
        let fault = finding
            .map(|finding| (snapshot.document().span(number, finding.field.as_deref()), mark_of(finding, colours).1));
        let galley =
            one_line(ui, coloured(&line[..line.floor_char_boundary(LONGEST)], &font, colours, fault), room.width());
        ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colours.text);
        if let Some((glyph, colour)) = finding.map(|finding| mark_of(finding, colours)) {
            ui.painter().text(
                gutter.left_center() + vec2(4.0, 0.0),
                Align2::LEFT_CENTER,
                glyph,
                FontId::proportional(13.0),
                colour,
            );
        }
        let (stage, picked) = (&mut self.open.stage, snapshot.document().id_on(number).cloned().map(Picked::entity));
        if response.double_clicked() && stage.preview.is_none() {
            self.open.source_panel.editing = Some((number, line.to_owned()));
            ui.memory_mut(|memory| memory.request_focus(Id::new("source line")));
        } else if response.clicked() {
            stage.selection = Selection::of(picked);
        } else if response.hovered() {
            stage.hovered = picked;
        }
        if let Some(finding) = finding {
            response.on_hover_text(sentence(&finding.message));
        }
    }

    /// Says whether this is the line that is being changed.
    fn edit_line(&mut self, ui: &mut Ui, index: &Index, number: u32, room: Rect) -> bool {
        let editing = &mut self.open.source_panel.editing;
        let Some((_, text)) = editing.as_mut().filter(|(line, _)| *line == number) else { return false };
        let field = text_field(text, Id::new("source line"), "")
            .font(TextStyle::Monospace)
            .margin(egui::Margin::symmetric(0, 2));
        if !ui.place(room, field.desired_width(f32::INFINITY)).has_focus() {
            let changed = index.with_line(number, text);
            if changed.trim_end() != index.snapshot.text().trim_end() && !is_held(ui, Desk::Cancel) {
                self.open.stage.ask(Ok(Order::text(format!("Change line {number}"), &changed)));
            }
            *editing = None;
        }
        true
    }
}

/// Values stand out from keys and punctuation, and the bytes at fault are underlined.
fn coloured(line: &str, font: &FontId, colours: &Colours, fault: Option<(Range<usize>, egui::Color32)>) -> LayoutJob {
    let (mut job, mut start) = (LayoutJob::default(), 0);
    while let Some(first) = line[start..].chars().next() {
        let rest = &line[start..];
        let length = match first {
            _ if start == 0 && !line.trim_start().starts_with('{') => rest.len(),
            '"' => rest
                .match_indices('"')
                .skip(1)
                .find(|(at, _)| !rest[..*at].ends_with('\\'))
                .map_or(rest.len(), |(at, _)| at + 1),
            _ if first.is_alphanumeric() || first == '-' => rest.find([',', ']', '}', '"']).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let colour = match first {
            _ if rest[length..].trim_start().starts_with(':') => colours.weak,
            '"' if line[..start].ends_with("\"t\":") => colours.film,
            '"' => colours.text,
            _ if first.is_ascii_digit() || first == '-' => colours.accent,
            _ => colours.weak,
        };
        let underline = fault
            .as_ref()
            .filter(|(span, _)| span.contains(&start))
            .map_or(Stroke::NONE, |(_, colour)| Stroke::new(1.2, *colour));
        job.append(&rest[..length], 0.0, TextFormat { underline, ..TextFormat::simple(font.clone(), colour) });
        start += length;
    }
    job
}
