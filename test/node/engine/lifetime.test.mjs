import { getEventListeners } from 'node:events';
import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';
import {
  ADD_ONE,
  backendOf,
  contents,
  floats,
  holdQueue,
  interceptedKernel,
  rejects,
  sleep,
  throws,
  until,
  useSandbox,
} from '../../support/engine.mjs';

describe('engine: in Node', () => {
  const sandbox = useSandbox();

  describe('selection', () => {
    it('takes wasm, and says why each other backend was passed over', async () => {
      const engine = await sandbox.engine({ recover: false });
      expect(engine.backend).to.equal('wasm');
      expect(engine.report.map(({ backend, taken }) => [backend, taken])).to.eql([
        ['webgpu', false],
        ['webgl2', false],
        ['wasm', true],
      ]);
      expect(engine.report[1].reason).to.be.a('string');
      expect(engine.report[2].device).to.match(/WebAssembly/);
      expect(engine.limits).to.have.keys('maxBufferSize', 'maxTextureSize');
    });

    it("fails with 'unavailable' when nothing that was asked for works", async () => {
      await rejects(createEngine({ backend: 'webgpu' }), 'unavailable', /webgpu: /);
      await rejects(createEngine({ backend: ['webgl2', 'webgpu'] }), 'unavailable', /webgl2: .*\n.*webgpu: /);
    });
  });

  describe('signal', () => {
    it('cancels creation', async () => {
      await rejects(createEngine({ signal: AbortSignal.abort() }), 'destroyed');
      const controller = new AbortController();
      const creation = createEngine({ signal: controller.signal });
      controller.abort();
      await rejects(creation, 'destroyed');
    });

    it('destroys the engine', async () => {
      const controller = new AbortController();
      const engine = await createEngine({ signal: controller.signal });
      controller.abort();
      throws(() => engine.buffer(4), 'destroyed');
    });

    it('is let go of by an engine that is destroyed or never starts', async () => {
      const { signal } = new AbortController();
      (await createEngine({ signal })).destroy();
      await rejects(createEngine({ signal, backend: 'webgl2' }), 'unavailable');
      expect(getEventListeners(signal, 'abort')).to.eql([]);
    });
  });

  describe('the kernel cache', () => {
    const OVERRIDES = `override a: f32 = 1; override on: bool = true; ${ADD_ONE.replace('+= 1', '= select(9, a, on)')}`;

    it('compiles once for the same source and options', async () => {
      const engine = await sandbox.engine();
      const [first, second, other] = await Promise.all([
        engine.kernel(OVERRIDES, { constants: { a: 2, on: true } }),
        engine.kernel(OVERRIDES, { constants: { on: 1, a: 2 }, unchecked: false }),
        engine.kernel(OVERRIDES, { constants: { a: 2, on: false } }),
      ]);
      expect(second).to.equal(first);
      for (const [kernel, value] of [
        [first, 2],
        [other, 9],
      ]) {
        const data = engine.buffer(floats(0));
        kernel.dispatch({ data }, { threads: 1 });
        expect(await contents(data)).to.eql([value]);
      }
    });

    it('is bounded, keeps what is in use, and leaves a dropped kernel working', async () => {
      const engine = await sandbox.engine();
      const [dropped, kept] = [await engine.kernel(ADD_ONE), await engine.kernel(OVERRIDES)];
      for (let a = 0; a < 300; a++) {
        await engine.kernel(OVERRIDES, { constants: { a } });
        expect(await engine.kernel(OVERRIDES)).to.equal(kept);
      }
      expect(await engine.kernel(ADD_ONE)).not.to.equal(dropped);
      const data = engine.buffer(floats(1));
      dropped.dispatch({ data }, { threads: 1 });
      expect(await contents(data)).to.eql([2]);
    });

    it('does not keep a failure, and passes its switches to the backend', async () => {
      const engine = await sandbox.engine({ shortcuts: false });
      const seen = [];
      sandbox.patch(backendOf(engine), 'compile', (compile) => (program, options) => {
        return seen.push(options) > 1 ? compile(program, options) : Promise.reject(new RangeError('no memory'));
      });
      await rejects(engine.kernel(ADD_ONE, { unchecked: true }), 'limit');
      await engine.kernel(ADD_ONE, { unchecked: true });
      expect(seen[1]).to.eql({ unchecked: true, shortcuts: false, constants: {} });
    });
  });

  describe('the queue', () => {
    it("hands an idle backend the caller's own bytes, before the call returns", async () => {
      const engine = await sandbox.engine();
      const written = [];
      sandbox.patch(backendOf(engine), 'createBuffer', (create) => (byteLength) => {
        return Object.assign(create(byteLength), { write: (bytes) => written.push(bytes.buffer) });
      });
      const data = floats(1, 2);
      engine.buffer(data);
      expect(written[0]).to.equal(data.buffer);
    });

    it('drains a long backlog in order, without recursion', async () => {
      const engine = await sandbox.engine();
      const data = engine.buffer(floats(0));
      const release = await holdQueue(engine);
      for (let value = 1; value <= 50_000; value++) data.write(floats(value));
      release();
      expect(await contents(data)).to.eql([50_000]);
    });

    it('finishes without waiting for later work', async () => {
      const engine = await sandbox.engine();
      const endless = await interceptedKernel(engine, ADD_ONE, () => new Promise(() => {}));
      const release = await holdQueue(engine);
      const finished = engine.finish();
      endless.dispatch({ data: engine.buffer(4) }, { threads: 1 });
      expect(await Promise.race([finished, sleep(5).then(() => 'waiting')])).to.equal('waiting');
      release();
      expect(await finished).to.equal(undefined);
    });

    it("reads a Node Buffer's data back as a plain Uint8Array", async () => {
      const engine = await sandbox.engine();
      const result = await engine.buffer(Buffer.from('abcd')).read();
      expect([result.constructor, ...result]).to.eql([Uint8Array, 97, 98, 99, 100]);
    });
  });

  it('never calls back a loop that is stopped at once, or whose engine is destroyed at once', async () => {
    const [engine, other] = [await sandbox.engine(), await sandbox.engine()];
    const times = [];
    engine.loop((time) => times.push(time))();
    other.loop((time) => times.push(time));
    other.destroy();
    await new Promise((resolve) => engine.loop(resolve));
    expect(times).to.eql([]);
  });

  it('loops without requestAnimationFrame, until the engine is destroyed', async () => {
    const engine = await sandbox.engine();
    const times = [];
    engine.loop((time) => times.push(time));
    await until(() => times.length >= 3);
    engine.destroy();
    const count = times.length;
    await sleep(50);
    expect(times).to.have.length(count);
    expect(times[2]).to.be.above(times[0]);
  });
});
