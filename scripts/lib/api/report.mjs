// The whole public surface as text, sorted and without comments, so that it differs only when the surface does.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attributeName, COMMON_READERS } from '../../../src/embed/elements/attributes.js';
import { NBODY, PHANTOM, SHADER } from '../../../src/embed/elements/kinds.js';
import { PROFILES } from '../../../src/testing/index.js';
import { root } from '../paths.mjs';
import { readCommands } from './commands.mjs';

const HEADER = `Downlevel's public surface, written by \`npm run docs\`.
A line may be added. To change or remove one may break a program, unless it is marked as outside the contract.
A type that is not exported may be renamed, but its shape is part of the contract.`;

const section = (title, lines) => `== ${title} ==\n\n${lines.join('\n')}`;
const block = (title, lines) => [title, ...[...lines].sort().map((line) => `  ${line}`)].join('\n');

function printItem({ exported, unstable, heads, members }) {
  // The order of overloads matters, and a stable sort keeps it.
  const sorted = members.toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
  return [
    ...heads.map(({ code }) => `${exported ? 'export ' : ''}${code}${unstable ? ' // outside the contract' : ''}`),
    ...sorted.map(({ code }) => `  ${code}`),
  ].join('\n');
}

function printElement({ tag, readers }) {
  return block(`<${tag}>`, Object.keys({ ...COMMON_READERS, ...readers }).map(attributeName));
}

function urlFlags() {
  const source = readFileSync(join(root, 'src/core/url-flags.ts'), 'utf8');
  const names = [...source.matchAll(/readFlag\('(\w+)'/g)].map(([, name]) => `?${name}=`);
  if (!names.length) throw new Error('src/core/url-flags.ts reads no flag');
  return names.sort();
}

/** `declarations` is what `readDeclarations` gives. */
export async function printReport({ entries, global }) {
  const commands = (await readCommands()).map(({ usage, flags }) => block(`downlevel ${usage}`, flags));
  const sections = [
    ...entries.map(({ specifier, items }) => section(specifier, items.map(printItem))),
    section('the classic script', [block('Downlevel', global)]),
    section('elements and their attributes', [NBODY, PHANTOM, SHADER].map(printElement)),
    section('command line', commands.sort()),
    section('URL flags', urlFlags()),
    section('device profiles', Object.keys(PROFILES).sort()),
  ];
  return `${[HEADER, ...sections].join('\n\n')}\n`;
}
