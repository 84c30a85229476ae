// Changes the letters of local variables once the code is in its last order, when it is known what gzip will see.
import { findVariables } from '../naming/variables.mjs';
import { walk } from '../syntax.mjs';
import { Matches } from './matches.mjs';

const LETTERS = 'etnrsiaolcupdm';
const ROUNDS = 4;
/** How many characters on each side of a name are priced. */
const REACH = 16;
/** In bits: what a change must gain, and more for each later match that it may break. */
const LEAST_GAIN = 1;
const BROKEN_MATCH = 1.5;
const MOST_TRADERS = 6;

/** The locals of one letter, in order, each with the places of its `uses`. One that is also a key, as in `{a}`, stays. */
function findLocals(tree, symbols) {
  const keys = new Set();
  walk(tree, ({ shorthand, key }) => shorthand && keys.add(key.start));
  for (const [{ start }, symbol] of symbols) {
    symbol.uses.push(start);
    for (const group of symbol.groups) group.set(symbol.name, symbol);
  }
  const isFree = ({ kind, name, uses }) => kind === 'local' && name.length === 1 && !uses.some((at) => keys.has(at));
  return new Set([...symbols.values()].filter(isFree).sort((a, b) => a.uses[0] - b.uses[0]));
}

/** All the locals that must trade one letter for the other if `local` is to have `letter`, unless some cannot. */
function tradersWith(local, letter, locals) {
  const traders = new Set([local]);
  for (const { name, groups } of traders) {
    for (const group of groups) traders.add(group.get(name === letter ? local.name : letter) ?? local);
    if (traders.size > MOST_TRADERS) return undefined;
  }
  return [...traders].every((each) => locals.has(each)) ? [...traders] : undefined;
}

function trade(traders, letters, codes) {
  for (const { name, groups } of traders) for (const group of groups) group.delete(name);
  for (const each of traders) {
    each.name = letters.find((letter) => letter !== each.name);
    for (const group of each.groups) group.set(each.name, each);
    for (const at of each.uses) codes[at] = each.name.charCodeAt(0);
  }
}

/** Stretches that cover some places, which are in order. */
function stretchesAround(places, length) {
  const stretches = [];
  for (const at of places) {
    const [start, end] = [Math.max(at - REACH, 0), Math.min(at + REACH, length)];
    if (start <= stretches.at(-1)?.[1]) stretches.at(-1)[1] = end;
    else stretches.push([start, end]);
  }
  return stretches;
}

function tryTrading(traders, letters, codes, matches) {
  const places = traders.flatMap(({ uses }) => uses).sort((a, b) => a - b);
  const stretches = stretchesAround(places, codes.length);
  const price = () => stretches.reduce((bits, [start, end]) => bits + matches.bitsIn(start, end), 0);
  const most = places.reduce((bits, at) => bits - BROKEN_MATCH * matches.copies[at], price() - LEAST_GAIN);
  trade(traders, letters, codes);
  if (price() < most) places.forEach((at) => matches.learn(at));
  else trade(traders, letters, codes);
}

/** `weightOf` says how much the size of a module matters. */
export const polish = (weightOf) => ({
  name: 'polish',
  renderChunk(code, { moduleIds }) {
    if (!moduleIds.some(weightOf)) return null;
    const tree = this.parse(code);
    const { symbols, globals } = findVariables(tree, new Map());
    const locals = findLocals(tree, symbols);
    const letters = [...LETTERS].filter((letter) => !globals.includes(letter));
    const codes = Uint16Array.from(code.split(''), (character) => character.charCodeAt(0));
    for (let round = 0; round < ROUNDS; round++) {
      const matches = new Matches(codes);
      for (const local of locals) {
        for (const letter of letters) {
          const traders = letter !== local.name && tradersWith(local, letter, locals);
          if (traders) tryTrading(traders, [letter, local.name], codes, matches);
        }
      }
    }
    // Nothing has moved, so the source map stands.
    return { code: Array.from(codes, (each) => String.fromCharCode(each)).join(''), map: null };
  },
});
