//! Pictures for a model to look at: no border or title block, and lettering that is large for the image.

use modeller_geometry::{DVec2, Rect, dvec2};
use modeller_model::{Building, Finding};
use rayon::prelude::*;

use super::frame::{listed, on_paper, scale_bar, warning};
use super::{advisories, chosen, fitted};
use crate::annotate::Note;
use crate::annotate::marks::north_arrow;
use crate::survey::Survey;
use crate::{Colour, Drawing, Error, Font, Layer, Pen, Text, View};

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// The view's name, or `review` for all of them together.
    pub name: String,
    /// What it shows, in words.
    pub label: String,
    pub png: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub pictures: Vec<Picture>,
    /// What reads badly in them.
    pub advisories: Vec<Finding>,
    /// The names of the views that there was no room for. Each can be asked for by name.
    pub left_out: Vec<String>,
}

/// Millimetres that a view may take: alone, and together with others as a plan or anything else.
const ALONE: DVec2 = dvec2(270.0, 230.0);
const PLAN: DVec2 = dvec2(212.0, 190.0);
const OTHER: DVec2 = dvec2(140.0, 115.0);
const WIDTH: f64 = 440.0;
const MARGIN: f64 = 3.0;

/// Labelled views of a building, or `only` those of one name or family: a picture each if `split`,
/// else all in one.
pub fn review(building: &Building, findings: &[Finding], only: Option<&str>, split: bool) -> Result<Review, Error> {
    let survey = Survey::new(building, findings);
    let all = survey.views();
    let wanted: Vec<&View> = chosen(&all, only, &[])?.into_iter().map(|i| &all[i]).collect();
    let split = split || wanted.len() == 1;
    let (shown, left_out) = select(&wanted, building, only.is_some(), split);
    let panel = |view: &&View| {
        let room = match view {
            _ if split => ALONE,
            View::Plan(_) => PLAN,
            _ => OTHER,
        };
        panel(&survey, view, room)
    };
    let (panels, advisories): (Vec<Drawing>, Vec<Vec<Finding>>) = shown.par_iter().map(panel).unzip();
    let pictures = if split {
        let picture = |(panel, view): (Drawing, &&View)| {
            let page = page(&survey, vec![panel]);
            let png = page.png((page.bounds.size().x * 6.5).max(1400.0) as u32);
            Picture { name: view.name(), label: survey.title(view), png }
        };
        panels.into_par_iter().zip(&shown).map(picture).collect()
    } else {
        let label = shown.iter().map(|view| survey.title(view)).collect::<Vec<_>>().join("; ");
        vec![Picture { name: "review".into(), label, png: page(&survey, panels).png(2400) }]
    };
    Ok(Review { pictures, advisories: advisories.concat(), left_out })
}

/// Keeps the first plans and the last, and the first sections, up to what one reply can carry.
fn select<'a>(views: &[&'a View], building: &Building, is_named: bool, split: bool) -> (Vec<&'a View>, Vec<String>) {
    let (most_plans, most_sections) = match (split, is_named) {
        (true, true) => (24, 24),
        (true, false) => (8, 4),
        (false, _) => (4, 2),
    };
    let plans = views.iter().filter(|view| matches!(view, View::Plan(_))).count();
    let (mut plan, mut section) = (0, 0);
    let (mut shown, left_out): (Vec<&View>, Vec<&View>) = views.iter().partition(|view| match view {
        View::Plan(_) => {
            plan += 1;
            plan < most_plans || plan == plans
        }
        View::Section(_) => {
            section += 1;
            section <= most_sections
        }
        View::Site => is_named || building.site.is_some(),
        _ => true,
    });
    shown.sort_by_key(|view| matches!(view, View::Site | View::Roof));
    (shown, left_out.into_iter().map(View::name).collect())
}

/// One view in millimetres, under its label.
fn panel(survey: &Survey, view: &View, room: DVec2) -> (Drawing, Vec<Finding>) {
    let mut board = fitted(survey, view, room, |least| (least * 1.03).max(20.0).ceil());
    let (advisories, drawing) = (advisories(view, &board, room), board.finish());
    let (mut panel, scale, size) = (on_paper(drawing.units), drawing.scale, drawing.bounds.size() / drawing.mm(1.0));
    let (width, top_left) = (size.x.max(OTHER.x), dvec2(drawing.bounds.min.x, drawing.bounds.max.y));
    panel.paste(drawing, top_left, dvec2((width - size.x) / 2.0, -5.0));
    let has_north = matches!(view, View::Plan(_) | View::Roof | View::Site);
    let bar = width - if has_north { 62.0 } else { 46.0 };
    panel.text(Layer::Title, Text::new(&Font::Bold.shortened(&survey.title(view), (bar - 4.0) / 4.6), 4.6).bold());
    scale_bar(&mut panel, dvec2(bar, 0.0), scale);
    if has_north {
        north_arrow(&mut panel, dvec2(width - 8.5, 3.0), survey.building.project.north);
    }
    let keyed =
        board.notes.iter().filter_map(|note| if let Note::Key(words) = note { Some(words.as_str()) } else { None });
    footnote(&mut panel, &keyed.collect::<Vec<_>>().join("; "), width, Colour::INK);
    panel.bounds = panel.bounds.union(Rect::of([DVec2::Y * 11.0, DVec2::X * width]));
    (panel, advisories)
}

/// Adds a few lines of words under everything else.
fn footnote(drawing: &mut Drawing, words: &str, width: f64, colour: Colour) {
    const SIZE: f64 = 2.8;
    let left = drawing.bounds.min.x;
    for line in Font::Regular.wrapped(words, width / SIZE).iter().take(4) {
        let text = Text::new(&Font::Regular.shortened(line, width / SIZE), SIZE).coloured(colour);
        drawing.text(Layer::Title, text.starting(dvec2(left, drawing.bounds.min.y - SIZE * 1.3)));
    }
}

/// Sets panels in rows, over the list of faults.
fn page(survey: &Survey, panels: Vec<Drawing>) -> Drawing {
    let (mut page, mut corner) = (on_paper(survey.building.project.units), DVec2::ZERO);
    for panel in panels {
        let bounds = panel.bounds;
        if corner.x > 0.0 && corner.x + bounds.size().x > WIDTH {
            corner = dvec2(0.0, page.bounds.min.y - 2.0 * MARGIN);
            page.line(
                Layer::Title,
                [corner + DVec2::Y * MARGIN, corner + dvec2(WIDTH, MARGIN)],
                Pen::FINE.coloured(Colour::GREY),
            );
        }
        page.paste(panel, dvec2(bounds.min.x, bounds.max.y), corner);
        page.bounds = page.bounds.union(Rect::of([corner, corner + dvec2(bounds.size().x, -bounds.size().y)]));
        corner.x += bounds.size().x + 2.0 * MARGIN;
    }
    if let Some(warning) = warning(survey) {
        let (width, at) = (page.bounds.size().x, page.bounds.min - DVec2::Y * 6.0);
        page.text(Layer::Title, Text::new(&warning, 4.6).bold().coloured(Colour::FAULT).starting(at));
        for ((finding, _), number) in survey.faults.iter().zip(1..=8) {
            footnote(&mut page, &listed(number, finding), width, Colour::FAULT);
        }
    }
    page.bounds = page.bounds.grown(MARGIN);
    page
}
