// The files that `npm run docs` writes.
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { root } from '../paths.mjs';
import { readDeclarations } from './declarations.mjs';
import { printReference } from './reference.mjs';
import { printReport } from './report.mjs';

export const REFERENCE_FOLDER = 'docs/reference';

function uncommented({ entries }) {
  return entries.flatMap(({ items }) =>
    items.flatMap(({ name, exported, heads, members }) => [
      ...(exported && heads.some(({ comment }) => !comment) ? [name] : []),
      ...members.filter(({ comment }) => !comment).map((member) => `${name}.${member.name}`),
    ]),
  );
}

/** Gives each file's text, by its path from the root. It rejects if anything public has no doc comment. */
export async function generateDocs() {
  const declarations = readDeclarations();
  const bare = uncommented(declarations);
  if (bare.length) throw new Error(`These are public, and need a doc comment: ${bare.join(', ')}`);
  const files = new Map([['docs/api-report.txt', await printReport(declarations)]]);
  const style = { ...(await resolveConfig(join(root, 'README.md'))), parser: 'markdown' };
  for (const [name, text] of printReference(declarations)) {
    files.set(`${REFERENCE_FOLDER}/${name}`, await format(text, style));
  }
  return files;
}
