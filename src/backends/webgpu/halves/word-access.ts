// One access to a buffer that holds halves, carried out on its words.
import type { Global, Value } from '../../../ir/nodes.js';
import { constant, U32, type Builder } from '../../../ir/passes/rewrite.js';
import { partType, scalarType, vectorType, VOID, type PointerType } from '../../../ir/types.js';
import { partsOf, reinterpret } from './parts.js';
import { isLoneHalf, keepsAlignment, targetOf, type Path, type Piece } from './paths.js';

const PAIR = /* @__PURE__ */ vectorType<'f16'>('f16', 2);

export interface WordAccess {
  /** A pointer to the word that holds a byte. */
  wordAt(offset: number): Value;
  load(piece: Piece): Value[];
  store(piece: Piece, scalars: readonly Value[]): void;
}

/** The path's indices are values of the new program. */
export function accessWords(code: Builder, words: Global, path: Path): WordAccess {
  const apply = (operation: '+' | '*' | '/' | '%', value: Value, number: number): Value =>
    number === (operation === '+' ? 0 : 1) ? value : code.compute(operation, U32, value, constant(U32, number));
  const target = partType(targetOf(words));
  const isAtomic = target.form === 'atomic';
  /** The size in bytes of what the steps are counted in. */
  const unit = keepsAlignment(path) ? 4 : 2;
  const terms = path.steps.map(({ index, stride }) => apply('*', code.unsigned(index), stride / unit));
  const start = terms.length ? terms.reduce((a, b) => code.compute('+', U32, a, b)) : constant(U32);
  const indexOf = (offset: number): Value => apply('+', start, Math.floor(offset / unit));
  const wordAt = (offset: number): Value =>
    code.add('access', { ...(words.type as PointerType), target }, [words, apply('/', indexOf(offset), 4 / unit)]);
  const shiftAt = (offset: number): Value =>
    unit === 4 ? constant(U32, 8 * (offset % 4)) : apply('*', apply('%', indexOf(offset), 2), 16);

  return {
    wordAt,
    load({ offset, kind, count }) {
      const word = isAtomic
        ? code.add('atomic', U32, [wordAt(offset)], { operation: 'Load' })
        : code.add('load', U32, [wordAt(offset)]);
      if (kind !== 'f16') return [reinterpret(code, word, scalarType(kind))];
      const bits = count === 1 ? code.compute('>>', U32, word, shiftAt(offset)) : word;
      return partsOf(code, code.compute('bitcast', PAIR, bits)).slice(0, count);
    },
    store(piece, [low, high = constant(low.type)]) {
      const word = wordAt(piece.offset);
      const bits = reinterpret(code, piece.kind === 'f16' ? code.add('construct', PAIR, [low, high]) : low, U32);
      if (!isAtomic) return void code.add('store', VOID, [word, bits]);
      if (!isLoneHalf(piece)) return void code.add('atomic', VOID, [word, bits], { operation: 'Store' });
      // Another invocation may be storing to the other half.
      const shift = shiftAt(piece.offset);
      const others = code.compute('~', U32, code.compute('<<', U32, constant(U32, 0xffff), shift));
      code.add('atomic', U32, [word, others], { operation: 'And' });
      code.add('atomic', U32, [word, code.compute('<<', U32, bits, shift)], { operation: 'Or' });
    },
  };
}
