use fastrand::Rng;
use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Mesh, Prism, Slope, Solid, dvec2, dvec3};

use super::{Meeting, Overlap, Surveyor};

fn cuboid(min: [f64; 3], max: [f64; 3]) -> Prism {
    Prism::cuboid(Aabb { min: min.into(), max: max.into() }).unwrap()
}

fn block(min: [f64; 3], max: [f64; 3]) -> Solid {
    Solid::from_prisms([cuboid(min, max)])
}

fn cylinder(centre: DVec2, radius: f64, bottom: f64, top: f64) -> Solid {
    let ring: Vec<DVec2> = (0..48).map(|i| centre + Degrees(7.5 * f64::from(i)).direction() * radius).collect();
    Solid::from_prisms(Prism::upright(&ring, bottom, top))
}

/// The same surface as triangles, turned so that no face is square to the axes.
fn tumbled(solid: &Solid) -> Solid {
    let turn = glam::DQuat::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), 0.7);
    Solid::from_mesh(Mesh::welded(solid.triangles().map(|corners| corners.map(|point| turn * point))))
}

fn overlap(a: &[Solid], b: &[Solid]) -> Option<Overlap> {
    match Surveyor::default().meeting(a.iter(), b.iter()) {
        Meeting::Overlapping(overlap) => Some(overlap),
        Meeting::Apart => None,
        Meeting::TooIntricate => panic!("the search was given up"),
    }
}

/// As prisms, as a prism and a mesh, and as two turned meshes, which must all agree.
fn agreed(a: &Solid, b: &Solid) -> Option<Overlap> {
    let exact = overlap(std::slice::from_ref(a), std::slice::from_ref(b));
    let mixed = overlap(&[Solid::from_mesh(Mesh::welded(b.triangles()))], std::slice::from_ref(a));
    for other in [mixed, overlap(&[tumbled(a)], &[tumbled(b)])] {
        assert_eq!(exact.map(|o| o.passes_through), other.map(|o| o.passes_through), "{exact:?} {other:?}");
        assert!((exact.map_or(0.0, |o| o.depth) - other.map_or(0.0, |o| o.depth)).abs() < 1e-5, "{exact:?} {other:?}");
    }
    exact
}

#[track_caller]
fn assert_depth(found: Option<Overlap>, depth: f64) {
    assert!((found.unwrap().depth - depth).abs() < 1e-6, "{found:?} is not {depth} deep");
}

#[test]
fn solids_that_touch_are_apart() {
    assert_eq!(agreed(&block([0.0; 3], [1.0; 3]), &block([1.0, 0.0, 0.0], [2.0, 1.0, 1.0])), None);
}

#[test]
fn depth_is_the_least_side_of_a_square_overlap() {
    let found = agreed(&block([0.0; 3], [1.0; 3]), &block([0.9, 0.3, 0.5], [2.0; 3]));
    assert_depth(found, 0.1);
    assert!((found.unwrap().volume - 0.1 * 0.7 * 0.5).abs() < 1e-9);
}

#[test]
fn a_buried_solid_overlaps_by_its_own_thickness() {
    assert_depth(agreed(&block([0.0; 3], [3.0; 3]), &block([1.0; 3], [2.0, 1.4, 2.0])), 0.4);
}

#[test]
fn a_wedge_holds_its_inscribed_circle() {
    let wedge = Solid::from_prisms(Prism::upright(&[dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(0.0, 3.0)], 0.0, 9.0));
    assert_depth(agreed(&wedge, &block([-1.0; 3], [5.0; 3])), 2.0);
}

#[test]
fn a_ball_spans_pieces_and_parts() {
    let layers = [0.0, 0.015, 0.03].map(|x| cuboid([x, 0.0, 0.0], [x + 0.015, 2.0, 2.0]));
    let intruder = block([-1.0, 0.5, 0.5], [1.0; 3]);
    assert_depth(agreed(&Solid::from_prisms(layers.clone()), &intruder), 0.045);
    assert_depth(overlap(&layers.map(|layer| tumbled(&Solid::from_prisms([layer]))), &[tumbled(&intruder)]), 0.045);
}

#[test]
fn a_junction_holds_more_than_its_limbs() {
    let cross = [([-9.0, -0.5], [9.0, 0.5]), ([-0.5, 0.5], [0.5, 7.0]), ([-0.5, -5.0], [0.5, -0.5])];
    let cross = Solid::from_prisms(cross.map(|(min, max)| cuboid([min[0], min[1], 0.0], [max[0], max[1], 3.0])));
    assert_depth(agreed(&cross, &block([-6.0, -20.0, -1.0], [20.0; 3])), 2f64.sqrt());
}

#[test]
fn a_solid_in_a_hole_is_apart() {
    let sides = [
        cuboid([0.0; 3], [1.0, 1.0, 3.0]),
        cuboid([2.0, 0.0, 0.0], [3.0, 1.0, 3.0]),
        cuboid([1.0, 0.0, 2.0], [2.0, 1.0, 3.0]),
    ];
    assert_eq!(agreed(&Solid::from_prisms(sides), &block([1.0, -1.0, 0.0], [2.0; 3])), None);
}

#[test]
fn round_columns_overlap_by_their_lens() {
    let depth = agreed(&cylinder(DVec2::ZERO, 0.3, 0.0, 3.0), &cylinder(dvec2(0.5, 0.0), 0.3, 1.0, 4.0)).unwrap().depth;
    assert!((depth - 0.1).abs() < 0.002, "{depth}");
}

#[test]
fn thin_solids_pass_through_or_graze() {
    let wall = block([0.0; 3], [0.3, 4.0, 3.0]);
    let pane = block([0.0; 3], [0.01, 4.0, 3.0]);
    let cases = [
        ("rod through a wall", &wall, block([-1.0, 1.0, 1.0], [1.0, 1.01, 1.01]), true),
        ("duct through a pane", &pane, block([-1.0, 1.0, 1.0], [1.0, 1.3, 1.2]), true),
        ("duct through a pane's edge", &pane, block([-1.0, 3.9, 1.0], [1.0, 4.3, 1.2]), true),
        ("nail in a wall", &wall, block([-1.0, 1.0, 1.0], [0.2, 1.01, 1.01]), false),
        ("rail let into a wall's face", &wall, block([-0.2, -1.0, 1.0], [0.015, 5.0, 1.2]), false),
        ("rug under a wall", &wall, block([-1.0, 1.0, 0.0], [1.0, 2.0, 0.01]), false),
    ];
    for (name, a, b, passes_through) in cases {
        assert_eq!(agreed(a, &b).unwrap().passes_through, passes_through, "{name}");
    }
}

#[test]
fn a_mesh_with_a_face_missing_or_turned_still_has_an_inside() {
    let cube: Vec<_> = block([0.0; 3], [1.0; 3]).triangles().collect();
    for face in 0..6 {
        let is_spoilt = |i: usize| i / 2 == face;
        let open = cube.iter().enumerate().filter(|&(i, _)| !is_spoilt(i)).map(|(_, &corners)| corners);
        let turned = cube.iter().enumerate().map(|(i, &[a, b, c])| if is_spoilt(i) { [a, c, b] } else { [a, b, c] });
        for mesh in [Mesh::welded(open), Mesh::welded(turned)] {
            let solid = [Solid::from_mesh(mesh)];
            assert!(!solid[0].is_closed());
            assert_depth(overlap(&solid, &[block([0.95, -1.0, -1.0], [2.0; 3])]), 0.05);
        }
    }
}

#[test]
fn a_bare_sheet_has_no_inside() {
    let sheet = tumbled(&Solid::from_mesh(Mesh::welded(block([0.0; 3], [1.0; 3]).triangles().take(2))));
    assert_eq!(overlap(&[sheet], &[block([-2.0; 3], [2.0; 3])]), None);
}

#[test]
fn a_soffit_is_found_straight_up() {
    let roof = Prism::new(
        &[dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(0.0, 4.0)],
        Slope::through(DVec3::Z, DVec2::X),
        Slope::level(9.0),
    );
    let roof = Solid::from_prisms(roof).moved(DVec3::Z);
    let soffit = |x: f64, y: f64| Surveyor::default().soffit(&roof, dvec3(x, y, 0.5), 5.0).map(modeller_model::rounded);
    assert_eq!([soffit(1.0, 1.0), soffit(3.0, 3.0), soffit(3.8, 0.1)], [Some(2.5), None, None]);
}

/// Some cells of an uneven 3 × 3 × 2 lattice, and the rest.
fn lattice(rng: &mut Rng) -> (Vec<Aabb>, Vec<Aabb>) {
    let mut cuts = |count: usize| {
        let mut at = rng.f64() * 0.4;
        Vec::from_iter((0..=count).map(|_| {
            at += 0.1 + rng.f64() * 0.6;
            at
        }))
    };
    let padded = |cuts: Vec<f64>| [vec![-9.0], cuts, vec![9.0]].concat();
    let (xs, ys, zs) = (padded(cuts(3)), padded(cuts(3)), padded(cuts(2)));
    let cells = itertools::iproduct!(xs.windows(2), ys.windows(2), zs.windows(2));
    let cells = cells.map(|(x, y, z)| Aabb { min: dvec3(x[0], y[0], z[0]), max: dvec3(x[1], y[1], z[1]) });
    cells.partition(|cell| cell.size().max_element() < 1.0 && rng.f64() < 0.7)
}

#[test]
fn no_sampled_ball_beats_the_one_found_and_it_fits() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..60 {
        let [(a, not_a), (b, not_b)] = [lattice(&mut rng), lattice(&mut rng)];
        let room = |point: DVec3| {
            let gaps = not_a.iter().chain(&not_b).map(|cell| point.distance(point.clamp(cell.min, cell.max)));
            2.0 * gaps.fold(f64::INFINITY, f64::min)
        };
        let solid = |cells: &[Aabb]| Solid::from_prisms(cells.iter().filter_map(|&cell| Prism::cuboid(cell)));
        let Some(found) = agreed(&solid(&a), &solid(&b)) else { continue };
        assert!((room(found.at) - found.depth).abs() < 1e-5, "{found:?} has room for {}", room(found.at));
        let sampled =
            (0..2_000).map(|_| room(dvec3(rng.f64() * 2.5, rng.f64() * 2.5, rng.f64() * 2.0))).fold(0.0, f64::max);
        assert!(sampled <= found.depth + 1e-5, "{found:?} is beaten by {sampled}");
    }
}

#[test]
fn stretching_along_an_overlap_leaves_its_depth() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20 {
        let (radius, x) = (0.05 + rng.f64() * 0.2, rng.f64() * 0.1);
        let depth = |length: f64| {
            let wall = block([x, -1.0, -1.0], [1.0, 1.0, length]);
            overlap(&[tumbled(&cylinder(dvec2(0.06, 0.0), radius, 0.0, length + 1.0))], &[tumbled(&wall)])
                .unwrap()
                .depth
        };
        assert!((depth(3.0) - depth(3.0 + rng.f64())).abs() < 1e-5);
    }
}
