// A loop is proved finite if it opens by testing a counter that every iteration moves towards the limit, without wrapping.
import { walk, walkProgram, type Instruction, type Loop, type Program, type Value } from '../nodes.js';

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
/** No buffer has more elements. */
const MOST_ELEMENTS = 2 ** 30;

function constantOf(value: Value): number | undefined {
  return value.op === 'constant' ? (value.values[0] ?? 0) : undefined;
}

function isLoadOf(value: Value, variable: Value): boolean {
  return value.op === 'load' && value.args[0] === variable;
}

/** Whether `counter <comparison> limit` must fail in the end, if each iteration applies `update` to the counter. */
function runsOut(comparison: string, limit: Value, update: Value, counter: Value): boolean {
  if (update.op !== 'compute' || update.type.form !== 'scalar' || !isLoadOf(update.args[0], counter)) return false;
  const { operation, args, type } = update;
  const step = (args.length === 2 && constantOf(args[1])) || 0;
  const rising = comparison[0] === '<';
  if (!rising && (operation === '/' ? step >= 2 : operation === '>>' && step % 32 > 0)) {
    return type.kind !== 'f32' && constantOf(limit)! >= comparison.length - 1;
  }
  if (operation !== (rising ? '+' : '-') || step <= 0) return false;
  // A float counter stalls once the step is too small to change it.
  const [least, most] =
    type.kind === 'f32'
      ? [-step * 2 ** 22, step * 2 ** 22]
      : type.kind === 'i32'
        ? [-(2 ** 31), 2 ** 31 - 1]
        : [0, 2 ** 32 - 1];
  const furthest = constantOf(limit) ?? (rising ? (limit.op === 'arrayLength' ? MOST_ELEMENTS : most) : least);
  const overshoot = step - (comparison.length === 1 && type.kind !== 'f32' ? 1 : 0);
  return rising ? furthest + overshoot <= most : furthest - overshoot >= least;
}

function isFinite({ body, continuing }: Loop): boolean {
  const exit = body.find(({ op }) => op === 'if' || op === 'loop' || op === 'switch' || op === 'continue');
  const test = exit?.op === 'if' && exit.reject[0]?.op === 'break' && exit.args[0];
  if (!test || test.op !== 'compute' || !(test.operation in MIRRORED)) return false;
  return test.args.some((side, i) => {
    if (side.op !== 'load' || side.args[0].op !== 'variable' || !body.includes(side)) return false;
    const [counter] = side.args;
    const changes: Instruction[] = [];
    walk([...body, ...continuing], (node) => {
      if (node === counter || (node.op !== 'load' && node.args.includes(counter))) changes.push(node);
    });
    const [change] = changes;
    if (changes.length !== 1 || change.op !== 'store' || !continuing.includes(change)) return false;
    const update = change.args[1];
    if (update.op !== 'compute' || !continuing.includes(update.args[0] as Instruction)) return false;
    // A float counter must also start where the step counts.
    const initial = (counter as Instruction).args[0];
    const isFloat = update.type.form === 'scalar' && update.type.kind === 'f32';
    if (isFloat && initial && !(Math.abs(constantOf(initial)!) <= constantOf(update.args[1])! * 2 ** 22)) return false;
    return runsOut(i ? MIRRORED[test.operation] : test.operation, test.args[1 - i], update, counter);
  });
}

/** The loops that must carry a budget. */
export function findUnprovedLoops(program: Program): Set<Loop> {
  const unproved = new Set<Loop>();
  walkProgram(program, (node) => node.op === 'loop' && !isFinite(node) && unproved.add(node));
  return unproved;
}
