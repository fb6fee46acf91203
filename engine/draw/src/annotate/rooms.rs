//! Labels inside rooms.

use std::sync::LazyLock;

use modeller_geometry::{DVec2, Polygon, Rect, dvec2};
use modeller_language::{format_area, format_length};
use modeller_model::Element;

use super::{Board, FIGURES, Hold, NAME, Note, SMALL};
use crate::flat::{rect_at, stretch_inside};
use crate::survey::room_name;
use crate::{Colour, Figure, Font, Layer, Text};

/// Places to try in the square from -1 to 1, nearest the middle first.
static PLACES: LazyLock<Vec<DVec2>> = LazyLock::new(|| {
    let steps = || (-7..=7).map(|i| f64::from(i) / 7.0);
    let mut places: Vec<DVec2> = steps().flat_map(|x| steps().map(move |y| dvec2(x, y))).collect();
    places.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    places
});

/// Lines of lettering, one under another.
struct Block {
    lines: Vec<Text>,
    along: DVec2,
}

/// From one baseline to the next, in ems.
const LEADING: f64 = 1.22;

impl Block {
    fn height(&self) -> f64 {
        self.lines.iter().map(|line| line.size * LEADING).sum()
    }

    fn size(&self) -> DVec2 {
        self.along.rotate(dvec2(self.lines.iter().map(Text::width).fold(0.0, f64::max), self.height())).abs()
    }

    fn write(self, board: &mut Board, room: &Element, centre: DVec2) {
        board.reserve(rect_at(centre, self.size()));
        let mut top = self.height() / 2.0;
        for line in self.lines {
            let middle = centre + self.along.perp() * (top - line.size * (LEADING / 2.0 - 0.05));
            top -= line.size * LEADING;
            board.add(Layer::RoomLabel, Some(&room.id), Figure::Text(line.running(self.along).centred(middle)));
        }
    }
}

/// A room's name on lines no wider than `width` millimetres, where its words allow.
fn name_lines(board: &Board, name: &str, size: f64, width: f64) -> Vec<Text> {
    Font::Bold.wrapped(name, width / size).iter().map(|line| board.lettering(line, size).bold()).collect()
}

/// Labels a room on a plan with as much as fits: its name and area, then its number and size. One
/// with no room for a name gets its number, and a line in the margin.
pub(crate) fn label_plan(board: &mut Board, room: &Element, number: &str) {
    let Some((detail, outline)) = room.room().and_then(|detail| Some((detail, detail.outline.largest()?))) else {
        return;
    };
    let (name, area, size) =
        (room_name(room), format_area(detail.outline.area(), board.units), outline.bounds().size());
    let is_rectangle = (detail.outline.area() - size.x * size.y).abs() < 1e-3;
    let sides = [size.x, size.y].map(|side| format_length(side, board.units)).join(" × ");
    let small = |words: &str| board.lettering(words, SMALL).coloured(Colour::GREY);
    let block = |size: f64, width: f64, more: &[Text], along: DVec2| Block {
        lines: [&name_lines(board, &name, size, width), more].concat(),
        along,
    };
    let (full, brief) = (board.lettering(&area, FIGURES), board.lettering(&area, SMALL));
    let mut blocks = Vec::new();
    if is_rectangle {
        blocks.push(block(NAME, 40.0, &[full.clone(), small(&format!("{number} · {sides}"))], DVec2::X));
    }
    blocks.push(block(NAME, 26.0, &[full, small(number)], DVec2::X));
    blocks.push(block(FIGURES, 18.0, &[brief.clone(), small(number)], DVec2::X));
    let brief = [brief];
    blocks.extend(
        [(14.0, DVec2::X), (30.0, DVec2::X), (30.0, DVec2::Y)].map(|(width, along)| block(SMALL, width, &brief, along)),
    );
    let keys = [DVec2::X, DVec2::Y].map(|along| Block { lines: vec![board.lettering(number, 1.8)], along });
    if !place(board, room, outline, blocks) {
        match place(board, room, outline, keys.into()) {
            true => board.notes.push(Note::Key(format!("{number} {name}, {area}"))),
            false => board.unplaced.push(format!("room {name}")),
        }
    }
}

/// Says what a hole in the floor is, if there is room, and keeps other labels off it.
pub(crate) fn label_void(board: &mut Board, void: &Polygon) {
    let mut texts =
        ["Open to below", "Void"].into_iter().map(|words| board.lettering(words, SMALL).coloured(Colour::GREY));
    if let Some(text) = texts.find(|text| text.width() + board.mm(2.0) < void.bounds().size().x) {
        board.write_at_first(Layer::RoomLabel, None, &text, &[void.bounds().centre()]);
    }
    board.avoid(void.bounds());
}

/// Lists a storey's rooms for the margin, or only their total if they are many.
pub(crate) fn list(board: &mut Board, rooms: &[(String, &Element)]) {
    const MOST: usize = 28;
    let (units, area) = (board.units, |room: &Element| room.room().map_or(0.0, |detail| detail.outline.area()));
    if rooms.is_empty() {
        return;
    }
    board.notes.push(Note::Heading("NET AREAS, INSIDE THE WALL FACES"));
    for (number, room) in rooms.iter().filter(|_| rooms.len() <= MOST) {
        board.notes.push(Note::Row(format!("{number}  {}", room_name(room)), format_area(area(room), units)));
    }
    board.notes.push(Note::Row("Total".into(), format_area(rooms.iter().map(|room| area(room.1)).sum(), units)));
}

/// Names a room that a section passes through, if there is room.
pub(crate) fn label_section(board: &mut Board, room: &Element, outline: &Polygon) {
    let name = room_name(room);
    let sizes = [(FIGURES, 30.0, DVec2::X), (SMALL, 12.0, DVec2::X), (SMALL, 22.0, DVec2::Y)];
    let blocks = sizes.map(|(size, width, along)| Block { lines: name_lines(board, &name, size, width), along });
    place(board, room, outline, blocks.into());
}

/// Writes the first block that has a clear place in the outline. Only if none has are seen lines broken.
fn place(board: &mut Board, room: &Element, outline: &Polygon, mut blocks: Vec<Block>) -> bool {
    let bounds = outline.bounds();
    let heart = if outline.is_convex() { bounds.centre() } else { outline.deepest_point() };
    for (respecting, margin) in [(Hold::Yielding, 0.7), (Hold::Firm, 0.3)] {
        for i in 0..blocks.len() {
            let size = blocks[i].size() + 2.0 * board.mm(margin);
            let (low, high) = (bounds.min + size / 2.0, bounds.max - size / 2.0);
            if low.cmpgt(high).any() {
                continue;
            }
            let from = heart.clamp(low, high);
            let reach = |step: DVec2| DVec2::select(step.cmplt(DVec2::ZERO), from - low, high - from);
            let mut places = PLACES.iter().map(|&step| rect_at(from + step * reach(step), size));
            let inner = -board.mm(margin - 0.3);
            if let Some(found) =
                places.find(|&rect| board.is_clear(rect.grown(inner), respecting) && holds(outline, rect))
            {
                blocks.swap_remove(i).write(board, room, found.centre());
                return true;
            }
        }
    }
    false
}

fn holds(outline: &Polygon, rect: Rect) -> bool {
    let corners = rect.grown(-1e-6).corners();
    outline.contains(rect.centre()) && outline.edges().all(|edge| stretch_inside(edge, &corners).is_none())
}
