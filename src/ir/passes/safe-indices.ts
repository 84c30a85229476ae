// Range reasoning: which indices need no check. Every bound here is on a value's bits read as a u32, so a value that
// may be negative has no useful bound.
import { childBlocks, walk, type Block, type Compute, type Instruction, type Program, type Value } from '../nodes.js';
import { partCount, type Type } from '../types.js';

const UNBOUNDED = 2 ** 32 - 1;
const LARGEST_I32 = 2 ** 31 - 1;
/** Keeps the time linear where thousands of conditions test one value. */
const MOST_CONDITIONS_WEIGHED = 8;

/** What is known of a value. Two with the same `identity` are equal. */
interface Knowledge {
  readonly identity: Identity;
  readonly most: number;
  /** The identities of values that it does not exceed, and of those that it is less than. */
  readonly within?: readonly Identity[];
  readonly below?: readonly Identity[];
}

type Identity = string | number;

function isScalar(type: Type, kind: string): boolean {
  return type.form === 'scalar' && type.kind === kind;
}

function mostOfResult({ operation, type, args }: Compute, [a, b, c]: number[]): number {
  if (operation === '&') return Math.min(a, b);
  const limit = isScalar(type, 'u32') ? UNBOUNDED : LARGEST_I32;
  if (operation === 'clamp' && b <= limit && c <= limit) return c;
  if (a > limit || b > limit) return UNBOUNDED;
  // A divisor of 0 and a shift by 32 both leave the value as it was, so only a constant is sure to shrink it.
  const by = args[1]?.op === 'constant' ? b : 0;
  const results: Record<string, number> = {
    '+': a + b,
    '*': a * b,
    '/': Math.floor(a / (by || 1)),
    '%': Math.min(a, Math.max(b - 1, 0)),
    '>>': a >>> by,
    min: Math.min(a, b),
  };
  return results[operation] <= limit ? results[operation] : UNBOUNDED;
}

/** In the IR, `a && b` is `var v = a; if a { v = b; }` and a load of `v`. For `||` the store is in the other branch. */
function junctionEndingAt(block: Block, index: number): Value[][] {
  const [variable, branch, load] = [block[index - 2], block[index - 1], block[index]];
  if (variable?.op !== 'variable' || load.args[0] !== variable) return [];
  if (branch.op !== 'if' || branch.args[0] !== variable.args[0]) return [];
  return [branch.reject, branch.accept].map((taken, outcome) => {
    const last = taken[taken.length - 1];
    const isJunction = last?.op === 'store' && last.args[0] === variable && !childBlocks(branch)[outcome].length;
    return isJunction ? [branch.args[0], last.args[1]] : [];
  });
}

/** Finds the `access` and `extract` instructions whose index is always in range. */
export function findSafeIndices(program: Program): Set<Instruction> {
  const safe = new Set<Instruction>();
  const known = new Map<Value, Knowledge>();
  /** What each function variable holds at this point. */
  const contents = new Map<Value, Knowledge>();
  /** For an identity, what the enclosing conditions have shown it to be less than. */
  const ceilings = new Map<Identity, Knowledge[]>();
  /** For the result of `||` or `&&`, the operands that are false if it is false, and those that are true if it is true. */
  const junctions = new Map<Value, Value[][]>();
  const [sizeX, sizeY, sizeZ] = program.workgroupSize;
  let identities = 0;
  const unknown = (most = UNBOUNDED): Knowledge => ({ identity: identities++, most });

  function about(value: Value): Knowledge {
    if (!known.has(value)) {
      const isInteger = isScalar(value.type, 'u32') || isScalar(value.type, 'i32');
      const isIndex = value.op === 'input' && value.name === 'local_invocation_index';
      const bits = value.op === 'constant' && isInteger ? value.values[0] >>> 0 : undefined;
      known.set(
        value,
        bits === undefined
          ? unknown(isIndex ? sizeX * sizeY * sizeZ - 1 : UNBOUNDED)
          : { identity: `=${bits}`, most: bits },
      );
    }
    return known.get(value)!;
  }

  function ceilingsOf(identity: Identity): Knowledge[] {
    return ceilings.get(identity)?.slice(-MOST_CONDITIONS_WEIGHED) ?? [];
  }

  function mostOf(value: Value): number {
    const { identity, most } = about(value);
    return ceilingsOf(identity).reduce((least, bound) => Math.min(least, Math.max(bound.most - 1, 0)), most);
  }

  function withinOf(value: Value): Identity[] {
    const { identity, within = [] } = about(value);
    return [identity, ...within].slice(0, MOST_CONDITIONS_WEIGHED);
  }

  function belowOf(value: Value): Identity[] {
    const { identity, below = [] } = about(value);
    return [...below.slice(0, MOST_CONDITIONS_WEIGHED), ...ceilingsOf(identity).flatMap(({ within = [] }) => within)];
  }

  /** How a result compares with values whose size is not known here, such as the length of an array. */
  function relate({ operation, type, args }: Compute): Partial<Knowledge> | undefined {
    if (!isScalar(type, 'u32')) return;
    const [first, second] = args;
    if (operation === 'min') return { within: args.flatMap(withinOf), below: args.flatMap(belowOf) };
    if (operation === '/' || operation === '>>') return { within: withinOf(first), below: belowOf(first) };
    if (operation === '%' && second.op === 'arrayLength') return { below: withinOf(second) };
    if (operation === '-' && first.op === 'arrayLength' && about(second).identity === '=1') {
      return { below: withinOf(first) };
    }
  }

  function learn(node: Instruction): Knowledge | undefined {
    const [first, second] = node.args;
    if (node.op === 'arrayLength') return { identity: lengthOf(first), most: UNBOUNDED };
    if (node.op === 'variable') contents.set(node, first ? about(first) : unknown(0));
    if (node.op === 'store') contents.set(first, about(second));
    if (node.op === 'call') node.args.forEach((arg) => contents.delete(arg));
    if (node.op === 'load' && first.op === 'variable' && node.type.form === 'scalar') {
      if (!contents.has(first)) contents.set(first, unknown());
      return contents.get(first);
    }
    if (node.op === 'compute' && (isScalar(node.type, 'u32') || isScalar(node.type, 'i32'))) {
      const keepsBits = node.operation === 'convert' && (isScalar(first.type, 'u32') || isScalar(first.type, 'i32'));
      return keepsBits ? about(first) : { ...unknown(mostOfResult(node, node.args.map(mostOf))), ...relate(node) };
    }
    if (node.op !== 'access' && node.op !== 'extract') return;
    const count = partCount(first.type.form === 'pointer' ? first.type.target : first.type);
    // A runtime-sized array has at least one element.
    if (mostOf(second) < (count || 1) || belowOf(second).includes(lengthOf(first))) safe.add(node);
    if (second.op !== 'constant') return;
    const isLocalId = first.op === 'input' && first.name === 'local_invocation_id';
    return {
      identity: `${about(first).identity}.${about(second).identity}`,
      most: isLocalId ? (program.workgroupSize[second.values[0] ?? 0] ?? 1) - 1 : UNBOUNDED,
    };
  }

  function lengthOf(pointer: Value): string {
    return `length ${about(pointer).identity}`;
  }

  /** Notes what follows from a condition having this outcome, and what to take back when its scope ends. */
  function assume(condition: Value, outcome: boolean, scope: Knowledge[][]): void {
    for (const operand of junctions.get(condition)?.[Number(outcome)] ?? []) assume(operand, outcome, scope);
    if (condition.op !== 'compute') return;
    const { operation, args } = condition;
    if (operation === '!') return assume(args[0], !outcome, scope);
    const lesser = (outcome ? ['<', '>'] : ['>=', '<=']).indexOf(operation);
    if (lesser < 0 || !isScalar(args[0].type, 'u32')) return;
    const [{ identity }, greater] = [about(args[lesser]), args[1 - lesser]];
    const bounds = ceilings.get(identity) ?? [];
    bounds.push({ ...about(greater), most: mostOf(greater), within: withinOf(greater) });
    ceilings.set(identity, bounds);
    scope.push(bounds);
  }

  function visit(block: Block, scope: Knowledge[][] = []): void {
    for (const [index, node] of block.entries()) {
      if (node.op === 'load') junctions.set(node, junctionEndingAt(block, index));
      const knowledge = learn(node);
      if (knowledge) known.set(node, knowledge);
      const children = childBlocks(node);
      const changed: Value[] = [];
      for (const child of children) {
        walk(child, ({ op, args }) => (op === 'store' || op === 'call') && changed.push(...args));
      }
      const forget = (): void => changed.forEach((variable) => contents.delete(variable));
      children.forEach((child, position) => {
        const inner: Knowledge[][] = [];
        forget();
        if (node.op === 'if') assume(node.args[0], position === 0, inner);
        visit(child, inner);
        const leaves = ['break', 'continue', 'return'].includes(child[child.length - 1]?.op);
        if (node.op === 'if' && leaves) assume(node.args[0], position !== 0, scope);
      });
      forget();
    }
    for (const bounds of scope) bounds.pop();
  }

  for (const { body } of [...program.functions, program.entry]) visit(body);
  return safe;
}
