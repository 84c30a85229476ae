// Turns TypeScript into JavaScript for Rollup, with short names for the properties that nothing outside can see.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { transform } from 'esbuild';
import { MARK } from './names/mark.mjs';

/** `findNames` gives what `findInternalNames` does. */
export function compile(findNames) {
  return {
    name: 'compile',
    resolveId(source, importer) {
      if (!importer || !source.startsWith('.')) return null;
      const path = resolve(dirname(importer), source.replace(/\.js$/, '.ts'));
      return path.endsWith('.ts') && existsSync(path) ? path : null;
    },
    load: (id) => findNames().texts.get(id.replace(/\?.*/, '')),
    transform(source, id) {
      if (!/\.ts($|\?)/.test(id)) return null;
      const { names } = findNames();
      const used = [...new Set(source.match(/\w+/g))].filter((word) => names.has(word));
      return transform(source, {
        loader: 'ts',
        target: 'es2021',
        sourcemap: true,
        tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
        mangleProps: new RegExp(`^(${used.join('|')})[${MARK}]$`),
        mangleQuoted: true,
        mangleCache: Object.fromEntries(used.map((name) => [name + MARK, names.get(name)])),
      });
    },
  };
}
