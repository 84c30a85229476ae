// A loop is proved finite if it opens by testing a counter that every iteration moves towards the limit, without wrapping.
import { walkProgram, type Instruction, type Loop, type Program } from '../nodes.js';
import { constantOf, findCounters, startOf, type Counter } from './loop-counters.js';

/** No buffer has more elements. */
const MOST_ELEMENTS = 2 ** 30;
/** A float counter stalls once its step is too small to change it, so it must stay within this many steps of zero. */
const MOST_FLOAT_STEPS = 2 ** 22;

/** Whether a counter's test must fail in the end. */
function runsOut({ comparison, limit, update }: Counter, start = NaN): boolean {
  const { operation, args, type } = update;
  if (type.form !== 'scalar' || type.kind === 'f16') return false;
  const step = (args.length === 2 && constantOf(args[1])) || 0;
  const rising = comparison[0] === '<';
  const isFloat = type.kind === 'f32';
  if (!rising && (operation === '/' ? step >= 2 : operation === '>>' && step % 32 > 0)) {
    return !isFloat && constantOf(limit)! >= comparison.length - 1;
  }
  const [least, most] = isFloat
    ? [-step * MOST_FLOAT_STEPS, step * MOST_FLOAT_STEPS]
    : type.kind === 'i32'
      ? [-(2 ** 31), 2 ** 31 - 1]
      : [0, 2 ** 32 - 1];
  if (isFloat && !(Math.abs(start) <= most)) return false;
  const furthest = constantOf(limit) ?? (rising ? (limit.op === 'arrayLength' ? MOST_ELEMENTS : most) : least);
  const margin = comparison.length === 1 && !isFloat ? 1 : 0;
  if (!rising) return operation === '-' && step > 0 && furthest + margin - step >= least;
  if (operation === '+') return step > 0 && furthest - margin + step <= most;
  const factor = operation === '<<' ? 2 ** (step % 32) : operation === '*' ? step : 0;
  return !isFloat && start > 0 && factor > 1 && (furthest - margin) * factor <= most;
}

/** The loops that must carry a budget. */
export function findUnprovedLoops(program: Program): Set<Loop> {
  const unproved = new Set<Loop>();
  let previous: Instruction | undefined;
  walkProgram(program, (node) => {
    const ends = (counter: Counter): boolean => runsOut(counter, startOf(counter, previous));
    if (node.op === 'loop' && !findCounters(node).some(ends)) unproved.add(node);
    previous = node;
  });
  return unproved;
}
