import { expect } from 'chai';
import { findUnprovedLoops } from '../../src/ir/passes/unproved-loops.js';
import { compileWgsl } from '../../src/wgsl/index.js';
import { kernelOver } from '../support/small-kernels.mjs';

const FINITE = [
  'for (var k = 0u; k < o[0]; k++) {}',
  'for (var k = i; k < arrayLength(&o); k += 64) {}',
  'for (var k = -1; k <= 1; k++) {}',
  'for (var k = i32(i); k >= 0; k--) {}',
  'for (var k = i; 0 < k; k--) {}',
  'for (var k = i; k > 0; k >>= 1) {}',
  'for (var t = 0.0; t < 1.0; t += 0.125) {}',
  'for (var k = 1u; k < 100; k *= 2) {}',
  'for (var k = 2; k <= 128; k <<= 1) {}',
  'for (var k = 1u; k < arrayLength(&o); k *= 4) {}',
  'for (var k = 1u; k < 0x80000000; k <<= 1) {}',
  'for (var k = 1; k < 0x40000000; k *= 2) {}',
];
const MAYBE_ENDLESS = [
  'for (var k = 0u; k <= o[0]; k++) {}',
  'for (var k = 0u; k < o[0]; k += 2) {}',
  'for (var k = i; k >= 0; k--) {}',
  'for (var k = i; k > 0; k -= 2) {}',
  'for (var k = i; k >= 0; k /= 2) {}',
  'for (var k = 0u; k < 9; k += i) {}',
  'for (var k = 0u; k < 9; k++) { k = o[0]; }',
  'for (var k = 0u; k < 9; k++) { reset(&k); }',
  'for (var t = 0.0; t < 1e9; t += 1) {}',
  'for (var t = -1e9; t < 1; t += 1) {}',
  'var k = 0u; loop { if (o[0] == 0) { continue; } if (k < 9) {} else { break; } continuing { k++; } }',
  'while (o[0] == 0) {}',
  'var t = 0.0; t = -1e9; for (; t < 1; t += 1) {}',
  'for (var k = 0u; k < 100; k *= 2) {}',
  'for (var k = -1; k < 100; k *= 2) {}',
  'for (var k = i; k < 100; k *= 2) {}',
  'for (var k = 1u; k < 100; k *= 1) {}',
  'for (var k = 1u; k < 100; k <<= 0) {}',
  'for (var k = 1u; k > 0; k *= 3) {}',
  'for (var k = 1u; k < o[0]; k *= 2) {}',
  'for (var k = 1u; k <= 0x80000000; k <<= 1) {}',
  'for (var k = 1; k <= 0x40000000; k *= 2) {}',
  'for (var k = 1u; k < arrayLength(&o); k <<= 8) {}',
  'var k = 1u; k = 0; for (; k < 100; k *= 2) {}',
];

describe('findUnprovedLoops', () => {
  const declarations = 'fn reset(p: ptr<function, u32>) { *p = 0; }';
  const count = (body) => findUnprovedLoops(compileWgsl(kernelOver('o', body, { declarations }), {})).size;
  for (const loop of FINITE) it(`proves ${loop}`, () => expect(count(loop)).to.equal(0));
  for (const loop of MAYBE_ENDLESS) it(`does not prove ${loop}`, () => expect(count(loop)).to.equal(1));
});
