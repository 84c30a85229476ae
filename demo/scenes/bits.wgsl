@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
// Who made each pixel: the workgroup, local and global ids, each as x + 65536 y, and the local index.
@group(0) @binding(1) var makers: texture_storage_2d<rgba32uint, write>;

fn packed(id: vec3u) -> u32 {
  return id.x | (id.y << 16u);
}

@compute @workgroup_size(8, 8)
fn main(
  @builtin(global_invocation_id) global: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) local: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  let color = vec3f(f32(global.x & global.y), f32(global.x & 15u) / 15.0, f32(global.y & 15u) / 15.0);
  textureStore(image, global.xy, vec4f(color, 1.0));
  textureStore(makers, global.xy, vec4u(packed(group), packed(local), packed(global), index));
}
