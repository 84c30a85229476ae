import { createEngine } from 'downlevel';
import { requestBareDevice } from '../lib/devices.mjs';
import { ratioCells } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';
import { prepareBare, RUN_LENGTHS } from '../primitives/bare.mjs';
import { TASKS } from '../primitives/tasks.mjs';

const BARE = 'bare WebGPU';
const JAVASCRIPT = 'plain JavaScript';

/** Targets are for our time over the rival's. */
const COMPARISONS = [
  { backend: 'webgpu', rival: BARE, target: () => 1.2 },
  { backend: 'webgl2', rival: BARE, target: (task) => (task === 'sort' ? 15 : 4) },
  { backend: 'wasm', rival: JAVASCRIPT, target: (task) => (task === 'sort' ? 0.5 : undefined) },
];

async function measure(task, { backend, rival, target }) {
  const { start, javascript } = TASKS[task];
  const inputs = TASKS[task].inputs();
  const expected = javascript(inputs);
  function check(result) {
    const wrong = expected.findIndex((value, at) => value !== result[at]);
    if (wrong >= 0) throw new Error(`${task}: element ${wrong} is ${result[wrong]}, expected ${expected[wrong]}`);
  }

  const engine = await createEngine({ backend });
  const device = rival === BARE ? await requestBareDevice() : undefined;
  try {
    const output = engine.buffer(new Uint32Array(expected.length));
    const buffers = Object.fromEntries(Object.entries(inputs).map(([name, data]) => [name, engine.buffer(data)]));
    const queue = await start(engine, { ...buffers, output });
    const rivals = device
      ? await Promise.all(RUN_LENGTHS[task].map((run) => prepareBare(device, task, run, inputs, expected.length)))
      : [() => javascript(inputs)];
    const [ours, ...theirs] = await race([() => (queue(), output.read()), ...rivals].map((run) => ({ run, check })));
    const [fastest] = theirs.sort((a, b) => a.median - b.median);
    return ratioCells(ours, fastest, target(task));
  } finally {
    engine.destroy();
    device?.destroy();
  }
}

export default {
  title: 'Primitives',
  caption:
    '1,048,576 random u32s, with the final read included. Half are kept by compact, and the histogram has 256 bins. ' +
    'Bare WebGPU is written for this one size, and is the fastest of three ways to divide the work.',
  columns: ['primitive', 'backend', 'rival', 'ours', 'theirs', 'ratio', 'target'],
  rows: ({ backends, available }) =>
    COMPARISONS.filter(
      ({ backend, rival }) => backends.includes(backend) && (rival !== BARE || available.includes('webgpu')),
    ).flatMap((comparison) =>
      Object.keys(TASKS).map((task) => ({
        labels: [task, comparison.backend, comparison.rival],
        measure: () => measure(task, comparison),
      })),
    ),
};
