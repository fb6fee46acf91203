use modeller_geometry::{Aabb, DVec2, DVec3, dvec3};
use modeller_model::{Detail, Element, Kind, Marker, Run};
use modeller_render::{Quality, Renderer, Scene};

use crate::model::*;

fn marker(at: DVec3) -> Element {
    let bare = Element::new("fan".into(), "fan".into(), Kind::Marker, "ground".into(), Vec::new());
    Element { bounds: Aabb::of([at]), detail: Detail::Marker(Box::new(Marker { at, kind: "fan".into() })), ..bare }
}

/// Its body is the box round its path, this much larger.
fn duct(path: &[DVec3], radius: f64) -> Element {
    let body = Aabb::of(path.iter().copied()).grown(radius);
    let run = Run { path: path.to_vec(), size: DVec2::splat(2.0 * radius), system: "supply".into() };
    let duct = block(Kind::Duct, body.min.into(), body.max.into(), WHITE);
    Element { id: "main".into(), detail: Detail::Run(Box::new(run)), ..duct }
}

#[test]
fn each_straight_piece_is_an_item_with_nine_points() {
    let scene = Scene::new(&building([duct(&[DVec3::ZERO, dvec3(8.0, 0.0, 0.0), dvec3(8.0, 4.0, 0.0)], 0.1)]));
    let items: Vec<_> = scene.items().collect();
    assert_eq!(items.iter().map(|item| item.id.as_str()).collect::<Vec<_>>(), ["main/1", "main/2"]);
    assert_eq!(items[0].points, (0..9).map(|x| dvec3(x.into(), 0.0, 0.0)).collect::<Vec<_>>());
}

#[test]
fn what_is_in_the_frustum_is_on_screen_whatever_stands_before_it() {
    let mut random = fastrand::Rng::with_seed(3);
    let (start, end) = (dvec3(1.0, 1.0, 2.5), dvec3(5.0, 1.0, 2.5));
    for service in [marker(dvec3(4.0, 3.0, 1.5)), duct(&[start, end], 0.002), duct(&[start, end], 0.15)] {
        let scene = Scene::new(&building(hut().into_iter().filter(|e| e.kind != Kind::Door).chain([service])));
        let (with, without) =
            (Renderer::new(&scene, Quality::Film), Renderer::new(&scene, Quality::Film).with_overlay(false));
        let (points, mut counts) = (&scene.items().next().unwrap().points, [0, 0]);
        for _ in 0..24 {
            let eye = somewhere(&mut random, [-40.0, -60.0, 1.0], [40.0, -5.0, 20.0]);
            let camera = looking(eye.into(), somewhere(&mut random, [-60.0, -30.0, 0.0], [60.0, 9.0, 9.0]).into());
            let (marked, plain) = (with.draw(&camera, size()), without.draw(&camera, size()));
            let frustum = camera.frustum(size().aspect());
            for &point in points.iter().filter(|&&point| frustum.contains(point)) {
                let (marked, plain) = (at(&marked, &camera, point), at(&plain, &camera, point));
                assert!((0..3).any(|channel| marked[channel].abs_diff(plain[channel]) > 15), "{marked:?} {plain:?}");
                counts[0] += 1;
            }
            let is_well_out =
                |point: &DVec3| frustum.project(*point).is_none_or(|place| (place - 0.5).abs().max_element() > 0.6);
            if points.iter().all(is_well_out) {
                assert!(marked == plain);
                counts[1] += 1;
            }
        }
        assert!(counts[0] > 3 && counts[1] > 3, "{counts:?}");
    }
}
