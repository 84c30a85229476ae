import { DownlevelError, type ErrorCode, type Span } from '../ir/errors.js';

/**
 * Words for a diagnostic, and nothing else. The lean front end, which a page downloads first, is built with '' for
 * every argument of this type. See on-demand.ts.
 */
export type Wording = string;

export const NO_WORDING = 'the kernel cannot be compiled, and the code that says why could not be downloaded';

/**
 * Marks the rest of its block as code that few kernels reach. In the lean front end, the statement `seldom();` is built
 * as a throw, so that the rest is not downloaded. See on-demand.ts.
 */
export function seldom(): void {}

/** False in the lean front end. It guards code without which a source is rejected, and so handed to the whole one. */
export const IS_WHOLE = true;

/**
 * An error that has a place but no line number yet. Finding the line takes a pass over the source, and a module may
 * hold many faults that are never reported, so `compileWith` does that for the one that escapes.
 */
export class Fault extends Error {
  constructor(
    message: Wording,
    readonly span: Span,
    readonly code: ErrorCode = 'compile',
    /** Set where the code is valid WGSL, and at fault only if a compute entry point uses it. */
    readonly onlyIfUsed = false,
  ) {
    super(message);
  }
}

export function fail(message: Wording, span: Span, code?: ErrorCode): never {
  throw new Fault(message, span, code);
}

/** For what the caller asked of a module, which has no place in it. */
export function failArgument(message: Wording): never {
  throw new DownlevelError('argument', message || NO_WORDING);
}

export function unsupported(feature: Wording, span: Span): never {
  throw new Fault(`${feature} is not supported`, span, 'unsupported', true);
}

export function notForCompute(feature: Wording, span: Span): Fault {
  return new Fault(`'${feature}' cannot be used in a compute shader`, span, 'compile', true);
}
