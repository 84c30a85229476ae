// Turns TypeScript into JavaScript for Rollup, with short names for the properties that nothing outside can see.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { transform } from 'esbuild';

/** Commonest first, so that short names add little to what gzip has to tell apart. */
const LETTERS = [...'etnrsiaolcupdmfhgbvywkxTSMEACLPBIRODFNUVWGHzjq$_KYXZJQ'];

function shortNames({ internal, kept }) {
  const rarity = ([first, second]) => LETTERS.indexOf(first) + LETTERS.indexOf(second);
  const pairs = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const free = [...LETTERS, ...pairs.sort((a, b) => rarity(a) - rarity(b))];
  const names = free.filter((name) => !kept.has(name));
  if (names.length < internal.length) throw new Error('There are more internal names than short ones.');
  return Object.fromEntries(internal.map((name, i) => [name, names[i]]));
}

/** `findNames` gives what `findInternalNames` does. */
export function compile(findNames) {
  let mangleCache;
  return {
    name: 'compile',
    api: { findNames },
    buildStart() {
      mangleCache = shortNames(findNames());
    },
    resolveId(source, importer) {
      if (!importer || !source.startsWith('.')) return null;
      const path = resolve(dirname(importer), source.replace(/\.js$/, '.ts'));
      return path.endsWith('.ts') && existsSync(path) ? path : null;
    },
    transform(source, id) {
      if (!/\.ts($|\?)/.test(id)) return null;
      const names = [...new Set(source.match(/\w+/g))].filter((word) => Object.hasOwn(mangleCache, word));
      return transform(source, {
        loader: 'ts',
        target: 'es2021',
        sourcemap: true,
        tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
        mangleProps: new RegExp(`^(${names.join('|')})$`),
        mangleQuoted: true,
        mangleCache: Object.fromEntries(names.map((name) => [name, mangleCache[name]])),
      });
    },
  };
}
