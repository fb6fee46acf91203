//! Each order is applied to a real text, and the building that results is measured.

use modeller_geometry::{DVec2, dvec2};
use modeller_language::Document;
use modeller_model::{Building, Element, Id, Kind, Units};
use serde_json::Value;

use super::*;
use crate::testing::COTTAGE;

struct House {
    document: Document,
    building: Building,
    storey: usize,
}

impl House {
    fn new(text: &str) -> Self {
        let building = modeller_compile::compile(text);
        assert_eq!(building.findings, [], "{text}");
        Self { document: Document::parse(text), building, storey: 0 }
    }

    fn work(&self) -> Work<'_> {
        Work { document: &self.document, building: &self.building, storey: self.building.storeys.get(self.storey) }
    }

    fn after(&self, asking: impl FnOnce(Work<'_>) -> Asking) -> Self {
        let Order { arguments, .. } = asking(self.work()).unwrap();
        let remove: Vec<String> = serde_json::from_value(arguments["remove"].clone()).unwrap();
        Self {
            storey: self.storey,
            ..Self::new(&self.document.edit(arguments["put"].as_array().unwrap(), &remove).unwrap())
        }
    }

    fn element(&self, id: &str) -> &Element {
        self.building.element(id).unwrap_or_else(|| panic!("no `{id}` in {}", self.document.text()))
    }

    fn area(&self, room: &str) -> f64 {
        (self.element(room).room().unwrap().outline.area() * 1e3).round() / 1e3
    }

    fn field(&self, id: &str, field: &str) -> String {
        self.document.declared(id).unwrap().get(field).map_or(String::new(), Value::to_string)
    }

    fn wall_at(&self, x: f64, y: f64) -> &Element {
        self.work()
            .elements()
            .find(|element| element.wall().is_some_and(|wall| wall.line.distance(dvec2(x, y)) < 0.01))
            .unwrap()
    }
}

fn ids(names: &[&str]) -> Vec<Id> {
    names.iter().map(Id::new).collect()
}

#[test]
fn the_first_outline_brings_a_storey_and_a_grid_to_follow() {
    let house = House::new("")
        .after(|work| work.draw_outline("footprint", &Declared::new(), &[dvec2(9.0, 7.0), dvec2(1.0, 1.0)]));
    assert_eq!(house.field("footprint", "rect"), r#"["A/1","B/2"]"#);
    assert_eq!(house.document.grid().x.iter().map(|line| line.at).collect::<Vec<_>>(), [1.0, 9.0]);
    assert_eq!(house.building.of_kind(Kind::Wall).count(), 4);
}

#[test]
fn a_dragged_partition_takes_both_rooms_and_its_door_along() {
    let house = House::new(COTTAGE);
    let moved = house.after(|work| work.move_wall(house.wall_at(4.2, 1.0), dvec2(0.5, 0.0)));
    assert_eq!([moved.area("living"), moved.area("bed")], [25.65, 16.53]);
    assert_eq!(moved.field("living", "rect"), r#"["A/1","B+0.5/2"]"#);
    assert!((moved.element("inner").opening().unwrap().centre.x - 4.7).abs() < 1e-9);
}

#[test]
fn a_dragged_outer_wall_takes_every_room_that_runs_along_it() {
    let house = House::new(COTTAGE);
    let moved = house.after(|work| work.move_wall(house.wall_at(1.0, 6.0), dvec2(0.0, 1.0)));
    assert_eq!([moved.area("living"), moved.area("bed")], [26.8, 22.78]);
}

#[test]
fn a_new_opening_always_fits_wherever_it_is_pointed() {
    let (house, mut random) = (House::new(COTTAGE), fastrand::Rng::with_seed(11));
    let mut placed = 0;
    for _ in 0..150 {
        let at = dvec2(random.f64() * 9.0 - 0.6, random.f64() * 7.2 - 0.6);
        let kind = ["door", "window", "opening"][random.usize(..3)];
        if let Ok((order, seat)) = house.work().draw_opening(kind, &Declared::new(), at, [0.05, 0.1]) {
            let opening = house.after(|_| Ok(order)).element(kind).opening().unwrap().clone();
            assert!(opening.centre.truncate().distance(seat.middle()) < 1e-3, "{kind} at {at}");
            assert!(kind != "door" || opening.facing.dot(at - seat.middle()) >= 0.0, "a door opens towards {at}");
            placed += 1;
        }
    }
    assert!(placed > 40);
}

#[test]
fn an_opening_slides_no_further_than_the_next_wall() {
    let house = House::new(COTTAGE);
    let (order, seat) = house.work().slide_opening(house.element("front"), dvec2(9.0, 0.0), [0.05, 0.1]).unwrap();
    assert_eq!(seat.gaps().map(|gap| (gap.length() * 1e3).round()), [3100.0, 0.0]);
    assert_eq!(house.after(|_| Ok(order)).field("front", "at"), r#""B-0.5""#);
}

#[test]
fn each_flip_changes_its_own_half_of_a_door() {
    let house = House::new(COTTAGE);
    for door in ["front", "inner"] {
        let hang =
            |house: &House| house.element(door).opening().map(|opening| (opening.along, opening.facing)).unwrap();
        let (along, facing) = hang(&house);
        assert_eq!(hang(&house.after(|work| work.flip_door(house.element(door), true))), (along, -facing));
        assert_eq!(hang(&house.after(|work| work.flip_door(house.element(door), false))), (-along, facing));
    }
}

#[test]
fn a_second_storey_leaves_the_first_as_it_was() {
    let house = House::new(COTTAGE);
    let count = |house: &House, storey: usize, kind| {
        house.building.storeys[storey].elements.iter().filter(|element| element.kind == kind).count()
    };
    let kinds = [Kind::Room, Kind::Door, Kind::Window];
    let (empty, repeated) = (house.after(|work| work.add_storey(false)), house.after(|work| work.add_storey(true)));
    assert_eq!([0, 1].map(|storey| kinds.map(|kind| count(&empty, storey, kind))), [[2, 2, 1], [0, 0, 0]]);
    assert_eq!([0, 1].map(|storey| kinds.map(|kind| count(&repeated, storey, kind))), [[2, 2, 1], [2, 1, 1]]);
    assert_eq!(
        repeated.after(|work| work.delete(&ids(&["first"]))).building.elements().count(),
        house.building.elements().count()
    );
}

#[test]
fn a_stair_starts_where_it_was_dragged_from() {
    let house = House::new(COTTAGE).after(|work| work.add_storey(false));
    let house = house.after(|work| work.draw_stair(&Declared::new(), dvec2(0.5, 5.0), Some(dvec2(0.6, 2.0))));
    let walk = &house.element("stair").stair().unwrap().walk;
    assert!(walk[0].truncate().distance(dvec2(0.6, 5.0)) < 0.01, "{walk:?}");
    assert!(walk[walk.len() - 1].y < 1.0);
}

#[test]
fn deleting_a_room_takes_its_openings_and_pasting_one_brings_them() {
    let house = House::new(COTTAGE);
    let less = house.after(|work| work.delete(&ids(&["bed"])));
    assert!(
        ["bed", "east", "inner"].iter().all(|id| less.document.line_of(id).is_none())
            && less.document.line_of("front").is_some()
    );

    let clip = Clip::parse(&house.work().clip(&ids(&["bed"])).unwrap().text()).unwrap();
    let again = less.after(|work| work.paste(&clip, DVec2::ZERO));
    assert_eq!((again.area("bed"), again.field("east", "room")), (house.area("bed"), r#""bed""#.into()));
}

#[test]
fn deleting_a_partition_opens_its_rooms_and_an_outer_wall_stays() {
    let house = House::new(COTTAGE);
    let open = house.after(|work| work.delete_wall(house.wall_at(4.2, 1.0)));
    assert_eq!((open.building.of_kind(Kind::Wall).count(), open.building.of_kind(Kind::Room).count()), (4, 2));
    assert!(house.work().delete_wall(house.wall_at(1.0, 6.0)).is_err());
}

#[test]
fn furniture_leaves_one_wall_for_another_room() {
    let house =
        House::new(COTTAGE).after(|work| work.draw_furniture(&object(json!({"item": "desk"})), dvec2(2.0, 5.5)));
    assert_eq!([house.field("desk", "room"), house.field("desk", "side")], [r#""living""#, r#""north""#]);
    let moved = house.after(|work| work.move_entities(&ids(&["desk"]), dvec2(4.0, -2.5)));
    assert_eq!([moved.field("desk", "room"), moved.field("desk", "side")], [r#""bed""#, ""]);
}

#[test]
fn a_band_turns_about_its_middle_and_bands_change_places() {
    let band = |work: Work<'_>, y| work.draw_line("band", &Declared::new(), &[dvec2(1.0, y), dvec2(3.0, y)]);
    let house = House::new(COTTAGE).after(|work| band(work, 2.0)).after(|work| band(work, 4.0));
    let turned = house.after(|work| work.move_handle(&"band".into(), dvec2(3.0, 2.0), dvec2(2.0, 9.0)));
    assert_eq!(turned.building.films[0].bands[0].end().truncate(), dvec2(2.0, 3.0));

    let swapped = house.work().swap_lines(&"band".into(), &"band2".into()).unwrap();
    assert_eq!(House::new(swapped.arguments["text"].as_str().unwrap()).building.films[0].bands[0].id, "band2");
}

#[test]
fn a_bare_number_is_read_as_dimensions_show_it() {
    let read = |text, units| typed_length(text, units).map(modeller_model::rounded);
    assert_eq!(["4.2", "4200", "420 cm"].map(|text| read(text, Units::Metric)), [Ok(4.2), Ok(4.2), Ok(4.2)]);
    assert_eq!(["10", "10'", "3048mm"].map(|text| read(text, Units::Imperial)), [Ok(3.048), Ok(3.048), Ok(3.048)]);
    assert!(read("wide", Units::Metric).is_err());
}
