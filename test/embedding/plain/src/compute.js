import { createEngine } from 'downlevel';

/** Enough work for a backend to start its threads. */
const COUNT = 1 << 18;
const SOURCE = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    for (var i = 0u; i < 100; i++) { data[id.x] += id.x % 7 + i; }
  }`;

/** Gives, for each backend, whether its result was right, and whether wasm's workers are running. */
export async function compute() {
  const results = {};
  for (const backend of ['webgpu', 'webgl2', 'wasm', 'cpu']) {
    const count = backend === 'wasm' ? COUNT : 64;
    const engine = await createEngine({ backend });
    const data = engine.buffer(new Uint32Array(count));
    const kernel = await engine.kernel(SOURCE);
    kernel.dispatch({ data }, { threads: count });
    results[backend] = (await data.read()).every((value, index) => value === 100 * (index % 7) + 4950);
    if (backend === 'wasm') results.threads = / threads /.test(kernel.explain().passes[0].name);
    engine.destroy();
  }
  return results;
}
