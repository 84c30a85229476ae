// What is wrong with a source, and where.
import { DownlevelError, type Hazard } from 'downlevel';
import { messageOf } from '../shared/errors.js';

/** Offsets into the source. */
export interface Place {
  readonly from: number;
  readonly to: number;
}

export interface Problem {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly place?: Place;
}

/** A fault in the settings, or something that the playground needs them to say. */
export class SettingError extends Error {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}

/** WGSL has more of these than the editor has. */
export const LINE_BREAKS = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

function offsetOf(source: string, line: number, column: number): number {
  const before = [...source.matchAll(LINE_BREAKS)][line - 2];
  return Math.min((before ? before.index + before[0].length : 0) + column - 1, source.length);
}

export function problemOf(error: unknown, source: string): Problem {
  if (error instanceof SettingError) return { severity: 'error', message: error.message, place: error.place };
  if (!(error instanceof DownlevelError && error.line)) return { severity: 'error', message: messageOf(error) };
  const severity = error.code === 'hazard' ? (error as Hazard).severity : 'error';
  // The editor shows the place, so the message can do without its position and its excerpt.
  const [, message = error.message, carets = '^'] = /^(?:\d+:\d+: )?([^]*?)\n.*\n\s*(\^+)/.exec(error.message) ?? [];
  const from = offsetOf(source, error.line, error.column ?? 1);
  return { severity, message, place: { from, to: Math.min(from + carets.length, source.length) } };
}
