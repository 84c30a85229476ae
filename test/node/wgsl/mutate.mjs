// Small random changes to WGSL source. Most keep the kind of each token, so that many results get past the parser.
import { random } from '../../cases/data.mjs';

const TOKEN = /[\p{L}_][\p{L}\d_]*|\.?\d[\w.]*|&&|\|\||->|\+\+|--|(?:<<|>>|[-+*/%&|^<>=!])=?|\s+|[^]/gu;
const KINDS = [
  /^([iuf]32|bool|vec\d\w?|mat\dx\d\w?)$/,
  /^(let|var|const|override)$/,
  /^(break|continue|return)$/,
  /^(function|private|workgroup|uniform|storage|read|write|read_write)$/,
  /^(\.?\d|true|false)/,
  /^[\p{L}_]/u,
  /^([-+*/%&|^]|<<|>>)?=$/,
  /^[-+*/%&|^<>=!~]/,
  /^/,
];

const kindOf = (token) => KINDS.findIndex((kind) => kind.test(token));

/** Gives a function that returns a new mutant of one of `sources` at each call. */
export function createMutator(sources, seed) {
  const next = random(seed);
  const below = (count) => Math.floor(next() * count);
  const pick = (list) => list[below(list.length)];
  const corpus = sources.map((source) => source.match(TOKEN));
  const vocabulary = KINDS.map(() => []);
  for (const token of new Set(corpus.flat())) vocabulary[kindOf(token)].push(token);

  function mutate(tokens) {
    // Sources share their first lines, so favour the end.
    const places = tokens.flatMap((token, i) => (token.trim() ? i : []));
    const at = places[places.length - 1 - Math.floor(next() ** 3 * places.length)] ?? 0;
    const kind = kindOf(tokens[at]);
    const other = pick(corpus);
    const from = other.length - below(Math.min(other.length, 60));
    pick([
      () => (tokens[at] = pick(vocabulary[kind])),
      () => (tokens[at] = pick(vocabulary[kind])),
      () => (tokens[at] = pick(tokens.filter((token) => token.trim() && kindOf(token) === kind)) ?? ''),
      () => (tokens[at] = pick(pick(vocabulary))),
      () => tokens.splice(at, 1 + below(4)),
      () => tokens.splice(at, 0, pick(pick(vocabulary))),
      () => tokens.splice(at, 0, ...tokens.slice(at, at + below(12))),
      () => tokens.splice(at, below(3), ...other.slice(from, from + below(12))),
    ])();
  }

  return () => {
    const tokens = [...pick(corpus)];
    for (let count = next() < 0.8 ? 1 : 2 + below(3); count--;) mutate(tokens);
    return tokens.join('');
  };
}
