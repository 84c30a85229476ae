// Stands in for the GPU backends, so that Node can try many orderings of faults. The `cpu` backend does the arithmetic.
import { createBackend } from '../../src/backends/cpu/index.js';
import { LOADERS } from '../../src/core/device.js';
import { DownlevelError } from '../../src/index.js';
import { runtimeOf } from './engine.mjs';

export { runtimeOf };

const nextTask = () => new Promise((resolve) => setImmediate(resolve));

async function createDevice(name, hooks, world) {
  const cpu = await createBackend();
  const lossError = new DownlevelError('lost', `the ${name} device was lost`);
  const device = { name, alive: true, live: new Set(), reports: [], dispatches: 0, reads: 0 };
  const checkAlive = () => {
    if (!device.alive) throw lossError;
  };

  /** Like a GPU, it answers late, and only after reporting what went wrong before the question. */
  async function answer(result) {
    const reports = device.reports.splice(0);
    await nextTask();
    world.onStep?.('answer', device);
    checkAlive();
    for (const report of reports) report();
    return result;
  }

  function wrap(resource) {
    checkAlive();
    const { read, destroy } = resource;
    device.live.add(resource);
    return Object.assign(resource, {
      read: (...args) => (device.reads++, answer(read.apply(resource, args))),
      destroy: () => (device.live.delete(resource), destroy.call(resource)),
    });
  }

  /** With `late`, calls fail before the engine is told, as they do in WebGL. */
  device.lose = ({ late = false } = {}) => {
    device.alive = false;
    if (late) setImmediate(() => hooks.onLost(lossError));
    else hooks.onLost(lossError);
  };
  device.reportCorrupt = () =>
    void device.reports.push(() => hooks.onCorrupt(new DownlevelError('limit', 'a draw was dropped')));
  device.backend = {
    ...cpu,
    name,
    createBuffer: (byteLength) => wrap(cpu.createBuffer(byteLength)),
    createTexture: (shape) => wrap(cpu.createTexture(shape)),
    async compile(program, options) {
      await nextTask();
      await world.onStep?.('compile', device);
      checkAlive();
      if (world.refuses?.(program, device)) throw new DownlevelError('unsupported', 'too large');
      const kernel = await cpu.compile(program, options);
      return {
        explain: () => kernel.explain(),
        dispatch(bindings, size, fail) {
          checkAlive();
          device.dispatches++;
          const run = () => kernel.dispatch(bindings, size, fail);
          const failLate = (error) => void device.reports.push(() => fail(error));
          return world.onDispatch ? world.onDispatch({ run, failLate, device, program, bindings, options }) : run();
        },
      };
    },
    finish: () => answer(),
    destroy() {
      device.alive = false;
      cpu.destroy();
    },
  };
  return device;
}

/**
 * Replaces `webgpu` and `webgl2` until the sandbox is undone. Gives the world: its `devices` so far, the `latest`, and
 * hooks to set: `onStep(step, device)`, `onDispatch(job)`, `refuses(program, device)` and `blocks(name)`.
 */
export function mockGpus(sandbox) {
  const world = {
    devices: [],
    get latest() {
      return world.devices[world.devices.length - 1];
    },
  };
  for (const name of ['webgpu', 'webgl2']) {
    sandbox.patch(LOADERS, name, () => async () => ({
      async createBackend(hooks) {
        if (await world.blocks?.(name)) throw new DownlevelError('unavailable', 'blocked');
        const device = await createDevice(name, hooks, world);
        world.devices.push(device);
        world.onStep?.('create', device);
        return device.backend;
      },
    }));
  }
  return world;
}

/** Resolves once the engine has taken a checkpoint of all the work so far. */
export async function checkpoint(engine) {
  const { takeCheckpoint } = await import('../../src/core/checkpoint.js');
  await takeCheckpoint(runtimeOf(engine));
}
