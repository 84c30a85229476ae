// Addresses and accesses in memory that holds halves. In the flat form a half is an f32, and memory has only words.
//
// A buffer keeps its layout, so two halves share a word. Workgroup memory is spread out, with a word for every two bytes.
import type { Span } from '../../errors.js';
import { holdsHalves } from '../../halves/units.js';
import { offsetOfPart, strideOf } from '../../layout.js';
import { leavesOf } from '../../leaves.js';
import type { Global } from '../../nodes.js';
import { partCount } from '../../types.js';
import { isApply, times, type Expr, type Memory } from '../expr.js';
import type { Graph } from '../graph.js';
import { flatKind, Places, type Place } from '../places.js';
import type { Location } from '../statements.js';

/** How many values the bits of a half have. */
const HALF = 2 ** 16;

export interface HalfPlace extends Place {
  /** How many halves lie between `offset` and the place. Alignment makes it zero for anything of 32 bits. */
  readonly halves?: Expr;
}

/** Rounds to the nearest half. Whatever applies `fromHalfBits` clears the high bits first, so its argument will do. */
export function bitsOfHalf(graph: Graph, half: Expr): Expr {
  return isApply(half, 'fromHalfBits') ? half.args[0] : graph.apply('toHalfBits', half);
}

export function packHalves(graph: Graph, low: Expr, high: Expr): Expr {
  return graph.apply('|', bitsOfHalf(graph, low), graph.with('*', bitsOfHalf(graph, high), HALF));
}

/** The half in the low bits of a word. */
export function lowHalf(graph: Graph, word: Expr): Expr {
  return graph.apply('fromHalfBits', graph.with('%', word, HALF));
}

/** How many bytes of its type go to one word of memory, if it has halves. */
function bytesPerWord(root: Place['root']): number | undefined {
  const { global, space } = root as Partial<Memory>;
  return global && holdsHalves(global.type) ? (space === 'workgroup' ? 2 : 4) : undefined;
}

export abstract class HalfPlaces extends Places {
  /** The buffers in which a half is stored without the rest of its word. */
  readonly withLoneHalves = new Set<Global>();

  /** `shift` is 0 or 16, for the half's side of its word. */
  protected abstract storeLoneHalf(word: Location, shift: Expr, half: Expr, span: Span): void;

  override part(place: HalfPlace, index: Expr): HalfPlace {
    const { graph } = this.emitter;
    const { root, type, offset, halves = graph.u32(0) } = place;
    // Only the offset of this is wrong where there are halves.
    const part = super.part(place, index);
    const unit = bytesPerWord(root);
    if (!unit) return part;
    // The components of a vector stay in adjacent words, even where memory is spread out.
    const [count, bytes] =
      type.form === 'struct' && index.op === 'constant'
        ? [graph.u32(1), offsetOfPart(type, index.value)]
        : [graph.apply('asU32', index), unit === 2 && type.form === 'vector' ? 2 : strideOf(type)];
    const advance = (start: Expr, step: number): Expr => graph.apply('+', start, graph.with('*', count, step));
    return bytes % unit
      ? { ...part, offset, halves: advance(halves, bytes / 2) }
      : { ...part, offset: advance(offset, bytes / unit), halves };
  }

  /** A binding may end halfway through a word, so its second extent counts halves. */
  override length(place: HalfPlace): Expr {
    const { graph } = this.emitter;
    if (partCount(place.type)) return super.length(place);
    const rest = graph.apply('-', (place.root as Memory).extent[1], this.indexOfHalf(place, 0));
    return graph.with('/', rest, strideOf(place.type) / 2);
  }

  override load(place: HalfPlace): Expr[] {
    const unit = bytesPerWord(place.root);
    if (!unit) return super.load(place);
    const words = new Map<Expr, Expr>();
    return leavesOf(place.type).flatMap(({ offset, kind, size }) =>
      kind === 'f16' && unit === 4
        ? times(size, (i) => lowHalf(this.emitter.graph, this.loadBits(place, offset / 2 + i, words)))
        : this.emitter.load(
            this.locate(place, offset / unit),
            times(size, () => flatKind(kind)),
          ),
    );
  }

  override store(place: HalfPlace, given: readonly Expr[], span: Span): void {
    const unit = bytesPerWord(place.root);
    if (!unit) return super.store(place, given, span);
    const halves = new Map<number, Expr>();
    let next = 0;
    for (const { offset, kind, size } of leavesOf(place.type)) {
      const values = given.slice(next, (next += size));
      if (kind === 'f16' && unit === 4) values.forEach((value, i) => halves.set(offset / 2 + i, value));
      else this.emitter.emit({ op: 'store', ...this.locate(place, offset / unit), values, span });
    }
    this.storeHalves(place, halves, span);
  }

  /** `halves` are by how many halves into the place each goes. Two that fill a word are one store. */
  protected storeHalves(place: HalfPlace, halves: Map<number, Expr>, span: Span): void {
    const { emitter } = this;
    const { graph } = emitter;
    for (const [at, half] of halves) {
      const [word, shift] = this.findHalf(place, at);
      const partner = shift === graph.u32(0) && halves.get(at + 1);
      if (partner) {
        halves.delete(at + 1);
        emitter.emit({ op: 'store', ...word, values: [packHalves(graph, half, partner)], span });
      } else {
        this.withLoneHalves.add(word.memory.global!);
        this.storeLoneHalf(word, shift, half, span);
      }
    }
  }

  /** Gives a word with the half in its low bits. `words` are those that have been loaded, by their addresses. */
  protected loadBits(place: HalfPlace, at: number, words: Map<Expr, Expr>): Expr {
    const { emitter } = this;
    const [word, shift] = this.findHalf(place, at);
    const [address] = word.address;
    if (!words.has(address)) words.set(address, emitter.load(word, ['u32'])[0]);
    return emitter.graph.apply('>>', words.get(address)!, shift);
  }

  /** Counts from the start of the binding to the half that is `at` halves into a place. */
  protected indexOfHalf({ offset, halves }: HalfPlace, at: number): Expr {
    const { graph } = this.emitter;
    return graph.with('+', graph.apply('+', graph.with('*', offset, 2), halves ?? graph.u32(0)), at);
  }

  private findHalf(place: HalfPlace, at: number): [word: Location, shift: Expr] {
    const { graph } = this.emitter;
    const halves = graph.with('+', place.halves ?? graph.u32(0), at);
    const offset = graph.apply('+', place.offset, graph.with('/', halves, 2));
    return [this.locate({ ...place, offset }), graph.with('*', graph.with('%', halves, 2), 16)];
  }
}
