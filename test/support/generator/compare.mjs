// Runs generated programs on the browser's own WebGPU and on Downlevel's backends. For use in a page.
import { forced } from '../../../src/backends/wasm/abilities.js';
import { tuning } from '../../../src/backends/webgl2/tuning.js';
import { createEngine } from '../../../src/index.js';
import { generateProgram } from './index.mjs';
import { TARGETS } from './targets.mjs';

const BUFFER_TYPES = { uniform: 'uniform', read: 'read-only-storage', read_write: 'storage' };

/** Generated programs are too small to be specialised unless this says so. */
const TUNINGS = { 'webgl2-lanes': { worthSpecialising: 0, worthWidening: 0 } };
const USUAL_TUNING = { ...tuning };

const outputsOf = ({ buffers }) => buffers.filter(({ access }) => access === 'read_write');

export async function requestBareDevice() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('This browser has no WebGPU to compare with.');
  return adapter.requestDevice();
}

/** Gives the words of each output. */
export async function runBare(device, program) {
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  // Chromium does not zero a variable again on each turn of a loop unless it has an initialiser.
  const module = device.createShaderModule({ code: program.wgsl.replace(/\bvar (\w+): (\w+);/g, 'var $1 = $2();') });
  const fault = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (fault) throw new Error(`The generator made invalid WGSL: line ${fault.lineNum}: ${fault.message}`);
  device.pushErrorScope('validation');
  const layout = device.createBindGroupLayout({
    entries: program.buffers.map(({ binding, access }) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type: BUFFER_TYPES[access] },
    })),
  });
  const buffers = program.buffers.map(({ data }) => {
    const buffer = device.createBuffer({ size: data.byteLength, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(
    device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module },
    }),
  );
  pass.setBindGroup(
    0,
    device.createBindGroup({ layout, entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })) }),
  );
  pass.dispatchWorkgroups(...program.workgroups);
  pass.end();
  const copies = outputsOf(program).map(({ binding, data }) => {
    const copy = device.createBuffer({ size: data.byteLength, usage: MAP_READ | COPY_DST });
    encoder.copyBufferToBuffer(buffers[binding], 0, copy, 0, data.byteLength);
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(`WebGPU refused the program: ${error.message}`);
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  const outputs = copies.map((copy) => new Uint32Array(copy.getMappedRange().slice(0)));
  for (const buffer of [...buffers, ...copies]) buffer.destroy();
  return outputs;
}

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
