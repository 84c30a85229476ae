import type * as formulas from '../ir/builtins.js';
import type * as aliasing from './analysis/aliasing.js';
import type * as uniformity from './analysis/uniformity.js';
import type * as extras from './check/extras.js';
import type * as overrides from './check/overrides.js';
import type * as textures from './check/textures.js';

/** The parts of the compiler that many modules do without. index.ts links them all; on-demand.ts fetches them. */
export interface Parts {
  readonly aliasing: typeof aliasing;
  readonly extras: typeof extras;
  readonly formulas: Pick<typeof formulas, 'expandBuiltin'>;
  readonly overrides: typeof overrides;
  readonly textures: typeof textures;
  readonly uniformity: typeof uniformity;
}

export type GetPart = <Name extends keyof Parts>(name: Name) => Parts[Name];
