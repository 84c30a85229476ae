// Slime mould. Each agent turns towards the scent ahead of it and adds its own. The simulation is all in integers,
// so rounding cannot tip a turn, and the cross-check is exact.

struct World {
  size: vec2i,
  sight: i32,  // in cells
  spread: i32, // in 256ths of a turn, between one sensor and the next
  keep: u32,   // in 256ths: how much scent outlasts a step
  food: vec3i, // x, y and radius
}

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var<storage, read> directions: array<vec2i, 256>; // unit vectors, times 256
@group(0) @binding(2) var<storage, read_write> agents: array<vec4i>;    // position times 256, heading, random state
@group(0) @binding(3) var<storage, read> walkers: array<vec4i>;         // the agents again, for reading
@group(0) @binding(4) var<storage, read> scent: array<u32>;
@group(0) @binding(5) var<storage, read_write> marks: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> blurred: array<u32>;
@group(0) @binding(7) var image: texture_storage_2d<rgba8unorm, write>;

const MARK = 1024u;
const MAX_SCENT = 65536u;

// Brings a point that has left by one edge back in by the other.
fn wrap(point: vec2i, size: vec2i) -> vec2i {
  return point + select(vec2i(0), size, point < vec2i(0)) - select(vec2i(0), size, point >= size);
}

fn indexOf(cell: vec2i) -> i32 {
  return cell.y * world.size.x + cell.x;
}

fn smell(position: vec2i, heading: i32) -> u32 {
  let cell = (position + directions[heading & 255] * world.sight) >> vec2u(8u);
  return scent[indexOf(clamp(wrap(cell, world.size), vec2i(0), world.size - 1))];
}

@compute @workgroup_size(64)
fn steer(@builtin(global_invocation_id) id: vec3u) {
  let agent = agents[id.x];
  let left = smell(agent.xy, agent.z - world.spread);
  let ahead = smell(agent.xy, agent.z);
  let right = smell(agent.xy, agent.z + world.spread);
  let random = agent.w * 1664525 + 1013904223;
  var heading = agent.z + ((random >> 28u) | 1);
  if (ahead < max(left, right)) {
    heading += select(-22, 22, right > left);
  }
  var position = wrap(agent.xy + directions[heading & 255], world.size * 256);
  // A few agents start again somewhere else, or the network would slowly shrink to one thick loop.
  if (((random >> 20u) & 127) == 0) {
    let scrambled = vec2i(random, random ^ (random >> 13u)) * vec2i(747796405, 277803737);
    position = (((scrambled >> vec2u(16u)) & vec2i(65535)) * world.size) >> vec2u(8u);
  }
  agents[id.x] = vec4i(position, heading & 255, random);
}

// Any number of agents may stand in one cell, so this needs an atomic.
@compute @workgroup_size(64)
fn deposit(@builtin(global_invocation_id) id: vec3u) {
  atomicAdd(&marks[indexOf(walkers[id.x].xy >> vec2u(8u))], MARK);
}

@compute @workgroup_size(8, 8)
fn diffuse(@builtin(global_invocation_id) id: vec3u) {
  let cell = vec2i(id.xy);
  let before = wrap(cell - 1, world.size);
  let after = wrap(cell + 1, world.size);
  let beside = scent[indexOf(vec2i(before.x, cell.y))] + scent[indexOf(vec2i(after.x, cell.y))];
  let aboveAndBelow = scent[indexOf(vec2i(cell.x, before.y))] + scent[indexOf(vec2i(cell.x, after.y))];
  let mean = min((12u * scent[indexOf(cell)] + beside + aboveAndBelow) >> 4u, MAX_SCENT);
  let toFood = cell - world.food.xy;
  let food = select(0u, 4u * MARK, dot(toFood, toFood) < world.food.z * world.food.z);
  blurred[id.y * u32(world.size.x) + id.x] = ((mean * world.keep) >> 8u) + food;
}

@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  let amount = f32(scent[indexOf(vec2i(id.xy))]) / f32(MARK);
  // Blue saturates first and red last, so thin scent is blue, then green, and thick scent is gold.
  let haze = vec3f(0.02, 0.16, 0.5) * (amount / (amount + 0.7));
  let vein = vec3f(0.0, 0.85, 0.15) * (amount / (amount + 5.0));
  let core = vec3f(1.2, 0.15, -0.1) * (amount * amount / (amount * amount + 110.0));
  textureStore(image, id.xy, vec4f(haze + vein + core, 1.0));
}
