// Guesses what a source leaves unsaid. Each guess is the text of a setting, so the visitor can read it and take it over.
import type { Kernel } from 'downlevel';
import { covers } from './fill.js';
import { scalarsOf, type Scalar } from './scalars.js';
import { countOf, type Settings, type Size } from './settings.js';
import type { BufferVariable, TextureVariable, Variable } from './variables.js';

/** By the number of axes, less one. */
const USUAL_SIZES: readonly Size[] = [[1024], [128, 128], [16, 16, 16]];

const isWrittenTexture = (variable: Variable): variable is TextureVariable =>
  variable.kind === 'texture' && variable.isWritten;

/** One for each texel of the texture that it writes, or else a usual number with as many axes as a workgroup. */
function guessThreads(settings: Settings, variables: readonly Variable[], { workgroupSize }: Kernel): Size {
  const texture = variables.find(isWrittenTexture);
  const given = settings.sizes.find(({ name }) => name === texture?.name)?.size;
  const groupAxes = workgroupSize[2] > 1 ? 3 : workgroupSize[1] > 1 ? 2 : 1;
  const size = given ?? USUAL_SIZES[Math.max(groupAxes, texture?.axes ?? 1) - 1];
  return size.map((side, axis) => workgroupSize[axis] * Math.ceil(side / workgroupSize[axis]));
}

function guessSize(variable: Variable, threads: Size): Size | undefined {
  if (variable.kind === 'sampler') return undefined;
  if (variable.kind !== 'texture') return variable.isRuntimeSized ? threads : undefined;
  return threads.length === variable.axes ? threads : USUAL_SIZES[variable.axes - 1];
}

/** Goes by the name, since a size or a count of 1 would leave most invocations with nothing to do. */
function guessUniform(path: string, scalars: readonly Scalar[], threads: Size): string {
  const name = path.replace(/.*\.|_/g, '').toLowerCase();
  const [width, height = 1, depth = 1] = threads;
  if (/^w$|width|^col(umn)?s$/.test(name)) return `${width}`;
  if (/^h$|height|^rows$/.test(name)) return `${height}`;
  if (/size|resolution|^dim|^grid$/.test(name) && scalars.length > 1) {
    return [width, height, depth].slice(0, scalars.length).join(' ');
  }
  if (/^(n|len|size)$|^num|count$|length$/.test(name)) return `${countOf(threads)}`;
  if (/^(dt|delta(t|time)?|timestep)$/.test(name) && scalars[0].kind === 'float') return '0.01';
  if (/^t$|time$/.test(name)) return 'time';
  return /^(step|frame|tick)$/.test(name) ? 'step' : '1';
}

function guessUniforms({ name, layout }: BufferVariable, { fills }: Settings, threads: Size): string[] {
  const scalars = scalarsOf(name, layout);
  const paths = [...new Set(scalars.map(({ path }) => path))].filter(
    (path) => !fills.some((fill) => covers(fill, path)),
  );
  const scalarsAt = (path: string): Scalar[] => scalars.filter((scalar) => scalar.path === path);
  return paths.map((path) => `fill ${path} ${guessUniform(path, scalarsAt(path), threads)}`);
}

function guessFills(settings: Settings, variables: readonly Variable[], threads: Size): string[] {
  const isFilled = (name: string): boolean => settings.fills.some((fill) => fill.name === name);
  const data = variables.filter(({ kind }) => kind === 'storage' || kind === 'texture');
  const hasInput = settings.setup.length > 0 || data.some(({ name, isWritten }) => !isWritten || isFilled(name));
  return variables.flatMap((variable) => {
    const { name, kind, type, isWritten } = variable;
    if (variable.kind === 'uniform') return guessUniforms(variable, settings, threads);
    if (kind === 'sampler' || isFilled(name)) return [];
    if (!isWritten) return `fill ${name} ${type.startsWith('texture_2d') ? 'picture' : 'random'}`;
    // A kernel with no other input works in place, and zeros would show nothing of it.
    return `fill ${name} ${hasInput || kind === 'texture' || type.includes('atomic') ? 0 : 'index'}`;
  });
}

/** `first` is the first kernel of a step. */
export function defaultsFor(settings: Settings, variables: readonly Variable[], first: Kernel): string[] {
  const threads = settings.threads ?? settings.run[0]?.threads ?? guessThreads(settings, variables, first);
  const needsThreads = !settings.threads && [...settings.setup, ...settings.run].some((call) => !call.threads);
  const sizeGivenFor = (...names: string[]): Size | undefined =>
    settings.sizes.find(({ name }) => names.includes(name))?.size;
  const sizes = variables.flatMap((variable) => {
    const { name } = variable;
    const partners = settings.swaps.map((swap) => [swap.name, swap.other]).find((pair) => pair.includes(name)) ?? [];
    const usual = sizeGivenFor(name) ? undefined : guessSize(variable, threads);
    return usual ? `size ${name} ${(sizeGivenFor(...partners) ?? usual).join(' ')}` : [];
  });
  const written = variables.filter(({ isWritten }) => isWritten).reverse();
  const shown = written.find(isWrittenTexture) ?? written[0];
  return [
    ...(needsThreads ? [`threads ${threads.join(' ')}`] : []),
    ...sizes,
    ...guessFills(settings, variables, threads),
    ...(settings.show || !shown ? [] : [`show ${shown.name}`]),
  ];
}
