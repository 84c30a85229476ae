import { walk, type Compute, type Instruction, type Loop, type Value, type Variable } from '../nodes.js';

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

/** A loop goes on while `variable <comparison> limit`, and only its `continuing` block changes the variable. */
export interface Counter {
  readonly variable: Variable;
  readonly comparison: string;
  readonly limit: Value;
  /** The comparison as it is written, which may be the other way round. */
  readonly test: Compute;
  /** The next value. Its first argument is the present one. */
  readonly update: Compute;
}

export function constantOf(value: Value | undefined): number | undefined {
  return value?.op === 'constant' ? (value.values[0] ?? 0) : undefined;
}

/** A counter's first value, if that is a constant. `previous` is the instruction ahead of its loop. */
export function startOf({ variable }: Counter, previous: Instruction | undefined): number | undefined {
  const [initial] = variable.args;
  // One that is declared any earlier may have been changed since.
  if (variable === previous) return initial ? constantOf(initial) : 0;
}

/** The accesses in a loop that have its counter as their index. */
export function accessesAt(loop: Loop, { variable }: Counter): Instruction[] {
  const accesses: Instruction[] = [];
  walk([loop], (node) => {
    const [, index] = node.args;
    if (node.op === 'access' && index.op === 'load' && index.args[0] === variable) accesses.push(node);
  });
  return accesses;
}

/** The length of the array that a pointer leads to: 0 if the bound buffer sets it, and nothing for other types. */
export function lengthOf({ type }: Value): number | undefined {
  return type.form === 'pointer' && type.target.form === 'array' ? (type.target.count ?? 0) : undefined;
}

/** The counters that a loop opens by testing: none, one, or one on each side of the comparison. */
export function findCounters({ body, continuing }: Loop): Counter[] {
  const exit = body.find(({ op }) => op === 'if' || op === 'loop' || op === 'switch' || op === 'continue');
  const test = exit?.op === 'if' && exit.reject[0]?.op === 'break' && exit.args[0];
  if (!test || test.op !== 'compute' || !(test.operation in MIRRORED)) return [];
  return test.args.flatMap((side, i) => {
    const variable = side.op === 'load' && body.includes(side) && side.args[0];
    if (!variable || variable.op !== 'variable') return [];
    const changes: Instruction[] = [];
    walk([...body, ...continuing], (node) => {
      if (node === variable || (node.op !== 'load' && node.args.includes(variable))) changes.push(node);
    });
    const [change] = changes;
    if (changes.length !== 1 || change.op !== 'store' || !continuing.includes(change)) return [];
    const update = change.args[1];
    if (update.op !== 'compute') return [];
    const [present] = update.args;
    if (present.op !== 'load' || present.args[0] !== variable || !continuing.includes(present)) return [];
    const comparison = i ? MIRRORED[test.operation] : test.operation;
    return [{ variable, comparison, limit: test.args[1 - i], test, update }];
  });
}
