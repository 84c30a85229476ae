// This kernel has a fault, so the backends give different answers.
// It should turn a ramp around, but no lane waits for the others to write.
//> threads 64
//> show values bars

@group(0) @binding(0) var<storage, read_write> values: array<u32>;
var<workgroup> copy: array<u32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
  copy[lane] = values[lane];
  // workgroupBarrier(); // Take away the first // to mend it.
  values[lane] = copy[63 - lane];
}
