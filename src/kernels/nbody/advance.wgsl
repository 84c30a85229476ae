// Both halves of a leapfrog: a kick advances velocities by accelerations, and a drift positions by velocities.
// The w of a rate is zero, so a body keeps its mass.

@group(0) @binding(0) var<uniform> duration: f32;
@group(0) @binding(1) var<storage, read> rates: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> values: array<vec4f>;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  values[id.x] += rates[id.x] * duration;
}
