// Puts measured tables into the docs.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { markdownTable } from '../../scripts/lib/markdown.mjs';
import { root } from '../../scripts/lib/paths.mjs';
import { drawChart } from './chart.mjs';

const PAGE = join(root, 'docs/performance.md');
const CHART = join(root, 'docs/performance.svg');
const CHARTED_TABLE = 'Speed';

export const describeTable = ({ caption, columns, rows }) => `${caption}\n\n${markdownTable(columns, rows)}`;

/** Replaces what lies between `<!-- bench: NAME -->` and the next `<!-- /bench -->`. */
function replaceMarked(page, name, text) {
  const opening = `<!-- bench: ${name} -->`;
  const start = page.indexOf(opening);
  const end = page.indexOf('<!-- /bench -->', start);
  if (start < 0 || end < 0) throw new Error(`${PAGE} has no place marked ${opening}.`);
  return `${page.slice(0, start)}${opening}\n\n${text}\n\n${page.slice(end)}`;
}

/** Each table names its own `machine`, since they need not all come from one run. */
export async function publish(table, machine) {
  const page = replaceMarked(await readFile(PAGE, 'utf8'), table.title, `${describeTable(table)}\n\n_${machine}_`);
  await writeFile(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
  if (table.title === CHARTED_TABLE) await writeFile(CHART, drawChart(table, machine));
}
