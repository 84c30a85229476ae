import { floats, words } from '../../test/cases/data.mjs';

const DECLARATIONS = `
  struct Params { count: u32, softeningSquared: f32 }
  @group(0) @binding(0) var<uniform> params: Params;
  @group(0) @binding(1) var<storage, read> bodies: array<vec4f>;
  @group(0) @binding(2) var<storage, read_write> accelerations: array<vec4f>;

  fn pull(position: vec3f, other: vec4f) -> vec3f {
    let offset = other.xyz - position;
    let inverse = inverseSqrt(dot(offset, offset) + params.softeningSquared);
    return offset * (other.w * inverse * inverse * inverse);
  }`;

const forces = {
  problem: 'forces',
  // Accelerations reach about 1, and each is a sum of thousands of f32 terms.
  accuracy: { tolerance: 1e-4 },
  packParams: ({ count, softeningSquared }) => words(['u32', count], ['f32', softeningSquared]),

  create(scale) {
    const count = 64 * Math.round(64 * Math.sqrt(scale));
    const bodies = floats(4 * count, 1).map((value, i) => (i % 4 === 3 ? (1.5 + value) / count : value));
    return {
      resources: { bodies, accelerations: new Float32Array(4 * count) },
      dispatches: [{ params: { count, softeningSquared: 0.01 }, workgroups: count / 64 }],
      outputs: ['accelerations'],
    };
  },

  javascript({ resources: { bodies }, dispatches: [{ params }] }) {
    const { softeningSquared } = params;
    const accelerations = new Float32Array(bodies.length);
    for (let i = 0; i < bodies.length; i += 4) {
      const x = bodies[i];
      const y = bodies[i + 1];
      const z = bodies[i + 2];
      let sumX = 0;
      let sumY = 0;
      let sumZ = 0;
      for (let j = 0; j < bodies.length; j += 4) {
        const dx = bodies[j] - x;
        const dy = bodies[j + 1] - y;
        const dz = bodies[j + 2] - z;
        const squared = dx * dx + dy * dy + dz * dz + softeningSquared;
        const strength = bodies[j + 3] / (squared * Math.sqrt(squared));
        sumX += dx * strength;
        sumY += dy * strength;
        sumZ += dz * strength;
      }
      accelerations[i] = sumX;
      accelerations[i + 1] = sumY;
      accelerations[i + 2] = sumZ;
    }
    return { accelerations };
  },
};

export const directForces = {
  ...forces,
  name: '4,096-body forces, direct',
  wgsl: `${DECLARATIONS}
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= params.count) { return; }
      let position = bodies[id.x].xyz;
      var sum = vec3f();
      for (var j = 0u; j < params.count; j++) { sum += pull(position, bodies[j]); }
      accelerations[id.x] = vec4f(sum, 0);
    }`,
};

export const tiledForces = {
  ...forces,
  name: '4,096-body forces, tiled',
  wgsl: `${DECLARATIONS}
    var<workgroup> tile: array<vec4f, 64>;

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
      let position = bodies[min(id.x, params.count - 1)].xyz;
      var sum = vec3f();
      for (var start = 0u; start < params.count; start += 64) {
        if (start + local < params.count) { tile[local] = bodies[start + local]; } else { tile[local] = vec4f(); }
        workgroupBarrier();
        for (var j = 0u; j < 64; j++) { sum += pull(position, tile[j]); }
        workgroupBarrier();
      }
      if (id.x < params.count) { accelerations[id.x] = vec4f(sum, 0); }
    }`,
};
