// Helpers for the engine's tests, in Node and in the browser.
import { expect } from 'chai';
import { handleOf } from '../../src/core/handle.js';
import { createEngine, DownlevelError } from '../../src/index.js';

export const ADD_ONE = `
  @group(0) @binding(0) var<storage, read_write> data: array<f32>;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] += 1; }`;

export const SCALE = `
  struct Params { factor: f32 }
  @group(0) @binding(0) var<uniform> params: Params;
  @group(0) @binding(1) var<storage> input: array<f32>;
  @group(0) @binding(2) var<storage, read_write> output: array<f32>;
  @group(0) @binding(3) var<storage> unused: array<f32>;
  @compute @workgroup_size(4)
  fn main(@builtin(global_invocation_id) id: vec3u) { output[id.x] = input[id.x] * params.factor; }`;

export const PAINT = `
  @group(0) @binding(0) var<uniform> color: vec4f;
  @group(0) @binding(1) var image: texture_storage_2d<rgba8unorm, write>;
  @compute @workgroup_size(1)
  fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(image, id.xy, color); }`;

export const floats = (...values) => Float32Array.from(values);
export const contents = async (resource, options) => [...(await resource.read(options))];
export const sleep = (milliseconds = 0) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export async function until(condition) {
  while (!condition()) await sleep(2);
}

function checkError(error, code, pattern = /./) {
  expect(error, `a '${code}' error`).to.be.instanceOf(DownlevelError);
  expect(error.code, error.message).to.equal(code);
  expect(error.message).to.match(pattern);
  return error;
}

export function throws(call, code, pattern) {
  let thrown;
  try {
    call();
  } catch (error) {
    thrown = error;
  }
  return checkError(thrown, code, pattern);
}

export async function rejects(promise, code, pattern) {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  return checkError(error, code, pattern);
}

/** Gives tools whose effects are undone after each test of the enclosing suite. */
export function useSandbox() {
  const undo = [];
  afterEach(() => {
    while (undo.length) undo.pop()();
  });
  const sandbox = {
    later: (cleanup) => undo.push(cleanup),
    async engine(options) {
      const engine = await createEngine(options);
      undo.push(() => engine.destroy());
      return engine;
    },
    /** Replaces a property with what `replace` makes of its present value. */
    patch(object, name, replace) {
      const own = Object.getOwnPropertyDescriptor(object, name);
      Object.defineProperty(object, name, { value: replace(object[name]), configurable: true, writable: true });
      undo.push(() => (own ? Object.defineProperty(object, name, own) : delete object[name]));
    },
    /** Collects what is sent to one of the console's methods. */
    console(method) {
      const messages = [];
      sandbox.patch(console, method, () => (message) => messages.push(String(message)));
      return messages;
    },
  };
  return sandbox;
}

/** Collects an engine's events as `[name, payload]`. */
export function recordEvents(engine) {
  const events = [];
  for (const name of ['error', 'lost', 'failed', 'backendchange', 'mismatch', 'hazard']) {
    engine.on(name, (payload) => events.push([name, payload]));
  }
  return events;
}

const runtimes = new WeakMap();

export function runtimeOf(engine) {
  if (globalThis.testsBuiltPackage) throw Object.assign(new Error('The build hides this.'), { needsSource: true });
  if (!runtimes.has(engine)) {
    const probe = engine.buffer(4);
    probe.destroy();
    runtimes.set(engine, handleOf(probe).resource.runtime);
  }
  return runtimes.get(engine);
}

/** The real backend inside an engine, for tests that make it misbehave. */
export const backendOf = (engine) => runtimeOf(engine).selection.main.backend;

/** Compiles a kernel whose dispatches go through `intercept(run, bindings, fail)`, where `run` does the real work. */
export async function interceptedKernel(engine, wgsl, intercept, options) {
  const backend = backendOf(engine);
  const { compile } = backend;
  backend.compile = async (...args) => {
    const kernel = await compile.apply(backend, args);
    return {
      dispatch: (bindings, size, fail) => intercept(() => kernel.dispatch(bindings, size, fail), bindings, fail),
      explain: () => kernel.explain(),
    };
  };
  try {
    // The comment keeps it apart from the ordinary kernel in the cache.
    return await engine.kernel(`${wgsl} // intercepted ${interceptedCount++}`, options);
  } finally {
    backend.compile = compile;
  }
}
let interceptedCount = 0;

/** Holds the engine's queue, as a long dispatch does, until the function returned is called. */
export async function holdQueue(engine) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const kernel = await interceptedKernel(engine, ADD_ONE, () => held, { verify: false });
  kernel.dispatch({ data: engine.buffer(4) }, { threads: 1 });
  return release;
}
