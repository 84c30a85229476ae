import { downlevel } from '../contenders/downlevel.mjs';
import { cooperativeJobs } from '../jobs/index.mjs';
import { withEntrants } from '../lib/entrant.mjs';
import { ratioCells } from '../lib/format.mjs';
import { race } from '../lib/timing.mjs';

const TARGET = 15;

async function measure(job) {
  const entries = (job.growthScales ?? [0.1, 1]).map((scale) => ({ contender: downlevel('webgl2'), job, scale }));
  const [small, large] = await withEntrants(entries, race);
  return ratioCells(large, small, TARGET);
}

export default {
  title: 'Growth',
  caption: 'A million elements against 100,000. The matrix product has 2,560 rows against 256.',
  columns: ['job', 'backend', 'ten times the elements', 'the elements', 'ratio', 'target'],
  rows: ({ backends }) =>
    backends.includes('webgl2')
      ? [...cooperativeJobs.keys()].map((job) => ({ labels: [job.name, 'webgl2'], measure: () => measure(job) }))
      : [],
};
