// A cheap model of gzip: a short piece of text costs less the nearer it is to its last occurrence.
import { obtain } from '../obtain.mjs';

/** A piece that more than this many units have is always near. */
const MOST_HOLDERS = 14;
/** gzip sees 2¹⁵ bytes back. The other numbers were found by trial. */
const BITS = Float32Array.from({ length: 2 ** 15 }, (_, distance) => Math.log2(distance + 200));
const bitsFor = (distance) => (distance < BITS.length ? BITS[distance] : 16);

/** Gives each unit its `grams`: the pieces of its `text` that other units have too, with all their `holders`. */
export function findRepeats(units, gramLength) {
  const known = new Map();
  for (const unit of units) {
    const own = new Map();
    for (let at = 0; at + gramLength <= unit.text.length; at++) {
      const text = unit.text.slice(at, at + gramLength);
      obtain(own, text, () => ({ unit, first: at, holders: obtain(known, text, () => []) })).last = at;
    }
    unit.grams = [...own.values()];
    for (const gram of unit.grams) gram.holders.push(gram);
  }
  for (const unit of units) {
    unit.grams = unit.grams.filter(({ holders }) => holders.length > 1 && holders.length <= MOST_HOLDERS);
  }
}

/** The indices at which `unit` could go among `others`, best first. */
export function rankPlaces(unit, others) {
  const starts = [0];
  const indices = new Map(others.map((other, i) => [other, i]));
  for (const { text } of others) starts.push(starts.at(-1) + text.length);
  const costs = new Float32Array(starts.length);
  for (const { first, last, holders } of unit.grams) {
    const weight = holders.length ** -0.3;
    const ahead = holders
      .filter((each) => each.unit !== unit)
      .sort((a, b) => indices.get(a.unit) - indices.get(b.unit));
    let [place, previous] = [0, -Infinity];
    for (const holder of [...ahead, undefined]) {
      const end = holder ? indices.get(holder.unit) : others.length;
      const next = holder ? starts[end] + holder.first : Infinity;
      // The unit splits the gap between two occurrences.
      for (const gap = bitsFor(next - previous); place <= end; place++) {
        const [before, after] = [starts[place] + first - previous, next - starts[place] + unit.text.length - last];
        costs[place] += weight * (bitsFor(before) + bitsFor(after) - gap);
      }
      previous = starts[end] + holder?.last;
    }
  }
  return [...costs.keys()].sort((a, b) => costs[a] - costs[b]);
}
