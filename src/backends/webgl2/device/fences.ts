// Learns when the device has done its work, even on drivers whose fences are null or never signal.
import type { Poller } from './wait.js';

// In milliseconds.
const OVERDUE = 1000;
const LONGEST_WAIT = 30_000;
/** How long a fence may lag behind work that is known to be done. */
const GRACE = 500;

export class Fences {
  private trusted = true;
  private latest: Promise<unknown> = Promise.resolve();

  /** `block` returns only when the device has done every command. */
  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly poller: Poller,
    private readonly block: () => void,
  ) {}

  /** Resolves when the device has done every earlier command, and after every earlier call's promise. */
  pass(): Promise<void> {
    const { gl } = this;
    const fence = this.trusted ? gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0) : null;
    const wait = (): Promise<void> => this.wait(fence).finally(() => gl.deleteSync(fence));
    gl.flush();
    return (this.latest = this.latest.then(wait, wait));
  }

  private async wait(fence: WebGLSync | null): Promise<void> {
    const { gl, poller } = this;
    const signalled = (): boolean => !!fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED;
    const patient = fence && this.trusted;
    if (signalled() || (await poller.within(patient ? OVERDUE : 0, signalled))) return;
    if (patient) {
      // Blocking on long work would freeze the page. A query's answer also comes after the work, by another road.
      const query = gl.createQuery();
      gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
      gl.endQuery(gl.ANY_SAMPLES_PASSED);
      gl.flush();
      await poller.within(LONGEST_WAIT, () => signalled() || gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE));
      gl.deleteQuery(query);
      if (signalled()) return;
    }
    this.block();
    if (patient) this.trusted = await poller.within(GRACE, signalled);
  }
}
