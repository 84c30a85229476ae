import { createEngine } from 'downlevel';

/** Gives `use` a new engine, and destroys it afterwards. */
export async function withEngine(options, use) {
  const engine = await createEngine(options);
  try {
    return await use(engine);
  } finally {
    engine.destroy();
  }
}

export async function requestBareDevice() {
  return (await navigator.gpu.requestAdapter()).requestDevice();
}
