// Image filters. The picture has the size of the result, and stays as it is left of the divide.

struct Params {
  divide: u32,
  strength: f32,
  // Goes round from 0 to 2π.
  phase: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(3) var result: texture_storage_2d<rgba8unorm, write>;

const TURN = 6.2831853;

fn colorAt(pixel: vec2i) -> vec3f {
  return textureLoad(picture, clamp(pixel, vec2i(0), vec2i(textureDimensions(picture)) - 1), 0).rgb;
}

// The sine of some turns. Devices are accurate only within half a turn of zero.
fn wave(turns: f32) -> f32 {
  return sin(TURN * (turns - round(turns)));
}

fn finish(pixel: vec2u, filtered: vec3f) {
  let color = select(filtered, colorAt(vec2i(pixel)), pixel.x < params.divide);
  textureStore(result, pixel, vec4f(select(color, vec3f(1.0), pixel.x == params.divide), 1.0));
}

@compute @workgroup_size(8, 8)
fn neon(@builtin(global_invocation_id) id: vec3u) {
  let pixel = vec2i(id.xy);
  let across = colorAt(pixel + vec2i(1, 0)) - colorAt(pixel - vec2i(1, 0));
  let down = colorAt(pixel + vec2i(0, 1)) - colorAt(pixel - vec2i(0, 1));
  let edge = min(sqrt(dot(across, across) + dot(down, down)) * 6.0 * params.strength, 1.3);
  let hue = f32(id.x + id.y) / f32(textureDimensions(result).x) + params.phase / TURN;
  let tint = 0.6 + 0.4 * vec3f(wave(hue), wave(hue + 0.33), wave(hue + 0.67));
  finish(id.xy, 0.12 * colorAt(pixel) + edge * edge * tint);
}

// One screen of dots for each channel, at different angles, as in print.
@compute @workgroup_size(8, 8)
fn halftone(@builtin(global_invocation_id) id: vec3u) {
  let pitch = 3.0 + params.strength * f32(textureDimensions(result).y) / 45.0;
  let point = vec2f(id.xy) / pitch;
  let along = point.x * vec3f(0.966, 0.259, 0.707) + point.y * vec3f(0.259, 0.966, 0.707);
  let beside = point.y * vec3f(0.966, 0.259, 0.707) - point.x * vec3f(0.259, 0.966, 0.707);
  let u = fract(along) - 0.5;
  let v = fract(beside) - 0.5;
  let dotRadius = 0.72 * sqrt(1.001 - colorAt(vec2i(id.xy)));
  finish(id.xy, saturate((sqrt(u * u + v * v) - dotRadius) * pitch + 0.6));
}

@compute @workgroup_size(8, 8)
fn ripple(@builtin(global_invocation_id) id: vec3u) {
  let size = vec2f(textureDimensions(result));
  let centre = vec2f(id.xy) + 0.5;
  let offset = (centre - 0.5 * size) / size.y;
  let distance = length(offset) + 0.02;
  let swell = params.strength * wave(9.0 * distance - 3.0 * params.phase / TURN);
  let moved = centre + offset * (0.025 * size.y * swell / distance);
  finish(id.xy, textureSampleLevel(picture, bilinear, moved / size, 0.0).rgb * (1.0 + 0.2 * swell));
}
