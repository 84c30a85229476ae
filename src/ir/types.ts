import type { StorageFormat } from './texture-formats.js';

export type ScalarKind = 'bool' | 'i32' | 'u32' | 'f32';
/** Only the reference, and a WebGPU device that has halves, are given `f16`. For the rest, halves/ lowers it. */
export type ValueKind = ScalarKind | 'f16';
export type AddressSpace = 'function' | 'private' | 'workgroup' | 'uniform' | 'storage';
export type Access = 'read' | 'write' | 'read_write';
export type TextureDimension = '1d' | '2d' | '2d_array' | '3d';

// `Kind` lets the front end add its abstract numbers. The IR itself holds concrete kinds only.

export interface ScalarType<Kind = ValueKind> {
  readonly form: 'scalar';
  readonly kind: Kind;
}

export interface VectorType<Kind = ValueKind> {
  readonly form: 'vector';
  readonly kind: Kind;
  readonly size: number;
}

export interface MatrixType<Kind = ValueKind> {
  readonly form: 'matrix';
  readonly kind: Kind;
  readonly columns: number;
  readonly rows: number;
}

export interface AtomicType {
  readonly form: 'atomic';
  readonly kind: 'i32' | 'u32';
}

export interface ArrayType<Kind = ValueKind> {
  readonly form: 'array';
  readonly element: Type<Kind>;
  /** Absent where the bound buffer sets the length. */
  readonly count?: number;
}

export interface StructMember<Kind = ValueKind> {
  readonly name: string;
  readonly type: Type<Kind>;
  /** In bytes, with `@align` and `@size` applied. */
  readonly offset: number;
}

/** Two struct types are the same only if they are one object. */
export interface StructType<Kind = ValueKind> {
  readonly form: 'struct';
  readonly name: string;
  readonly members: readonly StructMember<Kind>[];
  readonly align: number;
  /** In bytes. A runtime-sized array counts as one element. */
  readonly size: number;
  /** Set on the results of `modf`, `frexp` and `atomicCompareExchangeWeak`, which WGSL source cannot name. */
  readonly predeclared?: boolean;
}

export interface PointerType<Kind = ValueKind> {
  readonly form: 'pointer';
  readonly space: AddressSpace;
  readonly access: Access;
  readonly target: Type<Kind>;
}

export interface TextureType {
  readonly form: 'texture';
  readonly dimension: TextureDimension;
  /** The kind of each channel, as the kernel sees it. */
  readonly kind: 'i32' | 'u32' | 'f32';
  readonly storage?: { readonly format: StorageFormat; readonly access: Access };
}

export interface SamplerType {
  readonly form: 'sampler';
}

export interface VoidType {
  readonly form: 'void';
}

export type Type<Kind = ValueKind> =
  | ScalarType<Kind>
  | VectorType<Kind>
  | MatrixType<Kind>
  | AtomicType
  | ArrayType<Kind>
  | StructType<Kind>
  | PointerType<Kind>
  | TextureType
  | SamplerType
  | VoidType;

export const VOID: VoidType = { form: 'void' };

export function scalarType<Kind>(kind: Kind): ScalarType<Kind> {
  return { form: 'scalar', kind };
}

export function vectorType<Kind>(kind: Kind, size: number): VectorType<Kind> {
  return { form: 'vector', kind, size };
}

/** How many components, columns, elements or members a type has: 0 for a scalar or a runtime-sized array. */
export function partCount<Kind>(type: Type<Kind>): number {
  switch (type.form) {
    case 'vector':
      return type.size;
    case 'matrix':
      return type.columns;
    case 'array':
      return type.count ?? 0;
    case 'struct':
      return type.members.length;
    default:
      return 0;
  }
}

/** The type of a composite's component, column, element or member. */
export function partType<Kind>(type: Type<Kind>, index = 0): Type<Kind> {
  switch (type.form) {
    case 'vector':
      return scalarType(type.kind);
    case 'matrix':
      return vectorType(type.kind, type.rows);
    case 'array':
      return type.element;
    case 'struct':
      return type.members[index].type;
    default:
      throw new TypeError(`a ${type.form} has no parts`);
  }
}

/** How many scalars a value has when written out flat, with no padding. */
export function scalarCount<Kind>(type: Type<Kind>): number {
  if (type.form === 'scalar' || type.form === 'atomic') return 1;
  if (type.form === 'struct') return scalarsBefore(type, type.members.length);
  return partCount(type) && partCount(type) * scalarCount(partType(type));
}

/** Where a part starts among the flat scalars of its composite. */
export function scalarsBefore<Kind>(type: Type<Kind>, index: number): number {
  if (type.form !== 'struct') return index * scalarCount(partType(type));
  return type.members.slice(0, index).reduce((count, member) => count + scalarCount(member.type), 0);
}

/** The type as WGSL spells it. */
export function typeName<Kind extends string>(type: Type<Kind>): string {
  switch (type.form) {
    case 'scalar':
      return type.kind;
    case 'vector':
      return `vec${type.size}<${type.kind}>`;
    case 'matrix':
      return `mat${type.columns}x${type.rows}<${type.kind}>`;
    case 'atomic':
      return `atomic<${type.kind}>`;
    case 'array':
      return `array<${typeName(type.element)}${type.count ? `, ${type.count}` : ''}>`;
    case 'struct':
      return type.name;
    case 'pointer':
      return `ptr<${type.space}, ${typeName(type.target)}${type.space === 'storage' ? `, ${type.access}` : ''}>`;
    case 'texture':
      return type.storage
        ? `texture_storage_${type.dimension}<${type.storage.format}, ${type.storage.access}>`
        : `texture_${type.dimension}<${type.kind}>`;
    case 'sampler':
      return 'sampler';
    case 'void':
      return 'void';
  }
}
