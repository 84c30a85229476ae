// A few kernels that between them meet most faults, and a suite that holds a profile to right answers or clear errors.
import { expect } from 'chai';
import { DownlevelError, createEngine } from '../../../src/index.js';
import { imitate } from '../../../src/verify/profiles/index.js';
import { runCase } from '../../cases/run-case.mjs';

const COUNT = 256;
const LONG_LOOP = 70_000;
const numbers = (make, Type = Uint32Array, length = COUNT) => Type.from({ length }, (_, i) => make(i));
const scrambled = (i) => Math.imul(i + 1, 0x9e3779b9) >>> 0;

/** A case whose kernel computes `result` from `given`, both arrays of `type`, and is run twice. */
function kernelCase(
  name,
  { type = 'u32', resultType = type, head = '', body, given = scrambled, expected, tolerance },
) {
  const Type = type === 'f32' ? Float32Array : Uint32Array;
  return {
    name,
    wgsl: `${head}
      @group(0) @binding(0) var<storage> given: array<${type}>;
      @group(0) @binding(1) var<storage, read_write> result: array<${resultType}>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) { ${body} }`,
    resources: () => ({ given: numbers(given, Type), result: new Type(COUNT) }),
    steps: [{ bind: ['given', 'result'], workgroups: COUNT / 64, repeat: 2 }],
    expect: ({ given }) => ({ result: numbers((i) => expected(i, given), Type) }),
    tolerance: { result: tolerance },
  };
}

const KERNELS = [
  kernelCase('floats', {
    type: 'f32',
    body: 'let x = given[id.x]; result[id.x] += x * 3.0 + round(f32(id.x) * 0.5) + f32(x > 0.0);',
    given: (i) => 1_000_001 + i,
    expected: (i, given) => 2 * (given[i] * 3 + (i % 4 === 1 ? (i - 1) / 2 : Math.round(i / 2)) + 1),
  }),
  kernelCase('cos and tanh', {
    type: 'f32',
    body: 'result[id.x] = cos(given[id.x]) + tanh(given[id.x] * 20.0);',
    given: (i) => i / 100,
    expected: (i, given) => Math.cos(given[i]) + Math.tanh(given[i] * 20),
    tolerance: 1e-3,
  }),
  kernelCase('a struct and a switch', {
    head: 'struct Pair { a: u32, b: i32 }',
    body: `var pair = Pair(given[id.x], -7);
      switch (id.x % 3u) { case 1u: { pair.a += 70000u + u32(pair.b < 0); } default: { pair.a += u32(pair.b % 3); } }
      result[id.x] += pair.a;`,
    expected: (i, given) => 2 * (given[i] + (i % 3 === 1 ? 70_001 : -1)),
  }),
  kernelCase('a long loop', {
    body: `var x = given[id.x];
      for (var i = 0u; i < ${LONG_LOOP}u; i++) { x = (x ^ (x >> 7u)) * 69069u + i; }
      result[id.x] += x;`,
    expected(index, given) {
      let x = given[index];
      for (let i = 0; i < LONG_LOOP; i++) x = (Math.imul(x ^ (x >>> 7), 69069) + i) | 0;
      return 2 * x;
    },
  }),
  kernelCase('a scatter', {
    body: 'result[given[id.x]] = id.x + 1u;',
    given: (i) => (i * 77) % COUNT,
    expected: (i, given) => given.indexOf(i) + 1,
  }),
  kernelCase('a histogram', {
    resultType: 'atomic<u32>',
    body: 'atomicAdd(&result[given[id.x] >> 26u], id.x);',
    expected: (bin, given) => 2 * given.reduce((sum, value, i) => sum + (value >>> 26 === bin ? i : 0), 0),
  }),
  kernelCase('workgroup memory sized by an override', {
    head: 'override size = 64u; var<workgroup> tile: array<u32, size>;',
    body: `tile[local] = given[id.x];
      workgroupBarrier();
      for (var i = 0u; i < 3u; i++) { var sum: u32; sum += tile[63u - local]; result[id.x] += sum; }`,
    expected: (i, given) => 6 * given[i ^ 63],
  }),
];

/** Imitates the profiles throughout the enclosing suite. Call it before `useEngine`. */
export function useProfiles(names) {
  let undo;
  before(() => void (undo = imitate(names)));
  after(() => undo());
}

/** Gives each kernel's wrong values, and each error with the name of what it befell. */
async function runKernels(profiles, backend) {
  const undo = imitate(profiles);
  const outcome = { wrong: [], errors: [] };
  const note = (name) => (error) => {
    if (!(error instanceof DownlevelError)) throw error;
    outcome.errors.push(`${name}: ${error.code}: ${error.message}`);
    return [];
  };
  let engine;
  try {
    await createEngine({ backend }).then((made) => (engine = made), note('createEngine'));
    engine?.on('error', () => {});
    for (const testCase of engine ? KERNELS : []) {
      const running = runCase(engine, testCase).catch(note(testCase.name));
      // Some profiles lose the device when the page goes to the background.
      if (testCase === KERNELS[2]) setTimeout(() => document.dispatchEvent(new Event('visibilitychange')));
      outcome.wrong.push(...(await running).map((difference) => `${testCase.name}: ${difference}`));
    }
    return outcome;
  } finally {
    engine?.destroy();
    undo();
  }
}

export function itSurvives(profile, backend) {
  it(`${profile}, forced: right answers or clear errors`, async () => {
    const { wrong } = await runKernels(profile, backend);
    expect(wrong, wrong.join('; ')).to.have.lengthOf(0);
  });

  // 'auto' would prefer wasm to a software GPU, and so never meet its faults.
  it(`${profile}, with later backends: right answers`, async () => {
    const { wrong, errors } = await runKernels(profile, [backend, 'wasm', 'cpu']);
    expect([...wrong, ...errors], [...wrong, ...errors].join('; ')).to.have.lengthOf(0);
  });
}
