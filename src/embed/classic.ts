// The classic script: one file that defines the elements, and whose exports become the global `Downlevel`.
import './elements/index.js';

export * from '../index.js';
export * from '../kernels/nbody/index.js';
export * from '../kernels/phantom/index.js';
export * from '../kernels/primitives/index.js';
