import type { BackendName } from 'downlevel';
import { cases } from '../../test/cases/index.mjs';
import { backendNamed, BACKENDS } from '../shared/backends.js';
import { find } from '../shared/dom.js';
import { messageOf, onUncaught, showError } from '../shared/errors.js';
import { urlParameter } from '../shared/url.js';
import { JOBS } from './benchmark.js';
import { BackendCheck, type Plan } from './check-backend.js';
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
  return (urlParameter('backend')?.split(',') ?? BACKENDS).map((name) => {
    const backend = backendNamed(name);
    if (!backend) throw new Error(`?backend= takes ${BACKENDS.join(', ')}, and not "${name.trim()}".`);
    return backend;
  });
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
  onUncaught((error) => {
    const result = run.results.find(({ state }) => state === 'running');
    if (result) result.failures.push({ step: result.step, message: `uncaught: ${messageOf(error)}` });
    else showError(error);
  });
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
