// Puts results into words, for the table and for the report alike.
import { BACKEND_LABELS } from '../shared/backends.js';
import { formatMilliseconds } from '../shared/numbers.js';
import { isOver, type BackendResult, type Run } from './results.js';

/** Short enough for four columns on a phone. */
const LABELS = { ...BACKEND_LABELS, wasm: 'Wasm' };

export interface Cell {
  text: string;
  tone?: 'good' | 'bad';
}

export interface Row {
  heading: string;
  cells: Cell[];
}

const NOTHING: Cell = { text: '–' };
const FAILED: Cell = { text: 'failed', tone: 'bad' };

export const labelOf = ({ backend }: BackendResult): string => LABELS[backend];

function timeCell(milliseconds: number | undefined): Cell {
  return milliseconds === undefined ? NOTHING : { text: formatMilliseconds(milliseconds) };
}

function selfTestCell({ state, startMilliseconds }: BackendResult): Cell {
  if (startMilliseconds !== undefined) return { text: 'passed', tone: 'good' };
  if (state === 'unavailable') return { text: 'unavailable' };
  return state === 'stopped' ? FAILED : NOTHING;
}

function casesCell(result: BackendResult, count: number): Cell {
  if (result.startMilliseconds === undefined) return NOTHING;
  const text = `${result.casesPassed} of ${count}`;
  if (result.casesPassed === count) return { text, tone: 'good' };
  return isOver(result) || result.failures.length > 0 ? { text, tone: 'bad' } : { text };
}

function jobCell({ failures, times }: BackendResult, name: string): Cell {
  return failures.some(({ step }) => step === name) ? FAILED : timeCell(times[name]);
}

export function rowsOf({ results, caseCount, jobNames }: Run): Row[] {
  return [
    { heading: 'Self-test', cells: results.map(selfTestCell) },
    { heading: 'Cases', cells: results.map((result) => casesCell(result, caseCount)) },
    { heading: 'Start-up', cells: results.map((result) => timeCell(result.startMilliseconds)) },
    ...jobNames.map((name) => ({ heading: name, cells: results.map((result) => jobCell(result, name)) })),
  ];
}

export function problemsOf({ failures, state }: BackendResult): string[] {
  const problems = failures.map(({ step, message }) => `${step}: ${message}`);
  return state === 'stopped' ? [...problems, 'The remaining steps were left out.'] : problems;
}

export function verdictOf({ results }: Run): Cell {
  const running = results.find((result) => !isOver(result));
  if (running) return { text: `${labelOf(running)}: ${running.step || 'starting'}` };
  const names = (chosen: BackendResult[]): string => chosen.map(labelOf).join(', ');
  const failed = results.filter(({ failures }) => failures.length > 0);
  if (failed.length > 0) return { text: `Something failed on ${names(failed)}.`, tone: 'bad' };
  const passed = results.filter(({ state }) => state === 'done');
  if (passed.length === 0) return { text: 'No backend could start.', tone: 'bad' };
  return { text: `Everything passed on ${names(passed)}.`, tone: 'good' };
}

/** Markdown, to paste into a bug. */
export function reportOf(run: Run): string {
  const { results } = run;
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const item = (text: string): string => `- ${text.replace(/\n/g, '\n  ')}`;
  return [
    '## Downlevel device check',
    '',
    results.every(isOver) ? verdictOf(run).text : `Not finished. ${verdictOf(run).text}`,
    '',
    item(navigator.userAgent),
    item(`Screen ${screen.width} × ${screen.height} at ${devicePixelRatio}×`),
    item(`${location.pathname}${location.search}, ${isSecureContext ? 'a secure context' : 'over plain http'}`),
    '',
    line(['', ...results.map(labelOf)]),
    line(['---', ...results.map(() => '---')]),
    ...rowsOf(run).map(({ heading, cells }) => line([heading, ...cells.map(({ text }) => text)])),
    ...results.flatMap((result) => [
      '',
      `### ${labelOf(result)}`,
      '',
      ...[...result.notes, ...problemsOf(result)].map(item),
    ]),
  ].join('\n');
}
