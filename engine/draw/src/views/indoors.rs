//! Which faces look into a room. A wall's material is its facing, and is not drawn on those.

use modeller_geometry::{Aabb, DVec3, Plane, Region};

use crate::hidden::{Face, Faces, Sight, Solids, Tree};
use crate::survey::Survey;

pub(super) struct Indoors<'a> {
    outlines: Vec<&'a Region>,
    tree: Tree,
    solids: &'a Solids<'a>,
    /// Over everything.
    sky: Plane,
}

impl<'a> Indoors<'a> {
    pub fn new(survey: &'a Survey<'_>) -> Self {
        let rooms = survey.building.elements().filter_map(|element| Some((element.bounds, &element.room()?.outline)));
        let (boxes, outlines): (Vec<Aabb>, _) = rooms.unzip();
        let sky = Plane { normal: DVec3::Z, distance: survey.built.max.z + 1.0 };
        Self { outlines, tree: Tree::new(boxes), solids: survey.solids(), sky }
    }

    /// A courtyard may be a room too, so something must also be overhead.
    pub fn holds(&self, face: &Face) -> bool {
        let point = face.ring.iter().sum::<DVec3>() / face.ring.len() as f64 + face.plane.normal * 0.02;
        let mut is_in_room = false;
        self.tree.meeting(Aabb::of([point]), |i| is_in_room |= self.outlines[i].contains(point.truncate()));
        let (nothing, mut open) = (Faces::default(), Vec::new());
        if is_in_room {
            Sight::new(self.solids, self.sky, &nothing).viewer().trace([point, point + DVec3::X * 0.005], &mut open);
        }
        is_in_room && open.is_empty()
    }
}
