// Throws four 12-sided dice 16,384 times and counts the totals.
// WebGL2 has no atomics, yet it makes the same bell curve.
//> threads 16384
//> fill throws random 0 12
//> show bins bars

@group(0) @binding(0) var<storage> throws: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 45>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let dice = throws[id.x];
  let total = dice.x + dice.y + dice.z + dice.w;

  // Hundreds of invocations may add to one bin, and no count is lost.
  atomicAdd(&bins[total], 1);
}
