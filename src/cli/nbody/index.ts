// `downlevel nbody`
import { access, constants, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createEngine, type Engine } from '../../index.js';
import { checkInteger } from '../../kernels/arguments.js';
import { formatBodies } from '../../kernels/nbody/csv/index.js';
import { createNBody, type NBody, type NBodyOptions } from '../../kernels/nbody/index.js';
import { METHODS } from '../../kernels/nbody/setup.js';
import { borrowDawn } from '../../testing/dawn.js';
import type { Arguments } from '../arguments.js';
import type { Command, Outcome } from '../command.js';
import { startProgress } from './progress.js';
import { numbersOf, PRESETS, readSystem } from './request.js';

const BACKENDS = ['wasm', 'cpu', 'webgpu'] as const;
/** Steps are queued in batches that grow until one takes this long. */
const BATCH_MS = 50;

/** Before the run, so that a mistake in the path does not cost its result. */
async function checkWritable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new Error(`cannot write ${path}: it is a folder`);
  await access(existing ? path : dirname(path), constants.W_OK).catch(({ message }: Error) => {
    throw new Error(`cannot write ${path}: ${message}`);
  });
}

async function advance(engine: Engine, system: NBody, steps: number): Promise<void> {
  const show = startProgress(steps);
  for (let done = 0, batch = 1; done < steps;) {
    const [start, count] = [performance.now(), Math.min(batch, steps - done)];
    system.step(count);
    await engine.finish();
    show((done += count));
    if (performance.now() - start < BATCH_MS) batch *= 2;
  }
}

async function simulate(engine: Engine, options: NBodyOptions, steps: number, output?: string): Promise<Outcome> {
  const system = await createNBody(engine, options);
  const initial = await system.energy();
  await advance(engine, system, steps);
  const [state, final] = await Promise.all([system.read(), system.energy()]);
  if (!Number.isFinite(final.total))
    throw new Error('the energy is no longer finite: try a smaller --dt or a larger --softening');
  const csv = formatBodies({ ...state, masses: options.masses });
  if (output) await writeFile(output, csv);

  const { count, method, time } = system;
  const { dt, softening, G = 1 } = options;
  const change = final.total - initial.total;
  const drift = change && change / Math.abs(initial.total);
  const summary = [
    `${count} bodies by the ${method} method on ${engine.backend}, with dt ${dt}, softening ${softening} and G ${G}`,
    `energy ${initial.total.toPrecision(7)} at first, and ${final.total.toPrecision(7)} at t = ${Number(time.toPrecision(7))}`,
    `energy drift ${drift.toExponential(2)}`,
  ].join('\n');
  const data = {
    count,
    method,
    backend: engine.backend,
    steps,
    time,
    dt,
    softening,
    G,
    energy: { initial, final, drift },
  };
  if (output) return { status: 0, text: `${summary}\nwrote ${output}`, data: { ...data, output } };
  return { status: 0, text: csv.trimEnd(), remarks: summary, data: { ...data, csv } };
}

async function run(given: Arguments): Promise<Outcome> {
  const steps = checkInteger('--steps', numbersOf(given, 'steps').steps ?? 100, 0);
  const backend = given.choices('backend', BACKENDS).pop();
  const output = given.last('output');
  if (output) await checkWritable(output);
  const options = await readSystem(given);
  const returnDawn = backend === 'webgpu' ? await borrowDawn() : undefined;
  let engine: Engine | undefined;
  try {
    engine = await createEngine({ backend });
    return await simulate(engine, options, steps, output);
  } finally {
    engine?.destroy();
    returnDawn?.();
  }
}

export const nbody: Command = {
  name: 'nbody',
  operands: 'FILE|PRESET',
  summary: `Run a CSV file of bodies, or a preset (${[...PRESETS.keys()].join(', ')}), and write the final state.`,
  options: {
    steps: { value: 'N', help: 'how many steps to take; 100 by default' },
    output: { value: 'FILE', help: 'where the final state goes; by default stdout, with the summary on stderr' },
    count: { value: 'N', help: "a preset's count of bodies; 1024 by default" },
    seed: { value: 'N', help: "a preset's random seed" },
    dt: { value: 'TIME', help: "the time of one step; by default the preset's, or one that suits the file" },
    softening: { value: 'LENGTH', help: "the softening length; by default the preset's, or one that suits the file" },
    G: { value: 'NUMBER', help: 'the gravitational constant; 1 by default' },
    method: { value: METHODS.join('|'), help: 'by default, the quickest' },
    accuracy: { value: 'ERROR', help: "the fast method's median force error; 0.01 by default" },
    backend: { value: BACKENDS.join('|'), help: 'wasm by default; webgpu needs the webgpu package' },
  },
  run,
};
