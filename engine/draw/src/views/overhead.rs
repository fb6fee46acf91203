//! The dashed lines of what is above a plan's cut.

use modeller_geometry::{DVec2, DVec3, Plane, Polygon, Region, Segment, Solid, convex_hull, signed_area};
use modeller_model::{Element, Kind};

use crate::flat::{bridged, united};
use crate::hidden::{Faces, Sight, Solids};
use crate::paint::Linework;
use crate::{Colour, Drawing, Layer, Pen};

/// Metres. Planks with narrower joints are one floor.
const JOINT: f64 = 0.03;

/// Dashes the outlines of floors, roofs, beams and services, except where the cut walls cover them.
/// With no walls, services are the subject of the plan, and have full lines.
pub(super) fn draw(drawing: &mut Drawing, elements: &[&Element], cut: Plane, walls: &Faces, is_built: bool) {
    let nothing = Solids::default();
    let mut viewer = Sight::new(&nothing, cut, walls).viewer();
    let mut uncovered = |region: &Region| {
        let mut lines = Vec::new();
        for edge in region.edges() {
            viewer.trace([edge.from, edge.to].map(|end| end.extend(cut.distance - 0.01)), &mut lines);
        }
        lines.into_iter().map(|[from, to]| Segment::new(from.truncate(), to.truncate()))
    };
    let mut linework = Linework::default();
    for kind in [Kind::Slab, Kind::Roof] {
        let plans: Vec<Region> =
            elements.iter().filter(|e| e.kind == kind).flat_map(|e| e.solids()).map(plan_of).collect();
        linework.add(Layer::Overhead, None, Pen::OVERHEAD, uncovered(&bridged(&plans, JOINT)));
    }
    let services = if is_built { Pen::OVERHEAD } else { Pen::LIGHT }.coloured(Colour::SERVICES);
    for element in elements {
        let (layer, pen) = match element.kind {
            Kind::Duct | Kind::Pipe => (Layer::of(element.kind), services),
            Kind::Marker if !is_built => (Layer::Equipment, services),
            Kind::Beam | Kind::Window | Kind::Box | Kind::Furniture | Kind::Stair | Kind::Ramp => {
                (Layer::Overhead, Pen::OVERHEAD)
            }
            Kind::Member if element.bounds.plan().size().max_element() > 1.0 => (Layer::Overhead, Pen::OVERHEAD),
            _ => continue,
        };
        let outline = match &element.parts[..] {
            [part] => plan_of(&part.solid),
            parts => Region::unite(&parts.iter().map(|part| plan_of(&part.solid)).collect::<Vec<_>>()),
        };
        linework.add(layer, Some(&element.id), pen, uncovered(&outline));
    }
    linework.draw(drawing);
}

/// What a solid covers, without the bolt holes and notches of a beam that is otherwise straight.
pub(super) fn plan_of(solid: &Solid) -> Region {
    if !solid.is_mesh() {
        return united(&solid.prisms().map(|prism| prism.ring.to_vec()).collect::<Vec<_>>());
    }
    if !solid.is_closed() {
        return solid.shadow();
    }
    let tops: Vec<[DVec2; 3]> =
        solid.triangles().map(|corners| corners.map(DVec3::truncate)).filter(|ring| signed_area(ring) > 1e-9).collect();
    let hull = Polygon::new(convex_hull(tops.iter().flatten().copied()));
    let is_narrow = hull.area() < 0.25 * hull.perimeter();
    if is_narrow && hull.outer.len() > 2 && tops.iter().map(|ring| signed_area(ring)).sum::<f64>() > 0.9 * hull.area() {
        return hull.into();
    }
    Region::from_rings(tops)
}
