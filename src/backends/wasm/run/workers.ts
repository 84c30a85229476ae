// Starts workers from a string, so that no bundler has a file to lose and no origin is crossed.

/** What the threads of one dispatch share, by index: the next ticket, and how many workers are in it. */
export const [NEXT_TICKET, BUSY] = [0, 1];

/** A dispatch, as a worker is told of it. Each ticket stands for `chunk` units. */
export interface Order {
  readonly module: WebAssembly.Module;
  /** Tells one module from another. */
  readonly key: number;
  readonly memory: WebAssembly.Memory;
  readonly heapBytes: number;
  readonly counters: Int32Array;
  readonly inputs: number;
  readonly frame: number;
  readonly units: number;
  readonly chunk: number;
}

/** What a worker says when it has started, and when it has left a dispatch. Anything else says why it failed. */
export const READY = '';

// A worker counts itself in before it takes a ticket, so one that comes late touches no memory. Growing by nothing
// makes it see growth that another thread has asked for.
const SERVE = `
const runs = new Map();
function serve({ module, key, memory, heapBytes, counters, inputs, frame, units, chunk }) {
  try {
    if (memory.buffer.byteLength < heapBytes) memory.grow(0);
    if (runs.size > 256) runs.clear();
    if (!runs.has(key)) runs.set(key, new WebAssembly.Instance(module, { host: { memory } }).exports.run);
  } catch (error) {
    return String(error);
  }
  const run = runs.get(key);
  const status = new Int32Array(memory.buffer, inputs, 1);
  Atomics.add(counters, ${BUSY}, 1);
  try {
    for (let first; (first = Atomics.add(counters, ${NEXT_TICKET}, 1) * chunk) < units; ) {
      const end = Math.min(first + chunk, units);
      for (let resume = 0; !Atomics.load(status, 0) && (resume = run(frame, inputs, first, end, resume)); );
    }
  } catch (error) {
    return String(error);
  }
  Atomics.sub(counters, ${BUSY}, 1);
  return '';
}`;

export interface WorkerHandle {
  post(order: Order): void;
  /** Whether it keeps the process alive. */
  hold(held: boolean): void;
  stop(): void;
}

export interface WorkerMaker {
  readonly cores: number;
  /** Whether a policy may refuse workers, which shows only once one has been tried. */
  readonly mayBeBlocked: boolean;
  start(hear: (message: string) => void): WorkerHandle;
}

/** The little that is used of Node's modules. */
interface NodeModules {
  os: { availableParallelism(): number };
  worker_threads: {
    Worker: new (
      url: URL,
      options: { execArgv: string[] },
    ) => Pick<Worker, 'postMessage' | 'terminate'> & {
      on(event: string, listener: (value: unknown) => void): void;
      ref(): void;
      unref(): void;
    };
  };
}

type GetModule = <Name extends keyof NodeModules>(name: Name) => NodeModules[Name];

function nodeWorkers(getModule: GetModule): WorkerMaker {
  const source = `import { parentPort as port } from 'node:worker_threads';${SERVE}
    port.on('message', (order) => port.postMessage(serve(order)));
    port.postMessage('');`;
  return {
    cores: getModule('os').availableParallelism(),
    mayBeBlocked: false,
    start(hear) {
      const url = new URL(`data:text/javascript,${encodeURIComponent(source)}`);
      const worker = new (getModule('worker_threads').Worker)(url, { execArgv: [] });
      for (const event of ['message', 'error']) worker.on(event, (value) => hear(String(value)));
      worker.unref();
      return {
        post: (order) => worker.postMessage(order),
        hold: (held) => (held ? worker.ref() : worker.unref()),
        stop: () => void worker.terminate(),
      };
    },
  };
}

function webWorkers(): WorkerMaker {
  const source = `${SERVE}
    onmessage = ({ data }) => postMessage(serve(data));
    onmessageerror = () => postMessage('a worker could not be given its work');
    postMessage('');`;
  return {
    cores: navigator.hardwareConcurrency || 1,
    mayBeBlocked: true,
    start(hear) {
      const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
      const worker = new Worker(url);
      worker.onmessage = ({ data }): void => hear(data as string);
      worker.onerror = (event): void => {
        event.preventDefault();
        hear(event.message || 'the browser refused one, as under a Content-Security-Policy without worker-src blob:');
      };
      return {
        post: (order) => worker.postMessage(order),
        hold: () => undefined,
        stop() {
          worker.terminate();
          URL.revokeObjectURL(url);
        },
      };
    },
  };
}

/** Throws the reason if there can be none. */
export function findWorkerMaker(): WorkerMaker {
  // Unlike an import of a Node module, this is nothing that a bundler would try to follow.
  const { process } = globalThis as { process?: { getBuiltinModule?: GetModule } };
  if (typeof SharedArrayBuffer === 'undefined' || globalThis.crossOriginIsolated === false) {
    throw new Error('the page is not cross-origin isolated');
  }
  if (typeof Worker !== 'undefined' && globalThis.crossOriginIsolated) return webWorkers();
  if (process?.getBuiltinModule) return nodeWorkers((name) => process.getBuiltinModule!(name));
  throw new Error(process ? 'workers need Node 20.16 or later' : 'there are no workers');
}
