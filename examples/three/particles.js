// What the two pages have in common.
export const COUNT = 30_000;
export const LOOK = { color: 0x55aaff, opacity: 0.6, transparent: true, depthWrite: false };

/** Gives the buffer of positions, four floats each, and a function that moves them on by one frame. */
export async function createParticles(engine) {
  const kernel = await engine.kernel(await (await fetch('attractor.wgsl')).text());
  const positions = engine.buffer(Float32Array.from({ length: 4 * COUNT }, () => Math.random() - 0.5));
  return { positions, step: () => kernel.dispatch({ positions, dt: 0.02 }, { threads: COUNT }) };
}

/** Keeps the picture the size of the window. */
export function frame(renderer, camera) {
  camera.position.set(0, 2, 4.5);
  camera.lookAt(0, 0.6, 0);
  function fit() {
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  fit();
  addEventListener('resize', fit);
}
