// Shows where a frame's time goes.
import { FRAME_BUDGET_MS } from '../src/embed/governor.js';
import { find, setText } from './shared/dom.js';
import type { Stage } from './stage.js';

const PIECES = ['compute', 'readBack', 'draw'] as const;

export function showTimes(stages: readonly Stage[], framesPerSecond: number): void {
  const times = PIECES.map((piece) => stages.reduce((sum, stage) => sum + (stage.times?.[piece] ?? 0), 0));
  const fullBar = Math.max(FRAME_BUDGET_MS, times[0] + times[1] + times[2]);
  PIECES.forEach((piece, index) => {
    find(`#meter .bar .${piece}`).style.width = `${(100 * times[index]) / fullBar}%`;
    setText(find(`#meter .${piece} dd`), `${times[index].toFixed(1)} ms`);
  });
  setText(find('#rate'), `${framesPerSecond.toFixed(framesPerSecond < 10 ? 1 : 0)} fps`);
}
