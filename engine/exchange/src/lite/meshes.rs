use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DAffine3, DMat3, DVec3, Vec3};
use ifc_lite_core::IfcType;
use ifc_lite_processing::{
    Batching, Features, MeshData, ProcessingRequest, ProcessingSink, ProductGeometryAudit, Rgba,
    default_color_for_type, process, run_on_geometry_pool,
};
use modeller_model::Progress;
use rustc_hash::FxHashMap;

use super::{RecordId, Step, bodies};
use crate::Error;

/// One item of a product's body, with its voids cut. Corners are not yet shared between faces.
pub struct RawMesh {
    /// Small numbers, so that single precision is enough.
    pub positions: Vec<f32>,
    pub indices: Vec<u32>,
    /// From `positions` to the file's coordinates, in metres.
    pub placement: DAffine3,
    /// `None` where the file gives it none.
    pub colour: Option<[u8; 4]>,
    pub style: Option<String>,
}

impl RawMesh {
    pub fn points(&self, placement: DAffine3) -> impl Iterator<Item = DVec3> + Clone {
        self.positions.as_chunks().0.iter().map(move |&p| placement.transform_point3(Vec3::from_array(p).as_dvec3()))
    }

    fn is_sound(&self) -> bool {
        let count = self.positions.len() / 3;
        !self.indices.is_empty()
            && self.placement.is_finite()
            && self.positions.iter().all(|number| number.is_finite())
            && self.indices.iter().all(|&i| (i as usize) < count)
    }
}

pub struct Meshes {
    pub of: FxHashMap<RecordId, Vec<RawMesh>>,
    audit: ProductGeometryAudit,
}

impl Meshes {
    /// What went wrong with a product that has a shape all the same.
    pub fn flaw(&self, product: RecordId) -> Option<&'static str> {
        let report = self.audit.require_complete(product).err()?;
        let flaws = [
            ("dropped representation items", "part of the shape could not be built"),
            ("refused geometry input", "part of the shape could not be built"),
            ("CSG diagnostic", "a cut in the shape may be inexact"),
        ];
        flaws.into_iter().find(|(sign, _)| report.contains(sign)).map(|(_, flaw)| flaw)
    }
}

struct Watcher<'a> {
    progress: &'a dyn Progress,
    cancel: Arc<AtomicBool>,
    audit: ProductGeometryAudit,
}

impl ProcessingSink for Watcher<'_> {
    fn product_geometry_audit(&self) -> Option<ProductGeometryAudit> {
        Some(self.audit.clone())
    }

    fn on_batch(&mut self, _: &[MeshData], done: usize, total: usize) {
        self.progress.advance("Building shapes", done as u64, total as u64);
        self.cancel.store(self.progress.is_cancelled(), Ordering::Relaxed);
    }
}

/// Builds the bodies of some products.
pub fn mesh(step: &Step, products: &[RecordId], progress: &dyn Progress) -> Result<Meshes, Error> {
    // Without this, corners are single-precision numbers measured from the site's origin.
    ifc_lite_geometry::local_frame_set_enabled_override(Some(true));
    let mut watcher = Watcher { progress, cancel: Arc::default(), audit: ProductGeometryAudit::default() };
    // Every batch ends with cores waiting for its slowest product, so there are few.
    let batch = (products.len() / 20).max(1500);
    let request = ProcessingRequest::default()
        .batching(Batching::new(batch, batch))
        .features(Features::default().properties(false).presentation_layers(false))
        .ids(Some(Arc::new(products.iter().copied().collect::<HashSet<_>>())))
        .index(step.index.clone())
        .cancel(watcher.cancel.clone());
    let text = bodies::amended(step);
    let work = || run_on_geometry_pool(|| process(&text, &request, &mut watcher));
    let result = catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Error::Damaged("its shapes stopped the geometry library".into()))?
        .map_err(|cause| Error::TooLarge(format!("there is not enough memory to read it ({cause})")))?;
    if progress.is_cancelled() {
        return Err(Error::Cancelled);
    }
    if result.metadata.length_unit_refused.is_some() {
        return Err(Error::Damaged("its unit of length is not a positive number".into()));
    }
    let turn = DMat3::from_cols_array_2d(&DVec3::AXES.map(|axis| result.frame.rotate_out_of_frame(axis.to_array())));
    let mut of: FxHashMap<RecordId, Vec<RawMesh>> = FxHashMap::default();
    // Classes 1 and 2 are the shapes of types, which stand nowhere.
    for data in result.meshes.into_iter().filter(|data| !matches!(data.geometry_class, 1 | 2)) {
        let is_styled = data.color != default_color_for_type(IfcType::from_str(&data.ifc_type)).0;
        let mesh = RawMesh {
            positions: data.positions,
            indices: data.indices,
            placement: DAffine3::from_mat3_translation(turn, result.frame.to_world(data.origin).into()),
            colour: is_styled.then(|| Rgba(data.color).to_rgba8()),
            style: data.material_name,
        };
        if mesh.is_sound() {
            of.entry(data.express_id).or_default().push(mesh);
        }
    }
    Ok(Meshes { of, audit: watcher.audit })
}
