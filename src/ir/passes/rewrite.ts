// What every pass is built on: copying a function while a rule replaces some of its instructions.
import type { Operation } from '../builtins.js';
import type { Span } from '../errors.js';
import {
  walkProgram,
  type Block,
  type Constant,
  type Func,
  type Global,
  type Instruction,
  type Program,
  type Value,
} from '../nodes.js';
import { scalarType, type ScalarType, type Type } from '../types.js';

export const U32: ScalarType = { form: 'scalar', kind: 'u32' };
export const BOOL: ScalarType = { form: 'scalar', kind: 'bool' };

/** With no values, it is the zero of its type. */
export function constant(type: Type, ...values: number[]): Constant {
  return { op: 'constant', type, values };
}

/** How many times each value is an argument. */
export function countUses(program: Program): Map<Value, number> {
  const uses = new Map<Value, number>();
  walkProgram(program, ({ args }) => args.forEach((arg) => uses.set(arg, (uses.get(arg) ?? 0) + 1)));
  return uses;
}

/** Appends instructions to a block. They take the span of the instruction that is being replaced. */
export class Builder {
  constructor(
    readonly block: Instruction[],
    private readonly span: Span,
  ) {}

  /** `fields` are those that only this kind of instruction has. */
  add<Op extends Instruction['op']>(
    op: Op,
    type: Type,
    args: readonly Value[],
    fields?: Partial<Extract<Instruction, { op: Op }>>,
  ): Value {
    return this.keep({ ...fields, op, type, args, span: this.span } as Instruction);
  }

  keep(instruction: Instruction): Value {
    this.block.push(instruction);
    return instruction;
  }

  compute(operation: Operation, type: Type, ...args: Value[]): Value {
    return this.add('compute', type, args, { operation });
  }

  /** The same bits as u32s, so that one comparison also rules out a negative index. */
  unsigned(value: Value): Value {
    const { type } = value;
    if ('kind' in type && type.kind === 'u32') return value;
    return this.compute('convert', type.form === 'vector' ? { ...type, kind: 'u32' } : scalarType('u32'), value);
  }

  when(condition: Value, then: (code: Builder) => void, otherwise?: (code: Builder) => void): void {
    const [accept, reject] = [new Builder([], this.span), new Builder([], this.span)];
    then(accept);
    otherwise?.(reject);
    this.add('if', { form: 'void' }, [condition], { accept: accept.block, reject: reject.block });
  }
}

/**
 * `node` is a copy of `original` whose arguments and blocks are already rewritten. A rule adds what should run in its
 * place and returns the value that stands for it, or returns nothing to keep it after whatever was added.
 */
export type Rule = (node: Instruction, code: Builder, original: Instruction) => Value | undefined;

/** `values` says what to use in place of a value, and gains an entry for each instruction. */
export function rewriteBlock(block: Block, rule: Rule, values: Map<Value, Value>, into: Instruction[] = []): Block {
  const nested = (child: Block): Block => rewriteBlock(child, rule, values);
  for (const original of block) {
    let node = { ...original, args: original.args.map((arg) => values.get(arg) ?? arg) };
    if (node.op === 'if') node = { ...node, accept: nested(node.accept), reject: nested(node.reject) };
    if (node.op === 'loop') node = { ...node, body: nested(node.body), continuing: nested(node.continuing) };
    if (node.op === 'switch') {
      node = { ...node, cases: node.cases.map((branch) => ({ ...branch, body: nested(branch.body) })) };
    }
    const code = new Builder(into, node.span);
    values.set(original, rule(node, code, original) ?? code.keep(node));
  }
  return into;
}

export function rewriteProgram(program: Program, rule: Rule, values = new Map<Value, Value>()): Program {
  const copies = new Map<Func, Func>();
  const relink: Rule = (node, code, original) => {
    const linked = node.op === 'call' ? { ...node, callee: copies.get(node.callee) ?? node.callee } : node;
    return rule(linked, code, original) ?? code.keep(linked);
  };
  const copy = (func: Func): Func => {
    const rewritten = { ...func, body: rewriteBlock(func.body, relink, values) };
    copies.set(func, rewritten);
    return rewritten;
  };
  return { ...program, functions: program.functions.map(copy), entry: copy(program.entry) };
}

export function replaceGlobals(program: Program, replace: (global: Global, index: number) => Global): Program {
  const globals = program.globals.map(replace);
  const values = new Map<Value, Value>(program.globals.map((global, index) => [global, globals[index]]));
  return { ...rewriteProgram(program, () => undefined, values), globals };
}
