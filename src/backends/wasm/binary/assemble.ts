// Turns code into the bytes of a function that can pause and resume.
//
// Each call has a tank of fuel, which long loops burn. A loop that finds it empty saves the live locals in the caller's
// frame and returns its own number. A call with that number jumps from construct to construct, restoring locals on the
// way, until it is back at the top of that loop.
import type { Code, Construct, Item, Looping } from './code.js';
import { F32, f32, I32, i32, select, unsigned, V128, v128, type Local, type Wasm } from './instructions.js';

const SLOT_BYTES = 16;
const ACCESSES = { [I32]: i32, [F32]: f32, [V128]: v128 };

const [BLOCK, LOOP, IF, ELSE, END, BR, BR_IF, RETURN, GET, SET, VOID] = [2, 3, 4, 5, 11, 12, 13, 15, 32, 33, 64];

const fixed = (index: number): Local => ({ type: I32, first: -1, last: -1, index });

/** The addresses of this thread's frame and of the dispatch's inputs, a range of units to run, and where to resume. */
export const PARAMETERS = { frame: fixed(0), inputs: fixed(1), first: fixed(2), end: fixed(3), resume: fixed(4) };
export const PARAMETER_COUNT = 5;
const fuel = fixed(PARAMETER_COUNT);
const { frame, resume } = PARAMETERS;

function endOf({ first, last, loop }: Local): number {
  return first < 0 ? Infinity : Math.max(last, loop?.end ?? 0);
}

/** Gives every local an index, and gives the type of each index past the parameters. */
function allocate(locals: readonly Local[]): number[] {
  const types: number[] = [I32];
  const idle = { [I32]: [] as number[], [F32]: [] as number[], [V128]: [] as number[] };
  const byEnd = locals.filter(({ first }) => first >= 0).sort((a, b) => endOf(a) - endOf(b));
  let ended = 0;
  for (const local of [...locals].sort((a, b) => a.first - b.first)) {
    for (; ended < byEnd.length && endOf(byEnd[ended]) < local.first; ended++) {
      idle[byEnd[ended].type].push(byEnd[ended].index);
    }
    local.index = idle[local.type].pop() ?? PARAMETER_COUNT + types.push(local.type) - 1;
  }
  return types;
}

class Assembler {
  readonly bytes: number[] = [];
  private readonly labels: unknown[] = [];

  constructor(
    private readonly locals: readonly Local[],
    private readonly savedAt: number,
  ) {}

  write(value: Wasm): void {
    if (typeof value === 'number') this.bytes.push(value);
    else if ('length' in value) for (const part of value) this.write(part);
    else this.indexed(GET, value.index);
  }

  set({ index }: Local, value: Wasm): void {
    this.write(value);
    this.indexed(SET, index);
  }

  /** Locals from before `since` have been restored by the time that a resuming call gets here. */
  sequence(items: readonly Item[], since: number): void {
    const stops = items.filter((item): item is Construct => 'lastPause' in item && item.lastPause > 0);
    const landings = stops.map(() => ({}));
    const entrances = stops.map(() => ({}));
    for (let i = stops.length - 1; i >= 0; i--) {
      this.open(BLOCK, entrances[i]);
      this.open(BLOCK, landings[i]);
    }
    if (stops.length) this.branch(landings[0], resume);
    let next = 0;
    for (const item of items) {
      if (item === stops[next]) {
        this.branch(entrances[next]);
        this.end();
        if (++next < stops.length) this.branch(landings[next], i32.ltU(i32.const(item.lastPause), resume));
        this.restore(item, since);
        this.end();
      }
      this.item(item);
    }
  }

  private item(item: Item): void {
    switch (item.kind) {
      case 'step':
        this.write(item.value);
        for (let i = item.targets.length - 1; i >= 0; i--) this.indexed(SET, item.targets[i].index);
        return;
      case 'leave':
        return this.branch(item.construct, item.condition);
      case 'loop':
        return this.loop(item);
      case 'if': {
        const lastAccepted = item.accept.reduce((last, inner) => ('lastPause' in inner && inner.lastPause) || last, 0);
        const resumesAccepted = i32.ltU(resume, i32.const(lastAccepted + 1));
        this.write(item.lastPause ? select(resumesAccepted, item.condition, resume) : item.condition);
        this.open(IF, item);
        this.sequence(item.accept, item.start);
        if (item.reject.length) this.write(ELSE);
        this.sequence(item.reject, item.start);
        this.end();
      }
    }
  }

  private loop(loop: Looping): void {
    this.open(BLOCK, loop);
    this.open(LOOP, loop.body);
    this.sequence(loop.body, loop.start);
    if (loop.cost) {
      this.set(fuel, i32.sub(fuel, i32.const(loop.cost)));
      this.branch(loop.body, i32.ltS(i32.const(0), fuel));
      for (const local of this.liveAt(loop, 0)) this.write(ACCESSES[local.type].store(this.slot(local), frame, local));
      this.write([i32.const(loop.lastPause), RETURN]);
    } else {
      this.branch(loop.body);
    }
    this.end();
    this.end();
  }

  private restore(construct: Construct, since: number): void {
    for (const local of this.liveAt(construct, since))
      this.set(local, ACCESSES[local.type].load(this.slot(local), frame));
    if (construct.kind === 'loop' && construct.cost) {
      this.set(resume, select(i32.const(0), resume, i32.eq(resume, i32.const(construct.lastPause))));
    }
  }

  private liveAt({ start }: Construct, since: number): Local[] {
    return this.locals.filter((local) => local.first >= since && local.first < start && endOf(local) >= start);
  }

  private slot({ index }: Local): number {
    return this.savedAt + index * SLOT_BYTES;
  }

  private indexed(opcode: number, index: number): void {
    if (index < 128) this.bytes.push(opcode, index);
    else this.bytes.push(opcode, ...unsigned(index));
  }

  private branch(label: unknown, condition?: Wasm): void {
    this.write(condition ?? []);
    this.indexed(condition ? BR_IF : BR, this.labels.length - 1 - this.labels.lastIndexOf(label));
  }

  private open(opcode: number, label: unknown): void {
    this.bytes.push(opcode, VOID);
    this.labels.push(label);
  }

  private end(): void {
    this.bytes.push(END);
    this.labels.pop();
  }
}

/** Locals are saved from `savedAt` on in the frame. The function gives 0 once it has finished. */
export function assemble(code: Code, savedAt: number): { body: number[]; frameBytes: number } {
  const types = allocate(code.locals);
  const assembler = new Assembler(code.locals, savedAt);
  assembler.write([unsigned(types.length), types.map((type) => [1, type])]);
  assembler.set(fuel, i32.const(code.fuel));
  assembler.sequence(code.prologue, 0);
  assembler.sequence(code.body, 0);
  assembler.write([i32.const(0), END]);
  return { body: assembler.bytes, frameBytes: savedAt + (PARAMETER_COUNT + types.length) * SLOT_BYTES };
}
