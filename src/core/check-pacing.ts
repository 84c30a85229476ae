// Keeps a page interactive under `?crosscheck=1`, by leaving some dispatches unchecked.

/** Checks may take this share of the time, after a first burst. */
const SHARE = 0.25;
const BURST_MILLISECONDS = 1000;
/** A kernel that has not been dispatched for this long loses its turn. */
const IDLE_MILLISECONDS = 500;

export class CheckPacer {
  private credit = BURST_MILLISECONDS;
  private updated = performance.now();
  /** When each kernel that waits for a check was last dispatched, longest wait first. */
  private readonly waiting = new Map<object, number>();

  /** Says whether to check this dispatch of `kernel`. Kernels take turns. */
  allows(kernel: object): boolean {
    const now = performance.now();
    this.credit = Math.min(BURST_MILLISECONDS, this.credit + SHARE * (now - this.updated));
    this.updated = now;
    this.waiting.set(kernel, now);
    for (const [other, seen] of this.waiting) {
      if (other !== kernel && now - seen < IDLE_MILLISECONDS) return false;
      if (other === kernel && this.credit <= 0) return false;
      this.waiting.delete(other);
      if (other === kernel) break;
    }
    return true;
  }

  spend(milliseconds: number): void {
    this.credit -= milliseconds;
  }
}
