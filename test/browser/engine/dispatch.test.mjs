import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { ADD_ONE, contents, floats, rejects, SCALE, throws } from '../../support/engine.mjs';

const GRID = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(2, 2, 2)
  fn main(@builtin(global_invocation_id) id: vec3u) { data[(id.z * 4 + id.y) * 4 + id.x] = 1; }`;

const LENGTH = `
  @group(0) @binding(0) var<storage> input: array<u32>;
  @group(0) @binding(1) var<storage, read_write> output: array<u32>;
  @compute @workgroup_size(3)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    output[id.x] = select(input[id.x], arrayLength(&input), id.x == 2);
  }`;

const HALVE = `
  @group(0) @binding(0) var source: texture_2d<f32>;
  @group(0) @binding(1) var how: sampler;
  @group(0) @binding(2) var halved: texture_storage_2d<rgba8unorm, write>;
  @compute @workgroup_size(1)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(halved, id.xy, textureSampleLevel(source, how, vec2f(0.5), 0));
  }`;

describe('engine: dispatch', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });

    it('says where the kernel runs, and how', async () => {
      const kernel = await context.engine.kernel(ADD_ONE);
      expect([context.engine.backend, kernel.backend, kernel.explain().backend]).to.eql(Array(3).fill(backend));
      expect(kernel.explain().passes).not.to.be.empty;
    });

    it('shows the line of a compile error, with a caret', async () => {
      const error = await rejects(context.engine.kernel(ADD_ONE.replace('+= 1', '+= oops')), 'compile', /oops.*\n *\^/);
      expect(error).to.include({ line: 4, column: 69 });
    });

    describe('bindings', () => {
      it('takes a uniform as a plain value, or as any buffer that is long enough', async () => {
        const { engine } = context;
        const scale = await engine.kernel(SCALE);
        const [input, output] = [engine.buffer(floats(3)), engine.buffer(floats(0))];
        const long = engine.buffer(new Float32Array(20_000).fill(4).fill(5, 64));
        for (const [params, product] of [
          [{ factor: 2 }, 6],
          [input, 9],
          [long, 12],
          [long.range(256), 15],
        ]) {
          scale.dispatch({ params, input, output }, { threads: 1 });
          expect(await contents(output)).to.eql([product]);
        }
      });

      it("bounds a kernel by a buffer's or a range's own length, under any type", async () => {
        const { engine } = context;
        const kernel = await engine.kernel(LENGTH);
        const output = engine.buffer(new Uint32Array(3));
        for (const [input, result] of [
          [engine.buffer(floats(1)), [0x3f800000, 0, 1]],
          [engine.buffer(Uint16Array.of(5, 0, 6)), [5, 0, 1]],
          [engine.buffer(Uint32Array.from({ length: 70 }, (_, index) => index)).range(256, 4), [64, 0, 1]],
        ]) {
          kernel.dispatch({ input, output }, { threads: 3 });
          expect(await contents(output)).to.eql(result);
        }
      });

      it('writes only within a bound range', async () => {
        const data = context.engine.buffer(new Float32Array(68));
        (await context.engine.kernel(ADD_ONE)).dispatch({ data: data.range(256, 8) }, { workgroups: 1 });
        expect(await contents(data, { byteOffset: 248 })).to.eql([0, 0, 1, 1, 0, 0]);
      });

      it('refuses a missing or unknown name, a small buffer and an alias, and changes nothing', async () => {
        const { engine } = context;
        const scale = await engine.kernel(SCALE);
        const good = { params: { factor: 2 }, input: engine.buffer(floats(1)), output: engine.buffer(floats(7)) };
        const dispatch = (change) => () => scale.dispatch({ ...good, ...change }, { threads: 1 });
        throws(dispatch({ input: undefined }), 'argument', /'input' is missing/);
        throws(dispatch({ imput: good.input }), 'argument', /'imput'.*params, input, output/);
        throws(dispatch({ input: engine.buffer(0) }), 'argument', /at least 4/);
        throws(dispatch({ input: good.output }), 'argument', /'output'.*'input'/);
        throws(dispatch({ params: good.output }), 'argument', /'output'.*'params'/);
        expect(await contents(good.output)).to.eql([7]);
        dispatch({ unused: good.output })();
        expect(await contents(good.output)).to.eql([2]);
      });

      it('samples one mip level into the next, but not into itself', async () => {
        const { engine } = context;
        const halve = await engine.kernel(HALVE);
        const data = Uint8Array.of(0, 40, 200, 255, 100, 80, 0, 255);
        const texture = engine.texture({ width: 2, format: 'rgba8unorm', mipLevelCount: 2, data });
        const how = engine.sampler({ magFilter: 'linear', minFilter: 'linear' });
        expect(engine.sampler({ minFilter: 'linear', magFilter: 'linear', lodMinClamp: 0 })).to.equal(how);
        const halved = texture.view({ baseMipLevel: 1 });
        throws(() => halve.dispatch({ source: texture, how, halved }, { threads: 1 }), 'argument', /one resource/);
        halve.dispatch({ source: texture.view({ mipLevelCount: 1 }), how, halved }, { threads: 1 });
        expect(await contents(texture, { mipLevel: 1 })).to.eql([50, 60, 100, 255]);
      });
    });

    describe('sizes', () => {
      /** Checks that `size` runs just the invocations below `extent`, in a grid of 4 x 4 x 4. */
      async function expectCoverage(size, [width, height, depth]) {
        const data = context.engine.buffer(new Uint32Array(64));
        (await context.engine.kernel(GRID)).dispatch({ data }, size);
        const inside = (_, at) => Number(at % 4 < width && (at >> 2) % 4 < height && at >> 4 < depth);
        expect(await contents(data)).to.eql(Array.from({ length: 64 }, inside));
      }

      it('runs exactly the threads asked for', async () => {
        await expectCoverage({ threads: 3 }, [3, 1, 1]);
        await expectCoverage({ threads: [1, 3] }, [1, 3, 1]);
        await expectCoverage({ threads: [3, 2, 3] }, [3, 2, 3]);
      });

      it('runs whole workgroups', async () => {
        await expectCoverage({ workgroups: 2 }, [4, 2, 2]);
        await expectCoverage({ workgroups: [1, 2, 1] }, [2, 4, 2]);
      });

      it('takes an indirect size from a buffer or a range', async () => {
        const counts = context.engine.buffer(Uint32Array.of(2, 1, 1, 2));
        await expectCoverage({ indirect: counts }, [4, 2, 2]);
        await expectCoverage({ indirect: counts.range(4) }, [2, 2, 4]);
      });

      it('does nothing for zero', async () => {
        await expectCoverage({ threads: 0 }, [0, 0, 0]);
        await expectCoverage({ workgroups: [1, 0] }, [0, 0, 0]);
      });

      it('needs whole workgroups of threads for a kernel with barriers, or an unchecked one', async () => {
        const { engine } = context;
        const barrier = `fn wait() { workgroupBarrier(); } ${ADD_ONE.replace('data[id.x]', 'wait(); data[id.x]')}`;
        for (const kernel of [await engine.kernel(barrier), await engine.kernel(ADD_ONE, { unchecked: true })]) {
          const data = engine.buffer(new Float32Array(64));
          throws(() => kernel.dispatch({ data }, { threads: 63 }), 'argument', /multiple of its workgroup size/);
          kernel.dispatch({ data }, { threads: 0 });
          kernel.dispatch({ data }, { threads: 64 });
          expect(await contents(data)).to.eql(Array(64).fill(1));
        }
      });

      it('runs more than 65,535 workgroups along an axis', async () => {
        const kernel = await context.engine.kernel(ADD_ONE.replace('64', '1'));
        const data = context.engine.buffer(new Float32Array(70_001));
        kernel.dispatch({ data }, { workgroups: 70_000 });
        expect((await data.read()).findIndex((value) => value !== 1)).to.equal(70_000);
      });
    });
  });
});
