import terser from '@rollup/plugin-terser';

function* nodesUnder(node) {
  for (const child of Object.values(node).flat()) {
    if (!child?.type) continue;
    yield child;
    yield* nodesUnder(child);
  }
}

/** One keyword compresses better than two. Engines optimise a local that is never assigned either way. */
const localsAsLet = {
  name: 'locals-as-let',
  renderChunk(code) {
    const characters = code.split('');
    for (const statement of this.parse(code).body) {
      for (const { type, kind, start } of nodesUnder(statement.declaration ?? statement)) {
        if (type === 'VariableDeclaration' && kind === 'const') characters.splice(start, 5, ...'let  ');
      }
    }
    return { code: characters.join(''), map: null };
  },
};

export const minify = [
  localsAsLet,
  terser({
    ecma: 2021,
    // Functions compress better together, and so do comparisons that are left in the order in which they were written.
    compress: { passes: 2, hoist_funs: true, lhs_constants: false },
    // The comments that stay tell a user's bundler to leave Dawn's import alone.
    format: { comments: /webpackIgnore|@vite-ignore|@license/ },
  }),
];
