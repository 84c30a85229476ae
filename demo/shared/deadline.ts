const TICKS_PER_SECOND = 4;

export class NoAnswer extends Error {}

/** Rejects if `work` is still pending after `seconds`. Time that the page spends hidden or asleep does not count. */
export function within<Value>(seconds: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    let ticks = 0;
    const timer = setInterval(() => {
      if (document.hidden || ++ticks < seconds * TICKS_PER_SECOND) return;
      clearInterval(timer);
      reject(new NoAnswer(`no answer in ${seconds} s`));
    }, 1000 / TICKS_PER_SECOND);
    work.then(resolve, reject).finally(() => clearInterval(timer));
  });
}
