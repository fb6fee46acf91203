//! Laws that hold for any outline, tried on seeded random ones.

use fastrand::Rng;
use modeller_geometry::{
    DVec2, Degrees, Mesh, Plane, Polygon, Prism, Rect, Region, Slope, Solid, convex_hull, dvec2, dvec3, signed_area,
};

/// A concave ring with edges at any angle.
fn star(random: &mut Rng) -> Region {
    let (corners, centre) = (random.usize(4..14), dvec2(random.f64(), random.f64()) * 6.0);
    let corner =
        |index: usize| centre + Degrees(360.0 * index as f64 / corners as f64).direction() * (1.0 + 5.0 * random.f64());
    Region::from_rings([(0..corners).map(corner).collect::<Vec<_>>()])
}

/// Rectangles on a coarse grid, whose edges and corners often coincide.
fn blocks(random: &mut Rng) -> Region {
    let mut point = |least: u8| dvec2(f64::from(random.u8(least..6)), f64::from(random.u8(least..6))) * 0.9;
    let rects: Vec<Region> =
        (0..5).map(|_| (point(0), point(1))).map(|(at, size)| Rect::of([at, at + size]).into()).collect();
    Region::unite(&rects[..4]).difference(&rects[4])
}

fn regions() -> impl Iterator<Item = [Region; 2]> {
    let mut random = Rng::with_seed(7);
    (0..150).map(move |round| {
        [round % 2, round % 3].map(|kind| if kind == 0 { star(&mut random) } else { blocks(&mut random) })
    })
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

#[test]
fn areas_add_up() {
    for [a, b] in regions() {
        let shared = a.intersection(&b).area();
        assert_near(a.union(&b).area(), a.area() + b.area() - shared);
        assert_near(a.difference(&b).area(), a.area() - shared);
    }
}

#[test]
fn convex_pieces_fill_a_region() {
    for [a, b] in regions() {
        let region = a.difference(&b);
        let pieces = region.convex_pieces();
        assert!(pieces.iter().all(|piece| Polygon::new(piece.clone()).is_convex()));
        assert_near(pieces.iter().map(|piece| signed_area(piece)).sum(), region.area());
        assert_near(Region::from_rings(&pieces).area(), region.area());
    }
}

#[test]
fn a_sloped_slab_is_closed_and_its_mesh_has_its_volume() {
    let bottom = Slope::through(dvec3(0.0, 0.0, 3.0), dvec2(0.3, -0.1));
    for [a, b] in regions() {
        let region = a.difference(&b);
        let solid = Solid::from_prisms(Prism::fill(&region, bottom, bottom.raised(0.2)));
        let mesh = Mesh::welded(solid.triangles());
        assert_near(solid.volume(), 0.2 * region.area());
        assert_near(mesh.signed_volume(), solid.volume());
        let perimeter: f64 = region.edges().map(|edge| edge.length()).sum();
        assert_near(mesh.area(), 2.0 * region.area() * 1.1_f64.sqrt() + 0.2 * perimeter);
    }
}

#[test]
fn prisms_and_their_mesh_give_the_same_cut() {
    for [region, _] in regions() {
        let solid = Solid::from_prisms(Prism::fill(&region, Slope::level(0.0), Slope::level(3.0)));
        let mesh = Solid::from_mesh(Mesh::welded(solid.triangles()));
        assert_near(mesh.slice(1.2).area(), region.area());
        let upright = Plane::through(dvec3(2.05, 2.01, 0.0), dvec3(0.6, 0.8, 0.0));
        assert_near(mesh.section(upright).area(), solid.section(upright).area());
    }
}

#[test]
fn an_offset_keeps_square_corners() {
    let room = Region::from(Rect::of([DVec2::ZERO, dvec2(4.2, 6.0)]));
    assert_near(room.offset(0.15).area(), 4.5 * 6.3);
    assert_near(room.offset(-0.15).area(), 3.9 * 5.7);
    assert!(room.offset(-2.2).is_empty());
}

#[test]
fn a_hull_keeps_its_corners_when_a_plumb_edge_is_noisy() {
    let points = [[0.0, 5.0], [1e-17, 0.0], [2e-17, 3.0], [4.0, 0.0], [4.0, 5.0]].map(DVec2::from);
    assert_near(signed_area(&convex_hull(points)), 20.0);
}

#[test]
fn a_mesh_whose_faces_wind_both_ways_is_cut_like_a_sound_one() {
    let mut random = Rng::with_seed(5);
    for region in (0..50).map(|_| star(&mut random)).collect::<Vec<_>>() {
        let solid = Solid::from_prisms(Prism::fill(&region, Slope::level(0.0), Slope::level(3.0)));
        let mesh = Mesh::welded(solid.triangles().map(|[a, b, c]| if random.bool() { [a, b, c] } else { [a, c, b] }));
        assert_near(Solid::from_mesh(mesh).slice(1.2).area(), region.area());
    }
}
