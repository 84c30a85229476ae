// How the front end stops at an error, and the marks from which the build makes its lean copy: see on-demand.ts.
//
// The lean copy does not say what is wrong or where. Each call that returns `never` is built as a bare throw, and each
// `new Fault` as a bare error.
import { DownlevelError, type ErrorCode, type Span } from '../ir/errors.js';

/** Words for a diagnostic, and nothing else. The lean copy has no parameter, argument or property of this type. */
export type Wording = string;

/** The place for a diagnostic, and nothing else. The lean copy lacks it, as it lacks `Wording`. */
export type Blame = Span;

/** Marks the rest of its block as code that few kernels reach. In the lean copy, the statement `seldom();` is a throw. */
export function seldom(): void {}

/** False in the lean copy. It guards code without which a source is rejected, and so handed to the whole front end. */
export const IS_WHOLE = true;

/**
 * An error that has a place but no line number yet. Finding the line takes a pass over the source, and a module may
 * hold many faults that are never reported, so `compileWgsl` does that for the one that escapes.
 */
export class Fault extends Error {
  constructor(
    message: Wording,
    readonly span: Blame,
    readonly code: ErrorCode = 'compile',
    /** Set where the code is valid WGSL, and at fault only if a compute entry point uses it. */
    readonly onlyIfUsed = false,
  ) {
    super(message);
  }
}

export function fail(message: Wording, span: Blame, code?: ErrorCode): never {
  throw new Fault(message, span, code);
}

/** For what the caller asked of a module, which has no place in it. */
export function failArgument(message: Wording): never {
  throw new DownlevelError('argument', message);
}

export function unsupported(feature: Wording, span: Blame): never {
  throw new Fault(`${feature} is not supported`, span, 'unsupported', true);
}

export function notForCompute(feature: Wording, span: Blame): Fault {
  return new Fault(`'${feature}' cannot be used in a compute shader`, span, 'compile', true);
}
