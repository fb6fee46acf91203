use modeller_geometry::{DVec2, Degrees, Rect};
use modeller_model::{Building, Kind};
use modeller_render::{Quality, Renderer, Scene, Size, View, contact_sheet, render};

use crate::model::*;

#[test]
fn a_framed_view_holds_the_whole_building_and_is_filled_by_it() {
    for far_corner in [[8.0, 6.0, 5.0], [120.0, 9.0, 4.0], [12.0, 12.0, 240.0], [0.4, 0.4, 0.9]] {
        let building = building([block(Kind::Wall, [0.0; 3], far_corner, WHITE)]);
        let scene = Scene::new(&building);
        for (name, aspect) in ["south-east", "N", "aerial-west", "top"].into_iter().flat_map(|n| [(n, 1.8), (n, 0.6)]) {
            let frustum =
                View::named(name, &building).unwrap().camera(&building, &scene, aspect).unwrap().frustum(aspect);
            let held = Rect::of(scene.bounds.corners().map(|corner| frustum.project(corner).unwrap()));
            assert!(held.min.min_element() > 0.02 && held.max.max_element() < 0.98, "{name} {far_corner:?} {held:?}");
            assert!(
                held.size().max_element() > 0.7 || far_corner[0] < 1.0 || name != "south-east",
                "{far_corner:?} {held:?}"
            );
        }
    }
}

#[test]
fn a_compass_view_stands_on_its_side_and_keeps_verticals_upright() {
    let hut = building(hut());
    let camera = View::named("North West", &hut).unwrap().camera(&hut, &Scene::new(&hut), 1.5).unwrap();
    assert!(camera.eye.x < -1.0 && camera.eye.y > 5.0 && camera.eye.z == camera.target.z);
}

#[test]
fn a_compass_view_steps_aside_for_a_tree() {
    let camera = |building: &Building| {
        View::named("south", building).unwrap().camera(building, &Scene::new(building), 1.5).unwrap()
    };
    let tree = block(Kind::Planting, [2.4, -6.6, 0.5], [3.6, -5.4, 3.0], GREEN);
    assert!((camera(&building(hut())).eye.x - 3.0).abs() < 0.01);
    assert!((camera(&building(hut().into_iter().chain([tree]))).eye.x - 3.0).abs() > 2.0);
}

#[test]
fn a_cutaway_shows_the_floor_and_caps_the_walls() {
    let hut = building(hut().into_iter().chain([block(Kind::Furniture, [2.0, 2.0, 0.0], [4.0, 3.5, 0.4], GREEN)]));
    let view = View::named("cutaway-ground floor", &hut).unwrap();
    let camera = view.camera(&hut, &view.scene(&hut, true).unwrap(), size().aspect()).unwrap();
    let image = render(&hut, &view, size(), true).unwrap();
    assert_eq!(hue(at(&image, &camera, [3.0, 2.8, 0.4])), Some(1));
    assert!(brightness(at(&image, &camera, [3.0, 4.15, 1.5])) < 90);
}

#[test]
fn a_room_is_seen_from_a_free_place_inside_it() {
    let wardrobes = [[0.0, 0.0], [5.0, 0.0], [0.0, 3.0]]
        .map(|[x, y]| block(Kind::Furniture, [x, y, 0.0], [x + 1.0, y + 1.0, 2.0], RED));
    let hut = building(hut().into_iter().chain(wardrobes.clone()));
    let eye = View::named("room-hall", &hut).unwrap().camera(&hut, &Scene::new(&hut), 1.5).unwrap().eye;
    assert!(Rect { min: DVec2::ZERO, max: DVec2::new(6.0, 4.0) }.contains(eye.truncate()) && eye.z == 1.5);
    assert!(wardrobes.iter().all(|wardrobe| !wardrobe.bounds.grown(0.2).contains(eye)));
}

#[test]
fn bad_views_and_sizes_are_refused_with_a_way_out() {
    let hut = building(hut());
    assert!(View::named("room-attic", &hut).unwrap_err().hint().ends_with("cutaway-ground, room-hall"));
    let blind = looking([1.0; 3], [1.0; 3]);
    let fisheye = modeller_render::Camera { fov: Degrees(180.0), ..looking([0.0; 3], [1.0; 3]) };
    for camera in [blind, fisheye, looking([f64::NAN; 3], [1.0; 3])] {
        assert_eq!(render(&hut, &View::Eye(camera), size(), true).unwrap_err().code(), "bad-argument");
    }
    assert!(Size::new(0, 100).is_err() && Size::new(100, 100_000).is_err());
    assert!(render(&Building::default(), &View::Top, size(), true).is_ok());
}

#[test]
fn a_contact_sheet_holds_each_shot_in_its_cell() {
    let scene = Scene::new(&building(hut()));
    let renderer = Renderer::new(&scene, Quality::Film);
    let shots: Vec<_> =
        (0..5).map(|n| (looking([f64::from(n), -6.0, 2.0], [3.0, 2.0, 1.0]), f64::from(n) * 40.0)).collect();
    let sheet = contact_sheet(&renderer, &shots, 3, size()).unwrap();
    assert_eq!(sheet.size, Size::new(3 * 320 + 8, 2 * 180 + 4).unwrap());
    let fifth = renderer.draw(&shots[4].0, size());
    assert!((0..320).all(|x| sheet.pixel(324 + x, 184 + 90) == fifth.pixel(x, 90)));
    assert_eq!(image::load_from_memory(&sheet.png()).unwrap().into_bytes(), sheet.rgb);
}
