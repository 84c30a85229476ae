import { expect } from 'chai';
import { operationsWithShortLoops } from '../../../src/backends/webgpu/loop-costs.js';
import { compileWgsl } from '../../../src/wgsl/index.js';

const operationsOf = (body) =>
  operationsWithShortLoops(
    compileWgsl(`
      @group(0) @binding(0) var<storage, read_write> data: array<u32>;
      @group(0) @binding(1) var<uniform> n: u32;
      fn thrice() { for (var j = 0; j < 3; j++) { data[0] += 1; } }
      @compute @workgroup_size(1) fn main() { ${body} }`),
  );

describe('the loops that WebGPU need not supervise', () => {
  // Each round loads, adds and stores.
  for (const [loop, rounds] of [
    ['for (var i = -2; i <= 2; i++) { data[0] += 1; }', 5],
    ['for (var i = 40u; i > 8; i -= 4) { data[0] += 1; }', 8],
    ['for (var i = 32u; i > 0; i /= 2) { data[0] += 1; }', 6],
    ['for (var i = 1u; i < 100; i *= 2) { data[0] += 1; }', 7],
    ['for (var i = n; i < 256; i += 64) { data[0] += 1; }', 4],
    ['for (var i = 0u; i < min(n, 12); i++) { data[0] += 1; }', 12],
    ['for (var i = 0u; i < n % 9; i++) { data[0] += 1; }', 8],
    ['for (var i = 0u; i < (n & 15); i++) { data[0] += 1; }', 15],
    ['for (var i = 0.0; i < 1; i += 0.125) { data[0] += 1; }', 8],
    ['for (var i = 0; i < 7; i++) { thrice(); }', 21],
  ]) {
    it(`include ${loop}`, () => expect(operationsOf(loop)).to.be.within(3 * rounds, 40 * rounds));
  }

  for (const loop of [
    'for (var i = 0u; i < max(n, 12); i++) { data[0] += 1; }',
    'for (var i = 0u; i < min(n, 100000); i++) { data[0] += 1; }',
    'for (var i = 0; i < (i32(n) & -8); i++) { data[0] += 1; }',
    'for (var i = 100000u; i > min(n, 99999); i--) { data[0] += 1; }',
    'for (var i = 0u; i < n; i++) { data[0] += 1; }',
    'for (var i = i32(n); i < 4; i++) { data[0] += 1; }',
    'for (var i = 0; i < 5000; i++) { data[0] += 1; }',
    'for (var i = 0; i < 200; i++) { thrice(); }',
    'for (var i = 0; i < 4; i--) { data[0] += 1; }',
    'for (var i = 0u; i < 4; i++) { data[i] += 1; }',
    'thrice(); while data[0] < 4 { }',
    'var i = 3; i = -2000000000; for (; i < 4; i++) { data[0] += 1; }',
  ]) {
    it(`exclude ${loop}`, () => expect(operationsOf(loop)).to.equal(undefined));
  }
});
