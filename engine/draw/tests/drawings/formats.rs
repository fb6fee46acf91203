use dxf::entities::EntityType;
use modeller_draw::{File, Format, files, sheets};

use crate::*;

const NAME: &str = r#"=A1 <b>&"Küche" %%d"#;

fn plan(format: Format) -> File {
    let named = format!(r#""id":"living","name":{},"#, serde_json::json!(format!("{NAME}\u{7}")));
    let building = built(&COTTAGE.replace(r#""id":"living","#, &named));
    files(&sheets(&building, &[], Some("plan"), &()).unwrap(), format).unwrap().remove(0)
}

#[test]
fn equal_buildings_give_equal_bytes() {
    for format in [Format::Svg, Format::Png, Format::Pdf, Format::Dxf] {
        assert!(plan(format) == plan(format), "{format:?}");
    }
}

#[test]
fn svg_keeps_names_as_text_and_carries_ids() {
    let svg = String::from_utf8(plan(Format::Svg).bytes).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains('\u{7}'));
    assert!(svg.contains(r#"data-id="front""#) && svg.contains(r#"width="420mm""#));
}

#[test]
fn png_is_a3_at_150_to_the_inch_with_ink_on_it() {
    let picture = image::load_from_memory(&plan(Format::Png).bytes).unwrap().into_luma8();
    assert_eq!(picture.dimensions(), (2480, 1754));
    assert!(picture.pixels().filter(|pixel| pixel[0] < 100).count() > 50_000);
}

#[test]
fn pdf_embeds_its_font_with_a_map_for_searching() {
    let pdf = String::from_utf8_lossy(&plan(Format::Pdf).bytes).into_owned();
    assert!(pdf.starts_with("%PDF") && pdf.contains("/FontFile2") && pdf.contains("/ToUnicode"));
}

#[test]
fn dxf_is_in_millimetres_with_dimensions_that_measure() {
    let file = dxf::Drawing::load(&mut &plan(Format::Dxf).bytes[..]).unwrap();
    assert_eq!(file.header.default_drawing_units, dxf::enums::Units::Millimeters);
    let widths: Vec<f64> = file
        .entities()
        .filter_map(|entity| match &entity.specific {
            EntityType::RotatedDimension(dimension) => {
                Some(dimension.definition_point_3.x - dimension.definition_point_2.x)
            }
            _ => None,
        })
        .collect();
    assert!([4200.0, 3600.0, 8100.0].iter().all(|width| widths.contains(width)), "{widths:?}");
    let says = |words: &str| {
        file.entities().any(|e| matches!(&e.specific, EntityType::Text(text) if text.value.contains(words)))
    };
    assert!(says("Küche") && says("%%%%%%d"));
    assert!(
        ["A-WALL", "A-DOOR", "A-GLAZ"].iter().all(|layer| file.entities().any(|entity| entity.common.layer == *layer))
    );
}

#[test]
fn file_names_are_safe_and_distinct() {
    let sheet = sheets(&built(COTTAGE), &[], Some("plan"), &()).unwrap().remove(0);
    let named =
        ["plan-../x", "plan-..:x", "plan-..?X"].map(|name| modeller_draw::Sheet { name: name.into(), ..sheet.clone() });
    let names: Vec<String> = files(&named, Format::Svg).unwrap().into_iter().map(|file| file.name).collect();
    assert_eq!(names, ["plan-.._x.svg", "plan-.._x-2.svg", "plan-.._X-3.svg"]);
}

#[test]
fn dxf_uses_each_handle_once_and_every_owner_exists() {
    let text = String::from_utf8(plan(Format::Dxf).bytes).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let values = |codes: &[&str]| -> Vec<u32> {
        let tags = lines.chunks(2).filter(|tag| codes.contains(&tag[0].trim()));
        tags.map(|tag| u32::from_str_radix(tag[1], 16).unwrap()).collect()
    };
    // The first is the header's, which says where free handles start.
    let handles = values(&["5", "105"]);
    let used: BTreeSet<u32> = handles[1..].iter().copied().collect();
    assert!(used.len() == handles.len() - 1 && used.last() < handles.first());
    assert!(values(&["330", "340", "350", "390"]).iter().all(|handle| *handle == 0 || used.contains(handle)));
}
