// A plan's buffers and textures on one engine, and the dispatches over them.
import type { Buffer, Engine, Kernel, Sampler, Texture } from 'downlevel';
import type { Pass, Plan } from '../plan/plan.js';
import type { Resource } from '../plan/resources.js';

export type Kernels = ReadonlyMap<string, Kernel>;

export class Simulation {
  private readonly data = new Map<string, Buffer | Texture>();
  private readonly sampler: Sampler;

  private constructor(
    private readonly engine: Engine,
    private readonly plan: Plan,
  ) {
    this.sampler = engine.sampler({ magFilter: 'linear', minFilter: 'linear' });
  }

  /** Gives `use` a simulation that has been set up, and frees it afterwards. */
  static async using<Result>(
    engine: Engine,
    plan: Plan,
    kernels: Kernels,
    use: (simulation: Simulation) => Promise<Result>,
  ): Promise<Result> {
    const simulation = new Simulation(engine, plan);
    try {
      for (const resource of plan.resources) simulation.allocate(resource);
      simulation.dispatch(plan.setup, kernels);
      await engine.finish();
      return await use(simulation);
    } finally {
      for (const resource of simulation.data.values()) resource.destroy();
    }
  }

  /** Steps are counted from 0, and taken in order. */
  step(step: number, kernels: Kernels): void {
    const { data, plan } = this;
    for (const [name, other] of step > 0 ? plan.swaps : []) {
      const [first, second] = [data.get(name)!, data.get(other)!];
      data.set(name, second).set(other, first);
    }
    for (const { variable, contentsAt } of plan.resources)
      if (contentsAt) data.get(variable.name)!.write(contentsAt(step), 0);
    this.dispatch(plan.passes, kernels);
  }

  readOutput(): Promise<Uint8Array> {
    return (this.data.get(this.plan.display.name) as Buffer).read({ as: Uint8Array });
  }

  private allocate({ variable, size, contents }: Resource): void {
    const { engine, data } = this;
    if (variable.kind === 'texture') {
      const { name, dimension, format } = variable;
      const [width, height, depthOrArrayLayers] = size;
      data.set(name, engine.texture({ width, height, depthOrArrayLayers, dimension, format, data: contents }));
    } else if (variable.kind !== 'sampler') data.set(variable.name, engine.buffer(contents));
  }

  private dispatch(passes: readonly Pass[], kernels: Kernels): void {
    for (const { entryPoint, threads } of passes) {
      const kernel = kernels.get(entryPoint)!;
      const bindings = Object.fromEntries(
        kernel.bindings.map(({ name }) => [name, this.data.get(name) ?? this.sampler]),
      );
      kernel.dispatch(bindings, { threads });
    }
  }
}
