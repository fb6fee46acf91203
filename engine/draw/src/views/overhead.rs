//! The dashed lines of what is above a plan's cut.

use modeller_geometry::{DVec3, Rect, Region, Segment, Solid, ring_edges};
use modeller_model::{Element, Kind};

use crate::flat::fused;
use crate::hidden::{Sight, Solids};
use crate::paint::Linework;
use crate::{Colour, Drawing, Layer, Pen};

/// Dashes the outlines of floors, roofs, beams and services, except where the sight's screens,
/// which are the cut walls, cover them.
pub(super) fn draw(drawing: &mut Drawing, elements: &[&Element], sight: Sight) {
    let nothing = Solids::default();
    let sight = Sight { solids: &nothing, grounds: Rect::EMPTY, ..sight };
    let uncovered = |outline: &mut dyn Iterator<Item = Segment>| {
        let mut lines = Vec::new();
        for edge in outline {
            sight.trace([edge.from, edge.to].map(|end| end.extend(sight.cut.distance - 0.01)), &mut lines);
        }
        lines.into_iter().map(|[from, to]| Segment::new(from.truncate(), to.truncate()))
    };
    let mut linework = Linework::default();
    for kind in [Kind::Slab, Kind::Roof] {
        let shadows: Vec<Region> =
            elements.iter().filter(|e| e.kind == kind).flat_map(|e| e.solids()).map(Solid::shadow).collect();
        linework.add(Layer::Overhead, None, Pen::OVERHEAD, uncovered(&mut fused(&shadows).edges()));
    }
    for element in elements {
        let (layer, pen) = match element.kind {
            Kind::Duct | Kind::Pipe => (Layer::of(element.kind), Pen::OVERHEAD.coloured(Colour::SERVICES)),
            Kind::Beam | Kind::Window | Kind::Box | Kind::Furniture | Kind::Stair | Kind::Ramp => {
                (Layer::Overhead, Pen::OVERHEAD)
            }
            Kind::Member if element.bounds.plan().size().max_element() > 1.0 => (Layer::Overhead, Pen::OVERHEAD),
            _ => continue,
        };
        let mut outline = element.solids().flat_map(outline);
        linework.add(layer, Some(&element.id), pen, uncovered(&mut outline));
    }
    linework.draw(drawing);
}

fn outline(solid: &Solid) -> Vec<Segment> {
    if solid.shape().prisms().len() == 1 {
        return solid.prisms().flat_map(|prism| ring_edges(&prism.ring).collect::<Vec<_>>()).collect();
    }
    if !solid.is_mesh() {
        return solid.shadow().edges().collect();
    }
    let faces_down = |normal: DVec3| normal.z < -1e-3;
    let turning = solid.edges().filter(|edge| faces_down(edge.normals[0]) != faces_down(edge.normals[1]));
    turning.map(|edge| Segment::new(edge.from.truncate(), edge.to.truncate())).collect()
}
