import { createBackend } from '../../../src/backends/cpu/index.js';
import { checkDispatch } from '../../../src/verify/index.js';
import { compileWgsl } from '../../../src/wgsl/index.js';

const reference = await createBackend({});

const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

function snapshot(program, resources) {
  const bound = program.globals.filter(({ name }) => name in resources);
  return new Map(
    bound.map((global) => {
      if (resources[global.name].sampler) return [global, { kind: 'sampler', ...resources[global.name] }];
      const { format, width, height, data } = resources[global.name];
      if (!format) return [global, { kind: 'bytes', bytes: bytesOf(resources[global.name]) }];
      const shape = { format, dimension: '2d', size: [width, height, 1], mipLevelCount: 1 };
      return [global, { kind: 'texture', shape, levels: [bytesOf(data)] }];
    }),
  );
}

/**
 * Gives a function that asks for test mode's verdict on an outcome: the writable resources by name, as some device left them.
 * `body` is that of an entry point with `id` and `lane`, and `declarations` lack their group and binding.
 */
export function verdictsOf({ declarations, prelude = '', body, before, threads, workgroupSize = 16, loopBudget }) {
  const program = compileWgsl(`${prelude}
    ${declarations.map((text, binding) => `@group(0) @binding(${binding}) ${text};`).join(' ')}
    @compute @workgroup_size(${workgroupSize})
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
      ${body}
    }`);
  const size = { threads: [threads, 1, 1] };
  return (after = {}, options = {}) =>
    checkDispatch({
      program,
      reference,
      size,
      before: snapshot(program, before),
      after: snapshot(program, after),
      options,
      loopBudget,
    });
}

/** Like `verdictsOf`, but gives only what fails the dispatch, if anything does. */
export function judgeOf(kernel) {
  const verdictOn = verdictsOf(kernel);
  return async (after, options) => (await verdictOn(after, options)).failure;
}

/** A copy with one value changed. */
export const doctored = (array, index, change) => array.map((value, i) => (i === index ? change(value) : value));
