//! Model space at full size, in millimetres or inches, with the sheet's frame scaled up round it.

use std::collections::BTreeSet;

use dxf::entities::{self, DimensionBase, Entity, EntityType, LwPolyline, RotatedDimension, Solid};
use dxf::enums::{self, AcadVersion, DimensionType, DrawingUnits, NonAngularUnits, UnitFormat};
use dxf::tables::{self, DimStyle, LineType, Style};
use dxf::{Block, Color, LwPolylineVertex, Point};
use modeller_geometry::{DVec2, Degrees};
use modeller_model::Units;

use crate::annotate::FIGURES;
use crate::text::CAP_HEIGHT;
use crate::{Colour, Dash, Dimension, Drawing, Error, Figure, Font, Item, Layer};

const DIMENSION_STYLE: &str = "ARCHITECTURAL";
const FONTS: [(&str, &str); 2] = [("REGULAR", "DejaVuSansCondensed.ttf"), ("BOLD", "DejaVuSansCondensed-Bold.ttf")];
/// The weights that CAD programs accept, in hundredths of a millimetre.
const WEIGHTS: [i16; 10] = [9, 13, 18, 25, 30, 35, 50, 60, 70, 100];

pub(super) fn write(drawing: &Drawing) -> Result<Vec<u8>, Error> {
    let writer = Writer { drawing, per_metre: if drawing.units == Units::Imperial { 1.0 / 0.0254 } else { 1000.0 } };
    let mut file = dxf::Drawing::new();
    writer.set_header(&mut file);
    writer.add_tables(&mut file);
    let in_dimensions: BTreeSet<usize> =
        drawing.dimensions.iter().flat_map(|dimension| dimension.items.iter().copied()).collect();
    for (_, item) in drawing.items.iter().enumerate().filter(|(i, _)| !in_dimensions.contains(i)) {
        for entity in writer.entities(item) {
            file.add_entity(entity);
        }
    }
    for (dimension, number) in drawing.dimensions.iter().zip(1..) {
        writer.add_dimension(&mut file, dimension, format!("*D{number}"));
    }
    let mut bytes = Vec::new();
    file.save(&mut bytes).map_err(|error| Error::Format(error.to_string()))?;
    Ok(bytes)
}

fn line_type(dash: Dash) -> &'static str {
    match dash {
        Dash::Solid => "CONTINUOUS",
        Dash::Dashed => "DASHED",
        Dash::Chain => "CENTER",
    }
}

/// From AutoCAD's palette, where 7 is black or white to suit the background.
fn layer_colour(layer: Layer) -> u8 {
    match layer {
        Layer::Fault => 1,
        Layer::Duct | Layer::Pipe => 5,
        Layer::Poche | Layer::Grid | Layer::Overhead | Layer::Datum | Layer::Paving | Layer::Planting => 8,
        Layer::Hatch => 9,
        _ => 7,
    }
}

struct Writer<'a> {
    drawing: &'a Drawing,
    per_metre: f64,
}

impl Writer<'_> {
    fn length(&self, metres: f64) -> f64 {
        (metres * self.per_metre * 1e3).round() / 1e3 + 0.0
    }

    fn point(&self, point: DVec2) -> Point {
        Point::new(self.length(point.x), self.length(point.y), 0.0)
    }

    fn set_header(&self, file: &mut dxf::Drawing) {
        let header = &mut file.header;
        // The first version that is UTF-8, so that any name stays as it is.
        header.version = AcadVersion::R2007;
        (header.default_drawing_units, header.drawing_units, header.unit_format) = match self.drawing.units {
            Units::Metric => (enums::Units::Millimeters, DrawingUnits::Metric, UnitFormat::Decimal),
            Units::Imperial => (enums::Units::Inches, DrawingUnits::English, UnitFormat::Architectural),
        };
        header.minimum_drawing_extents = self.point(self.drawing.bounds.min);
        header.maximum_drawing_extents = self.point(self.drawing.bounds.max);
        header.line_type_scale = self.length(self.drawing.mm(1.0));
        header.display_linewieght_in_model_and_layout_tab = true;
        // The library fills these from the clock and at random, and equal input must give equal bytes.
        (header.creation_date, header.update_date) = Default::default();
        (header.creation_date_universal, header.update_date_universal) = Default::default();
        (header.fingerprint_guid, header.version_guid) = Default::default();
    }

    fn add_tables(&self, file: &mut dxf::Drawing) {
        for dash in [Dash::Dashed, Dash::Chain] {
            let pattern = dash.pattern();
            file.add_line_type(LineType {
                name: line_type(dash).into(),
                element_count: pattern.len() as i32,
                total_pattern_length: pattern.iter().sum(),
                dash_dot_space_lengths: pattern
                    .iter()
                    .zip([1.0, -1.0].iter().cycle())
                    .map(|(length, sign)| length * sign)
                    .collect(),
                ..LineType::default()
            });
        }
        for layer in self.drawing.items.iter().map(|item| item.layer).collect::<BTreeSet<_>>() {
            file.add_layer(tables::Layer {
                name: layer.name().into(),
                color: Color::from_index(layer_colour(layer)),
                ..tables::Layer::default()
            });
        }
        for (name, font) in FONTS {
            file.add_style(Style { name: name.into(), primary_font_file_name: font.into(), ..Style::default() });
        }
        let is_imperial = self.drawing.units == Units::Imperial;
        file.add_dim_style(DimStyle {
            name: DIMENSION_STYLE.into(),
            dimensioning_scale_factor: self.length(self.drawing.mm(1.0)),
            dimensioning_text_height: FIGURES * CAP_HEIGHT,
            dimensioning_tick_size: 0.65,
            dimension_line_gap: 0.75,
            dimension_extension_line_offset: 1.5,
            dimension_extension_line_extension: 1.1,
            dimension_text_inside_horizontal: false,
            dimension_text_outside_horizontal: false,
            text_above_dimension_line: true,
            dimension_non_angular_units: if is_imperial {
                NonAngularUnits::Architectural
            } else {
                NonAngularUnits::Decimal
            },
            dimension_unit_tolerance_decimal_places: if is_imperial { 4 } else { 0 },
            ..DimStyle::default()
        });
        for port in file.view_ports_mut() {
            port.view_center = self.point(self.drawing.bounds.centre());
            port.view_height = self.length(self.drawing.bounds.size().y);
        }
    }

    /// Tints and shadows are left out, since in CAD they would only cover the lines.
    fn entities(&self, item: &Item) -> Vec<Entity> {
        let shapes: Vec<EntityType> = match &item.figure {
            Figure::Lines(..) => {
                item.figure.paths().into_iter().map(|(points, is_closed)| self.polyline(points, is_closed)).collect()
            }
            Figure::Fill(region, _) if item.layer == Layer::Room => {
                region.rings().map(|ring| self.polyline(ring, true)).collect()
            }
            Figure::Fill(region, colour) if item.layer == Layer::Poche || *colour == Colour::INK => region
                .polygons
                .iter()
                .flat_map(|polygon| polygon.triangles())
                .map(|corners| self.solid(corners))
                .collect(),
            Figure::Fill(..) => Vec::new(),
            Figure::Text(text) => vec![EntityType::Text(entities::Text {
                location: self.point(text.at),
                text_height: self.length(text.size * CAP_HEIGHT),
                value: plain(&text.words),
                rotation: Degrees::of(text.along).0,
                text_style_name: FONTS[usize::from(text.font == Font::Bold)].0.into(),
                ..entities::Text::default()
            })],
        };
        let entity = |shape: EntityType| {
            let mut entity = Entity::new(shape);
            entity.common.layer = item.layer.name().into();
            entity.common.lineweight_enum_value = WEIGHTS[1];
            if let Figure::Lines(_, pen) = &item.figure {
                let hundredths = (pen.width * 100.0).round() as i16;
                entity.common.lineweight_enum_value =
                    WEIGHTS.into_iter().find(|&weight| weight >= hundredths).unwrap_or(100);
                if pen.dash != Dash::Solid {
                    entity.common.line_type_name = line_type(pen.dash).into();
                }
            }
            entity
        };
        shapes.into_iter().map(entity).collect()
    }

    fn polyline(&self, points: &[DVec2], is_closed: bool) -> EntityType {
        let vertex =
            |point: &DVec2| LwPolylineVertex { x: self.length(point.x), y: self.length(point.y), ..Default::default() };
        let mut polyline = LwPolyline { vertices: points.iter().map(vertex).collect(), ..LwPolyline::default() };
        polyline.set_is_closed(is_closed);
        EntityType::LwPolyline(polyline)
    }

    fn solid(&self, corners: [DVec2; 3]) -> EntityType {
        let [first_corner, second_corner, third_corner] = corners.map(|corner| self.point(corner));
        EntityType::Solid(Solid {
            first_corner,
            second_corner,
            fourth_corner: third_corner.clone(),
            third_corner,
            ..Solid::default()
        })
    }

    /// A dimension that CAD can edit, with a block that shows it as the sheet does.
    fn add_dimension(&self, file: &mut dxf::Drawing, dimension: &Dimension, block_name: String) {
        let items = dimension.items.iter().map(|&i| &self.drawing.items[i]);
        let figures = items.clone().find(|item| matches!(item.figure, Figure::Text(_)));
        let entities = items.flat_map(|item| self.entities(item)).collect();
        let mut block = Block { name: block_name.clone(), layer: "0".into(), entities, ..Block::default() };
        block.set_is_anonymous(true);
        file.add_block(block);
        let dimension_base = DimensionBase {
            block_name,
            definition_point_1: self.point(dimension.line.to),
            text_mid_point: self.point(figures.map_or(dimension.line.middle(), |item| item.figure.bounds().centre())),
            dimension_type: DimensionType::RotatedHorizontalOrVertical,
            dimension_style_name: DIMENSION_STYLE.into(),
            is_block_reference_referenced_by_this_block_only: true,
            ..DimensionBase::default()
        };
        let mut entity = Entity::new(EntityType::RotatedDimension(RotatedDimension {
            dimension_base,
            definition_point_2: self.point(dimension.measured[0]),
            definition_point_3: self.point(dimension.measured[1]),
            rotation_angle: Degrees::of(dimension.line.direction()).0,
            ..RotatedDimension::default()
        }));
        entity.common.layer = Layer::Dimension.name().into();
        file.add_entity(entity);
    }
}

/// In DXF text `%%` and `\U+` start control codes. Each sign is written as its own code instead.
fn plain(words: &str) -> String {
    let words = words.replace("\\U+", "\\U+005CU+").replace("\\M+", "\\U+005CM+");
    if words.contains("%%") { words.replace('%', "%%%") } else { words }
}
