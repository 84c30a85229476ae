import { minify as runTerser } from 'terser';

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

/** Left for parameters and locals, which compress best if they have the same names in every function. */
const LOCAL_NAME = /^[etnrsiaolc]$/;

/** Gives each import and export the short name that Rollup has for it between chunks, so that it needs no `as`. */
function linkNames(statements) {
  const locals = new Map();
  for (const { local, imported, exported } of statements.flatMap(({ specifiers }) => specifiers ?? [])) {
    const name = (imported ?? exported)?.name;
    if (name?.length <= 2 && !LOCAL_NAME.test(name) && !locals.has(name)) locals.set(name, local.name);
  }
  return Object.fromEntries([...locals].map(([name, local]) => [`$${local}`, name]));
}

const terser = {
  name: 'terser',
  renderChunk(code) {
    return runTerser(code, {
      ecma: 2021,
      module: true,
      sourceMap: true,
      // Functions compress better together, and so do comparisons that are left in the order in which they were written.
      compress: { passes: 2, hoist_funs: true, lhs_constants: false },
      nameCache: { vars: { props: linkNames(this.parse(code).body) } },
      format: {
        // These tell a user's bundler to leave Dawn's import alone.
        comments: /webpackIgnore|@vite-ignore|@license/,
        // Node prints the whole line that an uncaught error comes from.
        max_line_len: 1000,
      },
    });
  },
};

export const minify = [localsAsLet, terser];
