use modeller_geometry::{DVec3, Degrees, dvec3};
use modeller_model::{Kind, Material};
use modeller_render::{Quality, Renderer, Scene};

use crate::model::*;

#[test]
fn a_shadow_falls_away_from_the_sun_and_turns_with_north() {
    let camera = looking([0.0, 0.0, 20.0], [0.0, 0.0, 0.0]);
    for north in [0.0, 90.0] {
        let mut tower = building([block(Kind::Column, [-0.5, -0.5, 0.0], [0.5, 0.5, 6.0], WHITE)]);
        tower.project.north = Degrees(north);
        let image = picture(&tower, &camera);
        // At 42° high, the sun throws 6 m of tower 6.8 m along the ground.
        let ground = |bearing: f64, metres: f64| {
            brightness(at(&image, &camera, (Degrees(bearing + north).bearing() * metres).extend(-0.15)))
        };
        assert!(ground(23.0, 6.0) < ground(203.0, 6.0) - 30);
        assert!((ground(23.0, 8.5) - ground(203.0, 8.5)).abs() < 8);
    }
}

#[test]
fn a_sunlit_face_does_not_shade_itself() {
    let roof = building([block(Kind::Slab, [-90.0, -90.0, 0.0], [90.0, 90.0, 1.0], WHITE)]);
    let image = picture(&roof, &looking([3.0, 1.0, 9.0], [0.0, 0.0, 0.0]));
    assert!(image.rgb.iter().all(|&channel| channel > 220));
}

#[test]
fn glass_shows_what_is_behind_it_and_casts_no_shadow() {
    let mut pane = block(Kind::Window, [-2.0, -1.0, 0.0], [2.0, -0.98, 4.0], WHITE);
    pane.parts[0].material = Material::stock("glass");
    let thing = block(Kind::Box, [-1.0, 0.0, 0.0], [1.0, 1.0, 2.0], RED);
    let (bare, glazed) = (building([thing.clone()]), building([thing, pane]));
    let seen = |building, eye| {
        at(&picture(building, &looking(eye, [0.0, 0.0, 1.0])), &looking(eye, [0.0, 0.0, 1.0]), [0.0, 0.0, 1.0])
    };
    let (direct, through) = (seen(&bare, [0.0, -6.0, 1.0]), seen(&glazed, [0.0, -6.0, 1.0]));
    assert!(through[0] > through[1] + 40 && through[2] > direct[2] + 20, "{through:?}");
    assert_eq!(seen(&glazed, [0.0, -0.9, 1.0]), seen(&bare, [0.0, -0.9, 1.0]));
}

#[test]
fn a_room_with_no_window_is_bright_with_dimmer_corners() {
    let camera = looking([1.0, 1.0, 1.4], [6.0, 4.0, 1.4]);
    let image = picture(&building(hut()), &camera);
    let [middle, corner] = [[6.0, 2.0, 1.4], [6.0, 3.85, 0.15]].map(|point| brightness(at(&image, &camera, point)));
    assert!(middle > 195 && corner < middle - 15 && corner > 130, "{middle} {corner}");
}

/// The hut with a hole in its south wall in place of the door.
fn open_hut() -> Scene {
    Scene::new(&building(hut().into_iter().filter(|element| element.kind != Kind::Door)))
}

#[test]
fn a_floor_is_brighter_near_an_opening_in_stills_and_in_films() {
    let (scene, camera) = (open_hut(), looking([3.0, 3.7, 2.4], [3.0, 1.2, 0.0]));
    for quality in [Quality::Film, Quality::Still] {
        let image = Renderer::new(&scene, quality).draw(&camera, size());
        let [near, far] = [[1.9, 0.7, 0.0], [5.2, 0.7, 0.0]].map(|point| brightness(at(&image, &camera, point)));
        assert!(near > far + 4, "{quality:?}: {near} {far}");
    }
}

#[test]
fn a_frame_indoors_does_not_depend_on_those_drawn_before_it() {
    let (scene, camera) = (open_hut(), looking([1.0, 3.0, 1.6], [5.0, 0.0, 1.0]));
    let used = Renderer::new(&scene, Quality::Film);
    used.draw(&looking([5.0, 3.5, 1.2], [2.0, 0.0, 1.0]), size());
    assert!(used.draw(&camera, size()) == Renderer::new(&scene, Quality::Film).draw(&camera, size()));
}

#[test]
fn brick_has_courses_near_by_and_an_even_tone_far_away() {
    let mut wall = block(Kind::Wall, [-90.0, 0.0, 0.0], [90.0, 0.3, 90.0], WHITE);
    wall.parts[0].material = Material::stock("brick");
    let wall = building([wall]);
    let spread = |distance: f64| {
        let image = picture(&wall, &looking([0.0, -distance, 45.0], [0.0, 0.0, 45.0]));
        let tones = (70..110).map(|y| brightness(image.pixel(160, y)));
        tones.clone().max().unwrap() - tones.min().unwrap()
    };
    assert!(spread(1.0) > 14 && spread(40.0) < 4, "{} {}", spread(1.0), spread(40.0));
}

#[test]
fn the_ground_is_dug_away_over_a_basement() {
    let floor = block(Kind::Slab, [0.0, 0.0, -3.2], [6.0, 4.0, -3.0], BLUE);
    let cellar = building([floor, room("cellar", [0.0, 0.0, -3.0], [6.0, 4.0, -0.2])]);
    assert_eq!(hue(picture(&cellar, &looking([3.0, 2.0, 5.0], [3.0, 2.0, 0.0])).pixel(160, 90)), Some(2));
}

#[test]
fn a_door_opens_as_the_camera_comes_near_if_the_route_goes_through_it() {
    let scene = Scene::new(&building(hut()));
    let is_shut = |route: &[DVec3], distance: f64| {
        let camera = looking([2.7, -distance, 1.6], [2.7, 0.0, 1.6]);
        hue(Renderer::new(&scene, Quality::Film).along(route).draw(&camera, size()).pixel(160, 90)) == Some(0)
    };
    let (through, past) =
        ([dvec3(2.5, -9.0, 1.6), dvec3(2.5, 2.0, 1.6)], [dvec3(-9.0, -1.0, 1.6), dvec3(9.0, -1.0, 1.6)]);
    assert!(is_shut(&through, 4.0) && !is_shut(&through, 1.0) && is_shut(&past, 1.0));

    let leaf = &scene.chunks[0].leaves[0];
    assert!(leaf.placement(1.0).apply(dvec3(3.0, 0.0, 1.0)).abs_diff_eq(dvec3(2.0, 1.0, 1.0), 1e-9));
    assert_eq!(leaf.openness(dvec3(2.5, 0.0, 4.7)), 0.0, "an eye on the floor above");
}
