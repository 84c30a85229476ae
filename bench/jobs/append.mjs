import { floats } from '../../test/cases/data.mjs';

export const append = {
  name: 'append',
  accuracy: { unordered: true },
  wgsl: `
    @group(0) @binding(0) var<storage, read> values: array<f32>;
    @group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
    @group(0) @binding(2) var<storage, read_write> kept: array<f32>;

    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= arrayLength(&values)) { return; }
      let value = values[id.x];
      if (value > 0) { kept[atomicAdd(&count, 1u)] = value; }
    }`,

  create: (scale) => ({
    resources: { values: floats(1e6 * scale, 1), count: new Uint32Array(1), kept: new Float32Array(1e6 * scale) },
    zeroed: ['count'],
    dispatches: [{ workgroups: Math.ceil((1e6 * scale) / 256) }],
    outputs: ['count', 'kept'],
  }),

  javascript({ resources: { values } }) {
    const kept = new Float32Array(values.length);
    let count = 0;
    for (let i = 0; i < values.length; i++) if (values[i] > 0) kept[count++] = values[i];
    return { count: Uint32Array.of(count), kept };
  },
};
