// Finds the variables of a chunk, and which of them cannot share a name.
import { analyze } from 'eslint-scope';
import { walk } from '../syntax.mjs';
import { createSymbol } from './symbol.mjs';

/** These clash with the names of the scopes inside their own, even if they are not used there. */
const isPervasive = ({ defs }) => defs.some(({ type, parent }) => type === 'CatchClause' || parent?.kind === 'var');

/**
 * Gives `symbols`, a map from each identifier that is a variable of the chunk to its symbol, and `globals`, the names of
 * the others. `linked` maps the names of some top-level variables to the symbols that they are to have.
 */
export function findVariables(tree, linked) {
  walk(tree, (node) => (node.range = [node.start, node.end]));
  const { scopes, globalScope } = analyze(tree, { ecmaVersion: 2021, sourceType: 'module' });
  const symbols = new Map();
  const symbolOf = ({ identifiers }) => symbols.get(identifiers[0]);
  const inherited = new Map();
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
  }
  return { symbols, globals: globalScope.through.map(({ identifier }) => identifier.name) };
}
