import { expect } from 'chai';
import { DownlevelError } from '../../../src/index.js';
import {
  ADD_ONE,
  contents,
  floats,
  holdQueue,
  interceptedKernel,
  PAINT,
  recordEvents,
  rejects,
  SCALE,
  sleep,
  useSandbox,
} from '../../support/engine.mjs';
import { random } from '../../cases/data.mjs';

const tooMuch = () => new DownlevelError('limit', 'too much');
const FAULTS = {
  throws() {
    throw tooMuch();
  },
  rejects: () => sleep(1).then(() => Promise.reject(tooMuch())),
};

describe('engine: work that fails later', () => {
  const sandbox = useSandbox();

  for (const [manner, fault] of Object.entries(FAULTS)) {
    describe(`when the backend ${manner}`, () => {
      let engine, events, failing, data;
      beforeEach(async () => {
        engine = await sandbox.engine({ backend: 'cpu' });
        events = recordEvents(engine);
        failing = await interceptedKernel(engine, ADD_ONE, fault);
        data = engine.buffer(floats(1, 2, 3, 4));
      });

      it('emits the error once, and rejects the next finish alone', async () => {
        const earlier = [data.read(), engine.finish()];
        failing.dispatch({ data }, { threads: 4 });
        const [next, after] = [engine.finish(), engine.finish()];
        const error = await rejects(next, 'limit');
        await after;
        expect(await Promise.all(earlier)).to.eql([floats(1, 2, 3, 4), undefined]);
        expect(events).to.eql([['error', error]]);
      });

      it('spoils the outputs and what is computed or copied from them, and nothing else', async () => {
        const scale = await engine.kernel(SCALE);
        const [output, copy, clean] = [engine.buffer(16), engine.buffer(16), engine.buffer(new Float32Array(1))];
        failing.dispatch({ data }, { threads: 4 });
        scale.dispatch({ params: { factor: 2 }, input: data, output }, { threads: 4 });
        copy.copyFrom(output);
        scale.dispatch({ params: { factor: 2 }, input: engine.buffer(floats(4)), output: clean }, { threads: 1 });
        for (const buffer of [data, output, copy]) await rejects(buffer.read(), 'limit', /too much/);
        expect(await contents(clean)).to.eql([8]);
        expect(events).to.have.length(1);
      });

      it('spoils what is dispatched with a spoilt indirect size', async () => {
        const output = engine.buffer(16);
        failing.dispatch({ data }, { threads: 4 });
        (await engine.kernel(ADD_ONE)).dispatch({ data: output }, { indirect: data });
        await rejects(output.read(), 'limit');
      });

      it('leaves a word spoilt if a kernel stores only one of its halves', async () => {
        const storing = (statements) =>
          engine.kernel(`enable f16;
            @group(0) @binding(0) var<storage, read_write> data: array<f16>;
            @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { ${statements} }`);
        failing.dispatch({ data }, { threads: 4 });
        (await storing('data[2 * i] = 1h;')).dispatch({ data }, { threads: 4 });
        expect((await data.read().catch((error) => error)).code).to.equal('limit');
        (await storing('data[2 * i] = 1h; data[2 * i + 1] = 2h;')).dispatch({ data }, { threads: 4 });
        expect([...(await data.read({ as: Uint32Array }))]).to.eql(Array(4).fill(0x40003c00));
      });

      it('takes an atomicStore for a store, and an atomicLoad for a load', async () => {
        const atomically = (statement) =>
          engine.kernel(`
            @group(0) @binding(0) var<storage, read_write> data: array<atomic<u32>>;
            @group(0) @binding(1) var<storage, read_write> other: atomic<u32>;
            @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { ${statement} }`);
        const other = engine.buffer(Uint32Array.of(5));
        failing.dispatch({ data }, { threads: 4 });
        (await atomically('atomicAdd(&data[i], atomicLoad(&other));')).dispatch({ data, other }, { threads: 4 });
        await rejects(data.read(), 'limit');
        (await atomically('atomicStore(&data[i], i + atomicLoad(&other));')).dispatch({ data, other }, { threads: 4 });
        expect(await contents(data, { as: Uint32Array })).to.eql([5, 6, 7, 8]);
      });

      it('mends the bytes that are written, cleared or copied afresh', async () => {
        failing.dispatch({ data }, { threads: 4 });
        data.write(floats(5, 6));
        data.clear(8, 4);
        await rejects(data.read(), 'limit');
        expect(await contents(data, { byteLength: 12 })).to.eql([5, 6, 0]);
        data.copyFrom(engine.buffer(floats(8)), { byteOffset: 12 });
        (await engine.kernel(ADD_ONE)).dispatch({ data }, { threads: 4 });
        expect(await contents(data)).to.eql([6, 7, 1, 9]);
      });
    });
  }

  it('tracks which texels are spoilt, through any order of writes', async () => {
    const engine = await sandbox.engine({ backend: 'cpu' });
    recordEvents(engine);
    const failing = await interceptedKernel(engine, PAINT, FAULTS.throws);
    const image = engine.texture({ width: 6, height: 6, format: 'rgba8unorm', mipLevelCount: 2 });
    const next = random(7);
    const span = () => [0, 0].map(() => Math.floor(next() * 7)).sort();
    for (let round = 0; round < 10; round++) {
      failing.dispatch({ color: [0, 0, 0, 0], image: image.view({ mipLevelCount: 1 }) }, { threads: 1 });
      const boxes = Array.from({ length: 5 }, () => [...span(), ...span()]);
      for (const [x, right, y, bottom] of boxes) {
        const [width, height] = [right - x, bottom - y];
        image.write(new Uint8Array(4 * width * height), { x, y, width, height });
      }
      for (let texel = 0; texel < 36; texel++) {
        const [x, y] = [texel % 6, Math.floor(texel / 6)];
        const written = boxes.some(([left, right, top, bottom]) => x >= left && x < right && y >= top && y < bottom);
        const [{ status }] = await Promise.allSettled([image.read({ x, y, width: 1, height: 1 })]);
        expect(status).to.equal(written ? 'fulfilled' : 'rejected');
      }
    }
    expect(await image.read({ mipLevel: 1 })).to.have.length(36);
  });

  it('follows what the code does with a variable, and not only its declaration', async () => {
    const engine = await sandbox.engine({ backend: 'cpu' });
    recordEvents(engine);
    const names = ['loaded', 'measured', 'stored', 'passed', 'counted'];
    const type = (name) => (name === 'counted' ? 'atomic<u32>' : 'array<u32>');
    const wgsl = `
      ${names.map((name, at) => `@group(0) @binding(${at}) var<storage, read_write> ${name}: ${type(name)};`).join('')}
      fn bump(p: ptr<storage, u32, read_write>) { *p += 1; }
      @compute @workgroup_size(1) fn main() {
        stored[0] = loaded[0] + arrayLength(&measured);
        bump(&passed[0]);
        atomicAdd(&counted, 1);
      }`;
    const [sound, failing] = [await engine.kernel(wgsl), await interceptedKernel(engine, wgsl, FAULTS.throws)];
    const fresh = () => Object.fromEntries(names.map((name) => [name, engine.buffer(4)]));
    const spoiltAfter = async (kernel, bindings) => {
      kernel.dispatch(bindings, { threads: 1 });
      const reads = await Promise.allSettled(names.map((name) => bindings[name].read()));
      return names.filter((_, at) => reads[at].status === 'rejected').join(' ');
    };
    const failed = fresh();
    expect(await spoiltAfter(failing, failed)).to.equal('stored passed counted');
    const withSpoilt = (name) => spoiltAfter(sound, { ...fresh(), [name]: failed.stored });
    expect(await withSpoilt('measured')).to.equal('measured');
    expect(await withSpoilt('loaded')).to.equal('loaded stored passed counted');
    expect(await withSpoilt('passed')).to.equal('stored passed counted');
    expect(await withSpoilt('counted')).to.equal('stored passed counted');
    expect(await withSpoilt('stored')).to.equal('');
  });

  it('reports each failure, even if the backend throws one error object every time', async () => {
    const engine = await sandbox.engine({ backend: 'cpu' });
    const [events, error] = [recordEvents(engine), tooMuch()];
    const failing = await interceptedKernel(engine, ADD_ONE, () => Promise.reject(error));
    for (const count of [1, 2]) {
      failing.dispatch({ data: engine.buffer(4) }, { threads: 1 });
      await rejects(engine.finish(), 'limit');
      expect(events).to.have.length(count);
    }
  });

  it('logs an error if nobody listens, and not otherwise', async () => {
    const logged = sandbox.console('error');
    const engine = await sandbox.engine({ backend: 'cpu' });
    const failing = await interceptedKernel(engine, ADD_ONE, FAULTS.throws);
    const fail = () => {
      failing.dispatch({ data: engine.buffer(4) }, { threads: 1 });
      return rejects(engine.finish(), 'limit');
    };
    const heard = [];
    const unsubscribe = engine.on('error', (error) => heard.push(error));
    await fail();
    expect([heard.length, logged.length]).to.eql([1, 0]);
    unsubscribe();
    await fail();
    expect([heard.length, logged.length]).to.eql([1, 1]);
  });

  it('carries on when a listener throws or queues work', async () => {
    const logged = sandbox.console('error');
    const engine = await sandbox.engine({ backend: 'cpu' });
    const failing = await interceptedKernel(engine, ADD_ONE, FAULTS.throws);
    const data = engine.buffer(floats(1));
    engine.on('error', () => JSON.parse('{'));
    engine.on('error', () => data.write(floats(7)));
    failing.dispatch({ data }, { threads: 1 });
    await rejects(engine.finish(), 'limit');
    expect(await contents(data)).to.eql([7]);
    expect(logged).to.have.length(1);
  });

  it("turns a backend's own exception into a DownlevelError", async () => {
    const engine = await sandbox.engine({ backend: 'cpu' });
    recordEvents(engine);
    const failing = await interceptedKernel(engine, ADD_ONE, () => new ArrayBuffer(2 ** 53));
    failing.dispatch({ data: engine.buffer(4) }, { threads: 1 });
    expect((await rejects(engine.finish(), 'limit')).cause).to.be.instanceOf(RangeError);
  });

  it('emits nothing for work that fails after the engine is destroyed', async () => {
    const logged = sandbox.console('error');
    const engine = await sandbox.engine({ backend: 'cpu' });
    const events = recordEvents(engine);
    const release = await holdQueue(engine);
    engine.destroy();
    release(Promise.reject(tooMuch()));
    await sleep(1);
    expect([...events, ...logged]).to.eql([]);
  });
});
