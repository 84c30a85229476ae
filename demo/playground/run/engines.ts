// One engine for each backend, kept from run to run.
import { createEngine, type BackendName, type Engine } from 'downlevel';
import { within } from '../../shared/deadline.js';

const SECONDS_PER_BACKEND = 60;

interface Lease {
  readonly engine: Promise<Engine>;
  readonly lifetime: AbortController;
}

function start(backend: BackendName): Lease {
  const lifetime = new AbortController();
  const options = { backend, urlFlags: false, recover: false, signal: lifetime.signal };
  const engine = createEngine(options).then((started) => {
    // Each of these also reaches the work that it concerns. With no listener, it would be logged as well.
    for (const event of ['error', 'mismatch', 'hazard'] as const) started.on(event, () => {});
    return started;
  });
  return { engine, lifetime };
}

export class Engines {
  private readonly idle = new Map<BackendName, Lease>();

  /**
   * Lends an engine to `work`. Only destroying an engine stops a kernel, so that is what an abort and the time limit
   * do. After any other failure it may be spoilt or lost, and goes too.
   */
  async use<Result>(
    backend: BackendName,
    signal: AbortSignal,
    work: (engine: Engine) => Promise<Result>,
  ): Promise<Result> {
    const lease = this.idle.get(backend) ?? start(backend);
    this.idle.delete(backend);
    const destroy = (): void => lease.lifetime.abort();
    signal.addEventListener('abort', destroy);
    try {
      const result = await within(SECONDS_PER_BACKEND, lease.engine.then(work));
      if (!signal.aborted) this.idle.set(backend, lease);
      return result;
    } catch (error) {
      destroy();
      throw error;
    } finally {
      signal.removeEventListener('abort', destroy);
    }
  }
}
