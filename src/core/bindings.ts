// Checks a dispatch's bindings against the kernel's variables. This runs at every dispatch, so whatever depends only
// on the kernel is worked out beforehand.
import { typeName } from '../ir/types.js';
import { expected, isObject, refuse, refuseUnknown } from './arguments.js';
import { bytesOf } from './arrays.js';
import type { BoundValue } from './commands.js';
import type { CompiledKernel, Slot } from './compile.js';
import { download } from './deadline.js';
import { bufferOf, Handle, handleOf } from './handle.js';
import { createPacker } from './plain-values.js';
import type { Runtime } from './runtime.js';

export type Binder = (value: unknown) => BoundValue;

/** WebGPU's alignment for the start of a bound range, held on every backend so that a page works on all of them. */
const RANGE_ALIGNMENT = 256;

function bufferBinder(runtime: Runtime, name: string, { global, kind, type, byteLength }: Slot): Binder {
  const path = (): string => global.name;
  const pack = kind === 'uniform' && createPacker(type);
  const scratch = new DataView(new ArrayBuffer(pack ? byteLength : 0));
  const bytes = bytesOf(scratch);
  return (value) => {
    if (pack && !handleOf(value)) {
      pack(scratch, 0, value, path);
      return { kind: 'bytes', bytes: bytes.slice() };
    }
    const handle = bufferOf(value) ?? expected(name, 'a buffer from engine.buffer()', value);
    handle.checkUsable(runtime, name);
    if (handle.byteLength < byteLength) {
      refuse(`${name} has ${handle.byteLength} bytes, but ${typeName(type)} needs at least ${byteLength}`);
    }
    const [start] = handle.regions[0].origin;
    if (start % RANGE_ALIGNMENT) expected(`the byte offset of ${name}`, `a multiple of ${RANGE_ALIGNMENT}`, start);
    return handle;
  };
}

/** Whether two uses share a buffer, or a mip level of a texture. */
function alias(a: Handle, b: unknown): boolean {
  if (!(b instanceof Handle) || a.resource !== b.resource) return false;
  return a.regions.some(({ mipLevel }) => b.regions.some((region) => region.mipLevel === mipLevel));
}

/** Gives the function that turns a caller's bindings into one value for each slot. `size` may be a buffer in use too. */
export async function createBinder(
  runtime: Runtime,
  { slots, program }: CompiledKernel,
): Promise<(bindings: unknown, size: unknown) => BoundValue[]> {
  const names = slots.map(({ global }) => global.name);
  const known = new Set([...names, ...program.unusedBindings]);
  const others = slots.every(({ byteLength }) => byteLength)
    ? undefined
    : await download(import('./texture-bindings.js'));
  const binders = slots.map((slot, index): Binder => {
    const name = `binding '${names[index]}'`;
    return slot.byteLength
      ? bufferBinder(runtime, name, slot)
      : others!.textureOrSamplerBinder(runtime, name, slot.type);
  });

  return (bindings, size) => {
    if (!isObject(bindings) || handleOf(bindings)) expected('bindings', `an object { ${names} }`, bindings);
    for (const name in bindings) if (!known.has(name)) refuseUnknown('binding', name, [...known]);
    const values = names.map((name, index) =>
      binders[index](bindings[name] ?? refuse(`binding '${name}' is missing; this kernel needs: ${names.join(', ')}`)),
    );
    for (let writer = 0; writer < slots.length; writer++) {
      if (!slots[writer].writable) continue;
      for (let other = 0; other <= slots.length; other++) {
        if (other === writer || !alias(values[writer] as Handle, values[other] ?? size)) continue;
        refuse(`one resource is both '${names[writer]}', which is writable, and '${names[other] ?? 'indirect'}'`);
      }
    }
    return values;
  };
}
