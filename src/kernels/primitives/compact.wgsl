// Flags are packed into masks of 32, and the masks' counts are scanned. Then either each mask hands out its elements
// or, where scattered stores are costly, each quad of the output searches for its own.

@group(0) @binding(2) var<uniform> count: u32;
@group(0) @binding(3) var<storage, read> masks: array<u32>;
// For each mask, how many elements are kept up to its end.
@group(0) @binding(4) var<storage, read> ends: array<u32>;
// For every 32nd place of the output, the mask that fills it.
@group(0) @binding(5) var<storage, read> landmarks: array<u32>;

fn maskCount() -> u32 {
  return (count + 31u) >> 5u;
}

fn bitsOf(flags: vec4u) -> u32 {
  return dot(min(flags, vec4u(1u)), vec4u(1u, 2u, 4u, 8u));
}

@compute @workgroup_size(64)
fn packFlags(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= maskCount()) {
    return;
  }
  var mask = 0u;
  if (id.x < (count >> 5u)) {
    for (var quad = 0u; quad < 8u; quad++) {
      mask |= bitsOf(quads[8u * id.x + quad]) << (4u * quad);
    }
  } else {
    for (var bit = 0u; bit < count % 32u; bit++) {
      mask |= min(input[32u * id.x + bit], 1u) << bit;
    }
  }
  output[id.x] = mask;
}

@compute @workgroup_size(64)
fn countMasks(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < maskCount()) {
    output[id.x] = countOneBits(masks[id.x]);
  }
}

@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= maskCount()) {
    return;
  }
  var mask = masks[id.x];
  let end = ends[id.x];
  for (var place = end - countOneBits(mask); place < end; place++) {
    output[place] = input[32u * id.x + firstTrailingBit(mask)];
    mask &= mask - 1u;
  }
}

// The mask that fills a place, known to be from `least` to `most`.
fn findMask(place: u32, least: u32, most: u32) -> u32 {
  var low = least;
  var high = most;
  for (var halvings = 0u; halvings < 32u; halvings++) {
    if (low >= high) {
      break;
    }
    let probe = (low + high) >> 1u;
    let isBefore = ends[probe] <= place;
    low = select(low, probe + 1u, isBefore);
    high = select(probe, high, isBefore);
  }
  return low;
}

@compute @workgroup_size(64)
fn findLandmarks(@builtin(global_invocation_id) id: vec3u) {
  if (id.x <= maskCount()) {
    output[id.x] = findMask(32u * id.x, 0u, maskCount() - 1u);
  }
}

// A field of a mask: the counts of its ever narrower parts, its lowest bit, and how many of its set bits to pass.
struct Search {
  counts: vec4u,
  bit: u32,
  above: u32,
}

// Keeps one half of the field, given how many bits are set in the upper one.
fn narrow(search: Search, upper: u32, width: u32) -> Search {
  let isUpper = search.above < upper;
  let counts = select(search.counts, search.counts >> vec4u(width), isUpper);
  return Search(counts, search.bit + select(0u, width, isUpper), search.above - select(upper, 0u, isUpper));
}

// Where the set bit is that has `above` others above it. It counts the bits of ever wider fields, then narrows down.
fn findBit(mask: u32, above: u32) -> u32 {
  let twos = mask - ((mask >> 1u) & 0x55555555u);
  let fours = (twos & 0x33333333u) + ((twos >> 2u) & 0x33333333u);
  let eights = (fours + (fours >> 4u)) & 0x0f0f0f0fu;
  let sixteens = eights + (eights >> 8u);
  var search = Search(vec4u(eights, fours, twos, mask), 0u, above);
  search = narrow(search, (sixteens >> 16u) & 31u, 16u);
  search = narrow(search, (search.counts.x >> 8u) & 15u, 8u);
  search = narrow(search, (search.counts.y >> 4u) & 7u, 4u);
  search = narrow(search, (search.counts.z >> 2u) & 3u, 2u);
  return narrow(search, (search.counts.w >> 1u) & 1u, 1u).bit;
}

@compute @workgroup_size(64)
fn gather(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= ends[maskCount() - 1u]) {
    return;
  }
  let mask = findMask(id.x, landmarks[id.x >> 5u], landmarks[(id.x >> 5u) + 1u]);
  output[id.x] = input[32u * mask + findBit(masks[mask], ends[mask] - 1u - id.x)];
}
