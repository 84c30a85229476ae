import { expect } from 'chai';
import { GlBuffer } from '../../../src/backends/webgl2/device/buffer.js';
import { forEachBackend } from '../../support/backends.mjs';
import { expectSame, integers, readWords, sheetOf, useGpu } from './use-gpu.mjs';

const bytesOf = (array) => new Uint8Array(array.buffer);

forEachBackend(() => {
  describe('a buffer', () => {
    const context = useGpu();

    for (const [special, value] of Object.entries({ denormal: 1e-40, NaN: NaN, infinity: -Infinity })) {
      it(`leaves float sheets for good at any ${special}`, async () => {
        const buffer = new GlBuffer(context.gpu, 80000);
        buffer.write(bytesOf(Float32Array.of(1.5, -0)), 0);
        expect(buffer.sheet.format).to.equal('rgba32f');
        buffer.write(bytesOf(Float32Array.of(value)), 8);
        expectSame(await buffer.read(0, 12), bytesOf(Float32Array.of(1.5, -0, value)));
        buffer.clear(0, 80000);
        expect(buffer.sheet.format).to.equal('rgba32ui');
      });
    }

    it('stays on the host while it is small and only the host has written it', async () => {
      const { gpu } = context;
      const before = gpu.sheets.allocations;
      const buffer = new GlBuffer(gpu, 12);
      buffer.write(bytesOf(Uint32Array.of(7)), 4);
      expectSame(buffer.hostWords, [0, 7, 0]);
      expect(gpu.sheets.allocations).to.equal(before);
      buffer.commit(sheetOf(gpu, 1, 1, Uint32Array.of(1, 2, 3, 0)));
      buffer.write(bytesOf(Uint32Array.of(9)), 0);
      expect(buffer.hostWords).to.equal(undefined);
      expectSame(new Uint32Array((await buffer.read(0, 12)).buffer), [9, 2, 3]);
      buffer.clear(0, 12);
      expectSame(buffer.hostWords, [0, 0, 0]);
    });

    for (const rect of [
      { x: 1, y: 2, width: 2, height: 1 },
      { x: 1, y: 1, width: 6, height: 6 },
    ]) {
      it(`takes only a ${rect.width} x ${rect.height} rectangle of a commit`, async () => {
        const buffer = new GlBuffer(context.gpu, 1024);
        buffer.write(bytesOf(new Uint32Array(256).fill(1)), 0);
        buffer.commit(sheetOf(context.gpu, 8, 8, new Uint32Array(256).fill(2)), rect);
        const inside = (x, y) => x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
        const expected = Array.from({ length: 256 }, (_, i) => (inside((i >> 2) % 8, i >> 5) ? 2 : 1));
        expectSame(await readWords(context.gpu, buffer.sheet), expected);
      });
    }

    it('follows an array through random writes, clears, copies and reads, with zero padding', async () => {
      const { gpu } = context;
      const next = integers(1);
      for (let round = 0; round < 24; round++) {
        const lengths = [1, 3, 37, 250, 16385, 20002];
        const pair = [0, 1].map(() => new Uint32Array(lengths[next(6)]));
        const buffers = pair.map((words) => new GlBuffer(gpu, words.byteLength));
        const checks = [];
        for (let step = 0; step < 16; step++) {
          const which = next(2);
          const [words, buffer, other] = [pair[which], buffers[which], pair[1 - which]];
          const start = next(4) ? next(words.length) : 0;
          const count = next(4) ? next(words.length - start + 1) : words.length - start;
          const action = next(5);
          if (action === 0) {
            const plain = round % 3 || next(2);
            const data = Uint32Array.from({ length: count }, () => (plain ? 0x3f000000 + next(2 ** 24) : next(99)));
            words.set(data, start);
            buffer.write(bytesOf(data), 4 * start);
          } else if (action === 1) {
            words.fill(0, start, start + count);
            buffer.clear(4 * start, 4 * count);
          } else if (action === 2) {
            const length = Math.min(count, other.length);
            const from = next(other.length - length + 1);
            words.set(other.subarray(from, from + length), start);
            buffer.copyFrom(buffers[1 - which], 4 * from, 4 * start, 4 * length);
          } else if (action === 3) {
            expect(buffer.sheet.width).to.equal(buffer.width);
            buffer.touch();
          }
          checks.push([buffer.read(4 * start, 4 * count), bytesOf(words.slice(start, start + count))]);
        }
        for (const [read, expected] of checks) expectSame(await read, expected, `round ${round}`);
        for (const [i, buffer] of buffers.entries()) {
          const padded = new Uint32Array(4 * buffer.width * buffer.height);
          padded.set(pair[i]);
          expectSame(await readWords(gpu, buffer.sheet), padded, `sheet of round ${round}`);
          buffer.destroy();
        }
      }
    });
  });
}, ['webgl2']);
