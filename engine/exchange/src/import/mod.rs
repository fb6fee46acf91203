//! Writes the lines of a building file that link an IFC file.

mod grid;
mod names;

use std::path::Path;
use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3, Degrees};
use modeller_language::{Document, limits};
use modeller_model::{Axis, Grid, GridLine, GridSource, Id, Kind, Progress, Storey, rounded};
pub use names::Names;
use serde_json::{Map, Value, json};

use crate::link::{frame_of, links};
use crate::read::{Frame, Model, Setting};
use crate::{Bytes, Error, Linker};

/// Metres. Levels closer than this are steps within one storey's height.
const LOWEST_STOREY: f64 = 1.0;
/// Metres, where nothing says how high a storey is.
const USUAL_STOREY: f64 = 3.0;

/// What `import` made of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    /// A whole building file, or the lines to add to one.
    pub text: String,
    pub elements: usize,
    /// What the grid was taken from.
    pub source: GridSource,
    /// What could not be built, a sentence for each cause.
    pub notes: Vec<String>,
}

impl Linker {
    /// Reads an IFC file and describes a building that links it as `file`. With `into`, it gives only
    /// the lines that the document lacks, in the frame and on the grid of its first link.
    pub fn import(
        &mut self,
        bytes: Bytes,
        file: &str,
        into: Option<&Document>,
        progress: &dyn Progress,
    ) -> Result<Imported, Error> {
        let first = into.and_then(|document| links(document).next());
        let first_map = first.and_then(|(id, _)| self.model_of(id)?.setting.map);
        let framing = |setting: &Setting| Some(in_line(frame_of(first?.1), first_map, setting.map));
        let hash = self.hash(&bytes);
        let opened = self.open(bytes, hash, None, &framing, progress)?;
        let model = &*opened.model;
        let mut names = Names::beside(into);
        let mut lines: Vec<Value> = into.is_none().then(|| project(model, file)).into_iter().collect();
        let declared = into.map(Document::grid).filter(|grid| !grid.x.is_empty() || !grid.y.is_empty());
        let grid = declared.cloned().unwrap_or_else(|| grid::find(model));
        if declared.is_none() {
            lines.extend(Axis::BOTH.map(|axis| grid_line(axis, grid.lines(axis))));
        }
        let levels = into.map(Document::storeys).unwrap_or_default();
        let is_new =
            |storey: &Storey| levels.iter().all(|level| (level.elevation - storey.elevation).abs() >= LOWEST_STOREY);
        lines.extend(storeys(model, &mut names).into_iter().filter(is_new).map(storey_line));
        let source = first.map_or(grid.source, |(_, link)| link.source);
        let [x, y] = first.map_or_else(|| as_found(&grid), |(_, link)| [link.x.clone(), link.y.clone()]).map(positions);
        let Frame { rotation, origin } = model.frame;
        lines.push(json!({
            "t": "link", "id": names.id(&stem(file), "link"), "file": file, "hash": opened.hash,
            "rotation": number(rotation.0), "origin": origin.to_array().map(number), "source": source, "x": x, "y": y,
        }));
        Ok(Imported {
            text: lines.iter().map(|line| format!("{line}\n")).collect(),
            elements: model.pieces.iter().filter(|piece| piece.void.is_none()).count(),
            source,
            notes: model.notes.iter().map(|note| format!("In {file}, {note}.")).collect(),
        })
    }
}

/// One file's frame in the coordinates of another. They share coordinates unless both are placed on the map.
fn in_line(frame: Frame, its_map: Option<glam::DAffine3>, own_map: Option<glam::DAffine3>) -> Frame {
    let is_placed = |map: &glam::DAffine3| map.translation.truncate().length() > 1.0;
    match (its_map.filter(is_placed), own_map.filter(is_placed)) {
        (Some(its), Some(own)) if its != own => {
            let outwards = own.inverse() * its * frame.outwards();
            Frame { rotation: Degrees::of(outwards.matrix3.x_axis.truncate()), origin: outwards.translation }
                .as_written()
        }
        _ => frame,
    }
}

/// A number as a person would type it: `3`, not `3.0`.
fn number(value: f64) -> Value {
    let value = rounded(value);
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

fn stem(file: &str) -> String {
    Path::new(file).file_stem().map(|stem| stem.to_string_lossy().into()).unwrap_or_default()
}

fn project(model: &Model, file: &str) -> Value {
    /// What authoring programs leave in these fields.
    const PLACEHOLDERS: [&str; 8] = [
        "project name",
        "project number",
        "project",
        "my project",
        "default",
        "undefined",
        "projektname",
        "projektnummer",
    ];
    let is_given = |name: &&str| name.contains(char::is_alphabetic) && !PLACEHOLDERS.contains(&&*name.to_lowercase());
    let record = model.step.project();
    let given = ["LongName", "Name"].iter().filter_map(|field| record.as_ref()?.text(field)).find(is_given);
    let mut line = json!({"t": "project", "name": names::text(given.unwrap_or(&stem(file))), "format": limits::FORMAT});
    let north = (Degrees::bearing_of(model.setting.north).0 * 100.0).round() / 100.0 % 360.0;
    if north != 0.0 {
        line["north"] = number(north);
    }
    if [0.3048, 0.0254].iter().any(|unit| (model.step.metres / unit - 1.0).abs() < 1e-4) {
        line["units"] = "imperial".into();
    }
    line
}

fn grid_line(axis: Axis, lines: &[GridLine]) -> Value {
    let names: Vec<&Id> = lines.iter().map(|line| &line.name).collect();
    let bays: Vec<Value> = lines.windows(2).map(|pair| number(pair[1].at - pair[0].at)).collect();
    json!({"t": "grid", "axis": axis, "lines": names, "bays": bays, "origin": number(lines[0].at)})
}

fn as_found(grid: &Grid) -> [Vec<(Id, f64)>; 2] {
    Axis::BOTH.map(|axis| grid.lines(axis).iter().map(|line| (line.name.clone(), line.at)).collect())
}

fn positions(lines: Vec<(Id, f64)>) -> Map<String, Value> {
    lines.into_iter().map(|(name, at)| (name.to_string(), number(at))).collect()
}

fn storey_line(storey: Storey) -> Value {
    let (elevation, height) = (number(storey.elevation), number(storey.height));
    json!({"t": "storey", "id": storey.id, "name": storey.name, "elevation": elevation, "height": height})
}

/// A file's storeys, lowest first and still empty. Of several at one elevation, the empty ones are dropped.
pub fn storeys(model: &Model, names: &mut Names) -> Vec<Storey> {
    let built = model.pieces.iter().filter(|piece| piece.void.is_none() && piece.element.kind != Kind::Planting);
    let bounds = Aabb::around(built.clone().map(|piece| piece.element.bounds));
    let bounds = if bounds.is_empty() { Aabb::of([DVec3::ZERO]) } else { bounds };
    let mut is_used = vec![false; model.setting.floors.len()];
    built.filter_map(|piece| piece.floor).for_each(|floor| is_used[floor] = true);
    let all: Vec<(&str, f64, bool)> =
        model.setting.floors.iter().zip(is_used).map(|(floor, used)| (&*floor.name, floor.elevation, used)).collect();
    let mut floors: Vec<(&str, f64)> = Vec::new();
    for level in all.chunk_by(|a, b| b.1 - a.1 < 0.01) {
        let kept =
            level.iter().enumerate().filter(|(i, floor)| floor.2 || *i == 0 && level.iter().all(|other| !other.2));
        floors.extend(kept.map(|(_, floor)| (floor.0, floor.1)).filter(|floor| floor.1.abs() < limits::LENGTH / 2.0));
    }
    floors.dedup_by(|a, b| a.0 == b.0 && a.1 - b.1 < 0.01);
    floors.truncate(limits::STOREYS);
    if floors.is_empty() {
        floors.push(("Ground", bounds.min.z.clamp(-limits::LENGTH / 2.0, limits::LENGTH / 2.0)));
    }
    let to_tenth_mm = |metres: f64| (metres * 1e4).round() / 1e4;
    let storey = |&(name, elevation): &(&str, f64)| {
        let above = floors.iter().map(|floor| floor.1).chain([bounds.max.z]).find(|z| z - elevation >= LOWEST_STOREY);
        let (elevation, top) = (to_tenth_mm(elevation), to_tenth_mm(above.unwrap_or(elevation + USUAL_STOREY)));
        let height = rounded(top - elevation).min(limits::LENGTH / 2.0);
        Storey { id: names.id(name, "storey"), name: names::text(name), elevation, height, elements: Arc::new([]) }
    };
    floors.iter().map(storey).collect()
}
