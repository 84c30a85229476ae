import { createEngine } from 'downlevel';
import source from '../jobs/particles.wgsl';
import { checkOutput } from '../lib/entrant.mjs';
import { time, verdict } from '../lib/format.mjs';
import { withListeners } from '../lib/listeners.mjs';
import { summarize } from '../lib/timing.mjs';

const TARGET = 20;
const WARM_UP_ROUNDS = 8;
const ROUNDS = 9;
const PARTICLES = 64;
const PARTICLE_BYTES = 48;
const params = { gravity: [0, -9.8, 0], dt: 0.05, drag: 0.1, swirl: 1, bounce: 0.5, substeps: 4 };

/** A new seed makes new code, which no cache holds. */
let lastSeed = 0;

async function runOnce(engine, kernel) {
  const particles = engine.buffer(PARTICLES * PARTICLE_BYTES);
  kernel.dispatch({ params, particles }, { threads: PARTICLES });
  return particles.read({ as: Float32Array });
}

/** Calls `listener` just before code goes to the browser's compiler. */
function listenForHandOver({ before }, listener) {
  before(WebGL2RenderingContext.prototype, 'shaderSource', listener);
  for (const method of ['compile', 'instantiate']) before(WebAssembly, method, listener);
  if (navigator.gpu) before(GPUDevice.prototype, 'createShaderModule', listener);
}

async function measure(backend, listeners) {
  const [engine, reference] = [await createEngine({ backend }), await createEngine({ backend: 'cpu' })];
  let handedOver;
  listenForHandOver(listeners, () => (handedOver ??= performance.now()));
  try {
    const rounds = [];
    let kernel;
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      handedOver = undefined;
      const began = performance.now();
      kernel = await engine.kernel(source, { constants: { seed: ++lastSeed } });
      const settled = performance.now();
      if (round >= 0) rounds.push([(handedOver ?? settled) - began, settled - began]);
    }
    const expected = await runOnce(reference, await reference.kernel(source, { constants: { seed: lastSeed } }));
    checkOutput(`particles on ${backend}`, await runOnce(engine, kernel), expected, { tolerance: 2e-3 });
    const [ours, whole] = [0, 1].map((part) => summarize(rounds.map((times) => times[part])));
    return [time(whole), time(ours), verdict(ours.median, TARGET, (value) => `${value} ms`)];
  } finally {
    engine.destroy();
    reference.destroy();
  }
}

export default {
  title: 'Compiling 200 lines',
  caption:
    'The time for `engine.kernel` to settle on `bench/jobs/particles.wgsl`, once warm, with a new constant each time. ' +
    "Our own code is all that comes before the browser's compiler is called.",
  columns: ['backend', 'in all', 'our own code', 'target'],
  rows: ({ backends }) =>
    backends.map((backend) => ({
      labels: [backend],
      measure: () => withListeners((listeners) => measure(backend, listeners)),
    })),
};
