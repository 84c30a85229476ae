import { expect } from 'chai';
import fc from 'fast-check';
import { estimateWork } from '../../../src/backends/webgpu/supervision/estimate-work.js';
import { nextBox, Pace } from '../../../src/backends/webgpu/supervision/slices.js';
import { compileWgsl } from '../../../src/wgsl/index.js';
import { kernelOver, listOf } from '../../support/small-kernels.mjs';

describe('slices of a WebGPU dispatch', () => {
  it('cover each workgroup once, in order', () => {
    const side = fc.integer({ min: 1, max: 7 });
    const property = fc.property(fc.tuple(side, side, side), fc.integer({ min: 1, max: 120 }), (size, most) => {
      const covered = [];
      while (covered.length < size[0] * size[1] * size[2]) {
        const [[x, y, z], [width, height, depth]] = nextBox(size, covered.length, most);
        expect(width * height * depth).to.be.within(1, most);
        for (let k = z; k < z + depth; k++)
          for (let j = y; j < y + height; j++)
            for (let i = x; i < x + width; i++) covered.push((k * size[1] + j) * size[0] + i);
      }
      expect(covered).to.eql(listOf(size[0] * size[1] * size[2]));
    });
    fc.assert(property, { seed: 1 });
  });

  /** The slice that a pace arrives at, on a device that takes `timeFor(workgroups)`. */
  function settledSlice(operations, timeFor) {
    const pace = new Pace();
    for (let round = 0; round < 20; round++) {
      const slice = pace.sliceFor(operations);
      pace.record(slice, operations, timeFor(slice));
    }
    return pace.sliceFor(operations);
  }

  it('settle at 80 ms on a slow device and on a fast one', () => {
    expect(settledSlice(1e5, (count) => count / 2)).to.be.closeTo(160, 1);
    expect(settledSlice(1e5, (count) => 2 + count / 1e4)).to.be.within(7e5, 8e5);
  });

  it('fill a device that takes as long over 512 long workgroups as over one', () => {
    expect(settledSlice(1e9, (count) => 100 * Math.ceil(count / 512))).to.equal(512);
  });

  it('are sized by an estimate that follows the uniforms and the lengths of arrays', () => {
    const body = 'for (var j = 0u; j < params.y; j++) { for (var k = 0u; k < arrayLength(&o); k += 2) { o[k] += j; } }';
    const program = compileWgsl(kernelOver('params: vec2u, o', body));
    const estimate = (count, byteLength) =>
      estimateWork(program)(
        new Map([
          [program.globals[0], { kind: 'bytes', bytes: new Uint8Array(Uint32Array.of(0, count).buffer) }],
          [program.globals[1], { kind: 'buffer', byteLength }],
        ]),
      );
    expect(estimate(1000, 40000) / estimate(100, 4000)).to.be.closeTo(100, 1);
  });
});
