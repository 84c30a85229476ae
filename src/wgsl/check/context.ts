import type { Span } from '../../ir/errors.js';
import { sizeOf } from '../../ir/layout.js';
import type { Func, Instruction, Value } from '../../ir/nodes.js';
import { VOID, type Type } from '../../ir/types.js';
import { fail, IS_WHOLE, unsupported, type Blame, type Fault, type Wording } from '../fault.js';
import { checkLimit, MAX_VALUE_BYTES, type Spend } from '../limits.js';
import type { GetPart } from '../parts.js';
import type { Declaration, Name, Word } from '../syntax/tree.js';
import type { WgslType } from './types.js';

// When an expression's value is known. A larger stage is later.
export const CONST = 0;
export const OVERRIDE = 1;
export const RUNTIME = 2;

/** Abstract integers are bigints. Bools are 0 and 1. */
export type Scalar = number | bigint;

/** A checked expression. */
export interface Operand {
  readonly type: WgslType;
  readonly stage: number;
  readonly span: Blame;
  /** Present before `RUNTIME`. Flat scalars; an array or struct may leave out trailing zeros. */
  readonly values?: readonly Scalar[];
  /** Present at `RUNTIME`. */
  readonly node?: Value;
  /** Set where the expression stands for memory that has not been read. `node` then points to it. */
  readonly isReference?: boolean;
  /** For a reference to several components of the vector at `node`. */
  readonly components?: readonly number[];
}

export type Meaning =
  | { readonly is: 'value'; readonly operand: Operand }
  | { readonly is: 'type'; readonly type: WgslType }
  | { readonly is: 'function'; readonly func: Func; readonly mustUse: boolean; readonly isEntry: boolean };

/** An instruction's own fields, beside those that all have. */
type Details = Instruction extends infer I
  ? I extends Instruction
    ? Omit<I, 'type' | 'args' | 'span'>
    : never
  : never;

export function checkValueSize(type: WgslType, span: Blame): void {
  if (type.form === 'array' || type.form === 'struct') {
    checkLimit(sizeOf(type), MAX_VALUE_BYTES, 'the size in bytes of this value', span);
  }
}

/** The state of checking one module. Checking and lowering to IR are one pass. */
export class Context {
  /** A declaration that cannot be used has, as its meaning, the reason. */
  readonly meanings = new Map<Word, Meaning | Fault>();
  /** Where instructions go. */
  block: Instruction[] = [];
  /**
   * Bad values are errors in expressions before this stage. Overrides have real values only where the chosen entry
   * point uses them, and nothing is evaluated on the skipped side of a constant `&&` or `||`.
   */
  evaluatesBefore = OVERRIDE;
  /** The first reason why compute shaders cannot use the current declaration, where checking could go on past it. */
  obstacle?: Fault;
  /** Which analyses the module needs. */
  hasBarrier = false;
  passesPointer = false;

  constructor(
    private readonly extensions: readonly string[],
    readonly declarations: ReadonlyMap<string, Declaration>,
    readonly spend: Spend,
    readonly part: GetPart,
  ) {}

  declarationOf({ local, name }: Name): Word | undefined {
    return local ?? this.declarations.get(name);
  }

  /** What a name was declared as. Predeclared names give `undefined`. */
  lookUp(name: Name): Meaning | undefined {
    const declaration = this.declarationOf(name);
    if (!declaration) return undefined;
    const meaning = this.meanings.get(declaration)!;
    if (meaning instanceof Error) throw meaning;
    if (name.template) fail(`'${name.name}' takes no template arguments`, name.span);
    return meaning;
  }

  /** Reports an error that lies in the value of an expression of this stage, if that value is real. */
  badValue(stage: number, message: Wording, span: Blame): void {
    if (stage < this.evaluatesBefore) fail(message, span);
  }

  /** Stops at a use of an extension, unless it is both enabled and supported. */
  needsExtension(extension: string, feature: Wording, span: Blame): void {
    if (!this.extensions.includes(extension)) fail(`'${feature}' needs 'enable ${extension};'`, span);
    if (IS_WHOLE && extension !== 'f16') unsupported(`'${feature}'`, span);
  }

  emit(details: Details, args: readonly Value[], span: Span, type: WgslType = VOID): Operand {
    checkValueSize(type, span);
    const node = Object.assign(details, { type: type as Type, args, span }) as Instruction;
    this.block.push(node);
    return { type, stage: RUNTIME, span, node };
  }

  /** Runs `fill` with instructions going to `block`. */
  into<T>(block: Instruction[], fill: () => T): T {
    const outer = this.block;
    this.block = block;
    const result = fill();
    this.block = outer;
    return result;
  }
}
