// Finds the variables of a chunk, and which of them cannot share a name.
import { analyze } from 'eslint-scope';
import { walk } from '../syntax.mjs';
import { createSymbol } from './symbol.mjs';

/** These clash with the names of the scopes inside their own, even if they are not used there. */
const isPervasive = ({ defs }) => defs.some(({ type, parent }) => type === 'CatchClause' || parent?.kind === 'var');
const isFunction = ({ defs }) => defs.some(({ node }) => node.type === 'FunctionDeclaration');

/**
 * Gives `symbols`, a map from each identifier that is a variable of the chunk to its symbol, and `globals`, the names of
 * the others. `linked` maps the names of some top-level variables to the symbols that they are to have.
 */
export function findVariables(tree, linked) {
  walk(tree, (node) => (node.range = [node.start, node.end]));
  const { scopes, globalScope } = analyze(tree, { ecmaVersion: 2021, sourceType: 'module' });
  const symbols = new Map();
  const symbolOf = ({ identifiers }) => symbols.get(identifiers[0]);
  const [inherited, groups] = [new Map(), new Map()];
  for (const scope of scopes) {
    const isTop = scope.type === 'module';
    const own = scope.variables.filter(({ identifiers }) => identifiers.length > 0);
    for (const variable of own) {
      const { name, identifiers, references } = variable;
      // A class has its name twice: outside, and within.
      const known = symbolOf(variable) ?? (isTop ? linked.get(name) : undefined);
      const symbol = known ?? createSymbol(name, isTop ? 'top' : 'local');
      for (const node of [...identifiers, ...references.map(({ identifier }) => identifier)]) symbols.set(node, symbol);
    }
    const above = scope === scope.variableScope ? [] : inherited.get(scope.upper);
    inherited.set(scope, [...above, ...own.filter(isPervasive)]);
    const group = new Map();
    const used = scope.through.flatMap(({ resolved }) => resolved ?? []);
    for (const variable of [...own, ...above, ...used]) symbolOf(variable)?.groups.add(group);
    groups.set(scope, group);
    // A site's bundler may drop strict mode, and a function in a block is then hoisted out of it.
    for (let inner = scope; inner !== scope.variableScope; inner = inner.upper) {
      for (const variable of own.filter(isFunction)) symbolOf(variable).groups.add(groups.get(inner.upper));
    }
  }
  return { symbols, globals: globalScope.through.map(({ identifier }) => identifier.name) };
}
