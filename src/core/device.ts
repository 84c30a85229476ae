import type { DownlevelError, ErrorCode } from '../ir/errors.js';
import type { Program } from '../ir/nodes.js';
import {
  destroyedError,
  toDownlevelError,
  type Backend,
  type BackendFactory,
  type BackendName,
  type CompileOptions,
  type DeviceKernel,
} from './backend.js';
import { download, within } from './deadline.js';

export const BACKEND_NAMES: readonly BackendName[] = ['webgpu', 'webgl2', 'wasm', 'cpu'];

export const LOADERS: Record<BackendName, () => Promise<{ createBackend: BackendFactory }>> = {
  webgpu: () => import('../backends/webgpu/index.js'),
  webgl2: () => import('../backends/webgl2/index.js'),
  wasm: () => import('../backends/wasm/index.js'),
  cpu: () => import('../backends/cpu/index.js'),
};

const START_SECONDS = 15;
const COMPILE_SECONDS = 60;

/** The commands between two points at which the device is asked to answer. */
export interface Batch {
  error?: DownlevelError;
}

/** Something that voids a device's recent work. */
export interface Incident {
  /** The device has gone, has dropped work, computes wrongly, or has left a dispatch half done. */
  readonly kind: 'lost' | 'corrupt' | 'wrong' | 'unfinished';
  readonly device: Device;
  readonly error: DownlevelError;
  readonly evicted?: boolean;
}

export interface DeviceListener {
  interrupt(incident: Incident): void;
  failLate(error: DownlevelError): void;
}

/**
 * A running backend, and what is known of its health.
 *
 * A GPU reports a failure late, without naming the command. So each resource notes the batch that last wrote it, and a
 * late failure marks every batch that the device had not yet confirmed. No list of resources is needed.
 */
export class Device {
  backend!: Backend;
  /** Why it is out of use. */
  lost?: DownlevelError;
  batch: Batch = {};
  /** Settles once each dispatch that has failed late has been dealt with. No answer is passed on before. */
  lateFailures?: Promise<void>;
  private readonly unconfirmed = new Set<Batch>();
  /** Each rejects a promise that waits for this device. */
  private readonly waiters = new Set<(error: DownlevelError) => void>();
  private listener?: DeviceListener;
  private closed = false;

  static async open(name: BackendName, listener?: DeviceListener, factory?: BackendFactory): Promise<Device> {
    const device = new Device();
    const createBackend = factory ?? (await download(LOADERS[name]())).createBackend;
    const creation = createBackend({
      onLost: (error, evicted) => device.lose(error, evicted),
      onError: (error) => device.failUnconfirmed(error),
      onCorrupt: (error) => device.distrust(error)?.interrupt({ kind: 'corrupt', device, error }),
    });
    try {
      device.backend = await within(START_SECONDS, 'unavailable', 'starting it', creation);
      if (device.lost) throw device.lost;
    } catch (error) {
      void creation.then((late) => late.destroy()).catch(() => undefined);
      throw error;
    }
    device.listener = listener;
    return device;
  }

  /** Makes a backend's exception an error of ours. A backend may throw a loss before it reports it. */
  blame(cause: unknown, code?: ErrorCode): DownlevelError {
    const error = toDownlevelError(cause, code);
    if (error.code === 'lost') this.lose(error);
    return this.lost ?? error;
  }

  /** Makes a call of the backend's, unless the device is lost. */
  guard<Result>(call: () => Result, code?: ErrorCode): Result {
    if (this.lost) throw this.lost;
    try {
      return call();
    } catch (cause) {
      throw this.blame(cause, code);
    }
  }

  /** Follows the backend's promise, unless the device is lost first. */
  wait<Result>(start: () => Promise<Result>): Promise<Result> {
    if (this.lost) return Promise.reject(this.lost);
    let waiter: (error: DownlevelError) => void;
    return new Promise<Result>((resolve, reject) => {
      this.waiters.add((waiter = reject));
      start().then(resolve, reject);
    })
      .catch((error) => Promise.reject(this.blame(error)))
      .finally(() => this.waiters.delete(waiter));
  }

  compile(program: Program, options: CompileOptions): Promise<DeviceKernel> {
    const compile = (): Promise<DeviceKernel> => this.backend.compile(program, options);
    return within(COMPILE_SECONDS, 'unsupported', 'compiling the kernel', this.wait(compile));
  }

  /** Asks the device for an answer, which vouches for the commands so far unless a failure comes first. */
  async confirm<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    const { batch } = this;
    this.batch = {};
    this.unconfirmed.add(batch);
    try {
      const answer = await this.wait(ask);
      await this.lateFailures;
      const error = this.lost ?? batch.error;
      if (error) throw error;
      return answer;
    } finally {
      this.unconfirmed.delete(batch);
    }
  }

  /** For a failure that cannot be pinned on one command. */
  failUnconfirmed(error: DownlevelError): void {
    this.distrust(error)?.failLate(error);
  }

  /** `reason` is what any further use of it fails with. */
  close(reason = destroyedError()): void {
    if (this.closed) return;
    this.closed = true;
    this.listener = undefined;
    this.lose(reason);
    this.backend.destroy();
  }

  /** Spoils all that it has not yet confirmed. Gives whoever should hear of that. */
  private distrust(error: DownlevelError): DeviceListener | undefined {
    for (const batch of [this.batch, ...this.unconfirmed]) batch.error ??= error;
    this.batch = {};
    return this.listener;
  }

  private lose(error: DownlevelError, evicted?: boolean): void {
    if (this.lost) return;
    const { listener } = this;
    this.lost = error;
    this.listener = undefined;
    listener?.interrupt({ kind: 'lost', device: this, error, evicted });
    for (const reject of this.waiters) reject(error);
  }
}
