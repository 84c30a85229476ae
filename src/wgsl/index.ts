import * as formulas from '../ir/builtins.js';
import type { Program } from '../ir/nodes.js';
import * as aliasing from './analysis/aliasing.js';
import * as uniformity from './analysis/uniformity.js';
import * as extras from './check/extras.js';
import type { CompileOptions } from './check/module.js';
import * as overrides from './check/overrides.js';
import * as textures from './check/textures.js';
import { compileWith } from './compile.js';
import type { Parts } from './parts.js';

export type { CompileOptions };

const PARTS: Parts = { aliasing, extras, formulas, overrides, textures, uniformity };

/** Checks a WGSL module, and gives the IR of one compute entry point. Throws only `DownlevelError`s. */
export function compileWgsl(source: string, options: CompileOptions = {}): Program {
  return compileWith((name) => PARTS[name], source, options);
}
