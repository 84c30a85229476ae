// Takes one backend through the self-test, the cases and the benchmark, whatever it does on the way.
import { createEngine, DownlevelError, type Engine } from 'downlevel';
import type { Case } from '../../test/cases/index.mjs';
import { runCase } from '../../test/cases/run-case.mjs';
import { NoAnswer, within } from '../shared/deadline.js';
import { messageOf } from '../shared/errors.js';
import { timeJob, type Job } from './benchmark.js';
import type { BackendResult } from './results.js';

export interface Plan {
  cases: readonly Case[];
  jobs: readonly Job[];
  /** How long one step may take. */
  seconds: number;
}

/** After this many hangs or lost devices, the rest of a backend's steps are left out. */
const MOST_BREAKDOWNS = 2;

function describeEngine({ report, limits }: Engine): string[] {
  return [
    ...report.map(({ device, reason }) => `${device ?? 'No device'} (${reason})`),
    `Largest buffer ${Math.floor(limits.maxBufferSize / 2 ** 20)} MiB, largest texture ${limits.maxTextureSize}`,
  ];
}

export class BackendCheck {
  private engine?: Engine;
  private lifetime = new AbortController();
  private breakdowns = 0;

  constructor(
    private readonly plan: Plan,
    private readonly result: BackendResult,
    private readonly onProgress: () => void,
  ) {}

  /** Fills in the result. It never rejects. */
  async run(): Promise<void> {
    const { plan, result } = this;
    result.state = 'running';
    await this.step('Self-test', () => this.selfTest());
    if (!this.engine && result.state === 'running') result.state = 'stopped';
    for (const testCase of plan.cases) {
      await this.step(testCase.name, async () => {
        const differences = await this.withEngine((engine) => runCase(engine, testCase));
        if (differences.length > 0) throw new Error(differences.join('; '));
        result.casesPassed++;
      });
    }
    for (const job of plan.jobs) {
      await this.step(job.name, async () => {
        result.times[job.name] = await this.withEngine((engine) => timeJob(engine, job));
      });
    }
    this.dropEngine();
    if (result.state === 'running') result.state = 'done';
    this.onProgress();
  }

  private async selfTest(): Promise<void> {
    const start = performance.now();
    try {
      this.result.notes = describeEngine(await this.startEngine());
      this.result.startMilliseconds = performance.now() - start;
    } catch (error) {
      if (!(error instanceof DownlevelError && error.code === 'unavailable')) throw error;
      this.result.state = 'unavailable';
      this.result.notes = [error.message.replace(/\s+/g, ' ')];
    }
  }

  private async startEngine(): Promise<Engine> {
    const { backend, failures } = this.result;
    const engine = await within(
      this.plan.seconds,
      createEngine({ backend, urlFlags: false, signal: this.lifetime.signal }),
    );
    // A loss belongs in the report even when the engine recovers from it.
    engine.on('lost', ({ message }) => failures.push({ step: this.result.step, message }));
    return (this.engine = engine);
  }

  private async withEngine<Value>(work: (engine: Engine) => Promise<Value>): Promise<Value> {
    return within(this.plan.seconds, work(this.engine ?? (await this.startEngine())));
  }

  private dropEngine(): void {
    this.lifetime.abort();
    this.lifetime = new AbortController();
    this.engine = undefined;
  }

  private async step(name: string, work: () => Promise<void>): Promise<void> {
    const { result } = this;
    if (result.state !== 'running') return;
    result.step = name;
    this.onProgress();
    // Lets the page paint.
    await new Promise((resolve) => setTimeout(resolve));
    try {
      await work();
    } catch (error) {
      result.failures.push({ step: name, message: messageOf(error) });
      if (error instanceof NoAnswer || !this.engine || (error instanceof DownlevelError && error.code === 'lost')) {
        this.dropEngine();
        if (++this.breakdowns >= MOST_BREAKDOWNS) result.state = 'stopped';
      }
    }
    result.stepsDone++;
  }
}
