import { withEngine } from '../lib/devices.mjs';
import { ratioCells } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const COUNT = 2 ** 20;
/** For each kind: its array, and the bits there of 3 and of what the kernel makes of it, 2.5. */
const KINDS = { f16: [Uint16Array, 0x4200, 0x4100], f32: [Uint32Array, 0x40400000, 0x40200000] };
const ELEMENTS = { 'single values': [(kind) => kind, 1], 'vectors of four': [(kind) => `vec4<${kind}>`, 4] };

async function entrant(engine, kind, [typeOf, size]) {
  const [Bits, given, expected] = KINDS[kind];
  const kernel = await engine.kernel(`${kind === 'f16' ? 'enable f16;' : ''}
    @group(0) @binding(0) var<storage> input: array<${typeOf(kind)}>;
    @group(0) @binding(1) var<storage, read_write> output: array<${typeOf(kind)}>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      output[id.x] = input[id.x] * 0.5 + 1;
    }`);
  const [input, output] = [engine.buffer(new Bits(COUNT).fill(given)), engine.buffer(new Bits(COUNT))];
  return {
    run: () => (kernel.dispatch({ input, output }, { threads: COUNT / size }), output.read()),
    check(result) {
      if (result.some((bits) => bits !== expected)) throw new Error(`the ${kind} kernel gave a wrong result`);
    },
  };
}

function measure(backend, element) {
  return withEngine({ backend }, async (engine) => {
    return ratioCells(...(await race([await entrant(engine, 'f16', element), await entrant(engine, 'f32', element)])));
  });
}

export default {
  title: 'Half precision',
  caption: 'A multiplication and an addition on each of 1,048,576 values, with the final read included.',
  columns: ['elements', 'backend', 'f16', 'f32', 'ratio'],
  rows: ({ backends }) =>
    backends
      .filter((backend) => backend !== 'cpu')
      .flatMap((backend) =>
        Object.entries(ELEMENTS).map(([name, element]) => ({
          labels: [name, backend],
          measure: () => measure(backend, element),
        })),
      ),
};
