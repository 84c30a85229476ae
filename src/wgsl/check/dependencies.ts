// Which module-scope declarations use which. Nothing here recurses, so a chain of any length is safe.
import { fail } from '../fault.js';
import type { Declaration } from '../syntax/tree.js';

export type Names = ReadonlyMap<string, Declaration>;

export function indexByName(declarations: readonly Declaration[]): Names {
  const names = new Map<string, Declaration>();
  for (const declaration of declarations) {
    const { name, span } = declaration;
    if (names.has(name)) fail(`'${name}' is already declared`, span);
    if (name) names.set(name, declaration);
  }
  return names;
}

/** `roots` and all that they use, with each declaration after those that it uses. */
export function dependencyOrder(roots: readonly Declaration[], names: Names): Set<Declaration> {
  const done = new Set<Declaration>();
  const begun = new Set<Declaration>();
  const stack = roots.map((declaration) => ({ declaration, next: 0 })).reverse();
  while (stack.length) {
    const top = stack[stack.length - 1];
    const { declaration } = top;
    const reference = done.has(declaration) ? undefined : declaration.references[top.next++];
    begun.add(declaration);
    if (!reference) {
      done.add(declaration);
      stack.pop();
      continue;
    }
    const used = names.get(reference.name);
    if (!used || done.has(used)) continue;
    if (begun.has(used)) fail(`'${used.name}' ${used.kind === 'fn' ? 'is recursive' : 'depends on itself'}`, used.span);
    stack.push({ declaration: used, next: 0 });
  }
  return done;
}
