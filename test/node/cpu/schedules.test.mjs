// A program with no race has one answer, so the reference must give it whether or not its lanes keep in step.
import { expect } from 'chai';
import { createBackend } from '../../../src/backends/cpu/index.js';
import { Replayer } from '../../../src/verify/replay.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { generateProgram } from '../../support/generator/index.mjs';

describe('the reference under other schedules', () => {
  it('gives the same answers to generated programs', async () => {
    const reference = await createBackend({});
    for (let seed = 100; seed < 150; seed++) {
      const { wgsl, workgroups, buffers } = generateProgram(seed);
      const program = compileWgsl(wgsl);
      const bufferOf = (global) => buffers.find(({ name }) => name === global.name);
      const bound = program.globals.filter(({ slot }) => slot);
      const dispatch = {
        before: new Map(
          bound.map((global) => [global, { kind: 'bytes', bytes: new Uint8Array(bufferOf(global).data.buffer) }]),
        ),
        threads: workgroups.map((count, axis) => count * program.workgroupSize[axis]),
        workgroupCount: workgroups[0] * workgroups[1] * workgroups[2],
      };
      const wordsOf = (outputs) =>
        [...outputs].map(([global, { buffer }]) =>
          String(bufferOf(global).unordered ? new Uint32Array(buffer).sort() : new Uint32Array(buffer)),
        );
      const replayer = new Replayer(reference, program);
      const expected = wordsOf((await replayer.plainly(dispatch, new Map())).outputs);
      for (const trial of [0, 1, 2]) {
        expect(wordsOf(await replayer.reordered(dispatch, trial)), `seed ${seed}, trial ${trial}`).to.deep.equal(
          expected,
        );
      }
    }
  });
});
