import { range } from '../../test/cases/data.mjs';
import { requestBareDevice, withEngine } from '../lib/devices.mjs';
import { ratioCells } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const TARGET = 15;
const STEP_COUNTS = [2000, 200];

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

/** Gives a function of `salt`, a constant to change each time so as to get past every cache. */
function createSource(shape, stepCount) {
  const { functions, body } = shape(range(stepCount));
  const text = `${functions.join('\n')}
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(1)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      var x = data[id.x] + salt;
      ${body.join('\n')}
      data[id.x] = x;
    }`;
  return (salt) => `const salt = ${salt}u;\n${text}`;
}

let lastSalt = 0;

function engineEntrant(engine, shape, stepCount) {
  const source = createSource(shape, stepCount);
  return {
    async run() {
      const salt = ++lastSalt;
      return { salt, kernel: await engine.kernel(source(salt)) };
    },
    async check({ salt, kernel }) {
      const data = engine.buffer(4);
      kernel.dispatch({ data }, { threads: 1 });
      const [actual] = await data.read({ as: Uint32Array });
      const expected = range(stepCount).reduce(step, salt);
      if (actual !== expected) throw new Error(`${stepCount} steps gave ${actual}, expected ${expected}`);
    },
  };
}

function measure(backend, shape) {
  return withEngine({ backend }, async (engine) => {
    return ratioCells(...(await race(STEP_COUNTS.map((count) => engineEntrant(engine, shape, count)))), TARGET);
  });
}

/** The browser's compiler alone, which is most of the time on `webgpu` and need not grow in step with the source. */
async function measureBareWebgpu(shape) {
  const device = await requestBareDevice();
  const entrants = STEP_COUNTS.map((count) => {
    const source = createSource(shape, count);
    return {
      run() {
        const module = device.createShaderModule({ code: source(++lastSalt) });
        return device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
      },
    };
  });
  try {
    return ratioCells(...(await race(entrants)));
  } finally {
    device.destroy();
  }
}

function rowsFor(backend) {
  return Object.entries(SHAPES).flatMap(([name, shape]) => {
    const ours = { labels: [name, backend], measure: () => measure(backend, shape) };
    const bare = { labels: [name, 'bare WebGPU'], measure: () => measureBareWebgpu(shape) };
    return backend === 'webgpu' ? [ours, bare] : [ours];
  });
}

export default {
  title: 'Compiling longer sources',
  caption: "The time for `engine.kernel` to settle, which includes whatever the browser's compiler does by then.",
  columns: ['source', 'backend', '2,000 statements', '200 statements', 'ratio', 'target'],
  rows: ({ backends }) => backends.flatMap(rowsFor),
};
