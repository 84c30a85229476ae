/** What a program can be run on, as options for `createEngine`. */
export const TARGETS = {
  cpu: { backend: 'cpu' },
  webgpu: { backend: 'webgpu' },
  webgl2: { backend: 'webgl2' },
  'webgl2-general': { backend: 'webgl2', shortcuts: false },
  'webgl2-lanes': { backend: 'webgl2' },
  'wasm-scalar': { backend: 'wasm' },
  'wasm-simd': { backend: 'wasm' },
  'wasm-threaded': { backend: 'wasm' },
  'wasm-restless': { backend: 'wasm' },
  'wasm-general': { backend: 'wasm', shortcuts: false },
};
