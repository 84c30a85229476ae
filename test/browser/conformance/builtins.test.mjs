import { expect } from 'chai';
import { BIT_BUILTINS } from '../../../src/ir/bit-signatures.js';
import { BUILTINS, FLOAT_PART_BUILTINS } from '../../../src/ir/signatures.js';
import { random } from '../../cases/data.mjs';
import { forEachMode, useEngine } from '../../support/backends.mjs';
import { requestBareDevice, runBare } from '../../support/generator/bare-webgpu.mjs';
import { runOnEngine } from '../../support/generator/compare.mjs';
import { BUILTIN_GROUPS } from './builtin-table.mjs';

const INVOCATIONS = 192;
const ARRAYS = { f: Float32Array, i: Int32Array, u: Uint32Array };

/** Four vec4s for each invocation. The first half of them pair up the edge values, and the rest are random. */
function operandsOf({ kinds, inputs }, seed) {
  const next = random(seed);
  const words = new Uint32Array(INVOCATIONS * 16);
  inputs.forEach(({ edges, draw }, operand) => {
    const values = new ARRAYS[kinds[operand]](words.buffer);
    const period = inputs.slice(0, operand % 2).reduce((product, domain) => product * domain.edges.length, 1);
    for (let n = 0; n < INVOCATIONS * 4; n++) {
      const [invocation, component] = [n % INVOCATIONS, Math.floor(n / INVOCATIONS)];
      const edge = edges[(Math.floor(invocation / period) + (operand > 1 ? invocation >> 2 : 0)) % edges.length];
      values[invocation * 16 + operand * 4 + component] = component % 3 === 0 && invocation < 160 ? edge : draw(next);
    }
  });
  return words;
}

/** One kernel that works out every entry of a group. Entry k takes up invocations k * INVOCATIONS onwards. */
function programOf(entries) {
  const clauses = entries.map(({ wgsl, kinds }, k) => {
    const operands = [...kinds].map((kind, i) => `let ${'abcd'[i]} = bitcast<vec4${kind}>(operands[id.x][${i}]);`);
    return `case ${k}u: { ${operands.join(' ')} result = bitcast<vec4u>(${wgsl}); }`;
  });
  const wgsl = `
    @group(0) @binding(0) var<storage, read> operands: array<array<vec4u, 4>>;
    @group(0) @binding(1) var<storage, read_write> results: array<vec4u>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      var result = vec4u();
      switch id.x / ${INVOCATIONS}u {
        ${clauses.join('\n')}
        default: {}
      }
      results[id.x] = result;
    }`;
  const operands = Uint32Array.from(entries.flatMap((entry, k) => [...operandsOf(entry, k + 1)]));
  const buffers = [
    { name: 'operands', binding: 0, access: 'read', data: operands },
    { name: 'results', binding: 1, access: 'read_write', data: new Uint32Array(operands.length / 4) },
  ];
  return { wgsl, buffers, workgroups: [(entries.length * INVOCATIONS) / 64] };
}

/** The first wrong result of each entry. The browser's own may err as far the other way. */
function differences(entries, operands, actual, expected) {
  return entries.flatMap(({ wgsl, kinds, result, error = () => 0 }, k) => {
    const [got, wanted] = [actual, expected].map(
      ({ buffer }) => new ARRAYS[result](buffer, k * INVOCATIONS * 16, INVOCATIONS * 4),
    );
    const at = wanted.findIndex((value, i) => !(Math.abs(got[i] - value) <= 2 * error(value)));
    if (at < 0) return [];
    const start = (k * INVOCATIONS + (at >> 2)) * 64;
    const inputs = [...kinds].map(
      (kind, i) => `${'abcd'[i]} = (${new ARRAYS[kind](operands.buffer, start + i * 16, 4)})`,
    );
    return `${wgsl} with ${inputs.join(', ')}: component ${at % 4} is ${got[at]}, expected ${wanted[at]}`;
  });
}

describe('built-ins', () => {
  const answers = new Map();
  let device;
  before(async () => (device = await requestBareDevice()));
  after(() => device?.destroy());

  it('are all in the table', () => {
    const text = Object.values(BUILTIN_GROUPS)
      .flatMap((entries) => entries.map(({ wgsl }) => wgsl))
      .join(' ');
    const spelling = (name) => (name === 'negate' ? '-(' : /^\w/.test(name) ? `${name}(` : name);
    expect(
      [...Object.keys({ ...BUILTINS, ...BIT_BUILTINS }), ...FLOAT_PART_BUILTINS].filter(
        (name) => !text.includes(spelling(name)),
      ),
    ).to.deep.equal([]);
  });

  function describeGroups(options) {
    const context = useEngine(options);
    for (const [name, entries] of Object.entries(BUILTIN_GROUPS)) {
      it(`agree with the browser's WebGPU on ${name}`, async () => {
        const program = programOf(entries);
        if (!answers.has(name)) answers.set(name, await runBare(device, program));
        const [actual] = await runOnEngine(context.engine, program);
        const found = differences(entries, program.buffers[0].data, actual, answers.get(name)[0]);
        expect(found, found.join('\n')).to.have.lengthOf(0);
      });
    }
  }

  // In test mode, so that a false alarm on any built-in fails too.
  forEachMode((backend) => describeGroups({ backend, verify: backend !== 'cpu' }));
});
