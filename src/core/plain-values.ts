// Between plain JavaScript values and WGSL's memory layout.
import { toHalfBits } from '../ir/half.js';
import { loadScalar, offsetOfPart, strideOf } from '../ir/layout.js';
import {
  partCount,
  partType,
  scalarCount,
  type MatrixType,
  type Type,
  type VectorType,
  type ValueKind,
} from '../ir/types.js';
import type { PlainValue } from './api/kernel.js';
import { checkInteger, expected, isList, isObject } from './arguments.js';
import { bytesOf } from './arrays.js';

/** Stores a value at a byte offset. `path` names it in errors, and is worked out only then. */
export type Packer = (view: DataView, offset: number, value: unknown, path: () => string) => void;

/** The least magnitude that rounds to an infinite f16. */
const HALF_OVERFLOW = 65520;

/** Where each number of a vector or a matrix goes. */
function offsetsOf(type: Type, start = 0): number[] {
  if (type.form === 'scalar') return [start];
  return Array.from({ length: partCount(type) }, (_, index) =>
    offsetsOf(partType(type), start + offsetOfPart(type, index)),
  ).flat();
}

/** A float holds NaN and the infinities, but a finite number must stay finite. */
function fits(kind: ValueKind, value: number): boolean {
  if (kind[0] !== 'f') return value === (kind === 'u32' ? value >>> 0 : value | 0);
  return !isFinite(value) || (kind === 'f32' ? isFinite(Math.fround(value)) : Math.abs(value) < HALF_OVERFLOW);
}

/** Stores a number, unless the kind cannot hold it. */
function store(view: DataView, offset: number, kind: ValueKind, value: unknown): boolean {
  if (typeof value !== 'number' || !fits(kind, value)) return false;
  if (kind === 'f32') view.setFloat32(offset, value, true);
  else if (kind === 'f16') view.setUint16(offset, toHalfBits(value), true);
  else view.setInt32(offset, value, true);
  return true;
}

function refuseScalar(path: string, kind: ValueKind, value: unknown): never {
  const least = kind === 'u32' ? 0 : -(2 ** 31);
  if (kind[0] !== 'f') checkInteger(path, value, least, least + 2 ** 32 - 1);
  expected(path, typeof value === 'number' ? `in the range of ${kind}` : 'a number', value);
}

/** How many numbers make an element, if `value` gives an array of vectors or matrices as one flat list. */
export function flatRun(element: Type, value: ArrayLike<unknown>): number | undefined {
  const isFlat = (element.form === 'vector' || element.form === 'matrix') && typeof value[0] === 'number';
  return isFlat ? scalarCount(element) : undefined;
}

/** Does the work that depends only on the type once, since uniforms are packed at every dispatch. */
export function createPacker(type: Type): Packer {
  if (type.form === 'scalar' || type.form === 'atomic') {
    return (view, offset, value, path) =>
      store(view, offset, type.kind, value) || refuseScalar(path(), type.kind, value);
  }
  if (type.form === 'struct') {
    const members = type.members.map((member) => ({ ...member, pack: createPacker(member.type) }));
    return (view, start, value, path) => {
      if (!isObject(value) || isList(value))
        expected(path(), `an object { ${members.map(({ name }) => name)} }`, value);
      for (const { name, offset, pack } of members) pack(view, start + offset, value[name], () => `${path()}.${name}`);
    };
  }
  if (type.form === 'array') {
    const { element, count } = type;
    const [pack, stride] = [createPacker(element), strideOf(type)];
    return (view, start, value, path) => {
      const run = isList(value) && flatRun(element, value);
      const length = isList(value) ? value.length / (run || 1) : NaN;
      if (length !== (count ?? Math.floor(length))) expected(path(), `an array of ${count ?? 'whole'} elements`, value);
      // A detached array looks empty, and this refuses it.
      if (!length && !Array.isArray(value)) bytesOf(value);
      const list = value as unknown[];
      for (let index = 0; index < length; index++) {
        const item = run ? list.slice(index * run, (index + 1) * run) : list[index];
        pack(view, start + index * stride, item, () => `${path()}[${index}]`);
      }
    };
  }
  const { kind } = type as VectorType | MatrixType;
  const offsets = offsetsOf(type);
  return (view, start, value, path) => {
    if (!isList(value) || value.length !== offsets.length) {
      expected(path(), `a flat array of ${offsets.length} numbers`, value);
    }
    for (let index = 0; index < offsets.length; index++) {
      if (!store(view, start + offsets[index], kind, value[index]))
        refuseScalar(`${path()}[${index}]`, kind, value[index]);
    }
  };
}

/** A runtime-sized array takes as many elements as `view` holds. */
export function unpack(type: Type, view: DataView, start: number): PlainValue {
  if (type.form === 'scalar' || type.form === 'atomic') return loadScalar(view, start, type.kind);
  if (type.form === 'struct') {
    return Object.fromEntries(type.members.map(({ name, type, offset }) => [name, unpack(type, view, start + offset)]));
  }
  const length = partCount(type) || Math.floor((view.byteLength - start) / strideOf(type));
  const parts = Array.from({ length }, (_, index) => unpack(partType(type), view, start + offsetOfPart(type, index)));
  return type.form === 'matrix' ? parts.flat() : parts;
}
