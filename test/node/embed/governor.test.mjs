import { expect } from 'chai';
import { Governor, typical } from '../../../src/embed/governor.js';

const REFRESH_MS = 1000 / 60;

/** Runs the governor against a model of a device, on a 60 Hz display. `costs` are each load's ms at an effort of 1. */
function settle(costs, { displayMs = 0, rounds = 40, ...traits } = {}) {
  const loads = costs.map(() => ({ effort: 2, minEffort: 0.01, maxEffort: 4096, share: 1, scene: {}, ...traits }));
  const governor = new Governor();
  let work;
  const intervals = Array.from({ length: rounds }, () => {
    work = loads.reduce((sum, load, index) => sum + (load.work = load.effort * costs[index]), 0);
    const interval = Math.max(work, displayMs, REFRESH_MS);
    governor.adjust(loads, interval);
    return interval;
  });
  return { slowest: Math.max(...intervals.slice(-rounds / 4)), work, efforts: loads.map(({ effort }) => effort) };
}

describe('the governor', () => {
  for (const cost of [0.01, 1, 12, 50]) {
    it(`holds 30 frames a second, and uses the time, when an effort of 1 takes ${cost} ms`, () => {
      const { slowest, work } = settle([cost, cost]);
      expect(slowest).to.be.below(1000 / 30);
      expect(work).to.be.above(14);
    });
  }

  it('settles twenty loads in a few rounds', () => {
    expect(settle(Array(20).fill(10), { rounds: 8 }).slowest).to.be.below(1000 / 30);
  });

  it('takes from the heavy load, and not from the light one beside it', () => {
    const { slowest, efforts } = settle([100, 0.5], { maxEffort: 2 });
    expect(slowest).to.be.below(1000 / 30);
    expect(efforts[1]).to.equal(2);
  });

  it('reaches the full effort where there is time for it', () => {
    expect(settle([0.01], { maxEffort: 8.4 }).efforts).to.deep.equal([8.4]);
  });

  it('does not give up detail when the display is what is slow', () => {
    expect(Math.min(...settle([1, 1], { displayMs: 50 }).efforts)).to.be.at.least(2);
  });

  it('leaves alone what is pinned', () => {
    expect(settle([50, 50], { isPinned: true }).efforts).to.deep.equal([2, 2]);
  });

  it('discounts one stall', () => {
    expect(typical([10, 10, 10, 5000])).to.equal(15);
  });
});
