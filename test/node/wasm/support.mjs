import { useEngine, useWasmMode, WASM_MODES } from '../../support/backends.mjs';

/** Repeats a suite for each way that `wasm` can run, with an engine as the `engine` of its argument. */
export function forEachWasmMode(defineSuite, modes = WASM_MODES) {
  for (const mode of modes) {
    describe(mode, () => {
      useWasmMode(mode);
      defineSuite(useEngine({ backend: 'wasm' }), mode);
    });
  }
}

/** Runs a kernel over buffers made from `arrays`, and gives what `out` then holds. Other values are uniforms. */
export async function run(engine, wgsl, arrays, size, options) {
  const kernel = await engine.kernel(wgsl, options);
  const bindings = Object.fromEntries(
    Object.entries(arrays).map(([name, value]) => [name, ArrayBuffer.isView(value) ? engine.buffer(value) : value]),
  );
  kernel.dispatch(bindings, size);
  const [out] = await Promise.all([bindings.out.read(), engine.finish()]);
  return [...out];
}

/** A kernel with `source` to read, `out` to write and a uniform `n`, all of u32s. */
export const kernelOf = (workgroupSize, body, declarations = '') => `
  @group(0) @binding(0) var<storage, read> source: array<u32>;
  @group(0) @binding(1) var<storage, read_write> out: array<u32>;
  @group(0) @binding(2) var<uniform> n: u32;
  ${declarations}
  @compute @workgroup_size(${workgroupSize})
  fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) { ${body} }`;
