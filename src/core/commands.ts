// The work that the queue orders. A command is plain data about engine-level resources, and names no backend object:
// those are looked up when it runs, so a command means the same wherever its resources have moved to by then.
import type { DownlevelError } from '../ir/errors.js';
import type { Triple } from '../ir/nodes.js';
import type { Binding, BytesBinding, DeviceBuffer, DispatchSize, SamplerBinding } from './backend.js';
import type { BufferHandle, RangeHandle } from './buffer.js';
import type { CompiledKernel, Slot } from './compile.js';
import { unavailable, type Device } from './device.js';
import { Handle } from './handle.js';
import { volumeOf, type Region } from './regions.js';
import type { Resource } from './resource.js';

/** Passes on a result that may come later. The queue does not wait for it. */
export type Answer<Result> = (result: Promise<Result>) => void;

export type BoundValue = Handle | BytesBinding | SamplerBinding;

export interface Dispatch {
  readonly op: 'dispatch';
  readonly kernel: CompiledKernel;
  /** One for each of the kernel's slots. */
  readonly values: readonly BoundValue[];
  /** Counts of threads, or the twelve bytes that hold counts of workgroups. */
  readonly size: Triple | RangeHandle;
}

interface Copy {
  readonly op: 'copy';
  readonly resource: Resource;
  readonly region: Region;
  readonly source: Resource;
  readonly sourceRegion: Region;
}

export type Command =
  | Dispatch
  | Copy
  /** With no `bytes`, it clears. */
  | { readonly op: 'write'; readonly resource: Resource; readonly region: Region; readonly bytes?: Uint8Array }
  | { readonly op: 'read'; readonly resource: Resource; readonly region: Region; readonly answer: Answer<Uint8Array> }
  | { readonly op: 'release'; readonly resource: Resource }
  /** Work that changes no resource, such as drawing or waiting. */
  | { readonly op: 'observe'; readonly run: () => void | Promise<void> };

/** A command that owns all its data. Only a write borrows from the caller. */
export function capture(command: Command): Command {
  return command.op === 'write' ? { ...command, bytes: command.bytes?.slice() } : command;
}

/** Runs a command. Nothing else may run until a promise that it returns has settled. */
export function execute(command: Command): void | Promise<void> {
  switch (command.op) {
    case 'dispatch':
      return dispatch(command);
    case 'copy':
      return copy(command);
    case 'write':
      return command.resource.write(command.region, command.bytes);
    case 'read':
      return command.answer(read(command.resource, command.region));
    case 'release':
      return command.resource.release();
    case 'observe':
      return command.run();
  }
}

export function spoilOutputs(command: Command, error: DownlevelError): void {
  if (command.op === 'write' || command.op === 'copy') command.resource.spoil([command.region], error);
  if (command.op !== 'dispatch') return;
  command.values.forEach((value, index) => {
    if (command.kernel.slots[index].writes) (value as Handle).resource.spoil((value as Handle).regions, error);
  });
}

async function read(resource: Resource, region: Region): Promise<Uint8Array> {
  const error = resource.spoiltBy([region]);
  if (error) throw error;
  return volumeOf(region) ? resource.read(region) : new Uint8Array();
}

function copy(command: Copy): void | Promise<void> {
  const { resource, region, source, sourceRegion } = command;
  const device = resource.home;
  const error = device.lost ?? source.spoiltBy([sourceRegion]);
  if (error) return spoilOutputs(command, error);
  const from = source.on<DeviceBuffer>(device);
  if (!from) return source.moveTo(device).then(() => copy(command));
  resource.mend(region);
  resource.changedOn(device);
  resource.on<DeviceBuffer>(device)!.copyFrom(from, sourceRegion.origin[0], region.origin[0], region.size[0]);
}

/** What the backend binds for a handle whose data is on `device`. */
function bindingOf(handle: Handle, slot: Slot, device: Device): Binding {
  const { resource, regions } = handle;
  const [{ mipLevel, origin }] = regions;
  if (resource.shape) {
    return { kind: 'texture', texture: resource.on(device)!, baseMipLevel: mipLevel, mipLevelCount: regions.length };
  }
  // Devices limit the size of a uniform binding, so a long buffer binds only what the type needs.
  const length = slot.kind === 'uniform' ? slot.byteLength : (handle as BufferHandle).byteLength;
  return { kind: 'buffer', buffer: resource.on(device)!, byteOffset: origin[0], byteLength: length - (length % 4) };
}

function dispatch(command: Dispatch): void | Promise<void> {
  const { kernel, values, size } = command;
  const { device, slots } = kernel;

  let error = device.lost;
  let away: Resource | undefined;
  let spoiltOutputs: Handle[] | undefined;
  // The turn after the last slot is for an indirect size, which is one more input.
  for (let index = 0; index <= slots.length; index++) {
    const value = index < slots.length ? values[index] : size;
    if (!(value instanceof Handle)) continue;
    const spoilt = value.resource.spoiltBy(value.regions);
    if (spoilt && (value === size || slots[index].reads)) error ??= spoilt;
    else if (spoilt && slots[index].writes) (spoiltOutputs ??= []).push(value);
    if (!value.resource.on(device)) away = value.resource;
  }
  if (error) return spoilOutputs(command, error);
  if (away) return away.moveTo(device).then(() => dispatch(command));

  const bindings = new Map<Slot['global'], Binding>();
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    const value = values[index];
    bindings.set(slot.global, value instanceof Handle ? bindingOf(value, slot, device) : value);
  }
  const deviceSize: DispatchSize =
    size instanceof Handle ? { indirect: size.resource.on(device)!, byteOffset: size.byteOffset } : { threads: size };
  const run = (): void | Promise<void> => {
    for (let index = 0; index < slots.length; index++) {
      if (slots[index].writes) (values[index] as Handle).resource.changedOn(device);
    }
    return kernel.compiled.dispatch(bindings, deviceSize);
  };
  const checkedRun = kernel.check ? () => kernel.check!(command, bindings, run) : run;
  if (!spoiltOutputs) return checkedRun();
  return import('./mending.js').then(({ runAndMend }) => runAndMend(spoiltOutputs, checkedRun), unavailable);
}
