//! The few ways in which a batch can be drawn.

use modeller_render::Vertex;
use rustc_hash::FxHashMap;
use wgpu::*;

use super::batch::LineEnd;

/// Holds sRGB values as they are, so that blending happens in sRGB.
pub const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Brush {
    Shadow,
    /// The surface that a model stands on. It shows only its shadow, and hides nothing.
    Table,
    Solid,
    Cap,
    /// In the material's own opacity.
    Veil,
    /// Nearly clear.
    Ghost,
    /// In front of everything.
    Over,
    Line,
    /// Faint, and in front of everything.
    HiddenLine,
}

impl Brush {
    pub fn draws_lines(self) -> bool {
        matches!(self, Self::Line | Self::HiddenLine)
    }

    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Shadow => ["caster", "cast_shadow"],
            Self::Table => ["table", "table_top"],
            Self::Solid => ["face", "solid"],
            Self::Cap => ["face", "cap"],
            Self::Veil | Self::Over => ["face", "veil"],
            Self::Ghost => ["face", "ghost"],
            Self::Line => ["line", "seen"],
            Self::HiddenLine => ["line", "hidden"],
        }
    }

    fn depth(self) -> DepthStencilState {
        let (compare, slope_scale) = match self {
            Self::Shadow => (CompareFunction::LessEqual, 1.5),
            Self::Table | Self::Over | Self::HiddenLine => (CompareFunction::Always, 0.0),
            Self::Line => (CompareFunction::GreaterEqual, 0.0),
            // Faces lean back, so that their own edges show.
            _ => (CompareFunction::GreaterEqual, -0.8),
        };
        DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(matches!(self, Self::Shadow | Self::Solid | Self::Cap)),
            depth_compare: Some(compare),
            stencil: StencilState::default(),
            bias: DepthBiasState { slope_scale, ..DepthBiasState::default() },
        }
    }

    fn buffers(self) -> &'static [VertexBufferLayout<'static>] {
        const fn at(shader_location: u32, format: VertexFormat, offset: usize) -> VertexAttribute {
            VertexAttribute { format, offset: offset as u64, shader_location }
        }
        const FACES: &[VertexBufferLayout] = &[VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &[
                at(0, VertexFormat::Float32x3, std::mem::offset_of!(Vertex, position)),
                at(1, VertexFormat::Float32x3, std::mem::offset_of!(Vertex, normal)),
                at(2, VertexFormat::Unorm8x4, std::mem::offset_of!(Vertex, colour)),
                at(3, VertexFormat::Uint16x2, std::mem::offset_of!(Vertex, pattern)),
            ],
        }];
        const LINES: &[VertexBufferLayout] = &[VertexBufferLayout {
            array_stride: size_of::<LineEnd>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &vertex_attr_array![0 => Float32x3, 1 => Unorm8x4],
        }];
        match self {
            Self::Table => &[],
            Self::Line | Self::HiddenLine => LINES,
            _ => FACES,
        }
    }
}

/// Makes each pipeline when it is first wanted.
pub struct Pipelines {
    device: Device,
    shader: ShaderModule,
    pub view: BindGroupLayout,
    pub shadows: BindGroupLayout,
    pub screen: RenderPipeline,
    made: FxHashMap<(Brush, u32), RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entry = |(binding, &ty)| BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let uniform =
            BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
        let map = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        Self {
            device: device.clone(),
            shader: device.create_shader_module(include_wgsl!("scene.wgsl")),
            view: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            shadows: layout(ShaderStages::FRAGMENT, &[map, BindingType::Sampler(SamplerBindingType::Comparison)]),
            screen: screen(device),
            made: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, brush: Brush, samples: u32) -> &RenderPipeline {
        self.made.entry((brush, samples)).or_insert_with(|| {
            let casts = brush == Brush::Shadow;
            let layout = self.device.create_pipeline_layout(&PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.view), Some(&self.shadows)][..if casts { 1 } else { 2 }],
                ..PipelineLayoutDescriptor::default()
            });
            let blends = !matches!(brush, Brush::Table | Brush::Solid | Brush::Cap);
            let blend = blends.then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = [Some(ColorTargetState { blend, ..COLOUR.into() })];
            let constants = [("FINE", f64::from(u8::from(samples > 1)))];
            let [vertex, fragment] = brush.entry_points().map(Some);
            self.device.create_render_pipeline(&RenderPipelineDescriptor {
                label: fragment,
                layout: Some(&layout),
                vertex: VertexState {
                    module: &self.shader,
                    entry_point: vertex,
                    compilation_options: PipelineCompilationOptions::default(),
                    buffers: brush.buffers(),
                },
                fragment: Some(FragmentState {
                    module: &self.shader,
                    entry_point: fragment,
                    compilation_options: PipelineCompilationOptions { constants: &constants, ..Default::default() },
                    targets: if casts { &[] } else { &targets },
                }),
                primitive: PrimitiveState {
                    topology: if brush.draws_lines() {
                        PrimitiveTopology::LineList
                    } else {
                        PrimitiveTopology::TriangleList
                    },
                    // A cut solid is open, and shades with the backs of its faces too.
                    cull_mode: (!casts).then_some(Face::Back),
                    ..PrimitiveState::default()
                },
                depth_stencil: Some(brush.depth()),
                multisample: MultisampleState { count: samples, ..MultisampleState::default() },
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

fn screen(device: &Device) -> RenderPipeline {
    let module = &device.create_shader_module(include_wgsl!("screen.wgsl"));
    let options = PipelineCompilationOptions::default;
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: Some("screen"),
        layout: None,
        vertex: VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
        fragment: Some(FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets: &[Some(COLOUR.into())],
        }),
        primitive: PrimitiveState::default(),
        depth_stencil: None,
        multisample: MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
}
