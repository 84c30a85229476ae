// Gives short names to the variables, the marked properties and the links of all chunks at once.
import { rewrite } from '../syntax.mjs';
import { chooseNames } from './choose.mjs';
import { findUses, textOf } from './uses.mjs';

const KEYWORDS = ['do', 'if', 'in'];

function nameAll(chunks, names) {
  const importedWhole = new Set(chunks.flatMap(({ dynamicImports }) => dynamicImports));
  for (const chunk of chunks) chunk.isImportedWhole = importedWhole.has(chunk.fileName);
  const { symbols, globals } = findUses(chunks, names);
  const reserved = new Set([...KEYWORDS, ...globals]);
  for (const symbol of symbols) symbol.avoids = symbol.kind === 'property' ? names.kept : reserved;
  chooseNames(symbols, chunks);
}

/** `prepared` gives what `prepare` does. `weightOf` says how much the size of a module matters, from 0 to 1. */
export function shortNames(prepared, weightOf) {
  let waiting;
  return {
    name: 'short-names',
    renderStart: () => void (waiting = new Map()),
    async renderChunk(code, { fileName, isEntry, dynamicImports, moduleIds, modules }, _, { chunks: all }) {
      const chunk = {
        code,
        tree: this.parse(code),
        fileName,
        isEntry,
        dynamicImports,
        weight: Math.max(0, ...moduleIds.map(weightOf)),
        foreignCode: moduleIds.map((id) => (id.includes('node_modules') ? modules[id].code : '')).join('\n'),
      };
      await new Promise((resume) => {
        waiting.set(fileName, { chunk, resume });
        if (waiting.size < Object.keys(all).length) return;
        // The order in which chunks arrive must not change the build.
        const inOrder = Object.keys(all).map((name) => waiting.get(name));
        nameAll(
          inOrder.map(({ chunk }) => chunk),
          prepared().names,
        );
        for (const each of inOrder) each.resume();
      });
      return rewrite(code, (text) => {
        for (const place of chunk.places) text.update(place.start, place.end, textOf(place), { storeName: true });
      });
    },
  };
}
