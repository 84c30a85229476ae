import { expect } from 'chai';
import fc from 'fast-check';
import { Heap } from '../../../src/backends/wasm/run/heap.js';
import { throws } from '../../support/engine.mjs';

describe('wasm: the heap', () => {
  it('gives zeroed blocks that never overlap, and gets everything back', () => {
    const steps = fc.array(
      fc.record({ size: fc.integer({ min: 0, max: 40_000 }), victim: fc.option(fc.nat(), { freq: 2 }) }),
    );
    const property = fc.property(steps, (script) => {
      const heap = new Heap(false);
      const { address: start } = heap.allocate(0);
      const held = [];
      script.forEach(({ size, victim }, mark) => {
        if (victim !== null) held.splice(victim % (held.length + 1), 1)[0]?.block.free();
        const block = heap.allocate(size);
        expect(block.bytes.every((byte) => byte === 0)).to.equal(true);
        block.bytes.fill(mark + 1);
        held.push({ block, mark });
      });
      for (const { block, mark } of held) {
        expect(block.bytes.every((byte) => byte === mark + 1)).to.equal(true);
        block.free();
        block.free();
      }
      expect(heap.allocate(1e6).address).to.equal(start);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('grows by no more than it is asked for, and not at all for what it can reuse', () => {
    const heap = new Heap(false);
    let blocks = [];
    for (let round = 0; round < 5; round++) {
      for (const block of blocks) block.free();
      blocks = [3e6, 5e6, 2e6].map((size) => heap.allocate(size));
      heap.allocate(16);
    }
    expect(heap.bytes.length).to.be.below(1e7 + 2 ** 17);
  });

  it("refuses too much with 'limit', and carries on", () => {
    const heap = new Heap(false);
    throws(() => heap.allocate(2 ** 31), 'limit');
    expect(heap.allocate(8).bytes).to.have.length(8);
  });
});
