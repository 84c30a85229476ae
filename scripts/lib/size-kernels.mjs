// The programs whose downloads `npm run size` measures. Each runs in a page, by itself, and says whether its answer was
// right. A function is sent to the page as text, so it can use nothing from outside itself.

async function plain(engine) {
  const kernel = await engine.kernel(`
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(3)
    fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`);
  const data = engine.buffer(Uint32Array.of(1, 2, 3));
  kernel.dispatch({ data }, { workgroups: 1 });
  return String(await data.read()) === '2,3,4';
}

async function barriersAndAtomics(engine) {
  const kernel = await engine.kernel(`
    @group(0) @binding(0) var<storage> values: array<u32>;
    @group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
    var<workgroup> sums: array<u32, 64>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
      sums[local] = values[id.x];
      for (var step = 32u; step > 0; step /= 2) {
        workgroupBarrier();
        if (local < step) { sums[local] += sums[local + step]; }
      }
      if (local == 0) { atomicAdd(&total, sums[0]); }
    }`);
  const count = 4096;
  const [values, total] = [Uint32Array.from({ length: count }, (_, i) => i), Uint32Array.of(0)].map((data) =>
    engine.buffer(data),
  );
  kernel.dispatch({ values, total }, { threads: count });
  return (await total.read())[0] === (count * (count - 1)) / 2;
}

async function pixels(engine) {
  const kernel = await engine.kernel(`
    @group(0) @binding(0) var<uniform> time: f32;
    @group(0) @binding(1) var picture: texture_2d<f32>;
    @group(0) @binding(2) var blend: sampler;
    @group(0) @binding(3) var image: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(8, 8)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let at = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(image));
      let ripple = 0.02 * sin(40 * length(at - 0.5) - time);
      let color = textureSampleLevel(picture, blend, at + ripple, 0);
      textureStore(image, id.xy, vec4f(1 - color.rgb, 1));
    }`);
  const picture = engine.texture({ width: 1, height: 1, format: 'rgba8unorm', data: Uint8Array.of(255, 0, 51, 255) });
  const image = engine.texture({ width: 256, height: 256, format: 'rgba8unorm' });
  const blend = engine.sampler({ magFilter: 'linear' });
  kernel.dispatch({ time: 1, picture, blend, image }, { threads: [256, 256] });
  return String((await image.read()).slice(-4)) === '0,255,204,255';
}

async function nBody(engine) {
  const kernel = await engine.kernel(`
    struct Params { dt: f32, softening: f32 }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<storage> bodies: array<vec4f>;
    @group(0) @binding(2) var<storage, read_write> velocities: array<vec4f>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      var pull = vec3f();
      for (var i = 0u; i < arrayLength(&bodies); i++) {
        let apart = bodies[i].xyz - bodies[id.x].xyz;
        let inverse = inverseSqrt(dot(apart, apart) + params.softening * params.softening);
        pull += apart * bodies[i].w * inverse * inverse * inverse;
      }
      velocities[id.x] += vec4f(pull * params.dt, 0);
    }`);
  // Half of the bodies are at x = 0, and half at x = 3. With this softening, the two heaps are 5 apart.
  const count = 2048;
  const bodies = engine.buffer(Float32Array.from({ length: 4 * count }, (_, i) => [0, 0, 0, 1, 3, 0, 0, 1][i % 8]));
  const velocities = engine.buffer(new Float32Array(4 * count));
  kernel.dispatch({ params: { dt: 1, softening: 4 }, bodies, velocities }, { threads: count });
  return Math.abs((await velocities.read())[0] - ((count / 2) * 3) / 5 ** 3) < 0.01;
}

export const KERNELS = { plain, 'barriers and atomics': barriersAndAtomics, pixels, 'N-body': nBody };

async function manyFeatures(engine) {
  const kernel = await engine.kernel(`enable f16;
    override gain = 2.0;
    @group(0) @binding(0) var picture: texture_2d<f32>;
    @group(0) @binding(1) var nearest: sampler;
    @group(0) @binding(2) var<storage, read_write> bins: array<atomic<u32>>;
    @group(0) @binding(3) var<storage, read_write> out: array<f16>;
    var<workgroup> tile: array<f32, 64>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
      var level = textureSampleLevel(picture, nearest, mat2x2f(1, 0, 0, 1) * vec2f(id.xy), 0).x * gain;
      while level < 9 { level = level * 2 + 1; }
      tile[local] += smoothstep(0, 10, level);
      workgroupBarrier();
      out[atomicAdd(&bins[countOneBits(id.x)], 1u)] = f16(tile[63 - local]);
    }`);
  const picture = engine.texture({ width: 2, height: 2, format: 'rgba8unorm' });
  const out = engine.buffer(new Uint16Array(4096));
  kernel.dispatch({ picture, nearest: engine.sampler(), bins: engine.buffer(256), out }, { workgroups: 64 });
  // The fullest bin is that of the 924 ids with six bits set, and 0x3c00 is one.
  return (await out.read()).every((bits, i) => bits === (i < 924 ? 0x3c00 : 0));
}

/** Needs nearly every part of the compiler and of each GPU backend. Its `out` is that of `manyFeatures`. */
async function everyFeature(engine) {
  const kernel = await engine.kernel(`enable f16;
    diagnostic(off, derivative_uniformity);
    override gain = 2.0;
    struct Params { @align(16) turn: mat2x2f, weights: array<vec4f, 4>, rounds: u32 }
    @group(0) @binding(0) var picture: texture_2d<f32>;
    @group(0) @binding(1) var nearest: sampler;
    @group(0) @binding(2) var<storage, read_write> bins: array<atomic<u32>>;
    @group(0) @binding(3) var<storage, read_write> out: array<f16>;
    @group(0) @binding(4) var<uniform> params: Params;
    @group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;
    @group(0) @binding(6) var<storage, read_write> next: atomic<u32>;
    @group(0) @binding(7) var<storage, read_write> list: array<u32>;
    @group(1) @binding(0) var image: texture_storage_2d<rgba16float, write>;
    var<workgroup> tile: array<f32, 64>;
    var<workgroup> rounds: u32;
    const axis = normalize(vec2(3.0, 4.0));
    fn raise(level: ptr<function, f32>) { while *level < 9 { *level = *level * 2 + 1; } }
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
      let at = params.turn * vec2f(id.xy) + axis;
      var level = textureSampleLevel(picture, nearest, at, 0).x * gain + textureGather(0, picture, nearest, at).x;
      level += textureSampleBaseClampToEdge(picture, nearest, at).x;
      raise(&level);
      var recent: array<f32, 40>;
      recent[local % 40] = modf(level).fract + params.weights[local % 4].x;
      switch local % 3 { case 0: { level += unpack4x8unorm(id.x).x; } default: { level += atan2(level, 2); } }
      tile[local] += smoothstep(0, 10, level);
      if local == 0 { rounds = params.rounds; }
      let last = workgroupUniformLoad(&rounds);
      for (var i = 0u; i < last; i++) { workgroupBarrier(); }
      atomicAdd(&counts[i32(id.x) / i32(last) % 16], 1u);
      list[atomicAdd(&next, 1u)] = id.x;
      textureStore(image, vec2(local, id.x / 64), vec4f(level + recent[id.x % 40]));
      out[atomicAdd(&bins[countOneBits(id.x)], 1u)] = f16(tile[63 - local]);
    }`);
  const picture = engine.texture({ width: 2, height: 2, format: 'rgba8unorm' });
  const image = engine.texture({ width: 64, height: 64, format: 'rgba16float' });
  const out = engine.buffer(new Uint16Array(4096));
  const params = { turn: [1, 0, 0, 1], weights: Array(4).fill([0, 0, 0, 0]), rounds: 2 };
  const [bins, counts, next, list] = [256, 64, 4, 16384].map((size) => engine.buffer(size));
  kernel.dispatch(
    { picture, nearest: engine.sampler(), bins, out, params, counts, next, list, image },
    { workgroups: 64 },
  );
  return (await out.read()).every((bits, i) => bits === (i < 924 ? 0x3c00 : 0));
}

/** These have more features at once than the budgets leave room for. They show how far past them a kernel can go. */
export const CROWDED = { 'many features': manyFeatures, 'nearly every feature': everyFeature };
