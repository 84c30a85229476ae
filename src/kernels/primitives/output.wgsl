// Writes a list of any length four words at a time.

@group(0) @binding(1) var<storage, read_write> output: array<u32>;

fn writeQuad(quad: u32, words: vec4u, count: u32) {
  let at = 4u * quad;
  if (at < count) { output[at] = words.x; }
  if (at + 1u < count) { output[at + 1u] = words.y; }
  if (at + 2u < count) { output[at + 2u] = words.z; }
  if (at + 3u < count) { output[at + 3u] = words.w; }
}
