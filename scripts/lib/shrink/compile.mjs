// Turns TypeScript into JavaScript for Rollup, with a mark on each property that nothing outside can see.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { transform } from 'esbuild';

/** `prepared` gives what `prepare` does. */
export function compile(prepared) {
  return {
    name: 'compile',
    resolveId(source, importer) {
      if (!importer || !source.startsWith('.')) return null;
      const path = resolve(dirname(importer), source.replace(/\.js$/, '.ts'));
      return path.endsWith('.ts') && existsSync(path) ? path : null;
    },
    load: (id) => prepared().texts.get(id.replace(/\?.*/, '')),
    transform(source, id) {
      if (!/\.ts($|\?)/.test(id)) return null;
      return transform(source, {
        loader: 'ts',
        target: 'es2021',
        sourcemap: true,
        tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
      });
    },
  };
}
