// The panel of `?crosscheck=1`.
import type { Engine } from '../../core/api/engine.js';
import { Tally } from '../report/tally.js';
import type { KernelSummary } from '../report/types.js';
import { Panel } from './panel.js';
import { showDifference } from './pictures.js';

const REFRESH_MILLISECONDS = 200;

/** A page's engines share one panel, and their verdicts stay on it after they are destroyed. */
let shared: { tally: Tally; panel: Panel } | undefined;

/** Lists each kernel's verdict as the engine checks it. Does nothing where there is no document. */
export function showPanel(engine: Engine): void {
  if (typeof document === 'undefined') return;
  if (!shared) {
    const tally = new Tally();
    shared = { tally, panel: new Panel(tally) };
  }
  const { tally, panel } = shared;
  const pictured = new WeakSet<KernelSummary>();
  let isDue = false;
  tally.watch(engine, (kernel, dispatch) => {
    if (panel.dismissed) return;
    if (kernel && dispatch?.texture && !pictured.has(kernel)) {
      pictured.add(kernel);
      panel.attach(kernel, showDifference(dispatch.texture));
    }
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      panel.update();
    }, REFRESH_MILLISECONDS);
  });
  // The engine logs a failure only if nobody listens, and now the panel does.
  const logged = new Set<string>();
  engine.on('error', (error) => {
    const place = `${error.code} ${error.line ?? error.message}`;
    if (!logged.has(place)) console.error(error);
    logged.add(place);
  });
  panel.update();
}
