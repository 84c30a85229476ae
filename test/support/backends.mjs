import { forced } from '../../src/backends/wasm/abilities.js';

/** The backends under test: the browser runner sets them, and Node has the two that need no GPU. */
export const backends = globalThis.testBackends ?? ['wasm', 'cpu'];

/** Repeats a suite for each backend under test, or for those of them that `only` lists. */
export function forEachBackend(defineSuite, only = backends) {
  for (const backend of backends.filter((name) => only.includes(name))) {
    describe(`on ${backend}`, function () {
      defineSuite.call(this, backend);
    });
  }
}

/** The ways in which `wasm` can run here. */
export const WASM_MODES = ['scalar', 'simd', ...(globalThis.crossOriginIsolated === false ? [] : ['threaded'])];

/** Makes the `wasm` engines of the enclosing suite run in one way alone. */
export function useWasmMode(mode) {
  before(() => (forced.mode = mode));
  after(() => delete forced.mode);
}

/** Like `forEachBackend`, with `wasm` once in each of its modes. */
export function forEachMode(defineSuite, only) {
  forEachBackend(function (backend) {
    if (backend !== 'wasm') return defineSuite.call(this, backend);
    for (const mode of WASM_MODES) {
      describe(mode, function () {
        useWasmMode(mode);
        defineSuite.call(this, backend, mode);
      });
    }
  }, only);
}

/** Makes one engine for the enclosing suite, as the `engine` of the object returned, and destroys it afterwards. */
export function useEngine(options) {
  const context = { engine: undefined };
  before(async () => {
    const { createEngine } = await import('../../src/index.js');
    context.engine = await createEngine(options);
  });
  after(() => context.engine?.destroy());
  return context;
}
