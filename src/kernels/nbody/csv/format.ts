import { checkObject } from '../../arguments.js';
import { checkBodies } from '../setup.js';
import type { NBodyBodies } from '../types.js';
import { COLUMNS } from './columns.js';

/** Nine digits always bring an f32 back, and most need fewer. */
function formatFloat(number: number): string {
  const value = Math.fround(number);
  if (Object.is(value, -0)) return '-0';
  for (let digits = 7; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(rounded) === value) return String(rounded);
  }
}

/** CSV from which `parseBodies` gives back every bit. */
export function formatBodies(bodies: NBodyBodies): string {
  checkObject('the bodies', bodies);
  checkBodies(bodies);
  const { positions, velocities, masses } = bodies;
  const lines = Array.from(masses, (mass, body) => {
    const [start, end] = [3 * body, 3 * body + 3];
    return [...positions.slice(start, end), ...velocities.slice(start, end), mass].map(formatFloat).join();
  });
  return `${COLUMNS.join()}\n${lines.join('\n')}\n`;
}
