// Where each value of a gang is kept. One that is the same in every lane, or steps evenly, is a single scalar.
import { times, type Expr } from '../../../ir/flat/expr.js';
import type { Lanes } from '../../../ir/flat/lanes.js';
import { toBits } from '../../../ir/primitives.js';
import type { Code } from '../binary/code.js';
import {
  F32,
  f32,
  f32x4,
  I32,
  i32,
  i32x4,
  V128,
  v128,
  type Local,
  type ValueType,
  type Wasm,
} from '../binary/instructions.js';
import type { Surroundings } from './operations.js';

export const VECTOR_LANES = 4;

interface Value {
  /** The first lane's value. Absent where the lanes differ in no known way. */
  readonly scalar?: () => Wasm;
  readonly vectors: () => readonly Wasm[];
}

export function typeOf({ kind }: Expr): ValueType {
  return kind === 'f32' ? F32 : I32;
}

export class Values implements Surroundings {
  /** How many vectors hold a value that varies. */
  readonly parts: number;
  private readonly values = new Map<Expr, Value>();
  private readonly strides = new Map<Expr, number | undefined>();
  private readonly constants = new Map<string, Local>();

  /** `leafOf` gives the first lane's value of a leaf, as a pinned local or a constant. */
  constructor(
    private readonly code: Code,
    private readonly lanes: Lanes | undefined,
    readonly laneCount: number,
    private readonly leafOf: (leaf: Expr) => Wasm,
  ) {
    this.parts = laneCount / VECTOR_LANES;
  }

  /** Undefined for a value that varies in no known way. */
  strideOf(expr: Expr): number | undefined {
    const { lanes, strides } = this;
    if (!lanes || expr.op === 'constant') return 0;
    if (!strides.has(expr)) strides.set(expr, lanes.spreadOf(expr)?.stride);
    return strides.get(expr);
  }

  readonly uniform = (expr: Expr): Wasm | undefined => (this.strideOf(expr) === 0 ? this.scalar(expr) : undefined);

  readonly splat = (word: number): Wasm => this.constant([word, word, word, word]);

  scalar(expr: Expr): Wasm {
    return this.find(expr).scalar!();
  }

  vectors(expr: Expr): readonly Wasm[] {
    return this.find(expr).vectors();
  }

  /** One lane of a value, as an i32 of the same bits. */
  wordAt(expr: Expr, lane: number, vectors = this.strideOf(expr) === 0 ? [] : this.vectors(expr)): Wasm {
    if (vectors.length) return i32x4.extract(vectors[Math.floor(lane / VECTOR_LANES)], lane % VECTOR_LANES);
    return expr.kind === 'f32' ? i32.reinterpret(this.scalar(expr)) : this.scalar(expr);
  }

  /** The locals that a value of this shape takes. */
  declare(expr: Expr): Local[] {
    const { code } = this;
    return this.strideOf(expr) === undefined
      ? times(this.parts, () => code.declare(V128))
      : [code.declare(typeOf(expr))];
  }

  /** A value in the shape of `like`, ready for its locals. */
  shaped(expr: Expr, like: Expr): readonly Wasm[] {
    return this.strideOf(like) === undefined ? this.vectors(expr) : [this.scalar(expr)];
  }

  /** From here on, the value is in these locals, which have its shape. */
  bind(expr: Expr, locals: readonly Wasm[]): void {
    const { code } = this;
    const stride = this.strideOf(expr);
    if (stride === undefined) return void this.values.set(expr, { vectors: () => locals });
    const [scalar] = locals;
    const depth = code.loopDepth;
    // A loop should not spread the same scalar again and again, but a branch that is not taken should not pay for it.
    const ahead = times(stride ? this.parts : Math.min(this.parts, 1), (part) =>
      code.lazy(V128, scalar, () => this.spread(expr, scalar, stride, part)),
    );
    const vectors = (): Wasm[] =>
      this.fill(
        ahead.map((hoisted, part) =>
          code.loopDepth > depth ? hoisted() : code.let(V128, this.spread(expr, scalar, stride, part)),
        ),
      );
    this.values.set(expr, { scalar: () => scalar, vectors });
  }

  /** A uniform word of memory is loaded in whichever forms turn out to be needed. */
  bindLoaded(expr: Expr, address: Wasm, offset: number): void {
    const scalar = this.code.lazy(typeOf(expr), address, () => (expr.kind === 'f32' ? f32 : i32).load(offset, address));
    const vector = this.code.lazy(V128, address, () => v128.loadSplat(offset, address));
    this.values.set(expr, { scalar, vectors: () => this.fill([vector()]) });
  }

  isBound(expr: Expr): boolean {
    return this.values.has(expr);
  }

  alias(expr: Expr, other: Expr): void {
    this.values.set(expr, this.find(other));
  }

  /** The first lane's value plus `stride` for each further lane, in one part. */
  stepping(first: Wasm, stride: number, part: number): Wasm {
    const steps = times(VECTOR_LANES, (lane) => Math.imul(part * VECTOR_LANES + lane, stride));
    return stride ? i32x4.add(i32x4.splat(first), this.constant(steps)) : i32x4.splat(first);
  }

  private spread({ kind }: Expr, scalar: Wasm, stride: number, part: number): Wasm {
    if (kind === 'f32') return f32x4.splat(scalar);
    return this.stepping(kind === 'bool' ? i32.sub(i32.const(0), scalar) : scalar, stride, part);
  }

  private fill(vectors: readonly Wasm[]): Wasm[] {
    return times(this.parts, (part) => vectors[part] ?? vectors[0]);
  }

  /** Engines build a constant vector anew wherever it is written, so each is written once. */
  private constant(words: readonly number[]): Local {
    const key = words.join();
    if (!this.constants.has(key)) this.constants.set(key, this.code.pin(V128, v128.const(words)));
    return this.constants.get(key)!;
  }

  private find(expr: Expr): Value {
    let value = this.values.get(expr);
    if (value) return value;
    if (expr.op === 'constant') {
      const scalar = (expr.kind === 'f32' ? f32 : i32).const(expr.value);
      const word = expr.kind === 'bool' ? -expr.value : toBits(expr.value, expr.kind);
      value = { scalar: () => scalar, vectors: () => this.fill([this.splat(word)]) };
    } else {
      const scalar = this.leafOf(expr);
      const stride = this.strideOf(expr)!;
      let vectors: Wasm[] | undefined;
      const pin = (part: number): Local => this.code.pin(V128, this.spread(expr, scalar, stride, part));
      value = { scalar: () => scalar, vectors: () => (vectors ??= this.fill(times(stride ? this.parts : 1, pin))) };
    }
    this.values.set(expr, value);
    return value;
  }
}
