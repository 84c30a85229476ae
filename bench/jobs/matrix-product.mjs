import { floats, words } from '../../test/cases/data.mjs';

const DECLARATIONS = `
    struct Params { inner: u32, columns: u32 }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<storage, read> a: array<f32>;
    @group(0) @binding(2) var<storage, read> b: array<f32>;
    @group(0) @binding(3) var<storage, read_write> product: array<f32>;`;

const common = {
  problem: 'product',
  accuracy: { tolerance: 1e-4 },
  // `scale` multiplies the rows, and a tenth of them would not be a whole number of tiles.
  growthScales: [1, 10],
  packParams: ({ inner, columns }) => words(['u32', inner, columns]),

  create(scale) {
    const rows = 256 * scale;
    return {
      resources: { a: floats(rows * 256, 1), b: floats(256 * 256, 2), product: new Float32Array(rows * 256) },
      dispatches: [{ params: { inner: 256, columns: 256 }, workgroups: [16, rows / 16] }],
      outputs: ['product'],
    };
  },

  javascript({ resources: { a, b }, dispatches: [{ params }] }) {
    const { inner, columns } = params;
    const rows = a.length / inner;
    const product = new Float32Array(rows * columns);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        let sum = 0;
        for (let k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * columns + column];
        product[row * columns + column] = sum;
      }
    }
    return { product };
  },
};

export const matrixProduct = {
  ...common,
  name: '256 x 256 matrix product',
  wgsl: `${DECLARATIONS}
    @compute @workgroup_size(16, 16)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      var sum = 0.0;
      for (var k = 0u; k < params.inner; k++) { sum += a[id.y * params.inner + k] * b[k * params.columns + id.x]; }
      product[id.y * params.columns + id.x] = sum;
    }`,
};

export const tiledProduct = {
  ...common,
  name: '256 x 256 matrix product, tiled',
  wgsl: `${DECLARATIONS}
    var<workgroup> tileA: array<array<f32, 16>, 16>;
    var<workgroup> tileB: array<array<f32, 16>, 16>;

    @compute @workgroup_size(16, 16)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
      var sum = 0.0;
      for (var start = 0u; start < params.inner; start += 16) {
        tileA[local.y][local.x] = a[id.y * params.inner + start + local.x];
        tileB[local.y][local.x] = b[(start + local.y) * params.columns + id.x];
        workgroupBarrier();
        for (var k = 0u; k < 16; k++) { sum += tileA[local.y][k] * tileB[k][local.x]; }
        workgroupBarrier();
      }
      product[id.y * params.columns + id.x] = sum;
    }`,
};
