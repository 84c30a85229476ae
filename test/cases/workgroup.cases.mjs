// Invocations of one workgroup cooperate through shared memory and barriers.
import { floats, range, sum, uints, words } from './data.mjs';

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Splits a flat array into runs of `size`; the last may be shorter. */
const chunks = (flat, size) =>
  range(Math.ceil(flat.length / size)).map((i) => [...flat.slice(i * size, (i + 1) * size)]);

/** Multiples of 1/4 in [-16, 16). The sums and products below are exact in f32, in any order. */
const quarters = (count, seed) => Float32Array.from(uints(count, seed, 128), (value) => value / 4 - 16);

export default [
  {
    name: 'sums the gravity of 300 bodies in tiles of 64, the last one ragged',
    wgsl: `
      const tileSize = 64u;
      struct Params { count: u32, softening: f32 }
      @group(0) @binding(0) var<uniform> params: Params;
      @group(0) @binding(1) var<storage, read> bodies: array<vec4f>;  // xyz and mass
      @group(0) @binding(2) var<storage, read_write> accelerations: array<vec3f>;
      var<workgroup> tile: array<vec4f, tileSize>;

      @compute @workgroup_size(tileSize)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
        // Invocations past the end still load their part of each tile and reach every barrier.
        let here = bodies[min(id.x, params.count - 1u)].xyz;
        var field = vec3f();
        for (var start = 0u; start < params.count; start += tileSize) {
          if (start + lane < params.count) { tile[lane] = bodies[start + lane]; }
          workgroupBarrier();
          for (var k = 0u; k < min(tileSize, params.count - start); k++) {
            let offset = tile[k].xyz - here;
            let nearness = inverseSqrt(dot(offset, offset) + params.softening);
            field += offset * (tile[k].w * nearness * nearness * nearness);
          }
          workgroupBarrier();
        }
        if (id.x < params.count) { accelerations[id.x] = field; }
      }`,
    resources: () => ({
      params: words(['u32', 300], ['f32', 0.03125]),
      bodies: floats(300 * 4, 1).map((value, i) => (i % 4 === 3 ? (1 + value / 2) / 300 : value)),
      accelerations: new Float32Array(300 * 4).fill(9),
    }),
    steps: [{ bind: ['params', 'bodies', 'accelerations'], workgroups: 5 }],
    expect({ bodies }) {
      const all = chunks(bodies, 4);
      const pull = (on, by, axis) => {
        const gap = Math.hypot(by[0] - on[0], by[1] - on[1], by[2] - on[2]);
        return (by[3] * (by[axis] - on[axis])) / (gap ** 2 + 0.03125) ** 1.5;
      };
      const field = (body) => range(3).map((axis) => sum(all.map((other) => pull(body, other, axis))));
      return { accelerations: Float32Array.from(all.flatMap((body) => [...field(body), 9])) };
    },
    tolerance: { accelerations: 2e-5 },
  },
  {
    name: 'multiplies a 37 x 29 matrix by a 29 x 43 one in 8 x 8 tiles',
    wgsl: `
      struct Shape { rows: u32, inner: u32, columns: u32 }
      @group(0) @binding(0) var<uniform> shape: Shape;
      @group(0) @binding(1) var<storage, read> a: array<f32>;
      @group(0) @binding(2) var<storage, read> b: array<f32>;
      @group(0) @binding(3) var<storage, read_write> product: array<f32>;
      var<workgroup> tileA: array<array<f32, 8>, 8>;
      var<workgroup> tileB: array<array<f32, 8>, 8>;

      @compute @workgroup_size(8, 8)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
        var total = 0.0;
        for (var start = 0u; start < shape.inner; start += 8u) {
          var fromA = 0.0;
          var fromB = 0.0;
          if (id.y < shape.rows && start + local.x < shape.inner) {
            fromA = a[id.y * shape.inner + start + local.x];
          }
          if (id.x < shape.columns && start + local.y < shape.inner) {
            fromB = b[(start + local.y) * shape.columns + id.x];
          }
          tileA[local.y][local.x] = fromA;
          tileB[local.y][local.x] = fromB;
          workgroupBarrier();
          for (var k = 0u; k < 8u; k++) { total += tileA[local.y][k] * tileB[k][local.x]; }
          workgroupBarrier();
        }
        if (id.y < shape.rows && id.x < shape.columns) { product[id.y * shape.columns + id.x] = total; }
      }`,
    resources: () => ({
      shape: words(['u32', 37, 29, 43, 0]),
      a: quarters(37 * 29, 2),
      b: quarters(29 * 43, 3),
      product: new Float32Array(37 * 43),
    }),
    steps: [{ bind: ['shape', 'a', 'b', 'product'], workgroups: [6, 5] }],
    expect: ({ a, b }) => ({
      product: Float32Array.from(
        chunks(a, 29).flatMap((row) => range(43).map((column) => sum(row.map((x, k) => x * b[k * 43 + column])))),
      ),
    }),
  },
  {
    name: 'sums 10007 floats by tree reduction in two dispatches',
    wgsl: `
      @group(0) @binding(0) var<storage, read> input: array<f32>;
      @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
      var<workgroup> partial: array<f32, 128>;

      @compute @workgroup_size(128)
      fn main(
        @builtin(global_invocation_id) id: vec3u,
        @builtin(local_invocation_index) lane: u32,
        @builtin(workgroup_id) group: vec3u,
      ) {
        if (id.x < arrayLength(&input)) { partial[lane] = input[id.x]; } else { partial[lane] = 0.0; }
        for (var reach = 64u; reach > 0u; reach >>= 1u) {
          workgroupBarrier();
          if (lane < reach) { partial[lane] += partial[lane + reach]; }
        }
        if (lane == 0u) { sums[group.x] = partial[0]; }
      }`,
    resources: () => ({ input: quarters(10007, 4), sums: new Float32Array(79), total: new Float32Array(1) }),
    steps: [
      { bind: ['input', 'sums'], workgroups: 79 },
      { bind: { input: 'sums', sums: 'total' }, workgroups: 1 },
    ],
    expect: ({ input }) => ({ sums: Float32Array.from(chunks(input, 128), sum), total: Float32Array.of(sum(input)) }),
  },
  {
    name: 'computes an inclusive prefix sum within each workgroup, in place',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> values: array<u32>;
      var<workgroup> running: array<u32, 100>;

      @compute @workgroup_size(100)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
        let inside = id.x < arrayLength(&values);
        if (inside) { running[lane] = values[id.x]; }
        for (var reach = 1u; reach < 100u; reach *= 2u) {
          workgroupBarrier();
          var earlier = 0u;
          if (lane >= reach) { earlier = running[lane - reach]; }
          workgroupBarrier();
          running[lane] += earlier;
        }
        if (inside) { values[id.x] = running[lane]; }
      }`,
    resources: () => ({ values: uints(937, 5) }),
    steps: [{ bind: ['values'], workgroups: 10 }],
    expect({ values }) {
      for (const i of range(values.length)) if (i % 100 > 0) values[i] += values[i - 1];
      return { values };
    },
  },
  {
    name: 'sorts each block of 128 keys with a bitonic network',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> keys: array<u32>;
      var<workgroup> block: array<u32, 128>;

      @compute @workgroup_size(128)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
        let inside = id.x < arrayLength(&keys);
        block[lane] = 0xffffffffu;
        if (inside) { block[lane] = keys[id.x]; }
        workgroupBarrier();
        for (var run = 2u; run <= 128u; run <<= 1u) {
          for (var gap = run >> 1u; gap > 0u; gap >>= 1u) {
            let partner = lane ^ gap;
            if (partner > lane) {
              let mine = block[lane];
              let theirs = block[partner];
              let ascending = (lane & run) == 0u;
              if ((mine > theirs) == ascending) {
                block[lane] = theirs;
                block[partner] = mine;
              }
            }
            workgroupBarrier();
          }
        }
        if (inside) { keys[id.x] = block[lane]; }
      }`,
    resources: () => ({ keys: uints(601, 6) }),
    steps: [{ bind: ['keys'], workgroups: 5 }],
    expect: ({ keys }) => ({ keys: Uint32Array.from(chunks(keys, 128).flatMap((run) => run.sort((a, b) => a - b))) }),
  },
  {
    name: 'blurs an image from a tile with a one-pixel halo',
    wgsl: `
      @group(0) @binding(0) var<uniform> size: vec2i;
      @group(0) @binding(1) var<storage, read> image: array<f32>;
      @group(0) @binding(2) var<storage, read_write> blurred: array<f32>;
      const weights = array(0.25, 0.5, 0.25);
      var<workgroup> tile: array<f32, 100>;

      @compute @workgroup_size(8, 8)
      fn main(
        @builtin(workgroup_id) group: vec3u,
        @builtin(local_invocation_id) local: vec3u,
        @builtin(local_invocation_index) lane: u32,
      ) {
        let corner = vec2i(group.xy) * 8;
        for (var k = i32(lane); k < 100; k += 64) {
          let source = clamp(corner + vec2i(k % 10, k / 10) - 1, vec2i(0), size - 1);
          tile[k] = image[source.y * size.x + source.x];
        }
        workgroupBarrier();

        let pixel = corner + vec2i(local.xy);
        if (any(pixel >= size)) { return; }
        var total = 0.0;
        for (var dy = 0u; dy < 3u; dy++) {
          for (var dx = 0u; dx < 3u; dx++) {
            total += weights[dx] * weights[dy] * tile[(local.y + dy) * 10u + local.x + dx];
          }
        }
        blurred[pixel.y * size.x + pixel.x] = total;
      }`,
    resources: () => ({
      size: words(['i32', 53, 35]),
      image: quarters(53 * 35, 7),
      blurred: new Float32Array(53 * 35),
    }),
    steps: [{ bind: ['size', 'image', 'blurred'], workgroups: [7, 5] }],
    expect({ image }) {
      const at = (x, y) => image[clamp(y, 0, 34) * 53 + clamp(x, 0, 52)];
      const across = (x, y) => (at(x - 1, y) + 2 * at(x, y) + at(x + 1, y)) / 4;
      const blur = (x, y) => (across(x, y - 1) + 2 * across(x, y) + across(x, y + 1)) / 4;
      return { blurred: image.map((_, i) => blur(i % 53, Math.floor(i / 53))) };
    },
  },
  {
    name: 'waits at barriers inside called functions, in the middle of an expression',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> values: array<i32>;
      var<workgroup> mailbox: array<i32, 24>;

      // Returns the value offered by the invocation so many lanes further on.
      fn exchange(lane: u32, value: i32, ahead: u32) -> i32 {
        mailbox[lane] = value;
        workgroupBarrier();
        let received = mailbox[(lane + ahead) % 24u];
        workgroupBarrier();
        return received;
      }
      fn slope(lane: u32, value: i32) -> i32 {
        return exchange(lane, value, 1u) - exchange(lane, value, 23u);
      }

      @compute @workgroup_size(24)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
        let mine = values[id.x];
        values[id.x] = mine * 3 + slope(lane, slope(lane, mine));
      }`,
    resources: () => ({ values: Int32Array.from(uints(24 * 7, 8, 2000), (value) => value - 1000) }),
    steps: [{ bind: ['values'], workgroups: 7 }],
    expect: ({ values }) => ({
      values: Int32Array.from(
        chunks(values, 24).flatMap((ring) => ring.map((mine, i) => mine + ring[(i + 2) % 24] + ring[(i + 22) % 24])),
      ),
    }),
  },
  {
    name: 'loops over barriers as often as workgroupUniformLoad says, differently in each workgroup',
    wgsl: `
      @group(0) @binding(0) var<storage, read> roundCounts: array<u32>;
      @group(0) @binding(1) var<storage, read_write> values: array<u32>;
      var<workgroup> sharedCount: u32;
      var<workgroup> ring: array<u32, 20>;

      @compute @workgroup_size(20)
      fn main(
        @builtin(global_invocation_id) id: vec3u,
        @builtin(local_invocation_index) lane: u32,
        @builtin(workgroup_id) group: vec3u,
      ) {
        if (lane == 13u) { sharedCount = roundCounts[group.x]; }
        ring[lane] = values[id.x];
        let rounds = workgroupUniformLoad(&sharedCount);
        for (var done = 0u; done < rounds; done++) {
          let neighbour = ring[(lane + 1u) % 20u];
          workgroupBarrier();
          ring[lane] += neighbour;
          workgroupBarrier();
        }
        values[id.x] = ring[lane];
      }`,
    resources: () => ({ roundCounts: Uint32Array.of(3, 0, 1, 41, 7, 18), values: uints(6 * 20, 9, 100) }),
    steps: [{ bind: ['roundCounts', 'values'], workgroups: 6 }],
    expect({ roundCounts, values }) {
      const round = (ring) => ring.map((value, i) => (value + ring[(i + 1) % 20]) % 2 ** 32);
      const rings = chunks(values, 20).map((ring, group) => range(roundCounts[group]).reduce(round, ring));
      return { values: Uint32Array.from(rings.flat()) };
    },
  },
  {
    name: 'zeroes workgroup memory for every workgroup of every dispatch',
    wgsl: `
      struct Scratch { flag: bool, offset: vec2f, counts: array<u32, 30> }
      @group(0) @binding(0) var<storage, read_write> results: array<vec2u>;
      var<workgroup> scratch: Scratch;

      @compute @workgroup_size(5, 3, 2)
      fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
        let atStart = scratch.counts[29u - lane] + u32(scratch.flag) + u32(scratch.offset.y);
        workgroupBarrier();
        if (lane % 3u == group.x % 3u) { scratch.counts[lane] += lane + 1u; }
        if (lane == 0u) {
          scratch.flag = true;
          scratch.offset = vec2f(8.0);
        }
        workgroupBarrier();
        let afterwards = scratch.counts[29u - lane] + u32(scratch.flag) + u32(scratch.offset.y);
        results[group.x * 30u + lane] += vec2u(atStart, afterwards);
      }`,
    resources: () => ({ results: new Uint32Array(11 * 30 * 2).fill(1000) }),
    steps: [{ bind: ['results'], workgroups: 11, repeat: 2 }],
    expect() {
      const afterwards = (group, lane) => 9 + ((29 - lane) % 3 === group % 3 ? 30 - lane : 0);
      const results = range(11).flatMap((group) => range(30).flatMap((lane) => [0, 2 * afterwards(group, lane)]));
      return { results: Uint32Array.from(results, (added) => 1000 + added) };
    },
  },
  {
    name: 'sees the storage writes of its own workgroup after storageBarrier',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> values: array<u32>;
      @compute @workgroup_size(48)
      fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
        let start = group.x * 48u;
        values[start + lane] = values[start + lane] * 2u + lane;
        storageBarrier();
        let opposite = values[start + 47u - lane];
        storageBarrier();
        values[start + lane] += 1000u * opposite;
      }`,
    resources: () => ({ values: uints(48 * 9, 10, 400) }),
    steps: [{ bind: ['values'], workgroups: 9 }],
    expect: ({ values }) => ({
      values: Uint32Array.from(
        chunks(values, 48).flatMap((block) => {
          const doubled = block.map((value, lane) => value * 2 + lane);
          return doubled.map((value, lane) => value + 1000 * doubled[47 - lane]);
        }),
      ),
    }),
  },
];
