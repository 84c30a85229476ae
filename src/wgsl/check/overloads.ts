// Matches arguments against the overloads in the table of built-ins, whose notation is described there.
import { BUILTINS, type BuiltinName } from '../../ir/signatures.js';
import { partCount, scalarType, vectorType } from '../../ir/types.js';
import type { Context } from './context.js';
import { commonKind, concreteKind, FLOAT, INT, kindConverts, kindOf, type Kind, type WgslType } from './types.js';

export interface Signature {
  /** The kind that each argument is converted to. */
  readonly kinds: readonly Kind[];
  readonly result: WgslType;
}

const KINDS: Readonly<Record<string, Kind>> = { f: 'f32', i: 'i32', u: 'u32', b: 'bool' };
/** Finds the names in `BIT_BUILTINS`. */
const ON_BITS = /Bit|Zeros|[pP]ack|F16/;

interface Overload {
  readonly letters: string;
  readonly parameters: readonly string[];
  readonly result: string;
}

const parsed = /* @__PURE__ */ new Map<string, Overload[]>();

/** Gives `undefined` unless an operator or a pure built-in has this name. */
export function overloadsOf(context: Context, name: string): Overload[] | undefined {
  if (!parsed.has(name)) {
    const table: Readonly<Record<string, unknown>> = ON_BITS.test(name) ? context.part('bits').signatures : BUILTINS;
    const signature = table[name];
    if (typeof signature !== 'string') return undefined;
    const overloads = signature.split(';').map((text) => {
      const [letters, parameters, result] = text.split(' ');
      return { letters, parameters: parameters.split(','), result };
    });
    parsed.set(name, overloads);
  }
  return parsed.get(name);
}

function hasShape(type: WgslType, shape: string): boolean {
  if (type.form === 'scalar') return shape === 'S' || shape === 'T';
  return type.form === 'vector' && (shape === 'V' || shape === 'T' || Number(shape) === type.size);
}

/** The best of the kinds that `letters` allows for arguments whose common kind is `common`. */
export function chooseKind(common: Kind | undefined, letters: string, isConcrete: boolean): Kind | undefined {
  let kind = common;
  if (kind === INT && !letters.includes('i')) kind = letters.includes('f') ? FLOAT : 'u32';
  if (!kind || !letters.includes(concreteKind(kind)[0])) return undefined;
  return isConcrete ? concreteKind(kind) : kind;
}

function match(
  name: BuiltinName,
  overload: Overload,
  types: readonly WgslType[],
  isConcrete: boolean,
): Signature | undefined {
  const { letters, parameters, result } = overload;
  if (parameters.length !== types.length) return undefined;
  let shaped: WgslType | undefined;
  const free: Kind[] = [];
  for (let i = 0; i < types.length; i++) {
    const [type, [shape, letter]] = [types[i], parameters[i]];
    if (!hasShape(type, shape)) return undefined;
    if (shape !== 'S') {
      shaped ??= type;
      if (partCount(shaped) !== partCount(type)) return undefined;
    }
    if (!letter) free.push(kindOf(type)!);
    else if (!kindConverts(kindOf(type)!, KINDS[letter])) return undefined;
  }
  const kind = chooseKind(commonKind(free), letters, isConcrete);
  if (!kind || (kind === 'f16' && ON_BITS.test(name))) return undefined;
  const kindFor = (letter?: string): Kind => (letter ? KINDS[letter] : kind);
  const kinds = parameters.map(([, letter]) => kindFor(letter));
  const [shape, letter] = result;
  const size = shape === 'S' ? 0 : Number(shape) || partCount(shaped!);
  return { kinds, result: size ? vectorType(kindFor(letter), size) : scalarType(kindFor(letter)) };
}

/** `isConst` says whether every argument is a const-expression, without which no result is abstract. */
export function resolveOverload(
  context: Context,
  name: BuiltinName,
  types: readonly WgslType[],
  isConst: boolean,
): Signature | undefined {
  const isConcrete = !isConst || ON_BITS.test(name);
  if (types.some(({ form }) => form === 'matrix'))
    return context.part('matrices').matrixOverload(name, types, isConcrete);
  for (const overload of overloadsOf(context, name)!) {
    const signature = match(name, overload, types, isConcrete);
    if (signature) return signature;
  }
  return undefined;
}
