export { clamp } from '../../src/embed/governor.js';

export function withCommas(count: number): string {
  return count.toLocaleString('en');
}
