import type { ErrorCode, Span } from '../ir/errors.js';

/**
 * An error that has a place but no line number yet. Finding the line takes a pass over the source, and a module may
 * hold many faults that are never reported, so `compileWith` does that for the one that escapes.
 */
export class Fault extends Error {
  constructor(
    message: string,
    readonly span: Span,
    readonly code: ErrorCode = 'compile',
    /** Set where the code is valid WGSL, and at fault only if a compute entry point uses it. */
    readonly onlyIfUsed = false,
  ) {
    super(message);
  }
}

export function fail(message: string, span: Span, code?: ErrorCode): never {
  throw new Fault(message, span, code);
}

export function unsupported(feature: string, span: Span): never {
  throw new Fault(`${feature} is not supported`, span, 'unsupported', true);
}

export function notForCompute(feature: string, span: Span): Fault {
  return new Fault(`'${feature}' cannot be used in a compute shader`, span, 'compile', true);
}
