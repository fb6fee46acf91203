//! The vector model that every format and the window paint.

use modeller_geometry::{DVec2, Degrees, Polygon, Rect, Region, Segment, dvec2};
use modeller_model::{Id, Units};

use crate::flat::{encloses, kept, stretch_inside};
use crate::{Colour, Layer, Pen, Text};

/// A picture in the view's own coordinates: metres, X to the right and Y up. On a plan they are the
/// building's X and Y; on an elevation or section, Y is the building's Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// In painting order.
    pub items: Vec<Item>,
    /// What a file shows: everything drawn, or a sheet's paper.
    pub bounds: Rect,
    /// 100 for 1:100. Pens and lettering are sized for paper at this scale.
    pub scale: f64,
    pub units: Units,
    /// What the dimensions among the items measure, for formats that have real ones.
    pub dimensions: Vec<Dimension>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub figure: Figure,
    pub layer: Layer,
    /// The element that it shows or labels.
    pub element: Option<Id>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// Open paths. One that closes ends with its first point.
    Lines(Vec<Vec<DVec2>>, Pen),
    Fill(Region, Colour),
    Text(Text),
}

/// One level or upright measurement.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    /// Where the two extension lines start.
    pub measured: [DVec2; 2],
    /// The dimension line between them.
    pub line: Segment,
    /// The places of the items that draw it.
    pub items: Vec<usize>,
}

impl Figure {
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Lines(paths, _) => Rect::of(paths.iter().flatten().copied()),
            Self::Fill(region, _) => region.bounds(),
            Self::Text(text) => Rect::of(text.corners(0.0)),
        }
    }

    /// Scales it about the origin and then moves it. Pens keep their width on paper.
    pub(crate) fn place(&mut self, factor: f64, by: DVec2) {
        let map = |point: DVec2| point * factor + by;
        match self {
            Self::Lines(paths, _) => paths.iter_mut().flatten().for_each(|point| *point = map(*point)),
            Self::Fill(region, _) => *region = region.mapped(map),
            Self::Text(text) => (text.at, text.size) = (map(text.at), text.size * factor),
        }
    }
}

impl Drawing {
    pub fn new(scale: f64, units: Units) -> Self {
        Self { items: Vec::new(), bounds: Rect::EMPTY, scale, units, dimensions: Vec::new() }
    }

    /// So many millimetres of paper, in the drawing's metres.
    pub fn mm(&self, paper: f64) -> f64 {
        paper * self.scale / 1000.0
    }

    /// Adds a figure on top, and widens the bounds to hold it.
    pub fn add(&mut self, layer: Layer, element: Option<&Id>, figure: Figure) {
        let bounds = figure.bounds();
        if !bounds.is_empty() {
            self.bounds = self.bounds.union(bounds);
            self.items.push(Item { figure, layer, element: element.cloned() });
        }
    }

    pub fn line(&mut self, layer: Layer, points: impl Into<Vec<DVec2>>, pen: Pen) {
        self.add(layer, None, Figure::Lines(vec![points.into()], pen));
    }

    pub fn outline(&mut self, layer: Layer, ring: &[DVec2], pen: Pen) {
        self.line(layer, closed(ring), pen);
    }

    pub fn fill(&mut self, layer: Layer, ring: impl Into<Vec<DVec2>>, colour: Colour) {
        self.add(layer, None, Figure::Fill(Polygon::new(ring).into(), colour));
    }

    pub fn text(&mut self, layer: Layer, text: Text) {
        self.add(layer, None, Figure::Text(text));
    }

    /// A path with a solid head at its last point. The head grows with the pen.
    pub fn arrow(&mut self, layer: Layer, points: &[DVec2], pen: Pen) {
        let [.., from, tip] = *points else { return };
        let back = (from - tip).normalize_or_zero() * self.mm(1.5 + 3.0 * pen.width);
        let mut shaft = points.to_vec();
        shaft[points.len() - 1] = tip + back / 2.0;
        self.line(layer, shaft, pen);
        self.fill(layer, [tip, tip + back + back.perp() / 3.0, tip + back - back.perp() / 3.0], pen.colour);
    }

    /// The elements that it shows, each as often as it has an item.
    pub fn elements(&self) -> impl Iterator<Item = &Id> {
        self.items.iter().filter_map(|item| item.element.as_ref())
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.items.iter().filter_map(|item| match &item.figure {
            Figure::Text(text) => Some(text),
            _ => None,
        })
    }

    /// The element of the topmost item that covers `point`, or has a line within `reach` metres.
    pub fn pick(&self, point: DVec2, reach: f64) -> Option<&Id> {
        let is_hit = |figure: &Figure| match figure {
            Figure::Lines(paths, _) => paths.iter().flat_map(|path| segments(path)).any(|s| s.distance(point) <= reach),
            Figure::Fill(region, _) => region.contains(point),
            Figure::Text(_) => figure.bounds().contains(point),
        };
        self.items.iter().rev().find(|item| item.element.is_some() && is_hit(&item.figure))?.element.as_ref()
    }

    /// Takes away the lines and fills outside a rectangle.
    pub(crate) fn crop(&mut self, rect: Rect) {
        self.bounds = Rect::EMPTY;
        for Item { mut figure, layer, element } in std::mem::take(&mut self.items) {
            let is_inside = encloses(rect, figure.bounds());
            let inside = |line: Segment| Vec::from_iter(stretch_inside(line, &rect.corners()));
            match &mut figure {
                Figure::Lines(paths, _) if !is_inside => {
                    *paths = paths.iter().flat_map(|path| kept(path, inside)).collect()
                }
                Figure::Fill(region, _) if !is_inside => *region = region.intersection(&rect.into()),
                _ => {}
            }
            self.add(layer, element.as_ref(), figure);
        }
    }

    /// Lays another drawing on top at its own size on paper, with its point `from` at `to`.
    pub fn paste(&mut self, other: Self, from: DVec2, to: DVec2) {
        let factor = self.scale / other.scale;
        for Item { mut figure, layer, element } in other.items {
            figure.place(factor, to - from * factor);
            self.add(layer, element.as_ref(), figure);
        }
    }
}

/// A ring as a path that returns to its start.
pub(crate) fn closed(ring: &[DVec2]) -> Vec<DVec2> {
    ring.iter().chain(ring.first()).copied().collect()
}

pub(crate) fn segments(path: &[DVec2]) -> impl Iterator<Item = Segment> + '_ {
    path.windows(2).map(|pair| Segment::new(pair[0], pair[1]))
}

/// Points from `centre + radius` round `centre`, anticlockwise by `sweep`, both ends included.
pub fn arc(centre: DVec2, radius: DVec2, sweep: Degrees) -> Vec<DVec2> {
    let steps = (sweep.0.abs() / 7.5).ceil().max(1.0);
    (0..=steps as usize).map(|i| centre + Degrees(sweep.0 * i as f64 / steps).direction().rotate(radius)).collect()
}

/// An anticlockwise ring.
pub fn circle(centre: DVec2, radius: f64) -> Vec<DVec2> {
    let mut ring = arc(centre, dvec2(radius, 0.0), Degrees(360.0));
    ring.pop();
    ring
}
