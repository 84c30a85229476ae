import { bareWebgpu } from '../contenders/bare-webgpu.mjs';
import { downlevel } from '../contenders/downlevel.mjs';
import { handGlsl } from '../contenders/hand-glsl.mjs';
import { javascript } from '../contenders/javascript.mjs';
import { cooperativeJobs, gatherJobs } from '../jobs/index.mjs';
import { withEntrants } from '../lib/entrant.mjs';
import { figure, ratioCells, verdict } from '../lib/format.mjs';
import { geometricMean, race } from '../lib/timing.mjs';

/** Targets are for our time over the rival's: `meanTarget` for the geometric mean, and `target(job)` for one job. */
const COMPARISONS = [
  { backend: 'webgpu', rival: bareWebgpu, jobs: gatherJobs, meanTarget: 1.1 },
  { backend: 'webgl2', rival: handGlsl, jobs: gatherJobs, meanTarget: 0.8 },
  { backend: 'wasm', rival: javascript, jobs: gatherJobs, meanTarget: 0.2 },
  { backend: 'wasm', rival: javascript, jobs: [...cooperativeJobs.keys()] },
  { backend: 'cpu', rival: javascript, jobs: gatherJobs, meanTarget: 20, target: () => 20 },
  {
    backend: 'webgl2',
    rival: downlevel('webgpu'),
    jobs: [...cooperativeJobs.keys()],
    target: (job) => cooperativeJobs.get(job),
  },
];

function compare({ backend, rival, jobs, meanTarget, target }) {
  const ratios = [];
  const rows = jobs.map((job) => ({
    labels: [job.name, backend, rival.name],
    async measure() {
      const entries = [downlevel(backend), rival].map((contender) => ({ contender, job }));
      const [ours, theirs] = await withEntrants(entries, race);
      ratios.push(ours.median / theirs.median);
      return ratioCells(ours, theirs, target?.(job));
    },
  }));
  const meanRow = {
    labels: ['**geometric mean**', backend, rival.name],
    measure() {
      if (ratios.length < jobs.length) return undefined;
      return ['', '', figure(geometricMean(ratios)), verdict(geometricMean(ratios), meanTarget)];
    },
  };
  return meanTarget ? [...rows, meanRow] : rows;
}

export default {
  title: 'Speed',
  caption:
    'Medians of interleaved runs, ± half the interquartile range, with the final read included. ' +
    'The histograms, the append and the reduction take a million elements.',
  columns: ['job', 'backend', 'rival', 'ours', 'theirs', 'ratio', 'target'],
  rows: ({ backends, available }) =>
    COMPARISONS.filter(
      ({ backend, rival }) => backends.includes(backend) && (!rival.backend || available.includes(rival.backend)),
    ).flatMap(compare),
};
