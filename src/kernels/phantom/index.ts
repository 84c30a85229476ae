export { createPhantom } from './phantom.js';
export type { Phantom, PhantomColor, PhantomMotion, PhantomOptions, PhantomPoint } from './types.js';
