//! Every entity of the language. The comments here are its reference and its schema's descriptions.
//!
//! A field is declared by how it is read, and holds the plain result: `Length`, `Size`, `Clear` and
//! `Number` are `f64`; `Angle`, `Pitch` and `Bearing` are `Degrees`; `Ref` and `Finish` are `Id`;
//! `Count` is `u32`; `Text` is `String`; `OneOrMore` is a `Vec`. Every entity may also have an `id`.

use modeller_model::{Axis, GridSource, Structural, Units};

use crate::declare::entities;
use crate::keywords::*;
use crate::value::*;

entities! {
    /// Settings for the whole file. Optional.
    Project "project" {
        /// Shown on sheets.
        name: Option<Text>,
        /// The file format's version.
        format: Count = 1,
        /// True north, clockwise from +Y. Turns the north arrow and the sun only.
        north: Angle = 0,
        /// The usual thickness of partitions and walls.
        partition: Size = 0.1,
        /// How sheets show lengths.
        units: Units = "metric",
    }

    /// The lines on one axis. `x` lines stand at increasing X.
    Grid "grid" {
        /// The axis that the bays are measured along.
        axis: Axis,
        /// Names, unique across both axes, with no space, `/`, `+` or `-`.
        lines: Vec<LineName>,
        /// Distances between neighbours: one fewer than the lines.
        bays: Vec<Length> = [],
        /// Where the first line stands.
        origin: Length = 0,
    }

    /// A level. Storeys stack in file order.
    Storey "storey" {
        /// Floor to floor.
        height: Size,
        /// Of the floor's top face; by default the top of the storey before, or 0.
        elevation: Option<Length>,
        /// Shown on sheets.
        name: Option<Text>,
        /// Repeats it: id `l` gives `l1`, `l2`, …, and `l` then names them all.
        count: Option<Count>,
    }

    /// Outer walls and a floor, on each storey. Footprints that share an edge share a wall.
    Footprint "footprint" outlined {
        /// By default all.
        storey: Option<Storeys>,
        /// The walls' thickness.
        wall: Size = 0.3,
        /// The floor's thickness.
        slab: Size = 0.2,
        /// `inside` puts the walls' outer face on the outline.
        align: Align = "centre",
        /// Of the walls; by default up to the floor or roof above.
        height: Option<Size>,
        /// Of the walls.
        material: Option<Finish>,
        /// The floor's material.
        floor: Option<Finish>,
        /// Depth of strip foundations under its lowest floor.
        foundation: Option<Size>,
    }

    /// A space, by outline or seed point. Outline edges with no wall get a partition. Area is net.
    Room "room" outlined {
        storey: Option<Storeys>,
        /// A seed: the room is whatever walls enclose this point.
        at: Option<Point>,
        /// Shown on plans.
        name: Option<Text>,
        /// Free text: living, bedroom, kitchen, bathroom, hall, corridor, office, store, …
        usage as "use": Option<Text>,
        /// Its partitions' thickness; by default the project's.
        wall: Option<Size>,
        /// Rooms that it has no partition against.
        open_to: OneOrMore<Ref<Room>> = [],
        /// Height of a suspended ceiling's underside.
        ceiling: Option<Size>,
    }

    /// A wall centred on a line. Ends that meet are joined.
    Wall "wall" {
        storey: Option<Storeys>,
        from: Point,
        to: Point,
        /// By default the project's `partition`.
        thickness: Option<Size>,
        /// By default up to the floor or roof above.
        height: Option<Size>,
        /// Of its underside.
        z: Length = 0,
        material: Option<Finish>,
    }

    /// A glass wall with mullions. It replaces any outer wall or partition on its line, and can host doors as a `wall`.
    Curtain "curtain" {
        storey: Option<Storeys>,
        from: Point,
        to: Point,
        /// By default up to the floor or roof above.
        height: Option<Size>,
        /// The most between mullions.
        spacing: Size = 1.5,
    }

    /// A line with no thickness. It divides seed rooms, and leaves a footprint's edge open, with no wall.
    Separator "separator" {
        storey: Option<Storeys>,
        from: Point,
        to: Point,
    }

    /// A door in a host wall.
    Door "door" hosted {
        width: Size = 0.9,
        height: Size = 2.1,
        /// Height of its underside; by default 0.
        sill: Option<Clear>,
        style: DoorStyle = "single",
        /// The room that it opens into, or `outside`.
        into: Option<Destination>,
        /// The hinge side, seen as it opens away.
        hinge: Option<Hand>,
    }

    /// A window in a host wall.
    Window "window" hosted {
        width: Size = 1.2,
        height: Size = 1.2,
        /// Height of its underside; by default 0.9.
        sill: Option<Clear>,
        style: WindowStyle = "casement",
    }

    /// A plain hole in a host wall.
    Opening "opening" hosted {
        width: Size = 0.9,
        height: Size = 2.1,
        /// Height of its underside; by default 0.
        sill: Option<Clear>,
    }

    /// A roof over any outline. Walls rise to meet it; taller footprints and other roofs trim it.
    Roof "roof" {
        /// A footprint or slab.
        on: Ref<RoofBase>,
        form: RoofForm = "gable",
        /// Degrees, or rise:run. For gambrel and mansard, of the upper slope.
        pitch: Pitch = 30,
        /// Other pitches for slopes that face these ways. 90 makes a gable end.
        pitches: Option<Pitches>,
        /// Gambrel and mansard: of the lower slope.
        lower_pitch: Pitch = 65,
        /// Gambrel and mansard: height of the break above the walls' top.
        knee: Size = 2.2,
        /// Level, from the outer face; by default 0.4, or 0 when flat.
        overhang: Option<Clear>,
        thickness: Size = 0.2,
        /// The axis that a gable's ridge runs along; by default the longer way.
        ridge: Option<Axis>,
        /// A shed's high side.
        high: Compass = "north",
        /// Height of a wall round a flat roof.
        parapet: Option<Size>,
        material: Option<Finish>,
    }

    /// A window that lies in a roof.
    Skylight "skylight" {
        on: Ref<Roof>,
        /// Its centre in plan.
        at: Point,
        /// In plan, along X and Y.
        size: Plan = [1, 1],
    }

    /// A gabled window that stands out of a roof slope.
    Dormer "dormer" {
        on: Ref<Roof>,
        /// The middle of its front, in plan.
        at: Point,
        width: Size = 1.6,
        /// Of its front, from the roof to its eaves.
        height: Size = 1.3,
    }

    /// A stair against a room's wall. It climbs to the next storey, cuts its own void and has railings.
    Stair "stair" {
        room: Ref<Room>,
        /// The wall that it stands against.
        side: Compass,
        /// The way that the first flight climbs; by default north or east.
        up: Option<Compass>,
        form: StairForm = "straight",
        /// The way that it turns; by default away from the wall.
        turn: Option<Hand>,
        /// Where along the wall.
        at: Position = "centre",
        width: Size = 0.9,
        /// A tread's depth.
        going: Size = 0.26,
        /// By default the fewest of at most 0.18 m.
        risers: Option<Count>,
        /// The storey that it climbs to, if not the next.
        to: Option<Ref<Storey>>,
        /// By default all of its room's but the last.
        storey: Option<Storeys>,
        material: Option<Finish>,
    }

    /// A straight ramp, centred on a line.
    Ramp "ramp" {
        storey: Option<Storeys>,
        /// The low end.
        from: Point,
        to: Point,
        /// By default up to the next storey.
        rise: Option<Size>,
        /// Of the low end.
        z: Length = 0,
        width: Size = 1.2,
        railing: bool = true,
        material: Option<Finish>,
    }

    /// A porch, balcony or mezzanine.
    Slab "slab" outlined {
        storey: Option<Storeys>,
        /// Of its top.
        z: Length = 0,
        thickness: Size = 0.2,
        /// Along its free edges.
        railing: bool = false,
        material: Option<Finish>,
    }

    /// A hole in a storey's floor.
    Void "void" outlined {
        storey: Option<Storeys>,
        /// Along its free edges.
        railing: bool = false,
    }

    /// A column up to the floor or roof above.
    Column "column" {
        storey: Option<Storeys>,
        at: Point,
        /// Along X and Y.
        size: Plan = [0.3, 0.3],
        profile: Profile = "rectangle",
        material: Structural = "concrete",
        height: Option<Size>,
        /// Anticlockwise.
        rotation: Angle = 0,
        /// Depth of a pad under its lowest storey.
        foundation: Option<Size>,
    }

    /// A beam, with its top under the floor above.
    Beam "beam" {
        storey: Option<Storeys>,
        from: Point,
        to: Point,
        /// Width and depth.
        size: [Size; 2] = [0.3, 0.5],
        profile: Profile = "rectangle",
        material: Structural = "concrete",
        /// Of its top at `from`, if not under the floor above.
        z: Option<Length>,
        /// How much higher `to` is.
        rise: Length = 0,
    }

    /// A column at every grid crossing in a rectangle, and a beam along every bay.
    Frame "frame" {
        /// Two opposite corners.
        rect: [Point; 2],
        /// By default all.
        storey: Option<Storeys>,
        /// The columns' size along X and Y.
        column: Plan = [0.3, 0.3],
        /// The beams' width and depth.
        beam: [Size; 2] = [0.3, 0.5],
        profile: Profile = "rectangle",
        material: Structural = "concrete",
        /// Makes portal frames that span along this axis: outer columns only, and rafters under the roof.
        portal: Option<Axis>,
        /// Depth of pads under its lowest storey.
        foundation: Option<Size>,
    }

    /// A piece from the catalogue, with its back against a room's wall, or in the room's middle.
    Furniture "furniture" {
        item: Item,
        room: Ref<Room>,
        /// The wall that it stands against.
        side: Option<Compass>,
        /// Where along that wall.
        at: Position = "centre",
        /// Its centre, instead of `side`.
        point: Option<Point>,
        /// The way that it faces when it has no `side`.
        facing: Compass = "south",
        /// Across its front; by default the catalogue's.
        width: Option<Size>,
        /// Front to back; by default the catalogue's.
        depth: Option<Size>,
        /// By default all of its room's.
        storey: Option<Storeys>,
    }

    /// Any other solid thing.
    Block "box" {
        storey: Option<Storeys>,
        /// Its centre in plan.
        at: Point,
        /// Along X, Y and Z.
        size: [Size; 3],
        /// Of its underside.
        z: Length = 0,
        /// Anticlockwise.
        rotation: Angle = 0,
        name: Option<Text>,
        material: Option<Finish>,
    }

    /// An air duct. It may pass through walls and floors and join its own system.
    Duct "duct" {
        storey: Option<Storeys>,
        path: Vec<Point>,
        /// Of its centre line: one height, or one a point. A point repeated at another height is a riser.
        z: OneOrMore<Length> = 2.4,
        /// Width and depth.
        size: [Size; 2] = [0.3, 0.2],
        /// Free text.
        system: Option<Text>,
    }

    /// A round pipe, laid like a duct.
    Pipe "pipe" {
        storey: Option<Storeys>,
        path: Vec<Point>,
        /// As a duct's.
        z: OneOrMore<Length> = 2.4,
        diameter: Size = 0.1,
        /// Free text.
        system: Option<Text>,
    }

    /// A piece of equipment for films to find. It has no solid.
    Marker "marker" {
        storey: Option<Storeys>,
        at: Point,
        z: Length = 1.5,
        /// Free text.
        kind: Option<Text>,
    }

    /// A walkthrough's settings. Optional when there is one film.
    Film "film" {
        /// The turn on the spot at the first band's start.
        spin: Angle = 360,
        /// The vertical field of view.
        fov: Angle = 60,
        /// Metres a second.
        speed: Number = 1.4,
        /// Seconds; by default as long as the path takes.
        duration: Option<Number>,
    }

    /// A straight piece of camera path. Bands play in file order.
    Band "band" {
        /// Needed when there are several films.
        film: Option<Ref<Film>>,
        storey: Option<Storeys>,
        centre: Point,
        direction: Bearing,
        length: Size,
        /// Seconds to stand still on it.
        hold: Number = 0,
        /// Eye height.
        z: Length = 1.7,
    }

    /// A vertical cut, looking to the left of `from` → `to`.
    Section "section" {
        from: Point,
        to: Point,
    }

    /// The lot.
    Site "site" outlined {
        /// How far inside it the building must stand.
        setback: Clear = 0,
    }

    /// A patio, path, drive, lawn or pool, level with the ground.
    Paving "paving" outlined {
        material: Finish = "paving",
        /// By default the one nearest Z = 0.
        storey: Option<Storeys>,
    }

    /// A tree at a point, or a hedge or bed on an outline.
    Planting "planting" outlined {
        at: Option<Point>,
        /// By default 6 for a tree, else 1.
        height: Option<Size>,
        /// A tree's diameter; by default two thirds of its height.
        spread: Option<Size>,
        /// By default the one nearest Z = 0.
        storey: Option<Storeys>,
    }

    /// A material of your own, named by its `id`.
    Material "material" {
        colour: Colour,
        /// From 0 to 1.
        opacity: Number = 1,
        /// A built-in material whose pattern it shares.
        like: Option<StockFinish>,
    }

    /// Entities again, with all that they host: mirrored, then rotated, then moved. With id `b`, `bed` becomes `b/bed`.
    Repeat "copy" {
        /// The ids to copy.
        of: OneOrMore<Ref<Entity>>,
        /// The grid line to mirror in, such as `B` or `2+1.5`.
        mirror: Option<GridRef>,
        /// Anticlockwise; a multiple of 90.
        rotation: Angle = 0,
        /// The rotation's centre. Give two points for the middle between them.
        about: OneOrMore<Point> = [],
        /// A move along X and Y.
        offset: Option<[Length; 2]>,
        /// With `to`: a move that follows the grid.
        from: Option<Point>,
        to: Option<Point>,
        /// Repeats the move, giving `b1/bed`, `b2/bed`, …
        count: Option<Count>,
        /// By default the originals'.
        storey: Option<Storeys>,
    }

    /// Leaves out one of the elements that a frame, footprint, room or row of openings makes.
    Omit "omit" {
        /// Its id, such as `frame/l1/B/2`.
        element: Text,
    }

    /// An IFC file's elements, following the grid. `import` writes it.
    Link "link" {
        /// Relative to this file.
        file: Text,
        /// Of the file when it was imported.
        hash: Option<Text>,
        /// Of the building's own frame in the file's coordinates, anticlockwise.
        rotation: Angle = 0,
        /// That frame's origin in the file's coordinates.
        origin: [Coordinate; 3] = [0, 0, 0],
        /// What the grid was taken from.
        source: GridSource = "declared",
        /// Where each `x` line was found.
        x: Found = {},
        /// Where each `y` line was found.
        y: Found = {},
    }
}

macro_rules! outlines {
    ($($entity:ident),*) => {$(
        impl $entity {
            /// `None` only for a room or planting that is given by its `at`.
            pub fn outline(&self) -> Option<Outline<'_>> {
                Outline::new(&self.rect, &self.ring, &self.holes)
            }
        }
    )*

        impl Entity {
            pub fn outline(&self) -> Option<Outline<'_>> {
                match self {
                    $(Self::$entity(entity) => entity.outline(),)*
                    _ => None,
                }
            }
        }
    };
}

outlines!(Footprint, Room, Slab, Void, Site, Paving, Planting);

impl Stair {
    /// `up`, or else north or east along its wall.
    pub fn climbs(&self) -> Compass {
        self.up.unwrap_or(if matches!(self.side, Compass::East | Compass::West) {
            Compass::North
        } else {
            Compass::East
        })
    }
}
