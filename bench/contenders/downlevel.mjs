import { createEngine } from 'downlevel';

export const downlevel = (backend, options) => ({
  name: backend,
  backend,
  async prepare(job, { resources, zeroed = [], dispatches, outputs }) {
    const engine = await createEngine({ backend, ...options });
    const kernel = await engine.kernel(job.wgsl).catch((error) => {
      engine.destroy();
      throw error;
    });
    const bindings = {};
    for (const [name, resource] of Object.entries(resources)) {
      bindings[name] = resource.format ? engine.texture(resource) : engine.buffer(resource);
    }
    const steps = dispatches.map(({ params, uses, workgroups }) => {
      const used = uses
        ? Object.fromEntries(Object.entries(uses).map(([name, key]) => [name, bindings[key]]))
        : bindings;
      return [params ? { ...used, params } : used, { workgroups }];
    });
    return {
      async run() {
        for (const name of zeroed) bindings[name].write(resources[name]);
        for (const step of steps) kernel.dispatch(...step);
        return Object.fromEntries(await Promise.all(outputs.map(async (name) => [name, await bindings[name].read()])));
      },
      destroy: () => engine.destroy(),
    };
  },
});
