// The benchmark's side of the page.
//
// A section is one table: a `title`, a `caption`, `columns`, and `rows({ backends, available })`, which lists the rows
// as `{ labels, measure }`. `labels` are the first cells, and `measure()` gives the others, or nothing to leave the
// row out.
import adoption from './sections/adoption.mjs';
import { bodiesMemory, bodiesTime } from './sections/bodies.mjs';
import checking from './sections/checking.mjs';
import checkpoints from './sections/checkpoints.mjs';
import compileGrowth from './sections/compile-growth.mjs';
import compileKernel from './sections/compile-kernel.mjs';
import dispatches from './sections/dispatches.mjs';
import frames from './sections/frames.mjs';
import growth from './sections/growth.mjs';
import halves from './sections/halves.mjs';
import memory from './sections/memory.mjs';
import primitives from './sections/primitives.mjs';
import { cooperation, reference, speed } from './sections/speed.mjs';
import startUp from './sections/start-up.mjs';
import tenfold from './sections/tenfold.mjs';

/** These take minutes on a software GPU, so they run only when their title is asked for. */
const LONG_SECTIONS = [bodiesTime, bodiesMemory];
// Start-up comes first, while the browser's shader caches are empty.
const SECTIONS = [
  startUp,
  speed,
  tenfold,
  dispatches,
  adoption,
  cooperation,
  growth,
  memory,
  primitives,
  halves,
  compileKernel,
  compileGrowth,
  frames,
  checkpoints,
  reference,
  checking,
  ...LONG_SECTIONS,
];

const mentions = (name, texts) => texts.some((text) => name.toLowerCase().includes(text.toLowerCase()));

function chooseRows(section, { only, ...selection }) {
  if (LONG_SECTIONS.includes(section) && !mentions(section.title, only)) return [];
  const isWanted = ({ labels }) => !only.length || mentions([section.title, ...labels].join(' '), only);
  return section.rows(selection).filter(isWanted);
}

/** The titles of the sections that have rows to run. */
export function listSections(request) {
  return SECTIONS.filter((section) => chooseRows(section, request).length > 0).map(({ title }) => title);
}

/** Gives the table, which is `whole` if it has every row that this browser can run. */
export async function runSection(title, request) {
  const section = SECTIONS.find((other) => other.title === title);
  const { caption, columns } = section;
  const { available } = request;
  const table = { title, caption, columns, rows: [], failed: false };
  for (const { labels, measure } of chooseRows(section, request)) {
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
  return { ...table, whole: table.rows.length === section.rows({ backends: available, available }).length };
}

export function describeRenderer() {
  const gl = document.createElement('canvas').getContext('webgl2');
  return gl?.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL) ?? 'no GPU';
}
