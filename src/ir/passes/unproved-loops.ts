// A loop is proved finite if it opens by testing a counter that every iteration moves towards the limit, without wrapping.
import { walkProgram, type Loop, type Program } from '../nodes.js';
import { constantOf, findCounters, type Counter } from './loop-counters.js';

/** No buffer has more elements. */
const MOST_ELEMENTS = 2 ** 30;
/** A float counter stalls once its step is too small to change it, so it must stay within this many steps of zero. */
const MOST_FLOAT_STEPS = 2 ** 22;

/** Whether a counter's test must fail in the end. */
function runsOut({ variable, comparison, limit, update }: Counter): boolean {
  const { operation, args, type } = update;
  if (type.form !== 'scalar' || type.kind === 'f16') return false;
  const step = (args.length === 2 && constantOf(args[1])) || 0;
  const rising = comparison[0] === '<';
  const isFloat = type.kind === 'f32';
  if (!rising && (operation === '/' ? step >= 2 : operation === '>>' && step % 32 > 0)) {
    return !isFloat && constantOf(limit)! >= comparison.length - 1;
  }
  if (operation !== (rising ? '+' : '-') || step <= 0) return false;
  const [least, most] = isFloat
    ? [-step * MOST_FLOAT_STEPS, step * MOST_FLOAT_STEPS]
    : type.kind === 'i32'
      ? [-(2 ** 31), 2 ** 31 - 1]
      : [0, 2 ** 32 - 1];
  const [initial] = variable.args;
  if (isFloat && initial && !(Math.abs(constantOf(initial)!) <= most)) return false;
  const furthest = constantOf(limit) ?? (rising ? (limit.op === 'arrayLength' ? MOST_ELEMENTS : most) : least);
  const overshoot = step - (comparison.length === 1 && !isFloat ? 1 : 0);
  return rising ? furthest + overshoot <= most : furthest - overshoot >= least;
}

/** The loops that must carry a budget. */
export function findUnprovedLoops(program: Program): Set<Loop> {
  const unproved = new Set<Loop>();
  walkProgram(program, (node) => node.op === 'loop' && !findCounters(node).some(runsOut) && unproved.add(node));
  return unproved;
}
