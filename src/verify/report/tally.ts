// Adds up what test mode says, for the panel, the test library and the command line alike.
import type { CheckedDispatch, Engine } from '../../core/api/engine.js';
import type { Kernel } from '../../core/api/kernel.js';
import type { Finding, KernelSummary } from './types.js';

type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

/** A page that fails differently in every frame must not fill the memory. */
const MOST_FINDINGS = 200;
const DETAILS = ['line', 'column', 'binding', 'path', 'expected', 'actual'] as const;

function originOf({ stack }: Error): string | undefined {
  const frames = String(stack).split('\n');
  return frames.find((frame) => /(^ +at |@).*:\d+:\d+\)?$/.test(frame) && !frame.includes('node_modules'))?.trim();
}

function signatureOf({ bindings }: Kernel, entryPoint: string): string {
  return `${entryPoint}(${bindings.map(({ name }) => name).join(', ')})`;
}

/** A kernel with `verify: false` gives no verdict, so it can be noticed only as it is made. */
function watchExemptions(engine: Engine, onExempt: (name: string) => void): void {
  const compile = engine.kernel;
  engine.kernel = async (wgsl, options) => {
    const kernel = await compile(wgsl, options);
    if (options?.verify === false) onExempt(signatureOf(kernel as Kernel, options.entryPoint ?? 'kernel'));
    return kernel;
  };
}

export class Tally {
  readonly kernels: KernelSummary[] = [];
  readonly findings: Finding[] = [];
  private readonly summaries = new WeakMap<Kernel, Writable<KernelSummary>>();
  private readonly namesakes = new Map<string, number>();
  private readonly byKey = new Map<string, Writable<Finding>>();
  /** One failure arrives as a verdict, as an event, and as the rejection of each read that it spoils. */
  private readonly seen = new WeakSet<object>();

  /** Counts an engine's verdicts and failures from now on, and calls `onChange` after each. */
  watch(engine: Engine, onChange?: (kernel?: KernelSummary, dispatch?: CheckedDispatch) => void): void {
    engine.on('verdict', (dispatch) => {
      const summary = this.addVerdict(dispatch);
      onChange?.(summary, dispatch);
    });
    for (const event of ['error', 'failed'] as const) {
      engine.on(event, (error) => {
        this.addError(error);
        onChange?.();
      });
    }
    watchExemptions(engine, (name) => {
      this.note('warning', `${name} was not checked, because it has verify: false`);
      onChange?.();
    });
  }

  addError(error: unknown): void {
    if (typeof error !== 'object' || !error) return this.note('error', String(error));
    if (!this.seen.has(error)) this.addFault(error, 'error', 'error');
  }

  note(severity: Finding['severity'], message: string): void {
    this.add(message, { kind: severity === 'error' ? 'error' : 'notice', severity, message, count: 0 });
  }

  private addVerdict({ kernel, entryPoint, backend, verdict, skipped }: CheckedDispatch): KernelSummary {
    const summary = this.summaries.get(kernel) ?? this.introduce(kernel, entryPoint);
    summary.backend = backend;
    summary.dispatches++;
    summary.failed += verdict.failure ? 1 : 0;
    summary.skipped += skipped;
    summary.checked += verdict.checked;
    summary.inconclusive += verdict.inconclusive;
    summary.sampled += (verdict.sampled - summary.sampled) / summary.dispatches;
    for (const hazard of verdict.hazards) this.addFault(hazard, hazard.kind, hazard.severity, summary.name);
    if (verdict.mismatch) this.addFault(verdict.mismatch, 'mismatch', 'error', summary.name);
    return summary;
  }

  private introduce(kernel: Kernel, entryPoint: string): Writable<KernelSummary> {
    const signature = signatureOf(kernel, entryPoint);
    const number = (this.namesakes.get(signature) ?? 0) + 1;
    this.namesakes.set(signature, number);
    const name = number > 1 ? `${signature} #${number}` : signature;
    const counts = { dispatches: 0, failed: 0, skipped: 0, checked: 0, inconclusive: 0, sampled: 0 };
    const summary = { name, backend: kernel.backend, ...counts };
    this.summaries.set(kernel, summary);
    this.kernels.push(summary);
    return summary;
  }

  private addFault(fault: object, kind: Finding['kind'], severity: Finding['severity'], kernel?: string): void {
    this.seen.add(fault);
    const source = fault as Partial<Finding>;
    const message = String(source.message ?? fault);
    const isOurs = (fault as Error).name === 'DownlevelError';
    const details = isOurs ? DETAILS.map((key) => [key, source[key]]) : [['origin', originOf(fault as Error)]];
    const known = [['kernel', kernel], ...details].filter(([, value]) => value !== undefined);
    const finding = { kind, severity, message, count: 0, ...Object.fromEntries(known) };
    this.add(kernel ? [kernel, kind, source.line, source.binding].join() : message, finding);
  }

  private add(key: string, finding: Writable<Finding>): void {
    if (!this.byKey.has(key)) {
      const alike = this.findings.filter(({ severity }) => severity === finding.severity);
      if (alike.length >= MOST_FINDINGS) return;
      this.byKey.set(key, finding);
      this.findings.push(finding);
    }
    this.byKey.get(key)!.count++;
  }
}
