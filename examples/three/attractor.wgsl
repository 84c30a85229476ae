// Moves each particle along the Aizawa attractor.
@group(0) @binding(0) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(1) var<uniform> dt: f32;

fn velocity(p: vec3f) -> vec3f {
  let rise = 0.6 + 0.95 * p.y - p.y * p.y * p.y / 3 - dot(p.xz, p.xz) * (1 + 0.25 * p.y) + 0.1 * p.y * p.x * p.x * p.x;
  return vec3f((p.y - 0.7) * p.x - 3.5 * p.z, rise, 3.5 * p.x + (p.y - 0.7) * p.z);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let p = positions[id.x].xyz;
  positions[id.x] = vec4f(p + dt * velocity(p + 0.5 * dt * velocity(p)), 1);
}
