// WGSL's memory layout. Every figure is in bytes.
import { fromHalfBits } from './half.js';
import { partCount, partType, type StructType, type Type, type ValueKind } from './types.js';

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function alignOf<Kind>(type: Type<Kind>): number {
  switch (type.form) {
    case 'vector':
      return (type.size === 2 ? 2 : 4) * alignOf(partType(type));
    case 'matrix':
    case 'array':
      return alignOf(partType(type));
    case 'struct':
      return type.align;
    default:
      return type.form === 'scalar' && type.kind === 'f16' ? 2 : 4;
  }
}

/** A runtime-sized array counts as one element, which is the least that may be bound. */
export function sizeOf<Kind>(type: Type<Kind>): number {
  if (type.form === 'struct') return type.size;
  if (type.form === 'scalar' || type.form === 'atomic') return alignOf(type);
  return (partCount(type) || 1) * strideOf(type);
}

/** The distance between the components, columns or elements of a vector, matrix or array. */
export function strideOf<Kind>(type: Type<Kind>): number {
  const part = partType(type);
  return roundUp(sizeOf(part), alignOf(part));
}

export function offsetOfPart<Kind>(type: Type<Kind>, index: number): number {
  return type.form === 'struct' ? type.members[index].offset : index * strideOf(type);
}

export interface MemberLayout<Kind> {
  readonly name: string;
  readonly type: Type<Kind>;
  readonly align?: number;
  readonly size?: number;
}

export function layOutStruct<Kind>(name: string, fields: readonly MemberLayout<Kind>[]): StructType<Kind> {
  let [end, structAlign] = [0, 1];
  const members = fields.map(({ name, type, align = alignOf(type), size = sizeOf(type) }) => {
    const offset = roundUp(end, align);
    end = offset + size;
    structAlign = Math.max(structAlign, align);
    return { name, type, offset };
  });
  return { form: 'struct', name, members, align: structAlign, size: roundUp(end, structAlign) };
}

/** Where the runtime-sized array of a buffer's type starts, and its stride, if the type has one. */
export function runtimeArrayOf(type: Type): { offset: number; stride: number } | undefined {
  const last = type.form === 'struct' ? type.members[type.members.length - 1] : { type, offset: 0 };
  if (last.type.form !== 'array' || last.type.count) return undefined;
  return { offset: last.offset, stride: strideOf(last.type) };
}

export function loadScalar(view: DataView, offset: number, kind: ValueKind): number {
  if (kind === 'f16') return fromHalfBits(view.getUint16(offset, true));
  return view[kind === 'f32' ? 'getFloat32' : kind === 'u32' ? 'getUint32' : 'getInt32'](offset, true);
}
