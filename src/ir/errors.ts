/** The kind of an error, for a program to act on. Its message is for people. */
export type ErrorCode =
  'compile' | 'unsupported' | 'argument' | 'limit' | 'unavailable' | 'destroyed' | 'lost' | 'mismatch' | 'hazard';

/** A stretch of WGSL source, as offsets into its string. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Every error that Downlevel throws, emits or rejects with. */
export class DownlevelError extends Error {
  /** Always `'DownlevelError'`. */
  override readonly name: string = 'DownlevelError';
  /** Counted from 1. Present when the error concerns a place in the source. */
  line?: number;
  /** Counted from 1. Present when the error concerns a place in the source. */
  column?: number;

  constructor(
    /** Its kind. */
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
