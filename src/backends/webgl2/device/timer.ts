// Times dispatches with EXT_disjoint_timer_query_webgl2. It is loaded only when timing is on.
import type { DeviceTimer } from '../../../core/backend.js';
import type { Gpu } from './gpu.js';

/** Milliseconds that a query may take to answer after its draw is done. */
const DEADLINE = 1000;

interface TimerExtension {
  readonly TIME_ELAPSED_EXT: number;
  readonly GPU_DISJOINT_EXT: number;
}

export function createTimer(gpu: Gpu): DeviceTimer | undefined {
  const { gl } = gpu;
  const extension = gl.getExtension('EXT_disjoint_timer_query_webgl2') as TimerExtension | null;
  if (!extension) return undefined;
  const { TIME_ELAPSED_EXT, GPU_DISJOINT_EXT } = extension;
  let queries: WebGLQuery[] = [];
  let disjoints = 0;
  let disjointsAtStart = 0;

  /** Asking clears the flag, and it voids every query in flight, so it is counted. */
  const countDisjoints = (): number => (disjoints += gl.getParameter(GPU_DISJOINT_EXT) ? 1 : 0);

  /** A query for each draw leaves out the time for which the device waits for the host. */
  function timeDraw(draw: () => void): void {
    const query = gl.createQuery();
    queries.push(query);
    gl.beginQuery(TIME_ELAPSED_EXT, query);
    draw();
    gl.endQuery(TIME_ELAPSED_EXT);
  }

  async function total(own: readonly WebGLQuery[], disjointsBefore: number): Promise<number | undefined> {
    const isAvailable = (query: WebGLQuery): boolean => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE);
    try {
      await gpu.fences.pass();
      const answered = await gpu.poller.within(DEADLINE, () => own.every(isAvailable));
      if (!answered || countDisjoints() !== disjointsBefore) return undefined;
      return own.reduce((sum: number, query) => sum + gl.getQueryParameter(query, gl.QUERY_RESULT), 0) / 1e6;
    } finally {
      for (const query of own) gl.deleteQuery(query);
    }
  }

  countDisjoints();
  return {
    start() {
      queries = [];
      disjointsAtStart = disjoints;
      gpu.aroundDraw = timeDraw;
    },
    stop() {
      gpu.aroundDraw = undefined;
      return total(queries, disjointsAtStart);
    },
  };
}
