//! The bands that the proposer suggests.

use modeller_geometry::DVec3;
use modeller_language::{Document, Entity};
use modeller_model::Band;
use serde_json::Value;

use super::{Asking, Work, object, set};

impl Work<'_> {
    /// Where a band that is not in the file yet would start and end.
    pub fn ends_of_band(self, band: &Value) -> Option<[DVec3; 2]> {
        let is_setting = |name: &str| matches!(name, "grid" | "storey" | "film");
        let setting = self.document.entries().iter().filter(|entry| is_setting(entry.entity.name()));
        let lines: String = setting.map(|entry| format!("{}\n", self.document.line_text(entry.line))).collect();
        let document = Document::parse(format!("{lines}{band}"));
        let entry = document.entries().last()?;
        let Entity::Band(band) = &*entry.entity else { return None };
        let centre =
            band.centre.on(document.lines()).extend(document.storeys()[*entry.storeys.first()?].elevation + band.z);
        let (id, storey) = Default::default();
        let band = Band { id, storey, centre, direction: band.direction.bearing(), length: band.length, hold: 0.0 };
        Some([band.start(), band.end()])
    }

    pub fn add_band(self, band: &Value) -> Asking {
        let mut band = object(band.clone());
        set(&mut band, "id", self.fresh_id("band", &[]).as_str());
        Ok(self.add(band))
    }
}
