//! Replies as a person reads them: sentences, tables, and findings with a caret under the fault.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use comfy_table::{CellAlignment, Table, presets};
use modeller_model::Finding;

use crate::{Refusal, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Plain,
    /// With a terminal's colours.
    Coloured,
}

pub struct Page {
    text: String,
    look: Look,
    file: Option<String>,
}

/// A building's own words could otherwise move a terminal's cursor or rewrite what it shows.
pub fn printable(words: &str) -> String {
    words.replace(|c: char| c.is_control() && c != '\n', " ")
}

fn is_figure(cell: &str) -> bool {
    cell.chars().all(|c| c.is_ascii_digit() || "-.".contains(c))
}

impl Page {
    pub(crate) fn new(look: Look, file: Option<String>) -> Self {
        Self { text: String::new(), look, file }
    }

    pub(crate) fn finish(self) -> String {
        self.text
    }

    pub fn line(&mut self, words: impl AsRef<str>) {
        self.text += printable(words.as_ref()).trim_end();
        self.text.push('\n');
    }

    /// An empty line, unless there is one already or nothing above it.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// The line that matters most, in green when all is well and otherwise in red.
    pub fn verdict(&mut self, is_good: bool, words: impl AsRef<str>) {
        self.painted(if is_good { "1;32" } else { "1;31" }, words.as_ref());
    }

    /// Something secondary.
    pub fn aside(&mut self, words: impl AsRef<str>) {
        self.painted("2", words.as_ref());
    }

    fn painted(&mut self, style: &str, words: &str) {
        match self.look {
            Look::Plain => self.line(words),
            Look::Coloured => self.text += &format!("\x1b[{style}m{}\x1b[0m\n", printable(words)),
        }
    }

    /// Columns of figures are set flush right, and empty columns are left out.
    pub fn table<H: AsRef<str>>(&mut self, headings: &[H], rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<Vec<String>> = rows.into_iter().collect();
        let column = |i: usize| rows.iter().filter_map(move |row| row.get(i));
        let kept: Vec<usize> = (0..headings.len()).filter(|&i| column(i).any(|cell| !cell.is_empty())).collect();
        if kept.is_empty() {
            return;
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(kept.iter().map(|&i| headings[i].as_ref()));
        for row in &rows {
            table.add_row(kept.iter().map(|&i| row.get(i).map_or_else(String::new, |cell| printable(cell))));
        }
        for (drawn, &i) in table.column_iter_mut().zip(&kept) {
            drawn.set_padding((0, 2));
            if column(i).all(|cell| is_figure(cell)) {
                drawn.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.gap();
        for (i, line) in table.lines().enumerate() {
            if i == 0 { self.painted("1", line.trim_end()) } else { self.line(line) }
        }
        self.gap();
    }

    pub fn not_checked(&mut self, sentences: &[String]) {
        self.gap();
        self.aside("Not checked:");
        sentences.iter().for_each(|sentence| self.aside(format!("  {sentence}")));
    }

    pub fn findings<'a>(&mut self, findings: impl IntoIterator<Item = &'a Finding>, building: &Snapshot) {
        for finding in findings {
            let level = match finding.is_blocking() {
                true => Level::ERROR.with_name("blocking"),
                false => Level::WARNING.with_name("advisory"),
            };
            let mut group = Group::with_title(level.primary_title(&finding.message).id(finding.code.name()));
            if let Some((line, span)) = building.source_of(finding) {
                let source = Snippet::source(line).line_start(finding.line as usize).path(self.file.clone());
                group = group.element(source.annotation(AnnotationKind::Primary.span(span)));
            }
            group = group.element(Level::HELP.message(printable(&finding.hint)));
            if let Some(fix) = &finding.fix {
                let flag = |name: &str, list: serde_json::Value| match list.as_array().is_some_and(Vec::is_empty) {
                    true => String::new(),
                    false => format!(" --{name} '{}'", list.to_string().replace('\'', r"'\''")),
                };
                let words =
                    format!("edit{}{}", flag("put", fix.put.clone().into()), flag("remove", fix.remove.clone().into()));
                group = group.element(Level::HELP.with_name("fix").message(printable(&words)));
            }
            self.gap();
            self.group(group);
            self.gap();
        }
    }

    pub(crate) fn refusal(&mut self, refusal: &Refusal) {
        self.verdict(false, format!("error[{}]: {}", refusal.code, refusal.message));
        self.line(format!("  help: {}", refusal.hint));
    }

    fn group(&mut self, group: Group) {
        let renderer = if self.look == Look::Plain { Renderer::plain() } else { Renderer::styled() };
        self.text += &renderer.render(&[group]);
        self.text.push('\n');
    }
}

/// `1 door`, `2 doors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A measurement in a table: three decimals.
pub(crate) fn figure(value: f64) -> String {
    format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0)
}
