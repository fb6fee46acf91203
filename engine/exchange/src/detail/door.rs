//! Which parts of a door swing, and which parts of a window are glass.

use modeller_geometry::{Aabb, DVec3, dvec2, dvec3};
use modeller_model::{Material, Opening, Part, Role, Style};

use super::surroundings::covers;

/// Metres. A part that keeps this far from the jambs and the head is on the leaf.
const FRAME_WIDTH: f64 = 0.03;

/// A part's triangles, measured along, through and up the opening from the middle of its sill.
fn elevation(part: &Part, opening: &Opening) -> Vec<[DVec3; 3]> {
    let origin = opening.centre.with_z(opening.sill());
    let measure = |point: DVec3| {
        let plan = (point - origin).truncate();
        dvec3(plan.dot(opening.along), plan.dot(opening.facing), point.z - origin.z)
    };
    part.solid.triangles().map(|corners| corners.map(measure)).collect()
}

/// Whether the triangles hide the point at fractions of the opening's width, from its middle, and height.
fn hides(triangles: &[[DVec3; 3]], opening: &Opening, across: f64, up: f64) -> bool {
    let point = dvec2(across * opening.width, up * opening.height);
    triangles.iter().any(|corners| covers(corners.map(|corner| dvec2(corner.x, corner.z)), point))
}

pub fn find_leaves(parts: &mut [Part], opening: &Opening) {
    for part in parts {
        let triangles = elevation(part, opening);
        let bounds = Aabb::of(triangles.iter().flatten().copied());
        let samples = itertools::iproduct!([-0.23, 0.23], [0.035, 0.3, 0.5]);
        let is_in_the_way = samples.into_iter().any(|(across, up)| hides(&triangles, opening, across, up));
        let half = opening.width / 2.0 - FRAME_WIDTH;
        let is_inside = bounds.min.x > -half && bounds.max.x < half && bounds.max.z < opening.height - FRAME_WIDTH;
        let is_on_leaf = is_inside && bounds.max.z > 0.1 && bounds.min.z < 2.0;
        let is_handle = bounds.size().max_element() < 0.4 && bounds.min.z > 0.5 && bounds.max.z < 1.5;
        part.role = match part.role {
            _ if is_in_the_way || is_on_leaf || is_handle => {
                Role::Leaf(u8::from(opening.style == Some(Style::Double) && bounds.centre().x > 0.05))
            }
            Role::Glass => Role::Glass,
            _ => Role::Frame,
        };
    }
}

/// In a window that the file gives no glass, a part that fills the view is taken for it.
pub fn find_glass(parts: &mut [Part], opening: &Opening) {
    let has_glass = parts.iter().any(|part| part.role == Role::Glass);
    for part in parts.iter_mut().filter(|part| part.role != Role::Glass) {
        let fills_view = || {
            let triangles = elevation(part, opening);
            let samples = itertools::iproduct!([-0.31, -0.13, 0.13, 0.31], [0.27, 0.43, 0.71]);
            samples.filter(|&(across, up)| hides(&triangles, opening, across, up)).count() >= 4
        };
        part.role = if !has_glass && fills_view() { Role::Glass } else { Role::Frame };
        if part.role == Role::Glass {
            part.material = Material::stock("glass");
        }
    }
}
