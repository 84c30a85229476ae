// gpu.js, which can do each job in several forms. Each is tried, and the quickest enters the race.
import gpuJs from 'gpu.js';
import { FORMS } from './gpu-js-forms.mjs';

const TRIAL_RUNS = 2;

function start(mode, form, work) {
  const canvas = document.createElement('canvas');
  const context = mode === 'webgl2' && canvas.getContext('webgl2', { antialias: false, depth: false });
  const gpu = new gpuJs.GPU({ mode, ...(context && { canvas, context }) });
  const { run, unpack } = form(gpu, work);
  return {
    run,
    // Its results are nested arrays. Making ours of them is not counted against it.
    unpack(result) {
      const strayed = gpu.kernels.find((kernel) => kernel.constructor.mode === 'cpu');
      if (strayed) throw new Error(`gpu.js fell back to JavaScript: ${strayed.fallbackReason}`);
      return { [work.outputs[0]]: unpack(result) };
    },
    destroy: () => gpu.destroy(),
  };
}

async function bestTime({ run }) {
  await run();
  let best = Infinity;
  for (let trial = 0; trial < TRIAL_RUNS; trial++) {
    const began = performance.now();
    await run();
    best = Math.min(best, performance.now() - began);
  }
  return best;
}

function contender(backend, mode) {
  const bestForms = new Map();
  async function findBestForm(problem, work) {
    const trials = [];
    for (const [name, form] of Object.entries(FORMS[mode][problem])) {
      const entrant = start(mode, form, work);
      trials.push({ name, form, milliseconds: await bestTime(entrant).finally(entrant.destroy) });
    }
    const times = trials.map(({ name, milliseconds }) => `${name} ${milliseconds.toFixed(1)} ms`);
    globalThis.report(`gpu.js on ${mode}, ${problem}: ${times.join(', ')}`);
    return trials.reduce((a, b) => (b.milliseconds < a.milliseconds ? b : a)).form;
  }
  return {
    name: 'gpu.js',
    backend,
    async prepare({ problem }, work) {
      if (!bestForms.has(problem)) bestForms.set(problem, await findBestForm(problem, work));
      return start(mode, bestForms.get(problem), work);
    },
  };
}

export const gpuJsOnWebgl2 = contender('webgl2', 'webgl2');
export const gpuJsOnWasm = contender('wasm', 'webasm');
