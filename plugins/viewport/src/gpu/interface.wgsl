// Stands in for bevy_egui's shader, with the same bindings. It blends in sRGB, which egui's
// lettering and edges are made for, and takes no powers, which a software adapter is slow at.

struct Transform {
    scale: vec2<f32>,
    translation: vec2<f32>,
}

@group(0) @binding(0) var<uniform> transform: Transform;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Corner {
    @builtin(position) place: vec4<f32>,
    @location(0) colour: vec4<f32>,
    @location(1) uv: vec2<f32>,
}

@vertex
fn vs_main(@location(0) position: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) colour: vec4<f32>) -> Corner {
    return Corner(vec4(position * transform.scale + transform.translation, 0.0, 1.0), colour, uv);
}

@fragment
fn fs_main(in: Corner) -> @location(0) vec4<f32> {
    // Plain fills point at the font atlas's white corner.
    if all(in.uv == vec2(0.0)) {
        return in.colour;
    }
    let texel = textureSampleLevel(image, image_sampler, in.uv, 0.0);
    // Lettering is white with its coverage in alpha; a picture is opaque, and near enough to gamma 2.
    let root = sqrt(texel.rgb);
    let picture = root * (1.14 - 0.14 * root);
    return in.colour * vec4(select(vec3(texel.a), picture, texel.a > 0.999), texel.a);
}
