//! Pens, colours and layers.

use modeller_model::Kind;

/// sRGB and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const PAPER: Self = Self::rgb(255, 255, 255);
    pub const INK: Self = Self::rgb(20, 22, 26);
    /// For what is secondary: grids, overhead lines, captions.
    pub const GREY: Self = Self::rgb(104, 109, 118);
    pub const FAULT: Self = Self::rgb(208, 32, 32);
    /// Cut walls, floors and roofs.
    pub const POCHE: Self = Self::rgb(84, 88, 96);
    pub(crate) const ROOM: Self = Self::rgb(249, 247, 241);
    pub(crate) const LOT: Self = Self::rgb(241, 245, 235);
    pub(crate) const GLASS: Self = Self::rgb(196, 216, 227);
    pub(crate) const SERVICES: Self = Self::rgb(36, 104, 176);
    pub(crate) const EARTH: Self = Self::rgb(233, 229, 221);
    pub(crate) const SHADOW: Self = Self([24, 34, 58, 44]);

    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// No more vivid than brick. Linked files often carry the pure colours of a screen.
    pub(crate) fn muted(self) -> Self {
        const VIVID: f64 = 95.0;
        let [red, green, blue, _] = self.0;
        let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
        let grey = low.midpoint(high);
        self.towards(Self::rgb(grey, grey, grey), (1.0 - VIVID / f64::from(high - low)).max(0.0))
    }

    /// The opaque colour that is `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |i: usize| (f64::from(self.0[i]) * (1.0 - share) + f64::from(other.0[i]) * share).round() as u8;
        Self::rgb(mix(0), mix(1), mix(2))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dash {
    Solid,
    /// What is overhead or underground.
    Dashed,
    /// Grid, level, section and boundary lines.
    Chain,
}

impl Dash {
    /// Millimetres of paper, on and off in turn. Empty for a solid line.
    pub fn pattern(self) -> &'static [f64] {
        match self {
            Self::Solid => &[],
            Self::Dashed => &[1.6, 1.0],
            Self::Chain => &[6.0, 1.0, 0.6, 1.0],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Millimetres of paper.
    pub width: f64,
    pub colour: Colour,
    pub dash: Dash,
}

impl Pen {
    pub const GROUND: Self = Self::new(0.7, Colour::INK);
    pub const CUT: Self = Self::new(0.5, Colour::INK);
    pub const PROFILE: Self = Self::new(0.35, Colour::INK);
    pub const SEEN: Self = Self::new(0.25, Colour::INK);
    pub const LIGHT: Self = Self::new(0.18, Colour::INK);
    pub const FINE: Self = Self::new(0.13, Colour::INK);
    pub const OVERHEAD: Self = Self::new(0.13, Colour::GREY).dashed(Dash::Dashed);
    pub const DATUM: Self = Self::new(0.13, Colour::rgb(140, 146, 156)).dashed(Dash::Chain);

    pub(crate) const WITNESS: Self = Self::new(0.09, Self::DATUM.colour);

    pub const fn new(width: f64, colour: Colour) -> Self {
        Self { width, colour, dash: Dash::Solid }
    }

    pub const fn dashed(self, dash: Dash) -> Self {
        Self { dash, ..self }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// One grade finer on drawings at 1:200 and smaller, where the full weight would clog.
    pub(crate) fn graded(self, scale: f64) -> Self {
        const GRADES: [f64; 6] = [0.7, 0.5, 0.35, 0.25, 0.18, 0.13];
        let finer = GRADES.into_iter().find(|&grade| scale > 150.0 && grade < self.width);
        Self { width: finer.unwrap_or(self.width), ..self }
    }
}

macro_rules! layers {
    ($($(#[$doc:meta])* $layer:ident $name:literal,)*) => {
        /// What an item is for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Layer {
            $($(#[$doc])* $layer,)*
        }

        impl Layer {
            /// In the form of the AIA layer guidelines.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$layer => $name,)*
                }
            }
        }
    };
}

layers! {
    Wall "A-WALL",
    /// The fill of everything that is cut, merged.
    Poche "A-WALL-PATT",
    Door "A-DOOR",
    Glazing "A-GLAZ",
    Floor "A-FLOR",
    Stair "A-FLOR-STRS",
    Railing "A-FLOR-HRAL",
    Overhead "A-FLOR-OVHD",
    Ceiling "A-CLNG",
    Roof "A-ROOF",
    Room "A-AREA",
    RoomLabel "A-AREA-IDEN",
    Furniture "A-FURN",
    Equipment "A-EQPM",
    Column "S-COLS",
    Beam "S-BEAM",
    Foundation "S-FNDN",
    Grid "S-GRID",
    GridLabel "S-GRID-IDEN",
    Duct "M-HVAC-DUCT",
    Pipe "P-PIPE",
    Paving "L-SITE",
    Planting "L-PLNT",
    Boundary "C-PROP",
    Ground "C-TOPO",
    Hatch "A-ELEV-PATT",
    Shadow "A-ELEV-SHAD",
    Dimension "A-ANNO-DIMS",
    Tag "A-ANNO-IDEN",
    Symbol "A-ANNO-SYMB",
    /// Section and level lines.
    Datum "A-ANNO-REFR",
    Fault "A-ANNO-REDL",
    /// For marks that a caller adds.
    Note "A-ANNO-NOTE",
    Schedule "A-ANNO-SCHD",
    Title "A-ANNO-TTLB",
}

impl Layer {
    pub(crate) fn of(kind: Kind) -> Self {
        match kind {
            Kind::Wall | Kind::Opening => Self::Wall,
            Kind::CurtainWall | Kind::Window => Self::Glazing,
            Kind::Slab => Self::Floor,
            Kind::Roof => Self::Roof,
            Kind::Ceiling => Self::Ceiling,
            Kind::Foundation => Self::Foundation,
            Kind::Room => Self::Room,
            Kind::Door => Self::Door,
            Kind::Stair | Kind::Ramp => Self::Stair,
            Kind::Railing => Self::Railing,
            Kind::Column => Self::Column,
            Kind::Beam | Kind::Member => Self::Beam,
            Kind::Box | Kind::Furniture => Self::Furniture,
            Kind::Duct => Self::Duct,
            Kind::Pipe => Self::Pipe,
            Kind::Paving => Self::Paving,
            Kind::Planting => Self::Planting,
            Kind::Marker | Kind::Other => Self::Equipment,
        }
    }
}
