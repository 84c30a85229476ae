// Specialised shaders: their lanes, their unrolled loops, and the assumptions that they are compiled under.
import { expect } from 'chai';
import { describeCases } from '../../cases/suite.mjs';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { countCalls } from '../../support/gl-calls.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';
import { specialiseAlways } from '../../support/tuning.mjs';

const SOURCE = listOf(300, (k) => (k * k + 7 * k) % 101);
const src = (k) => SOURCE[k] ?? 0;
const sum = (count, term) => listOf(count, term).reduce((a, b) => a + b, 0);

/** Each is a kernel's body, and what it leaves in `o[i]` when `params` is `n`. */
const KERNELS = {
  'reads that straddle texels': ['o[i] = src[i + 1] + 2 * src[i - 3];', (i) => src(i + 1) + 2 * src(i - 3)],
  'lanes that straddle workgroups': ['o[i] = src[l] + 1000 * g.x;', (i) => src(i % 6) + 1000 * Math.floor(i / 6)],
  'lanes that straddle rows': [
    'o[i] = src[(i / params) * 8 + i % params];',
    (i, n) => src(Math.floor(i / n) * 8 + (i % n)),
  ],
  'reads that run backwards, or by twos': ['o[i] = src[63 - i] + src[2 * i + 1];', (i) => src(63 - i) + src(2 * i + 1)],
  'a loop that all lanes share': [
    'var s = 0u; for (var k = 0u; k < params; k++) { s += src[k] * src[k * 8 + i]; } o[i] = s;',
    (i, n) => sum(n, (k) => src(k) * src(k * 8 + i)),
  ],
  'a signed loop with a step, whose counter is used after it': [
    'var s = 0u; var k = -5; for (; k < i32(params) * 3; k += 2) { s += src[k + i32(i)]; } o[i] = s + u32(k);',
    (i, n) => sum(Math.ceil((3 * n + 5) / 2), (k) => src(2 * k - 5 + i)) + 2 * Math.ceil((3 * n + 5) / 2) - 5,
  ],
  'a shared loop on each side of a branch that parts the lanes': [
    `var s = 1u;
     if (src[i] % 3 == 0) { for (var k = 0u; k < src[params]; k++) { s += k + i; } }
     else { for (var k = 0u; k < src[1]; k++) { s += src[k]; } }
     o[i] = s;`,
    (i, n) => 1 + (src(i) % 3 === 0 ? sum(src(n), (k) => k + i) : sum(src(1), src)),
  ],
  'a loop that lanes leave at different times': [
    'var k = 0u; for (; k < 50; k++) { if (src[k] > src[i]) { break; } } o[i] = k;',
    (i) => [...listOf(50).filter((k) => src(k) > src(i)), 50][0],
  ],
  'a loop of its own inside a shared one, which would not end for a lane that skips it': [
    `var s = 0u;
     if (i % 2 == 0) { for (var k = 0u; k < src[1]; k++) { for (var j = i % 8; j != 0; j -= 2) { s += k; } } }
     o[i] = s;`,
    (i) => (i % 2 ? 0 : ((i % 8) / 2) * sum(src(1), (k) => k)),
  ],
  'an infinity on the side that a lane does not take': [
    `var y = 5.0; let x = f32(i % 2);
     if (x != 0.0) { for (var k = 0u; k < src[1]; k++) { y += 1.0 / x; } }
     o[i] = u32(y);`,
    (i) => 5 + (i % 2) * src(1),
  ],
  'a local array': [
    'var a: array<u32, 4>; a[i % 4] = i; a[src[i] % 4] += 1; o[i] = a[0] + 2 * a[3];',
    (i) => sum(4, (k) => [1, 0, 0, 2][k] * ((i % 4 === k ? i : 0) + (src(i) % 4 === k ? 1 : 0))),
  ],
};

const wgslOf = (body) => kernelOver('params: u32, src, o', `_ = params; _ = &src; ${body}`, { size: 6 });

function describeKernels(context) {
  for (const [name, [body, expected]] of Object.entries(KERNELS)) {
    it(`is right with ${name}`, async () => {
      for (const [n, threads] of [
        [12, 64],
        [7, 45],
      ]) {
        const inputs = { params: n, src: Uint32Array.from(SOURCE), o: wordsOf(64, () => 9) };
        const { o } = await runOnce(context.engine, wgslOf(body), inputs, { threads });
        expect(o).to.eql(listOf(64, (i) => (i < threads ? expected(i, n) : 9)));
      }
    });
  }
}

function describeSharing(context) {
  async function fetchesOf(body) {
    const inputs = { params: 16, src: Uint32Array.from(SOURCE), o: new Uint32Array(64) };
    await runOnce(context.engine, wgslOf(body), inputs, { threads: 64 });
    const { passes, notes } = (await context.engine.kernel(wgslOf(body))).explain();
    expect(notes.join()).to.include('lanes');
    return passes[0].code.split('void main')[1].match(/\w+_fetch/g);
  }

  it('fetches a uniform or consecutive address once, and not what it overwrites', async () => {
    expect(await fetchesOf('o[i] = src[i] + src[i + 16] + src[i / params];')).to.have.lengthOf(3);
  });

  it('fetches a run of four words once', async () => {
    const body = 'var s = i; for (var k = 0u; k < params; k++) { s += src[k]; } o[i] = s;';
    expect(await fetchesOf(body)).to.have.lengthOf(1);
  });

  for (const [type, Words] of Object.entries({ vec4u: Uint32Array, vec4f: Float32Array })) {
    it(`shares fetches among four texels where an element is a whole ${type}`, async () => {
      const body = `if (i >= params) { return; } var s = ${type}(); for (var k = 0u; k < params; k++) { s += src[k] * src[i].x; } o[i] += s;`;
      const wgsl = kernelOver(`params: u32, src: array<${type}>, o: array<${type}>`, body);
      const inputs = { params: 61, src: Words.from(SOURCE), o: new Words(4 * 70).fill(9) };
      const { o, notes } = await runOnce(context.engine, wgsl, inputs, { threads: 64 });
      const total = (word) => sum(61, (k) => src(4 * k + (word % 4)) * src(word - (word % 4)));
      expect(o).to.eql(listOf(4 * 70, (word) => 9 + (word < 4 * 61 ? total(word) : 0)));
      expect(notes).to.include('lanes');
    });
  }

  it('stays right as sizes change, and soon stops compiling', async () => {
    const { engine } = context;
    const kernel = await engine.kernel(wgslOf('if (i < params) { o[i] += src[i + params]; }'));
    const bindings = { src: engine.buffer(Uint32Array.from(SOURCE)), o: engine.buffer(new Uint32Array(64)) };
    const sizes = listOf(200, (k) => 64 - ((k * 5) % 61));
    const { linkProgram } = await countCalls(['linkProgram'], () => {
      for (const params of sizes) kernel.dispatch({ ...bindings, params }, { threads: 64 });
      return engine.finish();
    });
    const expected = listOf(64, (i) => sum(sizes.length, (k) => (i < sizes[k] ? src(i + sizes[k]) : 0)));
    expect([...(await bindings.o.read())]).to.eql(expected);
    expect(linkProgram).to.be.below(12);
  });

  it('assumes a size again once it has settled', async () => {
    const { engine } = context;
    const kernel = await engine.kernel(wgslOf('o[i] = i * params;'));
    const o = engine.buffer(new Uint32Array(64));
    for (const params of [3, 5, ...listOf(520, () => 7777)])
      kernel.dispatch({ params, src: engine.buffer(4), o }, { threads: 64 });
    expect([...(await o.read())]).to.eql(listOf(64, (i) => i * 7777));
    expect(kernel.explain().passes[0].code).to.include('7777u');
  });
}

describe('specialised shaders', () => {
  forEachBackend(
    (backend) => {
      describe('with lanes in step', () => {
        specialiseAlways({ lanes: true });
        const context = useEngine({ backend });
        describeKernels(context);
        describeSharing(context);
        describeCases({ backend });
      });

      describe('with lanes in turn', () => {
        specialiseAlways({ lanes: false });
        describeKernels(useEngine({ backend }));
      });
    },
    ['webgl2'],
  );
});
