import { expect } from 'chai';
import { DownlevelError } from '../../../src/index.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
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
  throws,
  until,
  useSandbox,
} from '../../support/engine.mjs';

describe('engine: the queue', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });
    const sandbox = useSandbox();

    for (const state of ['idle', 'held up']) {
      const begin = (engine) => (state === 'idle' ? () => {} : holdQueue(engine));

      it(`gives each read the data as of its call, when ${state}`, async () => {
        const { engine } = context;
        const addOne = await engine.kernel(ADD_ONE);
        const release = await begin(engine);
        const data = engine.buffer(floats(1, 2, 3));
        const reads = [contents(data)];
        addOne.dispatch({ data }, { threads: 3 });
        reads.push(contents(data));
        data.write(floats(10), 4);
        addOne.dispatch({ data }, { threads: 2 });
        reads.push(contents(data));
        data.clear();
        release();
        expect((await Promise.all(reads)).join(' ')).to.equal('1,2,3 2,3,4 3,11,4');
      });

      it(`captures arguments at the call, when ${state}`, async () => {
        const { engine } = context;
        const scale = await engine.kernel(SCALE);
        const release = await begin(engine);
        const source = floats(1, 2);
        const outputs = [0, 1].map(() => engine.buffer(new Float32Array(2)));
        const texture = engine.texture({ width: 2, format: 'r32float', data: source });
        const bindings = { params: { factor: 2 }, input: engine.buffer(source), output: outputs[0] };
        const size = { threads: [2] };
        scale.dispatch(bindings, size);
        source.fill(99);
        [bindings.params.factor, bindings.output, size.threads[0]] = [3, outputs[1], 1];
        scale.dispatch(bindings, size);
        bindings.params.factor = 99;
        release();
        expect(await contents(outputs[0])).to.eql([2, 4]);
        expect(await contents(outputs[1])).to.eql([3, 0]);
        expect(await contents(texture)).to.eql([1, 2]);
      });

      it(`lets a destroyed resource's work and reads finish, when ${state}`, async () => {
        const { engine } = context;
        const scale = await engine.kernel(SCALE);
        const release = await begin(engine);
        const [input, output] = [engine.buffer(floats(4)), engine.buffer(floats(0))];
        const dispatch = () => scale.dispatch({ params: { factor: 2 }, input, output }, { threads: 1 });
        dispatch();
        const read = contents(output);
        for (const buffer of [input, output, input]) buffer.destroy();
        release();
        throws(dispatch, 'destroyed', /'input'/);
        throws(() => input.write(floats(1)), 'destroyed');
        await rejects(output.read(), 'destroyed');
        expect(await read).to.eql([8]);
        await engine.finish();
      });

      it(`rejects pending promises and emits nothing on destroy, when ${state}`, async () => {
        const engine = await sandbox.engine({ backend });
        const [events, logged] = [recordEvents(engine), sandbox.console('error')];
        const addOne = await engine.kernel(ADD_ONE);
        const release = await begin(engine);
        const data = engine.buffer(16);
        addOne.dispatch({ data }, { threads: 4 });
        const pending = [data.read(), engine.finish(), engine.kernel(SCALE)];
        engine.destroy();
        engine.destroy();
        data.destroy();
        pending.push(data.read(), engine.finish(), engine.kernel(ADD_ONE));
        await Promise.all(pending.map((promise) => rejects(promise, 'destroyed')));
        throws(() => addOne.dispatch({ data }, { threads: 1 }), 'destroyed');
        throws(() => engine.buffer(4), 'destroyed');
        release();
        await sleep(20);
        expect([...events, ...logged]).to.eql([]);
      });
    }

    it('passes test mode with buffers, plain values and textures', async () => {
      const engine = await sandbox.engine({ backend, verify: true });
      const events = recordEvents(engine);
      const [scale, paint] = [await engine.kernel(SCALE), await engine.kernel(PAINT)];
      const [input, output] = [engine.buffer(floats(1, 2, 3)), engine.buffer(new Float32Array(3))];
      const image = engine.texture({ width: 4, height: 2, format: 'rgba8unorm', mipLevelCount: 2 });
      scale.dispatch({ params: { factor: 2 }, input, output }, { threads: 3 });
      scale.dispatch({ params: { factor: 5 }, input: output, output: input }, { threads: 2 });
      paint.dispatch({ color: [1, 0, 0, 1], image: image.view({ baseMipLevel: 1 }) }, { threads: 1 });
      expect(await contents(input)).to.eql([10, 20, 3]);
      expect(await contents(image, { mipLevel: 1 })).to.eql([255, 0, 0, 255, 0, 0, 0, 0]);
      await engine.finish();
      expect(events).to.eql([]);
    });

    for (const verify of [false, true]) {
      it(`mends spoilt data just where a kernel stores afresh${verify ? ', in test mode' : ''}`, async () => {
        const engine = await sandbox.engine({ backend, verify });
        const events = recordEvents(engine);
        const fail = () => Promise.reject(new DownlevelError('limit', 'too much'));
        const [scale, paint] = [await engine.kernel(SCALE), await engine.kernel(PAINT)];

        const output = engine.buffer(new Float32Array(67));
        const scaling = { params: { factor: 2 }, input: engine.buffer(floats(1, 2, 3)), output: output.range(256) };
        (await interceptedKernel(engine, SCALE, fail)).dispatch({ ...scaling, output }, { threads: 3 });
        scale.dispatch(scaling, { threads: 2 });
        expect(await contents(output, { byteOffset: 256, byteLength: 8 })).to.eql([2, 4]);
        await rejects(output.read({ byteOffset: 264 }), 'limit');
        scale.dispatch(scaling, { threads: 3 });
        expect(await contents(output, { byteOffset: 256 })).to.eql([2, 4, 6]);
        await rejects(output.read(), 'limit');

        const image = engine.texture({ width: 2, height: 2, format: 'rgba8unorm' });
        (await interceptedKernel(engine, PAINT, fail)).dispatch({ color: [0, 0, 0, 0], image }, { threads: 1 });
        paint.dispatch({ color: [1, 1, 1, 1], image }, { threads: [2, 1] });
        expect(await contents(image, { height: 1 })).to.eql(Array(8).fill(255));
        await rejects(image.read({ x: 1 }), 'limit');
        paint.dispatch({ color: [0, 0, 0, 0], image }, { threads: [2, 2] });
        expect(await contents(image)).to.eql(Array(16).fill(0));
        expect(events).to.have.length(2);
      });
    }

    describe('loop', () => {
      it('calls back once a frame until it is stopped, even from inside', async () => {
        const addOne = await context.engine.kernel(ADD_ONE);
        const data = context.engine.buffer(floats(0));
        const times = [];
        const stop = context.engine.loop((time) => {
          addOne.dispatch({ data }, { threads: 1 });
          if (times.push(time) === 3) stop();
        });
        await until(() => times.length === 3);
        await sleep(60);
        expect(await contents(data)).to.eql([3]);
        expect(new Set(times).size).to.equal(3);
      });

      it('skips frames while the device is busy, or the callback is', async () => {
        const release = await holdQueue(context.engine);
        const pending = [];
        sandbox.later(context.engine.loop(() => new Promise((resolve) => pending.push(resolve))));
        await sleep(60);
        expect(pending).to.have.length(0);
        release();
        await until(() => pending.length);
        await sleep(60);
        expect(pending).to.have.length(1);
        pending[0]();
        await until(() => pending.length === 2);
      });

      it("waits for each frame's checks in test mode", async () => {
        const engine = await sandbox.engine({ backend, verify: true });
        const addOne = await engine.kernel(ADD_ONE);
        const data = engine.buffer(floats(0));
        const [seen, finishedAtStart] = [[], []];
        engine.loop(() => {
          finishedAtStart.push(seen.length);
          addOne.dispatch({ data }, { threads: 1 });
          engine.finish().then(
            () => seen.push(true),
            () => {},
          );
        });
        await until(() => finishedAtStart.length >= 4);
        expect(finishedAtStart.slice(0, 4)).to.eql([0, 1, 2, 3]);
      });
    });
  });
});
