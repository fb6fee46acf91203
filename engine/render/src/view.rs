//! Views that frame themselves.

use modeller_geometry::{Aabb, DVec2, DVec3, Degrees, Rect, Segment, dvec2};
use modeller_model::{Building, Element, Id, Kind, Room, Storey};

use crate::{Camera, Error, Image, Quality, Renderer, Scene, Size};

const COMPASS: [&str; 8] = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
const SOUTH_EAST: Degrees = Degrees(135.0);

/// What to take a picture of. A bearing is where the camera stands, clockwise from +Y.
#[derive(Clone, Debug, PartialEq)]
pub enum View {
    /// The whole building from the ground, with its verticals upright.
    Outside(Degrees),
    /// The whole building from high up.
    Aerial(Degrees),
    /// From straight above, north up.
    Top,
    /// A storey with what is above it taken off.
    Cutaway(Id),
    /// From inside a room.
    Room(Id),
    Eye(Camera),
}

/// One finished picture of a building.
pub fn render(building: &Building, view: &View, size: Size, overlay: bool) -> Result<Image, Error> {
    let scene = view.scene(building, overlay)?;
    let camera = view.camera(building, &scene, size.aspect())?;
    Ok(Renderer::new(&scene, Quality::Still).with_overlay(overlay).draw(&camera, size))
}

impl View {
    /// A compass word, `aerial`, `aerial-<compass word>`, `top`, `cutaway`, `cutaway-<storey>` or
    /// `room-<room>`. A storey's or room's id or name will do alone.
    pub fn named(name: &str, building: &Building) -> Result<Self, Error> {
        let word = name.trim().to_lowercase();
        let after = |prefix: &str| word.strip_prefix(prefix).and_then(|rest| rest.strip_prefix(['-', ':', ' ']));
        let cutaway = |storey: &Storey| Self::Cutaway(storey.id.clone());
        let storey = |word: &str| {
            let is_it =
                |storey: &&Storey| [storey.id.as_str(), &storey.name].iter().any(|own| own.to_lowercase() == word);
            building.storeys.iter().find(is_it).map(cutaway)
        };
        let view = match word.as_str() {
            "top" => Some(Self::Top),
            "aerial" => Some(Self::Aerial(SOUTH_EAST)),
            "cutaway" => building.ground_storey().map(cutaway),
            word => bearing(word).map(Self::Outside),
        };
        view.or_else(|| after("aerial").and_then(bearing).map(Self::Aerial))
            .or_else(|| after("cutaway").and_then(storey))
            .or_else(|| after("room").and_then(|word| room(building, word, true)))
            .or_else(|| storey(&word).or_else(|| room(building, &word, false)))
            .ok_or_else(|| unknown(name, building))
    }

    pub fn scene(&self, building: &Building, overlay: bool) -> Result<Scene, Error> {
        let Self::Cutaway(id) = self else { return Ok(Scene::new(building)) };
        let storey = building.storey(id).ok_or_else(|| unknown(id, building))?;
        // Above the sills and worktops, below the door heads, and off any round height where a face may lie.
        Ok(Scene::cut_away(
            building,
            storey,
            storey.elevation + (0.8 * storey.height).clamp(0.3, 1.5) + 0.0037,
            overlay,
        ))
    }

    /// The camera for this view of [`Self::scene`], in a picture `aspect` times as wide as high.
    pub fn camera(&self, building: &Building, scene: &Scene, aspect: f64) -> Result<Camera, Error> {
        let outline = if matches!(self, Self::Room(_) | Self::Eye(_)) { Vec::new() } else { outline(scene) };
        let framed = |bearing: Degrees, climb: f64, fov: f64| {
            let climb = Degrees(climb).direction();
            let back = (bearing.bearing() * climb.x).extend(climb.y);
            let standing = building.ground_storey().map_or(0.0, |storey| storey.elevation).max(scene.ground.level);
            frame(&outline, back, matches!(self, Self::Outside(_)).then_some(standing), Degrees(fov), aspect)
        };
        match self {
            // Square on to a corner, a building looks flatter than from a little to one side.
            Self::Outside(bearing) => {
                let aside =
                    |turn: f64| framed(Degrees(favouring_length(*bearing, scene.built_bounds).0 + turn), 2.0, 34.0);
                let mut best = (f64::INFINITY, aside(0.0));
                for turn in [0.0, -10.0, 10.0, -20.0, 20.0f64] {
                    if best.0 > 0.002 * turn.abs() {
                        let camera = if turn == 0.0 { best.1 } else { aside(turn) };
                        let cost = behind_trees(&camera, scene, aspect) + 0.002 * turn.abs();
                        best = if cost < best.0 { (cost, camera) } else { best };
                    }
                }
                Ok(best.1)
            }
            Self::Aerial(bearing) => Ok(framed(favouring_length(*bearing, scene.built_bounds), 36.0, 30.0)),
            Self::Top => Ok(framed(Degrees(180.0), 90.0, 20.0)),
            Self::Cutaway(_) => {
                let size = scene.built_bounds.size();
                Ok(framed(Degrees(if size.y > 1.3 * size.x && aspect > 1.0 { 112.0 } else { 158.0 }), 52.0, 28.0))
            }
            Self::Room(id) => {
                let found = building.element(id).and_then(|element| Some((element, element.room()?)));
                let (element, room) = found.ok_or_else(|| unknown(id, building))?;
                Ok(inside(building, element, room, aspect))
            }
            Self::Eye(camera) => checked(*camera),
        }
    }
}

fn bearing(word: &str) -> Option<Degrees> {
    let bare = word.replace(['-', ' ', '_'], "");
    let initials = |name: &str| name.split('-').map(|part| &part[..1]).collect::<String>();
    let place = COMPASS.iter().position(|name| name.replace('-', "") == bare || initials(name) == bare)?;
    Some(Degrees(45.0 * place as f64))
}

/// By id, else by the entity that made it, else by name or part of one.
fn room(building: &Building, word: &str, may_be_part: bool) -> Option<View> {
    let names: [fn(&Element) -> Option<&str>; 3] =
        [|room| Some(&room.id), |room| Some(&room.entity), |room| room.name.as_deref()];
    let rooms = || building.elements().filter(|element| element.room().is_some());
    let called = |name: &fn(&Element) -> Option<&str>| {
        rooms().find(|room| name(room).is_some_and(|own| own.to_lowercase() == word))
    };
    let partly = || {
        rooms().find(|room| !word.is_empty() && room.name.as_ref().is_some_and(|own| own.to_lowercase().contains(word)))
    };
    names.iter().find_map(called).or_else(|| partly().filter(|_| may_be_part)).map(|room| View::Room(room.id.clone()))
}

fn unknown(name: &str, building: &Building) -> Error {
    const LISTED: usize = 12;
    let fixed = || COMPASS.into_iter().chain(["aerial", "top"]).map(String::from);
    let cutaways = building.storeys.iter().map(|storey| format!("cutaway-{}", storey.id));
    let rooms = building
        .elements()
        .filter(|element| element.room().is_some())
        .map(|room| format!("room-{}", room.name.as_deref().filter(|_| room.linked.is_some()).unwrap_or(&room.id)));
    Error::UnknownView {
        name: name.into(),
        known: fixed().chain(cutaways.take(LISTED)).chain(rooms.take(LISTED)).collect(),
    }
}

fn checked(camera: Camera) -> Result<Camera, Error> {
    if !(camera.eye.abs().cmplt(DVec3::splat(1e8)).all() && camera.target.abs().cmplt(DVec3::splat(1e8)).all()) {
        Err(Error::Camera("is too far away"))
    } else if camera.eye.distance(camera.target) < 1e-6 {
        Err(Error::Camera("has its eye on its target"))
    } else if !(1.0..=170.0).contains(&camera.fov.0) {
        Err(Error::Camera("has a field of view that no lens has"))
    } else {
        Ok(camera)
    }
}

/// Turns a corner view a little towards the longer of its two sides.
fn favouring_length(bearing: Degrees, bounds: Aabb) -> Degrees {
    let towards = bearing.bearing();
    let longer = if bounds.size().x >= bounds.size().y { 1.0 } else { -1.0 };
    Degrees(bearing.0 - 18.0 * longer * towards.x * towards.y)
}

/// About what share of the building is behind trees.
fn behind_trees(camera: &Camera, scene: &Scene, aspect: f64) -> f64 {
    let frustum = camera.frustum(aspect);
    let in_picture = |bounds: Aabb| Rect::of(bounds.corners().into_iter().filter_map(|corner| frustum.project(corner)));
    let (whole, distance) = (in_picture(scene.built_bounds), camera.eye.distance(scene.built_bounds.centre()));
    let trees =
        scene.pieces().filter(|piece| piece.is_foliage && camera.eye.distance(piece.bounds.centre()) < distance);
    let hidden: f64 = trees.map(|tree| in_picture(tree.bounds).intersection(whole).size().element_product()).sum();
    hidden / whole.size().element_product().max(1e-9)
}

/// Points that a picture of the whole building must hold: the corners of what shows above the ground.
fn outline(scene: &Scene) -> Vec<DVec3> {
    let built = scene.chunks.iter().flat_map(|chunk| {
        chunk.pieces.iter().filter(|piece| !chunk.elements[piece.element as usize].kind.is_landscape())
    });
    let mut points = Vec::new();
    for piece in built.filter(|piece| piece.bounds.max.z >= scene.ground.level) {
        // The box round a large piece, such as a pitched roof, has corners far from the piece.
        match piece.bounds.size().length() > 0.3 * scene.built_bounds.size().length() {
            true => {
                points.extend(piece.form.skin().points.iter().map(|point| point.as_dvec3() + piece.bounds.centre()))
            }
            false => points.extend(piece.bounds.corners()),
        }
    }
    points.iter_mut().for_each(|point| point.z = point.z.max(scene.ground.level));
    if points.is_empty() {
        let around = if scene.built_bounds.is_empty() { Aabb::of([DVec3::ZERO]) } else { scene.built_bounds };
        points.extend(around.grown(2.0).corners());
    }
    points
}

/// Backs away from the points' middle until they fit, and shifts the lens to centre them. A camera
/// that stands on the ground starts at head height there, and looks level.
fn frame(points: &[DVec3], back: DVec3, standing: Option<f64>, fov: Degrees, aspect: f64) -> Camera {
    const FILL: f64 = 0.8;
    let bounds = Aabb::of(points.iter().copied());
    let radius = (bounds.size().length() / 2.0).max(0.5);
    let half = dvec2(aspect, 1.0) * Degrees(fov.0 / 2.0).tan() * FILL;
    let at = |distance: f64| {
        let start = standing.map_or(bounds.centre(), |ground| bounds.centre().with_z(ground + 1.6));
        let eye = start + back * distance;
        let camera = Camera::new(eye, if standing.is_some() { start.with_z(eye.z) } else { start }, fov);
        let [right, up, ahead] = camera.axes();
        let seen =
            |point: &DVec3| dvec2(right.dot(*point - eye), up.dot(*point - eye)) / ahead.dot(*point - eye).max(1e-3);
        let reach = Rect::of(points.iter().map(seen));
        // Given the choice, a picture is better with more sky than more ground.
        let sky = standing.map_or(0.0, |_| 0.3 * (half.y - reach.size().y / 2.0).max(0.0));
        (Camera { shift: reach.centre() + DVec2::Y * sky, ..camera }, (reach.size() / (2.0 * half)).max_element())
    };
    let (mut near, mut far) = (1.1 * radius, 1.1 * radius + 1.5 * radius / half.min_element());
    for _ in 0..10 {
        let between = (near + far) / 2.0;
        *(if at(between).1 > 1.0 { &mut near } else { &mut far }) = between;
    }
    at(far).0
}

/// From the free corner of a room that has the most of it in sight, and the most windows.
fn inside(building: &Building, element: &Element, room: &Room, aspect: f64) -> Camera {
    let height = element.bounds.min.z + (0.6 * element.bounds.size().z).min(1.5);
    let Some(plan) = room.outline.largest() else {
        return Camera::new(element.bounds.centre(), element.bounds.centre() + DVec3::Y, Degrees(60.0));
    };
    let heart = plan.deepest_point();
    let near: Vec<&Element> =
        building.elements().filter(|other| other.bounds.meets(element.bounds.grown(0.4))).map(|e| &**e).collect();
    let at_eye_level = |other: &&&Element| other.bounds.min.z < height + 0.3 && other.bounds.max.z > height - 0.45;
    let stands_in = |other: &&&Element| {
        !matches!(other.kind, Kind::Room | Kind::Wall | Kind::Window | Kind::Door | Kind::Opening | Kind::Roof)
    };
    let obstacles: Vec<Rect> =
        near.iter().filter(at_eye_level).filter(stands_in).map(|other| other.bounds.plan()).collect();
    let grid = |step: usize| {
        plan.bounds().min + plan.bounds().size() * (dvec2((step % 12) as f64, (step / 12) as f64) + 0.5) / 12.0
    };
    let floor: Vec<DVec2> = (0..144).map(grid).filter(|&point| plan.contains(point)).collect();
    let worth = |eye: DVec2, point: DVec2| {
        let sight = Segment::new(eye, point);
        let crosses = |edge: Segment| sight.crossing(edge).is_some_and(|(a, b)| a.min(b) >= 0.0 && a.max(b) <= 1.0);
        let is_ahead = sight.direction().dot((heart - eye).normalize_or(DVec2::Y)) > 0.72;
        let is_behind_something =
            obstacles.iter().any(|rect| (1..8).any(|step| rect.contains(eye.lerp(point, f64::from(step) / 8.0))));
        if is_ahead && !is_behind_something && !plan.edges().any(crosses) { sight.length().sqrt() } else { 0.0 }
    };
    let things = near.iter().filter(|other| matches!(other.kind, Kind::Window | Kind::Furniture | Kind::Stair));
    let things: Vec<DVec2> =
        things.map(|thing| thing.bounds.plan().centre().move_towards(heart, 0.4)).take(64).collect();
    let score = |eye: DVec2| {
        let mean =
            |points: &[DVec2]| points.iter().map(|&point| worth(eye, point)).sum::<f64>() / points.len().max(1) as f64;
        mean(&floor) + 0.8 * mean(&things)
    };
    let corners = plan.outer.iter().copied().chain(plan.edges().map(Segment::middle));
    let stands = corners
        .step_by(1 + plan.outer.len() / 32)
        .flat_map(|corner| [0.45, 1.1].map(|by| corner.move_towards(heart, by)));
    let is_free =
        |eye: &DVec2| plan.depth(*eye) > 0.12 && !obstacles.iter().any(|rect| rect.grown(0.25).contains(*eye));
    let best = stands.filter(is_free).map(|eye| (score(eye), eye)).max_by(|a, b| a.0.total_cmp(&b.0));
    let eye = best.map_or(heart, |(_, eye)| eye);
    // Straight down a long room, the wall at the camera's elbow would fill a third of the picture.
    let ahead = (heart - eye).normalize_or(DVec2::Y);
    let turns = floor.iter().map(|&point| ahead.perp_dot((point - eye).normalize_or_zero()));
    let (least, most) = turns.fold((0.0f64, 0.0f64), |(least, most), turn| (least.min(turn), most.max(turn)));
    let gaze = (ahead + ahead.perp() * 0.4 * (least + most)).normalize();
    let fov = Degrees(2.0 * Degrees::of(dvec2(1.0, 0.95 / aspect.max(1.3))).0);
    let rise = ((element.bounds.centre().z - height) / eye.distance(heart).max(1.0)).clamp(-0.1, 0.15) - 0.03;
    Camera { shift: dvec2(0.0, rise), ..Camera::new(eye.extend(height), (eye + gaze).extend(height), fov) }
}
