// What works on the bits of numbers. Kernels that use one of these often use another.
import { BIT_BUILTINS } from '../../ir/bit-signatures.js';
import { bitcast } from './bitcast.js';

export const bits = { bitcast, signatures: BIT_BUILTINS };
