import { uints } from '../../test/cases/data.mjs';

const histogram = (binCount) => ({
  name: `${binCount.toLocaleString('en')}-bin histogram`,
  wgsl: `
    @group(0) @binding(0) var<storage, read> values: array<u32>;
    @group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, ${binCount}>;

    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x < arrayLength(&values)) { atomicAdd(&bins[values[id.x]], 1u); }
    }`,

  create: (scale) => ({
    resources: { values: uints(1e6 * scale, 1, binCount), bins: new Uint32Array(binCount) },
    zeroed: ['bins'],
    dispatches: [{ workgroups: Math.ceil((1e6 * scale) / 256) }],
    outputs: ['bins'],
  }),

  javascript({ resources: { values } }) {
    const bins = new Uint32Array(binCount);
    for (let i = 0; i < values.length; i++) bins[values[i]]++;
    return { bins };
  },
});

export const smallHistogram = histogram(256);
export const largeHistogram = histogram(65_536);
