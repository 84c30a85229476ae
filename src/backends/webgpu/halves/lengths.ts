// A device binds whole words, but an array of halves may end halfway through one. So a program is told the lengths of
// such arrays, in one more uniform.
import { runtimeArrayOf } from '../../../ir/layout.js';
import type { Global, Program, Value } from '../../../ir/nodes.js';
import { constant, U32, type Builder } from '../../../ir/passes/rewrite.js';
import { vectorType, type Type } from '../../../ir/types.js';
import { targetOf } from './paths.js';
import { holdsHalves } from '../../../ir/halves/units.js';

/** Every device allows a uniform array of these. */
const ENTRY = /* @__PURE__ */ vectorType<'u32'>('u32', 4);

function pointerTo(target: Type): Global['type'] {
  return { form: 'pointer', space: 'uniform', access: 'read', target };
}

function tailOf(global: Global): ReturnType<typeof runtimeArrayOf> {
  return holdsHalves(global.type) ? runtimeArrayOf(targetOf(global)) : undefined;
}

/** Whether a buffer's runtime-sized array may end halfway through a word. */
export function isRagged(global: Global): boolean {
  const tail = tailOf(global);
  return !!tail && (tail.offset % 4 !== 0 || tail.stride % 4 !== 0);
}

export class Lengths {
  /** Absent if no buffer needs it. Its name is not one that WGSL allows. */
  readonly uniform?: Global;

  /** `buffers` end in runtime-sized arrays. */
  constructor(private readonly buffers: readonly Global[]) {
    if (!buffers.length) return;
    const type = pointerTo({ form: 'array', element: ENTRY, count: buffers.length });
    this.uniform = { ...buffers[0], name: 'array lengths', type };
  }

  static of({ globals }: Program, wanted: (global: Global) => boolean = () => true): Lengths {
    return new Lengths(globals.filter((global) => tailOf(global) && wanted(global)));
  }

  covers(buffer: Value): boolean {
    return this.buffers.includes(buffer as Global);
  }

  load(code: Builder, buffer: Value): Value {
    const position = constant(U32, this.buffers.indexOf(buffer as Global));
    const entry = code.add('access', pointerTo(ENTRY), [this.uniform!, position]);
    return code.add('load', U32, [code.add('access', pointerTo(U32), [entry, constant(U32)])]);
  }

  /** The contents of the uniform for one dispatch. */
  pack(byteLengthOf: (buffer: Global) => number): Uint8Array {
    const words = new Uint32Array(4 * this.buffers.length);
    this.buffers.forEach((buffer, position) => {
      const { offset, stride } = tailOf(buffer)!;
      words[4 * position] = (byteLengthOf(buffer) - offset) / stride;
    });
    return new Uint8Array(words.buffer);
  }
}
