// Seeded kernels that copy parts of random types with halves in them. The layouts and the answers are worked out here,
// in 16-bit units, from WGSL's table of sizes and alignments.
import { random, range } from '../cases/data.mjs';

const THREADS = 8;
const roundUp = (value, multiple) => Math.ceil(value / multiple) * multiple;
const scalar = (name) => ({ name, size: name === 'f16' ? 1 : 2, align: name === 'f16' ? 1 : 2, parts: [] });

function repeated(name, part, count, align = part.align) {
  const stride = roundUp(part.size, part.align);
  return { name, align, size: count * stride, parts: range(count).map((i) => ({ type: part, offset: i * stride })) };
}

const vector = (count, part) => repeated(`vec${count}<${part.name}>`, part, count, (count > 2 ? 4 : 2) * part.align);
const array = (count, part) => repeated(`array<${part.name}, ${count}>`, part, count);
const matrix = (columns, rows) => repeated(`mat${columns}x${rows}h`, vector(rows, scalar('f16')), columns);

function struct(name, types) {
  let end = 0;
  const parts = types.map((type, i) => {
    const offset = roundUp(end, type.align);
    end = offset + type.size;
    return { type, offset, member: `m${i}` };
  });
  const align = Math.max(...types.map((type) => type.align));
  const declaration = `struct ${name} { ${parts.map(({ member, type }) => `${member}: ${type.name}`).join(', ')} }`;
  return { name, align, size: roundUp(end, align), parts, declaration };
}

/** The units that hold data, and not padding. */
function unitsOf({ size, parts }) {
  return parts.length ? parts.flatMap(({ type, offset }) => unitsOf(type).map((unit) => offset + unit)) : range(size);
}

function randomType(pick, structs, depth) {
  const half = scalar('f16');
  const inner = () => randomType(pick, structs, depth - 1);
  const leaves = [
    () => half,
    () => half,
    () => half,
    () => vector(pick([2, 3, 4]), half),
    () => matrix(pick([2, 3]), pick([2, 3, 4])),
    () => pick([scalar('u32'), scalar('f32'), vector(pick([2, 3, 4]), scalar('f32'))]),
  ];
  function newStruct() {
    const types = range(pick([1, 2, 3])).map(inner);
    structs.push(struct(`S${structs.length}`, types));
    return structs.at(-1);
  }
  const nested = [newStruct, newStruct, () => array(pick([1, 2, 3]), inner())];
  return pick(depth > 0 && pick([true, true, false]) ? nested : leaves)();
}

/** Two ways into a type that end at the same type. For an invocation, each gives an offset, or NaN if out of range. */
function randomPaths(pick, type) {
  const here = { text: '', offset: () => 0 };
  if (!type.parts.length || !pick([true, true, true, false])) return { type, paths: [here, here] };
  const part = pick(type.parts);
  const rest = randomPaths(pick, part.type);
  const paths = rest.paths.map(({ text, offset }) => {
    const [add, count] = [pick([0, 1]), type.parts.length + pick([0, 1])];
    if (part.member || pick([true, false])) {
      const step = part.member ? `.${part.member}` : `[${type.parts.indexOf(part)}]`;
      return { text: step + text, offset: (i) => part.offset + offset(i) };
    }
    return {
      text: `[(i + ${add}) % ${count}]${text}`,
      offset: (i) => type.parts[(i + add) % count]?.offset + offset(i),
    };
  });
  return { type: rest.type, paths };
}

/** Gives a case, as in test/cases. Most have fewer items than invocations. */
export function halfLayoutCase(seed) {
  const next = random(seed);
  const pick = (choices) => choices[Math.floor(next() * choices.length)];
  const structs = [];
  const [head, item] = [1, 3].map((depth) => randomType(pick, structs, depth));
  // With fewer, the buffer would be shorter than the least that may be bound.
  const count = Math.max(pick([5, 6, 7]), Math.ceil(head.align / item.size));
  const list = struct('List', [head, array(count, item)]);
  const [, items] = list.parts;
  const startOf = (index) => items.offset + items.type.parts[index]?.offset;
  const copies = range(pick([1, 2, 3])).map((k) => {
    const { type, paths } = randomPaths(pick, item);
    const [from, to] = paths;
    const source = pick(['given.m1[j]', 'out.m1[i]', 'tile[j]', 'own']);
    const place = `out.m1[i]${to.text}`;
    // WGSL has no pointer to a component of a vector.
    const isCalled = type.parts.length > 0 && pick([true, false]);
    const helper = `fn put${k}(to: ptr<storage, ${type.name}, read_write>, value: ${type.name}) { *to = value; }`;
    const code = isCalled ? `put${k}(&${place}, ${source}${from.text});` : `${place} = ${source}${from.text};`;
    return { type, from, to, source, code, helper: isCalled ? helper : '' };
  });
  // Any of these is a normal half, and any two are a normal f32.
  const filled = (base) => Uint16Array.from(range(items.offset + items.type.size), (unit) => base + unit);
  const usesTile = copies.some(({ source }) => source === 'tile[j]');
  return {
    name: `layout ${seed}`,
    wgsl: `enable f16;
      ${structs.map(({ declaration }) => declaration).join('\n')}
      struct List { m0: ${head.name}, m1: array<${item.name}> }
      @group(0) @binding(0) var<storage> given: List;
      @group(0) @binding(1) var<storage, read_write> out: List;
      @group(0) @binding(2) var<storage, read_write> lengths: array<u32>;
      var<workgroup> tile: array<${item.name}, ${THREADS}>;
      ${copies.map(({ helper }) => helper).join('\n')}
      @compute @workgroup_size(${THREADS}) fn main(@builtin(local_invocation_index) i: u32) {
        let j = (i + 3) % ${THREADS};
        var own = given.m1[j];
        ${usesTile ? 'tile[i] = given.m1[i]; workgroupBarrier();' : ''}
        ${copies.map(({ code }) => code).join('\n')}
        lengths[i] = arrayLength(&out.m1);
      }`,
    resources: () => ({ given: filled(0x1000), out: filled(0x4000), lengths: new Uint32Array(THREADS) }),
    steps: [{ bind: ['given', 'out', 'lengths'], workgroups: 1 }],
    expect({ given, out, lengths }) {
      for (const i of range(count)) {
        for (const { type, from, to, source } of copies) {
          const [array, index] = source === 'out.m1[i]' ? [out.slice(), i] : [given, (i + 3) % THREADS];
          for (const unit of unitsOf(type)) {
            out[startOf(i) + to.offset(i) + unit] = array[startOf(index) + from.offset(i) + unit] ?? 0;
          }
        }
      }
      return { out, lengths: lengths.fill(count) };
    },
  };
}
