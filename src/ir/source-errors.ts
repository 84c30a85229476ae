// Finds a place in the source, and shows it in an error.
import { DownlevelError, type ErrorCode, type Span } from './errors.js';

export const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
/** Minified shaders are one long line, so an excerpt shows only this much on each side of the caret. */
const EXCERPT_REACH = 80;

/** The line and column of an offset, and the text of its line before and after it. */
export function locate(
  source: string,
  offset: number,
): { line: number; column: number; before: string; after: string } {
  const lines = source
    .slice(0, offset)
    .replace(/^\uFEFF/, '')
    .split(LINE_BREAK);
  const before = lines[lines.length - 1];
  const [after] = source.slice(offset).split(LINE_BREAK, 1);
  return { line: lines.length, column: before.length + 1, before, after };
}

/** An error that shows the line at fault, with carets under `span`. */
export function sourceError(code: ErrorCode, message: string, source: string, span: Span): DownlevelError {
  const { line, column, before, after } = locate(source, span.start);
  const [head, tail] = [before.slice(-EXCERPT_REACH), after.slice(0, EXCERPT_REACH)];
  const carets = '^'.repeat(Math.max(1, Math.min(span.end - span.start, tail.length)));
  const excerpt = `${head}${tail}\n${head.replace(/[^\t]/gu, ' ')}${carets}`;
  return Object.assign(new DownlevelError(code, `${line}:${column}: ${message}\n${excerpt}`), { line, column });
}
