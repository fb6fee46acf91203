//! Joins the renderer to Bevy's render world, through egui's paint callbacks.

use bevy::camera::CompositingSpace;
use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{PipelineCache, SpecializedRenderPipelines};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::shader::Shader;
use bevy_egui::render::systems::EguiPipelines;
use bevy_egui::render::{EGUI_SHADER_HANDLE, EguiBevyPaintCallbackImpl, EguiPipeline, EguiPipelineKey};
use bevy_egui::{EguiContextSettings, EguiPlugin, PrimaryEguiContext};
use egui::PaintCallbackInfo;

use super::Shot;
use super::pipelines::COLOUR;
use super::renderer::Renderer;

/// Adds egui to a windowed app, and draws the 3D views that it asks for.
pub struct ViewportPlugin;

/// The one camera, which only egui draws through. Whoever spawns it runs its egui context.
pub fn camera() -> impl Bundle {
    let settings = EguiContextSettings { run_manually: true, ..default() };
    (Camera2d, Msaa::Off, CompositingSpace::Srgb, PrimaryEguiContext, settings)
}

impl Plugin for ViewportPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(EguiPlugin { bindless_mode_array_size: None });
        let shader = Shader::from_wgsl(include_str!("interface.wgsl"), "interface.wgsl");
        let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
        shaders.insert(&EGUI_SHADER_HANDLE, shader).expect("a handle with a UUID is never stale");
        app.sub_app_mut(RenderApp).add_systems(Render, blend_in_srgb.in_set(RenderSystems::Prepare));
    }
}

/// bevy_egui assumes a target that blends in linear light; the camera's does not.
fn blend_in_srgb(
    queued: Option<ResMut<EguiPipelines>>,
    mut specialised: ResMut<SpecializedRenderPipelines<EguiPipeline>>,
    pipeline: Res<EguiPipeline>,
    cache: Res<PipelineCache>,
) {
    for id in queued.into_iter().flat_map(|queued| queued.into_inner().0.values_mut()) {
        *id = specialised.specialize(&cache, &pipeline, EguiPipelineKey { target_format: COLOUR });
    }
}

#[derive(Resource)]
struct Views(Renderer);

impl FromWorld for Views {
    fn from_world(world: &mut World) -> Self {
        let is_software = world.resource::<RenderAdapterInfo>().device_type == wgpu::DeviceType::Cpu;
        Self(Renderer::new(
            world.resource::<RenderDevice>().wgpu_device(),
            world.resource::<RenderQueue>(),
            is_software,
        ))
    }
}

impl EguiBevyPaintCallbackImpl for Shot {
    fn update(&self, info: PaintCallbackInfo, _: RenderEntity, _: EguiPipelineKey, world: &mut World) {
        // bevy_egui does not know the screen's size at this point, and would clip the view to nothing.
        let place = PaintCallbackInfo { screen_size_px: [1 << 14; 2], ..info }.viewport_in_pixels();
        let size = [place.width_px, place.height_px].map(|pixels| pixels.max(1) as u32);
        world.get_resource_or_init::<Views>().0.draw(self, size);
    }

    fn render<'pass>(
        &self,
        _: PaintCallbackInfo,
        pass: &mut TrackedRenderPass<'pass>,
        _: RenderEntity,
        _: EguiPipelineKey,
        world: &'pass World,
    ) {
        if let Some(views) = world.get_resource::<Views>() {
            views.0.show(self.screen, pass.wgpu_pass());
        }
    }
}
