// Features that most kernels do without, and that are too small to be a download each.
export { sharedMemoryCall } from './atomics.js';
export { bitcast } from './bitcast.js';
export { switchStatement } from './switch.js';
export { storeComponents } from './swizzle-assignment.js';
