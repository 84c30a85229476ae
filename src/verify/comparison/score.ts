/** Two values that are further apart than they may be. */
export interface Difference {
  /** Where the reference has its value, and the device its own. These differ only in a set. */
  readonly expectedAt: number;
  readonly actualAt: number;
  readonly inSet?: boolean;
}

/** How many values were judged, could not be judged, and were wrong. */
export class Score {
  checked = 0;
  inconclusive = 0;
  wrong = 0;
  first?: Difference;

  addWrong(count: number, difference: Difference | undefined): void {
    this.wrong += count;
    if (count && (!this.first || difference!.actualAt < this.first.actualAt)) this.first = difference;
  }
}
