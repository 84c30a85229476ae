// Local simplifications. They put integer arithmetic and conditions in one form, so that analyses can compare
// expressions by identity. Float arithmetic is left as written.
import { evaluate, RESULT_KINDS, type Primitive } from '../primitives.js';
import { constantOf, isApply, MAX_ANALYSED_HEIGHT, splitOffset, U32_MAX, type Expr } from './expr.js';
import type { Graph } from './graph.js';

/** Constants are multiplied out only below this, so that a factor of an address can always be divided out again. */
const EXACT_FACTOR = 2 ** 28;
const COMMUTATIVE: readonly Primitive[] = ['+', '*', '&', '|', '^', '=='];

export function isPowerOfTwo(value: number): boolean {
  return value >= 1 && 2 ** Math.round(Math.log2(value)) === value;
}

/** A simpler expression with the same value, if there is one. */
export function fold(graph: Graph, primitive: Primitive, args: readonly Expr[]): Expr | undefined {
  const [a, b] = args;
  if (args.every(({ op }) => op === 'constant')) {
    const [x, y, z] = args.map(constantOf);
    const value = evaluate(primitive, a.kind, x!, y, z);
    // A NaN would lose its bits as a number.
    if (!Number.isNaN(value)) return graph.constant(value, RESULT_KINDS[primitive] ?? a.kind);
  }
  if (primitive === 'select') return foldSelect(graph, a, b, args[2]);
  if (args.length === 1) return foldUnary(graph, primitive, a);
  if (a.kind === 'f32') return undefined;
  const swap = a.op === 'constant' || (b.op !== 'constant' && a.id > b.id);
  if (swap && COMMUTATIVE.includes(primitive)) return graph.apply(primitive, b, a);
  return (
    foldComparison(graph, primitive, a, b) ??
    (a.kind === 'bool' ? foldLogic(graph, primitive, a, b) : foldArithmetic(graph, primitive, a, b))
  );
}

function foldUnary(graph: Graph, primitive: Primitive, a: Expr): Expr | undefined {
  if (primitive === '!') return isApply(a, '!') ? a.args[0] : undefined;
  if (!/^(as|to)([FIU]32|Bool)/.test(primitive)) return undefined;
  if (RESULT_KINDS[primitive] === a.kind) return a;
  if (primitive === 'toU32' && a.kind === 'i32') return graph.apply('asU32', a);
  if (primitive === 'toI32' && a.kind === 'u32') return graph.apply('asI32', a);
  if (primitive === 'toBool' && isApply(a, 'toU32') && a.args[0].kind === 'bool') return a.args[0];
  if (!primitive.startsWith('as')) return undefined;
  if (a.op === 'apply' && /^as[FIU]/.test(a.primitive)) return graph.apply(primitive, a.args[0]);
  const [base, offset] = splitOffset(a);
  const integers = a.kind !== 'f32' && primitive !== 'asF32';
  return integers && base && offset ? graph.with('+', graph.apply(primitive, base), offset) : undefined;
}

function foldSelect(graph: Graph, reject: Expr, accept: Expr, condition: Expr): Expr | undefined {
  if (condition.op === 'constant') return condition.value ? accept : reject;
  if (reject === accept) return accept;
  if (isApply(condition, '!')) return graph.choose(condition.args[0], reject, accept);
  if (isApply(accept, 'select') && accept.args[2] === condition) return graph.choose(condition, accept.args[1], reject);
  if (isApply(accept, 'select') && accept.args[0] === reject && accept.height < MAX_ANALYSED_HEIGHT) {
    return graph.choose(graph.all([condition, accept.args[2]]), accept.args[1], reject);
  }
  if (accept.kind !== 'bool') return undefined;
  if (reject === graph.not(condition)) return graph.any([reject, accept]);
  if (accept === graph.true || accept === condition) return graph.any([condition, reject]);
  if (reject === graph.false || reject === condition) return graph.all([condition, accept]);
  if (accept === graph.false) return graph.all([graph.not(condition), reject]);
  return reject === graph.true ? graph.any([graph.not(condition), accept]) : undefined;
}

/** Leaves `<` and `==` as the only comparisons. */
function foldComparison(graph: Graph, primitive: Primitive, a: Expr, b: Expr): Expr | undefined {
  switch (primitive) {
    case '>':
      return graph.apply('<', b, a);
    case '>=':
      return graph.not(graph.apply('<', a, b));
    case '<=':
      return graph.not(graph.apply('<', b, a));
    case '!=':
      return graph.not(graph.apply('==', a, b));
    case '<':
      if (a === b || (a.kind === 'u32' && b.max === 0)) return graph.false;
      return b.op === 'constant' && a.max < b.value ? graph.true : undefined;
    case '==': {
      const [[baseA, offsetA], [baseB, offsetB]] = [splitOffset(a), splitOffset(b)];
      return baseA === baseB ? graph.constant(+(offsetA === offsetB), 'bool') : undefined;
    }
    default:
      return undefined;
  }
}

function foldLogic(graph: Graph, primitive: Primitive, a: Expr, b: Expr): Expr | undefined {
  if (primitive !== '&' && primitive !== '|') return undefined;
  const decisive = primitive === '&' ? graph.false : graph.true;
  if (b === decisive || (isApply(b, '!') && b.args[0] === a)) return decisive;
  return a === b || b.op === 'constant' ? a : undefined;
}

function foldArithmetic(graph: Graph, primitive: Primitive, a: Expr, b: Expr): Expr | undefined {
  if (primitive === '+') return foldSum(graph, a, b);
  if (b.op !== 'constant') return undefined;
  const unsigned = a.kind === 'u32';
  switch (primitive) {
    case '-':
      return graph.with('+', a, -b.value);
    case '*':
      return foldProduct(graph, a, b.value | 0);
    case '<<':
      return graph.with('*', a, 2 ** (b.value & 31));
    case '>>':
      return unsigned ? graph.with('/', a, 2 ** (b.value & 31)) : undefined;
    case '&':
      return unsigned && b.value < U32_MAX && isPowerOfTwo(b.value + 1) ? graph.with('%', a, b.value + 1) : undefined;
    case '/':
    case '%':
      return unsigned && b.value ? foldDivision(graph, primitive, a, b.value) : undefined;
    default:
      return undefined;
  }
}

/** Moves constants outwards, so that a sum has at most one, on its right. */
function foldSum(graph: Graph, a: Expr, b: Expr): Expr | undefined {
  const [[baseA, offsetA], [baseB, offsetB]] = [splitOffset(a), splitOffset(b)];
  if (!baseB && !offsetB) return a;
  const whole = recombined(a, b) ?? recombined(b, a);
  if (whole) return whole;
  if (!baseA || (baseA === a && (baseB ?? b) === b)) return undefined;
  return graph.with('+', baseB ? graph.apply('+', baseA, baseB) : baseA, offsetA + offsetB);
}

/** The `x` of `x / d * d` and `x % d`. */
function recombined(multiple: Expr, remainder: Expr): Expr | undefined {
  if (!isApply(remainder, '%') || !isApply(multiple, '*') || !isApply(multiple.args[0], '/')) return undefined;
  const [dividend, divisor] = remainder.args;
  const [{ args }, factor] = multiple.args;
  return constantOf(divisor) && factor === divisor && args[0] === dividend && args[1] === divisor
    ? dividend
    : undefined;
}

function foldProduct(graph: Graph, a: Expr, factor: number): Expr | undefined {
  if (factor === 0 || factor === 1) return factor ? a : graph.constant(0, a);
  const inner = a.args.length === 2 ? constantOf(a.args[1]) : undefined;
  const product = (inner! | 0) * factor;
  if (inner === undefined || Math.abs(product) >= EXACT_FACTOR) return undefined;
  if (isApply(a, '*')) return graph.with('*', a.args[0], product);
  return isApply(a, '+') ? graph.with('+', graph.with('*', a.args[0], factor), product) : undefined;
}

function foldDivision(graph: Graph, primitive: '/' | '%', a: Expr, divisor: number): Expr | undefined {
  if (divisor === 1) return primitive === '/' ? a : graph.u32(0);
  if (a.max < divisor) return primitive === '/' ? graph.u32(0) : a;
  // Terms can be divided one by one only where their sum cannot have wrapped, or wrapping makes no difference.
  if (a.max === U32_MAX && !(primitive === '%' && isPowerOfTwo(divisor))) return undefined;
  const [quotient, rest] = splitMultiples(graph, a, divisor);
  if (rest === a) return undefined;
  const last = graph.with(primitive, rest, divisor);
  return primitive === '/' ? graph.apply('+', quotient, last) : last;
}

/** Writes a u32 as `quotient * divisor + rest`, modulo 2^32, moving into the quotient all that is plainly a multiple. */
export function splitMultiples(graph: Graph, value: Expr, divisor: number): [quotient: Expr, rest: Expr] {
  const zero = graph.u32(0);
  if (value.op === 'constant') {
    const signed = value.value >= 2 ** 32 - EXACT_FACTOR && isPowerOfTwo(divisor) ? value.value | 0 : value.value;
    const quotient = Math.floor(signed / divisor);
    return [graph.u32(quotient), graph.u32(signed - quotient * divisor)];
  }
  if (value.height > MAX_ANALYSED_HEIGHT) return [zero, value];
  if (isApply(value, '+')) {
    const [left, right] = value.args.map((arg) =>
      arg === value.args[0] && arg === value.args[1] ? [zero, arg] : splitMultiples(graph, arg, divisor),
    );
    return [graph.apply('+', left[0], right[0]), graph.apply('+', left[1], right[1])];
  }
  const factor = isApply(value, '*') ? constantOf(value.args[1]) : undefined;
  if (factor === undefined || factor >= EXACT_FACTOR || factor % divisor) return [zero, value];
  return [graph.with('*', value.args[0], factor / divisor), zero];
}

/** A bound on the bits of an integer result. It is `U32_MAX` wherever the operation may wrap. */
export function boundOf(primitive: Primitive, [a, b]: readonly Expr[]): number {
  if (a.kind === 'bool') return primitive === 'toF32' ? U32_MAX : 1;
  if (a.kind === 'f32') return U32_MAX;
  const natural = a.kind === 'u32' || (a.max < 2 ** 31 && (!b || b.max < 2 ** 31));
  switch (primitive) {
    case '+':
      return Math.min(a.max + b.max, U32_MAX);
    case '*':
      return Math.min(a.max * b.max, U32_MAX);
    case '/':
      return natural ? Math.floor(a.max / (constantOf(b) || 1)) : U32_MAX;
    case '%':
      return natural ? Math.min(a.max, Math.max(b.max - 1, 0)) : U32_MAX;
    case '&':
      return Math.min(a.max, b.max);
    case 'min':
      return natural ? Math.min(a.max, b.max) : Math.max(a.max, b.max);
    case 'max':
    case 'select':
      return Math.max(a.max, b.max);
    case 'asI32':
    case 'asU32':
      return a.max;
    default:
      return U32_MAX;
  }
}
