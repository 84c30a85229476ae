// The nodes of a forest of complete four-way trees, level after level from the roots. The last level is the bodies, in
// the order of the curve. The four children of a node are a family.
//
// A node's centre is its centre of mass and its mass. Its bounds are the box round those of its bodies that have mass,
// and then their mean squared distance from the centre, as the bits of an f32. Along each axis, one word holds how far
// the box reaches below the centre and above it, as the upper halves of two f32s.
// Bodies have no bounds of their own: they all share one family of zeros, where theirs would begin.

const UPPER_HALF = vec3u(0xffff0000u);

fn reachBelow(bounds: vec4u) -> vec3f {
  return bitcast<vec3f>(bounds.xyz & UPPER_HALF);
}

fn reachAbove(bounds: vec4u) -> vec3f {
  return bitcast<vec3f>(bounds.xyz << vec3u(16u));
}

fn spreadOf(bounds: vec4u) -> f32 {
  return bitcast<f32>(bounds.w);
}

fn packBounds(below: vec3f, above: vec3f, spread: f32) -> vec4u {
  // Cutting off the lower half takes away less than this adds.
  const MARGIN = 1.008;
  let halves = (bitcast<vec3u>(below * MARGIN) & UPPER_HALF) | (bitcast<vec3u>(above * MARGIN) >> vec3u(16u));
  return vec4u(halves, bitcast<u32>(spread));
}
