import { expect } from 'chai';
import { doctored, verdictsOf } from './support.mjs';

// `near` is within rounding error for invocation 1 alone, where the reference finds it false.
const input = Float32Array.of(5, 6, 7);

/** For each kernel: what its three invocations leave in `output`, as the reference runs it and if `near` tips. */
const KERNELS = {
  'a select': ['output[id.x] = select(1, 2, near);', [2, 1, 1], [2, 2, 1]],
  'a variable': ['var y = 1; if (near) { y = 2; } output[id.x] = y;', [2, 1, 1], [2, 2, 1]],
  'a store that is skipped': ['if (near) { output[id.x] = 2; }', [2, 0, 0], [2, 2, 0]],
  'a store that is made': ['if (!near) { output[id.x] = 2; }', [0, 2, 2], [0, 0, 2]],
  'a second store': ['output[id.x] = 1; if (near) { output[id.x] = 2; }', [2, 1, 1], [2, 2, 1]],
  'an early return': ['if (!near) { return; } output[id.x] = 2;', [2, 0, 0], [2, 2, 0]],
  "a function's result": ['output[id.x] = choose(near);', [2, 1, 1], [2, 2, 1]],
  'a break': ['var n = 0; for (; n < 5; n++) { if (near) { break; } } output[id.x] = n;', [0, 5, 5], [0, 0, 5]],
  'a continue': [
    'var n = 0; for (var i = 0; i < 5; i++) { if (near) { continue; } n++; } output[id.x] = n;',
    [0, 5, 5],
    [0, 0, 5],
  ],
  'a switch': [
    'var y = 1; switch (i32(near)) { case 1: { y = 2; } default: {} } output[id.x] = y;',
    [2, 1, 1],
    [2, 2, 1],
  ],
  'an index into a variable': ['var a = array(1, 1); a[u32(near)] = 2; output[id.x] = a[1];', [2, 1, 1], [2, 2, 1]],
  'an index into a buffer': ['output[id.x] = i32(input[u32(near)]);', [6, 5, 5], [6, 6, 5]],
  'a floor': ['output[id.x] = i32(floor(input[id.x] / 3));', [1, 2, 2], [1, 1, 2]],
  'workgroup memory': [
    'tile[lane] = select(1, 2, near); workgroupBarrier(); output[id.x] = tile[lane];',
    [2, 1, 1],
    [2, 2, 1],
  ],
};

const verdictsOn = (body, output = 'array<i32>') =>
  verdictsOf({
    prelude: 'var<workgroup> tile: array<i32, 3>; fn choose(c: bool) -> i32 { if (c) { return 2; } return 1; }',
    declarations: ['var<storage, read> input: array<f32>', `var<storage, read_write> output: ${output}`],
    body: `let near = input[id.x] / 3 < 2; ${body}`,
    before: { input, output: new Int32Array(3) },
    threads: 3,
    workgroupSize: 3,
  });

describe('test mode and a comparison within rounding error', () => {
  for (const [what, [body, plain, tipped]] of Object.entries(KERNELS)) {
    it(`leaves open what hangs on it through ${what}, and judges the other invocations`, async () => {
      const verdictOn = verdictsOn(body);
      expect((await verdictOn({ output: Int32Array.from(plain) })).failure).to.equal(undefined);
      expect(await verdictOn({ output: Int32Array.from(tipped) })).to.include({ failure: undefined, inconclusive: 1 });
      const wrong = doctored(Int32Array.from(tipped), 2, () => 9);
      expect((await verdictOn({ output: wrong })).failure).to.include({ code: 'mismatch' });
    });
  }

  it('judges what comes after the paths have met', async () => {
    const body = 'var i = 0; var n = 0; for (; i < 5; i++) { if (near) { continue; } n++; } output[id.x] = i;';
    expect(await verdictsOn(body)({ output: Int32Array.of(5, 5, 5) })).to.include({ checked: 3, inconclusive: 0 });
  });

  it('knows that a skipped store may reach the rest of the workgroup', async () => {
    const body = 'if (near) { tile[lane] = 2; } workgroupBarrier(); output[id.x] = tile[1];';
    expect(await verdictsOn(body)({ output: Int32Array.of(2, 2, 2) })).to.include({
      failure: undefined,
      inconclusive: 3,
    });
  });

  it('lets a sample on the edge of a bin fall into the next, and no more than that', async () => {
    const verdictOn = verdictsOn('atomicAdd(&output[u32(input[id.x] / 3)], 1);', 'array<atomic<i32>>');
    expect(await verdictOn({ output: Int32Array.of(0, 2, 1) })).to.include({ failure: undefined, inconclusive: 2 });
    expect((await verdictOn({ output: Int32Array.of(1, 2, 1) })).failure).to.include({ index: 0 });
  });
});
