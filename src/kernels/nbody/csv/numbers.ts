// Reads one file's numbers, which all have the same decimal mark: a point or a comma.
import { isFiniteFloat } from '../../arguments.js';
import { badLine } from './columns.js';

const PLAIN = /^[+-]?(\d+[.,]?\d*|[.,]\d+)([ed][+-]?\d+)?$/i;
const NOT_ZERO = /^[^ed]*[1-9]/i;
/** Thousands that nothing else could be: the groups are several, or have a fraction, or are parted by a space. */
const GROUPED = /^([+-]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\2\d{3})*)(?!\2)([.,]\d*)?$/;
/** One and a bit, or a thousand and some. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

interface Sighting {
  readonly mark: string;
  readonly text: string;
  readonly line: number;
}

export class NumberReader {
  private first?: Sighting;
  private isMarkCertain = false;

  constructor(private readonly separator: string) {}

  read(cell: string, column: string, line: number): number {
    const text = cell.trim().replace(/^\u2212/, '-');
    if (!text) badLine(line, `${column} is empty`);
    let digits = text;
    if (!PLAIN.test(text)) {
      const [, whole, groupMark, fraction = ''] =
        GROUPED.exec(text) ?? badLine(line, `${column} is '${text}', not a number`);
      digits = whole.replace(/[^\d+-]/g, '') + fraction;
      // What parts thousands cannot also be the decimal mark.
      if ('.,'.includes(groupMark)) this.note({ mark: groupMark === '.' ? ',' : '.', text, line });
    }
    const mark = digits.includes('.') ? '.' : digits.includes(',') ? ',' : undefined;
    if (mark) this.note({ mark, text, line });
    const value = Number(digits.replace(',', '.').replace(/d/i, 'e'));
    if (!isFiniteFloat(value)) badLine(line, `${column} is ${text}, too large for a 32-bit float`);
    // What is too small even for a double must still be told from 0.
    return value === 0 && NOT_ZERO.test(digits) ? Number.MIN_VALUE : value;
  }

  /** Refuses a file in which no number showed whether its mark parts thousands. */
  finish(): void {
    const { first } = this;
    if (!first || this.isMarkCertain || (first.mark === '.' && this.separator !== ';')) return;
    const { line, text, mark } = first;
    const fix = `write ${text}0 for a fraction, or ${text.replace(mark, '')} for thousands`;
    badLine(line, `'${text}' can be read in two ways, and no other number settles it; ${fix}`);
  }

  private note(sighting: Sighting): void {
    const first = (this.first ??= sighting);
    if (sighting.mark !== first.mark) {
      const other = `'${first.text}' on line ${first.line} needs '${first.mark}'`;
      badLine(
        sighting.line,
        `'${sighting.text}' needs '${sighting.mark}', but ${other}; use one decimal mark throughout`,
      );
    }
    this.isMarkCertain ||= !AMBIGUOUS.test(sighting.text);
  }
}
