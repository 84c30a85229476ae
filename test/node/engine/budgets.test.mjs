import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import { ADD_ONE, floats, rejects, sleep, throws, until, useSandbox } from '../../support/engine.mjs';
import { mockGpus } from '../../support/mock-gpu.mjs';

describe('engine: budgets and deadlines', () => {
  const sandbox = useSandbox();

  it('refuses an allocation past memoryBudget at the call, and takes back what is destroyed', async () => {
    const engine = await sandbox.engine({ backend: 'cpu', memoryBudget: 1000 });
    const first = engine.buffer(600);
    throws(() => engine.buffer(404), 'limit', /memoryBudget is 1004, and the limit is 1000/);
    throws(() => engine.texture({ width: 10, height: 10, format: 'r32uint', mipLevelCount: 2 }), 'limit');
    throws(() => engine.texture({ width: 10, height: 10, format: 'r32uint', data: floats(1) }), 'argument');
    engine.texture({ width: 10, height: 10, format: 'r32uint' });
    first.destroy();
    first.destroy();
    engine.buffer(600);
    throws(() => engine.buffer(4), 'limit');
    expect(engine.limits.maxBufferSize).to.equal(1000);
  });

  it('refuses a texture of 1 GiB by default, and allows less on a small device', async () => {
    const engine = await sandbox.engine({ backend: 'cpu' });
    throws(() => engine.texture({ width: 8192, height: 8192, format: 'rgba32float' }), 'limit');
    sandbox.patch(globalThis, 'navigator', () => ({ deviceMemory: 1 }));
    expect((await sandbox.engine({ backend: 'cpu' })).limits.maxBufferSize).to.equal(2 ** 28);
  });

  it("gives the backend the kernel's loopBudget, or else the engine's, and none if unchecked", async () => {
    const world = mockGpus(sandbox);
    const budgets = [];
    world.onDispatch = ({ options }) => void budgets.push(options.loopBudget);
    for (const [ofEngine, ofKernel] of [
      [],
      [{ loopBudget: 50 }],
      [{ loopBudget: 50 }, { loopBudget: 7 }],
      [{}, { loopBudget: Infinity }],
      [{ loopBudget: 50 }, { unchecked: true }],
    ]) {
      const engine = await sandbox.engine(ofEngine);
      (await engine.kernel(ADD_ONE, ofKernel)).dispatch({ data: engine.buffer(4) }, { workgroups: 1 });
    }
    expect(budgets).to.eql([2 ** 24, 50, 7, undefined, undefined]);
  });

  it('refuses a budget that is not a positive integer', async () => {
    for (const value of [0, -1, 1.5, NaN, '9', null]) {
      await rejects(createEngine({ loopBudget: value }), 'argument', /loopBudget/);
      await rejects(createEngine({ memoryBudget: value }), 'argument', /memoryBudget/);
    }
    await rejects((await sandbox.engine()).kernel(ADD_ONE, { loopBudget: 2 ** 32 }), 'argument', /loopBudget/);
  });

  describe('with a backend that does not answer', () => {
    let world;
    /** The timers of ten seconds or more that are running. */
    const deadlines = new Map();
    const runOut = async () => {
      await until(() => deadlines.size);
      await sleep(10);
      for (const expire of [...deadlines.values()]) expire();
    };
    beforeEach(() => {
      world = mockGpus(sandbox);
      deadlines.clear();
      sandbox.console('warn');
      sandbox.patch(globalThis, 'setTimeout', (set) => (callback, delay) => {
        if (!(delay >= 10_000)) return set(callback, delay);
        const timer = {};
        deadlines.set(timer, () => (deadlines.delete(timer), callback()));
        return timer;
      });
      sandbox.patch(globalThis, 'clearTimeout', (clear) => (timer) => deadlines.delete(timer) || clear(timer));
    });

    it('passes it over, and destroys it if it starts after all', async () => {
      let start;
      world.blocks = (name) => name === 'webgpu' && new Promise((resolve) => (start = resolve));
      const creation = sandbox.engine();
      await until(() => start);
      await runOut();
      const { backend, report } = await creation;
      expect([backend, report[0].reason]).to.eql(['webgl2', 'starting it took over 15 s']);
      start(false);
      await until(() => world.devices.length === 2 && !world.latest.alive);
    });

    it('compiles the kernel on the next', async () => {
      const engine = await sandbox.engine();
      world.onStep = (_, { name }) => name === 'webgpu' && new Promise(() => undefined);
      const compiling = engine.kernel(ADD_ONE);
      await runOut();
      expect((await compiling).explain().notes[0]).to.match(/runs on webgl2.*took over 60 s/);
    });
  });
});
