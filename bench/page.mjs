// The benchmark's side of the page.
//
// A section is one table: a `title`, a `caption`, `columns`, and `rows({ backends, available })`, which lists the rows
// as `{ labels, measure }`. `labels` are the first cells, and `measure()` gives the others, or nothing to leave the
// row out.
import { bodiesMemory, bodiesTime } from './sections/bodies.mjs';
import checking from './sections/checking.mjs';
import checkpoints from './sections/checkpoints.mjs';
import compile from './sections/compile.mjs';
import dispatches from './sections/dispatches.mjs';
import frames from './sections/frames.mjs';
import growth from './sections/growth.mjs';
import memory from './sections/memory.mjs';
import primitives from './sections/primitives.mjs';
import speed from './sections/speed.mjs';
import startUp from './sections/start-up.mjs';

// Start-up comes first, while the browser's shader caches are empty.
const SECTIONS = [
  startUp,
  speed,
  dispatches,
  growth,
  memory,
  primitives,
  bodiesTime,
  bodiesMemory,
  compile,
  frames,
  checkpoints,
  checking,
];

async function runSection({ title, caption, columns, rows }, { only, ...selection }) {
  const table = { title, caption, columns, rows: [], failed: false };
  for (const { labels, measure } of rows(selection)) {
    if (![title, ...labels].join(' ').toLowerCase().includes(only.toLowerCase())) continue;
    let cells;
    try {
      cells = await measure();
    } catch (error) {
      console.error(error.stack);
      table.failed = true;
      cells = ['failed'];
    }
    if (!cells) continue;
    const row = [...labels, ...cells];
    globalThis.report(`${title}: ${row.join(' | ')}`);
    table.rows.push(columns.map((_, index) => row[index] ?? ''));
  }
  return table;
}

export async function runSections(request) {
  const tables = [];
  for (const section of SECTIONS) tables.push(await runSection(section, request));
  return tables.filter(({ rows }) => rows.length > 0);
}

export function describeRenderer() {
  const gl = document.createElement('canvas').getContext('webgl2');
  return gl?.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL) ?? 'no GPU';
}
