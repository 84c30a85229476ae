// Kernels that a plausible translation to fragment shaders gets wrong.
import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';

function traps(options) {
  const context = useEngine(options);
  const run = (buffers, body, inputs, size, shape) =>
    runOnce(context.engine, kernelOver(buffers, body, shape), inputs, size);

  it('keeps a row-major store one-to-one only under its guard', async () => {
    const body = 'if (i < params) { o[id.y * params + i] = 100 * id.y + i; }';
    const { o } = await run('params: u32, o', body, { params: 5, o: wordsOf(17, () => 7) }, { threads: [8, 3] });
    expect(o).to.eql([...listOf(15, (k) => 100 * Math.floor(k / 5) + (k % 5)), 7, 7]);
  });

  it('lets rows overlap where there is no guard', async () => {
    const { o } = await run(
      'params: u32, o',
      'o[id.y * params + i] = id.y * params + i;',
      { params: 5, o: new Uint32Array(19) },
      { threads: [8, 3] },
    );
    expect(o).to.eql([...listOf(18), 0]);
  });

  it('follows a stride that is 3, is 0, or wraps', async () => {
    const strided = async (params) =>
      (
        await run(
          'params: u32, o',
          'o[i * params] = i * params + 1;',
          { params, o: new Uint32Array(13) },
          { threads: 5 },
        )
      ).o;
    expect(await strided(3)).to.eql(listOf(13, (k) => (k % 3 ? 0 : k + 1)));
    expect(await strided(0)).to.eql(listOf(13, (k) => +(k === 0)));
    expect(await strided(2 ** 31 + 1)).to.eql(listOf(13, (k) => ([0, 2, 4].includes(k) ? k + 1 : 0)));
  });

  it('swaps two buffers from their old contents', async () => {
    const { a, b } = await run(
      'a, b',
      'let t = a[i]; a[i] = b[i]; b[i] = t;',
      { a: wordsOf(9), b: wordsOf(9, (k) => 50 + k) },
      { threads: 9 },
    );
    expect([a, b]).to.eql([listOf(9, (k) => 50 + k), listOf(9)]);
  });

  it('shows an invocation its own write at a computed address', async () => {
    const { b } = await run(
      'a, b, p',
      'a[i] = 1; b[i] = a[p[i]];',
      { a: new Uint32Array(9), b: new Uint32Array(9), p: wordsOf(9) },
      { threads: 9 },
    );
    expect(b).to.eql(listOf(9, () => 1));
  });

  it('leaves the other words of a texel that a point lands in', async () => {
    const { o } = await run(
      'o, p',
      'o[p[i]] = 100 + i;',
      { o: wordsOf(12), p: Uint32Array.of(9, 2, 4, 7) },
      { threads: 4 },
    );
    expect(o).to.eql([0, 1, 101, 3, 102, 5, 6, 103, 8, 100, 10, 11]);
  });

  it("keeps the last tile's value in a skipped slot, and gives zero past the tile", async () => {
    const body = `var sum = 0u;
      for (var s = 0u; s < params; s += 8) {
        if (s + l < params) { tile[l] = src[s + l]; }
        workgroupBarrier();
        sum = sum * 100 + tile[l + 1];
        workgroupBarrier();
      }
      o[i] = sum;`;
    const inputs = { params: 19, src: wordsOf(24, (k) => k + 1), o: new Uint32Array(8) };
    const { o } = await run(
      'params: u32, src, o',
      body,
      inputs,
      { workgroups: 1 },
      { declarations: 'var<workgroup> tile: array<u32, 8>;' },
    );
    expect(o).to.eql(listOf(8, (l) => (l === 7 ? 0 : (l + 2) * 10000 + (l + 10) * 100 + (l < 2 ? l + 18 : l + 10))));
  });

  it('does not recompute a value from memory that has changed', async () => {
    const body = 'let x = a[i]; a[i] = 0; storageBarrier(); b[i] = x + a[i ^ 1];';
    const { a, b } = await run('a, b', body, { a: wordsOf(16), b: new Uint32Array(16) }, { workgroups: 2 });
    expect([a, b]).to.eql([listOf(16, () => 0), listOf(16)]);
  });

  it('runs a work queue whose later records depend on earlier results', async () => {
    const body = 'loop { let job = atomicAdd(&n, 1u); if (job >= 37) { break; } o[job] += job + 1; }';
    const { n, o } = await run(
      'n: atomic<u32>, o',
      body,
      { n: new Uint32Array(1), o: new Uint32Array(40) },
      { threads: 8 },
    );
    expect([n, o]).to.eql([[45], listOf(40, (k) => (k < 37 ? k + 1 : 0))]);
  });

  it("lets an atomic load see the invocation's own addition", async () => {
    const { o } = await run(
      'n: atomic<u32>, o',
      'atomicAdd(&n, 1u); o[i] = atomicLoad(&n);',
      { n: Uint32Array.of(10), o: new Uint32Array(9) },
      { threads: 9 },
    );
    for (const seen of o) expect(seen).to.be.within(11, 19);
  });

  it('reads across texels and rows, in workgroups of six', async () => {
    const { o } = await run(
      'src, o',
      'o[i] = src[i + 1] * 10 + l;',
      { src: wordsOf(70), o: new Uint32Array(70) },
      { threads: 70 },
      { size: 6 },
    );
    expect(o).to.eql(listOf(70, (k) => (k < 69 ? k + 1 : 0) * 10 + (k % 6)));
  });

  it('lets no infinity out of a branch that is not taken', async () => {
    const body = 'var y = 7.0; if (x[i] != 0.0) { y = 1.0 / x[i]; } x[i] = y;';
    const { x } = await run('x: array<f32>', body, { x: Float32Array.of(2, 0, -4, 0) }, { threads: 4 });
    x.forEach((value, k) => expect(value).to.be.closeTo([0.5, 7, -0.25, 7][k], 2e-7));
  });

  it('accumulates in memory across a loop, and stores once on leaving another', async () => {
    const body =
      'for (var k = 0u; k <= i; k++) { a[i] += k; } for (var k = 0u; k < 20; k++) { if (k * k >= a[i]) { o[8 * k + i] = 1; break; } }';
    const { a, o } = await run('a, o', body, { a: new Uint32Array(8), o: new Uint32Array(64) }, { threads: 8 });
    const sums = listOf(8, (k) => (k * (k + 1)) / 2);
    expect([a, o]).to.eql([sums, listOf(64, (k) => +(k >> 3 === Math.ceil(Math.sqrt(sums[k % 8]))))]);
  });

  it('takes a lock inside the loop that tries for it', async () => {
    const body = `loop {
      if (atomicCompareExchangeWeak(&lock, 0u, 1u).exchanged) { total[0] += i; atomicStore(&lock, 0u); break; }
    }`;
    const { total } = await run(
      'lock: atomic<u32>, total',
      body,
      { lock: new Uint32Array(1), total: new Uint32Array(1) },
      { threads: 8 },
    );
    expect(total).to.eql([28]);
  });

  it('reads more buffers than there are texture units', async () => {
    const names = listOf(20, (k) => `b${k}`);
    const buffers = names.map((name, k) => (k % 2 ? `${name}: array<f32>` : name)).join(', ');
    const inputs = Object.fromEntries(
      names.map((name, k) => [name, (k % 2 ? Float32Array : Uint32Array).from(listOf(9 + 7 * k, (j) => j + k))]),
    );
    const body = `o[i] = ${names.map((name, k) => `u32(${name}[i]) * ${k + 1}`).join(' + ')};`;
    const { o } = await run(`o, ${buffers}`, body, { ...inputs, o: new Uint32Array(9) }, { threads: 9 });
    expect(o).to.eql(listOf(9, (j) => listOf(20).reduce((sum, k) => sum + (j + k) * (k + 1), 0)));
  });

  it('carries a local array, larger than one pass can output, across a barrier', async () => {
    const body = `var a: array<u32, 80>;
      for (var k = 0u; k < 80; k++) { a[k] = k * i; }
      tile[l] = o[i]; workgroupBarrier();
      o[i] = a[tile[7 - l]] + a[i];`;
    const { o } = await run(
      'o',
      body,
      { o: wordsOf(8, (k) => k + 70) },
      { threads: 8 },
      { declarations: 'var<workgroup> tile: array<u32, 8>;' },
    );
    expect(o).to.eql(listOf(8, (k) => (77 - k) * k + k * k));
  });

  it("shows a workgroup its neighbours' texels after textureBarrier", async () => {
    const { engine } = context;
    const kernel = await engine.kernel(`@group(0) @binding(0) var image: texture_storage_2d<r32uint, read_write>;
      @compute @workgroup_size(4, 2) fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(image, id.xy, vec4u(id.x + 10 * id.y));
        textureBarrier();
        let other = textureLoad(image, id.xy ^ vec2u(1));
        textureBarrier();
        textureStore(image, id.xy, textureLoad(image, id.xy) * 100 + other);
      }`);
    const image = engine.texture({ width: 8, height: 2, format: 'r32uint' });
    kernel.dispatch({ image }, { workgroups: 2 });
    const at = (k) => (k % 8) + 10 * (k >> 3);
    expect([...(await image.read())]).to.eql(listOf(16, (k) => at(k) * 100 + at(k ^ 9)));
  });
}

describe('traps', () => {
  forEachBackend(
    (backend) => {
      describe('with short cuts', () => traps({ backend }));
      describe('without short cuts', () => traps({ backend, shortcuts: false }));
    },
    ['webgl2'],
  );
});
