// Matches arguments against the overloads in the table of built-ins, whose notation is described there.
import { partCount, scalarType, vectorType } from '../../ir/types.js';
import { commonKind, concreteKind, FLOAT, INT, kindConverts, kindOf, type Kind, type WgslType } from './types.js';

export interface Signature {
  /** The kind that each argument is converted to. */
  readonly kinds: readonly Kind[];
  readonly result: WgslType;
}

const KINDS: Readonly<Record<string, Kind>> = { f: 'f32', i: 'i32', u: 'u32', b: 'bool' };

interface Overload {
  readonly letters: string;
  readonly parameters: readonly string[];
  readonly result: string;
}

const parsed = /* @__PURE__ */ new Map<string, Overload[]>();

function parse(notation: string): Overload[] {
  return notation.split(';').map((text) => {
    const [letters, parameters, result] = text.split(' ');
    return { letters, parameters: parameters.split(','), result };
  });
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

function match(overload: Overload, types: readonly WgslType[], isConcrete: boolean): Signature | undefined {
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
  if (!kind) return undefined;
  const kindFor = (letter?: string): Kind => (letter ? KINDS[letter] : kind);
  const kinds = parameters.map(([, letter]) => kindFor(letter));
  const [shape, letter] = result;
  const size = shape === 'S' ? 0 : Number(shape) || partCount(shaped!);
  return { kinds, result: size ? vectorType(kindFor(letter), size) : scalarType(kindFor(letter)) };
}

/** The first of the overloads in `notation` that takes these types. Unless `isConcrete`, its result may be abstract. */
export function matchOverloads(
  notation: string,
  types: readonly WgslType[],
  isConcrete: boolean,
): Signature | undefined {
  if (!parsed.has(notation)) parsed.set(notation, parse(notation));
  for (const overload of parsed.get(notation)!) {
    const signature = match(overload, types, isConcrete);
    if (signature) return signature;
  }
  return undefined;
}
