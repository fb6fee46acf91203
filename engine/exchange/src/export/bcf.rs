//! Findings as BCF 2.1: a zip with a topic and a viewpoint for each.

use std::io::{Cursor, Write};

use glam::DAffine3;
use modeller_geometry::{Aabb, DVec3, dvec3};
use modeller_model::{Building, Element, Finding, rounded};
use rustc_hash::{FxHashMap, FxHashSet};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::{fingerprint, global_id};
use crate::Linker;

const PROLOGUE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
/// BCF requires a date. A fixed one lets equal buildings give equal bytes.
const DATE: &str = "1980-01-01T00:00:00Z";

impl Linker {
    /// One topic for each finding. A topic keeps its id from one export to the next, and selects its
    /// elements by the GlobalIds that they have in the linked and the exported IFC files.
    pub fn export_bcf(&self, building: &Building, findings: &[Finding]) -> Vec<u8> {
        let elements: FxHashMap<&str, &Element> = building.elements().map(|e| (e.id.as_str(), &**e)).collect();
        let version = r#"<Version VersionId="2.1"><DetailedVersion>2.1</DetailedVersion></Version>"#;
        let mut files = vec![("bcf.version".to_string(), version.to_string())];
        let mut seen = FxHashSet::default();
        for finding in findings {
            let identity = format!("{:?} {:?} {:?} {}", finding.code, finding.ids, finding.field, finding.instance);
            let mut names = (0..).map(|repeat| format!("{identity} {repeat}"));
            let identity = names.find(|name| seen.insert(name.clone())).unwrap_or_default();
            let [topic, view] =
                ["topic", "view"].map(|part| uuid(fingerprint(building, &format!("{part} {identity}"))));
            let named: Vec<&Element> = finding.ids.iter().filter_map(|id| elements.get(id.as_str()).copied()).collect();
            let viewpoint = viewpoint(building, finding, &named, &view, self.world().outwards());
            files.push((
                format!("{topic}/markup.bcf"),
                markup(finding, &named, &topic, viewpoint.is_some().then_some(&view)),
            ));
            files.extend(viewpoint.map(|viewpoint| (format!("{topic}/viewpoint.bcfv"), viewpoint)));
        }
        zipped(&files).expect("a zip of distinct names can be written to memory")
    }
}

fn zipped(files: &[(String, String)]) -> zip::result::ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in files {
        zip.start_file(name, options.last_modified_time(DateTime::default()))?;
        zip.write_all(format!("{PROLOGUE}\n{xml}\n").as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn uuid(bits: u128) -> String {
    let hex = format!("{bits:032x}");
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]).join("-")
}

/// XML 1.0 cannot hold control characters, even escaped.
fn escaped(text: &str) -> String {
    let is_legal = |c: &char| *c == '\n' || !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.chars().filter(is_legal).collect::<String>()).into_owned()
}

fn markup(finding: &Finding, named: &[&Element], topic: &str, view: Option<&String>) -> String {
    let code = finding.code.name();
    let subjects: Vec<&str> =
        named.iter().take(2).map(|element| element.name.as_deref().unwrap_or(&element.id)).collect();
    let title =
        escaped(&if subjects.is_empty() { code.clone() } else { format!("{code}: {}", subjects.join(" and ")) });
    let (kind, priority) = if finding.is_blocking() { ("Error", "High") } else { ("Warning", "Normal") };
    let description = escaped(&format!("{}\n{}", finding.message, finding.hint));
    let viewpoints =
        view.map(|view| format!(r#"<Viewpoints Guid="{view}"><Viewpoint>viewpoint.bcfv</Viewpoint></Viewpoints>"#));
    format!(
        "<Markup><Topic Guid=\"{topic}\" TopicType=\"{kind}\" TopicStatus=\"Open\"><Title>{title}</Title>\
         <Priority>{priority}</Priority><Labels>{code}</Labels><CreationDate>{DATE}</CreationDate>\
         <CreationAuthor>modeller</CreationAuthor><Description>{description}</Description></Topic>{}</Markup>",
        viewpoints.unwrap_or_default()
    )
}

/// A camera above and to the south-east of the fault. `None` for a finding that has no place.
fn viewpoint(
    building: &Building,
    finding: &Finding,
    named: &[&Element],
    view: &str,
    outwards: DAffine3,
) -> Option<String> {
    let size = |bounds: &Aabb| bounds.size().length();
    let smallest = named.iter().map(|element| element.bounds).min_by(|a, b| size(a).total_cmp(&size(b)));
    let target = finding.at.or(smallest.map(Aabb::centre))?;
    let distance = smallest.map_or(4.0, |bounds| (1.5 * size(&bounds)).clamp(2.0, 12.0));
    let looking = dvec3(-1.0, 1.0, -0.7).normalize();
    let vector = |tag: &str, value: DVec3| {
        let DVec3 { x, y, z } = value.map(rounded);
        format!("<{tag}><X>{x}</X><Y>{y}</Y><Z>{z}</Z></{tag}>")
    };
    let eye = vector("CameraViewPoint", outwards.transform_point3(target - looking * distance));
    let direction = vector("CameraDirection", outwards.transform_vector3(looking));
    let up = vector("CameraUpVector", outwards.transform_vector3(DVec3::Z.reject_from(looking).normalize()));
    let component = |element: &&Element| format!(r#"<Component IfcGuid="{}"/>"#, global_id(building, element));
    let components: String = named.iter().map(component).collect();
    let selection = if named.is_empty() { String::new() } else { format!("<Selection>{components}</Selection>") };
    Some(format!(
        "<VisualizationInfo Guid=\"{view}\"><Components>{selection}<Visibility DefaultVisibility=\"true\"/></Components>\
         <PerspectiveCamera>{eye}{direction}{up}<FieldOfView>60</FieldOfView></PerspectiveCamera></VisualizationInfo>"
    ))
}
