use modeller_geometry::{DVec2, DVec3, Degrees, dvec2, dvec3};

/// Where a picture is taken from. It never rolls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    pub target: DVec3,
    /// The vertical field of view.
    pub fov: Degrees,
    /// A shift lens: how far the picture's middle lies right of and above the line of sight, in
    /// metres at one metre's distance. With a level gaze it keeps verticals upright.
    pub shift: DVec2,
}

impl Camera {
    /// Metres along the line of sight. Nothing nearer is drawn or counted, and nothing is too far.
    pub const NEAR: f64 = 0.05;

    pub fn new(eye: DVec3, target: DVec3, fov: Degrees) -> Self {
        Self { eye, target, fov, shift: DVec2::ZERO }
    }

    /// Unit vectors: right, up and ahead. Looking straight down, north is up.
    pub fn axes(&self) -> [DVec3; 3] {
        let ahead = (self.target - self.eye).try_normalize().unwrap_or(DVec3::Y);
        let right = ahead.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X);
        [right, right.cross(ahead), ahead]
    }

    /// What it sees in a picture whose width is `aspect` times its height.
    pub fn frustum(&self, aspect: f64) -> Frustum {
        let rise = Degrees(self.fov.0 / 2.0).tan();
        let half = dvec2(rise * aspect, rise);
        let [right, up, ahead] = self.axes();
        let rows = [(right - ahead * self.shift.x) / half.x, (up - ahead * self.shift.y) / half.y, ahead];
        Frustum { eye: self.eye, rows }
    }
}

/// The space that a picture shows. The renderer projects through it and the film judge counts with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    pub eye: DVec3,
    /// Applied to a point less the eye, these give its place across and up the picture (each from
    /// -1 to 1) times its depth, and its depth.
    pub rows: [DVec3; 3],
}

impl Frustum {
    pub fn contains(&self, point: DVec3) -> bool {
        let seen = self.apply(point);
        seen.z >= Camera::NEAR && seen.x.abs() <= seen.z && seen.y.abs() <= seen.z
    }

    /// Where a point ahead of the camera falls: (0, 0) is the picture's top left and (1, 1) its
    /// bottom right.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.apply(point);
        (seen.z >= Camera::NEAR).then(|| dvec2(1.0 + seen.x / seen.z, 1.0 - seen.y / seen.z) / 2.0)
    }

    fn apply(&self, point: DVec3) -> DVec3 {
        let [across, up, ahead] = self.rows.map(|row| row.dot(point - self.eye));
        dvec3(across, up, ahead)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_angle_lens_sees_as_far_aside_as_ahead() {
        let frustum = Camera::new(DVec3::ZERO, DVec3::Y, Degrees(90.0)).frustum(2.0);
        assert!(frustum.contains(dvec3(19.9, 10.0, 9.9)));
        for outside in [dvec3(20.1, 10.0, 0.0), dvec3(0.0, 10.0, -10.1), dvec3(0.0, -1.0, 0.0), dvec3(0.0, 0.01, 0.0)] {
            assert!(!frustum.contains(outside), "{outside}");
        }
        let place = frustum.project(dvec3(10.0, 10.0, 5.0)).unwrap();
        assert!(place.abs_diff_eq(dvec2(0.75, 0.25), 1e-12));
    }
}
