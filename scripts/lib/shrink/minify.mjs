import { minify as runTerser } from 'terser';
import { walk } from './syntax.mjs';

/** One keyword compresses better than two. Engines optimise a local that is never assigned either way. */
const localsAsLet = {
  name: 'locals-as-let',
  renderChunk(code) {
    const characters = code.split('');
    for (const statement of this.parse(code).body) {
      walk(statement.declaration ?? statement, ({ type, kind, start }) => {
        if (type === 'VariableDeclaration' && kind === 'const') characters.splice(start, 5, ...'let  ');
      });
    }
    return { code: characters.join(''), map: null };
  },
};

const terser = {
  name: 'terser',
  renderChunk(code) {
    return runTerser(code, {
      ecma: 2021,
      module: true,
      sourceMap: true,
      // A later step does this, for all chunks at once.
      mangle: false,
      // Functions compress better together, and so do comparisons that are left in the order in which they were written.
      compress: { passes: 2, hoist_funs: true, lhs_constants: false, keep_fargs: false },
      format: {
        // These tell a user's bundler to leave Dawn's import alone.
        comments: /webpackIgnore|@vite-ignore|@license/,
        // Node prints the whole line that an uncaught error comes from. Short names will halve it.
        max_line_len: 10_000,
      },
    });
  },
};

export const minify = [localsAsLet, terser];
