// Colours stay in sRGB throughout, as egui's do. Depth is reversed: 1 at the near plane, 0 at infinity.

struct View {
    clip: mat4x4f,
    light: mat4x4f,
    // Towards the sun; and the metres that one shadow texel covers.
    sun: vec4f,
    // Points with dot(xyz, point) > w are cut away.
    cut: vec4f,
    // The corners of the table's top that shadows can reach.
    table: vec4f,
    // The sky's colour, and the table's height.
    sky: vec4f,
    edge: vec4f,
    // The colour of what is cut, and one shadow texel as a share of the map.
    caps: vec4f,
    // How much of its colour a face has in the shade.
    ambient: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var shadows: texture_depth_2d;
@group(1) @binding(1) var comparison: sampler_comparison;

// Whether there is time for soft shadows.
override FINE: bool = true;

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    // The pattern and the rank.
    @location(3) style: vec2u,
}

struct Face {
    @builtin(position) place: vec4f,
    // Its place in the shadow map, and its height over the cut.
    @location(0) lit: vec4f,
    // Its place in the pattern, in units and courses.
    @location(1) course: vec2f,
    @location(2) @interpolate(flat) shade: vec4f,
    // What the sun adds, and how far alternate courses are staggered.
    @location(3) @interpolate(flat) sunlight: vec4f,
}

fn in_light(point: vec3f) -> vec3f {
    return (view.light * vec4f(point, 1.0)).xyz * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
}

fn over_cut(point: vec3f) -> f32 {
    return dot(view.cut.xyz, point) - view.cut.w;
}

fn placed(point: vec3f, nearer: f32) -> vec4f {
    return view.clip * vec4f(point, 1.0) * vec4f(1.0, 1.0, 1.0 + nearer, 1.0);
}

// Units and courses to the metre, and the stagger, in the order of the materials' patterns.
const PATTERNS = array(
    vec3f(0.0), vec3f(4.4, 13.3, 0.5), vec3f(1.8, 3.6, 0.5), vec3f(0.0, 6.7, 0.0),
    vec3f(2.5, 0.0, 0.0), vec3f(3.3, 3.6, 0.5), vec3f(1.67, 1.67, 0.0),
);

@vertex
fn face(corner: Corner) -> Face {
    let normal = corner.normal;
    let level = select(vec3f(1.0, 0.0, 0.0), normalize(vec3f(-normal.y, normal.x, 0.0)), abs(normal.z) < 0.999);
    let pattern = PATTERNS[min(corner.style.x, 6u)];
    let along = vec2f(dot(level, corner.position), dot(cross(normal, level), corner.position));
    let sky = view.ambient.x + 0.045 * normal.z + 0.05 * dot(normal.xy, vec2f(0.85, -0.5));
    let sun = (1.02 - view.ambient.x) * sqrt(max(dot(normal, view.sun.xyz), 0.0));
    var out: Face;
    out.place = placed(corner.position, f32(corner.style.y) * 1.2e-5);
    out.lit = vec4f(in_light(corner.position + normal * view.sun.w * 2.0), over_cut(corner.position));
    out.course = along * pattern.xy + 0.25;
    out.shade = vec4f(corner.colour.rgb * sky * vec3f(0.98, 1.0, 1.04), corner.colour.a);
    out.sunlight = vec4f(corner.colour.rgb * sun * vec3f(1.12, 1.0, 0.84), pattern.z);
    return out;
}

fn tap(lit: vec3f, offset: vec2f) -> f32 {
    return textureSampleCompareLevel(shadows, comparison, lit.xy + offset * view.caps.w, min(lit.z, 1.0));
}

fn sunshine(lit: vec3f) -> f32 {
    if !FINE {
        return tap(lit, vec2f(0.0));
    }
    let near = tap(lit, vec2f(0.9, 0.3)) + tap(lit, vec2f(-0.9, -0.3));
    return (near + tap(lit, vec2f(0.3, -0.9)) + tap(lit, vec2f(-0.3, 0.9))) / 4.0;
}

// How much of a joint lies in this pixel. Joints fade out before they crowd together.
fn joint(course: vec2f, stagger: f32) -> f32 {
    let pixel = max(fwidth(course), vec2f(1e-6));
    let cell = vec2f(course.x + stagger * floor(course.y), course.y);
    let line = saturate(1.0 - (0.5 - abs(fract(cell) - 0.5)) / pixel);
    return max(line.x, line.y) * saturate(1.2 - 3.0 * max(pixel.x, pixel.y));
}

@fragment
fn solid(in: Face) -> @location(0) vec4f {
    let joints = 1.0 - 0.2 * joint(in.course, in.sunlight.w);
    let colour = (in.shade.rgb + in.sunlight.rgb * sunshine(in.lit.xyz)) * joints;
    if in.lit.w > 0.0 {
        discard;
    }
    return vec4f(colour, 1.0);
}

fn washed(in: Face, opacity: f32) -> vec4f {
    return vec4f(in.shade.rgb + in.sunlight.rgb, 1.0) * select(opacity, 0.0, in.lit.w > 0.002);
}

@fragment
fn veil(in: Face) -> @location(0) vec4f {
    return washed(in, in.shade.a);
}

@fragment
fn ghost(in: Face) -> @location(0) vec4f {
    return washed(in, 0.09);
}

@fragment
fn cap(in: Face) -> @location(0) vec4f {
    return vec4f(select(in.shade.rgb, view.caps.rgb, in.shade.a == 0.0), 1.0);
}

struct Plain {
    @builtin(position) place: vec4f,
    @location(0) lit: vec4f,
}

@vertex
fn caster(corner: Corner) -> Plain {
    return Plain(view.light * vec4f(corner.position, 1.0), vec4f(over_cut(corner.position)));
}

@fragment
fn cast_shadow(in: Plain) {
    if in.lit.w > 0.002 {
        discard;
    }
}

@vertex
fn table(@builtin(vertex_index) index: u32) -> Plain {
    let far = vec2(((0x16u >> index) & 1u) == 1u, ((0x34u >> index) & 1u) == 1u);
    let point = vec3f(select(view.table.xy, view.table.zw, far), view.sky.w);
    return Plain(placed(point, 0.0), vec4f(in_light(point), 0.0));
}

@fragment
fn table_top(in: Plain) -> @location(0) vec4f {
    return vec4f(view.sky.rgb * mix(vec3f(0.83, 0.845, 0.87), vec3f(1.0), sunshine(in.lit.xyz)), 1.0);
}

struct Line {
    @builtin(position) place: vec4f,
    @location(0) height: f32,
    @location(1) @interpolate(flat) colour: vec4f,
}

@vertex
fn line(@location(0) position: vec3f, @location(1) colour: vec4f) -> Line {
    let ink = select(colour, view.edge, colour.a == 0.0);
    return Line(placed(position, 9e-4), over_cut(position), vec4f(ink.rgb, 1.0) * ink.a);
}

@fragment
fn seen(in: Line) -> @location(0) vec4f {
    return in.colour * select(1.0, 0.0, in.height > 0.002);
}

@fragment
fn hidden(in: Line) -> @location(0) vec4f {
    return in.colour * select(0.3, 0.0, in.height > 0.002);
}
