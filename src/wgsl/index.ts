import { DownlevelError, sourceError } from '../ir/errors.js';
import type { Program } from '../ir/nodes.js';
import { checkModule, type CompileOptions } from './check/module.js';
import { Fault } from './fault.js';
import { MAX_SOURCE_BYTES } from './limits.js';
import { parse } from './syntax/parser.js';

export type { CompileOptions };

function isTooLong(source: string): boolean {
  // One UTF-16 unit is one to three bytes of UTF-8.
  if (source.length * 3 <= MAX_SOURCE_BYTES) return false;
  return source.length > MAX_SOURCE_BYTES || new TextEncoder().encode(source).length > MAX_SOURCE_BYTES;
}

/** Checks a WGSL module, and gives the IR of one compute entry point. Throws only `DownlevelError`s. */
export function compileWgsl(source: string, options: CompileOptions = {}): Program {
  if (typeof source !== 'string') throw new DownlevelError('argument', 'the WGSL source must be a string');
  if (isTooLong(source)) throw new DownlevelError('limit', 'the source is over the limit of 4 MB');
  try {
    return checkModule(source, parse(source), options);
  } catch (error) {
    throw error instanceof Fault ? sourceError(error.code, error.message, source, error.span) : error;
  }
}
