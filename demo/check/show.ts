import { copyFrom, find, make } from '../shared/dom.js';
import { labelOf, problemsOf, reportOf, rowsOf, verdictOf } from './report.js';
import { isOver, type BackendResult, type Run } from './results.js';

const MOST_PROBLEMS_SHOWN = 5;

function showProgress(run: Run): void {
  const steps = 1 + run.caseCount + run.jobNames.length;
  const done = run.results.reduce((sum, result) => sum + (isOver(result) ? steps : result.stepsDone), 0);
  Object.assign(find('progress'), { max: steps * run.results.length, value: done });
  const { text, tone = '' } = verdictOf(run);
  Object.assign(find('#verdict'), { textContent: text, className: tone });
}

function showTable(run: Run): void {
  const headings = run.results.map((result) => make('th', { scope: 'col' }, labelOf(result)));
  const rows = rowsOf(run).map(({ heading, cells }) => {
    const data = cells.map(({ text, tone = '' }) => make('td', { className: tone }, text));
    return make('tr', {}, make('th', { scope: 'row' }, heading), ...data);
  });
  find('thead').replaceChildren(make('tr', {}, make('td'), ...headings));
  find('tbody').replaceChildren(...rows);
}

function detailsOf(result: BackendResult): HTMLElement {
  const problems = problemsOf(result);
  const more = problems.splice(MOST_PROBLEMS_SHOWN).length;
  if (more > 0) problems.push(`The report has ${more} more.`);
  return make(
    'section',
    {},
    make('h2', {}, labelOf(result)),
    ...result.notes.map((note) => make('p', {}, note)),
    ...problems.map((problem) => make('p', { className: 'bad' }, problem)),
  );
}

export function show(run: Run): void {
  showProgress(run);
  showTable(run);
  find('#details').replaceChildren(...run.results.filter(({ state }) => state !== 'waiting').map(detailsOf));
  find<HTMLTextAreaElement>('#report').value = reportOf(run);
}

export async function copyReport(): Promise<void> {
  find('#copy').textContent = (await copyFrom(find('#report'))) ? 'Copied' : 'Copy the selected text';
}
