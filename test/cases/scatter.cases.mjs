// Writes to computed places, atomics, indirect dispatch and texture input.
import { floats, range, sum, uints, words } from './data.mjs';

/** The numbers below `count` in a seeded order. */
function shuffled(count, seed) {
  const keys = uints(count, seed);
  return Uint32Array.from(range(count).sort((a, b) => keys[a] - keys[b]));
}

export default [
  {
    name: 'scatters through a permutation and leaves the other elements alone',
    wgsl: `
      @group(0) @binding(0) var<storage, read> input: array<f32>;
      @group(0) @binding(1) var<storage, read> places: array<u32>;
      @group(0) @binding(2) var<storage, read_write> output: array<f32>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&input)) { output[places[id.x]] = input[id.x]; }
      }`,
    resources: () => ({ input: floats(4501, 1), places: shuffled(5003, 2), output: floats(5003, 3, 10, 20) }),
    steps: [{ bind: ['input', 'places', 'output'], workgroups: 71 }],
    expect({ input, places, output }) {
      input.forEach((value, i) => (output[places[i]] = value));
      return { output };
    },
  },
  {
    name: 'transposes a 45 x 27 matrix by writing to the swapped index',
    wgsl: `
      @group(0) @binding(0) var<uniform> size: vec2u;
      @group(0) @binding(1) var<storage, read> input: array<vec2f>;
      @group(0) @binding(2) var<storage, read_write> output: array<vec2f>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= size.x * size.y) { return; }
        output[(id.x % size.x) * size.y + id.x / size.x] = input[id.x];
      }`,
    resources: () => ({
      size: words(['u32', 45, 27]),
      input: floats(45 * 27 * 2, 4),
      output: new Float32Array(45 * 27 * 2),
    }),
    steps: [{ bind: ['size', 'input', 'output'], workgroups: 19 }],
    expect({ input }) {
      const element = (x, y) => [input[2 * (y * 45 + x)], input[2 * (y * 45 + x) + 1]];
      return { output: Float32Array.from(range(45).flatMap((x) => range(27).flatMap((y) => element(x, y)))) };
    },
  },
  {
    name: 'expands runs, with anything from 0 to 150 writes per invocation',
    wgsl: `
      struct Run { start: u32, count: u32, first: u32 }
      @group(0) @binding(0) var<storage, read> runs: array<Run>;
      @group(0) @binding(1) var<storage, read_write> output: array<u32>;
      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&runs)) { return; }
        let run = runs[id.x];
        for (var k = 0u; k < run.count; k++) { output[run.start + k] = run.first + k; }
      }`,
    resources() {
      const counts = uints(203, 5, 9);
      counts[77] = 150;
      const runs = range(203).flatMap((i) => [sum(counts.slice(0, i)), counts[i], 1000 * i]);
      return { runs: Uint32Array.from(runs), output: uints(sum(counts) + 5, 6) };
    },
    steps: [{ bind: ['runs', 'output'], workgroups: 7 }],
    expect({ runs, output }) {
      output.set(range(203).flatMap((i) => range(runs[3 * i + 1]).map((k) => 1000 * i + k)));
      return { output };
    },
  },
  {
    name: 'reads back its own writes, and keeps the last of several to one place',
    wgsl: `
      @group(0) @binding(0) var<storage, read> owners: array<u32>;
      @group(0) @binding(1) var<storage, read> picks: array<u32>;
      @group(0) @binding(2) var<storage, read_write> cells: array<u32>;
      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&owners)) { return; }
        let row = owners[id.x] * 5u;  // five cells that no other invocation touches
        for (var k = 0u; k < 12u; k++) {
          let pick = picks[id.x * 12u + k];
          cells[row + pick % 5u] += cells[row + pick / 5u] + k;
        }
      }`,
    resources: () => ({ owners: shuffled(150, 7), picks: uints(150 * 12, 8, 25), cells: uints(150 * 5, 9, 100) }),
    steps: [{ bind: ['owners', 'picks', 'cells'], workgroups: 5 }],
    expect({ owners, picks, cells }) {
      picks.forEach((pick, at) => {
        const row = owners[Math.floor(at / 12)] * 5;
        cells[row + (pick % 5)] += cells[row + Math.floor(pick / 5)] + (at % 12);
      });
      return { cells };
    },
  },
  {
    name: 'adds to a histogram with atomicAdd over two dispatches',
    wgsl: `
      @group(0) @binding(0) var<storage, read> samples: array<u32>;
      @group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;
      @compute @workgroup_size(256)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&samples)) { atomicAdd(&bins[samples[id.x] / 10u], 1u); }
      }`,
    resources: () => ({ samples: uints(9973, 10, 970), bins: uints(101, 11, 50) }),
    steps: [{ bind: ['samples', 'bins'], workgroups: 39, repeat: 2 }],
    expect({ samples, bins }) {
      for (const sample of samples) bins[Math.floor(sample / 10)] += 2;
      return { bins };
    },
  },
  {
    name: 'keeps atomic sums exact past 2^24, and wraps them at 2^32',
    wgsl: `
      struct Totals { count: atomic<u32>, large: atomic<u32>, wrapped: atomic<u32>, negative: atomic<i32> }
      @group(0) @binding(0) var<storage, read> values: array<u32>;
      @group(0) @binding(1) var<storage, read_write> totals: Totals;
      @compute @workgroup_size(128)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&values)) { return; }
        let value = values[id.x];
        atomicAdd(&totals.count, 1u);
        atomicAdd(&totals.large, value >> 15u);
        atomicAdd(&totals.wrapped, value);
        atomicAdd(&totals.negative, 1000 - i32(value >> 16u));
      }`,
    resources: () => ({ values: uints(19001, 12), totals: Uint32Array.of(2 ** 24 - 100, 1, 2 ** 32 - 5, 3) }),
    steps: [{ bind: ['values', 'totals'], workgroups: 149 }],
    expect({ values, totals }) {
      for (const value of values) {
        [1, value >>> 15, value, 1000 - (value >>> 16)].forEach((amount, k) => (totals[k] += amount));
      }
      return { totals };
    },
  },
  {
    name: 'applies atomicMin, Max, And, Or, Xor and Sub, signed and unsigned',
    wgsl: `
      struct Bucket {
        least: atomic<u32>,
        greatest: atomic<u32>,
        leastSigned: atomic<i32>,
        greatestSigned: atomic<i32>,
        cleared: atomic<u32>,
        raised: atomic<u32>,
        parity: atomic<u32>,
        remaining: atomic<u32>,
      }
      @group(0) @binding(0) var<storage, read> values: array<u32>;
      @group(0) @binding(1) var<storage, read_write> buckets: array<Bucket>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&values)) { return; }
        let value = values[id.x];
        let at = (value >> 8u) % arrayLength(&buckets);
        let bit = 1u << (value >> 27u);
        atomicMin(&buckets[at].least, value);
        atomicMax(&buckets[at].greatest, value);
        atomicMin(&buckets[at].leastSigned, i32(value));
        atomicMax(&buckets[at].greatestSigned, i32(value));
        atomicAnd(&buckets[at].cleared, ~bit);
        atomicOr(&buckets[at].raised, bit);
        atomicXor(&buckets[at].parity, value);
        atomicSub(&buckets[at].remaining, value);
      }`,
    resources: () => ({ values: uints(701, 13), buckets: uints(59 * 8, 14) }),
    steps: [{ bind: ['values', 'buckets'], workgroups: 11 }],
    expect({ values, buckets }) {
      for (const value of values) {
        const bucket = buckets.subarray(((value >>> 8) % 59) * 8);
        const bit = 1 << (value >>> 27);
        bucket[0] = Math.min(bucket[0], value);
        bucket[1] = Math.max(bucket[1], value);
        bucket[2] = Math.min(bucket[2] | 0, value | 0);
        bucket[3] = Math.max(bucket[3] | 0, value | 0);
        bucket[4] &= ~bit;
        bucket[5] |= bit;
        bucket[6] ^= value;
        bucket[7] -= value;
      }
      return { buckets };
    },
  },
  {
    name: 'counts with workgroup atomics, then merges into a global histogram',
    wgsl: `
      @group(0) @binding(0) var<storage, read> samples: array<u32>;
      @group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 21>;
      @group(0) @binding(2) var<storage, read_write> peaks: array<u32>;
      var<workgroup> localBins: array<atomic<u32>, 21>;
      var<workgroup> peak: atomic<u32>;

      @compute @workgroup_size(96)
      fn main(
        @builtin(global_invocation_id) id: vec3u,
        @builtin(local_invocation_index) lane: u32,
        @builtin(workgroup_id) group: vec3u,
      ) {
        if (lane == 0u) { atomicStore(&peak, 99000u); }
        workgroupBarrier();
        if (id.x < arrayLength(&samples)) {
          atomicAdd(&localBins[samples[id.x] % 21u], 1u);
          atomicMax(&peak, samples[id.x]);
        }
        workgroupBarrier();
        if (lane < 21u) { atomicAdd(&bins[lane], atomicLoad(&localBins[lane])); }
        if (lane == 95u) { peaks[group.x] = atomicLoad(&peak); }
      }`,
    resources: () => ({ samples: uints(2500, 15, 100000), bins: new Uint32Array(21), peaks: new Uint32Array(27) }),
    steps: [{ bind: ['samples', 'bins', 'peaks'], workgroups: 27 }],
    expect: ({ samples, bins, peaks }) => ({
      bins: bins.map((_, bin) => samples.filter((sample) => sample % 21 === bin).length),
      peaks: peaks.map((_, group) => Math.max(99000, ...samples.slice(group * 96, (group + 1) * 96))),
    }),
  },
  {
    name: 'appends to a list at the index that atomicAdd returns',
    wgsl: `
      @group(0) @binding(0) var<storage, read> values: array<f32>;
      @group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
      @group(0) @binding(2) var<storage, read_write> kept: array<f32>;
      @compute @workgroup_size(64)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&values) && values[id.x] > 0.25) {
          kept[atomicAdd(&count, 1u)] = values[id.x];
        }
      }`,
    resources: () => ({ values: floats(3001, 16), count: Uint32Array.of(3), kept: floats(3004, 17, -9, -5) }),
    steps: [{ bind: ['values', 'count', 'kept'], workgroups: 47 }],
    expect({ values, kept }) {
      const chosen = values.filter((value) => value > 0.25);
      kept.set(chosen, 3);
      return { count: Uint32Array.of(3 + chosen.length), kept };
    },
    unordered: ['kept'],
  },
  {
    name: 'adds floats atomically with a compare-exchange loop',
    wgsl: `
      @group(0) @binding(0) var<storage, read> amounts: array<f32>;
      @group(0) @binding(1) var<storage, read_write> totals: array<atomic<u32>>;

      fn addFloat(at: u32, amount: f32) {
        var seen = atomicLoad(&totals[at]);
        loop {
          let attempt = atomicCompareExchangeWeak(&totals[at], seen, bitcast<u32>(bitcast<f32>(seen) + amount));
          if (attempt.exchanged) { return; }
          seen = attempt.old_value;
        }
      }

      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&amounts)) { addFloat(id.x % 7u, amounts[id.x]); }
      }`,
    // Multiples of 1/8, so that the sum is exact in any order.
    resources: () => ({
      amounts: Float32Array.from(uints(500, 18, 400), (value) => value / 8 - 20),
      totals: new Float32Array(7).fill(0.5),
    }),
    steps: [{ bind: ['amounts', 'totals'], workgroups: 16 }],
    expect({ amounts, totals }) {
      amounts.forEach((amount, i) => (totals[i % 7] += amount));
      return { totals };
    },
  },
  {
    name: 'dispatches indirectly with counts from an earlier kernel, and not at all for a zero count',
    wgsl: `
      @group(0) @binding(0) var<uniform> wanted: u32;
      @group(0) @binding(1) var<storage, read_write> counts: array<u32, 3>;
      @group(0) @binding(2) var<storage, read_write> output: array<u32>;
      @compute @workgroup_size(1)
      fn plan() {
        counts = array((wanted + 15u) / 16u, 2u, 1u);
      }
      @compute @workgroup_size(16)
      fn work(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
        output[id.y * groups.x * 16u + id.x] += 1000u * groups.x + id.y;
      }`,
    resources: () => ({
      wanted: words(['u32', 70]),
      counts: new Uint32Array(3),
      none: Uint32Array.of(4, 0, 1),
      output: uints(301, 19, 500),
    }),
    steps: [
      { entryPoint: 'plan', bind: ['wanted', 'counts'], workgroups: 1 },
      { entryPoint: 'work', bind: ['output'], indirect: 'counts' },
      { entryPoint: 'work', bind: ['output'], indirect: 'none' },
    ],
    expect: ({ output }) => ({
      counts: Uint32Array.of(5, 2, 1),
      output: output.map((value, i) => (i < 160 ? value + 5000 + Math.floor(i / 80) : value)),
    }),
  },
  {
    name: 'loads a texture and stores it turned a quarter inside a larger one',
    wgsl: `
      @group(0) @binding(0) var source: texture_2d<f32>;
      @group(0) @binding(1) var canvas: texture_storage_2d<rgba8unorm, write>;
      @compute @workgroup_size(8, 8)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let size = textureDimensions(source);
        if (any(id.xy >= size)) { return; }
        let turned = vec2u(size.y - 1u - id.y, id.x);
        textureStore(canvas, turned + vec2u(3u, 2u), textureLoad(source, id.xy, 0).bgra);
      }`,
    resources: () => ({
      source: { width: 29, height: 18, format: 'rgba8unorm', data: Uint8Array.from(uints(29 * 18 * 4, 20, 256)) },
      canvas: { width: 25, height: 33, format: 'rgba8unorm', data: Uint8Array.from(uints(25 * 33 * 4, 21, 256)) },
    }),
    steps: [{ bind: ['source', 'canvas'], workgroups: [4, 3] }],
    expect({ source, canvas }) {
      for (const y of range(18))
        for (const x of range(29)) {
          const [r, g, b, a] = source.data.subarray((y * 29 + x) * 4);
          canvas.data.set([b, g, r, a], ((x + 2) * 25 + (20 - y)) * 4);
        }
      return { canvas: canvas.data };
    },
  },
  {
    name: 'loads zero outside a texture, and drops computed writes outside a buffer',
    beyondWebGpu: true,
    wgsl: `
      @group(0) @binding(0) var source: texture_2d<u32>;
      @group(0) @binding(1) var<storage, read_write> texels: array<vec4u>;
      @group(0) @binding(2) var<storage, read_write> hits: array<atomic<u32>>;
      @compute @workgroup_size(9, 7)
      fn main(@builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) lane: u32) {
        texels[59 - i32(lane)] = textureLoad(source, vec2i(local.xy) - 2, 0);
        atomicAdd(&hits[local.x], 1u);
      }`,
    resources: () => ({
      source: { width: 5, height: 3, format: 'rgba32uint', data: uints(5 * 3 * 4, 22) },
      texels: uints(57 * 4, 23),
      hits: new Uint32Array(6),
    }),
    steps: [{ bind: ['source', 'texels', 'hits'], workgroups: 1 }],
    expect({ source, hits }) {
      const texel = (x, y) => range(4).map((k) => (x >= 0 && x < 5 && source.data[(y * 5 + x) * 4 + k]) || 0);
      const lanes = range(57).map((at) => 59 - at);
      return {
        texels: Uint32Array.from(lanes.flatMap((lane) => texel((lane % 9) - 2, Math.floor(lane / 9) - 2))),
        hits: hits.fill(7),
      };
    },
  },
];
