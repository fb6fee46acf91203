//! Heaps of random boxes, as prisms and as bare triangles, against a ray caster.

use std::sync::Arc;

use modeller_draw::{Figure, Layer, Options, Side, View, draw};
use modeller_geometry::{DVec3, Degrees, Mesh, Prism, Rect, Solid, dvec2, dvec3};
use modeller_model::{Building, Element, Id, Kind, Material, Part, Storey};

use crate::lines;

fn heap(random: &mut fastrand::Rng) -> (Vec<Prism>, Building) {
    let mut prisms = Vec::new();
    let mut elements = Vec::new();
    for n in 0..12 {
        let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
        let ring = Rect { min: dvec2(0.0, 0.0), max: dvec2(between(0.3, 3.0), between(0.3, 3.0)) }.corners();
        let (along, at) =
            (Degrees(between(0.0, 90.0)).direction(), dvec3(between(0.0, 5.0), between(0.0, 5.0), between(0.1, 3.0)));
        let prism = Prism::upright(&ring, 0.0, between(0.3, 2.0)).unwrap().placed(along, along.perp(), at);
        let solid = Solid::from_prisms([prism.clone()]);
        let solid = if n % 2 == 0 { solid } else { Solid::from_mesh(Mesh::welded(solid.triangles())) };
        let id = Id::new(n.to_string());
        elements.push(Arc::new(Element::new(
            id.clone(),
            id,
            Kind::Other,
            "ground".into(),
            vec![Part::body(solid, Material::stock("steel"))],
        )));
        prisms.push(prism);
    }
    let storey =
        Storey { id: "ground".into(), name: "ground".into(), elevation: 0.0, height: 6.0, elements: elements.into() };
    (prisms, Building { storeys: vec![storey], ..Building::default() })
}

/// How far along a line it leaves a prism that is grown by `margin`, if it meets it.
fn exit(prism: &Prism, margin: f64, from: DVec3, along: DVec3) -> Option<f64> {
    let (mut entry, mut exit) = (f64::MIN, f64::MAX);
    for plane in prism.planes() {
        let (height, rate) = (plane.height(from) - margin, plane.normal.dot(along));
        match rate {
            ..-1e-12 => entry = entry.max(-height / rate),
            1e-12.. => exit = exit.min(-height / rate),
            _ if height > 0.0 => return None,
            _ => {}
        }
    }
    (entry < exit).then_some(exit)
}

const BARE: Options = Options { scale: 100.0, annotate: false, shade: false, trim: false };

#[test]
fn every_point_shows_the_box_that_a_ray_meets_first() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut compared = 0;
    for view in [View::Axon, View::Roof, View::Elevation(Side::East)].iter().cycle().take(30) {
        let (prisms, building) = heap(&mut random);
        let (drawing, [right, up]) = (draw(&building, &[], view, BARE), view.axes());
        for _ in 0..300 {
            let point = drawing.bounds.min + drawing.bounds.size() * dvec2(random.f64(), random.f64());
            let first = |margin: f64| {
                let hits = prisms.iter().zip(0..).filter_map(|(prism, n)| {
                    Some((exit(prism, margin, right * point.x + up * point.y, view.towards())?, n))
                });
                hits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|hit: (f64, u32)| hit.1.to_string())
            };
            if first(0.002) == first(-0.002) {
                let covers = |figure: &Figure| matches!(figure, Figure::Fill(region, _) if region.contains(point));
                let painted: Vec<String> = drawing
                    .items
                    .iter()
                    .filter(|item| covers(&item.figure))
                    .filter_map(|item| Some(item.element.as_ref()?.to_string()))
                    .collect();
                assert_eq!(painted, Vec::from_iter(first(0.0)), "{view:?} at {point}");
                compared += painted.len();
            }
        }
    }
    assert!(compared > 3000, "{compared}");
}

#[test]
fn an_edge_is_drawn_exactly_where_no_box_stands_in_front() {
    let (mut random, view) = (fastrand::Rng::with_seed(3), View::Axon);
    let mut counts = [0, 0];
    for _ in 0..12 {
        let (prisms, building) = heap(&mut random);
        let drawing = draw(&building, &[], &view, BARE);
        let drawn: Vec<_> = lines(&drawing).filter(|line| line.0 == Layer::Equipment).map(|line| line.2).collect();
        for edge in building.elements().flat_map(|element| element.solids()).flat_map(Solid::edges) {
            let point = edge.from.lerp(edge.to, 0.1 + 0.8 * random.f64());
            let is_behind = |margin: f64| {
                prisms.iter().any(|prism| exit(prism, margin, point, view.towards()).is_some_and(|exit| exit > 0.05))
            };
            let is_drawn = drawn.iter().any(|line| {
                line.distance(view.project(point)) < 2e-4
                    && line.direction().perp_dot(view.project(edge.to - edge.from)).abs() < 1e-3
            });
            if is_behind(0.001) == is_behind(-0.001)
                && (is_behind(0.0)
                    || !prisms
                        .iter()
                        .any(|prism| exit(prism, -1e-6, point, view.towards()).is_some_and(|exit| exit > 0.0)))
            {
                assert_eq!(is_drawn, !is_behind(0.0), "at {point}");
                counts[usize::from(is_drawn)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn a_box_of_triangles_shows_nine_edges_and_no_diagonal() {
    let (_, mut building) = heap(&mut fastrand::Rng::with_seed(4));
    building.storeys[0].elements = building.storeys[0].elements[1..2].into();
    assert_eq!(lines(&draw(&building, &[], &View::Axon, BARE)).count(), 9);
}
