// Valid programs with a feature that few kernels have. None of them should cost a download of the whole front end.
import { fragments, inMain, inModule, withHalves } from './programs.mjs';

const COMPUTE_AND_DRAW = `diagnostic(off, derivative_uniformity);
struct Particle { @location(0) position: vec2f, @location(1) velocity: vec2f }
struct Varyings {
  @builtin(position) @invariant position: vec4f,
  @location(0) uv: vec2f,
  @location(1) @interpolate(flat, either) index: u32,
}
override scale = 0.01;
@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(0) var sky: texture_cube<f32>;
@group(0) @binding(1) var linear: sampler;
fn advance(p: Particle) -> vec2f { return p.position + scale * p.velocity; }
fn shade(uv: vec2f) -> vec4f { return textureSample(sky, linear, vec3f(uv, 1)) * fwidth(uv.x); }
@vertex fn place(p: Particle, @builtin(instance_index) index: u32) -> Varyings {
  return Varyings(vec4f(advance(p), 0, 1), p.velocity, index);
}
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  particles[id.x].position = advance(particles[id.x]);
}
@fragment fn paint(v: Varyings, @builtin(front_facing) isFront: bool) -> @location(0) vec4f {
  if !isFront { discard; }
  return shade(v.uv);
}`;

export const uncommonPrograms = {
  statements: fragments(
    inMain,
    `let parts = modf(input[id]); seed = u32(parts.whole + parts.fract);
    let parts = frexp(vec2(input[id])); _ = ldexp(parts.fract, parts.exp + 1);
    const parts = frexp(vec2(1e300, 3)); seed = u32(parts.exp.x) + u32(ldexp(parts.fract.y, 4));
    var parts = modf(input[0]); parts = modf(2.5); let both = array(frexp(1.5), frexp(2f)); seed = u32(both[id].exp);
    seed = u32(input[id] * 0x1p-24f + 0x1.8p1 + 0X.fP+2 + 0xa.);
    var v = vec4u(); v.zyx[id] = v.wx[1]; v.xy = v.yx;
    _ = textureSampleGrad(image, linear, vec2(0.5), vec2(input[0]), vec2(input[1]), vec2(1, 2));
    _ = textureSampleBaseClampToEdge(image, linear, vec2(input[0]));
    @diagnostic(off, derivative_uniformity) if id > 0 @diagnostic(info, a.b) { seed++; }`,
  ),
  halves: fragments(
    withHalves,
    `seed = bitcast<u32>(vec2h(1, -2)) + bitcast<vec2u>(vec4h(1, 2, 3, 4)).y; h = bitcast<vec2h>(0x3c00c000u).y;
    var parts = frexp(h); parts = frexp(1.5); h = ldexp(modf(h).fract, parts.exp) + 0x1p-3h;`,
  ),
  modules: [
    ...fragments(
      inModule,
      `requires readonly_and_readwrite_storage_textures, pointer_composite_access;
      enable f16; diagnostic(off, derivative_uniformity); requires linear_indexing; const one = 1h;
      requires linear_indexing; enable f16, clip_distances; const one = 1h;
      @diagnostic(off, derivative_uniformity) fn helper() {}
      struct Vertex { @location(0) position: vec3f }
      @compute @workgroup_size(2, 3) fn main(@builtin(global_invocation_index) a: u32, @builtin(workgroup_index) b: u32) {}`,
    ),
    { name: 'a module that computes and draws', source: COMPUTE_AND_DRAW },
  ],
};
