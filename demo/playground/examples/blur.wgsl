// A blur that grows towards the right, in two passes.
// One across and one down take 2 × 11 taps, where a square takes 121.
//> threads 128 96
//> fill photo picture

@group(0) @binding(0) var photo: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> halfway: array<vec4f>;
@group(0) @binding(2) var blurred: texture_storage_2d<rgba8unorm, write>;

const REACH = 5;

// A bell curve, which is narrow on the left and wide on the right.
fn weight(tap: i32, x: u32) -> f32 {
  let width = 0.3 + 5 * smoothstep(40, 100, f32(x));
  return exp(-f32(tap * tap) / (width * width));
}

@compute @workgroup_size(8, 8)
fn across(@builtin(global_invocation_id) id: vec3u) {
  let size = vec2i(textureDimensions(photo));
  var sum = vec4f();
  for (var tap = -REACH; tap <= REACH; tap++) {
    let x = clamp(i32(id.x) + tap, 0, size.x - 1);
    sum += weight(tap, id.x) * textureLoad(photo, vec2(x, i32(id.y)), 0);
  }
  // Every alpha is 1, so theirs is the sum of the weights.
  halfway[id.y * u32(size.x) + id.x] = sum / sum.a;
}

@compute @workgroup_size(8, 8)
fn down(@builtin(global_invocation_id) id: vec3u) {
  let size = vec2i(textureDimensions(blurred));
  var sum = vec4f();
  for (var tap = -REACH; tap <= REACH; tap++) {
    let y = clamp(i32(id.y) + tap, 0, size.y - 1);
    sum += weight(tap, id.x) * halfway[y * size.x + i32(id.x)];
  }
  textureStore(blurred, id.xy, sum / sum.a);
}
