// One pass of a radix sort, on one byte of the ranks. Each invocation works through a long block by itself.
// They stand in a column, since vectors along a row would only slow work that is all loads and stores.

struct Params {
  count: u32,
  blockLength: u32,
  blocks: u32,
  shift: u32,
}

override HAS_VALUES: bool = false;

const DIGITS = 256u;

@group(0) @binding(2) var<uniform> params: Params;
// By digit and then by block: how many keys there are, and where the first of them goes.
@group(0) @binding(3) var<storage, read_write> tallies: array<u32>;
@group(0) @binding(4) var<storage, read> starts: array<u32>;
@group(0) @binding(5) var<storage, read> values: array<u32>;
@group(0) @binding(6) var<storage, read_write> movedValues: array<u32>;

// A copy of the uniform, which some drivers would load again after every store.
var<private> shift: u32;
var<private> counters: array<u32, DIGITS>;

// Counts a key, and gives its digit's counter as it was.
fn take(key: u32) -> u32 {
  let digit = (toRanks(vec4u(key)).x >> shift) & (DIGITS - 1u);
  let place = counters[digit];
  counters[digit] = place + 1u;
  return place;
}

@compute @workgroup_size(1, 8)
fn tally(@builtin(global_invocation_id) id: vec3u) {
  if (id.y >= params.blocks) {
    return;
  }
  shift = params.shift;
  let block = blockOf(id.y, params.blockLength, params.count);
  for (var quad = block.firstQuad; quad < block.endQuad; quad++) {
    let keys = quads[quad];
    _ = vec4u(take(keys.x), take(keys.y), take(keys.z), take(keys.w));
  }
  for (var at = 4u * block.endQuad; at < block.end; at++) {
    _ = take(input[at]);
  }
  for (var digit = 0u; digit < DIGITS; digit++) {
    tallies[digit * params.blocks + id.y] = counters[digit];
  }
}

fn moveOne(key: u32, at: u32) {
  let place = take(key);
  output[place] = key;
  if (HAS_VALUES) {
    movedValues[place] = values[at];
  }
}

@compute @workgroup_size(1, 8)
fn moveAll(@builtin(global_invocation_id) id: vec3u) {
  if (id.y >= params.blocks) {
    return;
  }
  for (var digit = 0u; digit < DIGITS; digit++) {
    counters[digit] = starts[digit * params.blocks + id.y];
  }
  shift = params.shift;
  let block = blockOf(id.y, params.blockLength, params.count);
  for (var quad = block.firstQuad; quad < block.endQuad; quad++) {
    let keys = quads[quad];
    moveOne(keys.x, 4u * quad);
    moveOne(keys.y, 4u * quad + 1u);
    moveOne(keys.z, 4u * quad + 2u);
    moveOne(keys.w, 4u * quad + 3u);
  }
  for (var at = 4u * block.endQuad; at < block.end; at++) {
    moveOne(input[at], at);
  }
}
