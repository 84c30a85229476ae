import { DownlevelError, sourceError } from '../ir/errors.js';
import type { Program } from '../ir/nodes.js';
import { checkModule, type CompileOptions } from './check/module.js';
import { Fault, NO_WORDING, seldom } from './fault.js';
import { MAX_SOURCE_BYTES } from './limits.js';
import type { GetPart } from './parts.js';
import { parse } from './syntax/parser.js';

function isTooLong(source: string): boolean {
  // One UTF-16 unit is one to three bytes of UTF-8.
  if (source.length * 3 <= MAX_SOURCE_BYTES) return false;
  seldom();
  return source.length > MAX_SOURCE_BYTES || new TextEncoder().encode(source).length > MAX_SOURCE_BYTES;
}

export function compileWith(part: GetPart, source: string, options: CompileOptions): Program {
  if (typeof source !== 'string') throw new DownlevelError('argument', 'the WGSL source must be a string');
  if (isTooLong(source)) throw new DownlevelError('limit', 'the source is over the limit of 4 MB');
  try {
    return checkModule(source, parse(source), options, part);
  } catch (error) {
    throw error instanceof Fault ? sourceError(error.code, error.message || NO_WORDING, source, error.span) : error;
  }
}
