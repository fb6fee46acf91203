//! The way between a view's points on the screen and the building's metres.

use egui::{Pos2, Rect, pos2, vec2};
use modeller_geometry::{DVec2, DVec3, dvec2};
use modeller_render::{Camera, Frustum};

/// Which part of a drawing is in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub centre: DVec2,
    /// Points on the screen to a metre.
    pub zoom: f64,
}

impl Lens {
    const ZOOMS: [f64; 2] = [0.02, 2000.0];

    /// Holds `bounds` in `rect`, with `margin` points to spare on every side.
    pub fn fitting(bounds: modeller_geometry::Rect, rect: Rect, margin: f32) -> Self {
        let room = (rect.size() - egui::Vec2::splat(2.0 * margin)).max(rect.size() / 3.0);
        let zoom = (dvec2(room.x.into(), room.y.into()) / bounds.size().max(DVec2::splat(3.0))).min_element();
        Self { centre: bounds.centre(), zoom: zoom.clamp(Self::ZOOMS[0], Self::ZOOMS[1]) }
    }

    pub fn screen(self, rect: Rect, point: DVec2) -> Pos2 {
        let offset = (point - self.centre) * self.zoom;
        rect.center() + vec2(offset.x as f32, -offset.y as f32)
    }

    pub fn point(self, rect: Rect, screen: Pos2) -> DVec2 {
        let offset = screen - rect.center();
        self.centre + dvec2(offset.x.into(), (-offset.y).into()) / self.zoom
    }

    /// What is at `screen` stays there.
    pub fn zoomed(self, rect: Rect, screen: Pos2, factor: f64) -> Self {
        let zoomed = Self { zoom: (self.zoom * factor).clamp(Self::ZOOMS[0], Self::ZOOMS[1]), ..self };
        Self { centre: self.centre + self.point(rect, screen) - zoomed.point(rect, screen), ..zoomed }
    }

    pub fn panned(self, by: egui::Vec2) -> Self {
        Self { centre: self.centre - dvec2(by.x.into(), (-by.y).into()) / self.zoom, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub from: DVec3,
    /// A unit vector.
    pub way: DVec3,
}

impl Ray {
    pub fn at(self, metres: f64) -> DVec3 {
        self.from + self.way * metres
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// With the building's directions that are right and up on the screen.
    Flat(Lens, [DVec3; 2]),
    Solid(Frustum),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub rect: Rect,
    pub projection: Projection,
}

impl Eye {
    /// Metres before a flat view's origin at which its rays start.
    const OUTSIDE: f64 = 1e5;

    pub fn through(camera: Camera, rect: Rect) -> Self {
        Self { rect, projection: Projection::Solid(camera.frustum(rect.aspect_ratio().into())) }
    }

    pub fn is_solid(self) -> bool {
        matches!(self.projection, Projection::Solid(_))
    }

    pub fn is_plan(self) -> bool {
        matches!(self.projection, Projection::Flat(_, [_, up]) if up.z == 0.0)
    }

    /// Whether places in plan can be pointed at, as they cannot on an elevation.
    pub fn shows_floor(self) -> bool {
        self.is_solid() || self.is_plan()
    }

    /// `None` behind a camera.
    pub fn screen(self, point: DVec3) -> Option<Pos2> {
        match self.projection {
            Projection::Flat(lens, [right, up]) => Some(lens.screen(self.rect, dvec2(right.dot(point), up.dot(point)))),
            Projection::Solid(frustum) => {
                let share = frustum.project(point)?;
                Some(pos2(
                    self.rect.left() + self.rect.width() * share.x as f32,
                    self.rect.top() + self.rect.height() * share.y as f32,
                ))
            }
        }
    }

    /// The part of a line that is ahead of the camera.
    pub fn segment(self, [mut from, mut to]: [DVec3; 2]) -> Option<[Pos2; 2]> {
        if let Projection::Solid(frustum) = self.projection {
            let [first, second] = [from, to].map(|end| frustum.rows[2].dot(end - frustum.eye) - 2.0 * Camera::NEAR);
            match (first < 0.0, second < 0.0) {
                (true, false) => from = from.lerp(to, first / (first - second)),
                (false, true) => to = from.lerp(to, first / (first - second)),
                _ => {}
            }
        }
        Some([self.screen(from)?, self.screen(to)?])
    }

    pub fn ray(self, screen: Pos2) -> Ray {
        match self.projection {
            Projection::Flat(lens, [right, up]) => {
                let (point, way) = (lens.point(self.rect, screen), up.cross(right));
                Ray { from: right * point.x + up * point.y - way * Self::OUTSIDE, way }
            }
            Projection::Solid(Frustum { eye, rows: [across, up, ahead] }) => {
                let share = (screen - self.rect.center()) / self.rect.size() * 2.0;
                let aside = across * f64::from(share.x) / across.length_squared()
                    - up * f64::from(share.y) / up.length_squared();
                Ray { from: eye, way: (ahead + aside).normalize() }
            }
        }
    }

    /// Where the pointer is in plan, at the height `z`. An elevation gives only how far along it is.
    pub fn on_level(self, screen: Pos2, z: f64) -> Option<DVec2> {
        let ray = self.ray(screen);
        if !self.shows_floor() {
            return Some(ray.at(Self::OUTSIDE).truncate());
        }
        let metres = (z - ray.from.z) / ray.way.z;
        (metres > 0.0 && ray.way.z.abs() > 0.01).then(|| ray.at(metres).truncate())
    }

    /// The metres that one point of the screen covers there.
    pub fn grain(self, at: DVec3) -> f64 {
        match self.projection {
            Projection::Flat(lens, _) => 1.0 / lens.zoom,
            Projection::Solid(Frustum { eye, rows: [_, up, ahead] }) => {
                2.0 * ahead.dot(at - eye).abs() / up.length() / f64::from(self.rect.height())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use modeller_geometry::{Degrees, dvec3};

    use super::*;

    #[test]
    fn a_point_on_the_floor_comes_back_from_the_screen_in_plan_and_in_3d() {
        let rect = Rect::from_min_size(pos2(40.0, 30.0), vec2(800.0, 500.0));
        let plan = Eye {
            rect,
            projection: Projection::Flat(Lens { centre: dvec2(3.0, 2.0), zoom: 37.0 }, [DVec3::X, DVec3::Y]),
        };
        let solid = Eye::through(Camera::new(dvec3(20.0, -18.0, 15.0), dvec3(3.0, 2.0, 0.0), Degrees(32.0)), rect);
        let mut random = fastrand::Rng::with_seed(7);
        for eye in [plan, solid] {
            for _ in 0..100 {
                let point = dvec3(random.f64() * 10.0, random.f64() * 10.0, 3.0);
                let back = eye.on_level(eye.screen(point).unwrap(), 3.0).unwrap();
                assert!(back.distance(point.truncate()) < 1e-3, "{point} came back as {back}");
            }
        }
    }

    #[test]
    fn zooming_holds_what_is_under_the_pointer() {
        let (rect, pointer) = (Rect::from_min_size(Pos2::ZERO, vec2(800.0, 500.0)), pos2(700.0, 90.0));
        let lens = Lens { centre: dvec2(3.0, 2.0), zoom: 37.0 };
        assert!(lens.zoomed(rect, pointer, 2.5).point(rect, pointer).distance(lens.point(rect, pointer)) < 1e-9);
    }
}
