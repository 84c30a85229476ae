import type { BackendName } from 'downlevel';
import { cases } from '../../test/cases/index.mjs';
import { find, showError, urlParameter } from '../dom.js';
import { JOBS } from './benchmark.js';
import { BackendCheck, messageOf, type Plan } from './check-backend.js';
import { LABELS } from './report.js';
import { emptyResult, interruptedRun, isOver, keep, type Run } from './results.js';
import { copyReport, show } from './show.js';

const SECONDS_PER_STEP = 60;

function planFromUrl(): Plan {
  const only = urlParameter('only') ?? '';
  const isWanted = (group: string, name: string): boolean => `${group} ${name}`.toLowerCase().includes(only);
  const plan = {
    cases: Object.entries(cases).flatMap(([group, members]) => members.filter(({ name }) => isWanted(group, name))),
    jobs: JOBS.filter(({ name }) => isWanted('benchmark', name)),
    seconds: Number(urlParameter('timeout') ?? SECONDS_PER_STEP),
  };
  if (plan.cases.length + plan.jobs.length === 0) throw new Error(`No case or benchmark has "${only}" in its name.`);
  if (!(plan.seconds > 0)) throw new Error('?timeout= takes a number of seconds above 0.');
  return plan;
}

function backendsFromUrl(): BackendName[] {
  const valid = Object.keys(LABELS);
  const listed = urlParameter('backend')?.split(',') ?? valid;
  const names = listed.map((name) => name.trim().replace(/^webgl$/, 'webgl2'));
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown !== undefined) throw new Error(`?backend= takes ${valid.join(', ')}, and not "${unknown}".`);
  return names as BackendName[];
}

async function start(): Promise<void> {
  const plan = planFromUrl();
  const run: Run = interruptedRun() ?? {
    caseCount: plan.cases.length,
    jobNames: plan.jobs.map(({ name }) => name),
    results: backendsFromUrl().map(emptyResult),
  };
  let isRestarting = false;
  function update(): void {
    keep(isRestarting || run.results.every(isOver) ? undefined : run);
    show(run);
  }
  function onUncaught(error: unknown): void {
    const result = run.results.find(({ state }) => state === 'running');
    if (result) result.failures.push({ step: result.step, message: `uncaught: ${messageOf(error)}` });
    else showError(error);
  }
  addEventListener('error', (event) => onUncaught(event.error ?? event.message));
  addEventListener('unhandledrejection', (event) => onUncaught(event.reason));
  find('#copy').onclick = copyReport;
  find('#again').onclick = () => {
    isRestarting = true;
    update();
    location.reload();
  };

  update();
  for (const result of run.results) if (!isOver(result)) await new BackendCheck(plan, result, update).run();
}

start().catch((error: unknown) => {
  find('#verdict').textContent = 'The check could not run.';
  showError(error);
});
