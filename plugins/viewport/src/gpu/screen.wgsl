// Copies a finished picture to its place in the window, pixel for pixel.

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Corner {
    @builtin(position) place: vec4f,
    @location(0) pixel: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let share = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(share * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), share * vec2f(textureDimensions(picture)));
}

@fragment
fn copy(in: Corner) -> @location(0) vec4f {
    return textureLoad(picture, vec2u(in.pixel), 0);
}
