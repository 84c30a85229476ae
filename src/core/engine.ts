import type { Adoption } from './adoption.js';
import type { Engine, EngineOptions } from './api/engine.js';
import type { Bytes, TextureDescriptor } from './api/resources.js';
import { checkChoice, checkFlag, checkInteger, checkOptions, expected, refuse } from './arguments.js';
import type { BackendName, SamplerState } from './backend.js';
import { createBuffer } from './buffer.js';
import { Cache } from './cache.js';
import { download } from './deadline.js';
import { BACKEND_NAMES } from './device.js';
import { checkLoopBudget, createKernelSource } from './kernel.js';
import { startLoop } from './loop.js';
import { Memory } from './memory.js';
import { Runtime } from './runtime.js';
import { createSampler } from './sampler.js';
import { createTexture } from './texture.js';
import type { UrlFlags } from './url-flags.js';
import { createView } from './view.js';

const ENGINE_KEYS = [
  'backend',
  'verify',
  'recover',
  'urlFlags',
  'signal',
  'shortcuts',
  'loopBudget',
  'memoryBudget',
  'timing',
  'device',
  'context',
];
export const LOOP_BUDGET = 2 ** 24;
const CACHED_SAMPLERS = 256;

/** What a test driver may set, before a page's own scripts run. */
interface DriverHooks {
  /** These win over the page's own options and its URL. */
  __downlevelOptions?: EngineOptions;
  __downlevelObserver?: (engine: Engine) => void;
}

/** The backends to try in order, or undefined to rank them all. */
function backendList(backend: EngineOptions['backend'] = 'auto'): BackendName[] | undefined {
  if (!Array.isArray(backend)) {
    return checkChoice('backend', backend, ['auto', ...BACKEND_NAMES]) === 'auto'
      ? undefined
      : [backend as BackendName];
  }
  if (!backend.length) expected('backend', 'a list of at least one', backend);
  return Array.from(backend, (name) => checkChoice('each backend', name, BACKEND_NAMES));
}

/** Starts the best backend that works here, or the one that `options` or the page's URL asks for. */
export async function createEngine(options?: EngineOptions): Promise<Engine> {
  const { __downlevelOptions: imposed, __downlevelObserver: observer } = globalThis as DriverHooks;
  const given = { ...checkOptions('createEngine', options, ENGINE_KEYS), ...imposed };
  const { backend, signal, verify, memoryBudget, loopBudget = LOOP_BUDGET, device, context, ...flags } = given;
  for (const [name, value] of Object.entries(flags)) checkFlag(name, value);
  if (verify !== undefined) checkChoice('verify', verify, [true, false, 'first']);
  if (memoryBudget !== undefined && memoryBudget !== Infinity) checkInteger('memoryBudget', memoryBudget, 1);
  checkLoopBudget(loopBudget);
  if (signal !== undefined && !signal?.addEventListener) expected('signal', 'an AbortSignal', signal);
  const { urlFlags = true, shortcuts = true, recover = true } = flags;
  let asked: UrlFlags = { list: backendList(backend) };
  const query = new URLSearchParams(globalThis.location?.search);

  const runtime = new Runtime(new Memory(memoryBudget), recover);
  const { selection } = runtime;
  const destroy = (): void => runtime.destroy();
  signal?.addEventListener('abort', destroy);
  runtime.onDestroy(() => signal?.removeEventListener('abort', destroy));
  if (signal?.aborted) destroy();
  let adoption: Adoption | undefined;
  try {
    // Spaces in a flag do not count, and here each is a plus.
    if (urlFlags && /backend|crosscheck/i.test(`${query}`.replace(/\+/g, ''))) {
      asked = await (await download(import('./url-flags.js'))).readFlags(query, asked.list, verify);
    }
    if (device !== undefined || context !== undefined) {
      adoption = await (await download(import('./adoption.js'))).adopt(runtime, given);
    }
    await runtime.promise((answer) => answer(selection.choose(asked.list ?? adoption?.order)));
    if (flags.timing) runtime.timing = new (await download(import('./timing.js'))).Timing(runtime);
    runtime.checkAlive();
  } catch (error) {
    destroy();
    throw error;
  }

  const mode = asked.showPanel ? 'paced' : verify === true ? 'all' : verify || undefined;
  const samplers = new Cache<SamplerState>(CACHED_SAMPLERS);
  const engine: Engine = {
    get backend() {
      return selection.main.backend.name;
    },
    get limits() {
      const { maxBufferSize, maxTextureSize } = selection.main.backend.limits;
      return { maxBufferSize: Math.min(maxBufferSize, runtime.memory.budget), maxTextureSize };
    },
    get abilities() {
      const { name, softwareRendered } = selection.main.backend;
      return { nativeScatter: name !== 'webgl2', gpuHardware: name.startsWith('web') && !softwareRendered };
    },
    get report() {
      return [...selection.report.values()];
    },
    kernel: createKernelSource(runtime, { mode, shortcuts, loopBudget }) as Engine['kernel'],
    // The overloads only narrow the type of array that `read` gives.
    buffer: ((contents: number | Bytes) => createBuffer(runtime, contents)) as Engine['buffer'],
    texture: ((descriptor: TextureDescriptor) => createTexture(runtime, descriptor)) as Engine['texture'],
    sampler(descriptor) {
      runtime.checkAlive();
      return createSampler(samplers, descriptor);
    },
    view: (element, viewOptions) => createView(runtime, element, viewOptions),
    share: (adoption?.share ??
      (() => refuse('share() needs createEngine({ device }) or ({ context })'))) as Engine['share'],
    loop: (callback) => startLoop(runtime, callback),
    finish: () => runtime.finish(),
    timings: async () => runtime.timing?.take() ?? refuse('timings() needs createEngine({ timing: true })'),
    on: (event, listener) => runtime.events.on(event, listener),
    destroy,
  };
  asked.showPanel?.(engine);
  if (typeof observer === 'function') observer(engine);
  return engine;
}
