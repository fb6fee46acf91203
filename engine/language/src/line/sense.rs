//! Whether a line's fields make sense together.

use modeller_model::Code;

use crate::value::Fault;
use crate::{Compass, Entity, Host, Point, Position, Repeat, RoofForm, Shape, limits};

fn require(holds: bool, field: &str, message: &str, hint: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::bad(message, hint).in_field(field)) }
}

fn missing(holds: bool, message: &str, hint: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::new(Code::MissingField, message, hint)) }
}

pub fn check(entity: &Entity) -> Result<(), Fault> {
    macro_rules! outline {
        ($it:ident, $seed:expr) => {
            outline(&$it.rect, &$it.ring, &$it.holes, $seed)
        };
    }
    macro_rules! host {
        ($it:ident) => {
            opening(
                entity,
                [$it.room.is_some(), $it.footprint.is_some(), $it.between.is_some(), $it.wall.is_some()],
                $it.side,
            )
        };
    }
    match entity {
        Entity::Grid(grid) => {
            let message = format!(
                "{} lines need {} bays, not {}",
                grid.lines.len(),
                grid.lines.len().max(1) - 1,
                grid.bays.len()
            );
            require(
                grid.lines.len() == grid.bays.len() + 1,
                "bays",
                &message,
                "give the distance from each line to the next",
            )
        }
        Entity::Footprint(it) => outline!(it, None),
        Entity::Slab(it) => outline!(it, None),
        Entity::Void(it) => outline!(it, None),
        Entity::Site(it) => outline!(it, None),
        Entity::Paving(it) => outline!(it, None),
        Entity::Room(it) => outline!(it, Some(it.at.is_some())),
        Entity::Planting(it) => outline!(it, Some(it.at.is_some())),
        Entity::Door(it) => host!(it),
        Entity::Window(it) => host!(it),
        Entity::Opening(it) => host!(it),
        Entity::Roof(roof) => {
            for (field, pitch) in [("pitch", roof.pitch), ("lower_pitch", roof.lower_pitch)] {
                require(
                    pitch.0 < 90.0,
                    field,
                    "a whole roof cannot stand upright",
                    "use `pitches` to make one side a gable",
                )?;
            }
            let holds = roof.parapet.is_none() || roof.form == RoofForm::Flat;
            require(holds, "parapet", "only a flat roof has a parapet", "set `form` to `flat`, or remove `parapet`")
        }
        Entity::Duct(duct) => run(&duct.path, &duct.z),
        Entity::Pipe(pipe) => run(&pipe.path, &pipe.z),
        Entity::Furniture(piece) => {
            require(
                piece.side.is_none() || piece.point.is_none(),
                "point",
                "it has both a `side` and a `point`",
                "keep one",
            )?;
            missing(
                piece.side.is_some() || piece.at.is_centre(),
                "`at` is a place along a wall, and no wall is named",
                "add `side`",
            )
        }
        Entity::Film(film) => {
            require(
                (5.0..=150.0).contains(&film.fov.0),
                "fov",
                "no lens has that field of view",
                "write 5 to 150 degrees",
            )?;
            require(
                (0.05..=100.0).contains(&film.speed),
                "speed",
                "the camera cannot fly at that speed",
                "write 0.05 to 100",
            )?;
            require(
                film.duration.is_none_or(|seconds| seconds >= 1.0),
                "duration",
                "the film is too short",
                "write 1 or more",
            )
        }
        Entity::Material(material) => {
            require(material.opacity <= 1.0, "opacity", "opacity is more than 1", "write a share from 0 to 1")
        }
        Entity::Repeat(copy) => repeat(copy),
        _ => Ok(()),
    }
}

/// `seed` is whether the entity has an `at`, if it could have one instead of an outline.
fn outline(
    rect: &Option<[Point; 2]>,
    ring: &Option<Vec<Point>>,
    holes: &[Shape],
    seed: Option<bool>,
) -> Result<(), Fault> {
    let ways = if seed.is_some() { "`rect`, `ring` or `at`" } else { "`rect` or `ring`" };
    let given = [rect.is_some(), ring.is_some(), seed == Some(true)].into_iter().filter(|given| *given).count();
    if given != 1 {
        missing(given > 0, "it has no outline", &format!("add {ways}"))?;
        require(
            false,
            if rect.is_some() { "rect" } else { "ring" },
            "it has two outlines",
            &format!("keep one of {ways}"),
        )?;
    }
    require(
        holes.is_empty() || seed != Some(true),
        "holes",
        "a point cannot have holes",
        "give an outline, or remove `holes`",
    )
}

/// `hosts` is whether `room`, `footprint`, `between` and `wall` are given.
fn opening(entity: &Entity, hosts: [bool; 4], side: Option<Compass>) -> Result<(), Fault> {
    const HOSTS: &str = "give one of: `room` and `side`, `footprint` and `side`, `between`, or `wall`";
    let Some(aperture) = entity.aperture() else {
        let given = hosts.into_iter().filter(|given| *given).count();
        missing(given > 0, "it has no wall to stand in", HOSTS)?;
        require(
            given == 1,
            if hosts[0] {
                "room"
            } else if hosts[1] {
                "footprint"
            } else {
                "wall"
            },
            "it has two hosts",
            HOSTS,
        )?;
        missing(side.is_some(), "`side` is missing", "add `side`: north, east, south or west")?;
        return require(false, "side", "`between` and `wall` already say which wall it is in", "remove `side`");
    };
    let is_one_room = matches!(aperture.host, Host::Between(a, b) if a == b);
    require(!is_one_room, "between", "it is between a room and itself", "name two rooms")?;
    require(!aperture.at.is_empty(), "at", "the list of positions is empty", "give at least one, or remove `at`")?;
    let is_shared = aperture.count > 1 || aperture.per_bay;
    let is_placed = aperture.at.len() > 1 || !aperture.at.iter().all(Position::is_centre);
    require(
        !(is_shared && is_placed),
        "at",
        &format!("`{}` places the openings itself", if aperture.per_bay { "per_bay" } else { "count" }),
        "remove `at`, or list every position in it",
    )?;
    require(aperture.height >= limits::SMALLEST, "head", "its head is not above its sill", "raise `head`")?;
    require(aperture.sill >= 0.0, "head", "it is taller than its head is high", "raise `head`, or reduce `height`")
}

fn run(path: &[Point], heights: &[f64]) -> Result<(), Fault> {
    require(
        path.len() >= 2,
        "path",
        "a path needs two points",
        "for a riser, give one point twice and two heights in `z`",
    )?;
    let message = format!("there are {} heights for {} points", heights.len(), path.len());
    require(heights.len() == 1 || heights.len() == path.len(), "z", &message, "give one height, or one for each point")
}

fn repeat(copy: &Repeat) -> Result<(), Fault> {
    require(copy.rotation.0 % 90.0 == 0.0, "rotation", "a copy turns by right angles", "write 90, 180 or 270")?;
    missing(copy.rotation.0 == 0.0 || !copy.about.is_empty(), "`rotation` has no centre", "add `about`: a point")?;
    require(
        copy.about.len() <= 2,
        "about",
        "there are too many points",
        "give the centre, or two points either side of it",
    )?;
    missing(copy.from.is_some() == copy.to.is_some(), "a move needs both `from` and `to`", "add the other point")
}
