import { tuning } from '../../src/backends/webgl2/tuning.js';

/** Has WebGL2 specialise even the smallest draws in the enclosing suite, with their lanes in step or in turn. */
export function specialiseAlways({ lanes }) {
  const usual = { ...tuning };
  before(() => Object.assign(tuning, { worthSpecialising: 0, worthWidening: 0, lanes }));
  after(() => Object.assign(tuning, usual));
}
