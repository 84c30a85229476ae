// A stand-in for a site's device, which the backend may treat as its own.
//
// The backend keeps error scopes open from one call to the next, where they would catch the site's errors and be popped
// by its code. So its scopes are kept here, and real ones are open only during a call.
import { Belongings } from '../../../core/lender.js';
import { ERROR_FILTERS } from '../error-scopes.js';

type Method = (...args: unknown[]) => unknown;
export type Allocation = GPUBuffer | GPUTexture | GPUQuerySet;

interface Scope {
  readonly filter: GPUErrorFilter;
  readonly verdicts: Promise<GPUError | null>[];
}

/** The calls that may raise an error. Those on an encoder or a pass raise theirs at `finish`. */
const DEVICE_CALLS = [
  'createBindGroup',
  'createBindGroupLayout',
  'createComputePipeline',
  'createComputePipelineAsync',
  'createPipelineLayout',
  'createRenderPipeline',
  'createSampler',
  'createShaderModule',
] as const;
const QUEUE_CALLS = ['copyExternalImageToTexture', 'submit', 'writeBuffer', 'writeTexture'] as const;

export function free(allocation: Allocation): void {
  allocation.destroy();
}

/** Its `destroy` frees what was made through it, and no more. */
export function borrowDevice(device: GPUDevice): GPUDevice {
  const scopes: Scope[] = [];
  const allocations = new Belongings<Allocation>();
  const loss: { report?: (info: GPUDeviceLostInfo) => void } = {};
  let destroyed = false;

  function guarded<Owner>(owner: Owner, name: keyof Owner): Method {
    const method = owner[name] as Method;
    return (...args) => {
      for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
      try {
        return method.apply(owner, args);
      } finally {
        for (const filter of [...ERROR_FILTERS].reverse()) {
          const verdict = device.popErrorScope().catch(() => null);
          scopes.find((scope) => scope.filter === filter)?.verdicts.push(verdict);
        }
      }
    };
  }

  function guardAll<Owner>(owner: Owner, names: readonly (keyof Owner)[]): Record<string, Method> {
    return Object.fromEntries(names.map((name) => [name, guarded(owner, name)]));
  }

  function allocating<Made extends Allocation>(name: keyof GPUDevice, ...calls: (keyof Made)[]): Method {
    const create = guarded(device, name);
    return (descriptor) => {
      const made = create(descriptor) as Made;
      if (destroyed) free(made);
      else allocations.add(made, free);
      return Object.assign(made, guardAll(made, calls));
    };
  }

  followLoss(device, loss);
  const standIn = {
    ...guardAll(device, DEVICE_CALLS),
    features: device.features,
    limits: device.limits,
    lost: new Promise((resolve) => (loss.report = resolve)),
    queue: { ...guardAll(device.queue, QUEUE_CALLS), onSubmittedWorkDone: () => device.queue.onSubmittedWorkDone() },
    createBuffer: allocating<GPUBuffer>('createBuffer', 'mapAsync'),
    createTexture: allocating<GPUTexture>('createTexture', 'createView'),
    createQuerySet: allocating('createQuerySet'),
    createCommandEncoder() {
      const encoder = device.createCommandEncoder();
      return Object.assign(encoder, guardAll(encoder, ['finish']));
    },
    pushErrorScope: (filter: GPUErrorFilter) => void scopes.unshift({ filter, verdicts: [] }),
    popErrorScope: async () => (await Promise.all(scopes.shift()!.verdicts)).find(Boolean) ?? null,
    destroy() {
      destroyed = true;
      loss.report = undefined;
      allocations.freeAll();
    },
  };
  return standIn as unknown as GPUDevice;
}

/** The site's promise outlives the engine, so its callback is made where it can hold nothing but `loss`. */
function followLoss(device: GPUDevice, loss: { report?: (info: GPUDeviceLostInfo) => void }): void {
  void device.lost.then((info) => loss.report?.(info));
}
