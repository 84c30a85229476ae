// Finds out about loops that spend their budget, and loops that the driver cuts short. It loads only for a kernel with a
// loop that is not proved finite, or with any loop on a driver that caps them.
import type { LateError } from '../../../core/backend.js';
import { download } from '../../../core/deadline.js';
import { DownlevelError, type Span } from '../../../ir/errors.js';
import { roundUp, sizeOf } from '../../../ir/layout.js';
import { walk, type Func, type Loop, type Program } from '../../../ir/nodes.js';
import { findUnprovedLoops } from '../../../ir/passes/unproved-loops.js';
import { VOID } from '../../../ir/types.js';
import { volumeOf } from '../grid.js';
import type { WebGpuKernel } from '../kernel.js';
import { hasBarriers, type Extension, type Extensions } from '../wgsl/assemble.js';
import { budgetLoops } from './budget-loops.js';

const QUOTED_LENGTH = 80;
const FAULT = 'ledger[grid[2].w]';
const REPORT = `fn report(fault: u32) { if atomicLoad(&${FAULT}) == 0 { atomicStore(&${FAULT}, fault + 1); } }`;

function waitsAtBarrier(loop: Loop): boolean {
  const seen = new Set<Func>();
  let found = false;
  const visit: Parameters<typeof walk>[1] = (node) => {
    found ||= node.op === 'barrier' || node.op === 'uniformLoad';
    if (node.op === 'call' && !seen.has(node.callee)) walk((seen.add(node.callee), node.callee.body), visit);
  };
  walk([loop], visit);
  return found;
}

/** With `isCautious`, any loop of a kernel with barriers is taken to work out a value on which they depend. */
function budgetExtension(loops: readonly Span[], iterations: number, isCautious: boolean): Extension {
  return {
    rewrite(program) {
      const report: Func = { name: 'report', parameters: [], result: VOID, body: [], span: program.entry.span };
      const mustStayUniform = isCautious && hasBarriers(program) ? () => true : waitsAtBarrier;
      return { program: budgetLoops(program, { iterations, loops, report, mustStayUniform }) };
    },
  };
}

/** Once one invocation has spent its budget, the others need not each spend theirs. */
function skipAfterFault(program: Program, { limits }: GPUDevice): Extension | undefined {
  const around = (wrap: (body: string) => string, helpers?: string): Extension => ({
    rewrite: (rewritten) => ({ program: rewritten, helpers }),
    wrap: (launcher) => ({ ...launcher, body: wrap(launcher.body) }),
  });
  if (!hasBarriers(program)) return around((body) => `if atomicLoad(&${FAULT}) == 0 { ${body} }`);
  let room = limits.maxComputeWorkgroupStorageSize;
  for (const { type } of program.globals) {
    if (type.form === 'pointer' && type.space === 'workgroup') room -= roundUp(sizeOf(type.target), 16);
  }
  if (room < 16) return undefined;
  const share = `if local_invocation_index == 0 { seen = atomicLoad(&${FAULT}); }`;
  return around((body) => `${share}\n  if workgroupUniformLoad(&seen) == 0 { ${body} }`, 'var<workgroup> seen: u32;');
}

export async function watchLoops(kernel: WebGpuKernel): Promise<LoopWatch> {
  const { program, options } = kernel.source;
  const unproved = options.loopBudget ? [...new Set([...findUnprovedLoops(program)].map(({ span }) => span))] : [];
  const cap = kernel.context.quirks.capsLoops ? await download(import('./loop-cap.js')) : undefined;
  return new LoopWatch(kernel, unproved, cap);
}

export type { LoopWatch };

class LoopWatch {
  /** Once the driver has cut a loop short, each dispatch waits for its verdict, so that it can move to another backend. */
  wasCutShort = false;

  /** `unproved` are the loops that draw on the budget. `cap` is for a driver that caps loops. */
  constructor(
    private readonly kernel: WebGpuKernel,
    private readonly unproved: readonly Span[],
    private readonly cap?: typeof import('./loop-cap.js'),
  ) {
    if (unproved.length) kernel.notes.add('A loop is not proved finite, so it counts its iterations.');
  }

  /** What goes `inside` the extensions that give invocations their ids, and what goes `outside` them. */
  extensions(): { inside?: Extension; outside: Extensions } {
    const { unproved } = this;
    const { context, source, fitting } = this.kernel;
    const program = fitting?.program ?? source.program;
    const reporting: Extension = {
      rewrite: (rewritten) => ({ program: rewritten, helpers: REPORT }),
      wrap: this.cap?.addCanary,
    };
    if (!unproved.length) return { outside: [reporting] };
    // An invocation that stands for several at once spends for them all.
    const copies = volumeOf(source.program.workgroupSize) / volumeOf(program.workgroupSize);
    return {
      inside: budgetExtension(unproved, copies * source.options.loopBudget!, !!fitting),
      outside: [skipAfterFault(program, context.device), reporting],
    };
  }

  /** It is a `DeviceLimitError` if the driver cut a loop short. */
  errorFor(fault: number): LateError {
    const { program, options } = this.kernel.source;
    const { unproved, cap } = this;
    if (fault === cap?.CUT_SHORT) {
      this.wasCutShort = true;
      return cap.cutShortError(program, unproved[0]);
    }
    const { source } = program;
    const span = unproved[fault - 1];
    const message = `this loop used up its budget of ${options.loopBudget} iterations; if it does end, raise loopBudget`;
    // Few pages ever spend a budget. One that is offline by then is still told, and shown how the loop starts.
    return download(import('../../../ir/source-errors.js')).then(
      ({ sourceError }) => sourceError('limit', message, source, span),
      () => new DownlevelError('limit', `${message}\n${source.slice(span.start, span.start + QUOTED_LENGTH)}`),
    );
  }
}
