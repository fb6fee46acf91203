//! What a file says about where its elements stand: storeys, grid axes, north and the map.

use glam::DAffine3;
use modeller_geometry::{DVec2, DVec3, Degrees, Segment, dvec2};

use super::Frame;
use crate::lite::{Mesher, Record, RecordId, Step, Value};

pub struct Floor {
    pub record: RecordId,
    pub name: String,
    pub elevation: f64,
}

pub struct GridAxis {
    pub tag: String,
    pub line: Segment,
}

pub struct Setting {
    /// Lowest first.
    pub floors: Vec<Floor>,
    /// The straight axes of every `IfcGrid`.
    pub axes: Vec<GridAxis>,
    pub building: DAffine3,
    pub north: DVec2,
    /// From the file's coordinates to eastings, northings and heights.
    pub map: Option<DAffine3>,
}

impl Setting {
    /// In the file's coordinates.
    pub fn read(step: &Step) -> Self {
        let mut placer = Mesher::new(step);
        let building = step.ids("IfcBuilding").first().and_then(|&id| placer.place(id)).unwrap_or_default();
        let map = map(step);
        let map_north = map.map(|map| map.matrix3.transpose().y_axis.truncate()).filter(|north| north.x.abs() > 1e-9);
        let axes = step.all("IfcGrid").flat_map(|grid| axes(&grid, placer.place(grid.id), step.metres)).collect();
        Self {
            floors: floors(step, &mut placer, building.translation.z),
            axes,
            building,
            north: map_north.or_else(|| true_north(step)).unwrap_or(DVec2::Y),
            map,
        }
    }

    /// The place in `floors` of the first of some records that is a storey.
    pub fn floor_of(&self, mut holders: impl Iterator<Item = RecordId>) -> Option<usize> {
        holders.find_map(|holder| self.floors.iter().position(|floor| floor.record == holder))
    }

    /// Takes the floors, the axes and north into the building's coordinates.
    pub fn enter(&mut self, frame: Frame) {
        let inwards = frame.inwards();
        let plan = |point: DVec2| inwards.transform_point3(point.extend(0.0)).truncate();
        self.floors.iter_mut().for_each(|floor| floor.elevation -= frame.origin.z);
        self.axes.iter_mut().for_each(|axis| axis.line = Segment::new(plan(axis.line.from), plan(axis.line.to)));
        self.north = inwards.transform_vector3(self.north.extend(0.0)).truncate();
    }
}

fn floors(step: &Step, placer: &mut Mesher<'_>, datum: f64) -> Vec<Floor> {
    let storeys: Vec<Record<'_>> = step.all("IfcBuildingStorey").collect();
    let placed: Vec<f64> = storeys.iter().map(|s| placer.place(s.id).map_or(datum, |at| at.translation.z)).collect();
    // Some programs place every storey at one point and give its height only as an attribute.
    let is_unplaced = placed.len() > 1 && placed.iter().all(|z| (z - placed[0]).abs() < 1e-6);
    let floor = |(storey, &z): (&Record<'_>, &f64)| Floor {
        record: storey.id,
        name: storey.text("Name").or(storey.text("LongName")).unwrap_or("Storey").into(),
        elevation: storey.number("Elevation").filter(|_| is_unplaced).map_or(z, |given| datum + given * step.metres),
    };
    let mut floors: Vec<Floor> = storeys.iter().zip(&placed).map(floor).collect();
    floors.sort_by(|a, b| a.elevation.total_cmp(&b.elevation));
    floors
}

fn axes(grid: &Record<'_>, placement: Option<DAffine3>, metres: f64) -> Vec<GridAxis> {
    let placed = |point: DVec2| placement.unwrap_or_default().transform_point3((point * metres).extend(0.0)).truncate();
    let axis = |axis: Record<'_>| {
        let line = straight(&axis.one("AxisCurve")?)?;
        let tag = axis.text("AxisTag").unwrap_or_default().into();
        Some(GridAxis { tag, line: Segment::new(placed(line.from), placed(line.to)) })
    };
    ["UAxes", "VAxes", "WAxes"].iter().flat_map(|name| grid.many(name)).filter_map(axis).collect()
}

/// Two points on a curve, if it is a straight line.
fn straight(curve: &Record<'_>) -> Option<Segment> {
    let points: Vec<DVec2> = match curve.class.name() {
        "IfcPolyline" => curve.many("Points").filter_map(|point| pair(&point.numbers("Coordinates"))).collect(),
        "IfcIndexedPolyCurve" => {
            let list = curve.one("Points")?;
            let point = |row: &Value| pair(&row.as_list()?.iter().filter_map(Value::as_float).collect::<Vec<_>>());
            list.get("CoordList")?.as_list()?.iter().filter_map(point).collect()
        }
        "IfcLine" => {
            let start = pair(&curve.one("Pnt")?.numbers("Coordinates"))?;
            vec![start, start + pair(&curve.one("Dir")?.one("Orientation")?.numbers("DirectionRatios"))?]
        }
        "IfcTrimmedCurve" => {
            return straight(&curve.one("BasisCurve").filter(|basis| basis.class.name() == "IfcLine")?);
        }
        _ => return None,
    };
    let line = Segment::new(*points.first()?, *points.last()?);
    let is_straight = points.iter().all(|&point| line.aside(point).abs() < 1e-4 * line.length());
    is_straight.then_some(line)
}

fn pair(numbers: &[f64]) -> Option<DVec2> {
    Some(dvec2(*numbers.first()?, *numbers.get(1)?)).filter(|point| point.is_finite())
}

fn true_north(step: &Step) -> Option<DVec2> {
    let north = |context: Record<'_>| pair(&context.one("TrueNorth")?.numbers("DirectionRatios"))?.try_normalize();
    step.project()?.many("RepresentationContexts").find_map(north)
}

fn map(step: &Step) -> Option<DAffine3> {
    let conversion = step.all("IfcMapConversion").next()?;
    let unit = conversion.one("TargetCRS").and_then(|crs| crs.one("MapUnit"));
    let metres = unit.and_then(|unit| unit.unit_scale()).unwrap_or(step.metres);
    let number = |name: &str| conversion.number(name).unwrap_or(0.0);
    let origin = DVec3::from_array(["Eastings", "Northings", "OrthogonalHeight"].map(number)) * metres;
    let rotation = Degrees::of(dvec2(number("XAxisAbscissa"), number("XAxisOrdinate")));
    Some(Frame { rotation, origin }.outwards())
}
