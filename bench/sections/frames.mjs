import { createEngine } from 'downlevel';
import { createNBody, plummerSphere } from 'downlevel/nbody';
import { createPhantom } from 'downlevel/phantom';
import { megabytes, verdict } from '../lib/format.mjs';
import { watchDevices } from '../lib/watch-devices.mjs';

const WARM_UP_FRAMES = 1000;
const FRAMES = 10_000;
// Code that the JavaScript engine compiles late is on the heap too. This allows 50 bytes a frame.
const HEAP_GROWTH = 500_000;
// Only checkpoints read back: a few buffers, every several hundred frames at the most.
const CHECKPOINT_READS = FRAMES / 100;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const nextFrame = () => new Promise(requestAnimationFrame);

/** Gives a function that does what the demo does in a frame, at a tiny size. */
async function createScene(engine, element) {
  const system = await createNBody(engine, { ...plummerSphere({ count: 4 }), method: 'direct', workgroupSize: 4 });
  const phantom = await createPhantom(engine, { width: 8, height: 8, scale: 2 });
  const view = engine.view(element);
  return () => {
    system.step();
    phantom.step();
    view.draw(phantom.render());
    view.points(system.bodies, { count: system.count, stride: 16, components: 3, matrix: IDENTITY });
  };
}

async function measure(backend, getCounts) {
  const engine = await createEngine({ backend });
  const element = document.body.appendChild(document.createElement('div'));
  element.style.cssText = 'width: 8px; height: 8px';
  try {
    const drawFrame = await createScene(engine, element);
    const weighAfter = async (frameCount) => {
      for (let frame = 0; frame < frameCount; frame++) drawFrame();
      await engine.finish();
      // One frame on its own, so that the view lets go of the layers of the others.
      await nextFrame();
      await nextFrame();
      drawFrame();
      await engine.finish();
      // Counting drops the records of collected objects, which a second collection takes off the heap.
      await globalThis.gc({ type: 'major', execution: 'async' });
      const counts = getCounts();
      await globalThis.gc({ type: 'major', execution: 'async' });
      return { ...counts, heap: performance.memory.usedJSHeapSize };
    };
    const before = await weighAfter(WARM_UP_FRAMES);
    const after = await weighAfter(FRAMES);
    return [
      `${megabytes(before.heap)} to ${megabytes(after.heap)}`,
      verdict(after.heap - before.heap, HEAP_GROWTH, megabytes),
      `${before.liveObjects} to ${after.liveObjects}`,
      verdict(after.liveObjects - before.liveObjects, 0),
      String(after.reads - before.reads),
      verdict(after.reads - before.reads, CHECKPOINT_READS),
    ];
  } finally {
    engine.destroy();
    element.remove();
  }
}

export default {
  title: '10,000 frames',
  caption:
    'Each frame steps 4 bodies and an 8 x 8 phantom ball and draws both, with no wait between frames. ' +
    'Counts are taken after 1,000 frames of warm-up, and again at the end. The read-backs are checkpoints.',
  columns: ['backend', 'heap', 'target growth', 'device objects', 'target growth', 'read-backs', 'target'],
  rows: ({ backends }) =>
    backends.map((backend) => ({
      labels: [backend],
      measure: () => watchDevices((getCounts) => measure(backend, getCounts)),
    })),
};
