//! Draws shots into textures, and keeps whatever need not be drawn again.

use egui::Color32;
use modeller_geometry::{Aabb, DVec3, Plane, Rect};
use modeller_render::{Camera, Frustum};
use rustc_hash::FxHashMap;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

use super::batch::reach_from;
use super::pipelines::{Brush, COLOUR, DEPTH, Pipelines};
use super::{Batch, Coat, Look, Model, Screen, Shot};
use crate::worker::Same;

/// Edges are left out where a metre covers fewer pixels than this, since they would run together.
const EDGE_SCALE: f64 = 7.0;
/// While its view moves, a software adapter draws the fabric and this much of what is nearest besides.
const PASSING_TRIANGLES: usize = 60_000;
const OUTDOOR_SKY: Color32 = Color32::from_rgb(206, 222, 238);

pub struct Renderer {
    device: Device,
    queue: Queue,
    is_software: bool,
    pipelines: Pipelines,
    /// By the batch's address, which stays its own for as long as the entry holds the batch.
    buffers: FxHashMap<usize, Buffers>,
    screens: FxHashMap<Screen, Target>,
}

struct Buffers {
    batch: Same<Batch>,
    vertices: Buffer,
    indices: Buffer,
    lines: Buffer,
}

struct Target {
    size: [u32; 2],
    picture: TextureView,
    picture_group: BindGroup,
    /// For each sample count: the depth, and the colour that resolves into the picture.
    attachments: FxHashMap<u32, (TextureView, Option<TextureView>)>,
    shadows: TextureView,
    drawn: Option<Shot>,
}

impl Renderer {
    pub fn new(device: &Device, queue: &Queue, is_software: bool) -> Self {
        let (buffers, screens) = Default::default();
        Self {
            device: device.clone(),
            queue: queue.clone(),
            is_software,
            pipelines: Pipelines::new(device),
            buffers,
            screens,
        }
    }

    /// Copies what [`Self::draw`] last made for a screen into the pass's viewport.
    pub fn show(&self, screen: Screen, pass: &mut RenderPass<'_>) {
        if let Some(target) = self.screens.get(&screen) {
            pass.set_pipeline(&self.pipelines.screen);
            pass.set_bind_group(0, &target.picture_group, &[]);
            pass.draw(0..3, 0..1);
        }
    }

    pub fn draw(&mut self, shot: &Shot, size: [u32; 2]) {
        let is_coarse = shot.is_passing && self.is_software;
        let shot = Shot { is_passing: is_coarse, ..shot.clone() };
        let kept = self.screens.remove(&shot.screen).filter(|target| target.size == size);
        let mut target = kept.unwrap_or_else(|| self.target(size));
        let is_drawn = |drawn: &Shot| *drawn == shot || *drawn == Shot { is_passing: false, ..shot.clone() };
        if !target.drawn.as_ref().is_some_and(is_drawn) {
            self.upload(&shot);
            let mut encoder = self.device.create_command_encoder(&CommandEncoderDescriptor::default());
            let view = self.view_group(&shot, size);
            let lighting = |shot: &Shot| (shot.model.clone(), shot.cut, shot.look == Look::Xray);
            if target.drawn.as_ref().map(lighting) != Some(lighting(&shot)) {
                self.cast_shadows(&mut encoder, &shot, &target, &view);
            }
            self.paint(&mut encoder, &shot, &mut target, &view);
            self.queue.submit([encoder.finish()]);
            target.drawn = Some(shot.clone());
        }
        self.screens.insert(shot.screen, target);
    }

    fn shadow_side(&self) -> u32 {
        if self.is_software { 1024 } else { 4096 }
    }

    fn texture(&self, [width, height]: [u32; 2], format: TextureFormat, sample_count: u32) -> TextureView {
        let read = if sample_count == 1 { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        let texture = self.device.create_texture(&TextureDescriptor {
            label: None,
            size: Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | read,
            view_formats: &[],
        });
        texture.create_view(&TextureViewDescriptor::default())
    }

    fn group(&self, layout: &BindGroupLayout, resources: &[BindingResource<'_>]) -> BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    fn buffer(&self, contents: &[u8], usage: BufferUsages) -> Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    fn target(&self, size: [u32; 2]) -> Target {
        let picture = self.texture(size, COLOUR, 1);
        let layout = self.pipelines.screen.get_bind_group_layout(0);
        let picture_group = self.group(&layout, &[BindingResource::TextureView(&picture)]);
        let shadows = self.texture([self.shadow_side(); 2], DEPTH, 1);
        Target { size, picture, picture_group, attachments: FxHashMap::default(), shadows, drawn: None }
    }

    fn upload(&mut self, shot: &Shot) {
        self.buffers.retain(|_, buffers| buffers.batch.is_shared());
        for batch in shot.model.batches.iter().chain(&shot.extras) {
            if !self.buffers.contains_key(&batch.address()) {
                let vertices = self.buffer(bytemuck::cast_slice(&batch.vertices), BufferUsages::VERTEX);
                let indices = self.buffer(bytemuck::cast_slice(&batch.indices), BufferUsages::INDEX);
                let lines = self.buffer(bytemuck::cast_slice(&batch.lines), BufferUsages::VERTEX);
                self.buffers.insert(batch.address(), Buffers { batch: batch.clone(), vertices, indices, lines });
            }
        }
    }

    /// The shader's `View`.
    fn view_group(&self, shot: &Shot, size: [u32; 2]) -> BindGroup {
        let Model { scene, origin, .. } = &*shot.model;
        let Frustum { eye, rows: [across, up, ahead] } = frustum(shot, size);
        let row = |way: DVec3| way.extend(way.dot(*origin - eye)).to_array();
        let clip = [row(across), row(up), [0.0, 0.0, 0.0, Camera::NEAR], row(ahead)];
        let bounds =
            if scene.bounds.is_empty() { Aabb::of([*origin]) } else { scene.bounds }.moved(-*origin).grown(0.5);
        let (light, width) = light(bounds, scene.sun);
        let level = scene.ground.level - origin.z;
        let table =
            Rect::of(bounds.corners().map(|at| (at - scene.sun * (at.z - level).max(0.0) / scene.sun.z).truncate()));
        let cut = shot.cut.map_or([0.0, 0.0, 0.0, 1.0], |cut| cut.normal.extend(-cut.height(*origin)).to_array());
        let texel = 1.0 / f64::from(self.shadow_side());
        let with = |colour: Color32, last: f64| [channels(colour)[0], channels(colour)[1], channels(colour)[2], last];
        let columns = |rows: [[f64; 4]; 4]| [0, 1, 2, 3].map(|column| rows.map(|row| row[column]));
        let others = [
            scene.sun.extend(width * texel).to_array(),
            cut,
            [table.min.x, table.min.y, table.max.x, table.max.y],
            with(sky(shot), level),
            channels(if shot.look == Look::Xray { shot.colours.ink } else { shot.colours.edge }),
            with(shot.colours.cut, texel),
            // Indoors there is little sun, and the eye adapts.
            [if matches!(shot.look, Look::Walk | Look::Film) { 0.9 } else { 0.82 }; 4],
        ];
        let numbers: Vec<f32> =
            columns(clip).iter().chain(&columns(light)).chain(&others).flatten().map(|&n| n as f32).collect();
        let buffer = self.buffer(bytemuck::cast_slice(&numbers), BufferUsages::UNIFORM);
        self.group(&self.pipelines.view, &[buffer.as_entire_binding()])
    }

    fn cast_shadows(&mut self, encoder: &mut CommandEncoder, shot: &Shot, target: &Target, view: &BindGroup) {
        let depth_stencil_attachment = Some(cleared(&target.shadows, 1.0, StoreOp::Store));
        let mut pass =
            encoder.begin_render_pass(&RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        pass.set_bind_group(0, view, &[]);
        let casts = |batch: &&Same<Batch>| {
            matches!(batch.coat, Coat::Fabric | Coat::Contents | Coat::Caps) && is_left(shot.cut, batch)
        };
        if shot.look != Look::Xray {
            self.stroke(&mut pass, Brush::Shadow, 1, shot.model.batches.iter().filter(casts));
        }
    }

    fn paint(&mut self, encoder: &mut CommandEncoder, shot: &Shot, target: &mut Target, view: &BindGroup) {
        let (samples, size) = (if shot.is_passing { 1 } else { 4 }, target.size);
        let (depth, sampled) = target.attachments.entry(samples).or_insert_with(|| {
            (self.texture(size, DEPTH, samples), (samples > 1).then(|| self.texture(size, COLOUR, samples)))
        });
        let filter = if shot.is_passing { FilterMode::Nearest } else { FilterMode::Linear };
        let compare = Some(CompareFunction::LessEqual);
        let sampler = self.device.create_sampler(&SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            compare,
            ..Default::default()
        });
        let shadows = [BindingResource::TextureView(&target.shadows), BindingResource::Sampler(&sampler)];
        let shadows = self.group(&self.pipelines.shadows, &shadows);
        let [r, g, b, a] = channels(sky(shot));
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view: sampled.as_ref().unwrap_or(&target.picture),
                depth_slice: None,
                resolve_target: sampled.as_ref().map(|_| &target.picture),
                ops: Operations { load: LoadOp::Clear(Color { r, g, b, a }), store: StoreOp::Store },
            })],
            depth_stencil_attachment: Some(cleared(depth, 0.0, StoreOp::Discard)),
            ..RenderPassDescriptor::default()
        });
        pass.set_bind_group(0, view, &[]);
        pass.set_bind_group(1, &shadows, &[]);
        if shot.look == Look::Model {
            pass.set_pipeline(self.pipelines.get(Brush::Table, samples));
            pass.draw(0..6, 0..1);
        }
        let frustum = frustum(shot, size);
        let batches = in_view(shot, frustum);
        let pixels = frustum.rows[1].length() * f64::from(size[1]) / 2.0;
        for &(brush, coats) in strokes(shot.look) {
            let is_crowded =
                |batch: &Batch| batch.coat < Coat::Guide && distance(frustum.eye, batch) * EDGE_SCALE > pixels;
            let takes =
                |batch: &&Same<Batch>| coats.contains(&batch.coat) && !(brush.draws_lines() && is_crowded(batch));
            self.stroke(&mut pass, brush, samples, batches.iter().copied().filter(takes));
        }
    }

    fn stroke<'a>(
        &mut self,
        pass: &mut RenderPass<'_>,
        brush: Brush,
        samples: u32,
        batches: impl Iterator<Item = &'a Same<Batch>>,
    ) {
        let count = |batch: &Batch| if brush.draws_lines() { batch.lines.len() } else { batch.indices.len() } as u32;
        for (index, batch) in batches.filter(|batch| count(batch) > 0).enumerate() {
            if index == 0 {
                pass.set_pipeline(self.pipelines.get(brush, samples));
            }
            let buffers = &self.buffers[&batch.address()];
            if brush.draws_lines() {
                pass.set_vertex_buffer(0, buffers.lines.slice(..));
                pass.draw(0..count(batch), 0..1);
            } else {
                pass.set_vertex_buffer(0, buffers.vertices.slice(..));
                pass.set_index_buffer(buffers.indices.slice(..), IndexFormat::Uint32);
                pass.draw_indexed(0..count(batch), 0, 0..1);
            }
        }
    }
}

/// What each look draws with what, in order.
fn strokes(look: Look) -> &'static [(Brush, &'static [Coat])] {
    use Coat::*;
    match look {
        Look::Model => &[
            (Brush::Cap, &[Caps]),
            (Brush::Solid, &[Fabric, Contents, Buried, Services]),
            (Brush::Line, &[Fabric, Contents, Buried, Services, Guide]),
            (Brush::Veil, &[Glass, Tint]),
            (Brush::HiddenLine, &[Tint]),
            (Brush::Line, &[Tint]),
        ],
        Look::Xray => &[
            (Brush::Solid, &[Contents, Services]),
            (Brush::Ghost, &[Fabric, Buried, Glass]),
            (Brush::HiddenLine, &[Fabric, Contents, Buried, Services]),
            (Brush::Veil, &[Tint]),
            (Brush::Line, &[Guide, Tint]),
        ],
        Look::Walk => &[
            (Brush::Solid, &[Fabric, Contents, Services, Land]),
            (Brush::Line, &[Fabric, Contents, Services, Tint]),
            (Brush::Veil, &[Glass, Tint]),
        ],
        Look::Film => &[
            (Brush::Solid, &[Fabric, Contents, Land]),
            (Brush::Line, &[Fabric, Contents]),
            (Brush::Veil, &[Glass]),
            (Brush::Over, &[Services]),
        ],
    }
}

/// Nearest first, so that what is hidden is not shaded.
fn in_view(shot: &Shot, frustum: Frustum) -> Vec<&Same<Batch>> {
    let [across, up, ahead] = frustum.rows;
    let sides = [across, -across, up, -up].map(|way| Plane::through(frustum.eye, way - ahead));
    let is_replaced = |batch: &Batch| batch.leaves_of.is_some_and(|storey| shot.opened.contains(&storey));
    let is_overground = frustum.eye.z > shot.model.scene.ground.level && shot.cut.is_none_or(|cut| cut.normal.z > 0.0);
    let is_buried = |batch: &Batch| batch.coat == Coat::Buried && shot.look == Look::Model && is_overground;
    let is_seen = |batch: &&Same<Batch>| {
        !is_replaced(batch)
            && !is_buried(batch)
            && is_left(shot.cut, batch)
            && sides.iter().all(|&side| is_left(Some(side), batch))
    };
    let mut batches: Vec<_> = shot.model.batches.iter().chain(&shot.extras).filter(is_seen).collect();
    let order = |batch: &Batch| if batch.coat == Coat::Land { f64::INFINITY } else { distance(frustum.eye, batch) };
    batches.sort_by(|a, b| order(a).total_cmp(&order(b)));
    let mut spent = 0;
    batches.retain(|batch| {
        let is_optional = shot.is_passing && matches!(batch.coat, Coat::Contents | Coat::Glass | Coat::Services);
        spent += if is_optional { batch.indices.len() / 3 } else { 0 };
        !is_optional || spent <= PASSING_TRIANGLES
    });
    batches
}

fn is_left(cut: Option<Plane>, batch: &Batch) -> bool {
    cut.is_none_or(|cut| reach_from(cut, batch.bounds)[0] <= 0.002)
}

fn distance(eye: DVec3, batch: &Batch) -> f64 {
    eye.distance(eye.max(batch.bounds.min).min(batch.bounds.max))
}

fn frustum(shot: &Shot, [width, height]: [u32; 2]) -> Frustum {
    shot.camera.frustum(f64::from(width) / f64::from(height))
}

fn sky(shot: &Shot) -> Color32 {
    if matches!(shot.look, Look::Walk | Look::Film) { OUTDOOR_SKY } else { shot.colours.sky }
}

fn channels(colour: Color32) -> [f64; 4] {
    colour.to_srgba_unmultiplied().map(|channel| f64::from(channel) / 255.0)
}

/// The rows of the sun's projection that just holds `bounds`, and the metres that it spans.
fn light(bounds: Aabb, sun: DVec3) -> ([[f64; 4]; 4], f64) {
    let [across, up] = Plane { normal: sun, distance: 0.0 }.axes();
    let half = |way: DVec3| way.abs().dot(bounds.size() / 2.0);
    let row = |way: DVec3| (way.extend(-way.dot(bounds.centre())) / half(way)).to_array();
    let [x, y, z, w] = row(-sun).map(|number| number / 2.0);
    ([row(across), row(up), [x, y, z, w + 0.5], [0.0, 0.0, 0.0, 1.0]], 2.0 * half(across).max(half(up)))
}

fn cleared(view: &TextureView, to: f32, store: StoreOp) -> RenderPassDepthStencilAttachment<'_> {
    RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(Operations { load: LoadOp::Clear(to), store }),
        stencil_ops: None,
    }
}
