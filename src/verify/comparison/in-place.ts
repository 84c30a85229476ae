import { isKnown } from '../bounds/register.js';
import type { Strays } from '../bounds/shadow.js';
import { Tally, type Output } from './output.js';

/** Compares values at the same indices. With `sampled`, what other workgroups may have written is passed over. */
export class InPlace {
  /** The differences that stray writes would explain, if there are no more of them than of those. */
  private readonly suspects = new Map<Strays, Tally>();

  constructor(
    private readonly output: Output,
    private readonly tally: Tally,
    private readonly sampled: boolean,
  ) {}

  compare(start: number, end: number): void {
    const { output, tally, sampled } = this;
    const { layout, shadow } = output;
    const { plainStrays, atomicStrays } = shadow;
    for (let index = start; index < end; index++) {
      const writer = output.writerOf(index);
      if (!writer && sampled) continue;
      const isAtomic = layout.isAtomic(index);
      const isOpen = isAtomic ? sampled || atomicStrays.count === Infinity : plainStrays.affected?.[writer];
      const allowance = output.allowanceAt(index);
      if (writer && (isOpen || !isKnown(allowance))) tally.inconclusive++;
      else if (!output.agrees(index, index, allowance))
        this.differs(index, isAtomic ? atomicStrays : writer ? undefined : plainStrays);
      else if (output.isVague(index, allowance)) tally.inconclusive++;
      else if (writer) tally.checked++;
    }
  }

  finish(): void {
    const { tally } = this;
    for (const [strays, { checked, wrong, first }] of this.suspects) {
      if (wrong <= strays.count) tally.inconclusive += wrong;
      else {
        tally.checked += checked;
        tally.addWrong(wrong, first);
      }
    }
  }

  private differs(index: number, strays: Strays | undefined): void {
    if (strays && !this.suspects.has(strays)) this.suspects.set(strays, new Tally());
    const tally = strays ? this.suspects.get(strays)! : this.tally;
    if (this.output.writerOf(index)) tally.checked++;
    tally.addWrong(1, { expectedAt: index, actualAt: index });
  }
}
