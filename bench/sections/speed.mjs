import { bareWebgpu } from '../contenders/bare-webgpu.mjs';
import { downlevel } from '../contenders/downlevel.mjs';
import { gpuJsOnWasm, gpuJsOnWebgl2 } from '../contenders/gpu-js.mjs';
import { handGlsl } from '../contenders/hand-glsl.mjs';
import { javascript } from '../contenders/javascript.mjs';
import { cooperativeJobs, gatherJobs } from '../jobs/index.mjs';
import { withEntrants } from '../lib/entrant.mjs';
import { figure, ratioCells, verdict } from '../lib/format.mjs';
import { geometricMean, race } from '../lib/timing.mjs';

const COLUMNS = ['job', 'backend', 'rival', 'ours', 'theirs', 'ratio', 'target'];

/**
 * A backend races all its rivals at once, and each has rows of its own. Targets are for our time over the rival's:
 * `meanTarget` for the geometric mean, and `target(job)` for one job.
 */
function compare({ backend, jobs, scale, milliseconds, rivals }) {
  const races = new Map();
  function timesOf(job) {
    const contenders = [downlevel(backend), ...rivals.map(({ rival }) => rival)];
    const entries = contenders.map((contender) => ({ contender, job, scale }));
    if (!races.has(job))
      races.set(
        job,
        withEntrants(entries, (entrants) => race(entrants, { milliseconds })),
      );
    return races.get(job);
  }
  return rivals.flatMap(({ rival, meanTarget, target }, place) => {
    const ratios = [];
    const rows = jobs.map((job) => ({
      labels: [job.name, backend, rival.name],
      async measure() {
        const [ours, ...theirs] = await timesOf(job);
        ratios.push(ours.median / theirs[place].median);
        return ratioCells(ours, theirs[place], target?.(job));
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
  });
}

function rowsOf(jobs, rivalsByBackend, options) {
  return ({ backends, available }) =>
    Object.entries(rivalsByBackend)
      .filter(([backend]) => backends.includes(backend))
      .flatMap(([backend, all]) => {
        const rivals = all.filter(({ rival }) => !rival.backend || available.includes(rival.backend));
        return compare({ backend, jobs, rivals, ...options });
      });
}

const againstGpuJs = (rival) => ({ rival, meanTarget: 0.5, target: () => 1 });

export const speed = {
  title: 'Speed',
  caption: "The five jobs. The ratio is our time over the rival's, with the final read included.",
  columns: COLUMNS,
  rows: rowsOf(
    gatherJobs,
    {
      webgpu: [{ rival: bareWebgpu, meanTarget: 1.1 }],
      webgl2: [{ rival: handGlsl, meanTarget: 0.8 }, againstGpuJs(gpuJsOnWebgl2)],
      wasm: [{ rival: javascript, meanTarget: 0.2 }, againstGpuJs(gpuJsOnWasm)],
    },
    { milliseconds: 3500 },
  ),
};

export const cooperation = {
  title: 'Atomics and barriers',
  caption: 'Jobs that a fragment shader cannot express. All but the matrix product take a million elements.',
  columns: COLUMNS,
  rows: rowsOf([...cooperativeJobs.keys()], {
    webgl2: [{ rival: downlevel('webgpu'), target: (job) => cooperativeJobs.get(job) }],
    wasm: [{ rival: javascript }],
  }),
};

export const reference = {
  title: 'The reference',
  caption: "The interpreter behind `cpu` and test mode, on a quarter of each job's work.",
  columns: COLUMNS,
  rows: rowsOf(gatherJobs, { cpu: [{ rival: javascript, meanTarget: 20, target: () => 20 }] }, { scale: 0.25 }),
};
