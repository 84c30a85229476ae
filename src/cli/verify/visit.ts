// One run: opens the page on one backend, watches it for long enough, and judges what the agents report.
import { setTimeout as sleep } from 'node:timers/promises';
import { concludeRun, isError, skippedRun, type Target } from '../../verify/report/report.js';
import type { Run } from '../../verify/report/types.js';
import type { Browser } from './browser.js';
import { Tab } from './tab.js';

export interface Visit {
  readonly url: string;
  /** JavaScript to run once the page has loaded. */
  readonly script?: string;
  /** In seconds: how long the page must do nothing new, and how long the whole run may take. */
  readonly wait: number;
  readonly timeout: number;
}

const POLL_MILLISECONDS = 25;
/** A page may be fetching its code or data, so until its first verdict it is given this much longer. */
const START_SECONDS = 5;

class Watch {
  /** What the run would be said to have timed out on. */
  stage = 'the page did not load';
  private readonly deadline: number;

  constructor(
    private readonly browser: Browser,
    private readonly tab: Tab,
    private readonly visit: Visit,
  ) {
    this.deadline = performance.now() + 1000 * visit.timeout;
  }

  /** Gives false if the run is over before `isDone`. */
  async until(isDone: () => boolean): Promise<boolean> {
    const { browser, tab } = this;
    while (!isDone()) {
      if (browser.ended) throw browser.ended;
      if (tab.statuses.some(({ unavailable }) => unavailable)) return false;
      const isLate = performance.now() > this.deadline;
      if (isLate || tab.hasCrashed) {
        tab.tally.note('error', isLate ? `${this.stage} within --timeout ${this.visit.timeout}` : 'the page crashed');
        return false;
      }
      await sleep(POLL_MILLISECONDS);
    }
    return true;
  }

  /** A page that hangs never answers, so no call to it is awaited directly. */
  async settles(work: Promise<unknown>): Promise<boolean> {
    let isSettled = false;
    void Promise.allSettled([work]).then(() => (isSettled = true));
    return (await this.until(() => isSettled)) && work.then(() => true);
  }

  /** Waits until the page has done nothing new for a while, and has finished the work that it queued meanwhile. */
  async untilQuiet(): Promise<void> {
    const { tab, visit } = this;
    const progress = (): number => tab.statuses.reduce((sum, status) => sum + status.progress, 0);
    let [seen, since] = [progress(), performance.now()];
    const isQuiet = (): boolean => {
      const { statuses } = tab;
      if (progress() !== seen || statuses.some(({ busy }) => busy)) [seen, since] = [progress(), performance.now()];
      const hasBegun = statuses.some(({ kernels, findings }) => kernels.length || findings.some(isError));
      return performance.now() - since > 1000 * (visit.wait + (hasBegun ? 0 : START_SECONDS));
    };
    do {
      this.stage = 'the page did not stop starting new kernels';
      if (!(await this.until(isQuiet))) return;
      this.stage = 'the page did not finish its work';
      if (!(await this.settles(tab.finish()))) return;
    } while (!isQuiet());
  }
}

async function watch(browser: Browser, tab: Tab, visit: Visit): Promise<void> {
  const { url, script } = visit;
  const run = new Watch(browser, tab, visit);
  const opening = tab.open(url).catch(({ message }: Error) => {
    throw new Error(`could not open ${url}: ${message}`);
  });
  if (!(await run.settles(opening)) || !(await run.until(() => tab.hasLoaded))) return;
  if (script) {
    run.stage = '--evaluate did not end';
    const running = tab
      .evaluate(script)
      .catch(({ message }: Error) => tab.tally.note('error', `--evaluate: ${message}`));
    if (!(await run.settles(running))) return;
  }
  await run.untilQuiet();
}

function judge(tab: Tab, target: Target): Run {
  const { statuses, tally } = tab;
  const { backend } = target;
  const reason = statuses.find(({ unavailable }) => unavailable)?.unavailable;
  if (reason) return skippedRun(target, reason);
  const kernels = statuses.flatMap((status) => status.kernels);
  const moved = kernels.filter((kernel) => kernel.backend !== backend);
  if (moved.length) {
    const names = moved.map(({ name }) => name).join(', ');
    tally.note(moved.length < kernels.length ? 'warning' : 'error', `ran on cpu, and not on ${backend}: ${names}`);
  }
  const device = statuses.find((status) => status.device)?.device;
  const findings = [...statuses.flatMap((status) => status.findings), ...tally.findings];
  const cause = statuses.some(({ engines }) => engines) ? 'in test mode' : 'at all: the page made no engine';
  const advice = 'If it needs more time or a click, use --wait or --evaluate.';
  return concludeRun({ ...target, device, kernels, findings }, `no dispatch ran ${cause}. ${advice}`);
}

/** Rejects if the page cannot be opened at all. */
export async function visitOn(browser: Browser, target: Target, visit: Visit): Promise<Run> {
  const tab = new Tab(browser, target);
  try {
    await watch(browser, tab, visit);
    return judge(tab, target);
  } finally {
    await tab.close();
  }
}
