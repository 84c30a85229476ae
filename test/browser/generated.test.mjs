import { expect } from 'chai';
import { forEachBackend, forEachMode, useEngine } from '../support/backends.mjs';
import { requestBareDevice, runBare } from '../support/generator/bare-webgpu.mjs';
import { findDifference, runOnEngine } from '../support/generator/compare.mjs';
import { generateProgram } from '../support/generator/index.mjs';
import { TARGETS } from '../support/generator/targets.mjs';

const programs = Array.from({ length: 25 }, (_, seed) => generateProgram(seed));

describe('generated programs', () => {
  const answers = new Map();
  let device;
  before(async () => (device = await requestBareDevice()));
  after(() => device?.destroy());

  function describePrograms(options) {
    const context = useEngine(options);
    for (const program of programs) {
      it(`gives WebGPU's own answer for seed ${program.seed}`, async () => {
        if (!answers.has(program)) answers.set(program, await runBare(device, program));
        const difference = findDifference(program, await runOnEngine(context.engine, program), answers.get(program));
        expect(difference, `npm run fuzz -- --from ${program.seed} --count 1`).to.equal(undefined);
      });
    }
  }

  forEachMode((backend) => describePrograms({ backend }));
  describe('without short cuts', () => forEachBackend(() => describePrograms(TARGETS['webgl2-general']), ['webgl2']));
});
