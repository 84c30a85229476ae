import type { Algebra } from '../formulas.js';
import { RESULT_KINDS, toKind, type Primitive } from '../primitives.js';
import type { ScalarKind } from '../types.js';
import {
  DEVICE,
  HOST,
  MAX_ANALYSED_HEIGHT,
  reachable,
  times,
  U32_MAX,
  type Expr,
  type Memory,
  type Source,
  type Term,
  type TexelOperation,
} from './expr.js';
import { boundOf, fold } from './fold.js';

/** Three ids below this fit in one number. */
const PACKED_IDS = 2 ** 17;

/** Tells lists of one length apart. A number is much quicker to look up than a string. */
function keyOf(args: readonly Expr[]): number | string {
  let key = 0;
  for (const { id } of args) {
    if (id >= PACKED_IDS || args.length > 3) return args.map((arg) => arg.id).join();
    key = key * PACKED_IDS + id;
  }
  return key;
}

/** The common fields come first and in one order: spreading `term` instead makes every use of them slow. */
function makeExpr(term: Term, id: number, kind: ScalarKind, args: readonly Expr[], least: Source, max: number): Expr {
  let source = least;
  let level = 0;
  let height = 0;
  for (const arg of args) {
    if (arg.source > source) source = arg.source;
    level = Math.max(level, arg.level);
    height = Math.max(height, arg.height + 1);
  }
  if (height > MAX_ANALYSED_HEIGHT) source = DEVICE;
  return Object.assign({ op: term.op, id, kind, args, source, level, height, max }, term);
}

/** Makes expressions. Equal ones are the same object, and each is simplified as it is made. */
export class Graph implements Algebra<Expr> {
  /** By kind, by a name for the term, and by the arguments or a constant's value. */
  private readonly shared: Record<ScalarKind, Map<string, Map<number | string, Expr>>> = {
    bool: new Map(),
    i32: new Map(),
    u32: new Map(),
    f32: new Map(),
  };
  /** The id of the next new expression. */
  count = 0;
  readonly true = this.constant(1, 'bool');
  readonly false = this.constant(0, 'bool');

  constant(number: number, like: Expr | ScalarKind): Expr {
    const kind = typeof like === 'string' ? like : like.kind;
    const value = toKind(number, kind);
    const max = kind === 'f32' ? U32_MAX : value >>> 0;
    return this.share('constant', { op: 'constant', value }, kind, [], HOST, max, Object.is(value, -0) ? '-0' : value);
  }

  u32(value: number): Expr {
    return this.constant(value, 'u32');
  }

  /** Leaves of one name and kind are the same leaf. */
  leaf(name: string, source: Source, kind: ScalarKind = 'u32'): Expr {
    return this.share(`leaf ${name}`, { op: 'leaf' }, kind, [], source);
  }

  /** `level` is the nesting of the block that defines it, from 1. */
  capture(kind: ScalarKind, level: number): Expr {
    return { op: 'capture', id: this.count++, kind, args: [], source: DEVICE, level, height: 0, max: U32_MAX };
  }

  apply(primitive: Primitive, ...args: Expr[]): Expr {
    const kind = RESULT_KINDS[primitive] ?? args[0].kind;
    // The host cannot know how the device rounds, so it cannot know the bits of a float result.
    const least = kind !== 'f32' && args[0].kind === 'f32' && primitive.startsWith('as') ? DEVICE : HOST;
    return (
      fold(this, primitive, args) ??
      this.share(primitive, { op: 'apply', primitive }, kind, args, least, boundOf(primitive, args))
    );
  }

  /** Applies a primitive to a value and a number of the same kind. */
  with(primitive: Primitive, value: Expr, number: number): Expr {
    return this.apply(primitive, value, this.constant(number, value));
  }

  not(condition: Expr): Expr {
    return this.apply('!', condition);
  }

  all(conditions: readonly Expr[]): Expr {
    return conditions.reduce((a, b) => this.apply('&', a, b), this.true);
  }

  any(conditions: readonly Expr[]): Expr {
    return conditions.reduce((a, b) => this.apply('|', a, b), this.false);
  }

  choose(condition: Expr, accept: Expr, reject: Expr = this.constant(0, accept)): Expr {
    return this.apply('select', reject, accept, condition);
  }

  /** The same bits as another kind. A bool is 0 or 1. */
  reinterpret(value: Expr, kind: ScalarKind): Expr {
    if (value.kind === kind) return value;
    const bits = this.apply(value.kind === 'bool' ? 'toU32' : 'asU32', value);
    return this.apply(({ bool: 'toBool', f32: 'asF32', i32: 'asI32', u32: 'asU32' } as const)[kind], bits);
  }

  bounded(value: Expr, max: number): Expr {
    return value.max <= max || value.op === 'constant'
      ? value
      : this.share(`bounded ${max}`, { op: 'bounded' }, value.kind, [value], HOST, max);
  }

  read(memory: Memory, address: Expr, kind: ScalarKind): Expr {
    if (address.op === 'constant' && memory.table) return this.constant(memory.table[address.value] ?? 0, kind);
    const known = memory.table || (memory.onHost && address.op === 'constant');
    return this.share(`read ${memory.name} ${!!known}`, { op: 'read', memory }, kind, [address], known ? HOST : DEVICE);
  }

  /** The four channels of a texel. */
  texel(
    operation: TexelOperation,
    memory: Memory,
    args: readonly Expr[],
    kind = memory.kind,
    sampler?: Memory,
  ): Expr[] {
    const key = `${operation} ${memory.name} ${sampler?.name}`;
    const texel = this.share(key, { op: 'texel', operation, memory, sampler }, kind, args, DEVICE);
    return times(4, (index) => this.channel(texel, index));
  }

  isSigned(value: Expr): boolean {
    return value.kind === 'i32';
  }

  /**
   * Rebuilds an expression. `replace` is asked about each part from the top, and what it answers is not looked into.
   * `done` remembers the results from call to call.
   */
  substitute(root: Expr, done: Map<Expr, Expr>, replace?: (expr: Expr) => Expr | undefined): Expr {
    const settled = (expr: Expr): boolean => {
      const replacement = done.get(expr) ?? replace?.(expr);
      if (replacement) done.set(expr, replacement);
      return !!replacement;
    };
    for (const expr of done.has(root) ? [] : reachable([root], settled)) {
      const args = expr.args.map((arg) => done.get(arg)!);
      done.set(expr, args.every((arg, i) => arg === expr.args[i]) ? expr : this.rebuild(expr, args));
    }
    return done.get(root)!;
  }

  private rebuild(expr: Expr, args: Expr[]): Expr {
    switch (expr.op) {
      case 'apply':
        return this.apply(expr.primitive, ...args);
      case 'bounded':
        return this.bounded(args[0], expr.max);
      case 'read':
        return this.read(expr.memory, args[0], expr.kind);
      case 'texel':
        return this.texel(expr.operation, expr.memory, args, expr.kind, expr.sampler)[0].args[0];
      case 'channel':
        return this.channel(args[0], expr.index);
      default:
        return expr;
    }
  }

  private channel(texel: Expr, index: number): Expr {
    return this.share(`channel ${index}`, { op: 'channel', index }, texel.kind, [texel], DEVICE);
  }

  private share(
    name: string,
    term: Term,
    kind: ScalarKind,
    args: readonly Expr[],
    least: Source,
    max = U32_MAX,
    key = keyOf(args),
  ): Expr {
    let alike = this.shared[kind].get(name);
    if (!alike) this.shared[kind].set(name, (alike = new Map()));
    let expr = alike.get(key);
    if (!expr) alike.set(key, (expr = makeExpr(term, this.count++, kind, args, least, max)));
    return expr;
  }
}
