import { downlevel } from '../contenders/downlevel.mjs';
import { gatherJobs } from '../jobs/index.mjs';
import { withEntrants } from '../lib/entrant.mjs';
import { inMilliseconds, megabytes, verdict } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';
import { watchDevices } from '../lib/watch-devices.mjs';

/** Peak memory may be this many times the bound data, and `ALLOWANCE` more. */
const MEMORY_FACTORS = { webgl2: 2.5, wasm: 1.2 };
const ALLOWANCE = 1e6;

const bytesOf = ({ byteLength, width, height }) => byteLength ?? 4 * width * height;

function measure(job, backend) {
  const entry = { contender: downlevel(backend, { recover: false }), job, scale: 10 };
  return watchDevices((getCounts) =>
    withEntrants([entry], async (entrants) => {
      const [{ median }] = await race(entrants, { milliseconds: 500, leastRounds: 1 });
      const time = inMilliseconds(median);
      const factor = MEMORY_FACTORS[backend];
      if (!factor) return [time];
      const bound = Object.values(entrants[0].work.resources).reduce((sum, resource) => sum + bytesOf(resource), 0);
      const peak = getCounts().peakBytes[backend];
      return [time, megabytes(bound), megabytes(peak), verdict(peak, factor * bound + ALLOWANCE, megabytes)];
    }),
  );
}

export default {
  title: 'Ten times the work',
  caption:
    'The five jobs with 12,928 bodies, 50 frames, 2,560 rows and a 512 x 5,120 grid, without checkpoints. ' +
    'A job of over half a second is timed once. ' +
    "The peak is of all WebGL textures and buffers, or of WebAssembly's memory. " +
    'Its target is 2.5 times the bound data on `webgl2` and 1.2 times on `wasm`, plus 1 MB.',
  columns: ['job', 'backend', 'time', 'bound data', 'peak memory', 'target'],
  rows: ({ backends }) =>
    backends
      .filter((backend) => backend !== 'cpu')
      .flatMap((backend) =>
        gatherJobs.map((job) => ({ labels: [job.name, backend], measure: () => measure(job, backend) })),
      ),
};
