// Statements and functions. Each generator gives lines of WGSL.
import { INTEGER_TYPES, below, condition, digest, expression, partOf, valueOf } from './expressions.mjs';
import { braces } from './module.mjs';

const MAX_DEPTH = 3;
const MAX_TRIPS = 30;
/** What a function that touches memory is told about its invocation. */
const ID_PARAMETERS = 'id: vec3u, lane: u32, group: vec3u, groups: vec3u';
export const ID_VALUES = [
  { text: 'id', type: 'vec3u' },
  { text: 'id.x', type: 'u32' },
  { text: 'lane', type: 'u32' },
  { text: 'group.x', type: 'u32', uniform: true },
];

export const fold = (text) => `acc = acc * 31u + ${text};`;

/** Some statements. Whatever variables they declare end up in `acc`. */
export function statements(place, count = place.dice.int(1, 2)) {
  const outer = place.variables.length;
  const lines = Array.from({ length: count }, () => statement(place)).flat();
  return [...lines, ...place.variables.slice(outer).map((variable) => fold(digest(variable)))];
}

function statement(place) {
  const { dice, module } = place;
  const nests = place.depth < (module.small ? MAX_DEPTH - 1 : MAX_DEPTH) && 1 / (1 + place.depth);
  const memory = module.features.flatMap((feature) => feature.statements(place));
  return dice.choose([
    [1.5, () => [fold(expression(place))]],
    [1.5, () => declaration(place)],
    [place.variables.length > 1 && 2, () => assignment(place)],
    [place.variables.length > 1 && 0.5, () => throughPointer(place)],
    [nests * 2.5, () => branch(place)],
    [nests * 0.8, () => switchStatement(place)],
    [place.trips * 4 <= MAX_TRIPS && nests * 3.5, () => loop(place)],
    [!place.pure && nests * 1.2, () => call(place)],
    [place.depth > 0 && 2, () => jump(place)],
    [memory.length && 6, () => dice.choose(memory)],
  ]);
}

function declaration(place) {
  const { dice, module } = place;
  const type = dice.pick([...INTEGER_TYPES, 'Table', 'Table', 'Record', 'Record']);
  if (INTEGER_TYPES.includes(type) && dice.chance(0.4)) {
    const uniform = dice.chance(0.3);
    return [place.define(type, expression(place, type, 2, uniform), uniform)];
  }
  const name = module.name('x');
  const line = dice.chance(0.25) ? `var ${name}: ${type};` : `var ${name} = ${valueOf(place, type)};`;
  place.variables.push({ name, type });
  return [line, ...assignment(place, { name, type })];
}

function assignment(place, variable = place.dice.pick(place.variables)) {
  const { dice } = place;
  const { text, type } = partOf(place, variable);
  if (!type.startsWith('vec') && dice.chance(0.15)) return [`${text}${dice.pick(['++', '--'])};`];
  const operator = variable.name === 'acc' ? '+=' : dice.pick(['=', '+=', '-=', '^=', '*=', '|=']);
  return [`${text} ${operator} ${expression(place, type)};`];
}

function throughPointer(place) {
  const { dice, module } = place;
  const { name, type, space = 'function' } = dice.pick(place.variables.filter((variable) => variable.name !== 'acc'));
  const target = { name: `(*${module.name('p')})`, type };
  const pointer = target.name.slice(2, -1);
  if (dice.chance(0.4)) return [`let ${pointer} = &${name};`, ...assignment(place, target)];
  const callee = module.name('change');
  const inside = place.nested({ values: [{ text: 'amount', type: 'u32' }], variables: [target], pure: true });
  const body = withoutMemory(module, () => [...assignment(inside, target), `return ${digest(target)};`]);
  module.declarations.push(...braces(`fn ${callee}(${pointer}: ptr<${space}, ${type}>, amount: u32) -> u32`, body));
  return [fold(`${callee}(&${name}, ${expression(place, 'u32', 1)})`)];
}

/** Generates code that knows nothing of the invocation's ids. */
function withoutMemory(module, generate) {
  const { features } = module;
  module.features = [];
  const lines = generate();
  module.features = features;
  return lines;
}

function branch(place) {
  const { dice } = place;
  const uniform = dice.chance(0.35);
  const arm = () => statements(place.nested({ uniform: place.uniform && uniform }));
  const lines = braces(`if ${condition(place, 1, uniform)}`, arm());
  if (dice.chance(0.2)) lines.push(...braces(`${lines.pop()} else if ${condition(place, 0, uniform)}`, arm()));
  if (dice.chance(0.4)) lines.push(...braces(`${lines.pop()} else`, arm()));
  return lines;
}

function switchStatement(place) {
  const { dice } = place;
  const uniform = dice.chance(0.3);
  const clauses = dice.pick([
    ['case 0u', 'default'],
    ['case 1u, 3u', 'default', 'case 2u'],
    ['case 0u, default', 'case 4u', 'case 1u'],
  ]);
  const arm = () =>
    statements(
      place.nested({
        uniform: place.uniform && uniform,
        canBreak: true,
        loopWaits: place.loopWaits || (place.uniform && uniform),
      }),
      1,
    );
  return braces(
    `switch ${below(place, 5, 1, uniform)}`,
    clauses.flatMap((clause) => braces(`${clause}:`, arm())),
  );
}

function jump(place) {
  const { dice } = place;
  const guarded = (line, waits) => [`if ${condition(place, 1, waits)} { ${line} }`];
  const mayLeaveLoop = !place.loopWaits || place.uniform;
  const returnWaits = place.functionWaits || place.loopWaits;
  return dice.choose([
    [0.1, () => [fold(expression(place))]],
    [place.canBreak && mayLeaveLoop && 2, () => guarded('break;', place.loopWaits)],
    [place.canContinue && mayLeaveLoop && 2, () => guarded('continue;', place.loopWaits)],
    [
      place.canReturn && (!returnWaits || place.uniform) && 1,
      () => guarded(place.inEntry ? 'return;' : 'return acc;', returnWaits),
    ],
  ]);
}

function loop(place) {
  const { dice, module } = place;
  const most = dice.int(2, 4);
  const [bound, uniform] = dice.choose([
    [1, () => [`${most}u`, true]],
    [1, () => [module.param(most), true]],
    [1, () => [below(place, most + 1, 1, true), true]],
    [1.5, () => [below(place, most + 1), false]],
  ]);
  const waits = place.uniform && uniform && module.waits && dice.chance(0.75);
  const [counter, limit] = [module.name('k'), module.name('n')];
  const inside = place.nested({ uniform: waits, loopWaits: waits, canBreak: true, canContinue: true });
  // A return from a loop that is not uniform would make what follows the loop not uniform either.
  inside.functionWaits ||= place.loopWaits;
  inside.trips *= most;
  inside.values.push({ text: counter, type: 'u32', uniform: waits });
  const body = statements(inside.nested({ depth: inside.depth }), dice.int(1, 3));
  const continuing = (last) => braces('continuing', [fold(expression(inside, 'u32', 1)), `${counter}++;`, ...last]);
  const start = [`let ${limit} = ${bound};`, `var ${counter} = 0u;`];
  return dice.choose([
    [3, () => [start[0], ...braces(`for (${start[1]} ${counter} < ${limit}; ${counter}++)`, body)]],
    [
      1,
      () =>
        braces(
          `for (var ${counter} = ${bound}; ${counter} > 0u; ${counter} -= ${dice.int(1, 2) > 1 ? `min(${counter}, 2u)` : '1u'})`,
          body,
        ),
    ],
    [1, () => [...start, ...braces(`while ${counter} < ${limit}`, [`${counter}++;`, ...body])]],
    [
      1,
      () => [
        ...start,
        ...braces('loop', [`if ${counter} >= ${limit} { break; }`, ...braces('', body), ...continuing([])]),
      ],
    ],
    [
      1,
      () => [...start, ...braces('loop', [...braces('', body), ...continuing([`break if ${counter} >= ${limit};`])])],
    ],
  ]);
}

function functionBody(inside, start) {
  return [`var acc = ${start};`, ...statements(inside, inside.dice.int(1, 3)), 'return acc;'];
}

function functionPlace(place, changes) {
  const jumps = { canBreak: false, canContinue: false, canReturn: true, loopWaits: false, inEntry: false };
  return place.nested({ ...jumps, variables: [{ name: 'acc', type: 'u32' }, ...place.module.privates], ...changes });
}

/** Calls a new function that may do whatever could be done here, perhaps twice in one expression. */
function call(place) {
  const { dice, module } = place;
  const name = module.name('work');
  const times = place.trips * 2 <= MAX_TRIPS && dice.chance(0.3) ? 2 : 1;
  const waits = place.uniform && module.waits;
  const inside = functionPlace(place, {
    values: [...ID_VALUES],
    uniform: waits,
    functionWaits: waits,
    trips: place.trips * times,
  });
  const body = functionBody(inside, 'start');
  module.declarations.push(...braces(`fn ${name}(${ID_PARAMETERS}, start: u32) -> u32`, body));
  const calls = Array.from({ length: times }, () => `${name}(id, lane, group, groups, ${expression(place, 'u32', 1)})`);
  return [fold(calls.join(' - '))];
}

/** Adds a function of its two arguments alone. */
export function declareHelper(place) {
  const { module } = place;
  const name = module.name('mix');
  const values = ['a', 'b'].map((text) => ({ text, type: 'u32' }));
  const changes = {
    values,
    variables: [{ name: 'acc', type: 'u32' }],
    uniform: false,
    functionWaits: false,
    depth: MAX_DEPTH - 1,
  };
  const body = withoutMemory(module, () => functionBody(functionPlace(place, { ...changes, pure: true }), 'a ^ b'));
  module.declarations.push(...braces(`fn ${name}(a: u32, b: u32) -> u32`, body));
  module.helpers.push(name);
}
