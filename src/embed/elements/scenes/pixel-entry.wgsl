// Follows an author's `fn pixel`. Declarations may come in any order, so the author's lines keep their numbers.
// The bindings are numbered clear of any that the author may have declared.
@group(0) @binding(100) var<uniform> time: f32;
@group(0) @binding(101) var<uniform> size: vec2f;
@group(0) @binding(102) var<uniform> pointer: vec2f;
@group(0) @binding(103) var<uniform> pressed: f32;
@group(0) @binding(104) var downlevel_image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn downlevel_main(@builtin(global_invocation_id) id: vec3u) {
  let color: vec4f = pixel(vec2f(id.xy) + 0.5);
  textureStore(downlevel_image, id.xy, color);
}
