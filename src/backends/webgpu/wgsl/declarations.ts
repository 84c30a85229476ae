// Names, types and constants as WGSL text, and the module-scope declarations that they need.
import { alignOf, roundUp, sizeOf } from '../../../ir/layout.js';
import type { Constant, Global } from '../../../ir/nodes.js';
import { partCount, partType, scalarCount, typeName, type StructType, type Type } from '../../../ir/types.js';

function sanitise(name: string): string {
  return name.replace(/^[\W\d_]+|\W/g, '').slice(0, 24) || 'v';
}

export class Declarations {
  readonly lines: string[] = [];
  private readonly names = new Map<unknown, string>();

  /** The numbered suffix keeps a name from the source apart from built-ins, from our own and from each other. */
  name(thing: unknown, hint = 'v'): string {
    if (!this.names.has(thing)) this.names.set(thing, `${sanitise(hint)}_${this.names.size}`);
    return this.names.get(thing)!;
  }

  member(type: StructType, index: number): string {
    return `${sanitise(type.members[index].name)}_${index}`;
  }

  type(type: Type): string {
    switch (type.form) {
      case 'array':
        return `array<${this.type(type.element)}${type.count ? `, ${type.count}` : ''}>`;
      case 'pointer':
        return `ptr<function, ${this.type(type.target)}>`;
      case 'struct':
        return this.struct(type);
      default:
        return typeName(type);
    }
  }

  /** An array or struct is declared once, however often it is used. */
  constant(constant: Constant): string {
    const { type, values } = constant;
    if (type.form !== 'array' && type.form !== 'struct') return this.literal(type, values);
    if (!this.names.has(constant)) {
      const text = this.literal(type, values);
      this.lines.push(`const ${this.name(constant, 'constant')} = ${text};`);
    }
    return this.name(constant);
  }

  global(global: Global): void {
    const { type, slot, initial } = global;
    const attributes = slot ? `@group(${slot.group}) @binding(${slot.binding}) ` : '';
    const isMemory = type.form === 'pointer';
    const space = isMemory ? `<${type.space}${type.space === 'storage' ? `, ${type.access}` : ''}>` : '';
    const stored = this.type(isMemory ? type.target : type);
    const start = initial ? ` = ${this.literal(initial.type, initial.values)}` : '';
    this.lines.push(`${attributes}var${space} ${this.name(global, global.name)}: ${stored}${start};`);
  }

  literal(type: Type, values: readonly number[]): string {
    if (type.form === 'scalar') {
      const [value = 0] = values;
      if (type.kind === 'bool') return `${!!value}`;
      if (type.kind[0] === 'f') return (Object.is(value, -0) ? '-0' : value) + (type.kind === 'f16' ? 'h' : 'f');
      return value === -(2 ** 31) ? `i32(${value})` : value + type.kind[0];
    }
    if (values.every((value) => Object.is(value, 0))) return `${this.type(type)}()`;
    let end = 0;
    const parts = Array.from({ length: partCount(type) }, (_, index) => {
      const part = partType(type, index);
      return this.literal(part, values.slice(end, (end += scalarCount(part))));
    });
    return `${this.type(type)}(${parts.join(', ')})`;
  }

  /** The IR has offsets where the source had `@align` and `@size`, so padding goes on the member before it. */
  private struct(type: StructType): string {
    // The results of built-ins are one type in WGSL, but need not be one object in the IR.
    const key = type.predeclared ? type.members.map((member) => member.name + typeName(member.type)).join() : type;
    if (!this.names.has(key)) {
      const name = this.name(key, type.name);
      const isOverAligned = type.members.every((member) => alignOf(member.type) < type.align);
      const members = type.members.map((member, index) => {
        const next = type.members[index + 1];
        const end = next?.offset ?? type.size;
        const naturalEnd = roundUp(member.offset + sizeOf(member.type), next ? alignOf(next.type) : type.align);
        const align = isOverAligned && !index ? `@align(${type.align}) ` : '';
        const size = end > naturalEnd && !type.predeclared ? `@size(${end - member.offset}) ` : '';
        return `  ${align}${size}${this.member(type, index)}: ${this.type(member.type)},\n`;
      });
      this.lines.push(`struct ${name} {\n${members.join('')}}`);
    }
    return this.name(key);
  }
}
