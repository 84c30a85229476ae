// Gives each body its place on a Hilbert curve, so that sorting brings neighbours together.
// A poor order makes the tree slow, but never wrong: its nodes are measured from the bodies themselves.

// How many halvings of space a key follows. It keeps the 30 bits of the last ten.
override LEVELS: u32 = 10u;

const MOST_LEVELS = 20u;
const GROUPS = 4u;
const SAMPLES_PER_GROUP = 64u;
// In radii of the frame. Bodies further out are ordered by their direction alone.
const REACH = 32768.0;

@group(0) @binding(0) var<storage, read> bodies: array<vec4f>;
// The centre and the radius of most of the bodies.
@group(0) @binding(1) var<storage, read_write> newFrame: vec4f;
@group(0) @binding(2) var<storage, read> frame: vec4f;
@group(0) @binding(3) var<storage, read> order: array<u32>;
@group(0) @binding(4) var<storage, read_write> keys: array<u32>;

// Takes what the boxes round several samples have in common, which a few outliers cannot stretch.
@compute @workgroup_size(1)
fn findFrame() {
  let count = arrayLength(&bodies);
  var low = vec3f(-1e30);
  var high = vec3f(1e30);
  for (var group = 0u; group < GROUPS; group++) {
    var least = vec3f(1e30);
    var greatest = vec3f(-1e30);
    for (var drawn = 0u; drawn < SAMPLES_PER_GROUP; drawn++) {
      let position = bodies[((drawn * GROUPS + group) * 2654435761u) % count].xyz;
      least = min(least, position);
      greatest = max(greatest, position);
    }
    low = max(low, least);
    high = min(high, greatest);
  }
  let size = high - low;
  newFrame = vec4f(0.5 * (low + high), 0.5 * max(max(size.x, size.y), max(size.z, 1e-18)));
}

// Draws space in towards the frame, as the logarithm of the distance, so that a far body costs the others no precision.
// The centre goes to a third of the cube, where no early halving runs through it or along a disc.
fn cellOf(position: vec3f) -> vec3u {
  let offset = position - frame.xyz;
  let far = abs(offset);
  let scaled = offset / max(frame.w, max(far.x, max(far.y, far.z)) / REACH);
  let radius = sqrt(max(dot(scaled, scaled), 1e-12));
  let unit = 1.0 / 3.0 + scaled * (log2(1.0 + radius) / (48.0 * radius));
  return vec3u(unit * f32(1u << MOST_LEVELS));
}

// Turns the finer bits of the first axis and another into the sub-cube's own axes: it mirrors the first, or swaps them.
fn turn(axes: vec2u, bit: u32) -> vec2u {
  let differing = (axes.x ^ axes.y) & (bit - 1u);
  return axes ^ select(vec2u(differing), vec2u(bit - 1u, 0u), (axes.y & bit) != 0u);
}

@compute @workgroup_size(64)
fn findKeys(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&bodies)) {
    return;
  }
  var cell = cellOf(bodies[order[id.x]].xyz);
  var key = 0u;
  for (var level = 0u; level < LEVELS; level++) {
    let shift = MOST_LEVELS - 1u - level;
    // The octant is a Gray code, which goes on from the last bit of the key.
    let octant = (cell >> vec3u(shift)) & vec3u(1u);
    key = (key << 3u) | (((key & 1u) * 7u) ^ (octant.x * 7u) ^ (octant.y * 3u) ^ octant.z);
    let second = turn(vec2u(turn(cell.xx, 1u << shift).x, cell.y), 1u << shift);
    let third = turn(vec2u(second.x, cell.z), 1u << shift);
    cell = vec3u(third.x, second.y, third.y);
  }
  keys[id.x] = key & 0x3fffffffu;
}
