// Turns a source into everything that a backend needs to run it.
import type { Engine, Kernel, KernelOptions } from 'downlevel';
import { SettingError, type Place } from '../problems.js';
import { defaultsFor } from './defaults.js';
import { displayOf, type Display } from './display.js';
import { outlineOf, SETTING_MARK } from './outline.js';
import { resourceOf, type Resource } from './resources.js';
import { countOf, parseSettings, SYNTAX, type Call, type Settings, type Size } from './settings.js';
import { variablesOf, type Variable } from './variables.js';

const USUAL_CHECKS = 2;
const USUAL_LOOP_BUDGET = 1_000_000;

export interface Pass {
  readonly entryPoint: string;
  readonly threads: Size;
}

export interface Plan {
  readonly source: string;
  readonly options: KernelOptions;
  readonly setup: readonly Pass[];
  /** Those of each step. */
  readonly passes: readonly Pass[];
  readonly steps: number;
  readonly checks: number;
  readonly resources: readonly Resource[];
  readonly swaps: readonly (readonly [string, string])[];
  readonly display: Display;
  /** The settings that were guessed, as they would be written. */
  readonly defaults: readonly string[];
}

/** Each entry point's kernel. */
export async function compile(
  engine: Engine,
  source: string,
  entryPoints: readonly string[],
  options: KernelOptions,
): Promise<Map<string, Kernel>> {
  const kernels = new Map<string, Kernel>();
  for (const entryPoint of entryPoints)
    kernels.set(entryPoint, await engine.kernel(source, { ...options, entryPoint }));
  return kernels;
}

/** The engine asks for an override by its own option, which a visitor has no way to give. */
function speakOfSettings(error: Error): never {
  error.message = error.message.replace(" in 'constants'", `. Write: ${SETTING_MARK} override ${SYNTAX.override[0]}`);
  throw error;
}

function checkName(what: string, name: string, valid: readonly string[], place?: Place): void {
  if (valid.includes(name)) return;
  throw new SettingError(
    `There is no ${what} '${name}'. There ${valid.length === 1 ? 'is' : 'are'}: ${valid.join(', ') || 'none'}.`,
    place,
  );
}

function checkVariableNames({ sizes, fills, swaps, show }: Settings, variables: readonly Variable[]): void {
  const valid = variables.filter(({ kind }) => kind !== 'sampler').map(({ name }) => name);
  const partners = swaps.map(({ other, place }) => ({ name: other, place }));
  for (const { name, place } of [...sizes, ...fills, ...swaps, ...partners, ...(show ? [show] : [])]) {
    checkName('buffer or texture in use named', name, valid, place);
  }
}

/** A sampled texture that changes places with a storage texture needs its format. */
function withSharedFormat(variable: Variable, variables: readonly Variable[], { swaps }: Settings): Variable {
  if (variable.kind !== 'texture' || variable.type.includes('storage')) return variable;
  const pair = swaps.map(({ name, other }) => [name, other]).find((names) => names.includes(variable.name));
  const partner = variables.find((other) => other !== variable && pair?.includes(other.name));
  return partner?.kind === 'texture' ? { ...variable, format: partner.format } : variable;
}

function checkSwaps({ swaps }: Settings, resources: readonly Resource[]): void {
  for (const { name, other, place } of swaps) {
    const [first, second] = [name, other].map((wanted) => {
      const { variable, size, contents } = resources.find((each) => each.variable.name === wanted)!;
      return variable.kind === 'texture' ? `${countOf(size)} texels of ${variable.format}` : `${contents.length} bytes`;
    });
    if (first === second) continue;
    throw new SettingError(
      `Only like variables can swap, but '${name}' is ${first} and '${other}' is ${second}.`,
      place,
    );
  }
}

export async function makePlan(engine: Engine, source: string): Promise<Plan> {
  const { entryPoints, settingLines } = outlineOf(source);
  const given = parseSettings(settingLines);
  const options = { constants: given.overrides, loopBudget: given.loopBudget ?? USUAL_LOOP_BUDGET };
  // The compiler knows best what is wrong with a source that seems to have none.
  if (entryPoints.length === 0) await engine.kernel(source, options);
  const unlisted = entryPoints.filter((entryPoint) => !given.setup.some(({ name }) => name === entryPoint));
  const impliedRuns = given.run.length > 0 ? [] : unlisted.map((name) => `run ${name}`);
  const settingsWith = (texts: string[]): Settings =>
    parseSettings([...settingLines, ...texts.map((text) => ({ text }))]);

  const listed = settingsWith(impliedRuns);
  const calls = [...listed.setup, ...listed.run];
  for (const { name, place } of calls) checkName('compute entry point', name, entryPoints, place);
  if (listed.run.length === 0) throw new SettingError('No entry point is left to run in a step.', calls[0]?.place);
  const called = calls.map(({ name }) => name);
  const kernels = await compile(engine, source, called, options).catch(speakOfSettings);
  const variables = variablesOf(kernels.values());
  checkVariableNames(listed, variables);

  const defaults = [...impliedRuns, ...defaultsFor(listed, variables, kernels.get(listed.run[0].name)!)];
  const settings = settingsWith(defaults);
  const resources = variables.map((variable) => resourceOf(withSharedFormat(variable, variables, settings), settings));
  checkSwaps(settings, resources);
  const passOf = ({ name, threads }: Call): Pass => ({ entryPoint: name, threads: threads ?? settings.threads! });
  return {
    source,
    options,
    setup: settings.setup.map(passOf),
    passes: settings.run.map(passOf),
    steps: settings.steps ?? 1,
    checks: settings.check ?? USUAL_CHECKS,
    resources,
    swaps: settings.swaps.map(({ name, other }) => [name, other]),
    display: displayOf(settings, resources),
    defaults,
  };
}
