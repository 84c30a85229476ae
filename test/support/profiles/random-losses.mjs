// Loses the device in the middle of the engine's own work: at a seeded choice among its calls to the browser.
import { expect } from 'chai';
import { Patches } from '../../../src/verify/profiles/patches.js';
import { loseContext } from '../../../src/verify/profiles/webgl.js';
import { random } from '../../cases/data.mjs';
import { runCase } from '../../cases/run-case.mjs';
import { recordEvents, useSandbox } from '../engine.mjs';

/** For each backend: the calls that can be struck, and about how many of them a case makes. */
const TARGETS = {
  webgl2: {
    span: 40,
    calls: () => [
      [
        WebGL2RenderingContext,
        `createProgram linkProgram getActiveUniform createTexture texStorage2D texSubImage2D copyTexSubImage2D
        drawArrays createQuery readPixels fenceSync getBufferSubData getError`,
      ],
    ],
  },
  webgpu: {
    span: 12,
    calls: () => [
      [GPUDevice, 'createBuffer createShaderModule createComputePipelineAsync createBindGroup popErrorScope'],
      [GPUQueue, 'writeBuffer submit onSubmittedWorkDone'],
      [GPUBuffer, 'mapAsync getMappedRange'],
    ],
  },
};

/** Gives a function that takes how many calls to let by before each of the next losses. */
function striker(patches, backend) {
  let device;
  let countdowns = [];
  const strike = (self, _, proceed) => {
    if (backend === 'webgpu' && self instanceof GPUDevice) device = self;
    if (countdowns.length && countdowns[0]-- === 0) {
      countdowns.shift();
      if (backend === 'webgpu') device.destroy();
      else loseContext(self);
    }
    return proceed();
  };
  for (const [{ prototype }, names] of TARGETS[backend].calls()) {
    for (const name of names.split(/\s+/)) patches.wrap(prototype, name, strike);
  }
  return (...next) => void (countdowns = next);
}

/** Defines a test that runs `cases` on one engine, with a loss in most of them and a second one in some. */
export function describeRandomLosses(backend, cases, seed) {
  describe(`with losses at random calls to the browser, from seed ${seed}`, () => {
    const sandbox = useSandbox();

    it(`passes ${cases.length} cases`, async function () {
      this.timeout(10_000 * cases.length);
      const patches = new Patches();
      sandbox.later(() => patches.undo());
      const loseAfter = striker(patches, backend);
      const engine = await sandbox.engine({ backend });
      const events = recordEvents(engine);
      const next = random(Math.imul(seed, 0x9e3779b9));
      const count = (scale) => Math.floor(next() * scale * TARGETS[backend].span);
      for (const testCase of cases) {
        const countdowns = next() < 0.3 ? [count(1), count(4)] : [count(1)];
        const where = `${testCase.name}, with losses after ${countdowns.join(' and ')} calls`;
        loseAfter(...countdowns);
        expect(await runCase(engine, testCase).catch((error) => [error.stack]), where).to.eql([]);
      }
      expect([...new Set(events.map(([name]) => name))]).to.eql(['lost']);
      expect(events.length).to.be.at.least(cases.length / 4);
    });
  });
}
