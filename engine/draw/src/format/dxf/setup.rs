//! The header, tables and dictionaries that CAD programs need before they will read the entities.

use std::collections::BTreeSet;

use modeller_model::Units;

use super::tags::{Handle, Tags};
use crate::annotate::FIGURES;
use crate::text::CAP_HEIGHT;
use crate::{Dash, Drawing, Font, Layer};

pub(super) const DIMENSION_STYLE: &str = "ARCHITECTURAL";

pub(super) fn line_type(dash: Dash) -> &'static str {
    match dash {
        Dash::Solid => "Continuous",
        Dash::Dashed => "DASHED",
        Dash::Chain => "CENTER",
    }
}

pub(super) fn text_style(font: Font) -> &'static str {
    match font {
        Font::Regular => "Standard",
        Font::Bold => "BOLD",
    }
}

/// From AutoCAD's palette, where 7 is black or white to suit the background.
fn layer_colour(layer: Layer) -> u8 {
    match layer {
        Layer::Fault => 1,
        Layer::Duct | Layer::Pipe => 5,
        Layer::Poche | Layer::Grid | Layer::Overhead | Layer::Datum | Layer::Paving | Layer::Planting => 8,
        Layer::Hatch => 9,
        _ => 7,
    }
}

/// Written last, since it gives the first handle that is free.
pub(super) fn header(tags: &mut Tags, drawing: &Drawing) {
    let (units, is_metric, notation) = if drawing.units == Units::Metric { (4, 1, 2) } else { (1, 0, 4) };
    let free = tags.handle();
    // AutoCAD 2007 is the first version in UTF-8, so any name stays as it is.
    tags.tag(9, "$ACADVER")
        .tag(1, "AC1021")
        .tag(9, "$DWGCODEPAGE")
        .tag(3, "ANSI_1252")
        .tag(9, "$HANDSEED")
        .tag(5, free);
    tags.tag(9, "$INSUNITS")
        .tag(70, units)
        .tag(9, "$MEASUREMENT")
        .tag(70, is_metric)
        .tag(9, "$LUNITS")
        .tag(70, notation);
    tags.tag(9, "$EXTMIN").point(10, drawing.bounds.min).tag(9, "$EXTMAX").point(10, drawing.bounds.max);
    tags.tag(9, "$LTSCALE").length(40, drawing.mm(1.0)).tag(9, "$LWDISPLAY").tag(290, 1);
    tags.tag(9, "$DIMSTYLE").tag(2, DIMENSION_STYLE);
}

/// Every table but that of the blocks.
pub(super) fn tables(tags: &mut Tags, drawing: &Drawing, plot_style: Handle) {
    tags.table(("VPORT", "Viewport"), &[("*Active", drawing.bounds)], |tags, bounds| {
        tags.numbers(&[(10, 0.0), (20, 0.0), (11, 1.0), (21, 1.0)]).flat(12, bounds.centre());
        tags.numbers(&[(16, 0.0), (26, 0.0), (36, 1.0)]).length(40, bounds.size().y);
        tags.numbers(&[(41, 1.4), (42, 50.0), (72, 1000.0)]);
    });
    let dashes = [Dash::Solid, Dash::Dashed, Dash::Chain].map(|dash| (line_type(dash), dash));
    let dashes = [&[("ByBlock", Dash::Solid), ("ByLayer", Dash::Solid)], &dashes[..]].concat();
    tags.table(("LTYPE", "Linetype"), &dashes, |tags, dash| {
        let pattern = dash.pattern();
        tags.tag(3, "").tag(72, 65).tag(73, pattern.len()).tag(40, pattern.iter().sum::<f64>() + 0.0);
        for (length, sign) in pattern.iter().zip([1.0, -1.0].iter().cycle()) {
            tags.tag(49, length * sign).tag(74, 0);
        }
    });
    let used: BTreeSet<Layer> = drawing.items.iter().map(|item| item.layer).collect();
    let layers: Vec<_> =
        [("0", 7)].into_iter().chain(used.into_iter().map(|layer| (layer.name(), layer_colour(layer)))).collect();
    tags.table(("LAYER", "Layer"), &layers, |tags, colour| {
        tags.tag(62, colour).tag(6, line_type(Dash::Solid)).tag(370, -3).tag(390, plot_style);
    });
    let fonts = [
        (text_style(Font::Regular), "DejaVuSansCondensed.ttf"),
        (text_style(Font::Bold), "DejaVuSansCondensed-Bold.ttf"),
    ];
    tags.table(("STYLE", "TextStyle"), &fonts, |tags, file| {
        tags.numbers(&[(40, 0.0), (41, 1.0), (50, 0.0), (71, 0.0), (42, 2.5)]).tag(3, file).tag(4, "");
    });
    for (kind, rows) in [(("VIEW", "View"), &[][..]), (("UCS", "UCS"), &[]), (("APPID", "RegApp"), &[("ACAD", ())])] {
        tags.table(kind, rows, |_, ()| {});
    }
    let (places, notation) = if drawing.units == Units::Metric { (0, 2) } else { (4, 4) };
    tags.table(("DIMSTYLE", "DimStyle"), &[("Standard", ()), (DIMENSION_STYLE, ())], |tags, ()| {
        // The scale; the extension lines' gap and overshoot; lettering, ticks, and the gap between.
        tags.length(40, drawing.mm(1.0)).numbers(&[(42, 1.5), (44, 1.1)]);
        tags.numbers(&[(140, FIGURES * CAP_HEIGHT), (142, 0.65), (147, 0.75)]);
        // Figures run along their line and over it.
        tags.tag(73, 0).tag(74, 0).tag(77, 1).tag(271, places).tag(277, notation);
    });
}

pub(super) fn objects(tags: &mut Tags, plot_style: Handle) {
    let [root, groups, styles] = [(); 3].map(|()| tags.handle());
    tags.record("DICTIONARY", root, Handle::NONE).tag(100, "AcDbDictionary").tag(281, 1);
    tags.tag(3, "ACAD_GROUP").tag(350, groups).tag(3, "ACAD_PLOTSTYLENAME").tag(350, styles);
    tags.record("DICTIONARY", groups, root).tag(100, "AcDbDictionary").tag(281, 1);
    tags.record("ACDBDICTIONARYWDFLT", styles, root).tag(100, "AcDbDictionary").tag(281, 1);
    tags.tag(3, "Normal").tag(350, plot_style).tag(100, "AcDbDictionaryWithDefault").tag(340, plot_style);
    tags.record("ACDBPLACEHOLDER", plot_style, styles);
}

/// Of the two objects that are not built into the format.
pub(super) fn classes(tags: &mut Tags) {
    for (name, class) in [("ACDBDICTIONARYWDFLT", "AcDbDictionaryWithDefault"), ("ACDBPLACEHOLDER", "AcDbPlaceHolder")]
    {
        tags.tag(0, "CLASS").tag(1, name).tag(2, class).tag(3, "ObjectDBX Classes");
        tags.tag(90, 0).tag(91, 1).tag(280, 0).tag(281, 0);
    }
}
