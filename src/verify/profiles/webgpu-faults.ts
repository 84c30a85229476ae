// Limits and faults of WebGPU devices.
import type { Patches, Profile } from './patches.js';
import { namesIn, replaceAfter, withoutComments } from './shader-text.js';

/** The defaults of the specification, for the limits that adapters commonly raise. */
const LEAST_LIMITS: Record<string, number> = {
  maxTextureDimension1D: 8192,
  maxTextureDimension2D: 8192,
  maxTextureArrayLayers: 256,
  maxBufferSize: 2 ** 28,
  maxStorageBufferBindingSize: 2 ** 27,
  maxUniformBufferBindingSize: 65536,
  maxSampledTexturesPerShaderStage: 16,
  maxStorageBuffersPerShaderStage: 8,
  maxStorageBuffersInVertexStage: 8,
  maxStorageBuffersInFragmentStage: 8,
  maxStorageTexturesPerShaderStage: 4,
  maxStorageTexturesInVertexStage: 4,
  maxStorageTexturesInFragmentStage: 4,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
};

const COMPATIBILITY_LIMITS: Record<string, number> = {
  ...LEAST_LIMITS,
  maxTextureDimension1D: 4096,
  maxTextureDimension2D: 4096,
  maxUniformBufferBindingSize: 16384,
  maxStorageBuffersInVertexStage: 0,
  maxStorageBuffersInFragmentStage: 4,
  maxStorageTexturesInVertexStage: 0,
  maxComputeInvocationsPerWorkgroup: 128,
  maxComputeWorkgroupSizeX: 128,
  maxComputeWorkgroupSizeY: 128,
};

const CORE_FEATURE = 'core-features-and-limits';

/** The browser enforces the limits itself, since no device can be had with more. */
function lowerLimits(patches: Patches, limits: Record<string, number>): void {
  for (const [name, most] of Object.entries(limits)) {
    patches.alter<number>(globalThis.GPUSupportedLimits?.prototype, name, (value) => Math.min(value, most));
  }
  patches.wrap(globalThis.GPUAdapter?.prototype, 'requestDevice', async (_, [descriptor], proceed) => {
    const beyond = Object.entries(descriptor?.requiredLimits ?? {}).find(([name, value = 0]) => value > limits[name]);
    if (beyond) throw new DOMException(`The adapter cannot give ${beyond[0]} of ${beyond[1]}.`, 'OperationError');
    return proceed();
  });
}

function installCompatibilityMode(patches: Patches): void {
  lowerLimits(patches, COMPATIBILITY_LIMITS);
  patches.wrap(globalThis.GPU?.prototype, 'requestAdapter', (_, [options], proceed) =>
    proceed({ ...options, featureLevel: 'compatibility' }),
  );
  patches.alter<ReadonlySet<string>>(globalThis.GPUAdapter?.prototype, 'features', (features) => {
    return new Set([...features].filter((name) => name !== CORE_FEATURE && !name.startsWith('texture-formats-tier')));
  });
  patches.wrap(globalThis.GPUAdapter?.prototype, 'requestDevice', async (adapter, [descriptor], proceed) => {
    const missing = [...(descriptor?.requiredFeatures ?? [])].find((name) => !adapter.features.has(name));
    if (missing) throw new TypeError(`Unsupported feature: ${missing}`);
    return proceed();
  });
}

/** Drops each dispatch that `isDropped` picks, by its pipeline and that pipeline's source. */
function dropDispatches(patches: Patches, isDropped: (pipeline: GPUComputePipeline, code: string) => boolean): void {
  const sources = new WeakMap<object, string>();
  const pipelines = new WeakMap<GPUComputePassEncoder, GPUComputePipeline>();
  const [device, pass] = [globalThis.GPUDevice?.prototype, globalThis.GPUComputePassEncoder?.prototype];
  const remember = <Made extends object>(made: Made, code = ''): Made => (sources.set(made, code), made);
  patches.wrap(device, 'createShaderModule', (_, [{ code }], proceed) => remember(proceed(), withoutComments(code)));
  patches.wrap(device, 'createComputePipeline', (_, [{ compute }], proceed) =>
    remember(proceed(), sources.get(compute.module)),
  );
  patches.wrap(device, 'createComputePipelineAsync', async (_, [{ compute }], proceed) =>
    remember(await proceed(), sources.get(compute.module)),
  );
  patches.wrap(pass, 'setPipeline', (self, [pipeline], proceed) => (pipelines.set(self, pipeline), proceed()));
  for (const name of ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'] as const) {
    patches.wrap(pass, name, (self: GPUComputePassEncoder, _: unknown, proceed: () => void) => {
      const pipeline = pipelines.get(self);
      if (!pipeline || !isDropped(pipeline, sources.get(pipeline) ?? '')) proceed();
    });
  }
}

function sizesWorkgroupArrayByOverride(code: string): boolean {
  const types = namesIn(code, 'var\\s*<\\s*workgroup\\s*>[^:]*:([^;]*)').join(' ');
  return namesIn(code, '\\boverride\\s+(\\w+)').some((name) => new RegExp(`\\b${name}\\b`).test(types));
}

/** Moves each bare variable of a loop to the module, where it is zeroed only once. */
function hoistLoopVariables(source: string): string {
  const code = withoutComments(source);
  let hoisted = '';
  const rest = replaceAfter(code, '\\b(?:loop|for|while)\\b[^{]*\\{', '', (body) => {
    const bare = [...body.matchAll(/\bvar\s+(\w+)\s*:([^=;]+);/g)];
    return bare.reduce((text, [declaration, name, type]) => {
      const global = `imitated_${hoisted.length}`;
      hoisted += `\nvar<private> ${global}: ${type};`;
      const at = text.indexOf(declaration);
      const scope = text.slice(at).replace(declaration, '');
      const renamed = (code: string): string => code.replace(new RegExp(`(^|[^.\\w])${name}\\b`, 'g'), `$1${global}`);
      return text.slice(0, at) + replaceAfter(scope, '^', '', renamed);
    }, body);
  });
  return hoisted ? rest + hoisted : source;
}

function rewriteModules(patches: Patches, rewrite: (code: string) => string): void {
  patches.wrap(globalThis.GPUDevice?.prototype, 'createShaderModule', (_, [descriptor], proceed) =>
    proceed({ ...descriptor, code: rewrite(descriptor.code) }),
  );
}

function stuck<Method extends string>(
  findOwner: () => Record<NoInfer<Method>, unknown> | undefined,
  method: Method,
): Profile {
  return {
    description: `\`${method}\` never settles.`,
    install: (patches) => patches.alter(findOwner(), method, () => () => new Promise(() => {})),
  };
}

export const WEBGPU_FAULTS: Record<string, Profile> = {
  'webgpu-least-limits': {
    description: 'The default limits and no more: 8 storage buffers, and 256 invocations a workgroup.',
    install: (patches) => lowerLimits(patches, LEAST_LIMITS),
  },
  'webgpu-compatibility': {
    description: 'Compatibility mode: 128 invocations, 16 KiB uniforms, no storage buffers in the vertex stage.',
    install: installCompatibilityMode,
  },
  'webgpu-first-run-only': {
    description: 'A pipeline works only in the first submission that uses it.',
    install(patches) {
      const [used, spent] = [new Set<GPUComputePipeline>(), new WeakSet<GPUComputePipeline>()];
      dropDispatches(patches, (pipeline) => (used.add(pipeline), spent.has(pipeline)));
      patches.wrap(globalThis.GPUQueue?.prototype, 'submit', (_, __, proceed) => {
        used.forEach((pipeline) => spent.add(pipeline));
        used.clear();
        proceed();
      });
    },
  },
  'override-sized-arrays': {
    description: 'A kernel with a workgroup array sized by an `override` does nothing.',
    install: (patches) => dropDispatches(patches, (_, code) => sizesWorkgroupArrayByOverride(code)),
  },
  'stale-loop-variables': {
    description: 'A `var` with no initial value is not zeroed again on each iteration of a loop.',
    install: (patches) => rewriteModules(patches, hoistLoopVariables),
  },
  'pipeline-failure': {
    description: 'A valid WebGPU shader that calls `cos` is refused.',
    install: (patches) => rewriteModules(patches, (code) => code.replace(/\bcos\s*\(/g, 'refused_by_the_driver(')),
  },
  'one-device-per-adapter': {
    description: 'An adapter refuses to make a second device.',
    install(patches) {
      const consumed = new WeakSet<GPUAdapter>();
      patches.wrap(globalThis.GPUAdapter?.prototype, 'requestDevice', async (adapter, _, proceed) => {
        if (consumed.has(adapter)) throw new DOMException('The adapter is consumed.', 'OperationError');
        consumed.add(adapter);
        return proceed();
      });
    },
  },
  'dead-device': {
    description: 'A WebGPU device is lost as soon as it is made. It reports no errors, and its work seems to finish.',
    install: (patches) =>
      patches.wrap(globalThis.GPUAdapter?.prototype, 'requestDevice', async (_, __, proceed) => {
        const device = await proceed();
        device.destroy();
        return device;
      }),
  },
  'stuck-adapter': stuck(() => globalThis.GPU?.prototype, 'requestAdapter'),
  'stuck-device': stuck(() => globalThis.GPUAdapter?.prototype, 'requestDevice'),
  'stuck-pipelines': stuck(() => globalThis.GPUDevice?.prototype, 'createComputePipelineAsync'),
  'stuck-queue': stuck(() => globalThis.GPUQueue?.prototype, 'onSubmittedWorkDone'),
  'stuck-maps': stuck(() => globalThis.GPUBuffer?.prototype, 'mapAsync'),
};
