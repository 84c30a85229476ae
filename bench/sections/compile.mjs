import { createEngine } from 'downlevel';
import { range } from '../../test/cases/data.mjs';
import { ratioCells } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const TARGET = 15;
const LINES = 200;

// Step i of a hash, in both languages.
const stepWgsl = (x, i) => `(${x} ^ (${x} >> ${1 + (i % 15)}u)) * ${2 * i + 3}u + 1u`;
const step = (x, i) => (Math.imul(x ^ (x >>> (1 + (i % 15))), 2 * i + 3) + 1) >>> 0;

/** Each spreads the steps over a source in its own way, as `functions` and a `body` that updates `x`. */
const SHAPES = {
  'one long function': (steps) => ({ functions: [], body: steps.map((i) => `x = ${stepWgsl('x', i)};`) }),
  'many functions': (steps) => ({
    functions: steps.map((i) => `fn step${i}(x: u32) -> u32 { return ${stepWgsl('x', i)}; }`),
    body: steps.map((i) => `x = step${i}(x);`),
  }),
};

function entrant(engine, shape, lineCount) {
  const { functions, body } = shape(range(lineCount));
  const text = `${functions.join('\n')}
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(1)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      var x = data[id.x] + salt;
      ${body.join('\n')}
      data[id.x] = x;
    }`;
  // A new constant each time gets past the engine's cache and the browser's.
  let salt = 0;
  return {
    run: () => engine.kernel(`const salt = ${++salt}u;\n${text}`),
    async check(kernel) {
      const data = engine.buffer(Uint32Array.of(7));
      kernel.dispatch({ data }, { threads: 1 });
      const [actual] = await data.read();
      const expected = range(lineCount).reduce(step, 7 + salt);
      if (actual !== expected) throw new Error(`${lineCount} steps gave ${actual}, expected ${expected}`);
    },
  };
}

async function measure(backend, shape) {
  const engine = await createEngine({ backend });
  try {
    const [large, small] = await race([10 * LINES, LINES].map((lineCount) => entrant(engine, shape, lineCount)));
    return ratioCells(large, small, TARGET);
  } finally {
    engine.destroy();
  }
}

export default {
  title: 'Compile time',
  caption: "The time for `engine.kernel` to settle, which includes whatever the browser's compiler does by then.",
  columns: ['source', 'backend', '2,000 statements', '200 statements', 'ratio', 'target'],
  rows: ({ backends }) =>
    backends.flatMap((backend) =>
      Object.entries(SHAPES).map(([name, shape]) => ({
        labels: [name, backend],
        measure: () => measure(backend, shape),
      })),
    ),
};
