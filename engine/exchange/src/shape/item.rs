//! The surface of one representation item, in its own coordinates and in metres.

use glam::DAffine3;
use manifold_rust::types::OpType;
use modeller_geometry::{Aabb, DVec2, DVec3, Mesh, Polygon, Rect, dvec3};
use modeller_language::limits;

use super::profile::{self, axes, extruded};
use super::{Built, Flaw, boolean, facets, mend, placed};
use crate::lite::{Class, FURTHEST, Mesher, Record, RecordId, Step, Value};

/// Solids that one item may be made from. Records that refer to each other in a ring stop here.
const MOST_OPERANDS: u32 = 20_000;
/// How deep the second operands of booleans may be nested.
const DEEPEST: u32 = 64;
/// What a body may hold that has no surface.
const LINEWORK: [&str; 6] =
    ["IfcCurve", "IfcPoint", "IfcGeometricCurveSet", "IfcTextLiteral", "IfcAnnotationFillArea", "IfcLightSource"];

struct Builder<'a, 'm> {
    step: &'a Step,
    mesher: &'a mut Mesher<'m>,
    operands: u32,
    depth: u32,
    flaw: Option<Flaw>,
}

/// `None` if it cannot be built, and an empty mesh if it is only lines.
pub fn build(step: &Step, mesher: &mut Mesher<'_>, item: RecordId) -> Option<Built> {
    let mut builder = Builder { step, mesher, operands: 0, depth: 0, flaw: None };
    let mesh = builder.solid(item);
    builder.mesher.forget();
    Some(Built { mesh: mesh?, flaw: builder.flaw })
}

impl Builder<'_, '_> {
    fn solid(&mut self, item: RecordId) -> Option<Mesh> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS || self.depth > DEEPEST {
            return None;
        }
        self.depth += 1;
        let mesh = self.step.class_of(item).and_then(|class| self.of_class(&class, item));
        self.depth -= 1;
        mesh.filter(|mesh| {
            mesh.positions.iter().all(|p| p.length() < FURTHEST) && mesh.bounds().size().length() < limits::LENGTH
        })
    }

    fn of_class(&mut self, class: &Class, item: RecordId) -> Option<Mesh> {
        let step = self.step;
        match class.name() {
            "IfcExtrudedAreaSolid" => self.extrusion(&step.record(item)?).or_else(|| self.surface(class, item)),
            "IfcBooleanResult" | "IfcBooleanClippingResult" => self.boolean(step.record(item)?),
            "IfcFacetedBrep" | "IfcFacetedBrepWithVoids" | "IfcFaceBasedSurfaceModel" | "IfcShellBasedSurfaceModel" => {
                facets::faceted(&step.record(item)?, self.mesher).or_else(|| self.surface(class, item))
            }
            "IfcAdvancedBrep" => {
                facets::flat_sided(&step.record(item)?, step.metres).or_else(|| self.surface(class, item))
            }
            "IfcBoundingBox" => self.bounding_box(&step.record(item)?),
            "IfcCsgSolid" => self.solid(*step.record(item)?.references("TreeRootExpression").first()?),
            "IfcRectangularPyramid" => self.pyramid(&step.record(item)?),
            "IfcGeometricSet" => {
                let elements = step.record(item)?.references("Elements");
                Some(boolean::together(elements.into_iter().filter_map(|element| self.solid(element))))
            }
            _ if LINEWORK.iter().any(|name| class.is_a(name)) => Some(Mesh::default()),
            _ => self.surface(class, item),
        }
    }

    fn surface(&mut self, class: &Class, item: RecordId) -> Option<Mesh> {
        let (mesh, is_whole) = self.mesher.surface(item)?;
        self.flaw = self.flaw.max((!is_whole).then_some(Flaw::Incomplete));
        Some(mend::sealed(mend::mended(mesh), class.is_a("IfcSolidModel")))
    }

    fn position(&self, record: &Record<'_>) -> DAffine3 {
        axes(record.one("Position"), self.step.metres)
    }

    fn extrusion(&mut self, solid: &Record<'_>) -> Option<Mesh> {
        let region = profile::region(&solid.one("SweptArea")?, self.mesher, self.step.metres)?;
        let ratios = <[f64; 3]>::try_from(solid.one("ExtrudedDirection")?.numbers("DirectionRatios")).ok()?;
        let along = DVec3::from(ratios).try_normalize()? * solid.number("Depth")? * self.step.metres;
        (along.z != 0.0).then(|| placed(&extruded(&region, along), self.position(solid)))
    }

    fn bounding_box(&self, item: &Record<'_>) -> Option<Mesh> {
        let corner = DVec3::from_array(item.one("Corner")?.numbers("Coordinates").try_into().ok()?) * self.step.metres;
        let size = dvec3(item.number("XDim")?, item.number("YDim")?, item.number("ZDim")?) * self.step.metres;
        let plan = Rect::of([DVec2::ZERO, size.truncate()]);
        size.cmpgt(DVec3::ZERO)
            .all()
            .then(|| placed(&extruded(&plan.into(), DVec3::Z * size.z), DAffine3::from_translation(corner)))
    }

    fn pyramid(&self, solid: &Record<'_>) -> Option<Mesh> {
        let size =
            dvec3(solid.number("XLength")?, solid.number("YLength")?, solid.number("Height")?) * self.step.metres;
        let base = Rect::of([DVec2::ZERO, size.truncate()]);
        let positions =
            base.corners().map(|corner| corner.extend(0.0)).into_iter().chain([base.centre().extend(size.z)]);
        let triangles = vec![[0, 2, 1], [0, 3, 2], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]];
        Some(placed(&Mesh { positions: positions.collect(), triangles }, self.position(solid)))
    }

    /// Follows the chain of first operands to its end, and works back out. Cuts in a row are made at once.
    fn boolean(&mut self, outermost: Record<'_>) -> Option<Mesh> {
        let mut chain: Vec<(OpType, RecordId)> = Vec::new();
        let mut link = outermost;
        let first = loop {
            let operator = match link.keyword("Operator") {
                Some("UNION") => OpType::Add,
                Some("INTERSECTION") => OpType::Intersect,
                _ => OpType::Subtract,
            };
            chain.extend(link.references("SecondOperand").first().map(|&second| (operator, second)));
            let first = *link.references("FirstOperand").first()?;
            self.operands += 1;
            if !self.step.class_of(first)?.is_a("IfcBooleanResult") || self.operands > MOST_OPERANDS {
                break first;
            }
            link = self.step.record(first)?;
        };
        let mut mesh = self.solid(first)?;
        chain.reverse();
        for run in chain.chunk_by(|a, b| a.0 == b.0) {
            let bounds = mesh.bounds();
            let operands: Vec<Mesh> = run.iter().filter_map(|&(_, second)| self.operand(second, bounds)).collect();
            self.flaw = self.flaw.max((operands.len() < run.len()).then_some(Flaw::Uncut));
            let built = match run[0].0 {
                OpType::Subtract => boolean::subtract(&mesh, operands),
                operator => boolean::combine(mesh, operands, operator),
            };
            (mesh, self.flaw) = (built.mesh, self.flaw.max(built.flaw));
        }
        Some(mesh)
    }

    fn operand(&mut self, operand: RecordId, host: Aabb) -> Option<Mesh> {
        match self.step.class_of(operand)?.is_a("IfcHalfSpaceSolid") {
            true if host.is_empty() => Some(Mesh::default()),
            true => self.half_space(&self.step.record(operand)?, host),
            false => self.solid(operand),
        }
    }

    /// As much of a half-space as `host` could reach.
    fn half_space(&mut self, half: &Record<'_>, host: Aabb) -> Option<Mesh> {
        let seen_from = |frame: DAffine3| {
            Aabb::of(host.corners().map(|corner| frame.inverse().transform_point3(corner))).grown(1.0)
        };
        let mut plane = self.position(&half.one("BaseSurface").filter(|surface| surface.class.name() == "IfcPlane")?);
        // With the flag set, the plane's normal points away from the solid.
        if half.get("AgreementFlag").and_then(Value::as_bool).unwrap_or(true) {
            plane *= DAffine3::from_scale(dvec3(1.0, -1.0, -1.0));
        }
        let reach = seen_from(plane);
        let start = plane * DAffine3::from_translation(DVec3::Z * reach.min.z.max(0.0));
        let depth = (reach.max.z - reach.min.z.max(0.0)).max(1.0);
        let block = placed(&extruded(&reach.plan().into(), DVec3::Z * depth), start);
        if !block.positions.iter().all(|point| point.length() < FURTHEST) {
            return None;
        }
        let Some(boundary) = half.one("PolygonalBoundary") else { return Some(block) };
        let region = profile::enclosed(vec![Polygon::new(self.mesher.curve(boundary.id)?)])?;
        let (frame, reach) = (self.position(half), seen_from(self.position(half)));
        let region = region.intersection(&reach.plan().into());
        let tube = placed(
            &extruded(&region, DVec3::Z * reach.size().z),
            frame * DAffine3::from_translation(DVec3::Z * reach.min.z),
        );
        let Built { mesh, flaw } = boolean::combine(tube, vec![block], OpType::Intersect);
        flaw.is_none().then_some(mesh)
    }
}
