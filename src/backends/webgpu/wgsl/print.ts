// Prints the IR as WGSL, as it stands. The entry point becomes a plain function, for a launcher to call.
import type { Block, Compute, Func, InputName, Instruction, Program, Value } from '../../../ir/nodes.js';
import { countUses } from '../../../ir/passes/rewrite.js';
import type { PointerType, ScalarType, Type } from '../../../ir/types.js';
import { Declarations } from './declarations.js';
import { isCounter } from './for-loops.js';

export interface PrintedProgram {
  readonly code: string;
  /** Calls the entry point, where each of `inputs` is a variable of that name. */
  readonly call: string;
  readonly inputs: readonly InputName[];
}

/** Longer expressions get a name, which keeps them readable and far from any limit on nesting. */
const LONGEST_INLINED = 100;
const FREE_OF_EFFECTS: Instruction['op'][] = ['compute', 'construct', 'extract', 'swizzle', 'load', 'arrayLength'];

export function inputDeclaration(name: InputName): string {
  return `${name}: ${name === 'local_invocation_index' ? 'u32' : 'vec3u'}`;
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export function printProgram(program: Program): PrintedProgram {
  const declarations = new Declarations();
  const ownFunctions = new Set(program.functions);
  const inputs = new Set<InputName>();
  const uses = countUses(program);
  /** Expressions that wait for their one use. Anything with an effect gives them names first. */
  const waiting = new Map<Value, string>();
  let lines: string[] = [];

  const typeOf = (type: Type): string => declarations.type(type);
  const nameOf = (value: Value | Func): string => declarations.name(value, 'name' in value ? value.name : undefined);
  const list = (values: readonly Value[]): string => values.map(argument).join(', ');

  function bind(value: Value): void {
    if (waiting.has(value)) lines.push(`let ${nameOf(value)} = ${text(value)};`);
  }

  function statement(line: string): void {
    for (const value of waiting.keys()) bind(value);
    lines.push(line);
  }

  /** For a pointer, this is the memory that it points to. */
  function text(value: Value): string {
    const inlined = waiting.get(value);
    if (waiting.delete(value)) return inlined!;
    if (value.op === 'constant') return declarations.constant(value);
    if (value.op === 'access') return part(value.args);
    if (value.op === 'parameter' && value.type.form === 'pointer') return `(*${nameOf(value)})`;
    if (value.op !== 'input') return nameOf(value);
    inputs.add(value.name);
    return value.name;
  }

  function argument(value: Value): string {
    return (value.type.form === 'pointer' ? '&' : '') + text(value);
  }

  function part([base, index]: readonly Value[]): string {
    const type = base.type.form === 'pointer' ? base.type.target : base.type;
    const isMember = type.form === 'struct' && index.op === 'constant';
    return text(base) + (isMember ? `.${declarations.member(type, index.values[0] ?? 0)}` : `[${text(index)}]`);
  }

  function operation({ operation: name, type, args }: Compute): string {
    if (name === 'convert') return `${typeOf(type)}(${list(args)})`;
    if (name === 'bitcast') return `bitcast<${typeOf(type)}>(${list(args)})`;
    if (name === 'tanh') {
      // Drivers divide one exponential by another, which gives NaN once they overflow. From here on it rounds to 1.
      const limit = `${typeOf(type)}(${(type as ScalarType).kind === 'f16' ? 5 : 10})`;
      return `tanh(clamp(${list(args)}, -${limit}, ${limit}))`;
    }
    if (name === 'negate') return `(-${list(args)})`;
    if (/\w/.test(name)) return `${name}(${list(args)})`;
    return args.length > 1 ? `(${args.map(text).join(` ${name} `)})` : `(${name}${list(args)})`;
  }

  function expression(node: Instruction): string {
    const { args } = node;
    switch (node.op) {
      case 'compute':
        return operation(node);
      case 'construct':
        return `${typeOf(node.type)}(${list(args)})`;
      case 'extract':
        return part(args);
      case 'swizzle':
        return `${list(args)}.${node.components.map((component) => 'xyzw'[component]).join('')}`;
      case 'load':
        return text(args[0]);
      case 'atomic':
        return `atomic${node.operation}(${list(args)})`;
      case 'texture':
        return `texture${node.operation}(${list(args)})`;
      case 'barrier':
        return `${node.memory}Barrier()`;
      case 'uniformLoad':
        return `workgroupUniformLoad(${list(args)})`;
      case 'call':
        // A callee from outside the program is one that a pass supplies as text.
        return `${ownFunctions.has(node.callee) ? nameOf(node.callee) : node.callee.name}(${list(args)})`;
      default:
        return `arrayLength(${list(args)})`;
    }
  }

  function printValue(node: Instruction): void {
    const { type, op, args } = node;
    let value = expression(node);
    if (type.form === 'void') return statement(`${value};`);
    if (type.form === 'struct' && type.predeclared && (op === 'compute' || op === 'atomic')) {
      // WGSL cannot name these types, so the result moves into a struct of ours.
      const result = declarations.name({});
      statement(`let ${result} = ${value};`);
      value = `${typeOf(type)}(${type.members.map(({ name }) => `${result}.${name}`).join(', ')})`;
    }
    if (!FREE_OF_EFFECTS.includes(op)) return statement(`let ${nameOf(node)} = ${value};`);
    waiting.set(node, value);
    // Inlined, a node of constants would make a const-expression of its user.
    if (uses.get(node) !== 1 || value.length > LONGEST_INLINED || args.every((arg) => arg.op === 'constant'))
      bind(node);
  }

  function printInstruction(node: Instruction, previous: Instruction | undefined): void {
    const [first, second] = node.args;
    switch (node.op) {
      case 'access':
        // The pointer is printed at each use, by when an inlined index might have changed.
        return bind(second);
      case 'variable':
        // Chromium does not zero a bare `var` again on each round of a loop.
        return statement(
          `var ${nameOf(node)} = ${first ? text(first) : `${typeOf((node.type as PointerType).target)}()`};`,
        );
      case 'store':
        return statement(`${text(first)} = ${text(second)};`);
      case 'if':
        statement(`if ${text(first)} {`);
        append(node.accept);
        if (node.reject.length) lines.push('} else {');
        append(node.reject);
        break;
      case 'switch':
        statement(`switch ${text(first)} {`);
        for (const { selectors, isDefault, body } of node.cases) {
          const labels = selectors.map((selector) => declarations.literal(first.type, [selector]));
          lines.push(`case ${[...labels, ...(isDefault ? ['default'] : [])].join(', ')} {`);
          append(body);
          lines.push('}');
        }
        break;
      case 'loop':
        if (isCounter(previous, node, uses)) {
          lines.push(`for (${lines.pop()} ; ${printBlock(node.continuing)[0].slice(0, -1)}) {`);
          append(node.body);
          break;
        }
        statement('loop {');
        append(node.body);
        if (node.continuing.length) {
          for (const line of ['continuing {', ...indent(printBlock(node.continuing)), '}']) lines.push(`  ${line}`);
        }
        break;
      case 'breakIf':
        return statement(`break if ${text(first)};`);
      case 'break':
        return statement('break;');
      case 'continue':
        return statement('continue;');
      case 'return':
        return statement(`return${first ? ` ${text(first)}` : ''};`);
      default:
        return printValue(node);
    }
    lines.push('}');
  }

  function printBlock(block: Block): string[] {
    const outer = lines;
    const inner: string[] = (lines = []);
    block.forEach((node, index) => printInstruction(node, block[index - 1]));
    for (const value of waiting.keys()) bind(value);
    lines = outer;
    return inner;
  }

  function append(block: Block): void {
    for (const line of indent(printBlock(block))) lines.push(line);
  }

  function printFunction(func: Func): string {
    const body = indent(printBlock(func.body)).join('\n');
    const parameters =
      func === program.entry
        ? [...inputs].map(inputDeclaration)
        : func.parameters.map((parameter) => `${nameOf(parameter)}: ${typeOf(parameter.type)}`);
    const result = func.result.form === 'void' ? '' : ` -> ${typeOf(func.result)}`;
    return `\nfn ${nameOf(func)}(${parameters.join(', ')})${result} {\n${body}\n}`;
  }

  program.globals.forEach((global) => declarations.global(global));
  const functions = [...program.functions, program.entry].map(printFunction);
  return {
    code: [...declarations.lines, ...functions].join('\n'),
    call: `${nameOf(program.entry)}(${[...inputs].join(', ')});`,
    inputs: [...inputs],
  };
}
