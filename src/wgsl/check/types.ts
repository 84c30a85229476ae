// The IR's types, widened with abstract numbers, and the questions that the checker asks of them.
import {
  partCount,
  scalarType,
  typeName,
  type ArrayType,
  type StructType,
  type Type,
  type ValueKind,
} from '../../ir/types.js';

export const INT = 'abstract-int';
export const FLOAT = 'abstract-float';
export type Kind = ValueKind | typeof INT | typeof FLOAT;
export type WgslType = Type<Kind>;

export interface WgslArray extends ArrayType<Kind> {
  /** Where an override sets the count: what another array must share to be of the same type. */
  readonly countedBy?: object;
}

/** What `modf` or `frexp` gives. No other struct can be abstract. */
export interface ResultStruct extends StructType<Kind> {
  /** Where it is abstract: the structs that it converts to. */
  readonly concrete?: Partial<Record<Kind, ResultStruct>>;
}

export const BOOL = /* @__PURE__ */ scalarType<'bool'>('bool');
export const I32 = /* @__PURE__ */ scalarType<'i32'>('i32');
export const U32 = /* @__PURE__ */ scalarType<'u32'>('u32');
export const F32 = /* @__PURE__ */ scalarType<'f32'>('f32');

export function quote(type: WgslType): string {
  return `'${typeName(type)}'`;
}

export function isAbstract(kind: Kind | undefined): boolean {
  return kind === INT || kind === FLOAT;
}

export function isFloat(kind: Kind | undefined): boolean {
  return kind === 'f32' || kind === 'f16' || kind === FLOAT;
}

export function isInteger(kind: Kind | undefined): boolean {
  return kind === 'i32' || kind === 'u32' || kind === INT;
}

export function isIntegerScalar(type: WgslType): boolean {
  return type.form === 'scalar' && isInteger(type.kind);
}

export function concreteKind(kind: Kind): ValueKind {
  return kind === INT ? 'i32' : kind === FLOAT ? 'f32' : kind;
}

/** Whether WGSL converts one kind to the other without being asked. */
export function kindConverts(from: Kind, to: Kind): boolean {
  return from === to || (from === INT && to !== 'bool') || (from === FLOAT && isFloat(to));
}

/** The kind that all of `kinds` convert to, if there is one. */
export function commonKind(kinds: readonly Kind[]): Kind | undefined {
  const widest = kinds.reduce((a, b) => (kindConverts(a, b) ? b : a));
  return kinds.every((kind) => kindConverts(kind, widest)) ? widest : undefined;
}

/** The kind that decides whether a type is abstract. */
export function kindOf(type: WgslType): Kind | undefined {
  if (type.form === 'array') return kindOf(type.element);
  if (type.form === 'struct' && type.predeclared) return kindOf(type.members[0].type);
  return type.form === 'scalar' || type.form === 'vector' || type.form === 'matrix' ? type.kind : undefined;
}

export function withKind(type: WgslType, kind: Kind): WgslType {
  if (type.form === 'array') return { ...type, element: withKind(type.element, kind) };
  return (type as ResultStruct).concrete?.[kind] ?? ({ ...type, kind } as WgslType);
}

export function sameType(a: WgslType, b: WgslType): boolean {
  if (a === b) return true;
  if (a.form === 'scalar' && b.form === 'scalar') return a.kind === b.kind;
  if (a.form === 'vector' && b.form === 'vector') return a.kind === b.kind && a.size === b.size;
  if (a.form === 'array' && b.form === 'array') {
    return (
      a.count === b.count && (a as WgslArray).countedBy === (b as WgslArray).countedBy && sameType(a.element, b.element)
    );
  }
  if (a.form === 'pointer' && b.form === 'pointer') {
    return a.space === b.space && a.access === b.access && sameType(a.target, b.target);
  }
  return a.form === b.form && a.form !== 'struct' && typeName(a) === typeName(b);
}

export function converts(from: WgslType, to: WgslType): boolean {
  if (sameType(from, to)) return true;
  const [source, target] = [kindOf(from), kindOf(to)];
  return !!target && isAbstract(source) && kindConverts(source!, target) && sameType(withKind(from, target), to);
}

// What a type is or holds at any depth, as bits.
export const HAS_BOOL = 1;
export const HAS_ATOMIC = 2;
export const RUNTIME_SIZED = 4;
export const OVERRIDE_SIZED = 8;
/** A pointer, a texture, a sampler or nothing: what memory cannot hold. */
export const NOT_PLAIN = 16;

export interface Facts {
  readonly traits: number;
  readonly depth: number;
  readonly scalars: number;
  /** For a struct: each member's place among the members, and among the flat scalars. */
  readonly members?: ReadonlyMap<string, { readonly index: number; readonly start: number }>;
}

/** Without this, structs that each hold the next one twice would take exponential time. */
const structFacts = /* @__PURE__ */ new WeakMap<WgslType, Facts>();

export function factsOf(type: WgslType): Facts {
  if (type.form === 'array') {
    const { traits, depth, scalars } = factsOf(type.element);
    const own = (type as WgslArray).countedBy ? OVERRIDE_SIZED : type.count ? 0 : RUNTIME_SIZED;
    return { traits: traits | own, depth: depth + 1, scalars: scalars * partCount(type) };
  }
  if (type.form === 'struct') {
    let facts = structFacts.get(type);
    if (!facts) {
      let [traits, depth, scalars] = [0, 0, 0];
      const members = new Map<string, { index: number; start: number }>();
      type.members.forEach((member, index) => {
        const inner = factsOf(member.type);
        members.set(member.name, { index, start: scalars });
        traits |= inner.traits;
        depth = Math.max(depth, inner.depth + 1);
        scalars += inner.scalars;
      });
      structFacts.set(type, (facts = { traits, depth, scalars, members }));
    }
    return facts;
  }
  const kind = kindOf(type);
  const traits = type.form === 'atomic' ? HAS_ATOMIC : !kind ? NOT_PLAIN : kind === 'bool' ? HAS_BOOL : 0;
  return { traits, depth: 0, scalars: type.form === 'matrix' ? type.columns * type.rows : partCount(type) || 1 };
}

export function has(type: WgslType, traits: number): boolean {
  return (factsOf(type).traits & traits) !== 0;
}

/** Whether values of the type can be made, copied and stored. */
export function isConstructible(type: WgslType): boolean {
  return !has(type, ~HAS_BOOL);
}

export function isHandle({ form }: WgslType): boolean {
  return form === 'texture' || form === 'sampler';
}
