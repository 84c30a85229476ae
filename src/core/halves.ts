// Compiles and binds a kernel that enables f16, so that a backend meets only whole words, and no half that it lacks.
import type { DownlevelError } from '../ir/errors.js';
import { emulateHalves, keepHalves, MEDIUMP, ROUNDED, type Lowering } from '../ir/halves/index.js';
import { isRagged } from '../ir/halves/lengths.js';
import { holdsHalves, inWholeWords } from '../ir/halves/units.js';
import { roundUp, runtimeArrayOf } from '../ir/layout.js';
import type { Global, Program } from '../ir/nodes.js';
import type { PointerType } from '../ir/types.js';
import { compileOnDemand } from '../wgsl/on-demand.js';
import {
  DeviceLimitError,
  type Backend,
  type Binding,
  type Bindings,
  type BufferBinding,
  type CompileOptions,
  type DeviceKernel,
  type DispatchSize,
  type Explanation,
} from './backend.js';
import { download } from './deadline.js';

/** Moves the halves that a dispatch has left in an overlay into their buffer. */
const MERGE = `
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@group(0) @binding(1) var<storage> overlay: array<vec2u>;
@compute @workgroup_size(64) fn merge(@builtin(global_invocation_id) id: vec3u) {
  let old = words[id.x];
  let pair = overlay[id.x];
  let halves = select(vec2(old, old >> 16), pair, pair != vec2u());
  words[id.x] = (halves.x & 0xffff) | (halves.y << 16);
}`;

interface Merger {
  readonly kernel: DeviceKernel;
  readonly globals: readonly Global[];
}

type Fail = Parameters<DeviceKernel['dispatch']>[2];

/** A buffer has padding to the end of its last word, which a binding takes in only if a half may lie in that word. */
function toWholeWords(global: Global, binding: Binding): Binding {
  if (binding.kind === 'bytes') return { ...binding, bytes: inWholeWords(binding.bytes) };
  if (binding.kind !== 'buffer') return binding;
  const { target } = global.type as PointerType;
  const mayEndInHalf = runtimeArrayOf(target) ? isRagged(global) : holdsHalves(target);
  return { ...binding, byteLength: roundUp(binding.byteLength - (mayEndInHalf ? 0 : 2), 4) };
}

function notesOnStores({ buffers }: Lowering): string[] {
  const sharing = [...buffers].filter(([, { storesLoneHalves }]) => storesLoneHalves);
  return sharing.map(([{ name }, { overlay }]) => {
    const cost = overlay ? 'a scratch buffer of twice its size, and a pass to merge that' : 'two atomics each';
    return `Stores to half of a word of '${name}' take ${cost}. A whole vec2h or vec4h is a plain store.`;
  });
}

class HalfKernel implements DeviceKernel {
  constructor(
    private readonly backend: Backend,
    private readonly lowering: Lowering,
    private readonly kernel: DeviceKernel,
    private readonly notes: readonly string[],
    private readonly merger?: Merger,
  ) {}

  dispatch(given: Bindings, size: DispatchSize, fail: Fail): void | Promise<void> {
    const { buffers, lengths } = this.lowering;
    const bindings = new Map<Global, Binding>();
    for (const [global, binding] of given) {
      bindings.set(buffers.get(global)?.words ?? global, toWholeWords(global, binding));
    }
    if (lengths.uniform) {
      const bytes = lengths.pack((global) => (given.get(global) as BufferBinding).byteLength);
      bindings.set(lengths.uniform, { kind: 'bytes', bytes });
    }
    return this.merger ? this.dispatchWithOverlays(bindings, size, fail) : this.kernel.dispatch(bindings, size, fail);
  }

  explain(): Explanation {
    const { passes, notes } = this.kernel.explain();
    const merges = this.merger?.kernel
      .explain()
      .passes.map((pass) => ({ ...pass, name: 'merge the halves that were stored' }));
    return { passes: [...passes, ...(merges ?? [])], notes: [...notes, ...this.notes] };
  }

  private async dispatchWithOverlays(bindings: Map<Global, Binding>, size: DispatchSize, fail: Fail): Promise<void> {
    const { kernel, globals } = this.merger!;
    const pairs: [words: BufferBinding, overlay: BufferBinding][] = [];
    try {
      for (const { words, overlay } of this.lowering.buffers.values()) {
        if (!overlay) continue;
        const target = bindings.get(words) as BufferBinding;
        const scratch = this.createOverlay(words, target);
        pairs.push([target, scratch]);
        bindings.set(overlay, scratch);
      }
      await this.kernel.dispatch(bindings, size, fail);
      for (const pair of pairs) {
        const bound = new Map(globals.map((global, i) => [global, pair[i]]));
        await kernel.dispatch(bound, { threads: [pair[0].byteLength / 4, 1, 1] }, fail);
      }
    } finally {
      for (const [, { buffer }] of pairs) buffer.destroy();
    }
  }

  private createOverlay({ name }: Global, target: BufferBinding): BufferBinding {
    const { backend } = this;
    const byteLength = 2 * target.byteLength;
    if (byteLength > backend.limits.maxBufferSize) {
      throw new DeviceLimitError(`storing single halves in '${name}' takes a buffer past the device's limit`);
    }
    return { kind: 'buffer', buffer: backend.createBuffer(byteLength), byteOffset: 0, byteLength };
  }
}

async function compileMerger(backend: Backend, options: CompileOptions): Promise<Merger> {
  const program = await compileOnDemand(MERGE, {}, download);
  return { kernel: await backend.compile(program, options), globals: program.globals };
}

export async function compileWithHalves(
  backend: Backend,
  original: Program,
  options: CompileOptions,
): Promise<DeviceKernel> {
  // The reference takes the IR as the front end made it.
  if (backend.name === 'cpu') return backend.compile(original, options);

  async function build(lowering: Lowering, notes: readonly string[]): Promise<DeviceKernel> {
    const { program, buffers } = lowering;
    // A program that has been rewritten is no longer what its source says.
    const kernel = await backend.compile(program, { ...options, unchecked: options.unchecked && program === original });
    const needsMerger = [...buffers.values()].some(({ overlay }) => overlay);
    const merger = needsMerger ? await compileMerger(backend, options) : undefined;
    return new HalfKernel(backend, lowering, kernel, [...notes, ...notesOnStores(lowering)], merger);
  }
  const emulate = (why: string): Promise<DeviceKernel> =>
    build(emulateHalves(original, ROUNDED), [`The device ${why}, so each result is worked out as an f32 and rounded.`]);

  if (backend.name === 'webgl2') return build(emulateHalves(original, MEDIUMP), []);
  if (!backend.nativeHalves) return emulate('has no f16');
  // Firefox has halves, but not every built-in for them.
  return build(keepHalves(original), []).catch((error: DownlevelError) => {
    if (error.code !== 'unsupported') throw error;
    return emulate("refused this kernel's use of f16");
  });
}
