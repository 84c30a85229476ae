import { expandBuiltin } from '../ir/builtins.js';
import { DownlevelError } from '../ir/errors.js';
import { sourceError } from '../ir/source-errors.js';
import type { Program } from '../ir/nodes.js';
import { checkAliasing } from './analysis/aliasing.js';
import { checkUniformity } from './analysis/uniformity.js';
import { atomicCall } from './check/atomics.js';
import { barriers } from './check/barriers.js';
import { bits } from './check/bits.js';
import { extras } from './check/extras.js';
import { floats } from './check/floats.js';
import { matrices } from './check/matrices.js';
import { attributedLayout } from './check/member-attributes.js';
import { checkModule, type CompileOptions } from './check/module.js';
import { Overrides } from './check/overrides.js';
import { rarities } from './check/rarities.js';
import { textures } from './check/textures.js';
import { Fault } from './fault.js';
import { MAX_SOURCE_BYTES } from './limits.js';
import type { GetPart, Parts } from './parts.js';
import { directives } from './syntax/directives.js';
import { parse } from './syntax/parser.js';
import type { Module } from './syntax/tree.js';

export type { CompileOptions };

export const PARTS: Parts = {
  atomicCall,
  attributedLayout,
  barriers,
  bits,
  checkAliasing,
  checkUniformity,
  directives,
  expandBuiltin,
  extras,
  floats,
  matrices,
  Overrides,
  rarities,
  textures,
};
const part: GetPart = (name) => PARTS[name];

function isTooLong(source: string): boolean {
  // One UTF-16 unit is one to three bytes of UTF-8.
  if (source.length * 3 <= MAX_SOURCE_BYTES) return false;
  return source.length > MAX_SOURCE_BYTES || new TextEncoder().encode(source).length > MAX_SOURCE_BYTES;
}

/** Gives the syntax tree of a WGSL module, or throws a `Fault`. */
export function parseWgsl(source: string): Module {
  return parse(source, part);
}

/** Checks a WGSL module, and gives the IR of one compute entry point. Throws only `DownlevelError`s. */
export function compileWgsl(source: string, options: CompileOptions = {}): Program {
  if (typeof source !== 'string') throw new DownlevelError('argument', 'the WGSL source must be a string');
  if (isTooLong(source)) throw new DownlevelError('limit', 'the source is over the limit of 4 MB');
  try {
    return checkModule(source, parseWgsl(source), options, part);
  } catch (error) {
    throw error instanceof Fault ? sourceError(error.code, error.message, source, error.span) : error;
  }
}
