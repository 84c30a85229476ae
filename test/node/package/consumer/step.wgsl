struct Light { place: vec3f, power: f32 }
struct Params { dt: f32, turn: mat2x2f, lights: array<Light, 2>, corners: array<vec4f, 2> }

override size: u32;
@id(7) override gain = 1.0;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> data: array<f32>;
@group(0) @binding(2) var image: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(3) var photo: texture_2d<f32>;
@group(0) @binding(4) var lens: sampler;
@group(0) @binding(5) var<uniform> level: f32;

@compute @workgroup_size(size)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  data[id.x] += gain * params.dt;
}

@compute @workgroup_size(1)
fn paint() {
  textureStore(image, vec2u(), textureSampleLevel(photo, lens, vec2f(), level));
}
