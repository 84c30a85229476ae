// Runs the constructs that the front end rewrites, since the IR has no instruction for them.
import { expect } from 'chai';
import { createEngine } from '../../../src/index.js';

describe('lowered WGSL', () => {
  let engine;
  before(async () => (engine = await createEngine({ backend: 'cpu' })));
  after(() => engine.destroy());

  async function run(source, count, { workgroups = 1, ...bindings } = {}) {
    const kernel = await engine.kernel(`@group(0) @binding(0) var<storage, read_write> out: array<f32>;\n${source}`);
    const out = engine.buffer(new Float32Array(count));
    kernel.dispatch({ out, ...bindings }, { workgroups });
    return [...(await out.read())];
  }

  for (const [statements, expected] of [
    ['v.zx = vec2(7, 8);', [8, 2, 7, 4]],
    ['v.ywxz = v;', [3, 1, 4, 2]],
    ['v.wzy.xz += v.xy;', [1, 4, 3, 5]],
    ['var i = 1; v.wx[i] = 9;', [9, 2, 3, 4]],
    ['var i = 2; v.wx[i] = 9; v.y = v.wx[i];', [1, 0, 3, 4]],
    ['v[next()] += f32(next());', [1, 4, 3, 4]],
    ['v.x += clear(&v);', [6, 0, 0, 0]],
    ['v.y = v.w + clear(&v) + v.w;', [0, 9, 0, 0]],
    ['if next() == 0 && next() == 0 { v.x = 0; } v.w = f32(next());', [1, 2, 3, 2]],
  ]) {
    it(statements, async () => {
      const source = `
        var<private> calls = 0;
        fn next() -> i32 { calls++; return calls; }
        fn clear(p: ptr<function, vec4f>) -> f32 { *p = vec4f(); return 5; }
        @compute @workgroup_size(1) fn main() {
          var v = vec4f(1, 2, 3, 4);
          ${statements}
          for (var k = 0; k < 4; k++) { out[k] = v[k]; }
        }`;
      expect(await run(source, 4)).to.deep.equal(expected);
    });
  }

  describe('with a texture whose levels are 4, 2 and 1 texels wide', () => {
    const sample = (call) => {
      const image = engine.texture({ width: 4, height: 4, format: 'rgba8unorm', mipLevelCount: 3 });
      // The red channel: 0, 51, 102 and 153 along each row of level 0, then 204 and 255 throughout the other levels.
      image.write(Uint8Array.from({ length: 64 }, (_, i) => 51 * ((i >> 2) % 4)));
      image.write(new Uint8Array(16).fill(204), { mipLevel: 1 });
      image.write(new Uint8Array(4).fill(255), { mipLevel: 2 });
      const tiled = engine.sampler({ magFilter: 'linear', minFilter: 'linear', addressModeU: 'repeat' });
      const source = `
      @group(0) @binding(1) var image: texture_2d<f32>;
      @group(0) @binding(2) var tiled: sampler;
      @compute @workgroup_size(1) fn main() { out[0] = round(255 * ${call}.r); }`;
      return run(source, 1, { image, tiled });
    };

    for (const [call, expected] of [
      ['textureSampleBaseClampToEdge(image, tiled, vec2(1, 0.5))', 153],
      ['textureSampleBaseClampToEdge(image, tiled, vec2(-0.2, 0.5))', 0],
      ['textureSampleGrad(image, tiled, vec2(0.375), vec2(0), vec2(0))', 51],
      ['textureSampleGrad(image, tiled, vec2(0.375), vec2(0.25, 0), vec2(0, 0.25), vec2(1, 0))', 102],
      ['textureSampleGrad(image, tiled, vec2(0.375), vec2(0.5, 0), vec2(0, 0.1))', 204],
      ['textureSampleGrad(image, tiled, vec2(0.375), vec2(0), vec2(0.6, 0.8))', 255],
    ]) {
      it(call, async () => expect(await sample(call)).to.deep.equal([expected]));
    }
  });

  it('numbers invocations and workgroups across the dispatch', async () => {
    const source = `
      struct Ids { @builtin(global_invocation_index) index: u32, @builtin(workgroup_index) group: u32 }
      @compute @workgroup_size(2, 3, 1) fn main(ids: Ids) { out[ids.index] = f32(ids.group); }`;
    const expected = Array.from({ length: 6 * 6 * 2 }, (_, i) => {
      const [x, y, z] = [i % 6, Math.floor(i / 6) % 6, Math.floor(i / 36)];
      return Math.floor(x / 2) + 3 * Math.floor(y / 3) + 6 * z;
    });
    expect(await run(source, expected.length, { workgroups: [3, 2, 2] })).to.deep.equal(expected);
  });
});
