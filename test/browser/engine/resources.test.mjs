import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { contents, floats, holdQueue, throws } from '../../support/engine.mjs';

/** Each format's array type, and its count of channels. */
const FORMATS = {
  rgba8unorm: [Uint8Array, 4],
  rgba8snorm: [Int8Array, 4],
  rgba8uint: [Uint8Array, 4],
  rgba8sint: [Int8Array, 4],
  bgra8unorm: [Uint8Array, 4],
  rgba16uint: [Uint16Array, 4],
  rgba16sint: [Int16Array, 4],
  rgba16float: [Uint16Array, 4],
  r32uint: [Uint32Array, 1],
  r32sint: [Int32Array, 1],
  r32float: [Float32Array, 1],
  rg32uint: [Uint32Array, 2],
  rg32sint: [Int32Array, 2],
  rg32float: [Float32Array, 2],
  rgba32uint: [Uint32Array, 4],
  rgba32sint: [Int32Array, 4],
  rgba32float: [Float32Array, 4],
};

const counting = (Type, length) => Type.from({ length }, (_, index) => index + 1);
const [RED, GREEN, BLUE] = [0, 1, 2].map((channel) => [0, 1, 2, 3].map((at) => (at === channel || at === 3 ? 255 : 0)));

/** One pixel wide and two high: `top` above blue. */
function paintCanvas(top, canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 2 })) {
  canvas.getContext('2d').putImageData(new ImageData(Uint8ClampedArray.of(...top, ...BLUE), 1), 0, 0);
  return canvas;
}

describe('engine: resources', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });

    describe('a buffer', () => {
      it('starts zeroed, and reads as `as`, else as what it was made from, else as bytes', async () => {
        const { engine } = context;
        expect(await engine.buffer(8).read()).to.eql(new Uint8Array(8));
        const buffer = engine.buffer(Int32Array.of(7, -1, 2, 7).subarray(1, 3));
        expect(buffer.byteLength).to.equal(8);
        expect(await buffer.read()).to.eql(Int32Array.of(-1, 2));
        expect(await buffer.read({ as: Uint32Array })).to.eql(Uint32Array.of(0xffffffff, 2));
        expect(await engine.buffer(Uint8Array.of(1, 2, 3, 4).buffer).read()).to.eql(Uint8Array.of(1, 2, 3, 4));
      });

      it('reads a range, into an array of the caller', async () => {
        const buffer = context.engine.buffer(floats(1, 2, 3, 4));
        const whole = floats(9, 9, 9, 9);
        const into = whole.subarray(1);
        expect(await buffer.read({ byteOffset: 4, byteLength: 8, into })).to.equal(into);
        expect(whole).to.eql(floats(9, 2, 3, 9));
        expect((await buffer.read({ byteOffset: 12 })).buffer.byteLength).to.equal(4);
      });

      it('writes, clears and copies ranges', async () => {
        const [a, b] = [context.engine.buffer(counting(Float32Array, 6)), context.engine.buffer(new Float32Array(7))];
        a.write(floats(20), 4);
        a.clear(8, 4);
        b.copyFrom(a);
        b.copyFrom(a, { sourceOffset: 4, byteOffset: 24, byteLength: 4 });
        a.clear(16);
        expect(await contents(a)).to.eql([1, 20, 0, 4, 0, 0]);
        expect(await contents(b)).to.eql([1, 20, 0, 4, 5, 6, 20]);
      });

      it('refuses a write that is unaligned or runs past the end, and changes nothing', async () => {
        const buffer = context.engine.buffer(floats(1, 2));
        throws(() => buffer.write(floats(9), 2), 'argument', /multiple of 4/);
        throws(() => buffer.write(new Uint8Array(3)), 'argument', /multiple of 4/);
        throws(() => buffer.write(floats(9, 9), 4), 'argument', /past the end/);
        expect(await contents(buffer)).to.eql([1, 2]);
      });

      it('may be empty, or end in part of a word', async () => {
        const empty = context.engine.buffer(new Float32Array(0));
        empty.clear();
        expect(await empty.read()).to.eql(new Float32Array(0));
        const [odd, copy] = [context.engine.buffer(Uint16Array.of(1, 2, 3)), context.engine.buffer(6)];
        odd.write(Uint16Array.of(4), 4);
        copy.copyFrom(odd);
        expect(await odd.read()).to.eql(Uint16Array.of(1, 2, 4));
        expect(await contents(copy)).to.eql([1, 0, 2, 0, 4, 0]);
      });
    });

    it("throws 'limit' at the call for an allocation that is too large", () => {
      const { engine } = context;
      throws(() => engine.buffer(engine.limits.maxBufferSize + 4), 'limit');
      throws(() => engine.texture({ width: engine.limits.maxTextureSize + 1, format: 'r32float' }), 'limit');
    });

    describe('a texture', () => {
      it('starts zeroed, and keeps its texels in the array type of its format', async () => {
        for (const [format, [Type, channels]] of Object.entries(FORMATS)) {
          const texture = context.engine.texture({ width: 3, height: 2, format });
          const zeros = texture.read();
          texture.write(counting(Type, 6 * channels));
          expect(await zeros, format).to.eql(new Type(6 * channels));
          expect(await texture.read(), format).to.eql(counting(Type, 6 * channels));
          texture.destroy();
        }
      });

      for (const dimension of ['2d', '3d']) {
        it(`writes and reads boxes and levels of a deep ${dimension} one`, async () => {
          const shape = { width: 3, height: 2, depthOrArrayLayers: 2, dimension, mipLevelCount: 2, format: 'r32uint' };
          const texture = context.engine.texture({ ...shape, data: counting(Uint32Array, 12) });
          expect(texture).to.include(shape);
          texture.write(Uint32Array.of(50, 60), { x: 1, y: 1, z: 1 });
          texture.write(Uint32Array.of(70), { mipLevel: 1, depth: 1 });
          expect(await contents(texture, { x: 1, y: 1 })).to.eql([5, 6, 50, 60]);
          expect(await contents(texture, { width: 1, depth: 1 })).to.eql([1, 4]);
          expect(await contents(texture, { mipLevel: 1 })).to.eql(dimension === '3d' ? [70] : [70, 0]);
        });
      }

      it('writes at a byte offset, across rows and layers', async () => {
        const texture = context.engine.texture({ width: 2, height: 3, depthOrArrayLayers: 2, format: 'r32uint' });
        texture.write(counting(Uint32Array, 8), 4);
        expect(await contents(texture)).to.eql([0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0]);
      });

      it('is made from each kind of picture, top row first', async () => {
        const canvas = paintCanvas(RED);
        const image = Object.assign(new Image(50, 50), { src: canvas.toDataURL() });
        await image.decode();
        const pictures = [canvas, image, await createImageBitmap(canvas), paintCanvas(RED, new OffscreenCanvas(1, 2))];
        for (const source of [...pictures, canvas.getContext('2d').getImageData(0, 0, 1, 2)]) {
          for (const descriptor of [source, { source }, { data: source }]) {
            const texture = context.engine.texture(descriptor);
            expect(texture).to.include({ width: 1, height: 2, format: 'rgba8unorm' });
            expect(await contents(texture), String(source)).to.eql([...RED, ...BLUE]);
          }
        }
      });

      it("is made from a video's frame", async () => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 8 });
        const video = Object.assign(document.createElement('video'), { muted: true });
        throws(() => context.engine.texture(video), 'argument', /not loaded/);
        video.srcObject = canvas.captureStream();
        Object.assign(canvas.getContext('2d'), { fillStyle: 'white' }).fillRect(0, 0, 16, 8);
        await video.play();
        const texture = context.engine.texture(video);
        video.srcObject.getTracks()[0].stop();
        expect(await texture.read()).to.eql(new Uint8Array(16 * 8 * 4).fill(255));
      });

      it('captures a picture at the call, even while the queue is held up', async () => {
        const canvas = paintCanvas(RED);
        const texture = context.engine.texture(canvas);
        const first = contents(texture);
        const release = await holdQueue(context.engine);
        texture.write(paintCanvas(GREEN, canvas));
        paintCanvas(BLUE, canvas);
        release();
        expect(await first).to.eql([...RED, ...BLUE]);
        expect(await contents(texture)).to.eql([...GREEN, ...BLUE]);
      });

      it('takes a smaller picture only at a stated position', async () => {
        const texture = context.engine.texture({ width: 2, height: 2, format: 'rgba8unorm' });
        throws(() => texture.write(paintCanvas(RED)), 'argument', /1 x 2/);
        throws(() => texture.write(paintCanvas(RED), { y: 1 }), 'argument', /height/);
        throws(() => context.engine.texture({ source: paintCanvas(RED), format: 'r32float' }), 'argument');
        throws(() => context.engine.texture(new Image()), 'argument', /not loaded/);
        texture.write(paintCanvas(RED), { x: 1 });
        expect(await contents(texture)).to.eql([0, 0, 0, 0, ...RED, 0, 0, 0, 0, ...BLUE]);
      });
    });
  });
});
