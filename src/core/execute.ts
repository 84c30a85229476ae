// Runs copies and dispatches on whichever devices their kernels and data are on now.
import type { DownlevelError } from '../ir/errors.js';
import { DeviceLimitError, type Binding, type DeviceBuffer, type DispatchSize, type LateError } from './backend.js';
import { spoilOutputs, type Copy, type Dispatch } from './commands.js';
import { place, type CompiledKernel, type Slot } from './compile.js';
import { download } from './deadline.js';
import { Handle } from './handle.js';
import type { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

export function copy(command: Copy): void | Promise<void> {
  const { resource, region } = command;
  const { resource: source, regions } = command.source;
  const error = source.spoiltBy(regions);
  if (error) return spoilOutputs(command, error);
  const device = resource.home;
  const from = source.on<DeviceBuffer>(device);
  if (!from) return source.runtime.transfers!.move(source, device).then(() => copy(command));
  resource.mend(region);
  resource.changedOn(device);
  const to = resource.on<DeviceBuffer>(device)!;
  device.guard(() => to.copyFrom(from, regions[0].origin[0], region.origin[0], region.size[0]));
}

/** What the backend binds for a handle whose data is on the kernel's device. */
function bindingOf(handle: Handle, slot: Slot, { device, program }: CompiledKernel): Binding {
  const { resource, regions } = handle;
  const [{ mipLevel, origin }] = regions;
  if (resource.shape) {
    return { kind: 'texture', texture: resource.on(device)!, baseMipLevel: mipLevel, mipLevelCount: regions.length };
  }
  // Devices limit the size of a uniform binding, so a long buffer binds only what the type needs.
  const length = slot.kind === 'uniform' ? slot.byteLength : handle.byteLength;
  const byteLength = length - (length % (program.enablesHalves ? 2 : 4));
  return { kind: 'buffer', buffer: resource.on(device)!, byteOffset: origin[0], byteLength };
}

/** A kernel that turns out not to link at these sizes, or to be too much for its device, moves to a later backend. */
async function refused(runtime: Runtime, command: Dispatch, cause: unknown): Promise<void> {
  const error = command.kernel.device.blame(cause);
  if ((error.code !== 'unsupported' && !(error instanceof DeviceLimitError)) || command.error) throw error;
  const { redoElsewhere } = await download(import('./fallback.js'));
  return redoElsewhere(runtime, command, error);
}

/** Moving is only quicker, so a kernel that cannot move runs where it is. */
async function followAdvice(runtime: Runtime, command: Dispatch, reason: string | void): Promise<void> {
  if (reason)
    await download(import('./fallback.js'))
      .then(({ moveToWasm }) => moveToWasm(runtime, command, reason))
      .catch(() => undefined);
  runtime.checkAlive();
  return dispatch(runtime, command);
}

export function dispatch(runtime: Runtime, command: Dispatch): void | Promise<void> {
  const { kernel, values, size } = command;
  const { device, slots } = kernel;
  if (device.lost) {
    return place(runtime, kernel).then((placement) => (Object.assign(kernel, placement), dispatch(runtime, command)));
  }

  let error: DownlevelError | undefined;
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
  if (away) return runtime.transfers!.move(away, device).then(() => dispatch(runtime, command));

  const bindings = new Map<Slot['global'], Binding>();
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    const value = values[index];
    bindings.set(slot.global, value instanceof Handle ? bindingOf(value, slot, kernel) : value);
  }
  const deviceSize: DispatchSize =
    size instanceof Handle
      ? { indirect: size.resource.on(device)!, byteOffset: size.regions[0].origin[0] }
      : { threads: size };
  const advice =
    kernel.compiled.adviseMove &&
    runtime.selection.after(device.backend.name).includes('wasm') &&
    kernel.compiled.adviseMove(bindings, deviceSize);
  if (advice) return advice.then((why) => followAdvice(runtime, command, why));
  const { round } = runtime.queue;
  const fail = (failure: LateError): void => {
    device.lateFailures = Promise.all([download(import('./taint.js')), failure, device.lateFailures]).then(
      ([{ failDispatch }, error]) => failDispatch(runtime, command, device, round, error),
      async () => device.failUnconfirmed(await failure),
    );
  };
  const run = (): void | Promise<void> => {
    for (let index = 0; index < slots.length; index++) {
      if (slots[index].writes) (values[index] as Handle).resource.changedOn(device);
    }
    try {
      const underWay = kernel.compiled.dispatch(bindings, deviceSize, fail);
      if (underWay) return device.wait(() => underWay).catch((cause) => refused(runtime, command, cause));
    } catch (cause) {
      return refused(runtime, command, cause);
    }
  };
  const watchedRun = kernel.watch ? () => kernel.watch!(command, bindings, run) : run;
  if (!spoiltOutputs) return watchedRun();
  return download(import('./mending.js')).then(({ runAndMend }) => runAndMend(kernel, spoiltOutputs, watchedRun));
}
