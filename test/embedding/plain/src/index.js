import 'downlevel/elements';
import { compute } from './compute.js';

async function main() {
  const page = await compute();
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  const { data } = await new Promise((resolve) => (worker.onmessage = worker.onerror = resolve));
  document.body.insertAdjacentHTML('beforeend', '<downlevel-phantom width="64" paused></downlevel-phantom>');
  document.querySelector('output').append(JSON.stringify({ page, worker: data }));
}

main();
