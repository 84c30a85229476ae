// Memory that a workgroup shares. Mostly each invocation keeps to its own slot. Between the two barriers of a
// sharing block, all may read every slot and none may write.
import { below, expression, result } from './expressions.mjs';
import { INPUT_LENGTH, braces } from './module.mjs';
import { fold, statements } from './statements.mjs';

const mayWait = (place) => place.uniform && !place.sharing;

/** `first` is a line to start the block with. */
export function sharingBlock(place, first) {
  const { barriers } = place.module;
  // A jump would skip the closing barrier.
  const inside = place.nested({ sharing: true, canBreak: false, canContinue: false, canReturn: false });
  inside.functionWaits = true;
  return [...barriers, ...braces('', [first(inside), ...statements(inside, place.dice.int(0, 2))]), ...barriers];
}

function anyLane(place) {
  const { dice, module } = place;
  const { lanes } = module;
  return dice.choose([
    [1, () => `(lane + ${dice.int(1, 5)}u) % ${lanes}u`],
    [1, () => `${lanes - 1}u - lane`],
    [1, () => below(place, lanes, 0, true)],
    [2, () => below(place, lanes, 0)],
  ]);
}

/** `slot(lane)` names the u32 that belongs to a lane. */
function sharedSlots(module, slot, barrier) {
  const { dice, lanes } = module;
  const write = (place) => `${slot('lane')} ${dice.pick(['=', '=', '+=', '^='])} ${result(place)};`;
  const exchange = (place) => [write(place), ...sharingBlock(place, (inside) => fold(slot(anyLane(inside))))];

  function reduce(place) {
    const reach = module.name('reach');
    const add = `if lane < ${reach} && lane + ${reach} < ${lanes}u { ${slot('lane')} += ${slot(`lane + ${reach}`)}; }`;
    const start = module.known(2 ** Math.floor(Math.log2(lanes)));
    const halving = braces(`for (var ${reach} = ${start}; ${reach} > 0u; ${reach} >>= 1u)`, [barrier, add]);
    return [write(place), ...halving, barrier, fold(slot('0u')), barrier];
  }

  return {
    reads: (place) => [() => slot(place.sharing ? anyLane(place) : 'lane')],
    statements: (place) =>
      [
        [!place.sharing && 1, () => [write(place)]],
        [mayWait(place) && 4, () => exchange(place)],
        [mayWait(place) && place.trips < 5 && 1, () => reduce(place)],
      ].filter(([weight]) => weight),
    finish: exchange,
  };
}

export function workgroupMemory(module) {
  const { dice, lanes } = module;
  const name = module.name('shared');
  const [type, slot] = dice.pick([
    [`array<u32, ${lanes}>`, (lane) => `${name}[${lane}]`],
    [`array<u32, ${lanes}>`, (lane) => `${name}[${lanes - 1}u - (${lane})]`],
    [`array<vec2u, ${lanes}>`, (lane) => `${name}[${lane}].y`],
    [`array<array<u32, 3>, ${lanes}>`, (lane) => `${name}[(${lane}) / 3u][(${lane}) % 3u]`],
    [`array<Record, ${lanes}>`, (lane) => `${name}[${lane}].items[1]`],
  ]);
  module.declarations.push(`var<workgroup> ${name}: ${type};`);
  return sharedSlots(module, slot, 'workgroupBarrier();');
}

export function sharedStorage(module) {
  const name = module.name('board');
  module.buffer(name, 'read_write', 'array<u32>', module.dice.words(module.invocations));
  module.barriers = ['workgroupBarrier();', 'storageBarrier();'];
  return sharedSlots(
    module,
    (lane) => `${name}[${module.groupIndex()} * ${module.lanes}u + (${lane})]`,
    'storageBarrier();',
  );
}

/** Workgroup memory that only ever holds copies of the input. */
export function tileCache(module) {
  const { dice, lanes } = module;
  const name = module.name('tile');
  module.declarations.push(`var<workgroup> ${name}: array<u32, ${lanes}>;`);

  function sweep(place) {
    const [start, k] = [module.name('start'), module.name('k')];
    const length = module.known(Math.min(INPUT_LENGTH, dice.int(1, 3 * lanes)));
    const fill = dice.pick([
      `if ${start} + lane < ${length} { ${name}[lane] = input[${start} + lane]; }`,
      `${name}[lane] = input[min(${start} + lane, ${length} - 1u)];`,
      `${name}[lane] = input[(${start} + lane + group.x) % ${INPUT_LENGTH}u];`,
    ]);
    const filled = dice.pick([`${lanes}u`, `min(${lanes}u, ${length} - ${start})`]);
    const use = dice.chance(0.7)
      ? braces(`for (var ${k} = 0u; ${k} < ${filled}; ${k}++)`, [
          fold(`(${name}[${k}] ^ ${expression(place, 'u32', 1)})`),
        ])
      : [fold(`${name}[${anyLane(place)}]`)];
    const head = `for (var ${start} = 0u; ${start} < ${length}; ${start} += ${lanes}u)`;
    return braces(head, [fill, 'workgroupBarrier();', ...use, 'workgroupBarrier();']);
  }

  return { statements: (place) => (mayWait(place) && place.trips < 5 ? [[2, () => sweep(place)]] : []), finish: sweep };
}

/** One invocation tells the others a value, which may then steer them past barriers. */
export function broadcast(module) {
  const name = module.name('notice');
  module.declarations.push(`var<workgroup> ${name}: u32;`);
  const announce = (place) => [
    `if lane == ${module.dice.int(0, module.lanes - 1)}u { ${name} = ${result(place)}; }`,
    place.define('u32', `workgroupUniformLoad(&${name})`, true),
    fold(place.values[place.values.length - 1].text),
  ];
  return { statements: (place) => (place.uniform ? [[3, () => announce(place)]] : []), start: announce };
}
