import { inMilliseconds, verdict } from '../lib/format.mjs';

/** For the self-test, which is most of `createEngine`. */
const TARGET = 300;

async function measure(backend) {
  const frame = document.createElement('iframe');
  frame.srcdoc = `<script>window.load = () => import('/first-result.js');</script>`;
  await new Promise((resolve) => (document.body.appendChild(frame).onload = resolve));
  try {
    const { timeFirstResult } = await frame.contentWindow.load();
    const { imported, created, finished } = await timeFirstResult(backend);
    const times = [imported, created - imported, finished - created, finished].map(inMilliseconds);
    return [...times, verdict(created - imported, TARGET, inMilliseconds)];
  } finally {
    frame.remove();
  }
}

export default {
  title: 'Start-up',
  caption:
    'From import to first result, once each, in a new frame, with unminified code from this machine. ' +
    "`createEngine` loads the backend and runs its self-test. A second visit finds the browser's shader caches warm.",
  columns: ['backend', 'visit', 'import', '`createEngine`', 'compile, run and read', 'in all', '`createEngine` target'],
  rows: ({ backends }) =>
    backends.flatMap((backend) =>
      ['first', 'second'].map((visit) => ({ labels: [backend, visit], measure: () => measure(backend) })),
    ),
};
