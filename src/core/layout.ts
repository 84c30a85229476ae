import { offsetOfPart, runtimeArrayOf, sizeOf, strideOf } from '../ir/layout.js';
import { partCount, partType, typeName, type Type } from '../ir/types.js';
import type { BindingLayout } from './api/kernel.js';
import { checkInteger, expected, isList, isObject } from './arguments.js';
import { bytesOf } from './arrays.js';
import { createPacker, flatRun, unpack } from './plain-values.js';

/** Which part of `type` a step such as `.color`, `.x` or `[3]` names, or -1. */
function indexOfStep(type: Type, step: string): number {
  if (type.form === 'struct') return type.members.findIndex(({ name }) => `.${name}` === step);
  const component = type.form === 'vector' ? ['.x', '.y', '.z', '.w', '.r', '.g', '.b', '.a'].indexOf(step) % 4 : -1;
  const index = /^\[\d+]$/.test(step) ? Number(step.slice(1, -1)) : component;
  return index < partCount(type) || (type.form === 'array' && !type.count) ? index : -1;
}

function follow(root: Type, steps: readonly string[]): number | undefined {
  let [type, offset] = [root, 0];
  for (const step of steps) {
    const index = indexOfStep(type, step);
    if (index < 0) return undefined;
    offset += offsetOfPart(type, index);
    type = partType(type, index);
  }
  return offset;
}

/** How many elements `value` gives the runtime-sized array. The packer reports a value of the wrong shape. */
function elementCount(type: Type, value: unknown): number {
  if (type.form === 'struct' && isObject(value)) {
    const last = type.members[type.members.length - 1];
    return elementCount(last.type, value[last.name]);
  }
  return type.form === 'array' && isList(value) ? Math.ceil(value.length / (flatRun(type.element, value) ?? 1)) : 1;
}

export function createLayout(name: string, type: Type): BindingLayout {
  const size = sizeOf(type);
  const tail = runtimeArrayOf(type);
  const packer = createPacker(type);

  function byteLength(count = 1): number {
    checkInteger('count', count);
    if (!tail) return size;
    // A struct's own padding can make the least that may be bound longer than its first few elements.
    return Math.max(tail.offset + count * tail.stride, count && size);
  }

  return {
    stride: tail?.stride ?? (type.form === 'array' ? strideOf(type) : size),
    byteLength,
    offsetOf(path) {
      const steps =
        String(path)
          .replace(/\s/g, '')
          .replace(/^(?=[^.[])/, '.')
          .match(/.[^.[]*/g) ?? [];
      return (
        follow(type, steps) ??
        (steps[0] === `.${name}` ? follow(type, steps.slice(1)) : undefined) ??
        expected('the path', `a part of ${name}: ${typeName(type)}`, path)
      );
    },
    pack(value) {
      const view = new DataView(new ArrayBuffer(byteLength(elementCount(type, value))));
      packer(view, 0, value, () => name);
      return bytesOf(view);
    },
    unpack(data) {
      const bytes = bytesOf(data);
      checkInteger(`the byte length of ${name}`, bytes.length, byteLength(0));
      return unpack(type, new DataView(bytes.buffer, bytes.byteOffset, bytes.length), 0) as never;
    },
  };
}
