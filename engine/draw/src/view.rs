use modeller_geometry::{DVec2, DVec3, Plane, dvec3};
use modeller_language::Compass as Side;
use modeller_model::{Building, Id, Section};

use crate::paint::Projection;
use crate::survey::Survey;

/// One way of looking at a building.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    /// Of a storey, cut 1.2 m above its floor.
    Plan(Id),
    Roof,
    Site,
    /// Of the side that faces this way.
    Elevation(Side),
    /// Along any line, whether the building declares it or not.
    Section(Section),
    /// Isometric, from the south-east.
    Axon,
}

/// How a view is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// 100 for 1:100. It sizes pens, lettering and hatching.
    pub scale: f64,
    /// Whether to add names, tags, dimensions, grid and levels.
    pub annotate: bool,
    /// Whether the sun casts shadows.
    pub shade: bool,
    /// Whether a plan's paving and planting stop just outside the building, as they do on a sheet.
    pub trim: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { scale: 100.0, annotate: true, shade: true, trim: false }
    }
}

impl Options {
    /// At the scale that makes the building's plan about 200 mm across, so that its lettering
    /// can be read in a picture 1600 pixels wide.
    pub fn fitted(building: &Building) -> Self {
        Self { scale: (building.built_bounds().plan().size().max_element() * 5.0).max(20.0).ceil(), ..Self::default() }
    }
}

impl View {
    /// The views of a full set, in order. A building that declares no section gets two.
    pub fn all(building: &Building) -> Vec<Self> {
        Survey::new(building, &[]).views()
    }

    /// The stem of its file's name: `plan-ground`, `elevation-south`.
    pub fn name(&self) -> String {
        match self {
            Self::Plan(storey) => format!("plan-{storey}"),
            Self::Roof => "roof".into(),
            Self::Site => "site".into(),
            Self::Elevation(side) => format!("elevation-{}", side.name()),
            Self::Section(section) => format!("section-{}", section.id),
            Self::Axon => "axon".into(),
        }
    }

    /// For people: `Ground plan`, `South elevation`.
    pub fn title(&self, building: &Building) -> String {
        match self {
            Self::Plan(id) => match building.storey(id).map_or_else(|| spoken(id), storey_name) {
                name if name.eq_ignore_ascii_case("roof") => format!("{name} level plan"),
                name => format!("{name} plan"),
            },
            Self::Roof => "Roof plan".into(),
            Self::Site => "Site plan".into(),
            Self::Elevation(side) => format!("{} elevation", spoken(side.name())),
            Self::Section(section) => format!("Section {}", section.id),
            Self::Axon => "Axonometric".into(),
        }
    }

    /// A unit vector towards the viewer.
    pub fn towards(&self) -> DVec3 {
        match self {
            Self::Plan(_) | Self::Roof | Self::Site => DVec3::Z,
            Self::Elevation(side) => side.vector().extend(0.0),
            Self::Section(section) => (-section.line.direction().perp()).normalize_or(DVec2::NEG_Y).extend(0.0),
            Self::Axon => dvec3(1.0, -1.0, 1.0).normalize(),
        }
    }

    /// The building's directions that run right and up on the drawing.
    pub fn axes(&self) -> [DVec3; 2] {
        self.plane_through(DVec3::ZERO).axes()
    }

    /// Where a point of the building falls on the drawing.
    pub fn project(&self, point: DVec3) -> DVec2 {
        Projection::onto(self.plane_through(DVec3::ZERO)).point(point)
    }

    pub(crate) fn plane_through(&self, point: DVec3) -> Plane {
        Plane::through(point, self.towards())
    }
}

pub(crate) fn storey_name(storey: &modeller_model::Storey) -> String {
    const FLOORS: [&str; 10] =
        ["ground", "first", "second", "third", "fourth", "fifth", "lower", "upper", "main", "top"];
    match storey.name.as_str() {
        name if !name.contains(char::is_alphabetic) => format!("Level {name}"),
        name if name != storey.id.as_str() => name.into(),
        name if FLOORS.contains(&name) => spoken(name) + " floor",
        name if name.len() == 1 => format!("Level {}", spoken(name)),
        name if let Some(Ok(number)) = name.strip_prefix('l').map(str::parse::<u32>) => format!("Level {number}"),
        name => spoken(name),
    }
}

/// An id as a name: `living-room` is `Living room`.
pub(crate) fn spoken(id: &str) -> String {
    if id.eq_ignore_ascii_case("wc") {
        return "WC".into();
    }
    let stem = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered =
        stem.len() < id.len() && stem.chars().rev().take_while(|letter| letter.is_alphabetic()).count() > 2;
    let letters = stem.chars().chain(is_numbered.then_some(' ')).chain(id[stem.len()..].chars());
    let mut letters = letters.map(|letter| if matches!(letter, '-' | '_') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[test]
fn ids_are_spoken_as_names() {
    assert_eq!(["living-room", "bed2", "r12", "wc"].map(spoken), ["Living room", "Bed 2", "R12", "WC"]);
}
