use std::sync::Arc;

use modeller_exchange::Linker;
use modeller_geometry::{dvec3, triangle_normal};
use modeller_language::Document;
use modeller_model::{Building, Code, Kind};

use crate::sample::*;

#[test]
fn widening_stretches_fabric_and_carries_the_rest() {
    let mut opened = Opened::new(shed());
    let (before, after) = (opened.building(), opened.shift("B", 0.6));
    assert_near(named(&after, "south").volume(), 6.8 * 0.2 * 3.0 - 1.0 * 0.2 * 2.0);
    assert_near(named(&after, "south").wall().unwrap().line.length(), 6.8);
    assert_near(named(&after, "G1").room().unwrap().outline.area(), 6.4 * 3.8);
    assert!(Arc::ptr_eq(named(&before, "west"), named(&after, "west")));
    for name in ["east", "table"] {
        let (old, new) = (named(&before, name), named(&after, name));
        assert_eq!(**new, old.moved(dvec3(0.6, 0.0, 0.0)));
        assert!(Arc::ptr_eq(old.parts[0].solid.shape(), new.parts[0].solid.shape()));
    }
    assert_eq!(opened.shift("B", -0.6), before);
}

#[test]
fn moving_the_first_line_leaves_the_last_alone() {
    let mut opened = Opened::new(shed());
    opened.document = Document::parse(opened.document.move_line("A", -1.0).unwrap());
    let building = opened.building();
    assert_near(named(&building, "west").bounds.min.x, -1.1);
    assert_near(named(&building, "east").bounds.min.x, 5.9);
}

#[test]
fn a_bay_too_narrow_for_its_door_is_blocking() {
    let mut opened = Opened::new(shed());
    assert_eq!(opened.shift("B", -0.2).findings, []);
    let findings = opened.shift("B", -5.0).findings;
    assert!(findings.iter().any(|finding| finding.code == Code::BadOutline && finding.ids == [guid("south").as_str()]));
}

/// A long wall with three rows of windows at random, so that no straight seam misses them all.
fn facade(random: &mut fastrand::Rng) -> (String, f64) {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    let wall = sample.cuboid("IFCWALL", "facade", [0.0, 0.0, 0.0], [12.0, 0.2, 9.0], "$");
    for (n, x) in [0.0, 5.9, 11.8].into_iter().enumerate() {
        sample.cuboid("IFCWALL", &format!("cross{n}"), [x, 0.2, 0.0], [0.2, 5.0, 9.0], "$");
    }
    let mut glazed = 0.0;
    for row in 0..3 {
        let mut x = 0.3 + f64::from(random.u32(..10)) / 10.0;
        while x < 9.5 {
            let width = 0.6 + f64::from(random.u32(..15)) / 10.0;
            let name = format!("w{row}x{}", (x * 10.0) as u32);
            sample.filling("IFCWINDOW", &name, &wall, [x, 0.0, 1.0 + 3.0 * f64::from(row)], [width, 0.2, 1.5]);
            glazed += width * 1.5;
            x += width + 0.1 + f64::from(random.u32(..5)) / 10.0;
        }
    }
    (sample.text(), glazed)
}

#[test]
fn voids_stay_with_their_windows_through_any_widening() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..20 {
        let (ifc, glazed) = facade(&mut random);
        let mut opened = Opened::new(ifc);
        let [first, second] = [(); 2].map(|()| f64::from(random.u32(1..40)) / 10.0);
        opened.shift("B", first);
        let building = opened.shift("C", second);
        let wall = named(&building, "facade");
        let face = wall.triangles().filter(|&corners| triangle_normal(corners).y.abs() > 0.9);
        let area: f64 = face.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert!((area / 2.0 - ((12.0 + first + second) * 9.0 - glazed)).abs() < 1e-3, "no triangle folds over");
        assert_near(named(&building, "cross1").bounds.min.x, 5.9 + first);
        for window in building.of_kind(Kind::Window) {
            let (bounds, plan) = (window.bounds, wall.parts[0].solid.slice(window.bounds.centre().z));
            let is_wall = |x: f64| plan.contains([x, 0.1].into());
            assert!(is_wall(bounds.min.x - 0.01) && !is_wall(bounds.min.x + 0.01));
            assert!(is_wall(bounds.max.x + 0.01) && !is_wall(bounds.max.x - 0.01));
        }
    }
}

#[test]
fn a_run_of_edits_gives_what_a_fresh_read_does() {
    let mut opened = Opened::new(house().1);
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..12 {
        let edited = opened.shift(["A", "B", "C", "1", "2"][random.usize(..5)], f64::from(random.i32(-2..8)) / 10.0);
        let mut fresh =
            Opened { linker: Linker::default(), document: opened.document.clone(), files: opened.files.clone() };
        assert_eq!(edited, fresh.building());
    }
}

#[test]
fn a_stretched_roof_stays_flat_and_on_its_gable() {
    let slopes = |building: &Building, kind: Kind| {
        let normals = building.of_kind(kind).flat_map(|element| element.triangles()).map(triangle_normal);
        let mut slopes: Vec<i64> =
            normals.filter(|n| n.z > 0.1 && n.x.abs() > 0.1).map(|n| (n.x / n.z * 1e2).round() as i64).collect();
        slopes.sort_unstable();
        slopes.dedup();
        slopes
    };
    let mut opened = Opened::new(house().1);
    assert_eq!(slopes(&opened.building(), Kind::Roof), [-70, 70]);
    let wider = opened.shift("C", 1.0);
    // The east slope ran 4.05 m from ridge to eaves, and now runs 5.05 m.
    assert_eq!(slopes(&wider, Kind::Roof), [-70, 56]);
    assert_eq!(slopes(&wider, Kind::Wall), [-70, 56]);
}

#[test]
fn a_wall_that_ends_on_a_skew_wall_still_does() {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    sample.cuboid("IFCWALL", "south", [0.0, -0.2, 0.0], [12.0, 0.2, 3.0], "$");
    let skew = sample.raised(&[[0.0, 6.0], [12.0, 9.0], [12.0, 9.2], [0.0, 6.2]], 0.0, 3.0);
    sample.product("IFCWALL", "skew", [0.0; 3], &[("Body", &skew)], "$");
    for (name, x) in [("west", 0.0), ("middle", 6.0), ("east", 11.8)] {
        sample.cuboid("IFCWALL", name, [x, 0.0, 0.0], [0.2, 6.0 + x / 4.0, 3.0], "$");
    }
    let building = Opened::new(sample.text()).shift("C", 3.0);
    // The skew wall now climbs 3 m in 15.
    assert!((named(&building, "middle").bounds.max.y - (6.0 + 6.0 / 5.0)).abs() < 0.011);
    assert_near(named(&building, "middle").wall().unwrap().thickness, 0.2);
}

#[test]
fn a_lap_between_two_slabs_is_not_lengthened() {
    let mut sample = Sample::at(0.0, 0.0, 0.0);
    sample.cuboid("IFCSLAB", "left", [0.0, 0.0, 0.0], [5.4, 4.0, 0.3], "$,.FLOOR.");
    sample.cuboid("IFCSLAB", "right", [4.6, 0.0, 0.0], [5.4, 4.0, 0.3], "$,.FLOOR.");
    let building = Opened::new(sample.text()).shift("B", 1.0);
    assert_near(named(&building, "left").bounds.intersection(named(&building, "right").bounds).size().x, 0.8);
    assert_near(building.bounds().size().x, 11.0);
}
