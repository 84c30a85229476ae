// Checks what nodes.ts promises of the IR, for tests of whatever makes or rewrites it. Nothing that ships imports this.
import { locate } from './source-errors.js';
import { expandWithHalves, type HalfAlgebra } from './halves/expand.js';
import type { Block, Compute, Constant, Func, Instruction, Program, Value } from './nodes.js';
import { RESULT_KINDS, toKind, type Primitive } from './primitives.js';
import { partCount, partType, scalarCount, typeName, VOID, type Type, type ValueKind } from './types.js';

const KINDS: readonly string[] = ['bool', 'i32', 'u32', 'f32', 'f16'];
/** The kind of a primitive's last operand, where it differs from the first's. */
const LAST_OPERANDS: Partial<Record<Primitive, ValueKind>> = {
  '<<': 'u32',
  '>>': 'u32',
  ldexp: 'i32',
  select: 'bool',
};

class Violation extends Error {}

function check(holds: unknown, rule: string): asserts holds {
  if (!holds) throw new Violation(rule);
}

function same(a: Type | undefined, b: Type | undefined): boolean {
  return !!a && !!b && typeName(a) === typeName(b);
}

function isScalarOf({ type }: Value, ...kinds: ValueKind[]): boolean {
  return type.form === 'scalar' && kinds.includes(type.kind);
}

function targetOf({ type }: { type: Type }): Type {
  check(type.form === 'pointer', 'a pointer is needed');
  return type.target;
}

/** The kind of each flat scalar. */
function kindsOf(type: Type): ValueKind[] {
  if (type.form === 'scalar') return [type.kind];
  return Array.from({ length: partCount(type) }, (_, i) => kindsOf(partType(type, i))).flat();
}

function checkConstant({ type, values }: Constant): void {
  check(values.length <= scalarCount(type), 'a constant has too many scalars');
  if (!values.length) return;
  kindsOf(type).forEach((kind, i) => {
    const value = values[i] ?? 0;
    const isValid = kind === 'bool' ? value === 0 || value === 1 : Object.is(toKind(value, kind), value);
    check(KINDS.includes(kind) && typeof value === 'number' && isValid, `${value} is not of kind ${kind}`);
  });
}

/** Runs an operation on kinds in place of values, which checks its operands and gives the kinds of its result. */
const KIND_ALGEBRA: HalfAlgebra<ValueKind> = {
  constant: (_, like) => like,
  toHalf: () => 'f16',
  isSigned: (kind) => kind !== 'u32',
  apply(primitive, ...kinds) {
    const expected = kinds.map((_, i) => (i === kinds.length - 1 && LAST_OPERANDS[primitive]) || kinds[0]);
    check(kinds.join() === expected.join(), `'${primitive}' cannot take ${kinds.join(', ')}`);
    return RESULT_KINDS[primitive] ?? kinds[0];
  },
};

function checkCompute(node: Compute): void {
  const args = node.args.map(({ type }) => kindsOf(type));
  check(
    expandWithHalves(KIND_ALGEBRA, node, args).join() === kindsOf(node.type).join(),
    'the result has the wrong type',
  );
}

function partAt(composite: Type, index: Value): Type {
  check(isScalarOf(index, 'i32', 'u32'), 'an index must be an integer');
  if (composite.form !== 'struct') return partType(composite);
  check(index.op === 'constant', "a struct's index must be a constant");
  return partType(composite, index.values[0] ?? 0);
}

function checkTypes(node: Instruction, func: Func): void {
  const { type, args } = node;
  const [first, second] = args;
  const rule = `the types of '${node.op}' do not agree`;
  switch (node.op) {
    case 'compute':
      return checkCompute(node);
    case 'construct':
      return check(args.flatMap((arg) => kindsOf(arg.type)).join() === kindsOf(type).join(), rule);
    case 'extract':
      return check(same(partAt(first.type, second), type), rule);
    case 'swizzle':
      check(node.components.length > 1 && node.components.length === partCount(type), rule);
      return check(first.type.form === 'vector' && node.components.every((i) => i < partCount(first.type)), rule);
    case 'variable':
      return check(
        type.form === 'pointer' && type.space === 'function' && (!first || same(first.type, type.target)),
        rule,
      );
    case 'access':
      return check(same(partAt(targetOf(first), second), targetOf(node)), rule);
    case 'load':
      return check(same(targetOf(first), type), rule);
    case 'store':
      check(first.type.form === 'pointer' && first.type.access !== 'read', 'a store needs a writable pointer');
      return check(same(targetOf(first), second.type), rule);
    case 'arrayLength':
      return check(targetOf(first).form === 'array' && !partCount(targetOf(first)), rule);
    case 'atomic': {
      const target = targetOf(first);
      return check(target.form === 'atomic' && args.slice(1).every((arg) => isScalarOf(arg, target.kind)), rule);
    }
    case 'uniformLoad':
      return check(first.type.form === 'pointer' && first.type.space === 'workgroup', rule);
    case 'texture':
      check(node.roles.length === args.length && args[node.roles.indexOf('texture')]?.type.form === 'texture', rule);
      return check(
        node.roles.every((role, i) => (role !== 'offset' && role !== 'component') || args[i].op === 'constant'),
        rule,
      );
    case 'call':
      check(same(node.callee.result, type) && node.callee.parameters.length === args.length, rule);
      return check(
        node.callee.parameters.every((parameter, i) => same(parameter.type, args[i].type)),
        rule,
      );
    case 'if':
    case 'breakIf':
      return check(isScalarOf(first, 'bool'), rule);
    case 'switch':
      check(node.cases.filter(({ isDefault }) => isDefault).length === 1, 'a switch needs exactly one default');
      return check(isScalarOf(first, 'i32', 'u32'), rule);
    case 'return':
      return check(same(first?.type ?? VOID, func.result), rule);
  }
}

/** The jumps that a block may hold. */
type Jumps = readonly Instruction['op'][];

function validateFunction(func: Func, program: Program, callable: ReadonlySet<Func>): void {
  const visible = new Set<Value>([...program.globals, ...func.parameters]);
  const placed = new Set<Instruction>();

  function visitInstruction(node: Instruction, jumps: Jumps, isLast: boolean): void {
    check(!placed.has(node), 'an instruction is in two places');
    placed.add(node);
    check(!typeName(node.type).includes('abstract'), 'a type is abstract');
    for (const arg of node.args) {
      if (arg.op === 'constant') checkConstant(arg);
      else check(arg.op === 'input' ? func === program.entry : visible.has(arg), `a '${arg.op}' is not visible here`);
    }
    if (['break', 'breakIf', 'continue', 'return'].includes(node.op)) {
      check(jumps.includes(node.op) && isLast, `'${node.op}' is out of place`);
    }
    if (node.op === 'call') check(callable.has(node.callee), 'a callee must be listed before its caller');
    checkTypes(node, func);
  }

  function visitBlocks(node: Instruction, outer: Jumps): void {
    const jumps = outer.filter((jump) => jump !== 'breakIf');
    if (node.op === 'if') for (const block of [node.accept, node.reject]) visit(block, jumps);
    if (node.op === 'switch') for (const { body } of node.cases) visit(body, [...jumps, 'break']);
    if (node.op === 'loop')
      visit(node.body, [...jumps, 'break', 'continue'], () => visit(node.continuing, ['breakIf']));
  }

  function visit(block: Block, jumps: Jumps, whileVisible?: () => void): void {
    block.forEach((node, i) => {
      try {
        visitInstruction(node, jumps, i === block.length - 1);
      } catch (error) {
        if (!(error instanceof Violation)) throw error;
        const { line } = locate(program.source, node.span.start);
        throw new Error(`invalid IR in '${func.name}', line ${line}: ${error.message}`);
      }
      visitBlocks(node, jumps);
      visible.add(node);
    });
    whileVisible?.();
    for (const node of block) visible.delete(node);
  }

  visit(func.body, ['return']);
}

/** Throws an `Error` that names the first broken rule. */
export function validateProgram(program: Program): void {
  const { entry, functions, globals, workgroupSize } = program;
  check(!entry.parameters.length && entry.result.form === 'void', 'the entry point takes and gives nothing');
  check(
    workgroupSize.every((size) => Number.isInteger(size) && size >= 1),
    'a workgroup size is at least 1',
  );
  for (const { type, slot, initial, name } of globals) {
    const isBound = type.form !== 'pointer' || type.space === 'uniform' || type.space === 'storage';
    check(isBound === !!slot, `'${name}' must have a slot exactly if it is bound`);
    if (initial) checkConstant(initial);
  }
  const callable = new Set<Func>();
  for (const func of [...functions, entry]) {
    validateFunction(func, program, callable);
    callable.add(func);
  }
}
