// Sums over all pairs of bodies. Each invocation writes one vec4f at its own index, to a buffer that no other
// invocation reads, so there is no race and WebGL2 needs a single pass.

struct Params {
  // The bodies that pull in this dispatch. A large system takes several, and the later ones add to the first.
  first: u32,
  end: u32,
  softeningSquared: f32,
  G: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> bodies: array<vec4f>; // position, mass
@group(0) @binding(2) var<storage, read_write> sums: array<vec4f>;

override WORKGROUP_SIZE: u32 = 64;

// A squared distance below this counts as zero. It is clear of the denormals, which devices treat differently.
const COINCIDENT = 1e-36f;

var<workgroup> tile: array<vec4f, WORKGROUP_SIZE>;

fn pull(position: vec3f, other: vec4f) -> vec3f {
  let offset = other.xyz - position;
  let squared = dot(offset, offset);
  // With no offset there is no pull, provided that the offset is multiplied by something finite.
  let nearness = inverseSqrt(select(1.0, squared + params.softeningSquared, squared > COINCIDENT));
  // The cube of the nearness would underflow long before the pull does.
  return (offset * nearness) * (other.w * nearness * nearness);
}

fn earlierSum(index: u32) -> vec4f {
  if (params.first == 0u) {
    return vec4f(0.0);
  }
  return sums[index];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn direct(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&sums)) {
    return;
  }
  let position = bodies[id.x].xyz;
  var total = vec3f(0.0);
  for (var other = params.first; other < params.end; other++) {
    total += pull(position, bodies[other]);
  }
  sums[id.x] = earlierSum(id.x) + vec4f(params.G * total, 0.0);
}

// The same sum in the same order, but a workgroup fetches each body once and shares it.
@compute @workgroup_size(WORKGROUP_SIZE)
fn tiled(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) slot: u32) {
  // Invocations past the last body still help to fill the tile, and must reach the barriers.
  let last = arrayLength(&bodies) - 1u;
  let position = bodies[min(id.x, last)].xyz;
  var total = vec3f(0.0);
  for (var start = params.first; start < params.end; start += WORKGROUP_SIZE) {
    tile[slot] = bodies[min(start + slot, last)];
    workgroupBarrier();
    let filled = min(WORKGROUP_SIZE, params.end - start);
    for (var other = 0u; other < filled; other++) {
      total += pull(position, tile[other]);
    }
    workgroupBarrier();
  }
  if (id.x < arrayLength(&sums)) {
    sums[id.x] = earlierSum(id.x) + vec4f(params.G * total, 0.0);
  }
}

// Adds to each w the sum of mass over distance of the other bodies.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&sums)) {
    return;
  }
  let position = bodies[id.x].xyz;
  var depth = 0.0;
  for (var other = params.first; other < params.end; other++) {
    let body = bodies[other];
    let offset = body.xyz - position;
    let squared = dot(offset, offset) + params.softeningSquared;
    let counts = other != id.x && squared > COINCIDENT;
    depth += select(0.0, body.w, counts) * inverseSqrt(max(squared, COINCIDENT));
  }
  sums[id.x] += vec4f(0.0, 0.0, 0.0, depth);
}
