// Like extras.ts, for features that are rarer still. Each is written in terms of commoner ones.
import { bitcastHalves } from './half-bitcast.js';
import { linearIndex } from './linear-indices.js';
import { sampleByLevel } from './sample-by-level.js';
import { componentAt, storeComponents } from './swizzle-references.js';

export const rarities = { bitcastHalves, componentAt, linearIndex, sampleByLevel, storeComponents };
