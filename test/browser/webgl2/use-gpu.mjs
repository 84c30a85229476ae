import { expect } from 'chai';
import { createGpu } from '../../../src/backends/webgl2/device/context.js';
import { bitLibrary, library, sampling, views } from '../../../src/backends/webgl2/parts.js';

/** Gives the enclosing suite a `Gpu`, as `context.gpu`, and fails any test that leaves a WebGL error behind. */
export function useGpu() {
  const context = {};
  before(() => Promise.all([views, sampling, library, bitLibrary].map((part) => part.load())));
  before(() => void (context.gpu = createGpu()));
  afterEach(() => expect(context.gpu.gl.getError(), 'WebGL error').to.equal(0));
  after(() => context.gpu.destroy());
  return context;
}

/** A seeded source of whole numbers below a bound. */
export function integers(seed) {
  let state = seed;
  return (bound = 2 ** 32) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) % bound;
  };
}

export function sheetOf(gpu, width, height, words, format = 'rgba32ui') {
  const sheet = gpu.acquire(width, height, format);
  gpu.upload(sheet, { x: 0, y: 0, width, height }, words);
  return sheet;
}

export async function readWords(gpu, sheet) {
  return new Uint32Array((await gpu.read(sheet)).buffer);
}

/** Names the first difference, where a deep comparison would print both arrays whole. */
export function expectSame(actual, expected, label = 'values') {
  expect(actual.length, `${label}: length`).to.equal(expected.length);
  const index = actual.findIndex((value, i) => value !== expected[i]);
  expect(actual[index], `${label}[${index}]`).to.equal(expected[index]);
}
