// Counts values into eight bins. Both programs run this file as it is.
struct Range { low: f32, high: f32 }

@group(0) @binding(0) var<uniform> range: Range;
@group(0) @binding(1) var<storage, read> values: array<f32>;
@group(0) @binding(2) var<storage, read_write> bins: array<atomic<u32>, 8>;

var<workgroup> counts: array<atomic<u32>, 8>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  if id.x < arrayLength(&values) {
    let place = (values[id.x] - range.low) / (range.high - range.low);
    atomicAdd(&counts[min(u32(8 * place), 7)], 1);
  }
  workgroupBarrier();
  if local < 8 {
    atomicAdd(&bins[local], atomicLoad(&counts[local]));
  }
}
