// Lists a value, with a row for each element or member.
import type { PlainValue } from 'downlevel';
import { withCommas } from '../../shared/numbers.js';
import { flatten } from '../plan/scalars.js';

const MOST_ELEMENTS = 256;
const MOST_ROWS = 1024;
const MOST_IN_ROW = 16;

type Row = [label: string, numbers: string];

/** The fewest digits that tell an f32 from its neighbours. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) <= 2 ** 32)) return `${value}`;
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== Math.fround(value)) digits++;
  return `${Number(value.toPrecision(digits))}`;
}

function* rowsOf(value: PlainValue, path: string): Generator<Row> {
  const isShort = (): boolean => path.endsWith(']') || (path !== '' && Array.isArray(value) && value.length <= 4);
  if (typeof value === 'number' || (isShort() && flatten(value).length <= MOST_IN_ROW)) {
    yield [path, flatten(value).map(formatNumber).join(', ')];
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.slice(0, MOST_ELEMENTS).entries()) yield* rowsOf(item, `${path}[${index}]`);
    if (value.length > MOST_ELEMENTS) yield ['…', `and ${withCommas(value.length - MOST_ELEMENTS)} more`];
  } else {
    for (const [name, member] of Object.entries(value)) yield* rowsOf(member, path ? `${path}.${name}` : name);
  }
}

export function listValue(value: PlainValue): string {
  const rows: Row[] = [];
  for (const row of rowsOf(value, '')) {
    const isFull = rows.length === MOST_ROWS;
    rows.push(isFull ? ['…', 'and more'] : row);
    if (isFull) break;
  }
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, numbers]) => `${label.padEnd(width)} ${numbers}`).join('\n');
}
