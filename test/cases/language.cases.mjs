// WGSL's matrices, pointers, control flow, scopes and layout. Each invocation writes only its own elements.
import { floats, range, sum, uints, words } from './data.mjs';

const INT_MIN = -(2 ** 31);
const INT_MAX = 2 ** 31 - 1;

/** Splits a flat array into rows of `width`. */
const rows = (flat, width) => range(flat.length / width).map((i) => [...flat.slice(i * width, (i + 1) * width)]);

/** Whole numbers in [-8, 8] as floats. Short sums and products of them are exact in f32. */
const smallFloats = (count, seed) => Float32Array.from(uints(count, seed, 17), (value) => value - 8);

// A matrix is an array of columns.
const readMatrix = (data, at, { columns, height, stride }) =>
  range(columns).map((column) => range(height).map((row) => data[at + column * stride + row]));
const transform = (matrix, vector) => matrix[0].map((_, row) => sum(matrix.map((col, k) => col[row] * vector[k])));
const transpose = (matrix) => matrix[0].map((_, row) => matrix.map((column) => column[row]));

export default [
  {
    name: 'reads matrices from a uniform, where two-row columns are 8 bytes apart',
    wgsl: `
      struct Transforms {
        a: mat2x2f,  // words 0 to 3
        b: mat3x3f,  // words 4 to 15, each column padded
        c: mat3x2f,  // words 16 to 21
        k: f32,      // word 22
        d: mat4x4f,  // words 24 to 39
      }
      struct Result { a: vec2f, c: vec2f, b: vec3f, picked: f32, d: vec4f }
      @group(0) @binding(0) var<uniform> t: Transforms;
      @group(0) @binding(1) var<storage, read> points: array<vec4f>;
      @group(0) @binding(2) var<storage, read_write> results: array<Result>;
      @compute @workgroup_size(25)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let p = points[id.x];
        let picked = t.c[id.x % 3u][id.x % 2u] * t.k;
        results[id.x] = Result(t.a * p.xy, t.c * p.xyz, p.xyz * t.b, picked, t.d * t.d * p);
      }`,
    resources: () => ({ t: smallFloats(40, 5), points: smallFloats(50 * 4, 6), results: new Float32Array(50 * 12) }),
    steps: [{ bind: ['t', 'points', 'results'], workgroups: 2 }],
    expect({ t, points }) {
      const a = readMatrix(t, 0, { columns: 2, height: 2, stride: 2 });
      const b = readMatrix(t, 4, { columns: 3, height: 3, stride: 4 });
      const c = readMatrix(t, 16, { columns: 3, height: 2, stride: 2 });
      const d = readMatrix(t, 24, { columns: 4, height: 4, stride: 4 });
      return {
        results: Float32Array.from(
          rows(points, 4).flatMap((p, i) => [
            ...transform(a, p),
            ...transform(c, p),
            ...transform(transpose(b), p),
            c[i % 3][i % 2] * t[22],
            ...transform(d, transform(d, p)),
          ]),
        ),
      };
    },
  },
  {
    name: 'multiplies, transposes and stores matrices in storage, keeping column padding',
    wgsl: `
      struct Item {
        tall: mat2x3f,     // words 0 to 7
        wide: mat3x2f,     // words 8 to 13
        trace: f32,        // word 14
        product: mat3x3f,  // words 16 to 27
      }
      @group(0) @binding(0) var<storage, read_write> items: array<Item>;
      @compute @workgroup_size(19)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let tall = items[id.x].tall;
        let wide = items[id.x].wide;
        let product = tall * wide;
        items[id.x].product = product;
        items[id.x].trace = product[0].x + product[1][1] + product[2].z;
        items[id.x].wide = transpose(tall) * 2.0 - wide;
        items[id.x].tall[1] = cross(tall[0], tall[1]);
      }`,
    resources: () => ({ items: smallFloats(57 * 28, 7) }),
    steps: [{ bind: ['items'], workgroups: 3 }],
    expect({ items }) {
      for (let at = 0; at < items.length; at += 28) {
        const tall = readMatrix(items, at, { columns: 2, height: 3, stride: 4 });
        const wide = readMatrix(items, at + 8, { columns: 3, height: 2, stride: 2 });
        const product = wide.map((column) => transform(tall, column));
        const [u, v] = tall;
        product.forEach((column, k) => items.set(column, at + 16 + 4 * k));
        items[at + 14] = sum(product.map((column, k) => column[k]));
        items.set(
          transpose(tall).flatMap((column, k) => column.map((x, row) => 2 * x - wide[k][row])),
          at + 8,
        );
        items.set([u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]], at + 4);
      }
      return { items };
    },
  },
  {
    name: 'passes pointers as parameters, and copies everything else by value',
    wgsl: `
      struct Span { low: i32, high: i32 }
      @group(0) @binding(0) var<storage, read_write> values: array<vec4i>;
      var<private> calls: i32;

      fn order(a: ptr<function, i32>, b: ptr<function, i32>, counter: ptr<private, i32>) {
        *counter += 1;
        if (*a <= *b) { return; }
        let larger = *a;
        *a = *b;
        *b = larger;
      }
      fn widen(span: ptr<function, Span>, by: i32) {
        (*span).low -= by;
        (*span).high += by;
      }
      fn bump(list: ptr<function, array<i32, 3>>, at: u32) { (*list)[at] += 1000; }

      @compute @workgroup_size(37)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let slot = &values[id.x];
        var a = (*slot).x;
        var b = (*slot).y;
        order(&a, &b, &calls);
        order(&a, &b, &calls);
        var span = Span(a, b);
        let spanBefore = span;
        widen(&span, calls);

        var list = array(span.low, span.high, spanBefore.high);
        let listBefore = list;
        var at = id.x % 3u;
        let chosen = &list[at];  // keeps the index it was formed with
        at = (at + 1u) % 3u;
        *chosen *= 2;
        bump(&list, at);
        *slot = vec4i(list[0], list[1], list[2], listBefore[at]);
      }`,
    resources: () => ({ values: Int32Array.from(uints(111 * 4, 8, 200), (value) => value - 100) }),
    steps: [{ bind: ['values'], workgroups: 3 }],
    expect: ({ values }) => ({
      values: Int32Array.from(
        rows(values, 4).flatMap(([a, b], i) => {
          const before = [Math.min(a, b) - 2, Math.max(a, b) + 2, Math.max(a, b)];
          const after = before.map((value, k) => (k === i % 3 ? 2 * value : value) + (k === (i + 1) % 3 ? 1000 : 0));
          return [...after, before[(i + 1) % 3]];
        }),
      ),
    }),
  },
  {
    name: 'follows switch, loop, continuing, break if, while and for',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> results: array<vec2u>;
      @compute @workgroup_size(47)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        var score = 0u;
        var k = id.x % 5u;
        loop {
          let stride = 1u + (k & 1u);
          switch (k + id.x) % 7u {
            case 0u, 3u: { score += 1u; }
            case 1u, default { score += 10u; }
            case 2u { continue; }  // goes to the continuing block
            case 5u {
              if (k > 6u) { break; }  // leaves the switch, not the loop
              score += 100u;
            }
          }
          score *= 3u;
          continuing {
            k += stride;
            break if k >= id.x % 23u;
          }
        }

        var steps = 0u;
        var n = id.x + 1u;
        while n != 1u {
          steps++;
          if n % 2u == 1u {
            n = 3u * n + 1u;
            continue;
          }
          for (;;) {
            n /= 2u;
            if n % 2u == 1u { break; }
            steps++;
          }
        }
        results[id.x] = vec2u(score, steps);
      }`,
    resources: () => ({ results: new Uint32Array(235 * 2) }),
    steps: [{ bind: ['results'], workgroups: 5 }],
    expect() {
      const score = (i) => {
        let [total, k] = [0, i % 5];
        do {
          const selector = (k + i) % 7;
          if (selector !== 2) total = (total + [1, 10, 0, 1, 10, k > 6 ? 0 : 100, 10][selector]) * 3;
          k += 1 + (k % 2);
        } while (k < i % 23);
        return total;
      };
      const collatz = (n) => (n === 1 ? 0 : 1 + collatz(n % 2 ? 3 * n + 1 : n / 2));
      return { results: Uint32Array.from(range(235).flatMap((i) => [score(i), collatz(i + 1)])) };
    },
  },
  {
    name: 'evaluates abstract numbers and const-expressions in 64 bits before giving them a type',
    wgsl: `
      const big = 1 << 40;
      const side = 3;
      const count = side * side + 1;
      const weights = vec3(1, 2, 3) * 2;
      const_assert big > 0xffffffff && count == 10;

      const integers = array<i32, count>(
        big >> 35,
        (big + 7) % 1000,
        -7 / 2,
        -7 % 2,
        -2147483648,
        0x7fffffff + 1 - 2,
        i32(2.9),
        dot(weights, vec3(1, 10, 100)),
        max(3, clamp(99, 0, 8)),
        i32(4294967295u),
      );
      const reals = array<f32, count>(
        7 / 2,
        7 / 2.0,
        (16777216.0 + 1.0) - 16777216.0,
        0x1p200 * 0x1p-198,
        0x1.8p1,
        .5e1,
        2f,
        weights.z,
        floor(-1.5) + abs(-4),
        select(1, 2.5, big > 0),
      );
      @group(0) @binding(0) var<storage, read_write> intResults: array<i32, count>;
      @group(0) @binding(1) var<storage, read_write> floatResults: array<f32, count>;
      @compute @workgroup_size(count / 2)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        // The same constant is a u32 in the index and an f32 in the product.
        intResults[id.x] = integers[(id.x + count) % count];
        floatResults[id.x] = reals[id.x] * count;
      }`,
    resources: () => ({ intResults: new Int32Array(10), floatResults: new Float32Array(10) }),
    steps: [{ bind: ['intResults', 'floatResults'], workgroups: 2 }],
    expect: () => ({
      intResults: Int32Array.of(32, 783, -3, -1, INT_MIN, INT_MAX - 1, 2, 642, 8, -1),
      floatResults: Float32Array.of(30, 35, 10, 40, 30, 50, 20, 60, 20, 25),
    }),
  },
  {
    name: 'resolves declarations in any order, and shadowed names by scope',
    wgsl: `
      @compute @workgroup_size(width)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let x = x + id.x;  // the initialiser still sees the module's x
        var total = x;
        {
          let x = x * 2u;
          total += x;
          for (var x = x; x % 4u != 1u; x++) {
            let x = 1000u;
            total += x;
          }
        }
        let twice = twice(x);
        let max = max(x, 20u);
        results[id.x] = Result(Quad(total, twice, max, min(x, 1u)));
      }
      /* Comments /* nest */ in WGSL. */
      fn twice(width: u32) -> u32 { return width * 2u; }
      fn min(a: u32, b: u32) -> u32 { return a + b; }  // replaces the built-in
      @group(0) @binding(0) var<storage, read_write> results: Results;
      alias Results = array<Result>;
      struct Result { values: Quad }
      alias Quad = vec4<Word>;
      alias Word = u32;
      const width = x + 4u;
      const x = 7u;`,
    resources: () => ({ results: new Uint32Array(33 * 4) }),
    steps: [{ bind: ['results'], workgroups: 3 }],
    expect: () => ({
      results: Uint32Array.from(
        range(33).flatMap((i) => {
          const x = 7 + i;
          return [3 * x + (x % 2 ? 3000 : 1000), 2 * x, Math.max(x, 20), x + 1];
        }),
      ),
    }),
  },
  {
    name: 'accepts identifiers that are GLSL or JavaScript keywords, or not ASCII',
    wgsl: `
      struct sampler2D { float: u32, int: u32, constructor: u32, 质量: u32 }
      @group(0) @binding(0) var<storage, read> in: array<sampler2D>;
      @group(0) @binding(1) var<storage, read_write> out: array<vec2u>;
      const gl_FragCoord = 3u;
      var<private> Math = 5u;
      fn main(void: u32, arguments: u32) -> u32 { return void * gl_FragCoord + arguments; }
      fn texelFetch(inout: u32) -> u32 { return inout + Math; }
      @compute @workgroup_size(21)
      fn 计算(@builtin(global_invocation_id) uvec3: vec3u) {
        let flat = in[uvec3.x];
        let undefined = main(flat.float, flat.int);
        let eval = texelFetch(flat.constructor);
        let NaN = 1u;
        let two__underscores = 2u;
        let webgl_value = 4u;
        let Δt = flat.质量;
        let δt = 10u;
        var function = undefined + NaN + two__underscores + webgl_value;
        var größe = eval + Δt * δt;
        out[uvec3.x] = vec2u(function, größe);
      }`,
    resources: () => ({ in: uints(42 * 4, 9, 1000), out: new Uint32Array(42 * 2) }),
    steps: [{ entryPoint: '计算', bind: ['in', 'out'], workgroups: 2 }],
    expect: (resources) => ({
      out: Uint32Array.from(rows(resources.in, 4).flatMap(([a, b, c, d]) => [3 * a + b + 7, c + 5 + 10 * d])),
    }),
  },
  {
    name: 'short-circuits && and || only, and evaluates operands once from left to right',
    wgsl: `
      @group(0) @binding(0) var<storage, read_write> results: array<array<u32, 6>>;
      var<private> trace: u32;  // one decimal digit for each call made

      fn note(digit: u32) -> u32 {
        trace = trace * 10u + digit;
        return digit;
      }
      fn test(digit: u32, answer: bool) -> bool { return note(digit) > 0u && answer; }
      fn finish(value: u32) -> u32 {
        let result = trace * 10u + value;
        trace = 0u;
        return result;
      }

      @compute @workgroup_size(8)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let a = (id.x & 1u) != 0u;
        let b = (id.x & 2u) != 0u;
        let c = (id.x & 4u) != 0u;
        let lazy = finish(u32((test(1u, a) && test(2u, b)) || test(3u, c)));
        let eager = finish(u32((test(1u, a) & test(2u, b)) | test(3u, c)));
        let chosen = finish(select(note(1u), note(2u), test(3u, a)));
        let readFirst = finish(trace + note(4u) + trace);

        var cells = array(0u, 0u, 0u);
        cells[note(1u)] += note(2u);
        let compound = finish(cells[1]);

        if (test(1u, a)) { _ = note(2u); } else if (test(3u, b)) { _ = note(4u); }
        results[id.x] = array(lazy, eager, chosen, readFirst, compound, finish(0u));
      }`,
    resources: () => ({ results: new Uint32Array(8 * 6) }),
    steps: [{ bind: ['results'], workgroups: 1 }],
    expect: () => ({
      results: Uint32Array.from(
        range(8).flatMap((i) => {
          const [a, b, c] = [i & 1, (i >> 1) & 1, i >> 2];
          const lazy = a && b ? 121 : (a ? 1230 : 130) + c;
          return [lazy, 1230 + ((a & b) | c), 1231 + a, 48, 122, a ? 120 : b ? 1340 : 130];
        }),
      ),
    }),
  },
  {
    name: 'starts private and function variables afresh for each invocation and each iteration',
    wgsl: `
      struct Tally { calls: u32, bins: array<u32, 3> }
      @group(0) @binding(0) var<storage, read_write> results: array<vec4u>;
      var<private> tally: Tally;
      var<private> budget = 100u;

      fn record(value: u32) {
        tally.calls++;
        tally.bins[value % 3u] += value;
        budget -= 2u;
      }

      @compute @workgroup_size(30)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        for (var k = 0u; k < id.x % 11u; k++) {
          // WGSL zeroes a bare 'var fresh: u32;' on each pass too, but Chromium 156 on SwiftShader does not.
          var fresh = u32();
          fresh += k;
          record(fresh);
        }
        results[id.x] += vec4u(tally.calls, tally.bins[1], tally.bins[2], budget);
      }`,
    resources: () => ({ results: new Uint32Array(90 * 4) }),
    steps: [{ bind: ['results'], workgroups: 3, repeat: 2 }],
    expect: () => ({
      results: Uint32Array.from(
        range(90).flatMap((i) => {
          const seen = range(i % 11);
          const bin = (which) => sum(seen.filter((k) => k % 3 === which));
          return [seen.length, bin(1), bin(2), 100 - 2 * seen.length].map((once) => 2 * once);
        }),
      ),
    }),
  },
  {
    name: 'lays out structs by @size and @align, and preserves the gaps on a whole-struct store',
    wgsl: `
      struct Settings {
        @size(20) first: u32,      // word 0
        second: u32,               // word 5
        @align(32) pair: vec2u,    // words 8 and 9
        table: array<vec4u, 2>,    // words 12 to 19
      }
      struct Inner { a: u32, @align(8) b: u32 }
      struct Record {
        @size(12) tag: u32,        // word 0
        inner: Inner,              // words 4 and 6
        @align(16) last: u32,      // word 8, of 12 in all
      }
      @group(0) @binding(0) var<uniform> settings: Settings;
      @group(0) @binding(1) var<storage, read_write> records: array<Record>;
      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= arrayLength(&records)) { return; }
        let old = records[id.x];
        records[id.x] = Record(
          old.last + settings.first,
          Inner(old.inner.b + settings.second, old.tag + settings.pair.y),
          settings.table[id.x % 2u][id.x % 4u] + arrayLength(&records));
      }`,
    resources: () => ({ settings: uints(24, 10, 1000), records: uints(45 * 12, 11, 1e6) }),
    steps: [{ bind: ['settings', 'records'], workgroups: 2 }],
    expect: ({ settings, records }) => ({
      records: Uint32Array.from(
        rows(records, 12).flatMap((old, i) =>
          Object.assign([...old], {
            0: old[8] + settings[0],
            4: old[6] + settings[5],
            6: old[0] + settings[9],
            8: settings[12 + 4 * (i % 2) + (i % 4)] + 45,
          }),
        ),
      ),
    }),
  },
  {
    name: 'copies u32 words that would be NaNs, infinities or denormals as floats',
    wgsl: `
      struct Mixed { weight: f32, bits: u32 }
      @group(0) @binding(0) var<storage, read> input: array<u32>;
      @group(0) @binding(1) var<storage, read_write> copy: array<u32>;
      @group(0) @binding(2) var<storage, read_write> mixed: array<Mixed>;
      @compute @workgroup_size(11)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        copy[id.x] = input[id.x];
        mixed[id.x].weight *= 2.0;  // the integer beside it must survive too
      }`,
    resources() {
      const input = Uint32Array.of(
        0x7fc00000,
        0x7f800001,
        0xffc12345,
        0x7fbfffff,
        0xffffffff, // NaNs, quiet and signalling
        0x7f800000,
        0xff800000,
        0x80000000, // the infinities and minus zero
        0x00000001,
        0x007fffff,
        0x80000123, // denormals
      );
      const weights = floats(11, 12);
      const mixed = words(
        ...range(11).flatMap((i) => [
          ['f32', weights[i]],
          ['u32', input[i]],
        ]),
      );
      return { input, copy: new Uint32Array(11), mixed };
    },
    steps: [{ bind: ['input', 'copy', 'mixed'], workgroups: 1 }],
    expect({ input, mixed }) {
      const asFloat = new Float32Array(mixed.buffer);
      for (const i of range(11)) asFloat[2 * i] *= 2;
      return { input, copy: input, mixed };
    },
  },
];
