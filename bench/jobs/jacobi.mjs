import { floats, words } from '../../test/cases/data.mjs';

const SWEEPS = 20;

function sweep(current, next, { width, height }) {
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const edge = x === 0 || y === 0 || x === width - 1 || y === height - 1;
      next[i] = edge ? current[i] : 0.25 * (current[i - 1] + current[i + 1] + current[i - width] + current[i + width]);
    }
  }
}

export const jacobi = {
  name: `${SWEEPS} Jacobi sweeps over 512 x 512`,
  problem: 'jacobi',
  accuracy: { tolerance: 1e-5 },
  wgsl: `
    struct Params { width: u32, height: u32 }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<storage, read> current: array<f32>;
    @group(0) @binding(2) var<storage, read_write> next: array<f32>;

    @compute @workgroup_size(16, 16)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= params.width || id.y >= params.height) { return; }
      let i = id.y * params.width + id.x;
      if (id.x == 0 || id.y == 0 || id.x == params.width - 1 || id.y == params.height - 1) {
        next[i] = current[i];
        return;
      }
      next[i] = 0.25 * (current[i - 1] + current[i + 1] + current[i - params.width] + current[i + params.width]);
    }`,

  packParams: ({ width, height }) => words(['u32', width, height]),

  create(scale) {
    const params = { width: 512, height: 16 * Math.round(32 * scale) };
    const cells = params.width * params.height;
    // The first sweep reads `start`, which none writes, so that every run gives the same answer.
    const grid = (count) => (count ? ['even', 'odd'][count % 2] : 'start');
    return {
      resources: { start: floats(cells, 1), odd: new Float32Array(cells), even: new Float32Array(cells) },
      dispatches: Array.from({ length: SWEEPS }, (_, count) => ({
        params,
        uses: { current: grid(count), next: grid(count + 1) },
        workgroups: [params.width / 16, params.height / 16],
      })),
      outputs: [grid(SWEEPS)],
    };
  },

  javascript({ resources: { start }, dispatches }) {
    const grids = { start, odd: new Float32Array(start.length), even: new Float32Array(start.length) };
    for (const { params, uses } of dispatches) sweep(grids[uses.current], grids[uses.next], params);
    return grids;
  },
};
