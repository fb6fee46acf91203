//! Elements as the IFC linker makes them: meshes that lap at their joints.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, DVec3, Mesh, Prism, Segment, Solid, dvec2};
use modeller_model::{
    Building, Code, Detail, Element, Kind, Linked, Material, Member, Opening, Part, Run, Storey, Structural, Wall,
};

use crate::{Checker, Discipline, Report};

fn element(id: &str, kind: Kind, class: &str, min: [f64; 3], max: [f64; 3]) -> Element {
    let bounds = Aabb { min: min.into(), max: max.into() };
    let mesh = Mesh::welded(Solid::from_prisms(Prism::cuboid(bounds)).triangles());
    let parts = vec![Part::body(Solid::from_mesh(mesh), Material::stock("concrete"))];
    let linked = Some(Arc::new(Linked { class: class.to_owned(), ..Linked::default() }));
    Element { linked, ..Element::new(id.into(), "link".into(), kind, "ground".into(), parts) }
}

/// 0.2 thick, along X.
fn wall(id: &str, from: f64, to: f64) -> Element {
    let detail =
        Detail::Wall(Wall { line: Segment::new(dvec2(from, 0.0), dvec2(to, 0.0)), thickness: 0.2, external: true });
    Element { detail, ..element(id, Kind::Wall, "IfcWall", [from, -0.1, 0.0], [to, 0.1, 3.0]) }
}

fn beam(length: f64, material: Option<Structural>) -> Element {
    let detail = Detail::Member(Member {
        axis: [0.0, length].map(|x| DVec3::new(x, 0.0, 3.0)),
        size: dvec2(0.2, 0.4),
        material,
    });
    Element { detail, ..element("beam", Kind::Beam, "IfcBeam", [0.0, -0.1, 2.8], [length, 0.1, 3.2]) }
}

fn building(elements: impl IntoIterator<Item = Element>) -> Building {
    let elements = elements.into_iter().map(Arc::new).collect();
    let storey = Storey { id: "ground".into(), name: "ground".into(), elevation: 0.0, height: 3.0, elements };
    Building { storeys: vec![storey], ..Building::default() }
}

fn report(elements: impl IntoIterator<Item = Element>) -> Report {
    Checker::default().check(&building(elements))
}

fn depths(elements: impl IntoIterator<Item = Element>) -> Vec<f64> {
    report(elements).findings.iter().filter(|finding| finding.code == Code::Clash).filter_map(|f| f.measured).collect()
}

#[test]
fn walls_may_lap_by_a_thickness_but_not_run_together() {
    assert!(depths([wall("a", 0.0, 4.1), wall("b", 3.9, 8.0)]).is_empty());
    assert_eq!(depths([wall("a", 0.0, 5.0), wall("b", 3.9, 8.0)]), [0.2]);
}

#[test]
fn floors_may_lap_over_a_wall_but_not_over_a_room() {
    let slab = |id: &str, from: f64| element(id, Kind::Slab, "IfcSlab", [from, 0.0, -0.25], [from + 5.0, 5.0, 0.0]);
    assert!(depths([slab("a", 0.0), slab("b", 4.7)]).is_empty());
    assert_eq!(depths([slab("a", 0.0), slab("b", 3.0)]), [0.25]);
    let pad = element("pad", Kind::Slab, "IfcSlab", [1.0, 1.0, -0.6], [3.0, 3.0, -0.1]);
    assert!(depths([slab("a", 0.0), pad]).is_empty(), "a footing is often classed as a slab");
}

#[test]
fn the_ifc_class_goes_before_the_kind() {
    let sunk = |class: &str| {
        depths([wall("a", 0.0, 4.0), element("b", Kind::Other, class, [1.0, 0.05, 1.0], [2.0, 0.5, 2.0])])
    };
    assert!(sunk("IfcDiscreteAccessory").is_empty());
    assert_eq!(sunk("IfcBuildingElementProxy"), [0.05]);
}

#[test]
fn a_thing_with_no_class_may_be_built_in_if_slender_or_buried() {
    let with = |min, max| depths([wall("a", 0.0, 4.0), element("b", Kind::Other, "IfcBuildingElementProxy", min, max)]);
    assert!(with([1.0, 0.0, 2.7], [1.05, 4.0, 3.0]).is_empty());
    assert!(with([1.0, -0.05, 1.0], [1.2, 0.15, 1.2]).is_empty());
    assert_eq!(with([1.0, 0.05, 1.0], [1.2, 0.25, 1.2]), [0.05]);
}

#[test]
fn a_linked_beam_may_stand_on_posts_of_any_class_or_lie_in_the_earth() {
    let long = beam(20.0, Some(Structural::Steel));
    let post = |x: f64| {
        let axis = [0.0, 2.8].map(|z| DVec3::new(x, 0.0, z));
        let detail = Detail::Member(Member { axis, size: dvec2(0.2, 0.2), material: Some(Structural::Steel) });
        Element {
            detail,
            ..element(&format!("post{x}"), Kind::Beam, "IfcBeam", [x - 0.1, -0.1, 0.0], [x + 0.1, 0.1, 2.8])
        }
    };
    assert_eq!(report([long.clone(), post(0.0), post(10.0), post(20.0)]).findings, []);
    assert_eq!(report([long.clone(), post(0.0), post(20.0)]).findings[0].measured, Some(20.0));
    assert_eq!(report([long.moved(DVec3::Z * -4.0)]).findings, []);
}

#[test]
fn only_a_whole_linked_thing_floats() {
    let chest = element("chest", Kind::Furniture, "IfcFurniture", [0.0, 0.0, 1.0], [1.0, 1.0, 2.0]);
    let part = Linked { assembly: Some("whole".into()), ..Linked::default() };
    assert_eq!(report([chest.clone()]).findings[0].code, Code::Floating);
    assert_eq!(report([Element { linked: Some(Arc::new(part)), ..chest }]).findings, []);
}

#[test]
fn a_duplicate_is_a_clash_whatever_may_join() {
    let plate = |id: &str| element(id, Kind::Member, "IfcPlate", [0.0; 3], [1.0, 1.0, 0.01]);
    assert_eq!(depths([plate("a"), plate("b")]), [0.01]);
}

#[test]
fn a_heap_of_solids_is_cut_short_and_says_so() {
    let heap = report((0..100).map(|i| element(&format!("b{i}"), Kind::Furniture, "IfcFurniture", [0.0; 3], [1.0; 3])));
    assert!(
        heap.findings.len() < 1_600 && heap.not_checked[0].starts_with("Further clashes of 83 elements"),
        "{:?}",
        heap.not_checked
    );
}

#[test]
fn an_open_mesh_is_checked_and_named() {
    let mut open = wall("open", 0.0, 4.0);
    open.parts[0].solid = Solid::from_mesh(Mesh::welded(open.triangles().skip(2).collect::<Vec<_>>()));
    let report = report([open, wall("b", 1.0, 3.0)]);
    assert!(
        report.findings.len() == 1
            && report.not_checked[0].contains("open meshes")
            && report.not_checked[0].contains("`open`")
    );
}

#[test]
fn a_beam_of_unknown_material_is_not_judged() {
    assert_eq!(report([beam(20.0, Some(Structural::Steel))]).counts()["span-over-limit"], 1);
    let unknown = report([beam(20.0, None)]);
    assert!(
        !unknown.counts().contains_key("span-over-limit")
            && unknown.not_checked[0].starts_with("Spans not judged for 1 beam ")
    );
}

#[test]
fn a_discipline_sees_its_own_findings() {
    let duct = element("duct", Kind::Duct, "IfcDuctSegment", [1.0, -1.0, 2.9], [1.3, 1.0, 3.1]);
    let building =
        building([beam(4.0, None), duct, element("post", Kind::Column, "IfcColumn", [0.0; 3], [0.1, 0.1, 2.8])]);
    let report = Checker::default().check(&building);
    let seen = Discipline::ALL.map(|discipline| report.only(&building, &[discipline]).findings.len());
    assert_eq!(seen, [0, 1, 1, 0, 0]);
}

#[test]
fn thin_sections_may_lap_but_not_lie_in_each_other() {
    let sheet = |id: &str, y: f64| {
        let axis = [0.0, 6.0].map(|x| DVec3::new(x, y, 0.005));
        let detail = Detail::Member(Member { axis, size: dvec2(1.0, 0.01), material: Some(Structural::Steel) });
        Element { detail, ..element(id, Kind::Beam, "IfcBeam", [0.0, y - 0.5, 0.0], [6.0, y + 0.5, 0.01]) }
    };
    assert!(depths([sheet("a", 0.0), sheet("b", 0.9)]).is_empty());
    assert_eq!(depths([sheet("a", 0.0), sheet("b", 0.3)]), [0.01]);
}

#[test]
fn walls_may_lap_at_the_floor_between_them() {
    let above = |by: f64| depths([wall("a", 0.0, 4.0), wall("b", 0.0, 4.0).moved(DVec3::Z * by)]);
    assert_eq!((above(2.7), above(1.0)), (vec![], vec![0.2]));
}

#[test]
fn furniture_may_stand_in_a_finish_but_not_in_a_floor() {
    let chest = element("chest", Kind::Furniture, "IfcFurniture", [1.0, 1.0, 0.0], [2.0, 2.0, 1.0]);
    let with = |bottom: f64| {
        depths([chest.clone(), element("slab", Kind::Slab, "IfcSlab", [0.0, 0.0, bottom], [5.0, 5.0, 0.05])])
    };
    assert_eq!((with(0.0), with(-0.2)), (vec![], vec![0.05]));
}

#[test]
fn runs_of_no_system_may_meet_at_an_end_but_not_cross() {
    let run = |id: &str, kind: Kind, from: [f64; 2], to: [f64; 2]| {
        let path = [from, to].map(|[x, y]| DVec3::new(x, y, 2.0));
        let bounds = Aabb::of(path).grown(0.1);
        let detail = Detail::Run(Box::new(Run { path: path.into(), size: dvec2(0.2, 0.2), system: String::new() }));
        Element { detail, ..element(id, kind, "IfcFlowSegment", bounds.min.into(), bounds.max.into()) }
    };
    let with = |kind: Kind, from: f64| {
        depths([run("a", Kind::Duct, [0.0, 0.0], [4.0, 0.0]), run("b", kind, [2.0, from], [2.0, 3.0])])
    };
    assert!(with(Kind::Duct, 0.0).is_empty());
    assert_eq!([with(Kind::Duct, -3.0), with(Kind::Pipe, 0.0)], [[0.2]; 2]);
}

#[test]
fn a_floor_may_lap_a_window_but_not_cross_it() {
    let (centre, host) = (DVec3::new(2.0, 0.0, 1.5), Some("host".into()));
    let (along, facing, rooms) = (DVec2::X, DVec2::Y, [None, None]);
    let opening = Opening {
        host,
        centre,
        along,
        facing,
        width: 2.0,
        height: 3.0,
        depth: 0.2,
        style: None,
        rooms,
        external: true,
    };
    let window = element("window", Kind::Window, "IfcWindow", [1.0, -0.05, 0.0], [3.0, 0.05, 3.0]);
    let window = Element { detail: Detail::Opening(Box::new(opening)), ..window };
    let with =
        |z: f64| depths([window.clone(), element("slab", Kind::Slab, "IfcSlab", [0.0, -0.1, z - 0.2], [5.0, 5.0, z])]);
    assert_eq!((with(0.1), with(1.5)), (vec![], vec![0.1]));
}
