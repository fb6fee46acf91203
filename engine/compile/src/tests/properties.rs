use fastrand::Rng;
use modeller_geometry::{Degrees, Region};
use serde_json::{Value, json};

use super::random::{Plan, roof, star, storeys, text};
use super::*;

const FORMS: &[&str] = &["flat", "shed", "gable", "hip", "gambrel", "mansard"];

/// Tries each seed, and shows the text of the first few that fail.
#[track_caller]
fn holds(seeds: u64, make: impl Fn(&mut Rng) -> Vec<Value>, fault: impl Fn(&[Value], &Building) -> Option<String>) {
    let failure = |seed: u64| {
        let entities = make(&mut Rng::with_seed(seed));
        let (text, building) = (text(entities.clone()), compile(&text(entities.clone())));
        let finding = building.findings.first().map(|finding| finding.message.clone());
        finding.or_else(|| fault(&entities, &building)).map(|fault| format!("seed {seed}: {fault}\n{text}"))
    };
    let mut failures: Vec<String> = (0..seeds).filter_map(failure).collect();
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} of {seeds} fail:\n{}",
        failures.len(),
        failures[..failures.len().min(3)].join("\n")
    );
}

fn house(rng: &mut Rng) -> Vec<Value> {
    let plan = Plan::new(rng);
    [vec![storeys(rng.usize(1..3)), plan.footprint(rng), roof(rng, FORMS)], plan.rooms(rng)].concat()
}

fn odd_house(rng: &mut Rng, forms: &[&str]) -> Vec<Value> {
    let footprint =
        json!({"t": "footprint", "id": "house", "ring": star(rng), "align": rng.choice(["centre", "inside"])});
    vec![storeys(1), footprint, roof(rng, forms), json!({"t": "room", "id": "r", "at": [0, 0]})]
}

/// A footprint for each cell, of any height and with any roof.
fn hamlet(rng: &mut Rng) -> Vec<Value> {
    let (plan, mut entities) = (Plan::new(rng), vec![storeys(2)]);
    for (i, cell) in plan.cells.iter().take(5).enumerate() {
        let (id, storey) = (format!("f{i}"), rng.choice(["l", "l1"]));
        let (wall, height) = (rng.choice([0.2, 0.3, 0.3]), rng.choice([None, None, Some(2.4), Some(4.0)]).flatten());
        entities.push(json!({"t": "footprint", "id": id, "storey": storey, "ring": plan.ring(&cell.corners()), "wall": wall, "height": height}));
        entities.push(json!({"t": "roof", "id": format!("roof{i}"), "on": id, "form": rng.choice(&FORMS[..4])}));
    }
    entities
}

/// Two footprints that share part of an edge, each with its own thickness and alignment.
fn wings(rng: &mut Rng) -> Vec<Value> {
    let mut wing = |y: [f64; 2]| {
        let x = [rng.choice([0.0, 0.0, 0.1, 2.0]), rng.choice([5.0, 8.0, 8.0, 8.2])];
        let (wall, align) = (rng.choice([0.2, 0.3, 0.3, 0.5]), rng.choice(["centre", "inside"]));
        json!({"t": "footprint", "rect": [[x[0], y[0]], [x[1], y[1]]], "wall": wall, "align": align})
    };
    vec![storeys(2), wing([0.0, 4.0]), wing([4.0, 9.0])]
}

/// Walls between a few points, at any angle and thickness.
fn tangle(rng: &mut Rng) -> Vec<Value> {
    let points = star(rng);
    let spokes = points.iter().map(|&point| [[0.0; 2], point]);
    let lines: Vec<_> =
        spokes.chain(points.windows(2).map(|pair| [pair[0], pair[1]])).chain([[[-9.0, 1.3], [9.0, 2.9]]]).collect();
    let wall = |[from, to]: [[f64; 2]; 2]| {
        rng.bool().then(|| json!({"t": "wall", "from": from, "to": to, "thickness": rng.choice([0.1, 0.2, 0.4])}))
    };
    [storeys(1)].into_iter().chain(lines.into_iter().filter_map(wall)).collect()
}

fn any(rng: &mut Rng) -> Vec<Value> {
    match rng.usize(..5) {
        0 => house(rng),
        4 => wings(rng),
        1 => odd_house(rng, FORMS),
        2 => hamlet(rng),
        _ => tangle(rng),
    }
}

#[test]
fn solids_are_closed_and_their_surfaces_hold_their_volume() {
    holds(1000, any, |_, building| {
        let is_sound = |solid: &Solid| {
            let mesh = solid.shape().mesh();
            solid.volume() < 1e-4
                || mesh.is_closed() && (mesh.signed_volume() - solid.volume()).abs() < 1e-3 * (1.0 + solid.volume())
        };
        building
            .elements()
            .find(|element| !element.solids().all(is_sound))
            .map(|element| format!("{} is open", element.id))
    });
}

#[test]
fn no_two_solids_overlap() {
    holds(1500, any, |_, building| overlaps(building).into_iter().next());
}

#[test]
fn rooms_and_walls_fill_the_footprint() {
    let either = |rng: &mut Rng| if rng.bool() { house(rng) } else { odd_house(rng, FORMS) };
    holds(300, either, |_, building| {
        let elements = || building.storeys[0].elements.iter();
        let rooms: f64 = elements().filter_map(|element| element.room()).map(|room| room.outline.area()).sum();
        let walls: f64 = elements()
            .filter(|it| it.kind == Kind::Wall)
            .flat_map(|wall| wall.solids())
            .map(|solid| solid.slice(1.0).area())
            .sum();
        let floor = one(building, "house/l1/floor").volume() / 0.2;
        ((rooms + walls - floor).abs() > 0.01).then(|| format!("{rooms} + {walls} is not {floor}"))
    });
}

#[test]
fn a_roof_covers_its_plan_at_its_pitch() {
    let either = |rng: &mut Rng| match rng.bool() {
        true => vec![storeys(1), Plan::new(rng).footprint(rng), roof(rng, &FORMS[1..4])],
        false => odd_house(rng, &FORMS[1..4]),
    };
    holds(600, either, |entities, building| {
        let [pitch, overhang] = ["pitch", "overhang"].map(|field| entities[2][field].as_f64().unwrap());
        let plan = Region::unite(&Vec::from_iter(one(building, "house/l1/floor").solids().map(Solid::shadow)));
        let expected = crate::outline::tidy(plan).offset(overhang).area() / Degrees(pitch).direction().x;
        let area = one(building, "top").roof().unwrap().area;
        ((area - expected).abs() > 0.01).then(|| format!("{area} is not {expected}"))
    });
}

#[test]
fn any_number_anywhere_gives_finite_solids_with_their_own_ids() {
    fn scramble(value: &mut Value, rng: &mut Rng) {
        match value {
            Value::Number(_) if rng.u8(..12) == 0 => {
                *value = json!(rng.choice([0.0, 0.001, 0.03, 1.0, -2.0, 7.0, 85.0, 900.0]))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, rng)),
            Value::Object(fields) => {
                fields.iter_mut().filter(|(key, _)| *key != "count").for_each(|(_, field)| scramble(field, rng))
            }
            _ => {}
        }
    }
    let mut rng = Rng::with_seed(9);
    for example in modeller_language::EXAMPLES.iter().cycle().take(200) {
        let mut entities: Vec<Value> =
            example.text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        entities.iter_mut().for_each(|entity| scramble(entity, &mut rng));
        let (building, mut ids) = (compile(&text(entities)), std::collections::BTreeSet::new());
        for element in building.elements() {
            assert!(
                element.bounds.size().max_element() < 1e6
                    && element.bounds.centre().is_finite()
                    && element.volume() >= 0.0,
                "{element:?}"
            );
            assert!(ids.insert(&element.id), "{}", element.id);
        }
    }
}

#[test]
fn the_order_of_the_lines_makes_no_difference() {
    holds(200, any, |entities, building| {
        let volumes = |building: &Building| {
            let mut volumes = Vec::from_iter(building.elements().map(|element| (element.id.clone(), element.volume())));
            volumes.sort_by(|a, b| a.0.cmp(&b.0));
            volumes
        };
        let (forwards, backwards) = (volumes(building), volumes(&compile(&text(entities.iter().rev().cloned()))));
        let differs = forwards.iter().zip(&backwards).find(|(a, b)| a.0 != b.0 || (a.1 - b.1).abs() > 1e-4);
        differs.map(|pair| format!("{pair:?}"))
    });
}
