// The primitives for exactly 2²⁰ u32s, with nothing to check. Each invocation takes a run of RUN elements.

override RUN: u32;
override RUNS: u32 = (1u << 20u) / RUN;
// Of the digit that a pass of the sort takes.
override SHIFT: u32 = 0u;
// For `addRuns` and `scanRuns`, which also serve the upper levels.
override QUADS: u32 = RUN / 4u;
override THREADS: u32 = RUNS;
override GROUP: u32 = clamp(THREADS / 8u, 1u, 64u);

@group(0) @binding(0) var<storage, read> quads: array<vec4u>;
@group(0) @binding(1) var<storage, read> offsets: array<u32>;
@group(0) @binding(2) var<storage, read> flags: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> words: array<u32>;
@group(0) @binding(4) var<storage, read_write> sums: array<vec4u>;

var<private> counters: array<u32, 256>;

@compute @workgroup_size(GROUP)
fn addRuns(@builtin(global_invocation_id) id: vec3u) {
  var total = vec4u();
  for (var quad = 0u; quad < QUADS; quad++) {
    total += quads[id.x * QUADS + quad];
  }
  words[id.x] = total.x + total.y + total.z + total.w;
}

@compute @workgroup_size(GROUP)
fn scanRuns(@builtin(global_invocation_id) id: vec3u) {
  var carry = offsets[id.x];
  for (var quad = 0u; quad < QUADS; quad++) {
    let value = quads[id.x * QUADS + quad];
    let before = carry + vec4u(0u, value.x, value.x + value.y, value.x + value.y + value.z);
    sums[id.x * QUADS + quad] = before;
    carry = before.w + value.w;
  }
}

@compute @workgroup_size(GROUP)
fn keepFlagged(@builtin(global_invocation_id) id: vec3u) {
  var place = offsets[id.x];
  for (var quad = 0u; quad < QUADS; quad++) {
    let value = quads[id.x * QUADS + quad];
    let flag = flags[id.x * QUADS + quad];
    if (flag.x != 0u) { words[place] = value.x; place++; }
    if (flag.y != 0u) { words[place] = value.y; place++; }
    if (flag.z != 0u) { words[place] = value.z; place++; }
    if (flag.w != 0u) { words[place] = value.w; place++; }
  }
}

fn take(key: u32) -> u32 {
  let digit = (key >> SHIFT) & 255u;
  let place = counters[digit];
  counters[digit] = place + 1u;
  return place;
}

@compute @workgroup_size(GROUP)
fn countDigits(@builtin(global_invocation_id) id: vec3u) {
  for (var quad = 0u; quad < QUADS; quad++) {
    let keys = quads[id.x * QUADS + quad];
    _ = vec4u(take(keys.x), take(keys.y), take(keys.z), take(keys.w));
  }
  for (var digit = 0u; digit < 256u; digit++) {
    words[digit * RUNS + id.x] = counters[digit];
  }
}

@compute @workgroup_size(GROUP)
fn moveKeys(@builtin(global_invocation_id) id: vec3u) {
  for (var digit = 0u; digit < 256u; digit++) {
    counters[digit] = offsets[digit * RUNS + id.x];
  }
  for (var quad = 0u; quad < QUADS; quad++) {
    let keys = quads[id.x * QUADS + quad];
    words[take(keys.x)] = keys.x;
    words[take(keys.y)] = keys.y;
    words[take(keys.z)] = keys.z;
    words[take(keys.w)] = keys.w;
  }
}
