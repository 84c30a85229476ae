// A progress bar on stderr. A terminal's is redrawn in place, and a log gets a line now and then.

const WIDTH = 30;
const PERIOD_MS = { terminal: 100, log: 5000 };

/** Gives a function to call with the count of steps done. */
export function startProgress(total: number): (done: number) => void {
  const { stderr } = process;
  const start = performance.now();
  let shownAt = start;
  return (done) => {
    const now = performance.now();
    if (done < total && now - shownAt < PERIOD_MS[stderr.isTTY ? 'terminal' : 'log']) return;
    shownAt = now;
    const bar = '#'.repeat(Math.floor((WIDTH * done) / total)).padEnd(WIDTH, '-');
    const seconds = (now - start) / 1000;
    const time = done < total ? `${Math.ceil((seconds * (total - done)) / done)} s left` : `${seconds.toFixed(1)} s`;
    const line = `[${bar}] ${done} of ${total} steps, ${time}`;
    stderr.write(stderr.isTTY ? `\r${line}\u001b[K${done < total ? '' : '\n'}` : `${line}\n`);
  };
}
