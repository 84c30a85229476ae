import { createEngine } from '../../../src/index.js';
import { kernelOver, runOnce } from '../../support/small-kernels.mjs';

/** Replaces a method until `work` settles. `replacement` gets the bound original and the arguments. */
export async function patched(prototype, name, replacement, work) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    return replacement(original.bind(this), ...args);
  };
  try {
    return await work();
  } finally {
    prototype[name] = original;
  }
}

/** The arguments of each call of a method during `work`. */
export async function callsOf(prototype, name, work) {
  const calls = [];
  await patched(prototype, name, (original, ...args) => (calls.push(args), original(...args)), work);
  return calls;
}

/** Gives `work` an engine of its own, and its GPUDevice, which `adjust` may ask to be a lesser one. */
export async function withEngine(work, adjust = (descriptor) => descriptor) {
  let device;
  const request = async (original, descriptor) => (device = await original(adjust(descriptor)));
  const engine = await patched(GPUAdapter.prototype, 'requestDevice', request, () =>
    createEngine({ backend: 'webgpu' }),
  );
  try {
    return await work(engine, device);
  } finally {
    engine.destroy();
  }
}

/** Whether the driver cuts a loop of 70,000 rounds short, as Mesa's does. */
export function capsLoops() {
  const wgsl = kernelOver('o', 'let n = o[0]; for (var k = 0u; k < n; k++) { o[0] = o[0] * 3 + k; }');
  return withEngine(async (engine) => {
    engine.on('error', () => {});
    const error = await runOnce(engine, wgsl, { o: Uint32Array.of(70_000) }, { threads: 1 }).catch((reason) => reason);
    return /65,535/.test(error.message);
  });
}

export const leastDevice = () => ({});

/** The error with which a promise rejects. */
export function rejection(promise) {
  return promise.then(
    () => Promise.reject(new Error('expected a rejection')),
    (error) => error,
  );
}
