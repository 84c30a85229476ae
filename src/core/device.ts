import { DownlevelError, type ErrorCode } from '../ir/errors.js';
import type { Program } from '../ir/nodes.js';
import type { Backend, BackendFactory, BackendName, CompileOptions, DeviceKernel } from './backend.js';

export const BACKEND_NAMES: readonly BackendName[] = ['webgpu', 'webgl2', 'wasm', 'cpu'];

const LOADERS: Partial<Record<BackendName, () => Promise<{ createBackend: BackendFactory }>>> = {
  webgpu: () => import('../backends/webgpu/index.js'),
  webgl2: () => import('../backends/webgl2/index.js'),
  cpu: () => import('../backends/cpu/index.js'),
};

/** Wraps whatever else a browser or a backend throws. */
export function toDownlevelError(cause: unknown, code: ErrorCode = 'unsupported'): DownlevelError {
  if (cause instanceof DownlevelError) return cause;
  // A RangeError is how JavaScript refuses an allocation.
  const error = new DownlevelError(cause instanceof RangeError ? 'limit' : code, String(cause));
  return Object.assign(error, { cause });
}

/** For code that could not be downloaded or started. */
export function unavailable(cause: unknown): never {
  throw toDownlevelError(cause, 'unavailable');
}

/** The commands between two points at which the device is asked to answer. */
export interface Batch {
  error?: DownlevelError;
}

export interface DeviceListener {
  lose(error: DownlevelError): void;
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
  lost?: DownlevelError;
  batch: Batch = {};
  private readonly unconfirmed = new Set<Batch>();
  private closed = false;

  static async open(name: BackendName, listener: DeviceListener): Promise<Device> {
    const load = LOADERS[name];
    if (!load) throw new DownlevelError('unavailable', 'not available in this build');
    const device = new Device();
    const { createBackend } = await load();
    device.backend = await createBackend({
      onLost(error) {
        if (device.lost || device.closed) return;
        device.lost = error;
        if (device.backend) listener.lose(error);
      },
      onError(error) {
        if (device.lost || device.closed) return;
        for (const batch of [device.batch, ...device.unconfirmed]) batch.error ??= error;
        device.batch = {};
        if (device.backend) listener.failLate(error);
      },
    });
    if (!device.lost) return device;
    device.close();
    throw device.lost;
  }

  async compile(program: Program, options: CompileOptions): Promise<DeviceKernel> {
    if (this.lost) throw this.lost;
    try {
      return await this.backend.compile(program, options);
    } catch (error) {
      throw this.lost ?? toDownlevelError(error);
    }
  }

  /** Asks the device for an answer, which vouches for the commands so far unless a failure comes first. */
  async confirm<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    if (this.lost) throw this.lost;
    const { batch } = this;
    this.batch = {};
    this.unconfirmed.add(batch);
    try {
      const answer = await ask();
      const error = this.lost ?? batch.error;
      if (error) throw error;
      return answer;
    } catch (error) {
      throw toDownlevelError(error);
    } finally {
      this.unconfirmed.delete(batch);
    }
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.backend.destroy();
  }
}
