import { expect } from 'chai';
import {
  ADD_ONE,
  contents,
  floats,
  interceptedKernel,
  recordEvents,
  rejects,
  SCALE,
  useSandbox,
} from '../../support/engine.mjs';

/** Runs the dispatch, and then leaves a wrong value in the second element, as a faulty driver might. */
const miscompute = (value) => async (run, bindings) => {
  await run();
  const [{ buffer, byteOffset }] = bindings.values();
  buffer.write(new Uint8Array(floats(value).buffer), byteOffset + 4);
};

describe('engine: test mode', () => {
  const sandbox = useSandbox();

  /** Adds one to [1, 2, 3], with `wrong` in place of the 3 that should come second. */
  async function runFaulty(wrong, engineOptions, kernelOptions) {
    const engine = await sandbox.engine(engineOptions);
    const events = recordEvents(engine);
    const kernel = await interceptedKernel(engine, ADD_ONE, miscompute(wrong), kernelOptions);
    const data = engine.buffer(floats(1, 2, 3));
    kernel.dispatch({ data }, { threads: 3 });
    return { engine, events, data, kernel };
  }

  it('emits a mismatch, which fails the dispatch', async () => {
    const { engine, events, data, kernel } = await runFaulty(30, { verify: true });
    const [read, finish] = [rejects(data.read(), 'mismatch'), rejects(engine.finish(), 'mismatch')];
    const mismatch = await read;
    expect(await finish).to.equal(mismatch);
    expect(mismatch).to.include({ binding: 'data', index: 1, expected: 3, actual: 30 });
    expect(events.map(([name]) => name)).to.eql(['mismatch', 'error']);
    expect(kernel.explain().notes.join()).to.match(/Test mode/);
  });

  it('spoils work that was queued before the verdict came, but not a later write', async () => {
    const { engine, data } = await runFaulty(30, { verify: true });
    const copy = engine.buffer(12);
    copy.copyFrom(data);
    data.write(floats(7, 8, 9));
    await rejects(copy.read(), 'mismatch');
    expect(await contents(data)).to.eql([7, 8, 9]);
  });

  it("lets a kernel's own options override the judgement", async () => {
    const { data } = await runFaulty(3.0625, { verify: true }, { verify: { tolerance: 0.1 } });
    expect(await contents(data)).to.eql([2, 3.0625, 4]);
    await rejects((await runFaulty(3.0625, { verify: true })).data.read(), 'mismatch');
  });

  it('is off unless the engine or the kernel turns it on', async () => {
    expect(await contents((await runFaulty(30, {}, { verify: { tolerance: 0 } })).data)).to.eql([2, 30, 4]);
    expect(await contents((await runFaulty(30, { verify: true }, { verify: false })).data)).to.eql([2, 30, 4]);
    await rejects((await runFaulty(30, {}, { verify: true })).data.read(), 'mismatch');
  });

  it('checks a bound range, at an indirect size, and spoils only that range', async () => {
    const engine = await sandbox.engine({ verify: true });
    recordEvents(engine);
    const kernel = await interceptedKernel(engine, ADD_ONE, miscompute(30));
    const data = engine.buffer(new Float32Array(68));
    kernel.dispatch({ data: data.range(256) }, { indirect: engine.buffer(Uint32Array.of(1, 1, 1)) });
    expect(await rejects(data.read(), 'mismatch')).to.include({ index: 1, expected: 1 });
    expect(await contents(data, { byteLength: 256 })).to.eql(Array(64).fill(0));
  });

  const racing = (body) => `@group(0) @binding(0) var<storage, read_write> data: array<f32>;
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { ${body} }`;

  async function hazardsOf(body, options) {
    const engine = await sandbox.engine({ verify: true, ...options });
    const kinds = [];
    engine.on('hazard', ({ kind }) => kinds.push(kind));
    engine.on('error', () => {});
    (await engine.kernel(racing(body))).dispatch({ data: engine.buffer(floats(1, 2, 3, 4)) }, { threads: 4 });
    return [await engine.finish().catch(({ code }) => code), ...kinds];
  }

  it('fails a dispatch for a race or an endless loop, and only warns of other hazards', async () => {
    expect(await hazardsOf('data[id.x] = data[3 - id.x];')).to.eql(['hazard', 'race']);
    expect(await hazardsOf('while (data[id.x] > 0) {}', { loopBudget: 99 })).to.eql(['limit', 'endless-loop']);
    expect(await hazardsOf('data[id.x] /= data[id.x + 4];')).to.eql([undefined, 'out-of-bounds', 'infinity']);
  });

  it('refuses an unordered binding that the module lacks', async () => {
    const engine = await sandbox.engine({ verify: true });
    await rejects(engine.kernel(SCALE, { verify: { unordered: ['outptu'] } }), 'argument', /output/);
  });
});
