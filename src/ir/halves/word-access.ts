// One load or store in a buffer that holds halves, carried out on its words.
import type { Global, Value } from '../nodes.js';
import { BOOL, constant, U32, type Builder } from '../passes/rewrite.js';
import { scalarType, vectorType, VOID, type PointerType, type Type } from '../types.js';
import { extract, partsOf, reinterpret } from './parts.js';
import { isLoneHalf, keepsAlignment, targetOf, type Path, type Piece } from './paths.js';

/** What stands for a buffer that holds halves. */
export interface Words {
  /** The same bytes, as an array of u32s or of atomic ones. */
  readonly words: Global;
  /**
   * If present, a word for each half of the buffer, which takes the stores of halves in its place. Each is zero until it
   * is given `STORED` and the bits of a half.
   */
  readonly overlay?: Global;
}

const STORED = 0x10000;
const HALF = /* @__PURE__ */ scalarType<'f16'>('f16');
const PAIR = /* @__PURE__ */ vectorType<'f16'>('f16', 2);

function elementOf(array: Global): Type {
  return (targetOf(array) as { element: Type }).element;
}

export class WordAccess {
  /** What the steps add up to, by the size in bytes of what is counted. */
  private readonly sums = new Map<number, Value | undefined>();

  /** The path's indices are u32s of the new program. */
  constructor(
    private readonly code: Builder,
    private readonly buffer: Words,
    private readonly path: Path,
  ) {}

  /** Gives zeros unless `inRange`. */
  load(piece: Piece, inRange: Value | undefined): Value[] {
    const { code } = this;
    const { offset, kind, count } = piece;
    const guard = (bits: Value): Value => (inRange ? code.compute('select', U32, constant(U32), bits, inRange) : bits);
    if (kind !== 'f16') return [reinterpret(code, guard(this.read(this.wordAt(offset))), scalarType(kind))];
    const halfAt = (at: number): Value => extract(code, code.compute('bitcast', PAIR, guard(this.halfBitsAt(at))), 0);
    if (count === 1) return [halfAt(offset)];
    if (this.buffer.overlay) return [halfAt(offset), halfAt(offset + 2)];
    return partsOf(code, code.compute('bitcast', PAIR, guard(this.read(this.wordAt(offset)))));
  }

  store(piece: Piece, scalars: readonly Value[]): void {
    const { code } = this;
    const { offset, kind } = piece;
    const { overlay } = this.buffer;
    const join = (low: Value, high: Value = constant(HALF)): Value =>
      code.compute('bitcast', U32, code.add('construct', PAIR, [low, high]));
    if (kind !== 'f16') return this.write(this.wordAt(offset), reinterpret(code, scalars[0], U32));
    if (overlay) {
      return scalars.forEach((half, i) =>
        this.write(this.pointer(overlay, this.indexOf(offset + 2 * i, 2)), this.with('|', join(half), STORED)),
      );
    }
    const word = this.wordAt(offset);
    if (!isLoneHalf(piece)) return this.write(word, join(scalars[0], scalars[1]));
    // Another invocation may be storing to the other half.
    const shift = this.shiftAt(offset);
    const others = code.compute('~', U32, code.compute('<<', U32, constant(U32, 0xffff), shift));
    code.add('atomic', U32, [word, others], { operation: 'And' });
    code.add('atomic', U32, [word, code.compute('<<', U32, join(scalars[0]), shift)], { operation: 'Or' });
  }

  /** A pointer to the word that holds a byte. */
  wordAt(offset: number): Value {
    const index = keepsAlignment(this.path) ? this.indexOf(offset, 4) : this.with('/', this.indexOf(offset, 2), 2);
    return this.pointer(this.buffer.words, index);
  }

  /** The half is in the low bits, and the others may be anything. */
  private halfBitsAt(offset: number): Value {
    const { code } = this;
    const { overlay } = this.buffer;
    const bits = code.compute('>>', U32, this.read(this.wordAt(offset)), this.shiftAt(offset));
    if (!overlay) return bits;
    const stored = this.read(this.pointer(overlay, this.indexOf(offset, 2)));
    return code.compute('select', U32, bits, stored, code.compute('!=', BOOL, stored, constant(U32)));
  }

  private shiftAt(offset: number): Value {
    if (keepsAlignment(this.path)) return constant(U32, 8 * (offset % 4));
    return this.with('*', this.with('%', this.indexOf(offset, 2), 2), 16);
  }

  private indexOf(offset: number, unit: number): Value {
    if (!this.sums.has(unit)) {
      const terms = this.path.steps.map(({ index, stride }) =>
        stride === unit ? index : this.with('*', index, stride / unit),
      );
      this.sums.set(unit, terms.length ? terms.reduce((a, b) => this.code.compute('+', U32, a, b)) : undefined);
    }
    const [sum, fixed] = [this.sums.get(unit), Math.floor(offset / unit)];
    return !sum ? constant(U32, fixed) : fixed ? this.with('+', sum, fixed) : sum;
  }

  private pointer(array: Global, index: Value): Value {
    return this.code.add('access', { ...(array.type as PointerType), target: elementOf(array) }, [array, index]);
  }

  private read(pointer: Value): Value {
    if (targetOf(pointer).form === 'atomic') return this.code.add('atomic', U32, [pointer], { operation: 'Load' });
    return this.code.add('load', U32, [pointer]);
  }

  private write(pointer: Value, word: Value): void {
    if (targetOf(pointer).form === 'atomic') this.code.add('atomic', VOID, [pointer, word], { operation: 'Store' });
    else this.code.add('store', VOID, [pointer, word]);
  }

  private with(operation: '+' | '*' | '/' | '%' | '|', value: Value, number: number): Value {
    return this.code.compute(operation, U32, value, constant(U32, number));
  }
}
