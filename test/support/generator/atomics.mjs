// Atomics whose outcome is the same in every order.
import { below, expression, result } from './expressions.mjs';
import { braces } from './module.mjs';
import { fold } from './statements.mjs';
import { sharingBlock } from './workgroup.mjs';

/** The operations of one family commute with each other. */
const FAMILIES = [['Add'], ['Add'], ['Add', 'Sub'], ['Max'], ['Min'], ['And'], ['Or'], ['Xor']];

function commuting(module) {
  const { dice } = module;
  const [family, type, length] = [dice.pick(FAMILIES), dice.pick(['u32', 'u32', 'i32']), dice.pick([1, 1, 3, 16, 300])];
  const name = module.name('bins');
  const bin = (place) => `&${name}[${length > 1 ? below(place, length) : 0}]`;
  const amount = (place) => (family[0] === 'Add' && dice.chance(0.25) ? '1' : result(place, type));
  const update = (place) => [`atomic${dice.pick(family)}(${bin(place)}, ${amount(place)});`];
  return { name, length, type: `array<atomic<${type}>, ${length}>`, bin, update };
}

export function storageAtomics(module) {
  const { name, length, type, update } = commuting(module);
  module.buffer(name, 'read_write', type, module.dice.words(length));
  return { statements: (place) => [[3, () => update(place)]], finish: update };
}

export function workgroupAtomics(module) {
  const { name, type, bin, update } = commuting(module);
  module.declarations.push(`var<workgroup> ${name}: ${type};`);
  const read = (place) => `u32(atomicLoad(${bin(place)}))`;
  const gather = (place) => [...update(place), ...sharingBlock(place, (inside) => fold(read(inside)))];
  return {
    statements: (place) =>
      place.sharing
        ? [[3, () => [fold(read(place))]]]
        : [
            [2, () => update(place)],
            [place.uniform && 2, () => gather(place)],
          ],
    finish: gather,
  };
}

/** A list that is compared as a set. It has room for every append that could happen. */
export function append(module) {
  const { dice } = module;
  const [count, name] = [module.name('count'), module.name('list')];
  let room = dice.int(0, 3);
  module.buffer(count, 'read_write', 'atomic<u32>', Uint32Array.of(room));
  const list = module.buffer(name, 'read_write', 'array<u32>', new Uint32Array(1));
  list.unordered = true;

  function push(place) {
    const size = dice.pick([1, 1, 1, 2]);
    room += size * place.trips * module.invocations;
    list.data = new Uint32Array(room).fill(0xdead);
    if (size === 1) return [`${name}[atomicAdd(&${count}, 1u)] = ${result(place)};`];
    const at = module.name('at');
    return [
      `let ${at} = atomicAdd(&${count}, 2u);`,
      `${name}[${at}] = acc;`,
      `${name}[${at} + 1u] = ${result(place)};`,
    ];
  }

  return {
    statements: (place) => [[1, () => push(place)]],
    finish: (place) => braces(`if ${below(place, 3)} != 1u`, push(place)),
  };
}

/** Results that differ by order, put to uses that do not. */
export function usedResults(module) {
  const { dice } = module;
  const [name, type] = [module.name('tally'), module.name('Tally')];
  const jobs = dice.int(1, 2 * module.invocations);
  const members = ['tickets: array<atomic<u32>, 4>', 'total: atomic<u32>', 'claims: array<atomic<u32>, 4>'];
  members.push('sums: array<atomic<u32>, 32>', 'next: atomic<u32>', `jobs: array<u32, ${jobs}>`);
  module.declarations.push(`struct ${type} { ${members.join(', ')} }`);
  module.buffer(name, 'read_write', type, new Uint32Array(42 + jobs));

  const sumTickets = (place) => {
    const ticket = module.name('ticket');
    return [
      `let ${ticket} = atomicAdd(&${name}.tickets[${below(place, 4)}], 1u);`,
      `atomicAdd(&${name}.total, (${ticket} * 0x9e3779b1u) >> 7u);`,
    ];
  };
  const claim = (place) => {
    const bit = module.name('bit');
    const first = `(atomicOr(&${name}.claims[${below(place, 4)}], ${bit}) & ${bit}) == 0u`;
    return [`let ${bit} = 1u << ${below(place, 32)};`, `if ${first} { atomicAdd(&${name}.total, ${bit} + 1u); }`];
  };
  const addByExchange = (place) => {
    const [sum, amount, seen, attempt] = ['sum', 'amount', 'seen', 'attempt'].map((stem) => module.name(stem));
    return [
      `let ${sum} = &${name}.sums[(id.x + ${below(place, 3)}) % 32u];`,
      `let ${amount} = ${result(place)};`,
      `var ${seen} = atomicLoad(${sum});`,
      ...braces('loop', [
        `let ${attempt} = atomicCompareExchangeWeak(${sum}, ${seen}, ${seen} + ${amount});`,
        `if ${attempt}.exchanged { break; }`,
        `${seen} = ${attempt}.old_value;`,
      ]),
    ];
  };
  const takeJobs = () => {
    const job = module.name('job');
    return braces('loop', [
      `let ${job} = atomicAdd(&${name}.next, 1u);`,
      `if ${job} >= ${module.known(jobs)} { break; }`,
      `${name}.jobs[${job}] += ${job} * ${job} + 1u;`,
    ]);
  };
  const use = dice.pick([sumTickets, sumTickets, claim, addByExchange, takeJobs]);
  return {
    statements: (place) => [[place.trips < 5 ? 2 : 0.3, () => use(place)]],
    finish: (place) => [...use(place), `atomicAdd(&${name}.total, acc);`],
  };
}

/** Every operation, with its result, on an atomic that only one invocation touches. */
export function ownAtomics(module) {
  const { dice } = module;
  const name = module.name('cells');
  const type = dice.pick(['u32', 'i32']);
  module.buffer(name, 'read_write', `array<atomic<${type}>>`, dice.words(module.invocations));
  const cell = `&${name}[${module.invocationIndex()}]`;
  const operation = () => dice.pick([...FAMILIES.flat(), 'Exchange', 'Exchange']);
  const update = (place) => [fold(`u32(atomic${operation()}(${cell}, ${expression(place, type)}))`)];
  return {
    statements: (place) => [
      [2, () => update(place)],
      [0.5, () => [`atomicStore(${cell}, ${result(place, type)});`]],
      [0.5, () => [fold(`u32(atomicLoad(${cell}))`)]],
    ],
    finish: (place) => [`atomicXor(${cell}, ${result(place, type)});`],
  };
}
