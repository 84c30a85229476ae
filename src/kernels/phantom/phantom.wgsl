// The phantom ball: discs with a glow, whose light adds up and is then looked up in a table of colours.
// Lengths are in pixels, so that a rim through whole pixels falls the same way on every device.

struct Params {
  spotCount: u32,
  radiusSquared: f32,
  inverseRadius: f32,
  glow: f32,
  // The light that the table reaches, and 255 divided by it.
  fullLight: f32,
  levelsPerLight: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> spots: array<vec4f>; // column, row, weight
@group(0) @binding(2) var<storage, read> colors: array<vec4f>; // 256 levels, then one for any brighter light
@group(0) @binding(3) var image: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixel = vec2f(id.xy);
  var light = 0.0;
  for (var index = 0u; index < params.spotCount; index++) {
    let spot = spots[index];
    let offset = pixel - spot.xy;
    let squared = dot(offset, offset);
    let glow = params.glow * max(2.0 - sqrt(squared) * params.inverseRadius, 0.0);
    light += spot.z * select(glow, 1.0, squared < params.radiusSquared);
  }
  let level = select(u32(light * params.levelsPerLight), 256u, light > params.fullLight);
  textureStore(image, id.xy, colors[level]);
}
