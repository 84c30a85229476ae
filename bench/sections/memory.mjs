import { downlevel } from '../contenders/downlevel.mjs';
import { cooperativeJobs } from '../jobs/index.mjs';
import { withEntrants } from '../lib/entrant.mjs';
import { megabytes, verdict } from '../lib/format.mjs';
import { watchDevices } from '../lib/watch-devices.mjs';

const SCRATCH_BUDGET = 128e6;
const SCALES = [1, 4];

function measure(job, scale) {
  return watchDevices((getCounts) =>
    withEntrants([{ contender: downlevel('webgl2'), job, scale }], async ([{ run, check, work }]) => {
      // The second run shows whether the first one's scratch textures are used again.
      check(await run());
      check(await run());
      const bound = Object.values(work.resources).reduce((sum, array) => sum + array.byteLength, 0);
      const scratch = getCounts().peakBytes.webgl2 - bound;
      return [megabytes(bound), megabytes(scratch), verdict(scratch, SCRATCH_BUDGET + 2 * bound, megabytes)];
    }),
  );
}

function rowsFor(job) {
  return SCALES.map((scale) => ({ labels: [job.name, 'webgl2', `${scale}x`], measure: () => measure(job, scale) }));
}

export default {
  title: 'Scratch memory',
  caption:
    'The peak of all WebGL textures and buffers over two runs, less one copy of the bound resources. ' +
    'The target is 128 MB plus twice the bound resources.',
  columns: ['job', 'backend', 'size', 'bound', 'scratch', 'target'],
  rows: ({ backends }) => (backends.includes('webgl2') ? [...cooperativeJobs.keys()].flatMap(rowsFor) : []),
};
