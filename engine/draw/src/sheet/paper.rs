//! Standard sizes of paper, and standard scales.

use modeller_geometry::{DVec2, dvec2};
use modeller_model::Units;

use super::frame::{CAPTION, field};
use crate::survey::Survey;
use crate::{Side, View, views};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Paper {
    pub name: &'static str,
    /// Millimetres.
    pub size: DVec2,
}

const fn paper(name: &'static str, width: f64, height: f64) -> Paper {
    Paper { name, size: dvec2(width, height) }
}

const ISO: [Paper; 4] =
    [paper("A3", 420.0, 297.0), paper("A2", 594.0, 420.0), paper("A1", 841.0, 594.0), paper("A0", 1189.0, 841.0)];
const AMERICAN: [Paper; 4] = [
    paper("11×17", 431.8, 279.4),
    paper("18×24", 609.6, 457.2),
    paper("24×36", 914.4, 609.6),
    paper("36×48", 1219.2, 914.4),
];

/// The smallest scale, in turn, that a plan is kept to before the next size of paper is taken.
const LIMITS: [f64; 4] = [100.0, 128.0, 200.0, f64::INFINITY];

impl Paper {
    /// The smallest that takes the plans at a working scale, and the elevations at half of it.
    pub fn for_building(survey: &Survey) -> Self {
        let sizes = if survey.building.project.units == Units::Imperial { AMERICAN } else { ISO };
        let needs = [(View::Roof, 1.0), (View::Elevation(Side::South), 2.0)];
        let needs = needs.map(|(view, slack)| (views::estimate(survey, &view), slack));
        let fits = |&(paper, limit): &(Self, f64)| {
            needs.iter().all(|&(need, slack)| {
                least_scale(need, paper.room()).min(least_scale(need, paper.upright().room())) <= limit * slack
            })
        };
        sizes.into_iter().zip(LIMITS).find(fits).map_or(sizes[3], |found| found.0)
    }

    /// Stood upright if that gives a view a larger scale.
    pub fn turned_for(self, survey: &Survey, view: &View) -> Self {
        let need = views::estimate(survey, view);
        let scale = |paper: Self| standard_scale(least_scale(need, paper.room()), survey.building.project.units);
        if scale(self.upright()) < scale(self) { self.upright() } else { self }
    }

    fn upright(self) -> Self {
        Self { size: dvec2(self.size.y, self.size.x), ..self }
    }

    /// The millimetres that a view may take.
    pub fn room(self) -> DVec2 {
        field(self).size() - DVec2::Y * CAPTION
    }
}

/// The largest scale at which so many metres, and millimetres of annotation, fit in `room`.
pub(super) fn least_scale((size, annotation): (DVec2, DVec2), room: DVec2) -> f64 {
    (size * 1000.0 / (room - annotation)).max_element()
}

/// The largest scale on an architect's rule that is no larger than 1:`least`.
pub(super) fn standard_scale(least: f64, units: Units) -> f64 {
    let (first, then): (&[f64], [f64; 4]) = match units {
        Units::Metric => (&[20.0, 25.0, 50.0, 75.0, 100.0, 125.0, 150.0], [200.0, 250.0, 500.0, 1000.0]),
        Units::Imperial => (&[16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0, 192.0], [240.0, 360.0, 600.0, 1200.0]),
    };
    let decades = (0..9).flat_map(|power| then.map(|scale| scale * f64::from(10u32.pow(power))));
    first.iter().copied().chain(decades).find(|&scale| scale >= least).unwrap_or(least)
}

/// `1:100`, or `1/4" = 1'-0"`.
pub(super) fn scale_name(scale: f64, units: Units) -> String {
    match units {
        Units::Metric => format!("1:{scale}"),
        Units::Imperial if scale >= 240.0 => format!("1\" = {}'", scale / 12.0),
        Units::Imperial => {
            let thirty_seconds = (384.0 / scale).round() as u32;
            let halvings = thirty_seconds.trailing_zeros().min(5);
            format!("{}/{}\" = 1'-0\"", thirty_seconds >> halvings, 32 >> halvings)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scales_are_those_on_a_rule() {
        let name = |least, units| scale_name(standard_scale(least, units), units);
        assert_eq!([41.0, 100.0, 1001.0].map(|least| name(least, Units::Metric)), ["1:50", "1:100", "1:2000"]);
        let imperial = [41.0, 100.0, 300.0].map(|least| name(least, Units::Imperial));
        assert_eq!(imperial, ["1/4\" = 1'-0\"", "3/32\" = 1'-0\"", "1\" = 30'"]);
    }
}
