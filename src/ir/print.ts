// The IR as text, for tests and for debugging. Nothing that ships imports this.
import type { Block, Func, Global, Instruction, Program, Value } from './nodes.js';
import { typeName } from './types.js';

function mnemonic(instruction: Instruction): string {
  switch (instruction.op) {
    case 'compute':
      return instruction.operation;
    case 'atomic':
    case 'texture':
      return instruction.op + instruction.operation;
    case 'barrier':
      return `${instruction.memory}Barrier`;
    case 'swizzle':
      return `swizzle.${instruction.components.map((component) => 'xyzw'[component]).join('')}`;
    case 'call':
      return `call ${instruction.callee.name}`;
    default:
      return instruction.op;
  }
}

/** Instructions are numbered in order. A variable keeps its name, with a number added if that is taken. */
class Names {
  private readonly names = new Map<Value, string>();
  private readonly counts = new Map<string, number>();

  of(value: Value): string {
    if (value.op === 'constant') return `${typeName(value.type)}(${value.values.join(', ')})`;
    if (value.op === 'input') return `@${value.name}`;
    if (value.op === 'global') return value.name;
    let name = this.names.get(value);
    if (!name) {
      const stem = 'name' in value ? value.name : '';
      const count = (this.counts.get(stem) ?? 0) + 1;
      this.counts.set(stem, count);
      name = `%${stem}${!stem ? count : count > 1 ? `.${count}` : ''}`;
      this.names.set(value, name);
    }
    return name;
  }
}

function labelledBlocks(instruction: Instruction): [label: string, block: Block][] {
  switch (instruction.op) {
    case 'if':
      return [
        ['then', instruction.accept],
        ['else', instruction.reject],
      ];
    case 'loop':
      return [
        ['body', instruction.body],
        ['continuing', instruction.continuing],
      ];
    case 'switch':
      return instruction.cases.map(({ selectors, isDefault, body }) => [
        `case ${[...selectors, ...(isDefault ? ['default'] : [])].join(', ')}`,
        body,
      ]);
    default:
      return [];
  }
}

function printBlock(block: Block, names: Names, indent: string): string[] {
  return block.flatMap((instruction) => {
    const { type, args } = instruction;
    const result = type.form === 'void' ? '' : `${names.of(instruction)}: ${typeName(type)} = `;
    const line = `${indent}${result}${mnemonic(instruction)} ${args.map((arg) => names.of(arg)).join(', ')}`;
    const children = labelledBlocks(instruction)
      .filter(([, child]) => child.length || instruction.op === 'switch')
      .flatMap(([label, child]) => [`${indent}  ${label}:`, ...printBlock(child, names, `${indent}    `)]);
    return [line.trimEnd(), ...children];
  });
}

export function printFunction({ name, parameters, result, body }: Func): string {
  const names = new Names();
  const list = parameters.map((parameter) => `${names.of(parameter)}: ${typeName(parameter.type)}`).join(', ');
  const head = `fn ${name}(${list})${result.form === 'void' ? '' : ` -> ${typeName(result)}`}`;
  return [head, ...printBlock(body, names, '  ')].join('\n');
}

function printGlobal({ name, type, slot, initial }: Global): string {
  const place = slot ? `@group(${slot.group}) @binding(${slot.binding}) ` : '';
  return `${place}${name}: ${typeName(type)}${initial ? ` = ${new Names().of(initial)}` : ''}`;
}

export function printProgram({ globals, functions, entry, workgroupSize }: Program): string {
  const main = `@workgroup_size(${workgroupSize.join(', ')}) ${printFunction(entry)}`;
  return [...globals.map(printGlobal), ...functions.map(printFunction), main].join('\n');
}
