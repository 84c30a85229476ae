// The syntax tree. The parser has already matched each name to its local declaration, if it has one.
import type { Span } from '../../ir/errors.js';
import type { Blame } from '../fault.js';

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface Word {
  readonly name: string;
  readonly span: Span;
}

export interface Literal extends Node<'literal'> {
  readonly text: string;
}

/** A value, a type, a function or an enumerant. */
export interface Name extends Node<'name'>, Word {
  readonly template?: readonly Expression[];
  readonly local?: Word;
}

export interface Call extends Node<'call'> {
  readonly callee: Name;
  readonly args: readonly Expression[];
}

export interface Unary extends Node<'unary'> {
  readonly operator: string;
  readonly operand: Expression;
}

/** Binary operators applied from left to right. It is a list so that a long sum is not a deep tree. */
export interface Chain extends Node<'chain'> {
  readonly first: Expression;
  readonly links: readonly { readonly operator: string; readonly right: Expression; readonly span: Span }[];
}

export interface Index extends Node<'index'> {
  readonly base: Expression;
  readonly index: Expression;
}

export interface Member extends Node<'member'> {
  readonly base: Expression;
  readonly member: Word;
}

export type Expression = Literal | Name | Call | Unary | Chain | Index | Member;

export interface Attribute extends Word {
  readonly args: readonly Expression[];
}

export interface Attributed extends Word {
  readonly attributes: readonly Attribute[];
}

/** A parameter or a struct member. */
export interface Field extends Attributed {
  readonly type: Name;
}

export interface Variable extends Node<'var' | 'let' | 'const' | 'override'>, Attributed {
  /** The address space and access mode of a `var`. */
  readonly template?: readonly Expression[];
  readonly type?: Name;
  readonly initial?: Expression;
}

export interface Assertion extends Node<'const_assert'> {
  readonly condition: Expression;
}

/** `target` is absent for `_`, and `value` for `++` and `--`. `operator` is empty for a plain assignment. */
export interface Assignment extends Node<'assign'> {
  readonly target?: Expression;
  readonly operator: string;
  readonly value?: Expression;
}

export interface Compound extends Node<'block'> {
  readonly body: readonly Statement[];
}

export interface If extends Node<'if'> {
  readonly condition: Expression;
  readonly accept: readonly Statement[];
  readonly reject: readonly Statement[];
}

export interface Clause {
  /** `undefined` stands for `default`. */
  readonly selectors: readonly (Expression | undefined)[];
  readonly body: readonly Statement[];
  readonly span: Blame;
}

export interface Switch extends Node<'switch'> {
  readonly selector: Expression;
  readonly clauses: readonly Clause[];
}

export interface Continuing {
  readonly body: readonly Statement[];
  readonly breakIf?: Expression;
}

/** `loop`, `for` or `while`. */
export interface Loop extends Node<'loop'> {
  readonly initial?: Statement;
  readonly condition?: Expression;
  /** The last part of the header of a `for`, which may be empty. */
  readonly update?: readonly Statement[];
  readonly body: readonly Statement[];
  readonly continuing?: Continuing;
}

export interface Jump extends Node<'break' | 'continue' | 'discard' | 'return'> {
  readonly value?: Expression;
}

export type Statement = Variable | Assertion | Assignment | Call | Compound | If | Switch | Loop | Jump;

export interface Alias extends Node<'alias'>, Attributed {
  readonly type: Name;
}

export interface Struct extends Node<'struct'>, Attributed {
  readonly members: readonly Field[];
}

export interface Func extends Node<'fn'>, Attributed {
  readonly parameters: readonly Field[];
  readonly result?: Field;
  readonly body: readonly Statement[];
}

/** The span of a declaration is that of its name. */
export type Declaration = (Variable | Alias | Struct | Func | (Assertion & Attributed)) & {
  /** The names in it that no local declaration accounts for. */
  readonly references: readonly Name[];
};

export interface Module {
  readonly extensions: readonly string[];
  readonly declarations: readonly Declaration[];
}

export function attributeOf({ attributes }: Attributed, name: string): Attribute | undefined {
  return attributes.find((attribute) => attribute.name === name);
}
