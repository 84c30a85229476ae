// Each invocation writes only its own elements: one fragment pass on WebGL2.
import { floats, range, uints, words } from './data.mjs';

/** Multiples of 1/4 in [-16, 16). Short sums and products of them are exact in f32, so they need no tolerance. */
const quarters = (count, seed) => Float32Array.from(uints(count, seed, 128), (value) => value / 4 - 16);

/** `count` bodies as (x, y, z, mass), with a total mass near 1. */
const bodies = (count, seed) => floats(count * 4, seed).map((v, i) => (i % 4 === 3 ? (1 + v / 2) / count : v));

/** One semi-implicit Euler step under softened gravity. Updates `velocities` and returns the new positions. */
function gravityStep(positions, velocities, { dt, gravity, softening }) {
  const next = positions.slice();
  for (let i = 0; i < positions.length; i += 4) {
    for (let j = 0; j < positions.length; j += 4) {
      const offset = range(3).map((axis) => positions[j + axis] - positions[i + axis]);
      const pull = (gravity * positions[j + 3]) / (Math.hypot(...offset) ** 2 + softening) ** 1.5;
      offset.forEach((along, axis) => (velocities[i + axis] += along * pull * dt));
    }
    for (let axis = 0; axis < 3; axis++) next[i + axis] += velocities[i + axis] * dt;
  }
  return next;
}

export default [
  {
    name: 'adds one to 1000 floats with a guard on the ragged last workgroup',
    wgsl: `
      @group(0) @binding(0) var<storage, read> input: array<f32>;
      @group(0) @binding(1) var<storage, read_write> output: array<f32>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&input)) { output[id.x] = input[id.x] + 1.0; }
      }`,
    resources: () => ({ input: floats(1000, 1), output: new Float32Array(1000) }),
    steps: [{ bind: ['input', 'output'], workgroups: 16 }],
    expect: ({ input }) => ({ output: input.map((value) => value + 1) }),
  },
  {
    name: 'updates a buffer in place three times',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> values: array<f32>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&values)) { return; }
        values[id.x] *= 0.5;
        values[id.x] += 3.0;
      }`,
    resources: () => ({ values: quarters(4999, 2) }),
    steps: [{ bind: ['values'], workgroups: 79, repeat: 3 }],
    expect: ({ values }) => ({ values: values.map((value) => value / 8 + 5.25) }),
  },
  {
    name: 'writes some members and components of padded structs and leaves the other words alone',
    wgsl: `
      struct Particle {
        mass: f32,        // word 0, then three words of padding
        position: vec3f,  // words 4 to 6
        kind: u32,        // word 7
        velocity: vec3f,  // words 8 to 10, then one word of padding
        uv: vec2f,        // words 12 and 13
        age: u32,         // word 14, then one word of padding
      }
      @group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&particles)) { return; }
        particles[id.x].position += particles[id.x].velocity * 0.5;
        particles[id.x].uv.y = particles[id.x].mass;
        if (particles[id.x].kind == 1u) {
          particles[id.x].velocity.y = -particles[id.x].velocity.y;
        } else {
          particles[id.x].age++;
        }
      }`,
    resources() {
      const particles = new Uint32Array(quarters(211 * 16, 3).buffer);
      for (const i of range(211)) [particles[i * 16 + 7], particles[i * 16 + 14]] = [i % 3, i];
      return { particles };
    },
    steps: [{ bind: ['particles'], workgroups: 7 }],
    expect({ particles }) {
      const asFloat = new Float32Array(particles.buffer);
      for (let at = 0; at < particles.length; at += 16) {
        for (const axis of range(3)) asFloat[at + 4 + axis] += asFloat[at + 8 + axis] / 2;
        asFloat[at + 13] = asFloat[at];
        if (particles[at + 7] === 1) asFloat[at + 9] *= -1;
        else particles[at + 14]++;
      }
      return { particles };
    },
  },
  {
    name: 'writes a struct of nine vec4s, more than one pass can output',
    wgsl: `
      struct Wide { a: vec4f, b: vec4f, c: vec4f, d: vec4f, e: vec4f, f: vec4f, g: vec4f, h: vec4f, i: vec4f }
      @group(0) @binding(0) var<storage, read_write> items: array<Wide>;
      @compute @workgroup_size(16)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&items)) { return; }
        let old = items[id.x];
        items[id.x] = Wide(
          old.b + 1, old.c + 2, old.d + 3, old.e + 4, old.f + 5, old.g + 6, old.h + 7, old.i + 8, old.a + 9);
      }`,
    resources: () => ({ items: quarters(101 * 36, 4) }),
    steps: [{ bind: ['items'], workgroups: 7 }],
    expect: ({ items }) => ({
      items: items.map((_, at) => {
        const word = at % 36;
        return items[at - word + ((word + 4) % 36)] + (word >> 2) + 1;
      }),
    }),
  },
  {
    name: 'writes five buffers of different element types in two bind groups',
    wgsl: `
      @group(0) @binding(0) var<storage, read> input: array<f32>;
      @group(1) @binding(0) var<storage, read_write> squares: array<f32>;
      @group(1) @binding(1) var<storage, read_write> floors: array<i32>;
      @group(1) @binding(2) var<storage, read_write> pairs: array<vec2u>;
      @group(1) @binding(5) var<storage, read_write> triples: array<vec3f>;
      @group(1) @binding(9) var<storage, read_write> quads: array<vec4f>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = id.x;
        if (i >= arrayLength(&input)) { return; }
        let x = input[i];
        squares[i] = x * x;
        floors[i] = i32(floor(x));
        pairs[i] = vec2u(i, ~i);
        triples[i] = vec3f(x, x + 1.0, x + 2.0);
        quads[i] = x * vec4f(1.0, 2.0, 3.0, 4.0);
      }`,
    resources: () => ({
      input: quarters(333, 5),
      squares: new Float32Array(333),
      floors: new Int32Array(333),
      pairs: new Uint32Array(333 * 2),
      triples: new Float32Array(333 * 4).fill(99),
      quads: new Float32Array(333 * 4),
    }),
    steps: [{ bind: ['input', 'squares', 'floors', 'pairs', 'triples', 'quads'], workgroups: 6 }],
    expect: ({ input }) => ({
      squares: input.map((x) => x * x),
      floors: Int32Array.from(input, Math.floor),
      pairs: Uint32Array.from(range(333).flatMap((i) => [i, ~i])),
      triples: Float32Array.from([...input].flatMap((x) => [x, x + 1, x + 2, 99])),
      quads: Float32Array.from([...input].flatMap((x) => [x, 2 * x, 3 * x, 4 * x])),
    }),
  },
  {
    name: 'indexes a row-major 2D grid whose width comes from a uniform',
    wgsl: `
      struct Grid { width: u32, height: u32 }
      @group(0) @binding(0) var<uniform> grid: Grid;
      @group(0) @binding(1) var<storage, read> input: array<f32>;
      @group(0) @binding(2) var<storage, read_write> output: array<f32>;
      @compute @workgroup_size(8, 8)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= grid.width || id.y >= grid.height) { return; }
        let right = input[id.y * grid.width + min(id.x + 1u, grid.width - 1u)];
        let below = input[min(id.y + 1u, grid.height - 1u) * grid.width + id.x];
        output[id.y * grid.width + id.x] = right - 2.0 * below;
      }`,
    resources: () => ({
      grid: words(['u32', 75, 43]),
      input: quarters(75 * 43, 6),
      output: new Float32Array(75 * 43),
    }),
    steps: [{ bind: ['grid', 'input', 'output'], workgroups: [10, 6] }],
    expect: ({ input }) => ({
      output: input.map((_, i) => input[i % 75 < 74 ? i + 1 : i] - 2 * input[i < 75 * 42 ? i + 75 : i]),
    }),
  },
  {
    name: 'indexes a row-major 3D volume whose size comes from a uniform',
    wgsl: `
      @group(0) @binding(0) var<uniform> size: vec3u;
      @group(0) @binding(1) var<storage, read_write> volume: array<u32>;
      @compute @workgroup_size(4, 4, 2)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (any(id >= size)) { return; }
        volume[(id.z * size.y + id.y) * size.x + id.x] += id.x + 100u * id.y + 10000u * id.z;
      }`,
    resources: () => ({ size: words(['u32', 13, 10, 7, 0]), volume: uints(13 * 10 * 7, 7, 1000) }),
    steps: [{ bind: ['size', 'volume'], workgroups: [4, 3, 4] }],
    expect({ volume }) {
      let at = 0;
      for (const z of range(7))
        for (const y of range(10))
          for (const x of range(13)) {
            volume[at++] += x + 100 * y + 10000 * z;
          }
      return { volume };
    },
  },
  {
    name: 'writes elements 2i and 2i + 1',
    wgsl: `
      @group(0) @binding(0) var<storage, read> left: array<f32>;
      @group(0) @binding(1) var<storage, read> right: array<f32>;
      @group(0) @binding(2) var<storage, read_write> out: array<f32>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = id.x;
        if (i >= arrayLength(&left)) { return; }
        out[2 * i] = left[i];
        out[2 * i + 1] = right[i];
      }`,
    resources: () => ({ left: floats(517, 8), right: floats(517, 9), out: floats(517 * 2 + 3, 10) }),
    steps: [{ bind: ['left', 'right', 'out'], workgroups: 9 }],
    expect({ left, right, out }) {
      out.set(range(517).flatMap((i) => [left[i], right[i]]));
      return { out };
    },
  },
  {
    name: 'leaves alone the part of a buffer that the dispatch does not reach',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> values: array<u32>;
      @compute @workgroup_size(7)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        values[id.x] = id.x;
      }`,
    resources: () => ({ values: uints(1001, 11) }),
    steps: [{ bind: ['values'], workgroups: 43 }],
    expect: ({ values }) => ({ values: values.map((value, i) => (i < 7 * 43 ? i : value)) }),
  },
  {
    name: 'provides all five built-in ids for 3 x 3 workgroups of 8 x 8',
    wgsl: `
      struct Ids { global: vec3u, index: u32, local: vec3u, group: vec3u, groups: vec3u }
      @group(0) @binding(0) var<storage, read_write> ids: array<Ids>;
      @compute @workgroup_size(8, 8, 1)
      fn main(
        @builtin(global_invocation_id) global: vec3u,
        @builtin(local_invocation_index) index: u32,
        @builtin(local_invocation_id) local: vec3u,
        @builtin(workgroup_id) group: vec3u,
        @builtin(num_workgroups) groups: vec3u,
      ) {
        ids[global.y * 24u + global.x] = Ids(global, index, local, group, groups);
      }`,
    resources: () => ({ ids: new Uint32Array(24 * 24 * 16).fill(77) }),
    steps: [{ bind: ['ids'], workgroups: [3, 3, 1] }],
    expect({ ids }) {
      // For example, group (1, 2, 0) and local (4, 6, 0) give global (12, 22, 0). Padding keeps its 77.
      for (const groupY of range(3))
        for (const groupX of range(3))
          for (const index of range(64)) {
            const [localX, localY] = [index % 8, Math.floor(index / 8)];
            const [x, y] = [groupX * 8 + localX, groupY * 8 + localY];
            ids.set([x, y, 0, index, localX, localY, 0, 77, groupX, groupY, 0, 77, 3, 3, 1, 77], (y * 24 + x) * 16);
          }
      return { ids };
    },
  },
  {
    name: 'stores a bit pattern in an rgba8unorm texture, clamping values above 1',
    wgsl: `
      @group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
      @compute @workgroup_size(8, 8)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (any(id.xy >= textureDimensions(image))) { return; }
        let ramps = vec2f(id.xy % 16u) / 15.0;
        textureStore(image, id.xy, vec4f(f32(id.x & id.y), ramps, 0.0));
      }`,
    resources: () => ({ image: { width: 70, height: 45, format: 'rgba8unorm' } }),
    steps: [{ bind: ['image'], workgroups: [9, 6] }],
    expect: () => ({
      image: Uint8Array.from(
        range(45).flatMap((y) => range(70).flatMap((x) => [x & y ? 255 : 0, (x % 16) * 17, (y % 16) * 17, 0])),
      ),
    }),
  },
  {
    name: 'renders the phantom ball, a disc with a glow and a fading trail, at 96 x 64',
    wgsl: `
      struct View { scale: f32, radius: f32, decay: f32 }
      @group(0) @binding(0) var<uniform> view: View;
      @group(0) @binding(1) var<storage, read> trail: array<vec2f>;  // centres, oldest first
      @group(0) @binding(2) var image: texture_storage_2d<rgba8unorm, write>;

      fn coverage(gap: f32) -> f32 {
        if (gap < view.radius) { return 1.0; }
        return 0.3 * max(2.0 - gap / view.radius, 0.0);
      }

      @compute @workgroup_size(16, 16)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let fromCentre = vec2i(id.xy) - vec2i(textureDimensions(image)) / 2;
        let point = vec2f(fromCentre * vec2i(1, -1)) / view.scale;
        var light = 0.0;
        var weight = 1.0;
        for (var k = i32(arrayLength(&trail)) - 1; k >= 0; k--) {
          light += weight * coverage(distance(point, trail[k]));
          weight *= view.decay;
        }
        let level = u32(light * 255.0);
        let colour = select(vec3u(level, level / 2u, level), vec3u(255u, 80u, 40u), light > 1.0);
        textureStore(image, id.xy, vec4f(vec3f(colour) / 255.0, 1.0));
      }`,
    // No pixel is within rounding error of a disc's rim, or of the switch of colour at light > 1.
    resources: () => ({
      view: words(['f32', 16, 0.64, 0.55, 0]),
      trail: Float32Array.of(-1.75, -0.875, -1.125, -0.125, -0.375, 0.375, 0.5, 0.625, 1.375, 0.5),
      image: { width: 96, height: 64, format: 'rgba8unorm' },
    }),
    steps: [{ bind: ['view', 'trail', 'image'], workgroups: [6, 4] }],
    expect({ view, trail }) {
      const [scale, radius, decay] = new Float32Array(view.buffer);
      const pixel = (x, y) => {
        let light = 0;
        for (const k of range(5)) {
          const gap = Math.hypot((x - 48) / scale - trail[2 * k], (32 - y) / scale - trail[2 * k + 1]);
          if (gap < radius) light += decay ** (4 - k);
          else if (gap < 2 * radius) light += decay ** (4 - k) * 0.3 * (1 - (gap - radius) / radius);
        }
        const level = Math.floor(light * 255);
        return light > 1 ? [255, 80, 40, 255] : [level, level >> 1, level, 255];
      };
      return { image: Uint8Array.from(range(64).flatMap((y) => range(96).flatMap((x) => pixel(x, y)))) };
    },
    tolerance: { image: 1 },
  },
  {
    name: 'advances 300 bodies by direct summation for three ping-ponged steps',
    wgsl: `
      struct Params { dt: f32, gravity: f32, softening: f32, count: u32 }
      @group(0) @binding(0) var<uniform> params: Params;
      @group(0) @binding(1) var<storage, read> current: array<vec4f>;  // xyz and mass
      @group(0) @binding(2) var<storage, read_write> next: array<vec4f>;
      @group(0) @binding(3) var<storage, read_write> velocities: array<vec4f>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= params.count) { return; }
        let body = current[id.x];
        var field = vec3f();
        for (var other = 0u; other < params.count; other++) {
          if (other == id.x) { continue; }
          let offset = current[other].xyz - body.xyz;
          let nearness = inverseSqrt(dot(offset, offset) + params.softening);
          field += offset * (current[other].w * nearness * nearness * nearness);
        }
        velocities[id.x] += vec4f(field * params.gravity * params.dt, 0.0);
        next[id.x] = vec4f(body.xyz + velocities[id.x].xyz * params.dt, body.w);
      }`,
    resources: () => ({
      params: words(['f32', 0.0625, 1.5, 0.03125], ['u32', 300]),
      ping: bodies(300, 12),
      pong: new Float32Array(300 * 4),
      velocities: floats(300 * 4, 13, -0.25, 0.25),
    }),
    steps: [
      ['ping', 'pong'],
      ['pong', 'ping'],
      ['ping', 'pong'],
    ].map(([current, next]) => ({
      bind: { params: 'params', current, next, velocities: 'velocities' },
      workgroups: 5,
    })),
    expect(resources) {
      const velocities = Array.from(resources.velocities);
      const [dt, gravity, softening] = new Float32Array(resources.params.buffer);
      const advance = (positions) => gravityStep(positions, velocities, { dt, gravity, softening });
      const ping = advance(advance(Array.from(resources.ping)));
      const pong = advance(ping);
      return { ping: new Float32Array(ping), pong: new Float32Array(pong), velocities: new Float32Array(velocities) };
    },
    tolerance: { ping: 2e-6, pong: 2e-6, velocities: 5e-6 },
  },
  {
    name: 'applies override constants, including the workgroup size',
    wgsl: `
      override groupSize: u32 = 64;
      override gain: f32;
      override negate = false;
      @id(7) override bias: i32 = 1;
      override doubleGain = gain * 2.0;
      @group(0) @binding(0) var<storage, read_write> values: array<f32>;
      @compute @workgroup_size(groupSize)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
        let value = values[id.x] * doubleGain + f32(bias) + f32(local);
        values[id.x] = select(value, -value, negate);
      }`,
    resources: () => ({ first: quarters(250, 14), second: quarters(250, 15) }),
    steps: [
      { bind: { values: 'first' }, constants: { gain: 1.5 }, workgroups: 3 },
      { bind: { values: 'second' }, constants: { gain: 0.25, groupSize: 10, negate: 1, 7: -5 }, workgroups: 3 },
    ],
    expect: ({ first, second }) => ({
      first: first.map((value, i) => (i < 192 ? value * 3 + 1 + (i % 64) : value)),
      second: second.map((value, i) => (i < 30 ? -(value / 2 - 5 + (i % 10)) : value)),
    }),
  },
  {
    name: 'runs two entry points of one module, each with its own bindings and workgroup size',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> squares: array<u32>;
      @group(0) @binding(1) var<storage, read_write> gaps: array<u32>;
      @compute @workgroup_size(32)
      fn fill(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&squares)) { squares[id.x] = id.x * id.x; }
      }
      @compute @workgroup_size(50)
      fn difference(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&gaps)) { gaps[id.x] = squares[id.x + 1u] - squares[id.x]; }
      }`,
    resources: () => ({ squares: new Uint32Array(402), gaps: new Uint32Array(401) }),
    steps: [
      { entryPoint: 'fill', bind: ['squares'], workgroups: 13 },
      { entryPoint: 'difference', bind: ['squares', 'gaps'], workgroups: 9 },
    ],
    expect: ({ squares, gaps }) => ({ squares: squares.map((_, i) => i * i), gaps: gaps.map((_, i) => 2 * i + 1) }),
  },
  {
    name: 'writes a buffer as vec4f, then reads it as f32 and as u32',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> vectors: array<vec4f>;
      @group(0) @binding(1) var<storage, read> scalars: array<f32>;
      @group(0) @binding(2) var<storage, read> bits: array<u32>;
      @group(0) @binding(3) var<storage, read_write> reversed: array<f32>;
      @group(0) @binding(4) var<storage, read_write> copiedBits: array<u32>;
      @compute @workgroup_size(64)
      fn produce(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&vectors)) { vectors[id.x] = f32(id.x + 1u) * vec4f(1.0, -0.5, 0.25, 3.0); }
      }
      @compute @workgroup_size(64)
      fn consume(@builtin(global_invocation_id) id: vec3u) {
        let count = arrayLength(&scalars);
        if (id.x >= count) { return; }
        reversed[id.x] = scalars[count - 1u - id.x];
        copiedBits[id.x] = bits[id.x];
      }`,
    resources: () => ({
      data: new Float32Array(604),
      reversed: new Float32Array(604),
      copiedBits: new Uint32Array(604),
    }),
    steps: [
      { entryPoint: 'produce', bind: { vectors: 'data' }, workgroups: 3 },
      {
        entryPoint: 'consume',
        bind: { scalars: 'data', bits: 'data', reversed: 'reversed', copiedBits: 'copiedBits' },
        workgroups: 10,
      },
    ],
    expect() {
      const data = Float32Array.from(range(151).flatMap((i) => [1, -0.5, 0.25, 3].map((k) => k * (i + 1))));
      return { data, reversed: data.slice().reverse(), copiedBits: new Uint32Array(data.buffer) };
    },
  },
];
