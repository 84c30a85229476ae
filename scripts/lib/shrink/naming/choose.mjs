// Chooses the short names. gzip pays little for text that it has seen before, so a symbol is best given the name that
// others have in the same surroundings.
import { count, findContexts, worthsTo } from './contexts.mjs';

/** Each round takes a few seconds. Twice as many would gain 0.1%. */
const ROUNDS = 4;
/** A symbol with this many times the uses of another is not asked to give up its name. */
const TOO_COMMON = 20;

/** Commonest first, so that short names add little to what gzip has to tell apart. */
const LOWER = [...'etnrsiaolcupdmfhgbvywkxzjq'];
const UPPER = [...'TSMEACLPBIRODFNUVWGHKYXZJQ$_'];
const LETTERS = [...LOWER, ...UPPER];
const rarity = ([first, second]) => LETTERS.indexOf(first) + LETTERS.indexOf(second);
const PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).sort((a, b) => rarity(a) - rarity(b));

/** Top-level variables start by leaving the commonest letters to locals, which can then be alike in every function. */
const NAMES = { local: [...LETTERS, ...PAIRS], property: [...LETTERS, ...PAIRS], top: [...UPPER, ...PAIRS] };

const holdersOf = ({ groups }, name) => new Set(groups.flatMap((group) => group.get(name) ?? []));
const isFree = ({ avoids, groups }, name) => !avoids.has(name) && !groups.some((group) => group.has(name));

function firstFree(symbol) {
  const name = NAMES[symbol.kind].find((each) => isFree(symbol, each));
  if (!name) throw new Error(`No short name is left for ${symbol.name}.`);
  return name;
}

function give(symbol, name) {
  symbol.short = name;
  for (const group of symbol.groups) group.set(name, symbol);
  count(symbol, 1);
}

/** Takes a symbol's name away, and gives what each name would be worth to it. */
function release(symbol) {
  for (const group of symbol.groups) group.delete(symbol.short);
  count(symbol, -1);
  return worthsTo(symbol, [firstFree(symbol), symbol.short]);
}

function bestOf(worths, isAllowed) {
  let best;
  for (const [name, worth] of worths) if ((!best || worth > worths.get(best)) && isAllowed(name)) best = name;
  return best;
}

/** Gives a symbol the best name that is free, or a better one if its only holder has less to lose. */
function improve(symbol) {
  const worths = release(symbol);
  const free = bestOf(worths, (name) => isFree(symbol, name));
  const wanted = bestOf(worths, (name) => {
    const [holder, second] = holdersOf(symbol, name);
    return !symbol.avoids.has(name) && !second && !(holder?.uses.length > TOO_COMMON * symbol.uses.length);
  });
  const [holder] = holdersOf(symbol, wanted);
  if (!holder) return give(symbol, free);

  const theirs = release(holder);
  const instead = bestOf(theirs, (name) => name !== wanted && isFree(holder, name));
  const isWorthIt = instead && worths.get(wanted) - worths.get(free) > theirs.get(wanted) - theirs.get(instead);
  give(holder, isWorthIt ? instead : wanted);
  give(symbol, isWorthIt ? wanted : free);
}

/**
 * Sets `short` in each of `symbols`, which are in order of appearance. Each has a set of names that it `avoids`. Each
 * chunk has a `weight`, which is 0 if its size does not matter enough for the search.
 */
export function chooseNames(symbols, chunks) {
  for (const { places, weight } of chunks) {
    for (const { uses } of places) uses.forEach((use, i) => Object.assign(use, { weight, partner: uses[1 - i] }));
  }
  for (const symbol of symbols) {
    symbol.groups = [...symbol.groups];
    symbol.weight = symbol.uses.reduce((total, { weight }) => total + weight, 0);
  }
  const heaviestFirst = symbols.toSorted((a, b) => b.weight - a.weight || b.uses.length - a.uses.length);
  const isLocal = ({ kind }) => kind === 'local';
  for (const symbol of [...heaviestFirst.filter((each) => !isLocal(each)), ...symbols.filter(isLocal)]) {
    give(symbol, firstFree(symbol));
  }
  for (let round = 0; round < ROUNDS; round++) {
    chunks.filter(({ weight }) => weight > 0).forEach(findContexts);
    for (const symbol of symbols) count(symbol, 1);
    heaviestFirst.filter(({ weight }) => weight > 0).forEach(improve);
  }
}
