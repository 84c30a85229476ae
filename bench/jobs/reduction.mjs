import { floats } from '../../test/cases/data.mjs';

export const reduction = {
  name: 'workgroup tree reduction',
  accuracy: { tolerance: 1e-4 },
  wgsl: `
    @group(0) @binding(0) var<storage, read> values: array<f32>;
    @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
    var<workgroup> partial: array<f32, 256>;

    @compute @workgroup_size(256)
    fn main(
      @builtin(global_invocation_id) id: vec3u,
      @builtin(local_invocation_index) local: u32,
      @builtin(workgroup_id) group: vec3u,
    ) {
      var value = 0.0;
      if (id.x < arrayLength(&values)) { value = values[id.x]; }
      partial[local] = value;
      workgroupBarrier();
      for (var stride = 128u; stride > 0; stride >>= 1) {
        if (local < stride) { partial[local] += partial[local + stride]; }
        workgroupBarrier();
      }
      if (local == 0) { sums[group.x] = partial[0]; }
    }`,

  create(scale) {
    const workgroups = Math.ceil((1e6 * scale) / 256);
    return {
      resources: { values: floats(1e6 * scale, 1), sums: new Float32Array(workgroups) },
      dispatches: [{ workgroups }],
      outputs: ['sums'],
    };
  },

  javascript({ resources }) {
    const { values } = resources;
    const sums = resources.sums.map((_, group) => {
      let sum = 0;
      for (let i = 256 * group; i < Math.min(256 * (group + 1), values.length); i++) sum += values[i];
      return sum;
    });
    return { sums };
  },
};
