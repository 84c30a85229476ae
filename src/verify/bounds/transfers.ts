import type { Listener, MemoryAccess } from '../../backends/cpu/interpreter/listener.js';
import type { Machine } from '../../backends/cpu/interpreter/machine.js';
import type { Snapshot } from '../../core/verification-types.js';
import type { Global } from '../../ir/nodes.js';
import { formatInfo, type FormatInfo } from '../../ir/texture-formats.js';
import { valuesPerAddress, wordsPerAddress } from '../addresses.js';
import type { Invocations } from '../invocations.js';
import { formatOf, type FloatFormat } from './accuracy.js';
import type { Branches } from './branches.js';
import { bounded, BY_ORDER, UNKNOWN, type BoundedRegister } from './register.js';
import { flushingError } from './rules.js';
import { decodingError } from './sampling.js';
import type { Shadow, Shadows } from './shadow.js';

/** One register that an access moves, and its place in a shadow, after the address. */
interface Part {
  readonly register: BoundedRegister;
  readonly offset: number;
  readonly format?: FloatFormat;
}

function hasDenormalOrNaN(i: number, end: number, values: Float32Array, { leastNormal }: FloatFormat): boolean {
  for (; i < end; i++) if (!(Math.abs(values[i]) >= leastNormal) && values[i] !== 0) return true;
  return false;
}

/** Carries bounds to and from buffers, workgroup memory and textures. */
export class Transfers implements Listener {
  constructor(
    private readonly machine: Machine,
    private readonly invocations: Invocations,
    private readonly shadows: Shadows,
    private readonly branches: Branches,
    private readonly bindings: Snapshot,
  ) {}

  memory(access: MemoryAccess): void {
    const { global, mode, offsets, kinds } = access;
    if (mode === 'atomic') return;
    const texture = this.textureFormat(global);
    const parts = (mode === 'read' ? access.results : access.operands).map((register, k) => ({
      register: bounded(register),
      offset: !texture ? offsets[k] : texture.blueFirst && k < 3 ? 2 - k : k,
      format: formatOf(kinds[texture ? 0 : k]),
    }));
    if (mode === 'write') this.store(access, parts.slice(0, texture?.channels), this.shadows.of(global)!);
    else for (const part of parts) this.load(access, part, texture);
  }

  private textureFormat(global: Global): FormatInfo | undefined {
    const binding = this.bindings.get(global);
    return binding?.kind === 'texture' ? formatInfo(binding.shape.format) : undefined;
  }

  private load({ global, address }: MemoryAccess, { register, offset, format }: Part, texture?: FormatInfo): void {
    const { machine, invocations } = this;
    const at = bounded(address);
    const shadow = texture && offset >= texture.channels ? undefined : this.shadows.of(global);
    const stride = valuesPerAddress(global);
    const decoded = format && texture && texture.bits < 32 ? texture : undefined;
    const { floats } = register;
    const loop = (start: number, end: number): void => {
      const out = register.overwrite();
      const stored = shadow?.bounds;
      const [addresses, doubts] = [at.bits, at.bounds];
      for (let i = start; i < end; i++) {
        const bound = stored && addresses[i] >= 0 ? stored[addresses[i] * stride + offset] : 0;
        const given = decoded ? decodingError(floats[i], decoded) : format ? flushingError(floats[i], format) : 0;
        out[i] = doubts[i] === 0 ? bound + given : format ? UNKNOWN : bound + doubts[i];
      }
    };
    let needsBounds = false;
    const inspect = (start: number, end: number): void =>
      void (needsBounds ||= hasDenormalOrNaN(start, end, floats, format!));
    const distrust = (start: number, end: number): void => {
      const affected = shadow!.plainStrays.affected!;
      for (let i = start; i < end; i++) if (affected[invocations.first + i]) register.amend()[i] = UNKNOWN;
    };
    machine.emit(() => {
      needsBounds = !at.exact || !!shadow?.bounds || !!decoded;
      if (format && !needsBounds && register.uniform) inspect(0, 1);
      else if (format && !needsBounds) machine.active.cover(inspect);
      if (!needsBounds) register.exact = true;
      else if (register.uniform) loop(0, 1);
      else machine.active.cover(loop);
      if (shadow?.plainStrays.affected) machine.active.each(distrust);
    });
  }

  private store({ global, address, words }: MemoryAccess, parts: readonly Part[], shadow: Shadow): void {
    const { machine, branches } = this;
    const at = bounded(address);
    const stride = valuesPerAddress(global);
    const allocate = (): Float32Array =>
      (shadow.bounds ??= new Float32Array((words().length / wordsPerAddress(global)) * stride));
    // In a set, an element is the same wherever the order of atomics puts it.
    const isElement = shadow.isSet && !machine.isConstant(address);

    const storeInDoubt = (lane: number, index: number): void => {
      const [path, place] = [branches.doubts[lane], at.bounds[lane]];
      const isHarmless = isElement && path + place === BY_ORDER;
      if (path !== 0) branches.made(shadow.plainStrays, lane, parts.length);
      if (place !== 0) shadow.plainStrays.add(lane, isHarmless && index >= 0 ? 0 : parts.length);
      if (!isHarmless && index >= 0) for (const { offset } of parts) allocate()[index + offset] = UNKNOWN;
    };
    machine.emitEffect([], [at, ...parts.map(({ register }) => register)], (start, end) => {
      const addresses = at.bits;
      for (const { register, offset } of parts) {
        if (register.exact && !shadow.bounds) continue;
        const [to, from] = [allocate(), register.bounds];
        for (let i = start; i < end; i++) if (addresses[i] >= 0) to[addresses[i] * stride + offset] = from[i];
      }
      if (at.exact && !branches.doubters) return;
      for (let i = start; i < end; i++) {
        if (at.bounds[i] !== 0 || branches.doubts[i] !== 0) storeInDoubt(i, addresses[i] * stride);
      }
    });
  }
}
