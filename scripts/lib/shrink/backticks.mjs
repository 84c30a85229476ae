// Writes strings as templates, since one kind of quote compresses better than two.
import { walk } from './syntax.mjs';

/** These hold a string in a place where a template is not allowed, or where a bundler might not follow one. */
const stringsToKeep = ({ source, key, directive, expression }) => [source, key, directive && expression];

export const backticks = {
  name: 'backticks',
  renderChunk(code) {
    const characters = code.split('');
    const kept = new Set();
    walk(this.parse(code), (node) => {
      for (const string of stringsToKeep(node)) kept.add(string);
      if (node.type !== 'Literal' || kept.has(node) || !/^"[^`$]*"$/.test(node.raw)) return;
      characters[node.start] = characters[node.end - 1] = '`';
    });
    return { code: characters.join(''), map: null };
  },
};
