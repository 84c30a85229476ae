import { expect } from 'chai';
import { createGpu } from '../../../src/backends/webgl2/device/context.js';
import { HEADER } from '../../../src/backends/webgl2/glsl/header.js';
import { forEachBackend } from '../../support/backends.mjs';
import { expectSame, readWords, sheetOf, useGpu } from './use-gpu.mjs';

const FILL = `${HEADER}uniform uint value; out uvec4 o; void main() { o = uvec4(value); }`;
const ADD_ONE = `${HEADER}uniform usampler2D source; out uvec4 o;
void main() { o = texelFetch(source, ivec2(gl_FragCoord.xy), 0) + 1u; }`;
const rejection = (promise) =>
  promise.then(
    () => expect.fail('it did not reject'),
    (error) => error,
  );

forEachBackend(() => {
  describe('the device', () => {
    const context = useGpu();

    it('limits a pass to its rectangle and channels, and ignores spare uniforms', async () => {
      const { gpu } = context;
      const target = gpu.acquire(2, 2, 'rg32ui');
      gpu.clear(target);
      const rect = { x: 1, y: 0, width: 1, height: 2 };
      const uniforms = { value: 0xfffffffe, spare: 1, spareSheet: target };
      gpu.draw({ fragment: FILL, uniforms, targets: [target], rect, colorMask: [false, true, true, true] });
      expectSame(await readWords(gpu, target), [0, 0, 0, 0xfffffffe, 0, 0, 0, 0xfffffffe]);
    });

    it('reads each state of a ping-pong as of the call', async () => {
      const { gpu } = context;
      let [from, to] = [sheetOf(gpu, 1, 1, Uint32Array.of(5), 'r32ui'), gpu.acquire(1, 1, 'r32ui')];
      const reads = [];
      for (let step = 0; step < 4; step++, [from, to] = [to, from]) {
        gpu.draw({ fragment: ADD_ONE, uniforms: { source: from }, targets: [to] });
        reads.push(readWords(gpu, to));
      }
      expect((await Promise.all(reads)).map(([word]) => word)).to.eql([6, 7, 8, 9]);
    });

    it('leaves no sampler on a sheet that has become the target', async () => {
      const { gpu } = context;
      const [a, b] = [sheetOf(gpu, 1, 1, Uint32Array.of(5), 'r32ui'), gpu.acquire(1, 1, 'r32ui')];
      gpu.draw({ fragment: ADD_ONE, uniforms: { source: a }, targets: [b] });
      gpu.draw({ fragment: ADD_ONE, uniforms: {}, targets: [a] });
      expectSame(await readWords(gpu, a), [1]);
      expect(() => gpu.draw({ fragment: ADD_ONE, uniforms: { source: a }, targets: [a] })).to.throw('own target');
    });

    it('scatters points to several attachments', async () => {
      const { gpu } = context;
      const targets = [gpu.acquire(4, 1, 'r32ui'), gpu.acquire(4, 1, 'r32ui')];
      targets.forEach((sheet) => gpu.clear(sheet));
      const vertex = `${HEADER}flat out uint id;
void main() { id = uint(gl_VertexID); gl_Position = vec4(0.75 - 0.5 * float(gl_VertexID), 0, 0, 1); gl_PointSize = 1.0; }`;
      const fragment = `${HEADER}flat in uint id; layout(location = 0) out uvec4 a; layout(location = 1) out uvec4 b;
void main() { a = uvec4(id + 1u); b = uvec4(id + 10u); }`;
      await gpu.prepare(fragment, vertex);
      gpu.draw({ fragment, vertex, uniforms: {}, targets, points: 3 });
      expectSame(await readWords(gpu, targets[0]), [0, 3, 2, 1]);
      expectSame(await readWords(gpu, targets[1]), [0, 12, 11, 10]);
    });

    it('gives the log of a shader that does not compile', async () => {
      const error = await rejection(context.gpu.prepare(`${HEADER}out uvec4 o; void main() { o = missing; }`));
      expect(error).to.include({ name: 'DownlevelError', code: 'unsupported' });
      expect(error.message).to.include('missing');
    });

    it('reuses idle sheets, and deletes the oldest past the budget', () => {
      const { gpu } = context;
      const sheets = Array.from({ length: 4 }, () => gpu.acquire(1024, 1024, 'rgba32ui'));
      sheets.forEach((sheet) => gpu.release(sheet));
      expect(sheets.map(({ texture }) => gpu.gl.isTexture(texture))).to.eql([false, true, true, true]);
      expect(gpu.acquire(1024, 1024, 'rgba32ui')).to.equal(sheets[3]);
      expect(() => gpu.acquire(gpu.abilities.maxTextureSize + 1, 1, 'r32ui')).to.throw('limit');
    });

    it('keeps a bounded number of programs', () => {
      const { programs, gl } = context.gpu;
      const sources = Array.from({ length: 257 }, (_, i) => `${FILL}${' '.repeat(i + 1)}`);
      const handles = sources.map((source) => programs.request(source).handle);
      expect([gl.isProgram(handles[0]), gl.isProgram(handles[1])]).to.eql([false, true]);
    });
  });

  describe('a device that fails', () => {
    it('rejects reads and reports the loss', async () => {
      let onLost;
      const reported = new Promise((resolve) => (onLost = resolve));
      const gpu = createGpu();
      gpu.hooks = { onLost, onError: expect.fail };
      const pending = gpu.read(gpu.acquire(1, 1, 'rgba8'));
      gpu.gl.getExtension('WEBGL_lose_context').loseContext();
      for (const error of [await rejection(pending), await rejection(gpu.prepare(FILL)), await reported]) {
        expect(error.code).to.equal('lost');
      }
      gpu.destroy();
    });

    it('reports a draw that WebGL refuses', async () => {
      const errors = [];
      const gpu = createGpu();
      gpu.hooks = { onLost: expect.fail, onError: (error) => errors.push(error) };
      const floats = gpu.acquire(1, 1, 'rgba8');
      gpu.draw({ fragment: FILL, uniforms: {}, targets: [floats] });
      expect(errors).to.include(await rejection(gpu.read(floats)));
      gpu.destroy();
    });

    it('rejects what is pending when it is destroyed, and reports nothing', async () => {
      const gpu = createGpu();
      gpu.hooks = { onLost: expect.fail, onError: expect.fail };
      const pending = gpu.finish();
      gpu.destroy();
      expect((await rejection(pending)).code).to.equal('destroyed');
    });
  });
}, ['webgl2']);
