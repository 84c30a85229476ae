// One level of a pyramid: each invocation folds a run of the input into one element, or scans such a run.

const SUM = 0u;
const MIN = 1u;
override OPERATION: u32 = SUM;
override RUN_QUADS: u32 = 1u;
override INCLUSIVE: bool = false;

@group(0) @binding(2) var<uniform> count: u32;
// For each run, the sum of the runs before it.
@group(0) @binding(3) var<storage, read> offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> outputQuads: array<vec4u>;
@group(0) @binding(5) var<uniform> firstRun: u32;

// The least element is the mirror image of the greatest of the mirror images.
fn mirror(bits: vec4u) -> vec4u {
  return select(bits, select(~bits, bits ^ SIGN, TYPE == F32), OPERATION == MIN);
}

// Elements are combined in a form in which zero bits change nothing.
fn enter(bits: vec4u) -> vec4u {
  return select(toRanks(mirror(bits)), bits, OPERATION == SUM);
}

fn leave(folded: vec4u) -> vec4u {
  return select(mirror(fromRanks(folded)), folded, OPERATION == SUM);
}

fn combine(a: vec4u, b: vec4u) -> vec4u {
  if (OPERATION != SUM) {
    return max(a, b);
  }
  if (TYPE == F32) {
    return bitcast<vec4u>(bitcast<vec4f>(a) + bitcast<vec4f>(b));
  }
  return a + b;
}

fn enterRagged(quad: u32) -> vec4u {
  return select(vec4u(), enter(readRaggedQuad(quad, count)), areWithin(quad, count));
}

@compute @workgroup_size(64)
fn fold(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * RUN_QUADS;
  if (id.x > 0u && 4u * first >= count) {
    return;
  }
  var total = vec4u();
  if (first + RUN_QUADS <= (count >> 2u)) {
    for (var quad = 0u; quad < RUN_QUADS; quad++) {
      total = combine(total, enter(quads[first + quad]));
    }
  } else {
    for (var quad = 0u; quad < RUN_QUADS && 4u * (first + quad) < count; quad++) {
      total = combine(total, enterRagged(first + quad));
    }
  }
  total = combine(total, total.zwxy);
  output[id.x] = leave(combine(total, total.yxwz)).x;
}

// Gives a quad's results, and moves `carry` past it.
fn scanQuad(elements: vec4u, carry: ptr<function, u32>) -> vec4u {
  let pairs = combine(elements, vec4u(0u, elements.xyz));
  let sums = combine(vec4u(*carry), combine(pairs, vec4u(0u, 0u, pairs.xy)));
  let results = select(vec4u(*carry, sums.xyz), sums, INCLUSIVE);
  *carry = sums.w;
  return results;
}

@compute @workgroup_size(64)
fn scanWholeRuns(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * RUN_QUADS;
  if (first + RUN_QUADS > (count >> 2u)) {
    return;
  }
  var carry = offsets[id.x];
  for (var quad = 0u; quad < RUN_QUADS; quad++) {
    outputQuads[first + quad] = scanQuad(quads[first + quad], &carry);
  }
}

@compute @workgroup_size(64)
fn scanAnyRuns(@builtin(global_invocation_id) id: vec3u) {
  let first = (firstRun + id.x) * RUN_QUADS;
  if (4u * first >= count) {
    return;
  }
  var carry = offsets[firstRun + id.x];
  // With no loop round its stores, WebGL2 can see that an invocation writes only its own texel.
  if (RUN_QUADS == 1u) {
    writeQuad(first, scanQuad(readRaggedQuad(first, count), &carry), count);
    return;
  }
  for (var quad = first; quad < first + RUN_QUADS && 4u * quad < count; quad++) {
    writeQuad(quad, scanQuad(readRaggedQuad(quad, count), &carry), count);
  }
}
