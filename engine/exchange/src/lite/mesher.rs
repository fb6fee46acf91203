//! Profiles, curves, placements and the surfaces of single items.

use glam::{DAffine3, DMat4, Vec3};
use ifc_lite_core::{EntityDecoder, UnitScales};
use ifc_lite_geometry::{
    ClippingProcessor, GeometryRouter, LARGE_COORD_THRESHOLD_METERS, Point2, ProfileProcessor, TessellationQuality,
};
use modeller_geometry::{DVec2, DVec3, Mesh, Polygon, dvec2};

use super::{RecordId, Step};
use crate::Error;

/// Metres from a file's origin to any point. Map coordinates with a zone number in front reach 6e7.
pub const FURTHEST: f64 = 1e9;

const QUALITY: TessellationQuality = TessellationQuality::Medium;

/// Runs `work`, and any parallel work that it starts, on stacks deep enough for a [`Mesher`].
pub fn with_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    ifc_lite_processing::run_on_geometry_pool(work)
        .map_err(|cause| Error::TooLarge(format!("there is not enough memory to read it ({cause})")))
}

/// Metres in the file's unit of length, and radians in its unit of angle.
pub(super) fn scales(bytes: &[u8], project: RecordId, decoder: &mut EntityDecoder<'_>) -> Result<(f64, f64), Error> {
    let scales = UnitScales::resolve(bytes, Some(project), decoder);
    match scales.length_unit_refused {
        None => Ok((scales.length_unit_scale, scales.plane_angle_to_radians)),
        Some(_) => Err(Error::Damaged("its unit of length is not a positive number".into())),
    }
}

/// One thread's reader of geometry. Everything that it gives is in metres.
pub struct Mesher<'a> {
    router: GeometryRouter,
    profiles: ProfileProcessor,
    decoder: EntityDecoder<'a>,
    metres: f64,
}

impl<'a> Mesher<'a> {
    pub fn new(step: &'a Step) -> Self {
        let mut router = GeometryRouter::with_scale(step.metres);
        router.disable_content_dedup();
        let mut decoder = step.decoder();
        decoder.seed_unit_scales(step.metres, step.radians);
        Self { profiles: ProfileProcessor::new(router.schema().clone()), router, decoder, metres: step.metres }
    }

    /// From a product's own coordinates to the file's.
    pub fn place(&mut self, product: RecordId) -> Option<DAffine3> {
        let entity = self.decoder.decode_by_id(product).ok()?;
        affine(self.router.resolve_scaled_placement(&entity, &mut self.decoder).ok()?)
    }

    /// From the coordinates of an `IfcRepresentationMap` to those in which a mapped item stands.
    pub fn mapping(&mut self, item: RecordId, source: RecordId) -> Option<DAffine3> {
        let (item, source) = (self.decoder.decode_by_id(item).ok()?, self.decoder.decode_by_id(source).ok()?);
        let matrix = self.router.resolve_scaled_mapped_item_transform(&item, &source, &mut self.decoder).ok()?;
        matrix.map_or(Some(DAffine3::IDENTITY), affine)
    }

    /// The rings of a profile, wound either way.
    pub fn profile(&mut self, profile: RecordId) -> Option<Vec<Polygon>> {
        let entity = self.decoder.decode_by_id(profile).ok()?;
        self.profiles.arm_solid_budget();
        let regions = self.profiles.process_regions(&entity, &mut self.decoder, QUALITY).ok()?;
        let ring = |ring: &Vec<Point2<f64>>| ring.iter().map(|point| dvec2(point.x, point.y) * self.metres).collect();
        Some(
            regions
                .iter()
                .map(|r| Polygon { outer: ring(&r.outer), holes: r.holes.iter().map(ring).collect() })
                .collect(),
        )
    }

    /// Points along a plane curve.
    pub fn curve(&mut self, curve: RecordId) -> Option<Vec<DVec2>> {
        let entity = self.decoder.decode_by_id(curve).ok()?;
        let points = self.profiles.get_curve_points(&entity, &mut self.decoder, QUALITY).ok()?;
        Some(points.iter().map(|point| dvec2(point.x, point.y) * self.metres).collect())
    }

    /// The rings of each face of a shell. `None` unless all are polygons.
    pub fn faces(&mut self, shell: RecordId) -> Option<Vec<Vec<Vec<DVec3>>>> {
        let faces = self.decoder.get_entity_ref_list_fast(shell)?;
        let mut face = |face: RecordId| {
            let bounds = self.decoder.get_entity_ref_list_fast(face)?;
            let ring = |bound: RecordId| {
                let (ring, is_forward, _) = self.decoder.get_face_bound_fast(bound)?;
                let points = self.decoder.get_polyloop_coords_cached(ring)?;
                let mut points: Vec<DVec3> = points.into_iter().map(|point| DVec3::from(point) * self.metres).collect();
                points.dedup();
                points.truncate(points.len() - usize::from(points.len() > 1 && points.first() == points.last()));
                if !is_forward {
                    points.reverse();
                }
                points.iter().all(|point| point.length() < FURTHEST).then_some(points)
            };
            bounds.into_iter().map(ring).collect()
        };
        faces.into_iter().map(&mut face).collect()
    }

    /// The welded surface of any item, and whether all of it could be built.
    pub fn surface(&mut self, item: RecordId) -> Option<(Mesh, bool)> {
        let entity = self.decoder.decode_by_id(item).ok()?;
        let mut mesh = self.router.process_representation_item(&entity, &mut self.decoder).ok()?;
        let first = points(&mesh).next()?.round();
        let mut origin = DVec3::ZERO;
        // Corners come in single precision, so those far away are read again from a point among them.
        if first.abs().max_element() > LARGE_COORD_THRESHOLD_METERS {
            self.router.set_rtc_offset(first.into());
            let again = self.router.process_representation_item(&entity, &mut self.decoder);
            self.router.set_rtc_offset((0.0, 0.0, 0.0));
            if let Some(again) =
                again.ok().filter(|again| points(again).next().is_some_and(|point| point.length() < 2.0))
            {
                (mesh, origin) = (again, first);
            }
        }
        let is_whole = self.router.take_unsupported_items().is_empty();
        Some((welded(&mesh, origin)?, is_whole))
    }

    /// Drops the records that it has parsed.
    pub fn forget(&mut self) {
        self.decoder.clear_cache();
    }
}

fn affine(matrix: [f64; 16]) -> Option<DAffine3> {
    Some(DAffine3::from_mat4(DMat4::from_cols_array(&matrix))).filter(DAffine3::is_finite)
}

fn points(mesh: &ifc_lite_geometry::Mesh) -> impl Iterator<Item = DVec3> {
    let origin = DVec3::from(mesh.origin);
    mesh.positions.as_chunks().0.iter().map(move |&point| origin + Vec3::from_array(point).as_dvec3())
}

fn welded(mesh: &ifc_lite_geometry::Mesh, origin: DVec3) -> Option<Mesh> {
    let points: Vec<DVec3> = points(mesh).map(|point| point + origin).collect();
    let is_sound =
        points.iter().all(|point| point.is_finite()) && mesh.indices.iter().all(|&i| (i as usize) < points.len());
    is_sound.then(|| {
        Mesh::welded(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|i| points[i as usize])))
    })
}

/// A slow cut that also takes surfaces whose triangles do not share their edges. Both must be near the origin.
pub fn subtract_loosely(host: &Mesh, cutter: &Mesh) -> Option<Mesh> {
    let [host_mesh, cutter] = [host, cutter].map(|mesh| {
        let mut single = ifc_lite_geometry::Mesh::new();
        single.positions = mesh.positions.iter().flat_map(|point| point.as_vec3().to_array()).collect();
        single.normals = vec![0.0; single.positions.len()];
        single.indices = mesh.triangles.concat();
        single
    });
    let cut = ClippingProcessor::new().subtract_mesh(&host_mesh, &cutter);
    if cut.found_no_overlap() { Some(host.clone()) } else { welded(&cut.into_mesh()?, DVec3::ZERO) }
}
