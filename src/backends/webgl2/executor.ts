// Carries out a planner's jobs on the device.
import { DownlevelError } from '../../ir/errors.js';
import { times, type Memory } from '../../ir/flat/expr.js';
import type { Graph } from '../../ir/flat/graph.js';
import { toBits } from '../../ir/primitives.js';
import type { applyAtomics, AtomicResults } from './atomics/index.js';
import type { BoundResources } from './bound-resources.js';
import type { Gpu, Pass, Rect, Sheet, Uniforms } from './device/gpu.js';
import { log2Width, sheetShapeFor, wholeOf } from './device/sheet.js';
import { listUniforms } from './device/words.js';
import type { Shader } from './glsl/shader.js';
import { drawPaced, TooLongForOnePass } from './pacing.js';
import { packSheets, type Listed } from './passes/pack.js';
import { anySlotSet } from './passes/poll.js';
import { targetShift } from './passes/record.js';
import type { Job, Jobs, PhaseJob, Scratch } from './plan/jobs.js';
import { HEAVY_OPERATIONS, type Passes } from './plan/passes.js';
import { isRanks, type ScratchMemory } from './plan/scratch.js';
import type * as specialisedDraws from './specialised-draws.js';
import type { Task } from './task.js';
import { tuning } from './tuning.js';

/** A draw of points cannot be watched, so it is kept short. */
const POINTS_PER_DRAW = 2 ** 16;
/** What a gather spends on finding an invocation. */
const SEARCH_OPERATIONS = 32;

const linked = new WeakSet<Passes>();
/** Null if it could not be downloaded, which costs only speed. */
let specialising: typeof specialisedDraws | null | undefined;

async function loadSpecialising(): Promise<void> {
  specialising = await import('./specialised-draws.js').catch(() => null);
}

function gridOf({ sheet, first }: Listed): number[] {
  return [first, sheet.width - 1, log2Width(sheet)];
}

export async function link(gpu: Gpu, passes: Passes): Promise<void> {
  const shaders: { fragment: string; vertex?: string }[] = [
    ...passes.records,
    ...passes.gathers,
    ...passes.scatters,
  ].map(({ shader }) => shader);
  await Promise.all(shaders.map(({ fragment, vertex }) => gpu.prepare(fragment, vertex)));
  linked.add(passes);
}

export class Executor {
  /** Whether any bound resource has changed yet. */
  hasWritten = false;
  private readonly scratch = new Map<Scratch, Sheet | AtomicResults>();
  private slots = 0;

  /** `atomics` is needed only by a kernel that has any. */
  constructor(
    private readonly gpu: Gpu,
    private readonly graph: Graph,
    private readonly resources: BoundResources,
    private readonly atomics?: typeof applyAtomics,
  ) {}

  *run(jobs: Jobs, observe: (job: Job) => void): Task {
    try {
      for (let next = jobs.next(); !next.done;) {
        observe(next.value);
        next = jobs.next(yield* this.perform(next.value));
      }
    } finally {
      this.releaseAllBut(new Set());
      this.resources.release();
    }
  }

  private *perform(job: Job): Task<boolean | undefined> {
    if (job.job === 'poll') return yield* this.poll(job.scratch, job.channel);
    if (job.job === 'phase') yield* this.phase(job);
    else if (job.job === 'pause') yield this.gpu.finish();
    else {
      this.slots = job.slots;
      this.resources.startChunk(job.groups);
    }
    return undefined;
  }

  private *poll(scratch: Scratch, channel: number): Task<boolean> {
    return (yield anySlotSet(this.gpu, this.sheetOf(scratch), channel, this.slots)) as boolean;
  }

  private *phase(job: PhaseJob): Task {
    const { gpu } = this;
    const { passes, sheets, atomics } = job;
    const { gathers, scatters, exhausted } = passes;
    if (scatters.length && !gpu.abilities.points) {
      const { name } = scatters[0].memory.global!;
      throw new DownlevelError(
        'unsupported',
        `stores to '${name}' need points, which this WebGL2 device draws wrongly`,
      );
    }
    if (!linked.has(passes)) yield link(gpu, passes);
    yield* this.record(job);
    if (exhausted && (yield* this.poll(sheets[exhausted.sheet], exhausted.channel))) throw new TooLongForOnePass();
    yield* this.gather(job);
    this.scatter(job);
    this.update(job);
    this.hasWritten ||= [...gathers, ...scatters, ...atomics].some(({ memory }) => memory.space !== 'workgroup');
    this.releaseAllBut(job.retained);
  }

  private *record(job: PhaseJob): Task {
    const { width, height } = sheetShapeFor(this.slots, this.gpu.abilities.maxTextureSize);
    for (const { shader, sheets } of job.passes.records) {
      const targets = sheets.map((sheet) => this.acquire(job.sheets[sheet], { width, height, format: 'rgba32ui' }));
      yield* this.draw(job, shader, job.operations, targets);
    }
  }

  /** Nothing is committed until every gather has read the old contents. */
  private *gather(job: PhaseJob): Task {
    const { resources } = this;
    const drawn: [Memory, Rect, Scratch][] = [];
    for (const { shader, memory, runs, heavy } of job.passes.gathers) {
      const rect = resources.rectOf(memory, job.bounds.get(memory)!);
      if (!rect) continue;
      const operations =
        runs * (SEARCH_OPERATIONS + (heavy ? job.operations : Math.min(job.operations, HEAVY_OPERATIONS)));
      const next: Scratch = {};
      yield* this.draw(job, shader, operations, [this.acquire(next, resources.writable(memory).sheet)], rect);
      drawn.push([memory, rect, next]);
    }
    for (const [memory, rect, next] of drawn) {
      resources.writable(memory).commit(this.sheetOf(next), rect);
      this.scratch.delete(next);
    }
  }

  private scatter({ passes, sheets }: PhaseJob): void {
    for (const { shader, memory, addresses, values } of passes.scatters) {
      const { vertex, fragment, starts, size } = shader;
      const resource = this.resources.writable(memory);
      const { sheet } = resource;
      const records = {
        ...listUniforms('addresses', this.sheetOf(sheets[addresses])),
        ...listUniforms('values', this.sheetOf(sheets[values])),
        target: [sheet.width, sheet.height],
      };
      for (const start of starts) {
        const colorMask = times(4, (channel) => channel >= start && channel < start + size);
        for (let firstSlot = 0; firstSlot < this.slots; firstSlot += POINTS_PER_DRAW) {
          const points = Math.min(this.slots - firstSlot, POINTS_PER_DRAW);
          this.gpu.draw({
            vertex,
            fragment,
            uniforms: { ...records, start, firstSlot },
            targets: [sheet],
            points,
            colorMask,
          });
        }
      }
      resource.touch();
    }
  }

  private update({ passes, sheets, atomics }: PhaseJob): void {
    atomics.forEach(({ memory, results, ...job }, i) => {
      const records = this.sheetOf(sheets[passes.updates[i]]);
      const outcome = this.atomics!(this.gpu, { ...job, records, destination: this.resources.buffer(memory) });
      if (results) this.scratch.set(results, outcome!);
    });
  }

  private *draw(
    job: PhaseJob,
    general: Shader,
    operations: number,
    targets: Sheet[],
    rect = wholeOf(targets[0]),
  ): Task {
    const { gpu, graph, resources } = this;
    const { host } = resources;
    host.set(targetShift(graph), log2Width(targets[0]));
    const scratchOf = (memory: Memory): Scratch => job.sheets[(memory as ScratchMemory).sheet];
    const lists = new Map<Memory, Listed>();
    const uniforms: Uniforms = {};
    for (const memory of general.memories) {
      const list = memory.global
        ? resources.listed(memory)
        : !isRanks(memory) && { sheet: this.sheetOf(scratchOf(memory)), first: 0 };
      if (list) lists.set(memory, list);
      else if (memory.global) Object.assign(uniforms, resources.uniformsOf(memory));
      else Object.assign(uniforms, (this.scratch.get(scratchOf(memory)) as AtomicResults).ranks!.uniforms(memory.name));
    }

    const busy = rect.width * rect.height * operations >= tuning.worthSpecialising;
    if (busy && specialising === undefined) yield loadSpecialising();
    general.specialised = undefined;
    if (busy && specialising) {
      const grids = new Map([...lists].map(([memory, list]) => [memory, gridOf(list).join(', ')]));
      general.specialised = yield* specialising.specialise(gpu, general, host, grids, rect, operations);
    }
    const { fragment, passed, packed, isWide } = general.specialised ?? general;
    const together = packSheets(
      gpu,
      packed.map((memory) => lists.get(memory)!),
    );
    if (together.length) this.scratch.set({}, together[0].sheet);
    for (const [memory, own] of lists) {
      const list = together[packed.indexOf(memory)] ?? own;
      uniforms[list === own ? `${memory.name}_sheet` : 'packedSheet'] = list.sheet;
      uniforms[`${memory.name}_grid`] = gridOf(list);
    }
    const words = (uniforms.host = new Uint32Array(4 * Math.ceil(passed.length / 4)));
    passed.forEach((expr, i) => (words[i] = toBits(host.get(expr), expr.kind)));
    const pass = { fragment, uniforms, targets, rect };
    const draw = (drawn: Pass, lanes = 1): Task => drawPaced(gpu, general, drawn, lanes * operations, job.bounded);
    yield* isWide ? specialising!.drawWide(gpu, pass, draw) : draw(pass);
  }

  /** The sheet is released at the end of the phase, unless that retains it. */
  private acquire(scratch: Scratch, { width, height, format }: Omit<Sheet, 'texture'>): Sheet {
    const sheet = this.gpu.acquire(width, height, format);
    this.scratch.set(scratch, sheet);
    return sheet;
  }

  private sheetOf(scratch: Scratch): Sheet {
    const held = this.scratch.get(scratch)!;
    return 'oldValues' in held ? held.oldValues() : held;
  }

  private releaseAllBut(retained: ReadonlySet<Scratch>): void {
    for (const [scratch, held] of this.scratch) {
      if (retained.has(scratch)) continue;
      if ('oldValues' in held) held.release();
      else this.gpu.release(held);
      this.scratch.delete(scratch);
    }
  }
}
