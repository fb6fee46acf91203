//! Buildings go in as text, and what a reader would notice on the sheets is checked.

mod conventions;
mod formats;
mod hidden_lines;
mod schedules;
mod sheets;

use std::collections::BTreeSet;

use modeller_draw::{Drawing, Figure, Layer, Options, Pen, View, draw};
use modeller_geometry::Segment;
use modeller_model::Building;

const COTTAGE: &str = concat!(
    "\n",
    include_str!("../../../../tests/fixtures/two-rooms.ndjson"),
    r#"{"t":"door","id":"front","room":"living","side":"south"}
{"t":"door","id":"inner","between":["living","bed"],"into":"bed"}
{"t":"window","id":"east","room":"bed","side":"east","width":1.8}
{"t":"window","id":"north","room":"living","side":"north","width":1.8}
"#
);

const TWO_STOREYS: &str = concat!(
    "\n",
    include_str!("../../../../tests/fixtures/two-storeys.ndjson"),
    r#"{"t":"stair","id":"stair","room":"hall","side":"east","up":"north"}
{"t":"door","id":"front","room":"hall","side":"south","at":"B+1"}
{"t":"door","id":"to-living","between":["hall","living"],"into":"living"}
{"t":"door","id":"to-bed","between":["landing","bed"],"into":"bed"}
{"t":"window","id":"living-window","room":"living","side":"south","width":1.8}
{"t":"window","id":"bed-window","room":"bed","side":"north","width":1.8}
{"t":"roof","id":"top","on":"house","form":"gable","pitch":35}
{"t":"section","id":"across","from":"A-1/1+3","to":"C+1/1+3"}
"#
);

fn built(text: &str) -> Building {
    let building = modeller_compile::compile(text);
    assert_eq!(building.findings, []);
    building
}

fn view(building: &Building, name: &str) -> Drawing {
    let view = View::all(building).into_iter().find(|view| view.name() == name).expect("the building has this view");
    draw(building, &[], &view, Options { scale: 50.0, ..Options::default() })
}

fn shown(drawing: &Drawing) -> BTreeSet<&str> {
    drawing.elements().map(|id| id.as_str()).collect()
}

fn words(drawing: &Drawing) -> Vec<&str> {
    drawing.texts().map(|text| text.words.as_str()).collect()
}

fn lines(drawing: &Drawing) -> impl Iterator<Item = (Layer, Pen, Segment)> {
    drawing.items.iter().flat_map(|item| {
        let Figure::Lines(paths, pen) = &item.figure else { return Vec::new() };
        paths
            .iter()
            .flat_map(|path| path.windows(2))
            .map(|ends| (item.layer, *pen, Segment::new(ends[0], ends[1])))
            .collect()
    })
}
