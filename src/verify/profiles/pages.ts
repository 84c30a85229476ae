// What a browser or a site withholds from the page.
import type { Patches, Profile } from './patches.js';
import { removeWasmSimd } from './wasm-simd.js';
import { interceptContexts } from './webgl.js';

function removeWebGpu(patches: Patches): void {
  patches.remove(globalThis.navigator && Object.getPrototypeOf(navigator), 'gpu');
  patches.remove(globalThis, ...Object.getOwnPropertyNames(globalThis).filter((name) => /^(GPU|WGSL)/.test(name)));
  for (const owner of [globalThis.HTMLCanvasElement?.prototype, globalThis.OffscreenCanvas?.prototype]) {
    const canvas = owner as { getContext(type: string): unknown } | undefined;
    patches.wrap(canvas, 'getContext', (_, [type], proceed) => (type === 'webgpu' ? null : proceed()));
  }
}

/** Makes a constructor throw what `refusal` gives for its arguments, if anything. */
function refuse(patches: Patches, owner: object, name: string, refusal: (args: unknown[]) => Error | false): void {
  patches.screenArguments(owner, name, (args) => {
    const error = refusal(args);
    if (error) throw error;
    return args;
  });
}

function installStrictPolicy(patches: Patches): void {
  const message = 'Refused by the Content-Security-Policy.';
  refuse(patches, globalThis, 'Function', () => new EvalError(message));
  refuse(patches, globalThis, 'Worker', ([url]) => /^(blob|data):/.test(String(url)) && new DOMException(message));
  refuse(patches, WebAssembly, 'Module', () => new WebAssembly.CompileError(message));
  for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming'] as const) {
    patches.wrap(WebAssembly, name, () => Promise.reject(new WebAssembly.CompileError(message)));
  }
}

export const PAGE_LIMITS: Record<string, Profile> = {
  'no-webgpu': { description: 'There is no `navigator.gpu`, and no `GPUBufferUsage`.', install: removeWebGpu },
  'no-adapter': {
    description: '`requestAdapter` gives null.',
    install: (patches) => patches.wrap(globalThis.GPU?.prototype, 'requestAdapter', async () => null),
  },
  'no-webgl2': {
    description: "`getContext('webgl2')` gives null.",
    install: (patches) => interceptContexts(patches, () => null),
  },
  'no-offscreen-canvas': {
    description: 'There is no `OffscreenCanvas`.',
    install(patches) {
      patches.remove(globalThis, 'OffscreenCanvas');
      patches.remove(globalThis.HTMLCanvasElement?.prototype, 'transferControlToOffscreen');
    },
  },
  'no-offscreen-webgl': {
    description: 'An `OffscreenCanvas` gives no WebGL2 context.',
    install: (patches) => interceptContexts(patches, () => null, [globalThis.OffscreenCanvas?.prototype]),
  },
  'plain-http': {
    description: 'The page is not a secure context: no WebGPU, `SharedArrayBuffer` or `crypto.subtle`.',
    install(patches) {
      removeWebGpu(patches);
      patches.alter(globalThis, 'isSecureContext', () => false);
      patches.remove(globalThis, 'SharedArrayBuffer');
      patches.remove(globalThis.Crypto?.prototype, 'subtle', 'randomUUID');
    },
  },
  'strict-csp': {
    description: '`new Function`, WebAssembly and blob workers are refused.',
    install: installStrictPolicy,
  },
  'no-wasm-simd': { description: 'A WebAssembly module that uses SIMD is invalid.', install: removeWasmSimd },
  'ios-15-library': {
    description: 'Functions that came after Safari 15.0 are missing, such as `at`, `findLast` and `structuredClone`.',
    install(patches) {
      const methods = ['at', 'findLast', 'findLastIndex', 'toSorted', 'toReversed', 'toSpliced', 'with'];
      for (const owner of [Array, String, Object.getPrototypeOf(Uint8Array)])
        patches.remove(owner.prototype, ...methods);
      patches.remove(Object, 'hasOwn', 'groupBy');
      patches.remove(Promise, 'withResolvers');
      patches.remove(AbortSignal, 'timeout', 'any');
      patches.remove(AbortSignal.prototype, 'throwIfAborted', 'reason');
      patches.remove(globalThis, 'structuredClone', 'requestIdleCallback', 'scheduler', 'Float16Array');
      patches.remove(globalThis, 'SharedArrayBuffer', 'Atomics');
    },
  },
};
