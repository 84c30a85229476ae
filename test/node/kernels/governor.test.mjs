import { expect } from 'chai';
import { Governor } from '../../../demo/governor.js';

const REFRESH_MS = 1000 / 60;

/** Runs the governor against a model of a device, on a 60 Hz display, and gives where it ends. */
function settle({ msPerEffort, displayMs = 0, isPinned = false }) {
  const stages = [true, false].map((isMain) => ({ isMain, isPinned, effort: 2, maxEffort: 4096, scene: {} }));
  const governor = new Governor();
  const intervals = Array.from({ length: 40 }, () => {
    for (const stage of stages) stage.times = { compute: stage.effort * msPerEffort, draw: 0 };
    const work = stages[0].times.compute + stages[1].times.compute;
    const interval = Math.max(work, displayMs, REFRESH_MS);
    governor.adjust(stages, interval);
    return interval;
  });
  return { slowest: Math.max(...intervals.slice(-10)), efforts: stages.map(({ effort }) => effort) };
}

describe("the demo's governor", () => {
  for (const msPerEffort of [0.01, 1, 12, 50]) {
    it(`holds 30 frames a second, and uses the time, when an effort of 1 takes ${msPerEffort} ms`, () => {
      const { slowest, efforts } = settle({ msPerEffort });
      expect(slowest).to.be.below(1000 / 30);
      expect((efforts[0] + efforts[1]) * msPerEffort).to.be.above(14);
    });
  }

  it('does not give up detail when the display is what is slow', () => {
    expect(Math.min(...settle({ msPerEffort: 1, displayMs: 50 }).efforts)).to.be.at.least(2);
  });

  it('leaves alone what the visitor has chosen', () => {
    expect(settle({ msPerEffort: 50, isPinned: true }).efforts).to.deep.equal([2, 2]);
  });
});
