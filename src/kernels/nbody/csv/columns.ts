// Finds a file's header, and from it the separator and the place of each column.
import Papa from 'papaparse';
import { DownlevelError } from '../../../index.js';

export const COLUMNS = ['x', 'y', 'z', 'vx', 'vy', 'vz', 'mass'];
/** A spreadsheet's #N/A or #DIV/0!, or a body named #1, does not start a comment: skipping it would drop a body. */
const COMMENT_MARK = /^[\s"]*(#(?!#+[,;\t]|N\/A|[A-Z/0]+[!?]|\d+"?[,;\t])|\/\/|%|```)/;

/** A space stands for any run of white space. */
const SEPARATORS = [',', ';', '\t', '|', ' '];
const UNIT = /\s*(\([^()]*\)|\[[^[\]]*\])/g;

export interface Header {
  /** Counted from 1. */
  readonly line: number;
  readonly separator: string;
  readonly names: readonly string[];
}

export function badLine(line: number, message: string): never {
  throw Object.assign(new DownlevelError('argument', `line ${line}: ${message}`), { line });
}

/** Readies lines for the parser, which takes one character as a separator. */
export function joinLines(lines: readonly string[], separator: string): string {
  return (separator === ' ' ? lines.map((line) => line.trim().replace(/\s+/g, ' ')) : lines).join('\n');
}

function namesIn(line: string, separator: string): string[] {
  // NumPy and gnuplot write the header as a comment.
  const text = joinLines([line.replace(/^\s*(#|\/\/|%)+/, '').replace(UNIT, '')], separator);
  const [cells = []] = Papa.parse<string[]>(text, { delimiter: separator }).data;
  return cells.map((cell) => cell.toLowerCase().replace(/[\s_"]/g, '')).map((name) => (name === 'm' ? 'mass' : name));
}

function missingFrom({ names }: Header): string[] {
  return COLUMNS.filter((column) => !names.includes(column));
}

function countNumbers(line: string): number {
  return line.split(/[\s,;|"]+/).filter((word) => word && !Number.isNaN(Number(word))).length;
}

/** Whatever is above the header is a title, unless it looks like a body. */
export function looksLikeBody(line: string): boolean {
  return !COMMENT_MARK.test(line) && countNumbers(line) >= COLUMNS.length;
}

/** A row that starts `#NV` or `#1 Ceres` is a body with a spreadsheet's error or a name. `#1.5,…` is a body left out. */
export function isComment(line: string): boolean {
  const startsWithLabel = /^[\s"]*#(?:[^\s\d#.+-]|\d+ +[^\s\d.+-])/.test(line);
  return COMMENT_MARK.test(line) && !(startsWithLabel && countNumbers(line) >= COLUMNS.length - 1);
}

/** The first line that names every column. A comment serves only if no other line above the bodies does. */
export function findHeader(lines: readonly string[]): Header {
  const firstBody = lines.findIndex(looksLikeBody);
  const above = firstBody < 0 ? lines : lines.slice(0, firstBody);
  // Lower is better: first the fewest missing columns, and then not being a comment.
  const penalty = (header: Header): number =>
    2 * missingFrom(header).length + Number(COMMENT_MARK.test(lines[header.line - 1]));
  let best: Header | undefined;
  for (const [index, line] of above.entries()) {
    // Tabs that only line columns up are white space.
    const separators = SEPARATORS.filter((separator) => separator !== '\t' || !/\S\t\t+\S/.test(line));
    for (const separator of separators) {
      const header = { line: index + 1, separator, names: namesIn(line, separator) };
      if (!best || penalty(header) < penalty(best)) best = header;
    }
    if (!penalty(best!)) break;
  }

  const wanted = COLUMNS.join(',');
  if (!best || missingFrom(best).length > COLUMNS.length - 2) {
    badLine(Math.max(firstBody + 1, 1), `there is no header; put a line such as ${wanted} above the bodies`);
  }
  const { line, names } = best;
  const missing = missingFrom(best);
  if (missing.length) badLine(line, `the header has no column ${missing.join(', ')}; it needs ${wanted}, in any order`);
  const twice = COLUMNS.find((column) => names.indexOf(column) !== names.lastIndexOf(column));
  if (twice) badLine(line, `the header has two columns for ${twice}`);
  return best;
}
