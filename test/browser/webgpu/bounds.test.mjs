import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';

// `far` is 5 and `minus` is -1. `out` starts as four 7s, and is the start of a longer buffer.
const CASES = {
  'a buffer, by its bound length': ['out[0] = out[far]; out[far] = 1; out[minus] = 1; out[4] = 1;', [0, 7, 7, 7]],
  'a function array': [
    'var a = array(1u, 2u); a[far] = 9; out[0] = a[far]; out[1] = a[1]; out[2] = a[minus];',
    [0, 2, 0, 7],
  ],
  'private and workgroup arrays': [
    'own[far] = 9; tile[1] = 3; tile[far] = 9; out[0] = own[1]; out[1] = tile[1]; out[2] = workgroupUniformLoad(&tile[far]);',
    [2, 3, 0, 7],
  ],
  'a vector and a matrix': [
    'var v = vec2(1u, 2u); v[far] = 9; var m = mat2x2f(1, 2, 3, 4); m[far][0] = 9; m[1][far] = 9;' +
      'out[0] = v.y; out[1] = v[far]; out[2] = u32(m[1].x + m[1].y); out[3] = u32(m[far].x);',
    [2, 0, 7, 0],
  ],
  'a value': [
    'let a = array(Pair(1, vec2(2)), Pair(3, vec2(4))); out[0] = a[far].n; out[1] = a[1].v[far]; out[2] = a[far - 4].v.y;',
    [0, 0, 4, 7],
  ],
  'a whole struct': [
    'var a = array(Pair(1, vec2(2))); let p = a[far]; a[far] = p; out[0] = p.v.x; out[1] = a[0].n;',
    [0, 1, 7, 7],
  ],
  'a pointer that is passed on': [
    'var a = array(1u, 2u); out[0] = relay(&a[far]); out[1] = relay(&a[far - 4]); out[2] = a[1]; put(&out[far]);',
    [0, 3, 3, 7],
  ],
  'a pointer whose index changes later': ['var i = far; let p = &out[i]; i = 0; *p = 1; out[1] = *p;', [7, 0, 7, 7]],
  'an atomic': [
    'atomicStore(&cells[1], 4); atomicStore(&cells[far], 9); out[0] = atomicAdd(&cells[far], 1);' +
      'out[1] = u32(atomicCompareExchangeWeak(&cells[far], 4, 9).exchanged); out[2] = atomicLoad(&cells[1]);',
    [0, 0, 4, 7],
  ],
  'a texel, a layer and a level': [
    'out[0] = textureLoad(image, vec2(far, 0), 0, 0).x + textureLoad(image, vec2(0, minus), 0, 0).x;' +
      'out[1] = textureLoad(image, vec2(0), far, 0).x + textureLoad(image, vec2(0), 0, far).x;' +
      'out[2] = textureLoad(image, vec2(1), 0, far - 4).x + textureDimensions(image, far).x;' +
      'out[3] = textureLoad(image, vec2(0), 1, far - 4).x;',
    [0, 0, 0, 8],
  ],
  'constants that were variables': [
    'let z = 0u; let n = 33u; let i = 9; out[0] = far / z; out[1] = far << n; out[2] = array(1u, 2u)[i];',
    [5, 10, 0, 7],
  ],
};

function source(body) {
  return `
    struct Pair { n: u32, v: vec2u }
    @group(0) @binding(0) var<storage, read_write> out: array<u32>;
    @group(0) @binding(1) var<uniform> far: u32;
    @group(0) @binding(2) var image: texture_2d_array<u32>;
    var<private> own = array(1u, 2u);
    var<workgroup> tile: array<u32, 2>;
    var<workgroup> cells: array<atomic<u32>, 2>;
    fn bump(p: ptr<function, u32>) { *p += 1; }
    fn relay(p: ptr<function, u32>) -> u32 { bump(p); return *p; }
    fn put(p: ptr<storage, u32, read_write>) { *p = 1; }
    @compute @workgroup_size(1) fn main() { let minus = 4 - i32(far); ${body} }`;
}

describe('WebGPU bounds', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend });

      for (const [name, [body, expected]] of Object.entries(CASES)) {
        it(`reads zero and drops writes outside ${name}`, async () => {
          const { engine } = context;
          const out = engine.buffer(new Uint32Array(8).fill(7));
          const image = engine.texture({
            width: 2,
            height: 2,
            depthOrArrayLayers: 2,
            mipLevelCount: 2,
            format: 'r32uint',
          });
          image.write(new Uint32Array(8).fill(6));
          image.write(new Uint32Array([8, 8]), { mipLevel: 1 });
          (await engine.kernel(source(body))).dispatch({ out: out.range(0, 16), far: 5, image }, { threads: 1 });
          expect([...(await out.read())]).to.deep.equal([...expected, 7, 7, 7, 7]);
        });
      }

      it('keeps the offsets that @align and @size give', async () => {
        const kernel = await context.engine.kernel(`
          struct Inner { @align(16) a: u32 }
          struct Outer { @size(8) a: u32, b: u32, c: Inner, @align(8) @size(20) d: u32 }
          @group(0) @binding(0) var<storage, read_write> out: array<Outer>;
          @compute @workgroup_size(1) fn main() { out[1] = Outer(1, 2, Inner(3), 4); }`);
        const out = context.engine.buffer(new Uint32Array(32).fill(9));
        kernel.dispatch({ out }, { threads: 1 });
        expect([...(await out.read()).slice(16)]).to.deep.equal([1, 9, 2, 9, 3, 9, 9, 9, 4, 9, 9, 9, 9, 9, 9, 9]);
      });
    },
    ['webgpu'],
  );
});
