import { plummerSphere } from 'downlevel/nbody';
import { compilePairSum, dispatchPairSum } from '../../src/kernels/nbody/pair-sum.js';
import { createAtRest, forceErrors, quantile } from '../../test/support/gravity.mjs';
import { withEngine } from '../lib/devices.mjs';
import { figure, megabytes, ratioCells, time, verdict } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';
import { watchDevices } from '../lib/watch-devices.mjs';

const BACKENDS = ['webgpu', 'webgl2', 'wasm'];
const [SMALL, LARGE, LARGEST] = [26_214, 262_144, 1_048_576];
const TARGETS = { growth: 13, speedUp: 20, bytes: 256e6 };
const CHECKED_BODIES = 200;

/** Its steps are too short to move a body, so each does the same work, and the velocities show the forces. */
async function plummerEntrant(engine, count, accuracy = 0.01) {
  const { positions, masses, softening } = plummerSphere({ count });
  const bodies = { positions, masses, softening };
  const system = await createAtRest(engine, bodies, { accuracy });
  return {
    system,
    run() {
      system.step();
      globalThis.report(`a step of ${figure(count)} bodies on ${engine.backend}`);
      return engine.finish();
    },
    async check() {
      const errors = await forceErrors(system, bodies, CHECKED_BODIES);
      const [median, high] = [0.5, 0.99].map((part) => quantile(errors, part));
      if (!(median <= accuracy && high <= 5 * accuracy)) throw new Error(`force errors of ${median} and ${high}`);
    },
  };
}

/** Sums over every body for only some of them: enough to fill the device. */
async function directEntrant(engine, bodies, method) {
  const targets = engine.abilities.gpuHardware ? 32_768 : 512;
  const sum = await compilePairSum(engine, method);
  const buffers = { bodies, sums: engine.buffer(16 * targets) };
  return {
    scale: LARGE / targets,
    run() {
      dispatchPairSum(sum, { softeningSquared: 1e-4, G: 1 }, { buffers, targets, sources: LARGE });
      return engine.finish();
    },
  };
}

async function measureTimes(engine) {
  const trees = [await plummerEntrant(engine, SMALL), await plummerEntrant(engine, LARGE)];
  const directs = await Promise.all(
    ['direct', 'tiled'].map((method) => directEntrant(engine, trees[1].system.bodies, method)),
  );
  const [small, large, ...sampled] = await race([...trees, ...directs]);
  const { median, spread } = sampled.reduce((a, b) => (a.median < b.median ? a : b));
  const direct = { median: median * directs[0].scale, spread: spread * directs[0].scale };
  const speedUp = direct.median / large.median;
  const speedVerdict = `${TARGETS.speedUp}: ${speedUp >= TARGETS.speedUp ? 'met' : '**missed**'}`;
  return [...ratioCells(large, small, TARGETS.growth), time(direct), figure(speedUp), speedVerdict];
}

function measureMemory(backend) {
  return watchDevices((getCounts) =>
    withEngine({ backend, recover: false }, async (engine) => {
      // The accuracy changes the time, and not the memory.
      const { run, check } = await plummerEntrant(engine, LARGEST, 0.1);
      await run();
      const { peakBytes } = getCounts();
      await check();
      return [megabytes(peakBytes[backend]), verdict(peakBytes[backend], TARGETS.bytes, megabytes)];
    }),
  );
}

function rowsOf(measure) {
  return ({ backends }) =>
    BACKENDS.filter((backend) => backends.includes(backend)).map((backend) => ({
      labels: [backend],
      measure: () => measure(backend),
    }));
}

export const bodiesTime = {
  title: 'N-body steps',
  caption:
    'One step of a Plummer sphere by the fast method at the default accuracy, with its forces checked. ' +
    'Direct summation is the quicker of its two kernels at 262,144 bodies, timed on a sample of them.',
  columns: ['backend', '262,144 bodies', '26,214 bodies', 'growth', 'target', 'direct', 'speed-up', 'target'],
  rows: rowsOf((backend) => withEngine({ backend }, measureTimes)),
};

export const bodiesMemory = {
  title: 'N-body memory',
  caption:
    "The peak of the device's buffers and textures, or of WebAssembly's memory, over a step of 1,048,576 bodies, with no checkpoints.",
  columns: ['backend', 'peak', 'target'],
  rows: rowsOf(measureMemory),
};
