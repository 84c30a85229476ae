// Compares Downlevel's backends with the browser's own WebGPU on generated programs. For use in a page.
import { forced } from '../../../src/backends/wasm/abilities.js';
import { tuning } from '../../../src/backends/webgl2/tuning.js';
import { createEngine } from '../../../src/index.js';
import { requestBareDevice, runBare } from './bare-webgpu.mjs';
import { generateProgram, outputsOf } from './index.mjs';
import { TARGETS } from './targets.mjs';

/** Generated programs are too small to be specialised unless this says so. */
const TUNINGS = { 'webgl2-lanes': { worthSpecialising: 0, worthWidening: 0 } };
const USUAL_TUNING = { ...tuning };

/** Gives the words of each output. */
export async function runOnEngine(engine, program) {
  const kernel = await engine.kernel(program.wgsl);
  const buffers = Object.fromEntries(program.buffers.map(({ name, data }) => [name, engine.buffer(data)]));
  try {
    kernel.dispatch(buffers, { workgroups: program.workgroups });
    const [, ...outputs] = await Promise.all([
      engine.finish(),
      ...outputsOf(program).map(({ name }) => buffers[name].read()),
    ]);
    return outputs;
  } finally {
    for (const buffer of Object.values(buffers)) buffer.destroy();
  }
}

/** Describes the first difference, if there is one. */
export function findDifference(program, actual, expected) {
  for (const [output, { name, unordered }] of outputsOf(program).entries()) {
    const [got, wanted] = [actual, expected].map((words) => (unordered ? words[output].slice().sort() : words[output]));
    const at = wanted.findIndex((word, i) => got[i] !== word);
    const count = wanted.filter((word, i) => got[i] !== word).length;
    const where = `word ${at} of ${unordered ? 'sorted ' : ''}${name}`;
    if (at >= 0) return `${where} is ${got[at]}, expected ${wanted[at]} (${count} of ${wanted.length} differ)`;
  }
  return undefined;
}

/** Tries some seeds, and gives `{ seed, target, problem }` for each failure. `verify` turns test mode on too. */
export async function compareSeeds(seeds, targets, { verify = false } = {}) {
  const device = await requestBareDevice();
  const engines = [];
  for (const target of targets) {
    forced.mode = /^wasm-(?!general)(.+)/.exec(target)?.[1];
    engines.push(await createEngine({ ...TARGETS[target], verify }).finally(() => delete forced.mode));
  }
  for (const engine of engines) engine.on('error', () => {});
  const failures = [];
  try {
    for (const seed of seeds) {
      const program = generateProgram(seed);
      const expected = await runBare(device, program).catch(({ message }) => {
        failures.push({ seed, target: 'bare WebGPU', problem: message });
      });
      for (const [i, target] of expected ? targets.entries() : []) {
        Object.assign(tuning, USUAL_TUNING, TUNINGS[target]);
        const problem = await runOnEngine(engines[i], program).then(
          (actual) => findDifference(program, actual, expected),
          ({ message }) => message,
        );
        if (problem) failures.push({ seed, target, problem });
      }
      globalThis.report?.({ seed });
    }
  } finally {
    Object.assign(tuning, USUAL_TUNING);
    for (const owner of [device, ...engines]) owner.destroy();
  }
  return failures;
}
