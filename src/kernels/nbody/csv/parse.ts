import Papa from 'papaparse';
import { badArgument, show } from '../../arguments.js';
import type { NBodyBodies } from '../types.js';
import { findLostScale, TOO_SMALL, underflows } from '../underflow.js';
import { badLine, COLUMNS, findHeader, isComment, joinLines, looksLikeBody, type Header } from './columns.js';
import { NumberReader } from './numbers.js';

const SUMMARY_LABEL = /^\s*((grand |sub-?)?totals?|sum|mean|average):?\s*$/i;
const NUMBER_OR_GAP = /^\s*[+\u2212-]?([\d.,]|nan|inf|n\/?a\b|null|#)/i;

/** Spreadsheets save "Unicode text" as UTF-16. Other encodings differ from UTF-8 only in titles and names. */
function decode(file: string | ArrayBuffer | Uint8Array): string {
  if (typeof file === 'string') return file.replace(/^\ufeff/, '');
  if (typeof file?.byteLength !== 'number') badArgument(`the file must be text or bytes, not ${show(file)}`);
  const bytes = new Uint8Array(file);
  const isLittleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0;
  const isBigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0;
  return new TextDecoder(isLittleEndian ? 'utf-16le' : isBigEndian ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** Gives the cells of each row below the header that is not empty or a comment. */
function forEachRow(lines: readonly string[], header: Header, visit: (cells: string[], line: number) => void): void {
  const { separator } = header;
  // A comment may hold a quotation mark with no partner, so the parser must not see it.
  const rows = lines.slice(header.line).map((text) => (isComment(text) ? '' : text));
  let line = header.line + 1;
  Papa.parse<string[]>(joinLines(rows, separator), {
    delimiter: separator,
    newline: '\n',
    step({ data: cells, errors }) {
      if (errors.length) badLine(line, 'a quotation mark is not closed');
      if (cells.some((cell) => cell.split('\n').slice(1).some(looksLikeBody)))
        badLine(line, 'a quotation mark here makes the next body part of one cell');
      if (cells.some((cell) => cell.trim())) visit(cells, line);
      for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1;
      line++;
    },
  });
}

function checkWidth(cells: readonly string[], { names, separator }: Header, line: number): void {
  const named = names.filter(Boolean).length;
  const isLong = cells.slice(names.map(Boolean).lastIndexOf(true) + 1).some((cell) => cell.trim());
  // White space cannot show which cell is missing.
  const needed = separator === ' ' ? named : Math.max(...COLUMNS.map((name) => names.indexOf(name))) + 1;
  if (!isLong && cells.length >= needed) return;
  const hint = isLong && separator === ',' ? '; with decimal commas, part the columns with semicolons' : '';
  badLine(line, `there are ${cells.length} values, and the header has ${named} columns${hint}`);
}

function checkScale(quantity: string, coordinates: Float64Array, bodyLines: readonly number[]): void {
  const index = findLostScale(coordinates);
  if (index < 0) return;
  badLine(bodyLines[Math.floor(index / 3)], `even the largest ${quantity} is ${TOO_SMALL}: use a smaller unit`);
}

/** Reads bodies from CSV with the columns x, y, z, vx, vy, vz and mass. A fault is an `'argument'` error with a `line`. */
export function parseBodies(file: string | ArrayBuffer | Uint8Array): NBodyBodies {
  const lines = decode(file).split(/\r*\n|\r/);
  const header = findHeader(lines);
  const places = COLUMNS.map((column) => header.names.indexOf(column));
  const reader = new NumberReader(header.separator);
  const [positions, velocities, masses] = [3, 3, 1].map((width) => new Float64Array(width * lines.length));
  const bodyLines: number[] = [];
  forEachRow(lines, header, (cells, line) => {
    const isUnits = line === header.line + 1 && !cells.some((cell) => NUMBER_OR_GAP.test(cell));
    if (isUnits) return;
    const label = cells.find((cell) => SUMMARY_LABEL.test(cell));
    if (label) badLine(line, `the row named '${label}' looks like a summary, not a body; remove it or rename it`);
    checkWidth(cells, header, line);
    const values = places.map((place, column) => reader.read(cells[place], COLUMNS[column], line));
    if (underflows(values[6]))
      badLine(line, `mass is ${cells[places[6]].trim()}, ${TOO_SMALL}: use a smaller unit, or 0`);
    const body = bodyLines.push(line) - 1;
    positions.set(values.slice(0, 3), 3 * body);
    velocities.set(values.slice(3, 6), 3 * body);
    masses[body] = values[6];
  });
  const count = bodyLines.length;
  if (!count) badLine(header.line, 'there are no bodies below the header');
  reader.finish();
  checkScale('position', positions, bodyLines);
  checkScale('velocity', velocities, bodyLines);
  return {
    positions: new Float32Array(positions.subarray(0, 3 * count)),
    velocities: new Float32Array(velocities.subarray(0, 3 * count)),
    masses: new Float32Array(masses.subarray(0, count)),
  };
}
