import { createEngine } from '../../src/index.js';
import { imitate } from '../../src/verify/profiles/index.js';
import { kernelOver, runOnce } from './small-kernels.mjs';

/** A loop body whose result shows how often it ran. */
export const STEP = 'x = x * 1664525 + 1013904223;';

export function stepped(start, count) {
  let x = start;
  for (let k = 0; k < count; k++) x = (Math.imul(x, 1664525) + 1013904223) >>> 0;
  return x;
}

/** Gives a function that dispatches once, on a new engine under some device profiles. */
export function runnerOn(backend) {
  return async (profiles, buffers, body, inputs, size, options) => {
    const undo = imitate(profiles);
    const engine = await createEngine({ backend });
    engine.on('error', () => {});
    try {
      return await runOnce(engine, kernelOver(buffers, body), inputs, size, options);
    } finally {
      engine.destroy();
      undo();
    }
  };
}
