//! Random plans. Their sizes are few and round, so that they are full of ties.

use fastrand::Rng;
use modeller_geometry::{DVec2, Degrees, Polygon, Rect, Region, dvec2};
use serde_json::{Value, json};

use crate::outline::tidy;

pub struct Plan {
    /// Grid cells that touch along their edges.
    pub cells: Vec<Rect>,
    pub outline: Polygon,
    /// How far the whole plan is turned.
    pub turn: DVec2,
}

impl Plan {
    pub fn new(rng: &mut Rng) -> Self {
        let lines = [0; 2].map(|_| {
            let bays = (0..5).map(|_| rng.choice([2.4, 3.0, 3.0, 3.6, 6.0]).unwrap());
            Vec::from_iter(
                [0.0].into_iter().chain(bays).scan(0.0, |at, bay| Some(*at + bay).inspect(|next| *at = *next)),
            )
        });
        let mut places = vec![[2usize, 2]];
        for _ in 0..rng.usize(0..24) {
            let mut place = places[rng.usize(..places.len())];
            let axis = rng.usize(..2);
            place[axis] = (place[axis] + rng.choice([1, 4]).unwrap()) % 5;
            if !places.contains(&place)
                && places.iter().any(|other| other[0].abs_diff(place[0]) + other[1].abs_diff(place[1]) == 1)
            {
                places.push(place);
            }
        }
        let corner = |[x, y]: [usize; 2]| dvec2(lines[0][x], lines[1][y]);
        let cells: Vec<Rect> =
            places.iter().map(|&[x, y]| Rect::of([corner([x, y]), corner([x + 1, y + 1])])).collect();
        let whole = tidy(Region::from_rings(cells.iter().map(|cell| cell.corners())));
        let is_pinched = |polygon: &Polygon| {
            polygon
                .rings()
                .flatten()
                .any(|&point| polygon.edges().filter(|edge| edge.distance(point) < 0.01).count() > 2)
        };
        let turn = Degrees(rng.choice([0.0, 0.0, 17.0, 45.0]).unwrap()).direction();
        match &whole.polygons[..] {
            [outline] if !is_pinched(outline) => Self { cells, outline: outline.clone(), turn },
            _ => Self::new(rng),
        }
    }

    pub fn ring(&self, ring: &[DVec2]) -> Value {
        json!(Vec::from_iter(ring.iter().map(|&point| self.turn.rotate(point).to_array())))
    }

    pub fn footprint(&self, rng: &mut Rng) -> Value {
        let holes = Vec::from_iter(self.outline.holes.iter().map(|hole| json!({"ring": self.ring(hole)})));
        let (wall, align) = (rng.choice([0.2, 0.3, 0.45]), rng.choice(["centre", "inside"]));
        json!({"t": "footprint", "id": "house", "ring": self.ring(&self.outline.outer), "holes": holes, "wall": wall, "align": align})
    }

    pub fn rooms(&self, rng: &mut Rng) -> Vec<Value> {
        let room = |(i, cell): (usize, &Rect)| json!({"t": "room", "id": format!("r{i}"), "storey": "l", "ring": self.ring(&cell.corners()), "wall": rng.choice([0.1, 0.1, 0.2])});
        self.cells.iter().enumerate().map(room).collect()
    }
}

/// A simple ring with corners at any angle.
pub fn star(rng: &mut Rng) -> Vec<[f64; 2]> {
    let corners = rng.usize(3..12);
    let corner =
        |i: usize| Degrees(360.0 * (i as f64 + 0.4 * rng.f64()) / corners as f64).direction() * (6.0 + 6.0 * rng.f64());
    (0..corners).map(corner).map(|point| point.map(|metres| (metres * 100.0).round() / 100.0).to_array()).collect()
}

pub fn storeys(count: usize) -> Value {
    json!({"t": "storey", "id": "l", "height": 3, "count": count})
}

pub fn roof(rng: &mut Rng, forms: &[&str]) -> Value {
    let (form, pitch, overhang) = (rng.choice(forms), rng.choice([20, 30, 45]), rng.choice([0.0, 0.4, 0.6]));
    json!({"t": "roof", "id": "top", "on": "house", "form": form, "pitch": pitch, "overhang": overhang})
}

pub fn text(entities: impl IntoIterator<Item = Value>) -> String {
    entities.into_iter().map(|entity| format!("{entity}\n")).collect()
}
