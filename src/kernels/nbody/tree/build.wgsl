// Builds one level of the nodes that nodes.wgsl describes.

struct Level {
  // Where its nodes start and how many hold any body.
  start: u32,
  count: u32,
  // Where the level below starts, and where the bodies do.
  childStart: u32,
  bodyStart: u32,
}

@group(0) @binding(0) var<uniform> level: Level;
@group(0) @binding(1) var<storage, read> bodies: array<vec4f>;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> centres: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> bounds: array<vec4u>;

@compute @workgroup_size(64)
fn placeBodies(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < level.count) {
    centres[level.start + id.x] = bodies[order[id.x]];
  }
}

fn heavier(a: vec4f, b: vec4f) -> vec4f {
  return select(a, b, b.w > a.w);
}

@compute @workgroup_size(64)
fn joinFamilies(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= level.count) {
    return;
  }
  let first = level.childStart + 4u * id.x;
  let children = array(centres[first], centres[first + 1u], centres[first + 2u], centres[first + 3u]);
  let mass = children[0].w + children[1].w + children[2].w + children[3].w;
  let divisor = select(1.0, mass, mass > 0.0);

  // Offsets from one child keep their precision far from the origin, and are exactly zero among coincident bodies.
  let pivot = heavier(heavier(children[0], children[1]), heavier(children[2], children[3])).xyz;
  var shift = vec3f();
  for (var child = 0u; child < 4u; child++) {
    shift += (children[child].xyz - pivot) * (children[child].w / divisor);
  }
  let centre = pivot + shift;

  var below = vec3f();
  var above = vec3f();
  var spread = 0.0;
  for (var child = 0u; child < 4u; child++) {
    let inner = bounds[min(first, level.bodyStart) + child];
    let offset = select(vec3f(), children[child].xyz - centre, children[child].w > 0.0);
    below = max(below, reachBelow(inner) - offset);
    above = max(above, reachAbove(inner) + offset);
    spread += (spreadOf(inner) + dot(offset, offset)) * (children[child].w / divisor);
  }
  centres[level.start + id.x] = vec4f(centre, mass);
  bounds[level.start + id.x] = packBounds(abs(below), abs(above), spread);
}
