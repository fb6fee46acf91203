//! Drawings as bytes.

mod dxf;
mod pdf;
mod png;
mod svg;

use modeller_geometry::{DVec2, dvec2};
use modeller_model::word;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Drawing, Error, Figure, Sheet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Svg,
    Png,
    Pdf,
    Dxf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// With its extension. It is safe on any system, and unlike the others in any letter case.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// 150 to the inch.
const PIXELS_A_MILLIMETRE: f64 = 150.0 / 25.4;

/// A file for each sheet, or for PDF one file of them all.
pub fn files(sheets: &[Sheet], format: Format) -> Result<Vec<File>, Error> {
    let write: fn(&Sheet) -> Vec<u8> = match format {
        Format::Svg => |sheet| sheet.drawing.svg(&sheet.title).into_bytes(),
        Format::Png => |sheet| sheet.drawing.png((Page::of(&sheet.drawing).size.x * PIXELS_A_MILLIMETRE) as u32),
        Format::Dxf => |sheet| dxf::write(&sheet.drawing),
        Format::Pdf => {
            let stem = if let [sheet] = sheets { safe(&sheet.name) } else { "sheets".into() };
            return Ok(vec![File { name: format!("{stem}.pdf"), bytes: pdf::write(sheets)? }]);
        }
    };
    let mut taken = FxHashSet::default();
    let name = |sheet: &Sheet| {
        let stems = (1..).map(|n| safe(&sheet.name) + &if n == 1 { String::new() } else { format!("-{n}") });
        let stem = { stems }.find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default();
        format!("{stem}.{}", word(&format))
    };
    let names: Vec<String> = sheets.iter().map(name).collect();
    Ok(sheets.par_iter().zip(names).map(|(sheet, name)| File { name, bytes: write(sheet) }).collect())
}

fn safe(name: &str) -> String {
    let keep = |letter: char| if letter.is_alphanumeric() || "-_.+@ ".contains(letter) { letter } else { '_' };
    name.chars().take(60).map(keep).collect()
}

/// From a drawing's metres to millimetres of paper, measured from the top left corner.
#[derive(Clone, Copy)]
struct Page {
    corner: DVec2,
    per_metre: f64,
    size: DVec2,
}

impl Page {
    fn of(drawing: &Drawing) -> Self {
        let (bounds, per_metre) = (drawing.bounds, 1.0 / drawing.mm(1.0));
        Self { corner: dvec2(bounds.min.x, bounds.max.y), per_metre, size: (bounds.size() * per_metre).max(DVec2::ONE) }
    }

    fn point(self, point: DVec2) -> DVec2 {
        (point - self.corner) * dvec2(self.per_metre, -self.per_metre)
    }

    /// The same in the precision that painters take.
    fn single(self, point: DVec2) -> [f32; 2] {
        self.point(point).as_vec2().to_array()
    }
}

/// A path's points without the repeat of the first, and whether it had one.
fn opened(path: &[DVec2]) -> (&[DVec2], bool) {
    match path {
        [first, _, _, .., last] if first.distance(*last) < 1e-6 => (&path[..path.len() - 1], true),
        _ => (path, false),
    }
}

impl Figure {
    /// The paths that make it, each with whether it closes. Text has none.
    fn paths(&self) -> Vec<(&[DVec2], bool)> {
        match self {
            Self::Lines(paths, _) => paths.iter().map(|path| opened(path)).collect(),
            Self::Fill(region, _) => region.rings().map(|ring| (ring, true)).collect(),
            Self::Text(_) => Vec::new(),
        }
    }
}
