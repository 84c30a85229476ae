// WebGL2 stores a lone half in an overlay, which is merged after the dispatch.
import type { Words } from '../ir/halves/word-access.js';
import type { Global } from '../ir/nodes.js';
import { compileOnDemand } from '../wgsl/on-demand.js';
import {
  DeviceLimitError,
  type Backend,
  type BufferBinding,
  type CompileOptions,
  type DeviceKernel,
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

function createOverlay(backend: Backend, { name }: Global, target: BufferBinding): BufferBinding {
  const byteLength = 2 * target.byteLength;
  if (byteLength > backend.limits.maxBufferSize) {
    throw new DeviceLimitError(`storing single halves in '${name}' takes a buffer past the device's limit`);
  }
  return { kind: 'buffer', buffer: backend.createBuffer(byteLength), byteOffset: 0, byteLength };
}

/** Gives a kernel that supplies and merges the overlays itself. Each of `buffers` has one. */
export async function withOverlays(
  backend: Backend,
  kernel: DeviceKernel,
  buffers: readonly Words[],
  options: CompileOptions,
): Promise<DeviceKernel> {
  const program = await compileOnDemand(MERGE, {}, download);
  const merger = await backend.compile(program, options);
  return {
    async dispatch(given, size, fail) {
      const bindings = new Map(given);
      const pairs: [words: BufferBinding, overlay: BufferBinding][] = [];
      try {
        for (const { words, overlay } of buffers) {
          const target = bindings.get(words) as BufferBinding;
          const scratch = createOverlay(backend, words, target);
          pairs.push([target, scratch]);
          bindings.set(overlay!, scratch);
        }
        await kernel.dispatch(bindings, size, fail);
        for (const pair of pairs) {
          const bound = new Map(program.globals.map((global, i) => [global, pair[i]]));
          await merger.dispatch(bound, { threads: [pair[0].byteLength / 4, 1, 1] }, fail);
        }
      } finally {
        for (const [, { buffer }] of pairs) buffer.destroy();
      }
    },
    explain() {
      const { passes, notes } = kernel.explain();
      const merges = merger.explain().passes.map((pass) => ({ ...pass, name: 'merge the halves that were stored' }));
      return { passes: [...passes, ...merges], notes };
    },
  };
}
