// Checks the caller's options and copies them into the layout that the kernels use.
import { badArgument, checkInteger, checkNumber, checkObject, isFiniteFloat, show } from '../arguments.js';
import type { NBodyMethod, NBodyOptions } from './types.js';

export const METHODS: readonly NBodyMethod[] = ['direct', 'tiled'];

/** The square of a longer distance overflows an f32, and the pull would vanish without a sign. */
const MAX_LENGTH = 1e18;

export interface Setup {
  readonly count: number;
  /** Four floats to a body: x, y, z and mass. */
  readonly bodies: Float32Array;
  /** Four floats to a body: x, y, z and zero. */
  readonly velocities: Float32Array;
  readonly dt: number;
  readonly softeningSquared: number;
  readonly G: number;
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

function finiteValue(name: string, values: Float32Array, index: number, body: number): number {
  const value = values[index];
  if (!isFiniteFloat(value)) badArgument(`${name}[${index}], of body ${body}, is ${show(value)}: it must be finite`);
  return value;
}

export function readSetup(options: NBodyOptions): Setup {
  checkObject('the options of createNBody', options);
  const { positions, velocities, masses, G = 1, method, workgroupSize } = options;
  checkArray('positions', positions);
  checkArray('velocities', velocities);
  checkArray('masses', masses);
  const count = masses.length;
  if (count === 0) badArgument('masses is empty: a system needs at least one body');
  checkTriples('positions', positions, count);
  checkTriples('velocities', velocities, count);
  if (method !== undefined && !METHODS.includes(method)) {
    badArgument(`method must be ${METHODS.map(show).join(' or ')}, not ${show(method)}`);
  }

  const setup: Setup = {
    count,
    bodies: new Float32Array(4 * count),
    velocities: new Float32Array(4 * count),
    dt: checkNumber('dt', options.dt),
    softeningSquared: checkNumber('softening', options.softening, 0, MAX_LENGTH) ** 2,
    G: checkNumber('G', G),
    method,
    workgroupSize: workgroupSize === undefined ? undefined : checkInteger('workgroupSize', workgroupSize, 1, 256),
  };
  for (let body = 0; body < count; body++) {
    for (let axis = 0; axis < 3; axis++) {
      const index = 3 * body + axis;
      const coordinate = finiteValue('positions', positions, index, body);
      if (Math.abs(coordinate) > MAX_LENGTH) {
        badArgument(`positions[${index}], of body ${body}, is beyond 1e18: use a larger unit of length`);
      }
      setup.bodies[4 * body + axis] = coordinate;
      setup.velocities[4 * body + axis] = finiteValue('velocities', velocities, index, body);
    }
    setup.bodies[4 * body + 3] = finiteValue('masses', masses, body, body);
  }
  return setup;
}
