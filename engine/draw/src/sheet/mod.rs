//! Views on paper.

mod frame;
mod paper;
mod review;
mod tables;

use std::sync::atomic::{AtomicU64, Ordering};

use modeller_geometry::{DVec2, Rect};
use modeller_model::{Building, Code, Finding, Id, Progress};
use rayon::prelude::*;
pub use review::{Picture, Review, review};

use self::frame::{CAPTION, Frame};
use self::paper::Paper;
use crate::annotate::Board;
use crate::flat::rect_at;
use crate::survey::Survey;
use crate::{Drawing, Error, Options, View, views};

const SCHEDULES: &str = "schedules";

/// One page of a set.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// The view's name, or `schedules`, `schedules-2` and so on.
    pub name: String,
    /// `A-101`.
    pub number: String,
    pub title: String,
    /// The view in its own coordinates, with the frame round it. Its bounds are the paper.
    pub drawing: Drawing,
    /// What reads badly on it.
    pub advisories: Vec<Finding>,
}

/// The whole set on one size of paper, or `only` the sheets of one name or family (`plan`,
/// `elevation`, `section`, `schedules`). A sheet is the same alone as in the set.
pub fn sheets(
    building: &Building,
    findings: &[Finding],
    only: Option<&str>,
    progress: &dyn Progress,
) -> Result<Vec<Sheet>, Error> {
    let survey = Survey::new(building, findings);
    let (all, paper) = (survey.views(), Paper::for_building(&survey));
    let wants_tables =
        only.is_none_or(|name| ["schedule", SCHEDULES].iter().any(|word| word.eq_ignore_ascii_case(name)));
    let wanted = if wants_tables && only.is_some() { Vec::new() } else { chosen(&all, only, &[SCHEDULES])? };
    let (numbers, done) = (numbers(&all), AtomicU64::new(0));
    let one = |&i: &usize| {
        if progress.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let sheet = sheet(&survey, &all[i], &numbers[i], paper);
        progress.advance("drawing", done.fetch_add(1, Ordering::Relaxed) + 1, wanted.len() as u64);
        Ok(sheet)
    };
    let (drawn, tables) = rayon::join(
        || wanted.par_iter().with_max_len(1).map(one).collect::<Result<Vec<Sheet>, Error>>(),
        || if wants_tables { tables::sheets(&survey, paper) } else { Vec::new() },
    );
    Ok(drawn?.into_iter().chain(tables).collect())
}

/// The places of the views that a name or family picks. `more` are the other names that the caller knows.
fn chosen(all: &[View], only: Option<&str>, more: &[&str]) -> Result<Vec<usize>, Error> {
    let Some(only) = only else { return Ok((0..all.len()).collect()) };
    let names: Vec<String> = all.iter().map(View::name).collect();
    let matching = |test: &dyn Fn(&str) -> bool| (0..all.len()).filter(|&i| test(&names[i])).collect::<Vec<_>>();
    let family = only.trim_end_matches('s');
    let tests: [&dyn Fn(&str) -> bool; 3] = [&|name| name == only, &|name| name.eq_ignore_ascii_case(only), &|name| {
        name.split('-').next().is_some_and(|first| first.eq_ignore_ascii_case(family))
    }];
    tests.into_iter().map(matching).find(|places| !places.is_empty()).ok_or_else(|| Error::UnknownView {
        name: only.into(),
        known: names.iter().cloned().chain(more.iter().map(|&name| name.into())).collect(),
    })
}

/// By the usual series: 0 for the site, 1 plans, 2 elevations, 3 sections and 9 pictures.
fn numbers(views: &[View]) -> Vec<String> {
    let mut counts = [0; 10];
    let number = |view: &View| {
        let series = match view {
            View::Site => 0,
            View::Plan(_) | View::Roof => 1,
            View::Elevation(_) => 2,
            View::Section(_) => 3,
            View::Axon => 9,
        };
        counts[series] += 1;
        format!("A-{series}{:02}", counts[series])
    };
    views.iter().map(number).collect()
}

fn sheet(survey: &Survey, view: &View, number: &str, paper: Paper) -> Sheet {
    let paper = paper.turned_for(survey, view);
    let (field, room) = (frame::field(paper), paper.room());
    let mut board = fitted(survey, view, room, |least| paper::standard_scale(least, survey.building.project.units));
    let (name, title, advisories) = (view.name(), survey.title(view), advisories(view, &board, room));
    let mut drawing = board.finish();

    let centre = field.centre() + DVec2::Y * CAPTION / 2.0;
    let is_plan = matches!(view, View::Plan(_) | View::Roof | View::Site);
    let frame = Frame {
        survey,
        paper,
        number,
        title: &title,
        scale: Some(drawing.scale),
        has_north: is_plan,
        notes: &board.notes,
    };
    let mut border = frame.draw();

    let middle = if drawing.bounds.is_empty() { DVec2::ZERO } else { drawing.bounds.centre() };
    let drawn = Rect::around(drawing.items.iter().map(|item| item.figure.bounds())).union(Rect::of([middle]));
    frame.caption(&mut border, centre + (drawn.min - middle) / drawing.mm(1.0) - DVec2::Y * CAPTION * 0.6);
    drawing.paste(border, centre, middle);
    let corner = middle - centre * drawing.mm(1.0);
    drawing.bounds = Rect { min: corner, max: corner + paper.size * drawing.mm(1.0) };
    Sheet { name, number: number.into(), title, drawing, advisories }
}

/// Draws a view as large as fits in `room` millimetres. `allowed` gives the next scale that may be used.
fn fitted(survey: &Survey, view: &View, room: DVec2, allowed: impl Fn(f64) -> f64) -> Board {
    let need = views::estimate(survey, view);
    let mut scale = allowed(paper::least_scale(need, room));
    let mut tries = 0..5;
    loop {
        let mut board = views::draft(survey, view, Options { scale, trim: true, ..Options::default() });
        let excess = board.bounds.size() / board.mm(1.0) - room;
        if excess.max_element() <= 0.0 || tries.next().is_none() {
            // Plans lie over one another. Their annotation is deeper on the south and west.
            let shared = rect_at(survey.built.plan().centre() - board.mm(11.0), need.0 + need.1 * board.mm(0.99));
            let both = shared.union(board.bounds);
            if matches!(view, View::Plan(_) | View::Roof)
                && shared.min.is_finite()
                && (both.size() / board.mm(1.0)).cmple(room).all()
            {
                board.bounds = both;
            }
            return board;
        }
        let subject = (board.subject.size() / board.mm(1.0)).max(DVec2::ONE);
        scale = allowed(scale * (subject / (subject - excess).max(subject / 4.0)).max_element().max(1.0) * 1.01);
    }
}

/// What is left that reads badly.
fn advisories(view: &View, board: &Board, room: DVec2) -> Vec<Finding> {
    let name = Id::new(view.name());
    let advise = |instance: &str, fault: String, hint: &str| {
        Finding::new(Code::Presentation, &name, format!("`{name}` {fault}"), hint).instance(instance)
    };
    let mut advisories = Vec::new();
    if (board.subject.size() / board.mm(1.0) / room).max_element() < 0.12 {
        advisories.push(advise(
            "empty",
            "is mostly empty".into(),
            "little of the building is in this view, or something lies far from the rest",
        ));
    }
    if board.grounds_share > 0.9 && *view != View::Site {
        let fault = format!("is {:.0}% paving and planting", board.grounds_share * 100.0);
        advisories.push(advise("paving", fault, "keep paving to what the building needs"));
    }
    if let Some(text) = board.texts().find(|text| !text.words.chars().all(|letter| text.font.has(letter))) {
        let fault = format!("has letters that show as boxes in PNG and PDF, in `{}`", text.words);
        advisories.push(advise("letters", fault, "use SVG or DXF, which take them from the viewer's fonts"));
    }
    if let count @ 1.. = board.unplaced.len() {
        let more = if count > 3 { format!(" and {} more", count - 3) } else { String::new() };
        let fault =
            format!("has no room at 1:{:.0} for {}{more}", board.scale, board.unplaced[..count.min(3)].join(", "));
        advisories.push(advise("labels", fault, "the schedules list every room, door and window"));
    }
    advisories
}
