// Finds each place in the chunks where a short name will stand: variables, properties, and the links between chunks.
import { posix } from 'node:path';
import { MARK } from '../names/mark.mjs';
import { obtain } from '../obtain.mjs';
import { walk } from '../syntax.mjs';
import { createSymbol } from './symbol.mjs';
import { findVariables } from './variables.mjs';

/** The node that names a property, if this node has one. A marked string is the key in `'name$' in object`. */
function keyOf(node) {
  if (node.operator === 'in') return node.left.value?.endsWith?.(MARK) ? node.left : undefined;
  const key = node.type === 'MemberExpression' ? node.property : node.key;
  return node.computed || key?.type !== 'Identifier' ? undefined : key;
}

/** Gives two functions, which give the symbol of a property and of a chunk's export, or nothing if the name must stay. */
function sharedSymbols(chunks, { families, kept, exports }) {
  const [properties, links, groups] = [new Map(), new Map(), new Map()];
  const groupOf = (owner) => obtain(groups, owner, () => new Map());
  const foreignWords = new Set(chunks.flatMap(({ foreignCode }) => foreignCode.match(/\w+/g) ?? []));
  const keys = new Set();
  for (const { tree } of chunks) walk(tree, (node) => keys.add(keyOf(node)?.name));

  function property(text) {
    const isMarked = text.endsWith(MARK);
    const name = isMarked ? text.slice(0, -MARK.length) : text;
    if (!families.has(name) || !(isMarked || (exports.has(name) && !foreignWords.has(name)))) return undefined;
    return obtain(properties, text, () => ({
      ...createSymbol(name, 'property'),
      groups: new Set([...families.get(name)].map(groupOf)),
    }));
  }

  function exported(fileName, name) {
    const chunk = chunks.find((each) => each.fileName === fileName);
    if (chunk.isEntry) return undefined;
    const isProperty = chunk.isImportedWhole && (keys.has(name) || kept.has(name));
    const symbol = isProperty ? property(name) : obtain(links, `${fileName} ${name}`, () => createSymbol(name, 'top'));
    symbol?.groups.add(groupOf(chunk));
    return symbol;
  }

  return { property, exported };
}

/** Each half of `a as b`, in order: an export's name and the symbol for it, or a variable's node. */
function specifiersOf({ fileName, tree }, exported) {
  return tree.body.flatMap(({ type, source, specifiers = [] }) =>
    specifiers.map((specifier) => {
      const origin = source && posix.join(posix.dirname(fileName), source.value);
      const link = (file, { name }) => ({ name, symbol: exported(file, name) });
      const { imported, local } = specifier;
      const halves =
        type === 'ImportDeclaration'
          ? [link(origin, imported), local]
          : [source ? link(origin, local) : local, link(fileName, specifier.exported)];
      return { specifier, halves };
    }),
  );
}

function placesIn(chunk, { property, exported }) {
  const specifiers = specifiersOf(chunk, exported);
  // A variable takes the name of its link, so that it needs no `as`.
  const linked = new Map();
  for (const { halves } of specifiers) {
    const [variable, link] = [halves.find(({ type }) => type), halves.find(({ symbol }) => symbol?.kind === 'top')];
    if (variable && link && !linked.has(variable.name)) linked.set(variable.name, link.symbol);
  }
  const { symbols, globals } = findVariables(chunk.tree, linked);
  const useOf = (node) => ({ name: node.name, symbol: node.symbol ?? symbols.get(node) });

  const places = new Map([...symbols.keys()].map((node) => [node.start, { ...node, uses: [useOf(node)] }]));
  for (const { specifier, halves } of specifiers) {
    places.set(specifier.start, { ...specifier, uses: halves.map(useOf), joint: ' as ' });
    for (const { start } of halves) if (start !== specifier.start) places.delete(start);
  }
  walk(chunk.tree, (node) => {
    const key = keyOf(node);
    if (!key) return;
    const use = { name: key.name, symbol: property(key.name ?? key.value) };
    const value = node.type === 'Property' && (node.value.type === 'AssignmentPattern' ? node.value.left : node.value);
    const quote = key.name ? 0 : 1;
    if (value.type === 'Identifier' && key.name !== '__proto__') {
      places.delete(value.start);
      places.set(key.start, { start: key.start, end: value.end, uses: [use, useOf(value)], joint: ':' });
    } else if (use.symbol)
      places.set(key.start + quote, { start: key.start + quote, end: key.end - quote, uses: [use] });
  });
  return { places: [...places.values()].sort((a, b) => a.start - b.start), globals };
}

/**
 * Gives each chunk its `places`, in order. A place has a `start`, an `end`, and one use of a name, or two with a `joint`
 * between them, as in `key:value`. A use has a `symbol`, or else a `name` that stays.
 *
 * Returns the `symbols`, and the names that variables and properties must avoid. `names` is what `findInternalNames` gives.
 */
export function findUses(chunks, names) {
  const shared = sharedSymbols(chunks, names);
  const symbols = new Set();
  const globals = [];
  for (const chunk of chunks) {
    const found = placesIn(chunk, shared);
    chunk.places = found.places;
    globals.push(...found.globals);
    for (const use of found.places.flatMap(({ uses }) => uses)) {
      use.symbol?.uses.push(use);
      if (use.symbol) symbols.add(use.symbol);
    }
  }
  return { symbols: [...symbols], globals: new Set(globals) };
}

/** What a place becomes. Two halves that are the same are written once. */
export function textOf({ uses, joint }) {
  return [...new Set(uses.map(({ name, symbol }) => symbol?.short ?? name))].join(joint);
}
