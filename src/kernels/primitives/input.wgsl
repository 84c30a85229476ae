// Reads a list of any length four words at a time. Such a quad is one texel on WebGL2.

@group(0) @binding(0) var<storage, read> input: array<u32>;
// The same buffer.
@group(1) @binding(0) var<storage, read> quads: array<vec4u>;

fn areWithin(quad: u32, count: u32) -> vec4<bool> {
  return 4u * quad + vec4u(0u, 1u, 2u, 3u) < vec4u(count);
}

// For a quad that may pass the end of the list. The words that do are repeats of the last, for the caller to mask.
fn readRaggedQuad(quad: u32, count: u32) -> vec4u {
  if (quad < (count >> 2u)) {
    return quads[quad];
  }
  let at = min(4u * quad + vec3u(0u, 1u, 2u), vec3u(count - 1u));
  return vec3u(input[at.x], input[at.y], input[at.z]).xyzz;
}

// A stretch of the list for one invocation: whole quads, and then up to three words that end the list.
struct Block {
  firstQuad: u32,
  endQuad: u32,
  end: u32,
}

// The length is a multiple of four.
fn blockOf(index: u32, length: u32, count: u32) -> Block {
  let end = min((index + 1u) * length, count);
  return Block(index * length / 4u, end / 4u, select(0u, end, index * length < count));
}
