import type { expandBuiltin } from '../ir/builtins.js';
import type { checkAliasing } from './analysis/aliasing.js';
import type { checkUniformity } from './analysis/uniformity.js';
import type { atomicCall } from './check/atomics.js';
import type { barriers } from './check/barriers.js';
import type { bits } from './check/bits.js';
import type { extras } from './check/extras.js';
import type { floats } from './check/floats.js';
import type { matrices } from './check/matrices.js';
import type { attributedLayout } from './check/member-attributes.js';
import type { Overrides } from './check/overrides.js';
import type { rarities } from './check/rarities.js';
import type { textures } from './check/textures.js';
import type { directives } from './syntax/directives.js';

/**
 * The parts of the compiler that many modules do without, each under the name that its file exports it by. index.ts
 * links them all; on-demand.ts fetches them.
 */
export interface Parts {
  readonly atomicCall: typeof atomicCall;
  readonly attributedLayout: typeof attributedLayout;
  readonly barriers: typeof barriers;
  readonly bits: typeof bits;
  readonly checkAliasing: typeof checkAliasing;
  readonly checkUniformity: typeof checkUniformity;
  readonly directives: typeof directives;
  readonly expandBuiltin: typeof expandBuiltin;
  readonly extras: typeof extras;
  readonly floats: typeof floats;
  readonly matrices: typeof matrices;
  readonly Overrides: typeof Overrides;
  readonly rarities: typeof rarities;
  readonly textures: typeof textures;
}

export type GetPart = <Name extends keyof Parts>(name: Name) => Parts[Name];
