// Keeps count of which names stand in which surroundings, as a cheap model of what gzip will find repeated.
import { obtain } from '../obtain.mjs';

/** The surroundings that are compared: so many characters before a name, and so many after. */
const CONTEXTS = '0,0 3,0 0,3 2,1 1,2 5,0 0,5 4,1 1,4 3,2 2,3 8,0 0,8 4,4 6,2 2,6 14,0 0,14 7,7'
  .split(' ')
  .map((pair) => pair.split(',').map(Number));

/** All three were found by trial. */
const worthOfRepeats = (times) => Math.log2(1 + 100 * times);
const WORTH_OF_SHORTHAND = 60;
const COST_OF_LETTER = 20;

/** Gives each use in a chunk its `tallies`, empty: for each of its surroundings, how often each name stands there. */
export function findContexts({ code, places }) {
  let text = '';
  let copied = 0;
  const spans = [];
  for (const { start, end, uses, joint } of places) {
    text += code.slice(copied, start);
    for (const [i, use] of uses.entries()) {
      text += i > 0 ? joint : '';
      spans.push([use, text.length, (text += use.symbol?.short ?? use.name).length]);
    }
    copied = end;
  }
  text += code.slice(copied);
  const tables = CONTEXTS.map(() => new Map());
  for (const [use, start, end] of spans) {
    use.tallies = CONTEXTS.map(([before, after], i) => {
      const context = text.slice(start - before, start) + text.slice(end, end + after);
      return obtain(tables[i], context, () => new Map());
    });
  }
}

/** Adds the uses of a symbol to the tallies, or with a `change` of -1 takes them out. */
export function count({ uses, short }, change) {
  for (const { tallies = [] } of uses) {
    for (const tally of tallies) {
      const total = (tally.get(short) ?? 0) + change;
      if (total > 0) tally.set(short, total);
      else tally.delete(short);
    }
  }
}

/** Gives a map from names, `candidates` among them, to what they are worth to a symbol that is not in the tallies. */
export function worthsTo(symbol, candidates) {
  const worths = new Map(candidates.map((name) => [name, 0]));
  const add = (name, worth) => worths.set(name, (worths.get(name) ?? 0) + worth);
  const shares = new Map();
  for (const { tallies = [], weight, partner } of symbol.uses) {
    for (const tally of tallies) if (tally.size > 0) shares.set(tally, (shares.get(tally) ?? 0) + weight);
    const other = partner && partner.symbol !== symbol && (partner.symbol?.short ?? partner.name);
    if (other?.length <= 2) add(other, weight * WORTH_OF_SHORTHAND);
  }
  for (const [tally, share] of shares) for (const [name, times] of tally) add(name, share * worthOfRepeats(times));
  for (const name of worths.keys()) add(name, -COST_OF_LETTER * symbol.weight * name.length);
  return worths;
}
