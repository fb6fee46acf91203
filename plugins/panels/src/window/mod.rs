//! Puts a [`Desktop`] in a window of Bevy's, which sleeps until something happens.

mod keyboard;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::{Monitor, PrimaryWindow, WindowCloseRequested, WindowResizeConstraints};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContext, EguiFullOutput, EguiGlobalSettings, EguiInput};
use modeller_editor::Editor;
use modeller_editor::desk::Desk;
use modeller_viewport::gpu::{ViewportPlugin, camera};

use crate::Desktop;

/// How often the window looks again while a long job runs, and otherwise.
const BUSY: Duration = Duration::from_millis(250);
const IDLE: Duration = Duration::from_secs(3600);

#[derive(Debug, thiserror::Error)]
pub enum NoWindow {
    #[error("there is no display to open a window on")]
    Display,
    #[error("there is no graphics adapter to draw with; a Vulkan, Metal or DirectX 12 driver is needed")]
    Adapter,
    #[error("the window closed with an error")]
    Failed,
}

/// Opens the window, on `file` or the start screen, and returns when it is closed.
pub fn run(mut app: App, file: Option<PathBuf>) -> Result<(), NoWindow> {
    add_window(&mut app)?;
    app.add_plugins(ViewportPlugin).insert_resource(pace(IDLE));
    app.add_systems(Update, (fit_screen, keyboard::translate, close, show, dress).chain());
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;

    let mut camera = app.world_mut().spawn(camera());
    let context = camera.get_mut::<EguiContext>().expect("the camera has egui's context").get_mut().clone();
    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    // It fails only once the window has closed.
    let wake = move || _ = proxy.send_event(WinitUserEvent::WakeUp);
    app.world().resource::<Editor>().on_wake(wake.clone());
    let window_thread = std::thread::current().id();
    context.set_request_repaint_callback(move |_| {
        if std::thread::current().id() != window_thread {
            wake();
        }
    });

    let home = dirs::data_local_dir().map(|folder| folder.join("modeller"));
    let desktop = Desktop::new(context, app.world().resource::<Editor>().client(), home, file);
    match app.insert_resource(desktop).run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(NoWindow::Failed),
    }
}

/// Bevy's plugins panic where there is no display or adapter, and offer no other way to find out.
fn add_window(app: &mut App) -> Result<(), NoWindow> {
    let window = Window {
        title: "modeller".into(),
        name: Some("modeller".into()),
        resolution: (1400, 860).into(),
        resize_constraints: WindowResizeConstraints { min_width: 760.0, min_height: 480.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        // It would show each frame one frame late.
        .disable::<PipelinedRenderingPlugin>();
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|cause| debug!("{cause}")));
    let added = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(hook);
    added.map_err(|_| {
        if app.world().contains_resource::<EventLoopProxyWrapper>() { NoWindow::Adapter } else { NoWindow::Display }
    })
}

fn pace(wait: Duration) -> WinitSettings {
    let mode = UpdateMode::reactive_low_power(wait);
    WinitSettings { focused_mode: mode, unfocused_mode: mode }
}

/// Shrinks the new window if no screen would hold it.
fn fit_screen(
    screens: Query<&Monitor>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut is_done: Local<bool>,
) {
    let largest =
        screens.iter().map(|screen| screen.physical_size().as_vec2() / screen.scale_factor as f32).reduce(Vec2::max);
    if let Some(room) =
        largest.filter(|room| !std::mem::replace(&mut *is_done, true) && window.size().cmpgt(*room).any())
    {
        let size = window.size().min(room * 0.92);
        window.resolution.set(size.x, size.y);
    }
}

fn close(mut requests: MessageReader<WindowCloseRequested>, mut desktop: ResMut<Desktop>) {
    if requests.read().count() > 0 {
        desktop.ask(Desk::Quit);
    }
}

fn show(world: &mut World) {
    let Ok(mut input) = world.query::<&mut EguiInput>().single_mut(world) else { return };
    let mut input = input.take();
    // The rest have been translated again, in their order.
    input.events.retain(|event| matches!(event, egui::Event::Ime(_)));
    let began = Instant::now();
    let output = Desktop::frame(world, input);
    debug!("frame: {:.2} ms", began.elapsed().as_secs_f64() * 1e3);
    if let Ok(mut full) = world.query::<&mut EguiFullOutput>().single_mut(world) {
        full.0 = Some(output);
    }
}

fn dress(
    desktop: Res<Desktop>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut settings: ResMut<WinitSettings>,
    mut exit: MessageWriter<AppExit>,
) {
    let title = desktop.title();
    if window.title != title {
        window.title = title;
    }
    *settings = pace(if desktop.has_errands() { BUSY } else { IDLE });
    if desktop.has_quit() {
        exit.write(AppExit::Success);
    }
}
