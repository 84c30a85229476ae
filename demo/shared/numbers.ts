export { clamp } from '../../src/embed/governor.js';

export function withCommas(count: number): string {
  return count.toLocaleString('en');
}

export function formatMilliseconds(milliseconds: number): string {
  return `${Number(milliseconds.toPrecision(2))} ms`;
}
