// What few kernels with halves need. It loads only for one that passes a function a pointer into a buffer, or has
// atomics of its own in a buffer that holds halves.
export { specialiseCalls } from '../passes/specialise-calls.js';
export { guardedAtomic } from './word-atomics.js';
