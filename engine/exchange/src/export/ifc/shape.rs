//! Writes placements and bodies.

use std::sync::Arc;

use glam::DAffine3;
use modeller_geometry::{DVec2, DVec3, Plane, Solid};
use modeller_model::{Element, Id, Material, rounded};
use rustc_hash::FxHashMap;

use super::step::{Ref, StepWriter, list, real, text};
use super::sweep::{Sweep, sweeps, whole_wall};

/// An element's shape, ready to be written. One body cannot mix sweeps and triangles.
pub struct Body {
    items: Vec<(Item, Option<Arc<Material>>)>,
    /// Whether its voids are still to be cut from it.
    pub is_uncut: bool,
}

enum Item {
    Swept(Sweep),
    Triangles(Solid),
}

impl Body {
    pub fn of(element: &Element, voids: &[&Solid]) -> Self {
        if let Some(sweep) = whole_wall(element, voids) {
            return Self { items: vec![(Item::Swept(sweep), Some(element.parts[0].material.clone()))], is_uncut: true };
        }
        let parts = element.parts.iter().map(|part| (&part.solid, Some(part.material.clone())));
        Self::of_solids(parts.chain(element.room().map(|room| (&room.space, None))).collect())
    }

    pub fn of_solids(mut solids: Vec<(&Solid, Option<Arc<Material>>)>) -> Self {
        solids.retain(|(solid, _)| !solid.is_empty());
        let swept: Option<Vec<Vec<Sweep>>> = solids.iter().map(|(solid, _)| sweeps(solid)).collect();
        let items = match swept {
            Some(swept) => (swept.into_iter().zip(solids))
                .flat_map(|(sweeps, (_, material))| sweeps.into_iter().map(move |s| (Item::Swept(s), material.clone())))
                .collect(),
            None => solids.into_iter().map(|(solid, material)| (Item::Triangles(solid.clone()), material)).collect(),
        };
        Self { items, is_uncut: false }
    }
}

/// The file being written, and the geometry that it already holds.
pub struct Shapes {
    pub step: StepWriter,
    /// The file's length units in a metre.
    per_metre: f64,
    items: FxHashMap<(String, Option<Ref>), Ref>,
    styles: FxHashMap<(Id, [u8; 4]), Ref>,
}

impl Shapes {
    pub fn new(metres: f64) -> Self {
        Self {
            step: StepWriter::default(),
            per_metre: 1.0 / metres,
            items: FxHashMap::default(),
            styles: FxHashMap::default(),
        }
    }

    pub fn length(&self, metres: f64) -> String {
        real(rounded(rounded(metres) * self.per_metre))
    }

    pub fn point(&mut self, point: &[f64]) -> Ref {
        self.step.shared(format!("IFCCARTESIANPOINT({})", list(point.iter().map(|&metres| self.length(metres)))))
    }

    pub fn direction(&mut self, direction: &[f64]) -> Ref {
        self.step
            .shared(format!("IFCDIRECTION({})", list(direction.iter().map(|part| real((part * 1e12).round() / 1e12)))))
    }

    pub fn axes(&mut self, placement: DAffine3) -> Ref {
        let origin = self.point(&placement.translation.to_array());
        let [z, x] = [placement.matrix3.z_axis, placement.matrix3.x_axis].map(|axis| self.direction(&axis.to_array()));
        self.step.shared(format!("IFCAXIS2PLACEMENT3D({origin},{z},{x})"))
    }

    pub fn placement(&mut self, parent: Option<Ref>, relative: DAffine3) -> Ref {
        let (parent, axes) = (parent.map_or("$".into(), |parent| parent.to_string()), self.axes(relative));
        self.step.add(format_args!("IFCLOCALPLACEMENT({parent},{axes})"))
    }

    pub fn polyline<'a>(&mut self, points: impl IntoIterator<Item = &'a DVec2>) -> Ref {
        let points: Vec<Ref> = points.into_iter().map(|point| self.point(&point.to_array())).collect();
        self.step.shared(format!("IFCPOLYLINE({})", list(points)))
    }

    /// A product's shape with one representation.
    pub fn shape(&mut self, context: Ref, purpose: &str, kind: &str, items: &[Ref]) -> Ref {
        let items = list(itertools::Itertools::unique(items.iter()));
        let representation =
            self.step.add(format_args!("IFCSHAPEREPRESENTATION({context},'{purpose}','{kind}',{items})"));
        self.step.add(format_args!("IFCPRODUCTDEFINITIONSHAPE($,$,({representation}))"))
    }

    /// The shape of a product whose own coordinates are at `placement`.
    pub fn body(&mut self, context: Ref, purpose: &str, body: &Body, placement: DAffine3) -> Option<Ref> {
        let kind = match &body.items.first()?.0 {
            Item::Swept(sweep) if sweep.cuts.is_empty() => "SweptSolid",
            Item::Swept(_) => "Clipping",
            Item::Triangles(_) => "Tessellation",
        };
        let inwards = placement.inverse();
        let items: Vec<Ref> =
            body.items.iter().map(|(item, material)| self.item(item, material.as_deref(), inwards)).collect();
        Some(self.shape(context, purpose, kind, &items))
    }

    fn item(&mut self, item: &Item, material: Option<&Material>, inwards: DAffine3) -> Ref {
        let record = match item {
            Item::Swept(sweep) => self.swept(sweep, inwards),
            Item::Triangles(solid) => self.triangles(solid, inwards),
        };
        let key = (record, material.map(|material| self.style(material)));
        *self.items.entry(key).or_insert_with_key(|(record, style)| {
            let item = self.step.add(record);
            if let Some(style) = style {
                self.step.add(format_args!("IFCSTYLEDITEM({item},({style}),$)"));
            }
            item
        })
    }

    fn swept(&mut self, sweep: &Sweep, inwards: DAffine3) -> String {
        let mut rings = Vec::new();
        for ring in sweep.profile.rings() {
            rings.push(self.polyline(ring.iter().chain(ring.first())));
        }
        let profile = self.step.shared(match &rings[1..] {
            [] => format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{})", rings[0]),
            holes => format!("IFCARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,{},{})", rings[0], list(holes)),
        });
        let (axes, direction) =
            (self.axes(inwards * sweep.placement), self.direction(&sweep.along.normalize().to_array()));
        let mut record =
            format!("IFCEXTRUDEDAREASOLID({profile},{axes},{direction},{})", self.length(sweep.along.length()));
        for &cut in &sweep.cuts {
            let (solid, outside) = (self.step.add(&record), self.half_space(cut, sweep.placement.translation, inwards));
            record = format!("IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,{solid},{outside})");
        }
        record
    }

    /// What lies on the side of a plane that its normal points to.
    fn half_space(&mut self, plane: Plane, near: DVec3, inwards: DAffine3) -> Ref {
        let [x, y] = plane.axes();
        let axes =
            self.axes(inwards * DAffine3::from_cols(x, y, plane.normal, near - plane.normal * plane.height(near)));
        let surface = self.step.shared(format!("IFCPLANE({axes})"));
        self.step.shared(format!("IFCHALFSPACESOLID({surface},.F.)"))
    }

    fn triangles(&mut self, solid: &Solid, inwards: DAffine3) -> String {
        let mesh = solid.shape().mesh();
        let point =
            |&point: &DVec3| list(inwards.transform_point3(point + solid.offset()).to_array().map(|n| self.length(n)));
        let points = format!("IFCCARTESIANPOINTLIST3D({})", list(mesh.positions.iter().map(point)));
        let corners = list(mesh.triangles.iter().map(|triangle| list(triangle.map(|index| index + 1))));
        let closed = if solid.is_closed() { ".T." } else { ".F." };
        format!("IFCTRIANGULATEDFACESET({},$,{closed},{corners},$)", self.step.shared(points))
    }

    fn style(&mut self, material: &Material) -> Ref {
        *self.styles.entry((material.name.clone(), material.colour)).or_insert_with(|| {
            let [red, green, blue, alpha] = material.colour.map(|channel| f64::from(channel) / 255.0);
            let [red, green, blue, clear] = [red, green, blue, 1.0 - alpha].map(|part| real(rounded(part)));
            let colour = self.step.shared(format!("IFCCOLOURRGB($,{red},{green},{blue})"));
            let shading = self.step.add(format_args!("IFCSURFACESTYLESHADING({colour},{clear})"));
            self.step.add(format_args!("IFCSURFACESTYLE({},.BOTH.,({shading}))", text(&material.name)))
        })
    }
}
