// Bitcasts between words and halves that are held in f32s.
import type { Compute, Value } from '../../../ir/nodes.js';
import { constant, U32, type Builder } from '../../../ir/passes/rewrite.js';
import { vectorType } from '../../../ir/types.js';
import { fromScalars, reinterpret, scalarsOf } from './parts.js';

const PAIR = /* @__PURE__ */ vectorType<'f32'>('f32', 2);
const WORDS = /* @__PURE__ */ vectorType<'u32'>('u32', 2);
const FLAGS = /* @__PURE__ */ vectorType<'bool'>('bool', 2);
/** The bits of 65,504, as an f32. */
const LARGEST_HALF = 0x477fe000;

/** An infinity or a NaN may spoil the whole word that `pack2x16float` gives, so its bits are put in apart. */
function packPair(code: Builder, pair: Value): Value {
  const bits = code.compute('bitcast', WORDS, pair);
  const apply = (operation: '&' | '>>', words: Value, number: number): Value =>
    code.compute(operation, WORDS, words, constant(WORDS, number, number));
  const isSpecial = code.compute('>', FLAGS, apply('&', bits, 0x7fffffff), constant(WORDS, LARGEST_HALF, LARGEST_HALF));
  const [sign, size] = [apply('&', apply('>>', bits, 16), 0x8000), apply('&', apply('>>', bits, 13), 0x7fff)];
  const special = code.compute('select', WORDS, constant(WORDS), code.compute('|', WORDS, sign, size), isSpecial);
  const finite = code.compute('pack2x16float', U32, code.compute('select', PAIR, pair, constant(PAIR), isSpecial));
  return code.compute('|', U32, finite, code.compute('dot', U32, special, constant(WORDS, 1, 0x10000)));
}

export function pack(code: Builder, { args: [halves], type }: Compute): Value {
  if (type.form === 'scalar') return reinterpret(code, packPair(code, halves), type);
  const pairs = [0, 2].map((first) => code.add('swizzle', PAIR, [halves], { components: [first, first + 1] }));
  const words = pairs.map((pair) => packPair(code, pair));
  return reinterpret(code, fromScalars(code, WORDS, words), type);
}

export function unpack(code: Builder, { args: [bits], type }: Compute): Value {
  const pairs = scalarsOf(code, bits).map((word) =>
    code.compute('unpack2x16float', PAIR, reinterpret(code, word, U32)),
  );
  return pairs.length > 1 ? code.add('construct', type, pairs) : pairs[0];
}
