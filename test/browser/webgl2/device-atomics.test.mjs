import { expect } from 'chai';
import { applyAtomics, findGlsl } from '../../../src/backends/webgl2/atomics/index.js';
import { counting, scanning, sparseSorting } from '../../../src/backends/webgl2/atomics/methods.js';
import { GlBuffer } from '../../../src/backends/webgl2/device/buffer.js';
import { sheetShapeFor } from '../../../src/backends/webgl2/device/sheet.js';
import { HEADER } from '../../../src/backends/webgl2/glsl/header.js';
import { helpersFor } from '../../../src/backends/webgl2/glsl/math.js';
import { fromBits, toBits } from '../../../src/ir/primitives.js';
import { forEachBackend } from '../../support/backends.mjs';
import { expectSame, integers, readWords, sheetOf, useGpu } from './use-gpu.mjs';

const NONE = 0xffffffff;
const OPERATIONS = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Max: (a, b) => Math.max(a, b),
  Min: (a, b) => Math.min(a, b),
  And: (a, b) => a & b,
  Or: (a, b) => a | b,
  Xor: (a, b) => a ^ b,
  Exchange: (_, b) => b,
  CompareExchangeWeak: (a, b, comparand) => (a === comparand ? b : a),
  AddFloat: (a, b) => toBits(fromBits(a, 'f32') + fromBits(b, 'f32'), 'f32'),
};

/** Values that keep an operation's results from settling at once. Small whole floats add exactly in any order. */
function valueFor(operation, next) {
  if (operation === 'AddFloat') return toBits(next(41) - 20, 'f32');
  if (operation === 'CompareExchangeWeak') return [0, 1, NONE][next(3)];
  if (operation === 'And' || operation === 'Or') return next(8) ? (operation === 'And' ? NONE : 0) : next();
  return next();
}

function makeJob(gpu, options) {
  const { operation, count, firstWord, wordCount, groupSize, constantOperand, presence = 0.75 } = options;
  const next = integers(count + wordCount);
  const memory = Uint32Array.from({ length: firstWord + wordCount + 5 }, () => valueFor(operation, next));
  const { width, height } = sheetShapeFor(count + 3, 2048);
  // Texels past the count look like real records.
  const rows = Array.from({ length: width * height }, (_, i) => {
    const groups = groupSize ? Math.ceil(count / groupSize) : 1;
    const [group, words] = [groupSize ? Math.floor(i / groupSize) % groups : 0, wordCount / groups];
    const offset = next(3) ? next(words) : words - 1;
    const address = next(1000) >= 1000 * presence ? NONE : firstWord + group * words + offset;
    return [address, constantOperand ?? valueFor(operation, next), valueFor(operation, next), next()];
  });
  const destination = new GlBuffer(gpu, memory.byteLength);
  destination.requireBits();
  destination.write(new Uint8Array(memory.buffer), 0);
  const records = sheetOf(gpu, width, height, Uint32Array.from(rows.flat()));
  return {
    job: { signed: false, shortcuts: true, ...options, records, destination },
    memory,
    rows: rows.slice(0, count),
  };
}

/** Runs the records one by one, in index order but for compare-exchanges that change nothing, which go first. */
function serially({ operation, signed }, memory, rows) {
  const typed = (x) => (signed ? x | 0 : x);
  const changes = ([address, operand, comparand]) =>
    +(operation !== 'CompareExchangeWeak' || (memory[address] === comparand && operand !== comparand));
  const oldValues = new Uint32Array(rows.length);
  for (const i of [...rows.keys()].sort((a, b) => changes(rows[a]) - changes(rows[b]))) {
    const [address, operand, comparand] = rows[i];
    if (address === NONE) continue;
    oldValues[i] = memory[address];
    memory[address] = OPERATIONS[operation](typed(memory[address]), typed(operand), typed(comparand));
  }
  return oldValues;
}

async function check(gpu, options) {
  const { job, memory, rows } = makeJob(gpu, options);
  const label = JSON.stringify(options);
  const results = applyAtomics(gpu, job);
  gpu.clear(job.records);
  const expected = serially(job, memory, rows);
  const reads = [job.destination.read(0, memory.byteLength), results && readWords(gpu, results.oldValues())];
  results?.release();
  gpu.release(job.records);
  job.destination.destroy();
  const [bytes, oldValues] = await Promise.all(reads);
  expectSame(new Uint32Array(bytes.buffer), memory, `${label} memory`);
  expect(!!results).to.equal(!!job.wantsResults);
  if (results) expectSame(oldValues.subarray(0, job.count), expected, `${label} old values`);
}

const SHAPES = [
  { count: 1, firstWord: 0, wordCount: 1 },
  { count: 37, firstWord: 6, wordCount: 9 },
  { count: 2101, firstWord: 7, wordCount: 1 },
  { count: 1500, firstWord: 3, wordCount: 30 },
  { count: 1023, firstWord: 130, wordCount: 3000 },
  { count: 90, firstWord: 5, wordCount: 20000 },
  { count: 590, firstWord: 2, wordCount: 30, groupSize: 60, groupWords: 3 },
  { count: 512, firstWord: 0, wordCount: 8, groupSize: 64 },
];

forEachBackend(() => {
  describe('atomics on the device', () => {
    const context = useGpu();
    before(() => Promise.all([counting, scanning, sparseSorting].map((part) => part.load())));

    for (const operation of Object.keys(OPERATIONS)) {
      it(`${operation} agrees with a serial run, with idioms and without`, async () => {
        const runs = SHAPES.flatMap((shape, i) =>
          [0, 1, 2].map((mode) => {
            const wantsResults = mode > 0 && operation !== 'AddFloat';
            return { ...shape, operation, wantsResults, shortcuts: mode < 2, signed: (i + mode) % 2 === 0 };
          }),
        );
        await Promise.all(runs.map((options) => check(context.gpu, options)));
      });
    }

    it('counts a histogram, with bins that fill a byte', async () => {
      for (const options of [
        { count: 40000, firstWord: 2, wordCount: 256, operation: 'Add', constantOperand: 1 },
        { count: 999, firstWord: 9, wordCount: 4096, operation: 'Sub', constantOperand: 0x80000001 },
        { count: 999, firstWord: 3, wordCount: 6, operation: 'Add', constantOperand: 3, presence: 1 },
        { count: 20000, firstWord: 3, wordCount: 2, operation: 'Add', constantOperand: 3 },
      ]) {
        await check(context.gpu, options);
      }
    });

    it('takes no records, records that all do nothing, and a constant that wraps', async () => {
      const base = { operation: 'Add', count: 700, firstWord: 1, wordCount: 1, wantsResults: true };
      const variants = [
        { count: 0 },
        { presence: 0 },
        { presence: 0, constantOperand: 1 },
        { presence: 0, shortcuts: false },
      ];
      for (const variant of [...variants, { constantOperand: 0 }, { constantOperand: NONE }]) {
        await check(context.gpu, { ...base, ...variant });
      }
    });

    it('sorts with one attachment', async () => {
      const { abilities } = context.gpu;
      const { maxAttachments } = abilities;
      abilities.maxAttachments = 1;
      await check(context.gpu, { ...SHAPES[4], operation: 'Add', wantsResults: true }).finally(
        () => (abilities.maxAttachments = maxAttachments),
      );
    });

    for (const [count, constantOperand, presence] of [
      [1, 1, 1],
      [1024, 1, 1],
      [3001, 1, 0.5],
      [5000, 3, 0.02],
    ]) {
      it(`finds who saw each value in an append of ${count} by ${constantOperand}`, async () => {
        const { gpu } = context;
        const options = { operation: 'Add', count, firstWord: 2, wordCount: 1, wantsResults: true, constantOperand };
        await check(gpu, { ...options, presence });
        const { job, memory, rows } = makeJob(gpu, { ...options, presence });
        // The counter wraps on the way.
        memory[2] = NONE - 9;
        job.destination.write(new Uint8Array(memory.buffer), 0);
        const { ranks, release } = applyAtomics(gpu, job);
        const code = `${findGlsl('r')}out uvec4 o; void main() { o = uvec4(r_find(uint(gl_FragCoord.x) - 20u)); }`;
        const target = gpu.acquire(4096, 1, 'r32ui');
        gpu.draw({ fragment: HEADER + helpersFor(code) + code, uniforms: ranks('r'), targets: [target] });
        release();
        const expected = new Uint32Array(4096).fill(NONE);
        serially(job, memory, rows).forEach((old, i) => rows[i][0] !== NONE && (expected[(old + 20) >>> 0] = i));
        expectSame(await readWords(gpu, target), expected);
      });
    }

    it('returns every scratch sheet to the pool', async () => {
      const { gpu } = context;
      const round = () => check(gpu, { ...SHAPES[4], operation: 'Add', wantsResults: true });
      await round();
      const created = [];
      gpu.gl.createTexture = () =>
        created[created.push(WebGL2RenderingContext.prototype.createTexture.call(gpu.gl)) - 1];
      await round().finally(() => delete gpu.gl.createTexture);
      expect(created).to.eql([]);
    });
  });
}, ['webgl2']);
