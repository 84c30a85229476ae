// A sprite is a position and then a colour. Sprites come in layers, one for each recent frame, newest first.
// Each frame the positions move one layer back, and the colours, which fade by layer, stay.

@group(0) @binding(0) var<storage, read> bodies: array<vec4f>;
@group(0) @binding(1) var<storage, read> before: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> after: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let layer = 2u * arrayLength(&bodies);
  let isPosition = (id.x & 1u) == 0u;
  var value: vec4f;
  if (isPosition && id.x < layer) {
    value = bodies[id.x >> 1u];
  } else {
    value = before[id.x - select(0u, layer, isPosition)];
  }
  after[id.x] = value;
}
