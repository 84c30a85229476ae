// Each body walks some trees of the forest, one family at a time. A node stands in for its bodies if the error of that
// is small beside the body's last acceleration or, for the potential, beside the last sum. Otherwise it is opened, down
// to single bodies if need be.

struct Params {
  count: u32,
  // The trees of this dispatch, and how many there are in all. Later dispatches add to the first.
  firstTree: u32,
  endTree: u32,
  trees: u32,
  // No walk of a tree can visit more.
  familiesPerTree: u32,
  // Twice the number of levels above the bodies, and the first family of bodies.
  bodyShift: u32,
  bodyFamily: u32,
  softeningSquared: f32,
  // The error allowed to one node, as a part of the last acceleration or sum.
  tolerance: f32,
  // With 1, only the nodes that hold the body itself are opened. That needs no last result, and gives a first.
  isRough: u32,
}

// Whether to sum mass over distance, in x, and not the pull.
override DEPTH: bool = false;

// As in forces.wgsl.
const COINCIDENT = 1e-36f;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> centres: array<vec4f>;
@group(0) @binding(2) var<storage, read> bounds: array<vec4u>;
@group(0) @binding(3) var<storage, read> order: array<u32>;
@group(0) @binding(4) var<storage, read> accelerations: array<vec4f>;
// In the order of the curve: the sum so far, and the error allowed to one node.
@group(0) @binding(5) var<storage, read_write> sums: array<vec4f>;
@group(0) @binding(6) var<storage, read> finished: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> results: array<vec4f>;
@group(0) @binding(8) var<uniform> G: f32;

var<private> position: vec3f;
var<private> total: vec4f;

// Adds a node to the total, or else gives 1 for it to be opened.
fn visit(centre: vec4f, box: vec4u, holdsSelf: bool) -> u32 {
  let offset = centre.xyz - position;
  let squared = dot(offset, offset);
  let softened = squared + params.softeningSquared;
  let isApart = select(squared, softened, DEPTH) > COINCIDENT;
  let nearness = inverseSqrt(select(1.0, softened, isApart));
  let depth = centre.w * nearness;
  let strength = depth * nearness;

  // The error is about spread / distance² of the whole. Taking the distance to the box keeps that true of a light
  // body that lies far from its node's centre and close to this one.
  let gap = max(max(offset - reachBelow(box), -offset - reachAbove(box)), vec3f());
  let spread = spreadOf(box);
  // For the potential, both sides are over the distance, which keeps them from overflowing.
  let allowed = select(total.w, total.w * nearness, DEPTH);
  let boxSquared = dot(gap, gap) + params.softeningSquared;
  let isCoarse = select(spread > 0.0, strength * spread > allowed * boxSquared, isApart);
  let opens = holdsSelf || (isCoarse && params.isRough == 0u);


  // Within reach of the softening, a round cloud pulls less than a point of its mass would. Every node errs that same
  // way, so the errors would add up. This is the first term of the difference, from the Laplacian of the potential.
  let inverseSquare = nearness * nearness;
  let lost = select(2.5, 0.5, DEPTH) * params.softeningSquared * inverseSquare * inverseSquare * spread;
  let kept = max(1.0 - lost, 0.0);
  if (DEPTH) {
    total.x += select(0.0, depth * kept, isApart && !opens);
  } else {
    total += vec4f(offset * nearness * select(strength * kept, 0.0, opens), 0.0);
  }
  return select(0u, 1u, opens);
}

fn walkTree(tree: u32, rank: u32) {
  // The family's place in its level, twice that level, and four bits a level for the nodes that are yet to be opened.
  var place = tree;
  var shift = 0u;
  var pending = 0u;
  for (var visits = 0u; visits < params.familiesPerTree; visits++) {
    let family = params.trees * (0x55555555u & ((1u << shift) - 1u)) + place;
    let node = 4u * family;
    let box = 4u * min(family, params.bodyFamily);
    let own = (rank >> (params.bodyShift - shift)) - 4u * place;
    var opened = visit(centres[node], bounds[box], own == 0u);
    opened |= visit(centres[node + 1u], bounds[box + 1u], own == 1u) << 1u;
    opened |= visit(centres[node + 2u], bounds[box + 2u], own == 2u) << 2u;
    opened |= visit(centres[node + 3u], bounds[box + 3u], own == 3u) << 3u;
    pending = (pending << 4u) | select(opened, 0u, shift == params.bodyShift);
    if (pending == 0u) {
      break;
    }
    let next = firstTrailingBit(pending);
    let climb = 2u * (next >> 2u);
    pending = (pending & (pending - 1u)) >> (2u * climb);
    place = ((place >> climb) << 2u) | (next & 3u);
    shift = shift + 2u - climb;
  }
}

@compute @workgroup_size(64)
fn walk(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.count) {
    return;
  }
  position = centres[4u * params.bodyFamily + id.x].xyz;
  total = sums[id.x];
  if (params.firstTree == 0u) {
    let last = abs(accelerations[order[id.x]].xyz);
    total = vec4f(vec3f(), params.tolerance * select(max(last.x, max(last.y, last.z)), total.x, DEPTH));
  }
  for (var tree = params.firstTree; tree < params.endTree; tree++) {
    walkTree(tree, id.x);
  }
  sums[id.x] = total;
}

// Takes the sums back to the bodies' own order.
@compute @workgroup_size(64)
fn deliver(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&results)) {
    return;
  }
  if (DEPTH) {
    results[order[id.x]].w = finished[id.x].x;
  } else {
    results[order[id.x]] = vec4f(G * finished[id.x].xyz, 0.0);
  }
}
