// Buffers in which each element belongs to one invocation, so that it may write and read it at any time.
import { below, digest, expression, partOf, result } from './expressions.mjs';
import { braces } from './module.mjs';
import { fold } from './statements.mjs';

const ELEMENT_WORDS = { u32: 1, i32: 1, vec2u: 2, vec3u: 4, vec4i: 4, Record: 8 };

// A shape gives the buffer's `length`, an `address(slot)` for each of the `slots` that an invocation has, and perhaps
// a `guard` without which the address is not the invocation's own.

function ownShape(module) {
  const { dice, invocations: count, threads } = module;
  const i = module.invocationIndex();
  const one = (length, address, guard) => ({ length, slots: 1, address: () => address, guard });
  const [offset, slots, limit] = [dice.int(1, 9), dice.int(2, 5), dice.int(1, count)];
  const [columns, rows] = [dice.int(1, threads[0]), dice.int(1, threads[1])];
  const [stride, width, height] = [slots, columns, Math.floor(count / columns)].map((value) => module.known(value));
  return dice.choose([
    [4, () => one(count, i)],
    [1, () => one(count + offset, `${i} + ${module.known(offset)}`)],
    [1, () => one(count, `${i} - ${offset}u`, `${i} >= ${offset}u`)],
    [1, () => one(count, `${module.known(count)} - 1u - ${i}`)],
    [1, () => one(count, `${count - 1} - i32(${i})`)],
    [2, () => one(limit, i, `${i} < ${module.known(limit)}`)],
    [1, () => one(count + 1, `${i} ^ 1u`)],
    [1, () => one(count, `${i} / 2u`, `${i} % 2u == ${dice.int(0, 1)}u`)],
    [1, () => one(count, `(${i} % ${width}) * ${height} + ${i} / ${width}`, `${i} < ${width} * ${height}`)],
    [1, () => one(count + columns, `(${i} / ${width}) * ${width} + (${width} - 1u - ${i} % ${width})`)],
    [0.5, () => one(2 * count + 1, `u32(f32(${i}) * 2.0 + 1.0)`)],
    [1, () => one(module.groupCount, module.groupIndex(), `lane == ${dice.int(0, module.lanes - 1)}u`)],
    [
      threads[1] > 1 && 5,
      () =>
        one(columns * rows, `id.y * ${width} + id.x`, `id.x < ${width} && id.y < ${module.known(rows)} && id.z == 0u`),
    ],
    [threads[1] > 1 && threads[2] === 1 && 2, () => one(count, `id.x * ${module.known(threads[1])} + id.y`)],
    [2, () => ({ length: count * slots, slots, address: (slot) => `${i} * ${stride} + ${slot}` })],
    [1, () => ({ length: count * slots, slots, address: (slot) => `${slot} * ${count}u + ${i}` })],
  ]);
}

function scatterShape(module) {
  const { dice, invocations } = module;
  const slots = dice.pick([1, 1, 3, 7, 24]);
  const i = module.invocationIndex();
  if (dice.chance(0.3)) {
    // Multiplying by anything less than a prime permutes the numbers below it.
    const owner = `((${i} * ${module.known(dice.int(2, 210))} + ${dice.int(0, 99)}u) % 211u)`;
    return { length: 211 * slots, slots, address: (slot) => `${owner} * ${slots}u + ${slot}` };
  }
  const name = module.name('places');
  const length = invocations * slots + dice.int(0, 5);
  module.buffer(name, 'read', 'array<u32>', dice.permutation(length));
  return { length, slots, address: (slot) => `${name}[${slots > 1 ? `${i} * ${slots}u + ${slot}` : i}]` };
}

function ownedBuffer(module, stem, { length, slots, address, guard }) {
  const { dice } = module;
  const type = dice.pick(['u32', 'u32', 'u32', ...Object.keys(ELEMENT_WORDS)]);
  const name = module.name(stem);
  module.buffer(name, 'read_write', `array<${type}>`, dice.words(length * ELEMENT_WORDS[type]));
  const readsBack = dice.chance(0.6);
  const feature = { guard };
  const guarded = (lines) => (feature.guard ? braces(`if ${feature.guard}`, lines) : lines);
  const anySlot = (place) => (slots === 1 || dice.chance(0.6) ? `${dice.int(0, slots - 1)}u` : below(place, slots));

  function store(place, slot = anySlot(place)) {
    const element = `${name}[${address(slot)}]`;
    const part = dice.chance(0.5) ? { text: element, type } : partOf(place, { name: element, type });
    const operator = readsBack && part.type !== 'Record' ? dice.pick(['=', '+=', '^=']) : '=';
    return [`${part.text} ${operator} ${result(place, part.type)};`];
  }

  function storeRun(place) {
    const counter = module.name('k');
    const count = dice.pick([`${slots}u`, module.param(slots), below(place, slots + 1)]);
    const inside = place.nested();
    inside.values.push({ text: counter, type: 'u32' });
    return braces(`for (var ${counter} = 0u; ${counter} < ${count}; ${counter}++)`, store(inside, counter));
  }

  function swap(place) {
    const [element, old] = [`${name}[${address(anySlot(place))}]`, module.name('old')];
    return [`let ${old} = ${element};`, ...store(place), fold(digest({ name: old, type }))];
  }

  const readBack = (place) => [
    fold(`${digest({ name: `${name}[${address(anySlot(place))}]`, type })} + ${expression(place, 'u32', 0)}`),
  ];
  // Some kernels store only once, at the end, as most real ones do.
  const eagerness = dice.pick([0, 1, 1]);
  return Object.assign(feature, {
    statements: (place) =>
      [
        [2 * eagerness, () => guarded(store(place))],
        [slots > 1 && 2 * eagerness, () => guarded(storeRun(place))],
        [readsBack && 1, () => guarded(readBack(place))],
        [readsBack && eagerness, () => guarded(swap(place))],
      ].filter(([weight]) => weight),
    finish: (place) => guarded(slots > 1 && dice.chance(0.5) ? storeRun(place) : store(place)),
  });
}

export const ownElements = (module) => ownedBuffer(module, 'own', ownShape(module));
export const scatter = (module) => ownedBuffer(module, 'scattered', scatterShape(module));
