import { expect } from 'chai';
import { walkProgram } from '../../../src/ir/nodes.js';
import { findSafeIndices } from '../../../src/ir/passes/safe-indices.js';
import { compileWgsl } from '../../../src/wgsl/index.js';

/** Whether the one access to `tile` or `data` in a body is proved to be in range. */
function isProved(body) {
  const program = compileWgsl(`
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @group(0) @binding(1) var<storage, read_write> other: array<u32>;
    @group(0) @binding(2) var<uniform> n: u32;
    var<workgroup> tile: array<u32, 64>;
    fn grow(p: ptr<function, u32>) { *p += 100; }
    @compute @workgroup_size(16, 4)
    fn main(
      @builtin(global_invocation_id) id: vec3u,
      @builtin(local_invocation_id) at: vec3u,
      @builtin(local_invocation_index) index: u32,
    ) { ${body} }`);
  const accesses = [];
  walkProgram(
    program,
    (node) => node.op === 'access' && /^(tile|data)$/.test(node.args[0].name) && accesses.push(node),
  );
  expect(accesses).to.have.length(1);
  return findSafeIndices(program).has(accesses[0]);
}

const IN_RANGE = [
  'tile[index] = 1;',
  'tile[at.y * 16 + at.x] = 1;',
  'tile[id.x % 64] = 1;',
  'tile[i32(n) & 63] = 1;',
  'tile[n >> 26] = 1;',
  'tile[clamp(i32(n), 0, 63)] = 1;',
  'for (var k = 0u; k < 64; k++) { tile[k] = 1; }',
  'let last = min(n, 64); for (var k = 0u; k < last; k++) { tile[k] = 1; }',
  'if index < 32 { tile[index + 32] = 1; }',
  'if id.x >= arrayLength(&data) { return; } data[id.x] = 1;',
  'let count = arrayLength(&data); for (var j = 0u; j < count; j++) { data[j] = 1; }',
  'data[0] = 1;',
  'if id.x >= 8 || id.y >= 8 { return; } tile[id.y * 8 + id.x] = 1;',
  'if n > 1 && id.x < arrayLength(&data) && n < 9 { data[id.x] = 1; }',
  'if id.x < min(n, arrayLength(&data)) { data[id.x / 2] = 1; }',
  'data[min(n, arrayLength(&data) - 1)] = 1;',
  'data[n % arrayLength(&data)] = 1;',
];

const MAY_BE_OUT_OF_RANGE = [
  'tile[index + 1] = 1;',
  'tile[index - 1] = 1;',
  'tile[at.x * 5] = 1;',
  'tile[i32(n) % 64] = 1;',
  'tile[min(i32(n), 63)] = 1;',
  'tile[i32(n) >> 26] = 1;',
  'tile[clamp(i32(n), -1, 63)] = 1;',
  'tile[(index * 2) / (n & 3)] = 1;',
  'let by = 32u; tile[n >> by] = 1;',
  'if i32(n) < 64 { tile[i32(n)] = 1; }',
  'if n < 64 { } tile[n] = 1;',
  'let i = n; if i < 64 { } else { tile[i] = 1; }',
  'let i = n; if i < 64 { return; } tile[i] = 1;',
  'for (var k = 0u; k <= 64; k++) { tile[k] = 1; }',
  'for (var k = 0u; k < 64; k++) { k += n; tile[k] = 1; }',
  'for (var k = 0u; k < 64; k++) { grow(&k); tile[k] = 1; }',
  'var k = 0u; loop { tile[k] = 1; k++; if k > n { break; } }',
  'var k = n; if k < 64 { if n > 1 { k = 99; } tile[k] = 1; }',
  'var k = 99u; if n > 1 { k = 0; } tile[k] = 1;',
  'let i = n; loop { if i >= 64 { continue; } continuing { tile[i] = 1; break if true; } }',
  'let i = n; switch i { default { if i >= 64 { break; } } } tile[i] = 1;',
  'if id.x < arrayLength(&other) { data[id.x] = 1; }',
  'if id.y < arrayLength(&data) { data[id.x] = 1; }',
  'if id.x <= arrayLength(&data) { data[id.x] = 1; }',
  'data[1] = 1;',
  'if id.x >= 64 && id.y >= 64 { return; } tile[id.x] = 1;',
  'if id.x < 64 || id.y < 64 { tile[id.x] = 1; }',
  'let small = id.x < 64; var v = small; if small { } else { v = true; } if v { tile[id.x] = 1; }',
  'if id.x < max(n, arrayLength(&data)) { data[id.x] = 1; }',
  'data[min(n, arrayLength(&data))] = 1;',
  'data[arrayLength(&data) - 2] = 1;',
  'data[n % arrayLength(&other)] = 1;',
];

describe('range reasoning', () => {
  for (const body of IN_RANGE) it(`drops the check in ${body}`, () => expect(isProved(body)).to.equal(true));
  for (const body of MAY_BE_OUT_OF_RANGE)
    it(`keeps the check in ${body}`, () => expect(isProved(body)).to.equal(false));
});
