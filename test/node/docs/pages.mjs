// The project's Markdown, split into prose and snippets. docs/testing.md says what the words on a snippet's fence mean.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFiles, pathFrom, root } from '../../../scripts/lib/paths.mjs';

const FENCED = /^( *)(`{3,}|~{3,})(.*)\n([^]*?)^ *\2$/gm;

export const inRoot = (...parts) => join(root, ...parts);

/** The files of the checkout under these folders, as paths from its root. */
export function filesUnder(...folders) {
  const files = findFiles(
    folders.map((folder) => inRoot(folder)),
    '',
  ).map((file) => pathFrom(root, file));
  return files.filter((file) => !file.includes('node_modules/'));
}

export function readPage(path) {
  const text = readFileSync(inRoot(path), 'utf8');
  const snippets = [...text.matchAll(FENCED)].map(({ 1: indent, 3: info, 4: code, index }) => {
    const [language, ...words] = info.trim().split(/\s+/);
    const place = `${path}:${text.slice(0, index).split('\n').length}`;
    return {
      place,
      name: place.replace(/\W/g, '-'),
      language,
      marks: Object.fromEntries(words.map((word) => (word.includes('=') ? word.split('=') : [word, true]))),
      code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
    };
  });
  return { path, snippets, prose: text.replace(FENCED, '') };
}

export const PAGES = ['README.md', 'CONTRIBUTING.md', ...filesUnder('docs', 'examples', 'test')]
  .filter((path) => path.endsWith('.md'))
  .map(readPage);

/** What stands between single backticks. */
export function inlineCodeOf({ prose }) {
  return [...prose.replace(/``.*?``/g, '').matchAll(/`([^`]+)`/g)].map(([, code]) => code.replace(/\s+/g, ' '));
}
