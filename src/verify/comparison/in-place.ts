import { isKnown } from '../bounds/register.js';
import type { Strays } from '../bounds/shadow.js';
import type { Output } from './output.js';
import { Score } from './score.js';

/** Compares values at the same indices. With `sampled`, what other workgroups may have written is passed over. */
export class InPlace {
  /** The differences that stray writes would explain, if there are no more of them than of those. */
  private readonly suspects = new Map<Strays, Score>();

  constructor(
    private readonly output: Output,
    private readonly score: Score,
    private readonly sampled: boolean,
  ) {}

  compare(start: number, end: number): void {
    const { output, score, sampled } = this;
    const { layout, shadow } = output;
    const { plainStrays, atomicStrays } = shadow;
    for (let index = start; index < end; index++) {
      const writer = output.writerOf(index);
      if (!writer && sampled) continue;
      const isAtomic = layout.isAtomic(index);
      const isOpen = isAtomic ? sampled || atomicStrays.count === Infinity : plainStrays.affected?.[writer];
      const allowance = output.allowanceAt(index);
      if (writer && (isOpen || !isKnown(allowance))) score.inconclusive++;
      else if (!output.agrees(index, index, allowance))
        this.differs(index, isAtomic ? atomicStrays : writer ? undefined : plainStrays);
      else if (output.isVague(index, allowance)) score.inconclusive++;
      else if (writer) score.checked++;
    }
  }

  finish(): void {
    const { score } = this;
    for (const [strays, { checked, wrong, first }] of this.suspects) {
      if (wrong <= strays.count) score.inconclusive += wrong;
      else {
        score.checked += checked;
        score.addWrong(wrong, first);
      }
    }
  }

  private differs(index: number, strays: Strays | undefined): void {
    if (strays && !this.suspects.has(strays)) this.suspects.set(strays, new Score());
    const score = strays ? this.suspects.get(strays)! : this.score;
    if (this.output.writerOf(index)) score.checked++;
    score.addWrong(1, { expectedAt: index, actualAt: index });
  }
}
