import { expect } from 'chai';
import { ADD_ONE, contents, floats, PAINT, recordEvents, rejects, SCALE, useSandbox } from '../../support/engine.mjs';
import { mockGpus } from '../../support/mock-gpu.mjs';

describe('engine: checks that sample', () => {
  const sandbox = useSandbox();
  let world;
  beforeEach(() => {
    world = mockGpus(sandbox);
    sandbox.console('warn');
  });

  /** The named backends run `ADD_ONE` twice over. */
  function miscompileOn(...names) {
    world.onDispatch = async ({ run, device, program }) => {
      await run();
      if (names.includes(device.name) && program.source === ADD_ONE) await run();
    };
  }

  async function start(options, length = 2) {
    const engine = await sandbox.engine(options);
    const [events, verdicts] = [recordEvents(engine), []];
    engine.on('verdict', (checked) => verdicts.push(checked));
    const kernel = await engine.kernel(ADD_ONE);
    const data = engine.buffer(new Float32Array(length).fill(1));
    const step = () => kernel.dispatch({ data }, { threads: length });
    return { engine, kernel, data, step, verdicts, names: () => events.map(([name]) => name) };
  }

  describe("verify: 'first'", () => {
    it("checks a sample of a kernel's first dispatch, and no other", async () => {
      const { engine, kernel, step, verdicts, names } = await start({ verify: 'first' }, 2 ** 20);
      step();
      await engine.finish();
      const { reads } = world.latest;
      world.onDispatch = () => undefined;
      step();
      await engine.finish();
      expect([verdicts.length, world.latest.reads, names()]).to.eql([1, reads, []]);
      expect(verdicts[0]).to.include({ kernel, entryPoint: 'main', backend: 'webgpu', skipped: 0 });
      expect(verdicts[0].verdict.sampled).to.be.within(1e-6, 0.9);
    });

    it('moves past each backend that is wrong, and redoes the work', async () => {
      miscompileOn('webgpu', 'webgl2');
      const { engine, kernel, data, step, names } = await start({ verify: 'first' });
      (await engine.kernel(SCALE)).dispatch(
        { params: { factor: 2 }, input: engine.buffer(floats(5, 6)), output: data },
        { threads: 2 },
      );
      const reads = [0, 1].map(() => (step(), contents(data)));
      expect((await Promise.all(reads)).flat()).to.eql([11, 13, 12, 14]);
      await engine.finish();
      expect([engine.backend, kernel.backend]).to.eql(['wasm', 'wasm']);
      expect(names()).to.eql(['mismatch', 'backendchange', 'mismatch', 'backendchange']);
    });

    it('moves that kernel alone with recover: false', async () => {
      miscompileOn('webgpu');
      const { engine, kernel, data, step, names } = await start({ verify: 'first', recover: false });
      [0, 1].forEach(step);
      expect([await contents(data), engine.backend, kernel.backend]).to.eql([[3, 3], 'webgpu', 'webgl2']);
      expect(names()).to.eql(['mismatch']);
    });

    it('fails each wrong dispatch on a forced backend', async () => {
      miscompileOn('webgl2');
      const { data, step, names } = await start({ verify: 'first', backend: 'webgl2' });
      for (let round = 0; round < 2; round++) {
        data.write(floats(1, 1));
        step();
        await rejects(data.read(), 'mismatch');
      }
      expect(names()).to.eql(['mismatch', 'error', 'mismatch', 'error']);
    });
  });

  it('under the URL flag, skips dispatches when checks would take over, and counts them', async () => {
    sandbox.patch(globalThis, 'location', () => ({ search: '?crosscheck=1' }));
    let now = 0;
    sandbox.patch(performance, 'now', () => () => now);
    const { engine, data, step, verdicts } = await start();
    // A frame takes 10 ms, and a check 100 ms more.
    world.onDispatch = ({ run }) => ((now += 10), run());
    engine.on('verdict', () => (now += 100));
    for (let frame = 0; frame < 500; frame++) step();
    expect(await contents(data)).to.eql([501, 501]);
    expect(verdicts.length).to.be.within(15, 40);
    expect(verdicts.reduce((sum, { skipped }) => sum + skipped + 1, 0)).to.be.within(450, 500);
  });

  it('with verify: true, gives one verdict for each dispatch, through a loss too', async () => {
    const { engine, data, step, verdicts, names } = await start({ verify: true });
    [0, 1].forEach(step);
    await engine.finish();
    step();
    world.latest.lose();
    expect([await contents(data), verdicts.length, names()]).to.eql([[4, 4], 3, ['lost']]);
  });

  it('gives both pictures of a texture that differs', async () => {
    const { engine, verdicts } = await start({ verify: true });
    world.onDispatch = () => undefined;
    const image = engine.texture({ width: 1, format: 'rgba8unorm' });
    (await engine.kernel(PAINT)).dispatch({ color: [1, 0, 1, 1], image }, { threads: 1 });
    await rejects(engine.finish(), 'mismatch');
    const [expected, actual] = [Uint8Array.of(255, 0, 255, 255), new Uint8Array(4)];
    expect(verdicts[0].texture).to.eql({
      binding: 'image',
      format: 'rgba8unorm',
      width: 1,
      height: 1,
      expected,
      actual,
    });
  });

  it('lets a test driver see each engine, and impose a backend and test mode', async () => {
    const seen = [];
    sandbox.patch(globalThis, '__downlevelObserver', () => (engine) => seen.push(engine));
    sandbox.patch(globalThis, '__downlevelOptions', () => ({ backend: 'webgl2', verify: true }));
    const { engine, step, verdicts } = await start({ backend: 'cpu', verify: false, urlFlags: false });
    step();
    await engine.finish();
    expect([seen, engine.backend, verdicts.length]).to.eql([[engine], 'webgl2', 1]);
  });
});
