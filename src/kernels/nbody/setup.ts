// Checks the caller's options and copies them into the layout that the kernels use.
import { badArgument, checkChoice, checkInteger, checkNumber, checkObject, isFiniteFloat, show } from '../arguments.js';
import type { NBodyBodies, NBodyMethod, NBodyOptions } from './types.js';
import { findLostScale, TOO_SMALL, underflows } from './underflow.js';

export const METHODS: readonly NBodyMethod[] = ['direct', 'tiled', 'fast'];

/** The square of a longer distance overflows an f32, and the pull would vanish without a sign. */
const MAX_LENGTH = 1e18;
/** The kernels take bodies that are closer than this to be in one place. */
const MIN_LENGTH = 1e-18;

export interface Setup {
  readonly count: number;
  /** Four floats to a body: x, y, z and mass. */
  readonly bodies: Float32Array;
  /** Four floats to a body: x, y, z and zero. */
  readonly velocities: Float32Array;
  readonly dt: number;
  readonly softeningSquared: number;
  readonly G: number;
  readonly accuracy: number;
  /** A tree needs a centre of mass that lies among the bodies. */
  readonly suitsTree: boolean;
  readonly method?: NBodyMethod;
  readonly workgroupSize?: number;
}

function checkArray(name: string, values: unknown): void {
  if (!Array.isArray(values) && !(ArrayBuffer.isView(values) && 'length' in values)) {
    badArgument(`${name} must be a Float32Array, not ${show(values)}`);
  }
}

function checkTriples(name: string, values: Float32Array, count: number): void {
  if (values.length === 3 * count) return;
  const fault =
    values.length < 3 * count ? `body ${Math.floor(values.length / 3)} is incomplete` : `body ${count} has no mass`;
  badArgument(`${name} has ${values.length} numbers, but ${count} masses need ${3 * count}: ${fault}`);
}

function checkFinite(name: string, values: Float32Array, perBody: number): void {
  for (let index = 0; index < values.length; index++) {
    if (isFiniteFloat(values[index])) continue;
    badArgument(
      `${name}[${index}], of body ${Math.floor(index / perBody)}, is ${show(values[index])}: it must be finite`,
    );
  }
}

/** `index` is -1 if there is none. A plain array, or a Float64Array, can hold such a number. */
function refuseUnderflow(name: string, values: Float32Array, index: number): void {
  if (index >= 0) badArgument(`${name}[${index}] is ${values[index]}, ${TOO_SMALL}: use a smaller unit`);
}

function checkFactor(name: string, value: unknown): number {
  const factor = checkNumber(name, value);
  return underflows(factor) ? badArgument(`${name} is ${factor}, ${TOO_SMALL}: use other units`) : factor;
}

export function checkBodies({ positions, velocities, masses }: NBodyBodies): void {
  checkArray('positions', positions);
  checkArray('velocities', velocities);
  checkArray('masses', masses);
  if (masses.length === 0) badArgument('masses is empty: a system needs at least one body');
  checkTriples('positions', positions, masses.length);
  checkTriples('velocities', velocities, masses.length);
  checkFinite('positions', positions, 3);
  checkFinite('velocities', velocities, 3);
  checkFinite('masses', masses, 1);
  refuseUnderflow('positions', positions, findLostScale(positions));
  refuseUnderflow('velocities', velocities, findLostScale(velocities));
  refuseUnderflow('masses', masses, masses.findIndex(underflows));
}

function toQuads(triples: Float32Array, fourths?: Float32Array): Float32Array {
  const quads = new Float32Array((triples.length / 3) * 4);
  for (let index = 0; index < triples.length; index++) quads[index + Math.floor(index / 3)] = triples[index];
  fourths?.forEach((value, body) => (quads[4 * body + 3] = value));
  return quads;
}

export function readSetup(options: NBodyOptions): Setup {
  checkObject('the options of createNBody', options);
  checkBodies(options);
  const { positions, velocities, masses, G = 1, accuracy = 0.01, method, workgroupSize } = options;
  const far = positions.findIndex((coordinate) => Math.abs(coordinate) > MAX_LENGTH);
  if (far >= 0) {
    badArgument(`positions[${far}], of body ${Math.floor(far / 3)}, is beyond 1e18: use a larger unit of length`);
  }
  if (masses.length > 1 && positions.some(Boolean) && positions.every((each) => Math.abs(each) < MIN_LENGTH)) {
    badArgument(
      'every position is within 1e-18 of the origin, so no body would pull another: use a smaller unit of length',
    );
  }
  const negative = masses.findIndex((mass) => mass < 0);
  const isWeighable = isFiniteFloat(masses.reduce((sum, mass) => sum + mass, 0));
  if (method === 'fast' && negative >= 0) badArgument(`masses[${negative}] is negative, so method cannot be 'fast'`);
  if (method === 'fast' && !isWeighable) badArgument('the masses add up to more than an f32 holds: use a larger unit');

  return {
    count: masses.length,
    bodies: toQuads(positions, masses),
    velocities: toQuads(velocities),
    dt: checkFactor('dt', options.dt),
    softeningSquared: checkNumber('softening', options.softening, 0, MAX_LENGTH) ** 2,
    G: checkFactor('G', G),
    accuracy: checkNumber('accuracy', accuracy, 0.0001, 0.1),
    suitsTree: negative < 0 && isWeighable,
    method: method === undefined ? undefined : checkChoice('method', method, METHODS),
    workgroupSize: workgroupSize === undefined ? undefined : checkInteger('workgroupSize', workgroupSize, 1, 256),
  };
}
