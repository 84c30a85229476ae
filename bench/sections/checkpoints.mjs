import { createEngine } from 'downlevel';
import { createNBody, plummerSphere } from 'downlevel/nbody';
import { figure, verdict } from '../lib/format.mjs';

const TARGET = 1.05;
const TURNS = 40;
const TURN_MILLISECONDS = 200;

async function prepare(backend, count, recover) {
  const engine = await createEngine({ backend, recover });
  const system = await createNBody(engine, { ...plummerSphere({ count }), method: 'direct', workgroupSize: 64 });
  const runner = { engine, steps: 0, milliseconds: 0 };
  runner.takeTurn = async () => {
    const start = performance.now();
    do {
      system.step(4);
      runner.steps += 4;
      await engine.finish();
    } while (performance.now() - start < TURN_MILLISECONDS);
    runner.milliseconds += performance.now() - start;
  };
  await runner.takeTurn();
  return Object.assign(runner, { steps: 0, milliseconds: 0 });
}

async function measure(backend, count) {
  const runners = [await prepare(backend, count, true), await prepare(backend, count, false)];
  try {
    for (let turn = 0; turn < TURNS; turn++) {
      for (const runner of turn % 2 ? runners.toReversed() : runners) await runner.takeTurn();
    }
    // A median would leave out the few turns that hold a checkpoint.
    const [saving, bare] = runners.map(({ steps, milliseconds }) => milliseconds / steps);
    return [`${figure(saving)} ms`, `${figure(bare)} ms`, figure(saving / bare), verdict(saving / bare, TARGET)];
  } finally {
    for (const { engine } of runners) engine.destroy();
  }
}

export default {
  title: 'Checkpoints',
  caption:
    'The mean time of an N-body step, with checkpoints and with `recover: false`. The two take turns for 16 s. ' +
    'Checkpoints go by the clock, so each step bears twice the share that it would alone.',
  columns: ['backend', 'bodies', 'with', 'without', 'ratio', 'target'],
  rows: ({ backends }) =>
    backends
      .filter((backend) => backend !== 'wasm' && backend !== 'cpu')
      .flatMap((backend) =>
        [64, 2048].map((count) => ({ labels: [backend, String(count)], measure: () => measure(backend, count) })),
      ),
};
