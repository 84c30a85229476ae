// Counts into several rows of bins, and then adds up the rows.

struct Params {
  count: u32,
  rows: u32,
  // How many elements each row takes, where an invocation has a row to itself: a multiple of four.
  run: u32,
}

override BINS: u32 = 1u;
// The length of a row, which may have bins to spare.
override ROW: u32 = BINS;
// The ranks of the least and the greatest value that have a bin, and the bits of the least.
override LEAST: u32 = 0u;
override GREATEST: u32 = 0u;
override ORIGIN: u32 = 0u;
// Whether each bin holds one integer.
override UNIT_BINS: bool = true;
// A value's distance from the origin, times SCALE plus SHIFT, is about how many bins come before it.
override SCALE: f32 = 1.0;
override SHIFT: f32 = 0.0;

@group(0) @binding(2) var<uniform> params: Params;
// For each bin, and for what follows the last, the greatest rank that comes before it.
@group(0) @binding(3) var<storage, read> edges: array<u32>;
@group(0) @binding(4) var<storage, read_write> counters: array<atomic<u32>>;

// A short row is quicker to count in private memory.
const PRIVATE_BINS = 256u;
var<private> ownRow: array<u32, PRIVATE_BINS>;

fn rankOf(bits: u32) -> u32 {
  return toRanks(vec4u(bits)).x;
}

fn hasBin(bits: u32) -> bool {
  return rankOf(bits) - LEAST <= GREATEST - LEAST;
}

// Float arithmetic finds the nearest edge, and an exact comparison settles the side, so that every device agrees.
fn binOf(bits: u32) -> u32 {
  if (UNIT_BINS) {
    return bits - ORIGIN;
  }
  let distance = select(f32(bits - ORIGIN), bitcast<f32>(bits) - bitcast<f32>(ORIGIN), TYPE == F32);
  let edge = min(u32(distance * SCALE + (SHIFT + 0.5)), BINS);
  return edge - select(0u, 1u, edge > 0u && rankOf(bits) <= edges[edge]);
}

fn countOne(bits: u32, row: u32) {
  if (hasBin(bits)) {
    if (BINS <= PRIVATE_BINS) {
      ownRow[binOf(bits) % PRIVATE_BINS] += 1u;
    } else {
      output[row * BINS + binOf(bits)] += 1u;
    }
  }
}

@compute @workgroup_size(8)
fn countAlone(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.rows) {
    return;
  }
  let block = blockOf(id.x, params.run, params.count);
  for (var quad = block.firstQuad; quad < block.endQuad; quad++) {
    let bits = quads[quad];
    countOne(bits.x, id.x);
    countOne(bits.y, id.x);
    countOne(bits.z, id.x);
    countOne(bits.w, id.x);
  }
  for (var at = 4u * block.endQuad; at < block.end; at++) {
    countOne(input[at], id.x);
  }
  for (var bin = 0u; BINS <= PRIVATE_BINS && bin < BINS; bin++) {
    output[id.x * BINS + bin] = ownRow[bin];
  }
}

@compute @workgroup_size(64)
fn countTogether(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
  if (id.x >= params.count) {
    return;
  }
  let bits = input[id.x];
  if (hasBin(bits)) {
    atomicAdd(&counters[(group.x & (params.rows - 1u)) * BINS + binOf(bits)], 1u);
  }
}

@compute @workgroup_size(64)
fn addRows(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= BINS) {
    return;
  }
  var total = 0u;
  for (var row = 0u; row < params.rows; row++) {
    total += input[row * ROW + id.x];
  }
  output[id.x] = total;
}
