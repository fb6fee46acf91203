//! Schedules, flowed down the columns of as many sheets as they need.

use modeller_geometry::{DVec2, Rect, dvec2};
use modeller_language::format_area;
use modeller_model::word;

use super::frame::{Frame, field, on_paper};
use super::paper::Paper;
use super::{SCHEDULES, Sheet, numbers};
use crate::survey::Survey;
use crate::view::spoken;
use crate::{Colour, Drawing, Figure, Font, Layer, Pen, Schedule, Subject, Text};

/// Millimetres.
const LETTERING: f64 = 2.5;
const ROW: f64 = 4.8;
const PADDING: f64 = 1.6;
const WIDEST_COLUMN: f64 = 48.0;
const GUTTER: f64 = 10.0;

struct Table {
    title: String,
    /// The heading first.
    rows: Vec<Vec<String>>,
    /// The columns that are shown: their places in a row, their widths, and whether they hold figures.
    columns: Vec<(usize, f64, bool)>,
}

impl Table {
    /// Columns that say nothing are left out, and so are ids, since the plans go by numbers.
    fn of(survey: &Survey, subject: Subject) -> Self {
        let schedule = Schedule::of(survey.building, subject);
        let mut title = spoken(&word(&subject));
        if subject == Subject::Rooms {
            title += &format!(", {} net", format_area(schedule.total("area"), survey.building.project.units));
        }
        Self::new(title, [schedule.headings()].into_iter().chain(schedule.cells()).collect(), |i| {
            schedule.is_numeric(i)
        })
    }

    /// The list of the set's drawings.
    fn register(survey: &Survey) -> Self {
        let views = survey.views();
        let rows = numbers(&views).into_iter().zip(&views).map(|(number, view)| vec![number, survey.title(view)]);
        Self::new("Drawings".into(), [vec!["Sheet".into(), "Title".into()]].into_iter().chain(rows).collect(), |_| {
            false
        })
    }

    fn new(title: String, rows: Vec<Vec<String>>, is_numeric: impl Fn(usize) -> bool) -> Self {
        let column = |i: usize| {
            let ems = rows[1..].iter().map(|row| Font::Regular.width(&row[i])).fold(0.0, f64::max);
            let width = (ems.max(Font::Bold.width(&rows[0][i])) * LETTERING + 2.0 * PADDING).min(WIDEST_COLUMN);
            (ems > 0.0 && rows[0][i] != "Id").then(|| (i, width, is_numeric(i)))
        };
        Self { title, columns: (0..rows[0].len()).filter_map(column).collect(), rows }
    }

    fn width(&self) -> f64 {
        self.columns.iter().map(|column| column.1).sum::<f64>().max(Font::Bold.width(&self.title) * 4.0)
    }

    /// Draws the title, the heading and some rows down from a corner, and gives the height of its foot.
    fn draw(&self, page: &mut Drawing, corner: DVec2, rows: &[Vec<String>]) -> f64 {
        page.text(Layer::Schedule, Text::new(&self.title, 4.0).bold().starting(corner - DVec2::Y * 4.0));
        let rule = |row: usize| {
            vec![corner - DVec2::Y * (6.5 + row as f64 * ROW), corner + dvec2(self.width(), -6.5 - row as f64 * ROW)]
        };
        page.fill(Layer::Schedule, Rect::of([rule(0)[0], rule(1)[1]]).corners(), Colour::EARTH);
        page.add(
            Layer::Schedule,
            None,
            Figure::Lines((2..=rows.len()).map(rule).collect(), Pen::FINE.coloured(Pen::DATUM.colour)),
        );
        page.add(Layer::Schedule, None, Figure::Lines([0, 1, rows.len() + 1].map(rule).into(), Pen::SEEN));
        for (n, row) in self.rows[..1].iter().chain(rows).enumerate() {
            let (font, mut at) = (if n == 0 { Font::Bold } else { Font::Regular }, rule(n + 1)[0] + DVec2::Y * 1.5);
            for &(i, width, is_numeric) in &self.columns {
                let text = Text {
                    font,
                    ..Text::new(&font.shortened(&row[i], (width - 2.0 * PADDING) / LETTERING), LETTERING)
                };
                if !row[i].is_empty() {
                    let (left, right) = (at + DVec2::X * PADDING, at + DVec2::X * (width - PADDING));
                    page.text(Layer::Schedule, if is_numeric { text.ending(right) } else { text.starting(left) });
                }
                at.x += width;
            }
        }
        rule(rows.len() + 1)[0].y
    }
}

pub(super) fn sheets(survey: &Survey, paper: Paper) -> Vec<Sheet> {
    let (units, field) = (survey.building.project.units, field(paper).grown(-5.0));
    let mut pages = vec![on_paper(units)];
    let (mut corner, mut column_width) = (dvec2(field.min.x, field.max.y), 0.0_f64);
    for table in [Table::register(survey)].into_iter().chain(Subject::ALL.map(|subject| Table::of(survey, subject))) {
        let mut rest = &table.rows[1..];
        while !rest.is_empty() {
            let room = |corner: DVec2| ((corner.y - field.min.y - 6.5) / ROW - 1.0) as usize;
            if room(corner) < rest.len().min(12) {
                (corner, column_width) = (dvec2(corner.x + column_width + GUTTER, field.max.y), 0.0);
            }
            if corner.x + table.width() > field.max.x && corner.x > field.min.x {
                pages.push(on_paper(units));
                (corner, column_width) = (dvec2(field.min.x, field.max.y), 0.0);
            }
            let (rows, later) = rest.split_at(room(corner).min(rest.len()));
            corner.y = table.draw(pages.last_mut().expect("there is a first page"), corner, rows) - GUTTER;
            (rest, column_width) = (later, column_width.max(table.width()));
        }
    }
    let count = pages.len();
    let sheet = |(page, n): (Drawing, usize)| {
        let name = if n == 1 { SCHEDULES.into() } else { format!("{SCHEDULES}-{n}") };
        let title = if count == 1 { "Schedules".into() } else { format!("Schedules, {n} of {count}") };
        let (number, mut drawing) = (format!("A-6{n:02}"), Drawing::new(1.0, units));
        let frame = Frame { survey, paper, number: &number, title: &title, scale: None, has_north: false, notes: &[] };
        drawing.paste(page, DVec2::ZERO, DVec2::ZERO);
        drawing.paste(frame.draw(), DVec2::ZERO, DVec2::ZERO);
        drawing.bounds = Rect { min: DVec2::ZERO, max: paper.size / 1000.0 };
        Sheet { name, number, title, drawing, advisories: Vec::new() }
    };
    pages.into_iter().zip(1..).map(sheet).collect()
}
