// What the steps that rewrite a chunk have in common.
import MagicString from 'magic-string';

/** Calls `visit` for all that is under a node, outermost first. */
export function walk(parent, visit) {
  for (const key in parent) {
    const value = parent[key];
    if (typeof value !== 'object') continue;
    for (const node of Array.isArray(value) ? value : [value]) {
      if (!node?.type) continue;
      visit(node);
      walk(node, visit);
    }
  }
}

/** What `renderChunk` returns, once `change` has been given the code as a `MagicString`. */
export function rewrite(code, change) {
  const text = new MagicString(code);
  change(text);
  // A coarser map would lose the earlier steps' positions, which are looked up through this one.
  return { code: text.toString(), map: text.generateMap({ hires: true }) };
}
