import type * as formulas from '../ir/builtins.js';
import type * as analyses from './analysis/index.js';
import type * as halves from './check/halves.js';
import type * as overrides from './check/overrides.js';
import type * as textures from './check/textures.js';

/** The parts of the compiler that many modules do without. index.ts links them all; on-demand.ts fetches them. */
export interface Parts {
  readonly analyses: typeof analyses;
  readonly formulas: Pick<typeof formulas, 'expandBuiltin'>;
  readonly halves: typeof halves;
  readonly overrides: typeof overrides;
  readonly textures: typeof textures;
}

export type GetPart = <Name extends keyof Parts>(name: Name) => Parts[Name];
