// Out-of-bounds access, which WGSL leaves open and this library defines.
import { range, uints } from './data.mjs';

export default [
  {
    name: 'reads zero and drops writes outside a storage buffer',
    beyondWebGpu: true,
    wgsl: `
      @group(0) @binding(0) var<storage, read> input: array<u32>;
      @group(0) @binding(1) var<storage, read_write> output: array<vec4u>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        // The last index is far outside, though its offset in bytes would wrap around to a valid one.
        output[id.x] = vec4u(input[id.x], input[i32(id.x) - 3], input[id.x + 50u], input[id.x + 0x40000000u]);
      }`,
    resources: () => ({ input: uints(70, 16), output: uints(101 * 4, 17) }),
    steps: [{ bind: ['input', 'output'], workgroups: 2 }],
    expect: ({ input }) => ({
      output: Uint32Array.from(range(101).flatMap((i) => [i, i - 3, i + 50, i + 2 ** 30].map((at) => input[at] ?? 0))),
    }),
  },
  {
    name: 'reads zero and drops writes outside function and private arrays',
    beyondWebGpu: true,
    wgsl: `
      @group(0) @binding(0) var<storage, read> indices: array<i32>;
      @group(0) @binding(1) var<storage, read_write> output: array<vec4i>;
      var<private> table: array<i32, 3> = array(100, 200, 300);
      @compute @workgroup_size(9)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let at = indices[id.x];
        var local = array(1, 2, 3, 4);
        let before = vec2i(local[at], table[at]);
        local[at] = 50;
        table[at] = 5000;
        output[id.x] = vec4i(before, local[0] + local[1] + local[2] + local[3], table[0] + table[1] + table[2]);
      }`,
    resources: () => ({
      indices: Int32Array.of(0, 2, 3, 4, 5, -1, 1000, -(2 ** 31), 2 ** 31 - 1),
      output: new Int32Array(9 * 4).fill(-7),
    }),
    steps: [{ bind: ['indices', 'output'], workgroups: 1 }],
    expect: () => ({
      output: Int32Array.from(
        [[1, 100, 59, 5500], [3, 300, 57, 5300], [4, 0, 56, 600], ...range(6).map(() => [0, 0, 10, 600])].flat(),
      ),
    }),
  },
  {
    name: 'drops stores outside a texture',
    beyondWebGpu: true,
    wgsl: `
      @group(0) @binding(0) var image: texture_storage_2d<r32uint, write>;
      @compute @workgroup_size(8, 8)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(image, id.xy, vec4u(1u + id.x + 100u * id.y));
      }`,
    resources: () => ({ image: { width: 13, height: 10, format: 'r32uint' } }),
    steps: [{ bind: ['image'], workgroups: [3, 2] }],
    expect: () => ({ image: Uint32Array.from(range(10).flatMap((y) => range(13).map((x) => 1 + x + 100 * y))) }),
  },
];
