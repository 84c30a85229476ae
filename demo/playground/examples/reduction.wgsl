// Finds π as the area under 4 / (1 + x²), by adding up 4,096 strips.
//> run strips 4096
//> run total 64

struct Result { pi: f32, parts: array<f32, 64> }

@group(0) @binding(0) var<storage, read_write> result: Result;
var<workgroup> sums: array<f32, 64>;

// Adds up a workgroup's 64 values, in six rounds that each halve them.
fn reduce(lane: u32, value: f32) -> f32 {
  sums[lane] = value;
  for (var half = 32u; half > 0; half /= 2) {
    workgroupBarrier(); // Delete this line, and the race is found.
    if lane < half { sums[lane] += sums[lane + half]; }
  }
  return workgroupUniformLoad(&sums[0]);
}

// Each workgroup leaves one part of the area,
@compute @workgroup_size(64)
fn strips(@builtin(global_invocation_id) id: vec3u,
          @builtin(local_invocation_index) lane: u32) {
  let x = (f32(id.x) + 0.5) / 4096;
  let sum = reduce(lane, 4 / (1 + x * x) / 4096);
  if lane == 0 { result.parts[id.x / 64] = sum; }
}

// and one more workgroup adds up the parts.
@compute @workgroup_size(64)
fn total(@builtin(local_invocation_index) lane: u32) {
  let sum = reduce(lane, result.parts[lane]);
  if lane == 0 { result.pi = sum; }
}
