//! Writes the project, its site, building, storeys and grid.

use glam::DAffine3;
use modeller_geometry::{DVec2, DVec3, Rect};
use modeller_model::{Axis, Storey};

use super::step::{Fields, Ref, list, text};
use super::{AGGREGATES, CONTAINS, Export, Source};

/// Metres that grid axes run on past the outermost lines.
const GRID_MARGIN: f64 = 2.0;

/// A storey as written.
#[derive(Clone, Copy)]
pub struct Level {
    pub storey: Ref,
    pub placement: Ref,
    pub elevation: f64,
}

pub struct Site {
    /// The context of bodies.
    pub body: Ref,
    /// For each of the building's storeys.
    pub levels: Vec<Level>,
    pub building: Ref,
}

impl<'a> Export<'a> {
    pub(super) fn site(&mut self) -> Site {
        let name = if self.building.project.name.is_empty() { "Building" } else { &self.building.project.name };
        let (model, body) = self.contexts();
        let units = self.unit_assignment();
        let fields = vec![("RepresentationContexts", list([model])), ("UnitsInContext", units.to_string())];
        let project = self.spatial("IfcProject", self.first_of("IfcProject"), name, fields);
        let world = self.shapes.placement(None, self.linker.world().outwards());
        let site =
            self.spatial("IfcSite", self.first_of("IfcSite"), "Site", vec![("ObjectPlacement", world.to_string())]);
        let placement = self.shapes.placement(Some(world), DAffine3::IDENTITY);
        let fields = vec![("ObjectPlacement", placement.to_string())];
        let building = self.spatial("IfcBuilding", self.first_of("IfcBuilding"), name, fields);
        self.relate(AGGREGATES, project, site);
        self.relate(AGGREGATES, site, building);
        let levels = self.building.storeys.iter().map(|storey| self.level(storey, building, placement)).collect();
        if let Some(grid) = self.grid(model, placement) {
            self.relate(CONTAINS, building, grid);
        }
        if let Some(map) = self.first_of("IfcMapConversion") {
            self.carry_as(map, "IfcMapConversion", vec![("SourceCRS", model.to_string())]);
        }
        Site { body, levels, building }
    }

    /// The first link's first record of a class.
    fn first_of(&self, class: &str) -> Option<Source<'a>> {
        let link = self.linker.joined().next()?;
        Some(Source { link, record: *link.model.step.ids(class).first()? })
    }

    fn spatial(&mut self, class: &str, source: Option<Source<'a>>, name: &str, mut fields: Fields) -> Ref {
        if source.and_then(Source::read).is_none_or(|record| record.text("Name").is_none()) {
            fields.push(("Name", text(name)));
        }
        let carried = source.and_then(|source| self.carry_as(source, class, fields.clone()));
        carried.unwrap_or_else(|| self.rooted(class, "", fields))
    }

    fn contexts(&mut self) -> (Ref, Ref) {
        let north = self.linker.world().rotation.direction().rotate(self.building.project.north.bearing());
        let (axes, north) = (self.shapes.axes(DAffine3::IDENTITY), self.shapes.direction(&north.to_array()));
        let precision = self.shapes.length(1e-5);
        let model = format!("IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,{precision},{axes},{north})");
        let model = self.shapes.step.add(model);
        (model, self.subcontext(model, "Body"))
    }

    fn subcontext(&mut self, model: Ref, purpose: &str) -> Ref {
        let record =
            format!("IFCGEOMETRICREPRESENTATIONSUBCONTEXT('{purpose}','Model',*,*,*,*,{model},$,.MODEL_VIEW.,$)");
        self.shapes.step.add(record)
    }

    fn unit_assignment(&mut self) -> Ref {
        let project = self.first_of("IfcProject");
        let given = project.and_then(|project| Some(project.with(project.read()?.one("UnitsInContext")?.id)));
        given.and_then(|given| self.carry(given)).unwrap_or_else(|| {
            let si =
                [("LENGTH", "METRE"), ("AREA", "SQUARE_METRE"), ("VOLUME", "CUBIC_METRE"), ("PLANEANGLE", "RADIAN")];
            let units =
                si.map(|(kind, name)| self.shapes.step.add(format_args!("IFCSIUNIT(*,.{kind}UNIT.,$,.{name}.)")));
            self.shapes.step.add(format_args!("IFCUNITASSIGNMENT({})", list(units)))
        })
    }

    fn level(&mut self, storey: &Storey, building: Ref, parent: Ref) -> Level {
        let placement = self.shapes.placement(Some(parent), DAffine3::from_translation(DVec3::Z * storey.elevation));
        let fields = vec![
            ("Name", text(&storey.name)),
            ("ObjectPlacement", placement.to_string()),
            ("Elevation", self.shapes.length(storey.elevation)),
        ];
        let floors =
            self.linker.joined().flat_map(|link| link.model.setting.floors.iter().map(move |floor| (link, floor)));
        let source = floors
            .filter(|(link, floor)| !self.carried.contains_key(&(&link.id, floor.record)))
            .filter(|(_, floor)| (floor.elevation - storey.elevation).abs() < 0.01)
            .min_by_key(|(_, floor)| floor.name != storey.name)
            .map(|(link, floor)| Source { link, record: floor.record });
        let carried = source.and_then(|source| self.carry_as(source, "IfcBuildingStorey", fields.clone()));
        let written = carried.unwrap_or_else(|| self.rooted("IfcBuildingStorey", &storey.id, fields));
        self.relate(AGGREGATES, building, written);
        Level { storey: written, placement, elevation: storey.elevation }
    }

    fn grid(&mut self, model: Ref, parent: Ref) -> Option<Ref> {
        let grid = &self.building.grid;
        let ends = [(grid.x.first()?, grid.y.first()?), (grid.x.last()?, grid.y.last()?)];
        let bounds = Rect::of(ends.map(|(x, y)| DVec2::new(x.at, y.at))).grown(GRID_MARGIN);
        let mut curves = Vec::new();
        let [u, v] = Axis::BOTH.map(|axis| {
            let axes: Vec<Ref> = (grid.lines(axis).iter())
                .map(|line| {
                    let end = |corner: DVec2| axis.unit() * line.at + axis.other().unit() * corner;
                    let curve = self.shapes.polyline(&[bounds.min, bounds.max].map(end));
                    curves.push(curve);
                    self.shapes.step.add(format_args!("IFCGRIDAXIS({},{curve},.T.)", text(&line.name)))
                })
                .collect();
            list(axes)
        });
        let set = self.shapes.step.add(format_args!("IFCGEOMETRICCURVESET({})", list(curves)));
        let context = self.subcontext(model, "FootPrint");
        let shape = self.shapes.shape(context, "FootPrint", "GeometricCurveSet", &[set]);
        let placement = self.shapes.placement(Some(parent), DAffine3::IDENTITY);
        let fields = vec![
            ("Name", text("Grid")),
            ("ObjectPlacement", placement.to_string()),
            ("Representation", shape.to_string()),
            ("UAxes", u),
            ("VAxes", v),
            ("PredefinedType", ".RECTANGULAR.".into()),
        ];
        Some(self.rooted("IfcGrid", "", fields))
    }
}
