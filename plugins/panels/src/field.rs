//! An editor for any field of any entity, made from the language's description of it.

use egui::{ComboBox, Id, RichText, Ui};
use itertools::Itertools;
use modeller_editor::desk::Desk;
use modeller_language::{Compass, Document, FieldSpec, format_length, written_length};
use modeller_model::{Material, Units, metres};
use modeller_viewport::edits::{Work, typed_length};
use modeller_viewport::input::is_held;
use modeller_viewport::theme::colours;
use serde_json::Value;

use crate::widgets::{focus, text_field};

/// Offered for a room's `use`, which may also be anything else.
const USES: &[&str] =
    &["living", "kitchen", "dining", "bedroom", "bathroom", "hall", "corridor", "office", "store", "garage"];

/// A text field that says what was typed once it is left, unless that is what it showed.
pub fn typed(ui: &mut Ui, id: Id, shown: &str, hint: &str, width: f32) -> Option<String> {
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| shown.to_owned());
    let response = ui.add(text_field(&mut text, id, hint).desired_width(width));
    if response.gained_focus() {
        focus(ui, id, text.chars().count());
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (response.lost_focus() && text != shown && !is_held(ui, Desk::Cancel)).then_some(text)
}

/// A length with its unit, as it may be typed again.
pub fn length(value: f64, units: Units) -> String {
    if units == Units::Metric { metres(value) } else { format_length(value, units) }
}

pub struct Field<'a> {
    pub spec: &'a FieldSpec,
    /// `None` where the line leaves it out.
    pub value: Option<&'a Value>,
    pub work: Work<'a>,
}

impl Field<'_> {
    /// The new value if it was changed, which is null for the default.
    pub fn show(&self, ui: &mut Ui, id: Id, width: f32) -> Option<Result<Value, String>> {
        let default = self.spec.default.as_ref().map(|default| self.written(default, true));
        let default = default.or_else(|| self.stated_default()).unwrap_or_default();
        let shown = self.value.map(|value| self.written(value, true)).unwrap_or_default();
        if self.spec.form == "true|false" {
            let mut is_set = self.value.or(self.spec.default.as_ref()).and_then(Value::as_bool).unwrap_or_default();
            return ui.checkbox(&mut is_set, "").changed().then(|| Ok(is_set.into()));
        }
        let words = self.words(self.work.document);
        if words.is_empty() || !(shown.is_empty() || words.contains(&shown)) {
            return typed(ui, id, &shown, &default, width).map(|text| self.read(text.trim()));
        }
        let chosen = if shown.is_empty() {
            RichText::new(if default.is_empty() { "default" } else { &default }).color(colours(ui).weak)
        } else {
            RichText::new(&shown)
        };
        let combo = ComboBox::from_id_salt(id).width(width).truncate().icon(caret).selected_text(chosen);
        let picked = combo.show_ui(ui, |ui| {
            words.into_iter().filter(|word| ui.selectable_label(*word == shown, word).clicked()).last()
        });
        picked.inner.flatten().map(|word| Ok(word.into()))
    }

    /// What the field's description says that leaving it out means.
    fn stated_default(&self) -> Option<String> {
        let (_, stated) = self.spec.about.split_once("y default ")?;
        Some(stated.trim_end_matches('.').replace('`', ""))
    }

    /// What there is to choose from, where that is a short list.
    fn words(&self, document: &Document) -> Vec<String> {
        const MOST: usize = 60;
        let form = self.spec.form.as_str();
        let of_kind = |kinds: &str| {
            let is_wanted = |name: &str| kinds.split(' ').any(|kind| kind == name);
            let here = self.work.entries().chain(document.entries().iter().filter(|entry| entry.storeys.is_empty()));
            here.filter(|entry| is_wanted(entry.entity.name()))
                .take(MOST + 1)
                .map(|entry| entry.id.to_string())
                .collect_vec()
        };
        let words = match (self.spec.name, form) {
            _ if !self.spec.words.is_empty() && !form.starts_with(['[', '{']) => {
                self.spec.words.iter().map(ToString::to_string).collect()
            }
            (_, "compass") => Compass::ALL.iter().map(|way| way.name().to_owned()).collect(),
            (_, "material") => Material::catalogue()
                .iter()
                .map(|material| material.name.to_string())
                .chain(of_kind("material"))
                .collect(),
            ("use", _) => USES.iter().map(ToString::to_string).collect(),
            ("into", _) => of_kind("room").into_iter().chain(["outside".into()]).collect(),
            _ if form.ends_with(" id") => of_kind(form),
            _ => Vec::new(),
        };
        if words.len() > MOST { Vec::new() } else { words }
    }

    fn takes_lengths(&self) -> bool {
        self.spec.form.contains("length") || self.spec.form.contains("position")
    }

    fn written(&self, value: &Value, is_whole: bool) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Number(number) if self.takes_lengths() => {
                length(number.as_f64().unwrap_or_default(), self.work.units())
            }
            Value::Array(items) if !items.iter().any(Value::is_object) => {
                let items = items.iter().map(|item| self.written(item, false)).join(", ");
                if is_whole { items } else { format!("[{items}]") }
            }
            other => other.to_string(),
        }
    }

    fn read(&self, text: &str) -> Result<Value, String> {
        let form = self.spec.form.as_str();
        let (is_list, parts) = (form.starts_with('['), parts(text));
        match &parts[..] {
            _ if text.is_empty() => Ok(Value::Null),
            _ if form == "text" => Ok(text.into()),
            _ if text.contains('{') => serde_json::from_str(text).map_err(|error| format!("That is not JSON: {error}")),
            [only] if !is_list => self.read_part(only),
            _ => parts.iter().map(|part| self.read_part(part)).collect(),
        }
    }

    fn read_part(&self, text: &str) -> Result<Value, String> {
        let (form, units) = (&self.spec.form, self.work.units());
        let is_name = ["id", "name", "storeys"]
            .iter()
            .any(|word| form.split(|c: char| !c.is_alphabetic()).any(|own| own == *word))
            || (form.contains("position") || form.contains("grid")) && self.work.document.grid().find(text).is_some();
        if let Some(inner) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return parts(inner).iter().map(|part| self.read_part(part)).collect();
        }
        match typed_length(text, units) {
            _ if is_name => Ok(text.into()),
            Ok(value) if self.takes_lengths() => Ok(written_length(value, units)),
            Err(reason) if form.contains("length") => Err(reason),
            _ => Ok(text.parse().map_or_else(|_| text.into(), Value::Number)),
        }
    }
}

/// Splits at the commas that are outside brackets.
fn parts(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_outer_comma = |letter| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        letter == ',' && depth == 0
    };
    text.split(is_outer_comma).map(str::trim).collect()
}

pub fn caret(ui: &Ui, rect: egui::Rect, _: &egui::style::WidgetVisuals, _: bool) {
    let glyph = modeller_viewport::theme::icon("caret-down");
    ui.painter().text(
        rect.center(),
        egui::Align2::CENTER_CENTER,
        glyph,
        egui::FontId::proportional(11.0),
        colours(ui).weak,
    );
}

#[cfg(test)]
mod tests {
    use modeller_language::EntitySpec;
    use modeller_model::Building;
    use serde_json::json;

    use super::*;

    #[test]
    fn what_a_field_shows_reads_back_as_the_same_value() {
        let (document, building) =
            (Document::parse(r#"{"t":"grid","axis":"y","lines":["1","2"],"bays":[6]}"#), Building::default());
        let work = Work { document: &document, building: &building, storey: None };
        for (kind, name, value) in [
            ("door", "width", json!(0.85)),
            ("door", "at", json!(["2", 2, "40%", "B+1.2"])),
            ("door", "between", json!(["1", "hall"])),
            ("room", "name", json!("Bed, north")),
            ("room", "ring", json!(["A/1", [4.2, 6], "B/2"])),
            ("room", "holes", json!([{"rect": ["A/1", "B/2"]}])),
            ("column", "at", json!([4.2, 6])),
            ("column", "size", json!([0.3, 0.4])),
            ("roof", "pitch", json!(35)),
            ("roof", "pitch", json!("5:12")),
        ] {
            let field = Field { spec: EntitySpec::named(kind).unwrap().field(name).unwrap(), value: None, work };
            assert_eq!(field.read(&field.written(&value, true)), Ok(value), "{kind} {name}");
        }
    }
}
