use std::sync::Arc;

use modeller_geometry::{Aabb, DVec3, Mesh, Solid, dvec3};
use modeller_model::{Building, Element, Kind};
use modeller_render::{Camera, Merged, Quality, Renderer, Scene, Size};

use crate::model::*;

/// The colour of the first box that a ray meets, worked out without the renderer.
fn first_met(boxes: &[(Aabb, usize)], camera: &Camera, x: f64, y: f64) -> Option<usize> {
    let [right, up, ahead] = camera.axes();
    let ray = ahead + (right * (x - 160.0) + up * (90.0 - y)) * (30f64.to_radians().tan() / 90.0);
    let entry = |&(bounds, colour): &(Aabb, usize)| {
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - camera.eye) / ray);
        let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
        (enters > Camera::NEAR && enters < leaves).then_some((enters, colour))
    };
    boxes.iter().filter_map(entry).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, colour)| colour)
}

#[test]
fn each_pixel_shows_what_a_ray_through_it_meets() {
    let mut random = fastrand::Rng::with_seed(6);
    let boxes: Vec<(Aabb, usize)> = (0..60)
        .map(|number| {
            let min = somewhere(&mut random, [-6.0, -6.0, 0.0], [6.0, 6.0, 5.0]);
            (Aabb { min, max: min + somewhere(&mut random, [0.3; 3], [1.4; 3]).powf(3.0) }, number % 3)
        })
        .collect();
    let paint = |&(b, colour): &(Aabb, usize)| block(Kind::Box, b.min.into(), b.max.into(), [RED, GREEN, BLUE][colour]);
    let scene = Scene::new(&building(boxes.iter().map(paint)));
    let renderer = Renderer::new(&scene, Quality::Film);
    let (mut compared, mut wrong) = (0, 0);
    for _ in 0..12 {
        let [eye, target] = [(); 2].map(|()| somewhere(&mut random, [-7.0, -7.0, 0.5], [7.0, 7.0, 7.0]));
        let camera = looking(eye.into(), target.into());
        let image = renderer.draw(&camera, size());
        for (x, y) in (0..1500).map(|_| (random.u32(..320), random.u32(..180))) {
            let met = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (0.5, 0.5)]
                .map(|(right, down)| first_met(&boxes, &camera, f64::from(x) + right, f64::from(y) + down));
            if met.iter().all(|colour| *colour == met[0]) {
                compared += 1;
                wrong += u32::from(hue(image.pixel(x, y)) != met[0]);
            }
        }
    }
    assert!(compared > 15_000 && wrong == 0, "{wrong} of {compared}");
}

#[test]
fn a_picture_is_the_same_at_any_thread_count() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| picture(&building(hut()), &looking([9.0, -6.0, 4.0], [3.0, 2.0, 1.0])))
    };
    assert!(on(1) == on(5));
}

#[test]
fn a_building_far_from_the_origin_looks_the_same() {
    let (camera, by) = (looking([9.0, -6.0, 4.0], [3.0, 2.0, 1.0]), dvec3(500_000.0, 6_000_000.0, 0.0));
    let here = picture(&building(hut()), &camera);
    let moved = Camera { eye: camera.eye + by, target: camera.target + by, ..camera };
    let there = picture(&building(hut().iter().map(|element| element.moved(by))), &moved);
    assert!(here.rgb.iter().zip(&there.rgb).filter(|(a, b)| a.abs_diff(**b) > 3).count() < 30);
}

#[test]
fn of_two_faces_in_one_plane_the_same_one_always_shows() {
    let slab = block(Kind::Slab, [-9.0, 0.0, 0.0], [5.0, 7.0, 2.0], RED);
    let scene = Scene::new(&building([slab, block(Kind::Wall, [0.0, 0.0, 0.0], [4.0, 0.3, 3.0], BLUE)]));
    let (renderer, mut random) = (Renderer::new(&scene, Quality::Film), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        let camera = looking(somewhere(&mut random, [-9.0, -25.0, 1.0], [9.0, -4.0, 9.0]).into(), [2.0, 0.0, 1.0]);
        assert_eq!(hue(at(&renderer.draw(&camera, size()), &camera, [2.0, 0.0, 1.0])), Some(2));
    }
}

#[test]
fn a_joint_between_flush_walls_has_a_line_only_where_the_material_changes() {
    let darkest_across_the_joint = |colour| {
        let left = block(Kind::Wall, [-9.0, 0.0, 0.0], [0.0, 0.3, 9.0], WHITE);
        let walls = building([left, block(Kind::Wall, [0.0, 0.0, 0.0], [9.0, 0.3, 9.0], colour)]);
        let image = picture(&walls, &looking([0.3, -3.0, 4.0], [0.0, 0.0, 4.0]));
        (150..170).map(|x| brightness(image.pixel(x, 90))).min().unwrap() - brightness(image.pixel(150, 90))
    };
    assert!(darkest_across_the_joint(WHITE) > -3);
    assert!(darkest_across_the_joint([236, 235, 235, 255]) < -30);
}

#[test]
fn the_lines_of_a_hidden_thing_are_hidden() {
    let wall = block(Kind::Wall, [-20.0, 0.0, 0.0], [20.0, 0.01, 20.0], WHITE);
    let behind = block(Kind::Box, [-1.0, 0.01, 8.0], [1.0, 1.0, 9.0], RED);
    let camera = looking([2.0, -4.0, 9.0], [0.0, 0.0, 8.5]);
    assert!(picture(&building([wall.clone(), behind]), &camera) == picture(&building([wall]), &camera));
}

#[test]
fn an_open_surface_shows_from_both_sides() {
    let mut sail = block(Kind::Other, [0.0; 3], [1.0; 3], GREEN);
    sail.parts[0].solid = Solid::from_mesh(Mesh::welded([[DVec3::NEG_X, DVec3::X, DVec3::Z * 2.0]]));
    let sail = building([Element { bounds: sail.parts[0].solid.bounds(), ..sail }]);
    for side in [-4.0, 4.0] {
        assert_eq!(hue(picture(&sail, &looking([0.0, side, 0.7], [0.0, 0.0, 0.7])).pixel(160, 90)), Some(1));
    }
    assert_eq!(Merged::of(&Scene::new(&sail).chunks[0].pieces, DVec3::ZERO).indices.len(), 6);
}

#[test]
fn a_box_merges_into_six_faces_and_twelve_edges() {
    let scene = Scene::new(&building([block(Kind::Box, [10.0, 0.0, 0.0], [12.0, 1.0, 1.0], RED)]));
    let merged = Merged::of(&scene.chunks[0].pieces, DVec3::X * 10.0);
    assert_eq!((merged.vertices.len(), merged.indices.len(), merged.edges.len()), (24, 36, 12));
    assert!(merged.vertices.iter().all(|vertex| [0.0, 2.0].contains(&vertex.position[0])));
}

#[test]
fn an_edit_keeps_the_chunks_of_the_storeys_that_it_left_alone() {
    let mut house = building(hut());
    house.storeys.push(modeller_model::Storey { id: "loft".into(), ..building(hut()).storeys.remove(0) });
    let before = Scene::new(&house);
    house.storeys[1].elements = house.storeys[1].elements[1..].into();
    let after = before.updated(&house);
    assert!(Arc::ptr_eq(&before.chunks[0], &after.chunks[0]));
    assert_eq!((before.chunks[1].leaves.len(), after.chunks[1].leaves.len()), (1, 0));
}

#[test]
fn every_size_can_be_drawn_even_of_nothing() {
    for building in [Building::default(), building(hut())] {
        let scene = Scene::new(&building);
        let renderer = Renderer::new(&scene, Quality::Film);
        for (width, height) in [(16, 16), (17, 45), (131, 43), (132, 44), (133, 89), (265, 17), (16, 700)] {
            let image = renderer.draw(&looking([9.0, -6.0, 2.0], [3.0, 2.0, 2.0]), Size::new(width, height).unwrap());
            assert_eq!(image.rgb.len() as u32, 3 * width * height);
            assert!(brightness(image.pixel(width - 1, height - 1)) > 60);
        }
    }
}
