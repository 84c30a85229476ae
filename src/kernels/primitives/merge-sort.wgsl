// A stable merge sort in which each invocation makes one quad of the output, so that nothing is scattered.
// It works on ranks, padded to whole quads with the greatest. Runs and places are counted in quads.

struct Params {
  count: u32,
  // The length of the sorted runs, which are merged in pairs.
  run: u32,
}

struct Quad {
  keys: vec4u,
  values: vec4u,
}

// A full search along the merge path is made once for this many quads. The others search on from there.
const TILE = 16u;
const LAST = vec4u(0xffffffffu);

@group(0) @binding(2) var<uniform> params: Params;
@group(0) @binding(3) var<storage, read> keys: array<vec4u>;
@group(0) @binding(4) var<storage, read> values: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> mergedKeys: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> mergedValues: array<vec4u>;
@group(0) @binding(7) var<storage, read> splits: array<u32>;

fn quadCount() -> u32 {
  return (params.count + 3u) >> 2u;
}

// The start, the middle and the end of the two runs that a quad is merged from.
fn runsOf(quad: u32) -> vec3u {
  let start = quad & ~(2u * params.run - 1u);
  return min(vec3u(start, start + params.run, start + 2u * params.run), vec3u(quadCount()));
}

// The first quad of the left run that does not come wholly before an output quad, known to be from `least` to `most`.
fn findSplit(quad: u32, least: u32, most: u32) -> u32 {
  let runs = runsOf(quad);
  var low = max(least, max(quad + runs.y, runs.z) - runs.z);
  var high = min(most, runs.y);
  for (var halvings = 0u; halvings < 32u; halvings++) {
    if (low >= high) {
      break;
    }
    let probe = (low + high) >> 1u;
    let isBefore = keys[probe].w <= keys[quad + runs.y - 1u - probe].x;
    low = select(low, probe + 1u, isBefore);
    high = select(probe, high, isBefore);
  }
  return low;
}

// Four of the eight words of two quads, after skipping up to three.
fn window(low: vec4u, high: vec4u, skip: u32) -> vec4u {
  let even = select(low, vec4u(low.zw, high.xy), skip >= 2u);
  return select(even, vec4u(even.yzw, select(high.x, high.z, skip >= 2u)), (skip & 1u) == 1u);
}

// Where an output quad's keys come from: two quads of each run, and how many keys of the first left one to skip.
struct Sources {
  left: vec2u,
  right: vec2u,
  skip: u32,
  // How many keys the left run still has.
  remaining: u32,
  leftKeys: vec4u,
  rightKeys: vec4u,
}

// The right run has given as many keys fewer as the left one has given more.
fn rightWindow(before: vec4u, at: vec4u, skip: u32) -> vec4u {
  return window(at.wzyx, before.wzyx, skip).wzyx;
}

fn findSources(quad: u32) -> Sources {
  let runs = runsOf(quad);
  let last = quadCount() - 1u;
  var least = runs.x;
  if (2u * params.run > TILE) {
    least = splits[quad / TILE];
  }
  let left = findSplit(quad, least, least + min(quad % TILE, quad - runs.x));
  let right = quad + runs.y - left;
  let lefts = min(vec2u(left, left + 1u), vec2u(last));
  let rights = min(vec2u(right - 1u, right), vec2u(last));
  let a = keys[lefts.x];
  let b = keys[rights.x];
  let precedes = select(vec3u(), vec3u(1u), a.xyz <= b.wzy);
  let skip = select(0u, precedes.x + precedes.y + precedes.z, left < runs.y && right > runs.y);
  let leftKeys = window(a, keys[lefts.y], skip);
  let rightKeys = rightWindow(b, select(LAST, keys[rights.y], right < runs.z), skip);
  return Sources(lefts, rights, skip, 4u * (runs.y - left) - skip, leftKeys, rightKeys);
}

// Swaps neighbours that are out of order: first both pairs, and then the middle two.
fn exchange(quad: Quad) -> Quad {
  let outer = (quad.keys.xz > quad.keys.yw).xxyy;
  let half = Quad(select(quad.keys, quad.keys.yxwz, outer), select(quad.values, quad.values.yxwz, outer));
  let inner = half.keys.y > half.keys.z;
  return Quad(select(half.keys, half.keys.xzyw, inner), select(half.values, half.values.xzyw, inner));
}

// The least four of two sorted quads, of which the left may have fewer keys than that. It wins a tie.
fn mergeFour(left: Quad, right: Quad, remaining: u32) -> Quad {
  var a = left;
  var b = right;
  var present = areWithin(0u, remaining);
  var merged = Quad();
  for (var slot = 0u; slot < 4u; slot++) {
    let takesLeft = present.x && a.keys.x <= b.keys.x;
    merged.keys = vec4u(merged.keys.yzw, select(b.keys.x, a.keys.x, takesLeft));
    merged.values = vec4u(merged.values.yzw, select(b.values.x, a.values.x, takesLeft));
    a = Quad(select(a.keys, a.keys.yzww, takesLeft), select(a.values, a.values.yzww, takesLeft));
    b = Quad(select(b.keys.yzww, b.keys, takesLeft), select(b.values.yzww, b.values, takesLeft));
    present = select(present, present.yzww, takesLeft);
  }
  return merged;
}

fn readRanks(quad: u32) -> vec4u {
  return select(LAST, toRanks(readRaggedQuad(quad, params.count)), areWithin(quad, params.count));
}

@compute @workgroup_size(64)
fn beginKeys(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < quadCount()) {
    mergedKeys[id.x] = exchange(exchange(Quad(readRanks(id.x), vec4u()))).keys;
  }
}

@compute @workgroup_size(64)
fn beginPairs(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < quadCount()) {
    let sorted = exchange(exchange(Quad(readRanks(id.x), values[id.x])));
    mergedKeys[id.x] = sorted.keys;
    mergedValues[id.x] = sorted.values;
  }
}

@compute @workgroup_size(64)
fn split(@builtin(global_invocation_id) id: vec3u) {
  let quad = id.x * TILE;
  if (quad < quadCount()) {
    output[id.x] = findSplit(quad, runsOf(quad).x, quad);
  }
}

@compute @workgroup_size(64)
fn mergeKeys(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < quadCount()) {
    // Keys alone need no stability, so a bitonic network will do.
    let sources = findSources(id.x);
    let left = select(LAST, sources.leftKeys, areWithin(0u, sources.remaining));
    let least = min(left, sources.rightKeys.wzyx);
    let low = min(least.xy, least.zw);
    let high = max(least.xy, least.zw);
    mergedKeys[id.x] = vec4u(min(low.x, low.y), max(low.x, low.y), min(high.x, high.y), max(high.x, high.y));
  }
}

@compute @workgroup_size(64)
fn mergePairs(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < quadCount()) {
    let sources = findSources(id.x);
    let left = Quad(sources.leftKeys, window(values[sources.left.x], values[sources.left.y], sources.skip));
    let right = Quad(sources.rightKeys, rightWindow(values[sources.right.x], values[sources.right.y], sources.skip));
    let merged = mergeFour(left, right, sources.remaining);
    mergedKeys[id.x] = merged.keys;
    mergedValues[id.x] = merged.values;
  }
}

@compute @workgroup_size(64)
fn finish(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < quadCount()) {
    writeQuad(id.x, fromRanks(keys[id.x]), params.count);
  }
}
