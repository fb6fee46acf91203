//! The border, the title strip down its right side, and the caption under a view. All in millimetres.

use modeller_geometry::{DVec2, Rect, dvec2};
use modeller_model::{Finding, Units};

use super::paper::{Paper, scale_name};
use crate::annotate::Note;
use crate::annotate::marks::north_arrow;
use crate::survey::Survey;
use crate::{Colour, Drawing, Font, Layer, Pen, Text};

const BORDER: f64 = 10.0;
const STRIP: f64 = 54.0;
const PADDING: f64 = 3.5;
/// The size of a note's lettering.
const NOTE: f64 = 2.3;
/// The width that lettering has in the strip.
const MEASURE: f64 = STRIP - 2.0 * PADDING;
/// The height that a caption takes under its view.
pub(super) const CAPTION: f64 = 13.0;

/// A drawing whose units are millimetres of paper.
pub(super) fn on_paper(units: Units) -> Drawing {
    Drawing::new(1000.0, units)
}

/// Where the view goes.
pub(super) fn field(paper: Paper) -> Rect {
    Rect { min: DVec2::splat(BORDER), max: paper.size - dvec2(BORDER + STRIP, BORDER) }.grown(-3.0)
}

pub(super) struct Frame<'a, 'b> {
    pub survey: &'a Survey<'b>,
    pub paper: Paper,
    pub number: &'a str,
    pub title: &'a str,
    pub scale: Option<f64>,
    pub has_north: bool,
    pub notes: &'a [Note],
}

/// Lettering that runs down the strip.
struct Column<'a> {
    drawing: &'a mut Drawing,
    left: f64,
    y: f64,
}

impl Column<'_> {
    /// Wraps the words of `style` over at most `most` lines.
    fn paragraph(&mut self, style: Text, indent: f64, most: usize) {
        let ems = (MEASURE - indent) / style.size;
        let mut lines = style.font.wrapped(&style.words, ems);
        if lines.len() > most {
            let rest = lines.split_off(most - 1).join(" ");
            lines.push(rest);
        }
        for line in lines {
            self.y -= style.size * 1.3;
            let text = Text { words: style.font.shortened(&line, ems), ..style.clone() };
            self.drawing.text(Layer::Title, text.starting(dvec2(self.left + indent, self.y)));
        }
    }

    fn heading(&mut self, words: &str) {
        self.y -= 1.2;
        self.paragraph(Text::new(words, 1.9).coloured(Colour::GREY), 0.0, 1);
        self.y -= 0.6;
    }

    fn rule(&mut self, y: f64) {
        self.y = y;
        self.drawing.line(
            Layer::Title,
            [dvec2(self.left - PADDING, y), dvec2(self.left - PADDING + STRIP, y)],
            Pen::LIGHT,
        );
    }
}

impl Frame<'_, '_> {
    pub fn draw(&self) -> Drawing {
        let project = &self.survey.building.project;
        let mut drawing = on_paper(project.units);
        let border = Rect { min: DVec2::ZERO, max: self.paper.size }.grown(-BORDER);
        let edge = border.max.x - STRIP;
        drawing.outline(Layer::Title, &border.corners(), Pen::CUT);
        drawing.line(Layer::Title, [dvec2(edge, border.min.y), dvec2(edge, border.max.y)], Pen::SEEN);
        let mut column = Column { drawing: &mut drawing, left: edge + PADDING, y: border.max.y };
        column.heading("PROJECT");
        column.paragraph(
            Text::new(if project.name.is_empty() { "Untitled" } else { &project.name }, 4.6).bold(),
            0.0,
            4,
        );
        column.rule(column.y - 4.0);
        let foot = BORDER + if self.has_north { 88.0 } else { 66.0 };
        let halfway = column.y.midpoint(foot);
        self.faults(&mut column, halfway);
        self.notes(&mut column, foot);
        if self.has_north {
            north_arrow(column.drawing, dvec2(edge + STRIP / 2.0, BORDER + 74.0), project.north);
        }
        if let Some(scale) = self.scale {
            scale_bar(column.drawing, dvec2(column.left + 1.0, BORDER + 56.0), scale);
        }
        self.title_block(&mut column);
        drawing
    }

    fn title_block(&self, column: &mut Column) {
        let units = self.survey.building.project.units;
        column.rule(BORDER + 52.0);
        column.heading("DRAWING");
        column.paragraph(Text::new(self.title, 3.8).bold(), 0.0, 3);
        column.rule(BORDER + 30.0);
        column.heading("SCALE");
        let scale = self.scale.map_or("None".into(), |scale| scale_name(scale, units));
        column.paragraph(Text::new(&format!("{scale} on {}", self.paper.name), 3.0), 0.0, 1);
        let dimensions =
            if units == Units::Metric { "Dimensions in mm, levels in m" } else { "Dimensions in feet and inches" };
        column.paragraph(Text::new(dimensions, 2.1).coloured(Colour::GREY), 0.0, 1);
        column.rule(BORDER + 16.0);
        column.heading("SHEET");
        column.paragraph(Text::new(self.number, 6.5).bold(), 0.0, 1);
    }

    fn faults(&self, column: &mut Column, foot: f64) {
        let faults = &self.survey.faults;
        let Some(warning) = warning(self.survey) else { return };
        column.y -= 1.5;
        column.paragraph(Text::new(&warning, 3.4).bold().coloured(Colour::FAULT), 0.0, 3);
        for (i, (finding, _)) in faults.iter().enumerate() {
            column.y -= 1.2;
            let is_last = column.y < foot && i + 1 < faults.len();
            let words = if is_last { format!("and {} more", faults.len() - i) } else { listed(i + 1, finding) };
            column.paragraph(Text::new(&words, 2.2).coloured(Colour::FAULT), 0.0, 4);
            if is_last {
                break;
            }
        }
        column.rule(column.y - 3.0);
    }

    fn notes(&self, column: &mut Column, foot: f64) {
        let mut notes: Vec<&Note> = self.notes.iter().collect();
        notes.sort_by_key(|note| !matches!(note, Note::Plain(_)));
        for (i, note) in notes.iter().enumerate() {
            if i == 0 && !matches!(note, Note::Heading(_)) {
                column.heading("NOTES");
            }
            if column.y < foot + 10.0 {
                return column.paragraph(Text::new(&format!("and {} more", notes.len() - i), NOTE), 0.0, 1);
            }
            column.y -= if let Note::Row(..) = note { 0.3 } else { 1.0 };
            match note {
                Note::Plain(words) | Note::Key(words) => column.paragraph(Text::new(words, NOTE), 0.0, 3),
                Note::Heading(words) => {
                    if i > 0 {
                        column.rule(column.y - 2.5);
                    }
                    column.heading(words);
                }
                Note::Row(words, figure) => {
                    let figure = Text::new(figure, NOTE);
                    let words = Font::Regular.shortened(words, (MEASURE - figure.width() - 1.5) / NOTE);
                    column.y -= NOTE * 1.3;
                    column.drawing.text(Layer::Title, Text::new(&words, NOTE).starting(dvec2(column.left, column.y)));
                    column.drawing.text(Layer::Title, figure.ending(dvec2(column.left + MEASURE, column.y)));
                }
                Note::Swatch(colour, name) => {
                    let swatch =
                        Rect { min: dvec2(column.left, column.y - 3.6), max: dvec2(column.left + 5.0, column.y - 0.6) };
                    column.drawing.fill(Layer::Title, swatch.corners(), *colour);
                    column.drawing.outline(Layer::Title, &swatch.corners(), Pen::FINE);
                    column.paragraph(Text::new(name, NOTE), 6.5, 2);
                }
            }
        }
    }

    /// The view's title, underlined, with its scale under that.
    pub fn caption(&self, drawing: &mut Drawing, at: DVec2) {
        let field = field(self.paper);
        let title = Text::new(&Font::Bold.shortened(self.title, field.size().x / 4.6), 4.6).bold();
        let at = at.min(field.max - dvec2(title.width(), 0.0)).max(field.min + DVec2::Y * 4.0);
        drawing.line(Layer::Title, [at - DVec2::Y * 1.6, at + dvec2(title.width(), -1.6)], Pen::CUT);
        drawing.text(Layer::Title, title.starting(at));
        if let Some(scale) = self.scale {
            drawing.text(Layer::Title, Text::new(&scale_name(scale, drawing.units), 2.8).starting(at - DVec2::Y * 5.0));
        }
    }
}

/// A fault's line in the list that the rings' numbers refer to.
pub(super) fn listed(number: usize, finding: &Finding) -> String {
    let mut is_open = false;
    let quote = |letter: char| match letter {
        '`' if std::mem::replace(&mut is_open, false) => '’',
        '`' => {
            is_open = true;
            '‘'
        }
        other => other,
    };
    format!("{number}. {}", finding.message.chars().map(quote).collect::<String>())
}

/// What a building with blocking findings is stamped with.
pub(super) fn warning(survey: &Survey) -> Option<String> {
    match survey.faults.len() {
        0 => None,
        1 => Some("NOT FOR ISSUE: 1 blocking finding".into()),
        count => Some(format!("NOT FOR ISSUE: {count} blocking findings")),
    }
}

/// A chequered bar of a round length, at most 40 mm long, from its lower left corner.
pub(super) fn scale_bar(drawing: &mut Drawing, at: DVec2, scale: f64) {
    let (unit, symbol) = if drawing.units == Units::Imperial { (304.8 / scale, " ft") } else { (1000.0 / scale, " m") };
    let lengths = (0..10).flat_map(|power| {
        [(1.0, 4), (2.0, 4), (4.0, 4), (5.0, 5)].map(|(n, steps)| (n * f64::from(10u32.pow(power)) / 10.0, steps))
    });
    let Some((length, steps)) = lengths.take_while(|(length, _)| length * unit <= 40.0 + 1e-9).last() else { return };
    let step = length * unit / f64::from(steps);
    for i in 0..steps {
        let block = Rect { min: at + DVec2::X * step * f64::from(i), max: at + dvec2(step * f64::from(i + 1), 1.3) };
        drawing.fill(Layer::Title, block.corners(), if i % 2 == 0 { Colour::INK } else { Colour::PAPER });
    }
    drawing.outline(Layer::Title, &Rect { min: at, max: at + dvec2(length * unit, 1.3) }.corners(), Pen::FINE);
    let middle = f64::from(steps / 2) * length / f64::from(steps);
    for (value, symbol) in [(0.0, ""), (middle, ""), (length, symbol)] {
        drawing.text(Layer::Title, Text::new(&format!("{value}{symbol}"), 2.2).centred(at + dvec2(value * unit, 3.1)));
    }
}
