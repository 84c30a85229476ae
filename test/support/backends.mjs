/** The backends under test: the browser runner sets them, and Node has only `cpu`. */
export const backends = globalThis.testBackends ?? ['cpu'];

/** Repeats a suite for each backend under test, or for those of them that `only` lists. */
export function forEachBackend(defineSuite, only = backends) {
  for (const backend of backends.filter((name) => only.includes(name))) {
    describe(`on ${backend}`, function () {
      defineSuite.call(this, backend);
    });
  }
}

/** Makes one engine for the enclosing suite, as the `engine` of the object returned, and destroys it afterwards. */
export function useEngine(options) {
  const context = { engine: undefined };
  before(async () => {
    const { createEngine } = await import('../../src/index.js');
    context.engine = await createEngine(options);
  });
  after(() => context.engine?.destroy());
  return context;
}
