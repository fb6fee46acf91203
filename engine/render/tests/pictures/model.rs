//! Small buildings made of boxes, so that each picture can be worked out by hand.

use std::sync::Arc;

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Prism, Solid};
use modeller_model::*;
use modeller_render::{Camera, Image, Quality, Renderer, Scene, Size};

pub const WHITE: [u8; 4] = [235, 235, 235, 255];
pub const RED: [u8; 4] = [220, 20, 20, 255];
pub const GREEN: [u8; 4] = [20, 220, 20, 255];
pub const BLUE: [u8; 4] = [20, 20, 220, 255];

pub fn size() -> Size {
    Size::new(320, 180).unwrap()
}

pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Solid {
    Solid::from_prisms(Prism::cuboid(Aabb { min: min.into(), max: max.into() }))
}

pub fn block(kind: Kind, min: [f64; 3], max: [f64; 3], colour: [u8; 4]) -> Element {
    let material = Arc::new(Material { name: "paint".into(), colour, pattern: Pattern::Plain });
    let id = Id::from(format!("{kind:?} {min:?} {max:?}"));
    Element::new(id.clone(), id, kind, "ground".into(), vec![Part::body(cuboid(min, max), material)])
}

pub fn room(id: &str, min: [f64; 3], max: [f64; 3]) -> Element {
    let space = cuboid(min, max);
    let (bounds, outline) = (space.bounds(), space.bounds().plan().into());
    let detail = Detail::Room(Box::new(Room { outline, space, usage: String::new() }));
    Element { bounds, detail, ..Element::new(id.into(), id.into(), Kind::Room, "ground".into(), Vec::new()) }
}

pub fn building(elements: impl IntoIterator<Item = Element>) -> Building {
    let elements = elements.into_iter().map(Arc::new).collect();
    let storey = Storey { id: "ground".into(), name: "Ground floor".into(), elevation: 0.0, height: 3.0, elements };
    Building { storeys: vec![storey], ..Building::default() }
}

/// One room, 6 m by 4 m inside, with a red door from x = 2 to 3 in its south wall.
pub fn hut() -> Vec<Element> {
    let mut door = block(Kind::Door, [2.0, -0.05, 0.0], [3.0, 0.0, 2.1], RED);
    door.parts[0].role = Role::Leaf(0);
    door.detail = Detail::Opening(Box::new(Opening {
        host: None,
        centre: DVec3::new(2.5, -0.15, 1.05),
        along: DVec2::X,
        facing: DVec2::Y,
        width: 1.0,
        height: 2.1,
        depth: 0.3,
        style: Some(Style::Single),
        rooms: [None, None],
        external: true,
    }));
    vec![
        door,
        room("hall", [0.0; 3], [6.0, 4.0, 2.8]),
        block(Kind::Slab, [-0.3, -0.3, -0.2], [6.3, 4.3, 0.0], WHITE),
        block(Kind::Roof, [-0.3, -0.3, 2.8], [6.3, 4.3, 3.0], WHITE),
        block(Kind::Wall, [-0.3, -0.3, 0.0], [2.0, 0.0, 2.8], WHITE),
        block(Kind::Wall, [2.0, -0.3, 2.1], [3.0, 0.0, 2.8], WHITE),
        block(Kind::Wall, [3.0, -0.3, 0.0], [6.3, 0.0, 2.8], WHITE),
        block(Kind::Wall, [-0.3, 0.0, 0.0], [0.0, 4.0, 2.8], WHITE),
        block(Kind::Wall, [6.0, 0.0, 0.0], [6.3, 4.0, 2.8], WHITE),
        block(Kind::Wall, [-0.3, 4.0, 0.0], [6.3, 4.3, 2.8], WHITE),
    ]
}

pub fn looking(eye: [f64; 3], target: [f64; 3]) -> Camera {
    Camera::new(eye.into(), target.into(), Degrees(60.0))
}

pub fn picture(building: &Building, camera: &Camera) -> Image {
    Renderer::new(&Scene::new(building), Quality::Film).draw(camera, size())
}

/// The pixel that shows a point.
pub fn at(image: &Image, camera: &Camera, point: impl Into<DVec3>) -> [u8; 3] {
    let place = camera.frustum(image.size.aspect()).project(point.into()).unwrap();
    image.pixel((place.x * f64::from(image.size.width())) as u32, (place.y * f64::from(image.size.height())) as u32)
}

pub fn brightness(pixel: [u8; 3]) -> i32 {
    pixel.iter().map(|&channel| i32::from(channel)).sum::<i32>() / 3
}

/// The channel that is far above the other two, if one is.
pub fn hue(pixel: [u8; 3]) -> Option<usize> {
    (0..3).find(|&own| (0..3).all(|other| other == own || f64::from(pixel[own]) > 2.0 * f64::from(pixel[other])))
}

pub fn somewhere(random: &mut fastrand::Rng, min: [f64; 3], max: [f64; 3]) -> DVec3 {
    DVec3::from(min) + (DVec3::from(max) - DVec3::from(min)) * DVec3::new(random.f64(), random.f64(), random.f64())
}
