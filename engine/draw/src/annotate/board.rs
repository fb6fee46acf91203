use std::ops::{Deref, DerefMut};

use modeller_geometry::{DVec2, Polygon, Rect, Segment};
use modeller_model::Id;
use rustc_hash::FxHashMap;

use super::Space;
use crate::drawing::segments;
use crate::flat::{boxed, gaps, kept, part};
use crate::hidden::Tree;
use crate::{Colour, Drawing, Figure, Layer, Pen, Text};

/// How firmly something keeps its place when a label wants it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hold {
    /// Grids, hatching and overhead lines, which are broken for any label.
    Soft,
    /// What is seen, which is broken only for a label that fits nowhere else.
    Yielding,
    /// What is cut, and other annotation.
    Firm,
}

/// A line for the margin of a sheet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    Plain(String),
    /// What a number on the drawing stands for.
    Key(String),
    /// A material's colour and name.
    Swatch(Colour, String),
    /// Starts a list.
    Heading(&'static str),
    /// Words on the left, and a figure on the right.
    Row(String, String),
}

enum Obstacle {
    Line(Segment),
    Area(Space),
    /// Cut material, which may be thick enough to hold a whole label.
    Mass(Polygon),
}

/// A drawing being annotated, which knows where there is still room.
pub(crate) struct Board {
    drawing: Drawing,
    pub notes: Vec<Note>,
    /// The labels that fitted nowhere.
    pub unplaced: Vec<String>,
    /// Round the building as drawn, before any annotation.
    pub subject: Rect,
    /// How much of what is drawn is paving and planting, from 0 to 1.
    pub grounds_share: f64,
    obstacles: Vec<(Obstacle, Hold)>,
    cells: FxHashMap<[i32; 2], Vec<u32>>,
    /// How many of the drawing's items are among the obstacles.
    indexed: usize,
    /// The boxes of labels.
    reserved: Vec<Space>,
}

/// Millimetres of paper.
const CELL: f64 = 8.0;
const CLEARANCE: f64 = 0.4;

impl Deref for Board {
    type Target = Drawing;

    fn deref(&self) -> &Drawing {
        &self.drawing
    }
}

impl DerefMut for Board {
    fn deref_mut(&mut self) -> &mut Drawing {
        &mut self.drawing
    }
}

fn hold(layer: Layer, pen: Pen, scale: f64) -> Hold {
    use Layer::*;
    match layer {
        Grid | Datum | Overhead | Hatch | Duct | Pipe | Fault | Boundary | Ground => Hold::Soft,
        Dimension | Tag | Symbol | GridLabel => Hold::Firm,
        _ if pen.width >= Pen::CUT.graded(scale).width => Hold::Firm,
        _ => Hold::Yielding,
    }
}

impl Board {
    pub fn new(drawing: Drawing) -> Self {
        Self {
            subject: drawing.bounds,
            drawing,
            notes: Vec::new(),
            unplaced: Vec::new(),
            grounds_share: 0.0,
            obstacles: Vec::new(),
            cells: FxHashMap::default(),
            indexed: 0,
            reserved: Vec::new(),
        }
    }

    /// Lettering whose size is in millimetres of paper.
    pub fn lettering(&self, words: &str, size: f64) -> Text {
        Text::new(words, self.mm(size))
    }

    pub fn note(&mut self, words: impl Into<String>) {
        let note = Note::Plain(words.into());
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn cells_of(&self, rect: Rect) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [low, high] = [rect.min, rect.max].map(|corner| (corner / self.mm(CELL)).floor().as_ivec2());
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| [x, y]))
    }

    fn file(&mut self, obstacle: Obstacle, hold: Hold) {
        let (id, cell) = (self.obstacles.len() as u32, self.mm(CELL));
        let mut enter = |rect: Rect| self.cells_of(rect).for_each(|cell| self.cells.entry(cell).or_default().push(id));
        match obstacle {
            Obstacle::Area(space) => enter(space.bounds()),
            Obstacle::Mass(ref polygon) => enter(polygon.bounds()),
            Obstacle::Line(line) => {
                let steps = (line.bounds().size().min_element() / cell).ceil().max(1.0);
                (0..steps as usize)
                    .for_each(|i| enter(part(line, (i as f64 / steps, (i + 1) as f64 / steps)).bounds()));
            }
        }
        self.obstacles.push((obstacle, hold));
    }

    fn index(&mut self) {
        let items = std::mem::take(&mut self.drawing.items);
        for item in &items[self.indexed..] {
            if let (Figure::Fill(region, Colour::POCHE), Some(_)) = (&item.figure, &item.element) {
                let least = self.mm(1.0);
                let thick = region.polygons.iter().filter(|polygon| polygon.bounds().size().min_element() > least);
                thick.for_each(|polygon| self.file(Obstacle::Mass(polygon.clone()), Hold::Firm));
            }
            if let Figure::Lines(paths, pen) = &item.figure {
                let hold = hold(item.layer, *pen, self.scale);
                if hold > Hold::Soft {
                    paths.iter().flat_map(|path| segments(path)).for_each(|line| self.file(Obstacle::Line(line), hold));
                }
            }
        }
        self.indexed = items.len();
        self.drawing.items = items;
    }

    /// Whether a label's box is clear of everything that holds its place at least this firmly.
    pub fn is_clear(&mut self, space: impl Into<Space>, respecting: Hold) -> bool {
        self.index();
        let space = space.into().grown(self.mm(CLEARANCE));
        let rect = space.bounds();
        let blocks = |&id: &u32| match &self.obstacles[id as usize] {
            (_, hold) if *hold < respecting => false,
            (Obstacle::Area(other), _) => other.meets(space),
            (Obstacle::Mass(polygon), _) => polygon.contains(space.centre),
            (Obstacle::Line(line), _) => line.bounds().meets(rect) && space.holds(*line).is_some(),
        };
        !self.cells_of(rect).any(|cell| self.cells.get(&cell).is_some_and(|ids| ids.iter().any(blocks)))
    }

    /// Keeps labels off an area if they can go elsewhere.
    pub fn avoid(&mut self, rect: Rect) {
        self.file(Obstacle::Area(rect.into()), Hold::Yielding);
    }

    /// Keeps an area for a label. Lines that yield are broken round it.
    pub fn reserve(&mut self, space: impl Into<Space>) {
        let space = space.into();
        self.file(Obstacle::Area(space), Hold::Firm);
        self.reserved.push(space);
    }

    pub fn write(&mut self, layer: Layer, element: Option<&Id>, text: Text) {
        self.reserve(&text);
        self.add(layer, element, Figure::Text(text));
    }

    /// Writes the text centred on the first of some places that is clear.
    pub fn write_at_first(&mut self, layer: Layer, element: Option<&Id>, text: &Text, places: &[DVec2]) -> bool {
        let placed = [Hold::Yielding, Hold::Firm].into_iter().find_map(|respecting| {
            let mut trials = places.iter().map(|&place| text.clone().centred(place));
            trials.find(|trial| self.is_clear(trial, respecting))
        });
        placed.map(|text| self.write(layer, element, text)).is_some()
    }

    /// Breaks the lines that yield where they pass through a label, and gives up the drawing.
    pub fn finish(&mut self) -> Drawing {
        let blank = Drawing::new(self.scale, self.units);
        let mut drawing = std::mem::replace(&mut self.drawing, blank);
        let boxes: Vec<Space> = self.reserved.iter().map(|space| space.grown(drawing.mm(CLEARANCE * 0.9))).collect();
        let tree = Tree::new(boxes.iter().map(|space| boxed(space.bounds())));
        for item in &mut drawing.items {
            if let Figure::Lines(paths, pen) = &mut item.figure
                && hold(item.layer, *pen, drawing.scale) < Hold::Firm
                && !boxes.is_empty()
            {
                *paths = std::mem::take(paths).into_iter().flat_map(|path| broken(path, &boxes, &tree)).collect();
            }
        }
        sink_grid(&mut drawing);
        drawing
    }
}

/// Puts the grid lines under what is cut, whose outline they would otherwise nick.
fn sink_grid(drawing: &mut Drawing) {
    let Some(cut) = drawing.items.iter().position(|item| item.layer == Layer::Poche) else { return };
    let grid: Vec<usize> = (cut..drawing.items.len()).filter(|&i| drawing.items[i].layer == Layer::Grid).collect();
    drawing.items[cut..].sort_by_key(|item| item.layer != Layer::Grid);
    for item in drawing.dimensions.iter_mut().flat_map(|dimension| &mut dimension.items) {
        *item += grid.len() - grid.partition_point(|at| at < item);
    }
}

/// What is left of a path outside some boxes.
fn broken(path: Vec<DVec2>, boxes: &[Space], tree: &Tree) -> Vec<Vec<DVec2>> {
    let mut near = Vec::new();
    tree.meeting(boxed(Rect::of(path.iter().copied())), |i| near.push(boxes[i]));
    if near.is_empty() {
        return vec![path];
    }
    kept(&path, |line| gaps(near.iter().filter_map(|space| space.holds(line)).collect()))
}
