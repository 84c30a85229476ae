import { walk, type Instruction, type Loop, type Program, type Value } from '../nodes.js';
import { accessesAt, findCounters, lengthOf, type Counter } from './loop-counters.js';
import { BOOL, constant, countUses, rewriteBlock, rewriteProgram, U32, type Builder } from './rewrite.js';

/** In a longer loop the checks hardly count, and a copy would slow the compiler. */
const MOST_INSTRUCTIONS = 200;
const FREE_OF_EFFECTS: Instruction['op'][] = ['compute', 'extract', 'access', 'arrayLength'];

/** Whether the counter may pass the end of an array, for all that its own limit shows. */
function isAtRisk(array: Value, { limit }: Counter): boolean {
  const length = lengthOf(array);
  const isSettled = length ? limit.op === 'constant' : limit.op === 'arrayLength' && limit.args[0] === array;
  return length !== undefined && !isSettled;
}

/** Works a value of the loop out ahead of it, if it is the same on every iteration. */
function hoist(code: Builder, value: Value, inside: ReadonlySet<Value>): Value | undefined {
  if (!inside.has(value)) return value;
  const node = value as Instruction;
  const source = node.op === 'load' && node.args[0].type;
  const isFixed = source ? source.form === 'pointer' && source.access === 'read' : FREE_OF_EFFECTS.includes(node.op);
  const args = isFixed ? node.args.map((arg) => hoist(code, arg, inside)) : [undefined];
  return args.every((arg) => !!arg) ? code.keep({ ...node, args }) : undefined;
}

/** A copy of the loop with a counter of its own, which runs up to `bound` if there is one. */
function copyLoop(code: Builder, loop: Loop, { variable, test }: Counter, bound?: Value): void {
  const counter = code.keep({ ...variable, args: [code.add('load', U32, [variable])] });
  rewriteBlock(
    [loop],
    (node, inner, original) =>
      bound && original === test ? inner.compute('<', BOOL, inner.add('load', U32, [counter]), bound) : undefined,
    new Map([[variable, counter]]),
    code.block,
  );
}

/**
 * Gives `for (var k = ...; k < n; ...) { data[k] }` a second copy, for when `n` is within the array. There
 * `findSafeIndices` can drop the checks, so one test ahead of the loop stands for one on each iteration.
 * Where the caller `vouches` that the limit is within all the lengths, that copy is the only one.
 */
export function splitCountedLoops(program: Program, vouches?: (limit: Value, lengths: Value[]) => boolean): Program {
  const uses = countUses(program);

  return rewriteProgram(program, (loop, code, original) => {
    if (loop.op !== 'loop') return;
    const [counter] = findCounters(loop);
    const type = counter?.limit.type;
    if (counter?.comparison !== '<' || type.form !== 'scalar' || type.kind !== 'u32') return;
    const nodes: Instruction[] = [];
    walk([loop], (node) => nodes.push(node));
    const isPlain = !nodes.slice(1).some(({ op }) => op === 'loop' || op === 'barrier' || op === 'uniformLoad');
    const usesInside = nodes.flatMap(({ args }) => args.filter((arg) => arg === counter.variable)).length;
    const outlivesLoop = usesInside !== uses.get(findCounters(original as Loop)[0]?.variable);
    const arrays = new Set(
      accessesAt(loop, counter).flatMap(({ args: [array] }) => (isAtRisk(array, counter) ? array : [])),
    );
    if (!isPlain || outlivesLoop || !arrays.size || nodes.length > MOST_INSTRUCTIONS) return;

    const inside = new Set<Value>(nodes);
    const limit = hoist(code, counter.limit, inside);
    if (!limit) return;
    const lengths = [...arrays].map((array) => {
      const count = lengthOf(array);
      return count ? constant(U32, count) : code.add('arrayLength', U32, [hoist(code, array, inside)!]);
    });
    const bound = lengths.reduce((least, length) => code.compute('min', U32, least, length), limit);
    if (vouches?.(limit, lengths)) {
      copyLoop(code, loop, counter, bound);
      return loop;
    }
    code.when(
      code.compute('==', BOOL, bound, limit),
      (fits) => copyLoop(fits, loop, counter, bound),
      (overruns) => copyLoop(overruns, loop, counter),
    );
    return loop;
  });
}
