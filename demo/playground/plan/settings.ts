// Reads the `//>` comments in which a source says how it is to be run. docs/playground.md describes them.
import { withCommas } from '../../shared/numbers.js';
import { SettingError, type Place } from '../problems.js';
import { SETTING_MARK, type SettingLine } from './outline.js';

const MOST_STEPS = 10_000;
const MOST_ITERATIONS = 2 ** 32 - 1;
const LONGEST_SIDE = 2 ** 22;
const STYLES = ['numbers', 'bars', 'picture', 'points'] as const;
const NAMED_PATTERNS = ['index', 'random', 'picture', 'step', 'time'] as const;

/** Each setting, as it is written and as it is explained. */
export const SYNTAX = {
  threads: ['X [Y [Z]]', 'how many invocations an entry point has'],
  steps: ['COUNT', 'how many times to run'],
  setup: ['ENTRY [X [Y [Z]]]', 'an entry point to run once, before the first step'],
  run: ['ENTRY [X [Y [Z]]]', 'an entry point to run in each step, with its own threads if they are given'],
  size: ['NAME X [Y [Z]]', 'the elements of a runtime-sized array, or the texels of a texture'],
  fill: ['NAME[.MEMBER] NUMBERS | index | random [LOW HIGH] | picture | step | time', 'what it holds at the start'],
  swap: ['NAME NAME', 'two variables that change places after each step'],
  show: [`NAME [${STYLES.join(' | ')}]`, 'the output, and how to draw it'],
  override: ['NAME NUMBER', 'the value of an override'],
  check: ['COUNT', 'how many of the steps to check against the reference'],
  loopBudget: ['COUNT', 'how many iterations an invocation may spend in loops that might never end'],
} as const;

type Keyword = keyof typeof SYNTAX;

export type Size = readonly number[];
export type Style = (typeof STYLES)[number];

interface Named {
  readonly name: string;
  readonly place?: Place;
}

export interface Call extends Named {
  readonly threads?: Size;
}

/** `name` is a variable's, and `path` goes on to any member. */
export interface Fill extends Named {
  readonly path: string;
  readonly pattern: 'numbers' | (typeof NAMED_PATTERNS)[number];
  readonly numbers: readonly number[];
}

export interface Settings {
  threads?: Size;
  steps?: number;
  check?: number;
  loopBudget?: number;
  show?: Named & { readonly style?: Style };
  readonly setup: Call[];
  readonly run: Call[];
  readonly sizes: (Named & { readonly size: Size })[];
  readonly fills: Fill[];
  readonly swaps: (Named & { readonly other: string })[];
  readonly overrides: Record<string, number>;
}

/** The words of one setting, taken from left to right. */
class Words {
  constructor(
    private readonly keyword: Keyword,
    private readonly words: string[],
    readonly place?: Place,
  ) {}

  get areLeft(): boolean {
    return this.words.length > 0;
  }

  refuse(why: string): never {
    throw new SettingError(`${why}. Write: ${SETTING_MARK} ${this.keyword} ${SYNTAX[this.keyword][0]}`, this.place);
  }

  word(): string {
    return this.words.shift() ?? this.refuse('This setting ends too soon');
  }

  /** Takes the next word only if it is one of these. */
  oneOf<Choice extends string>(choices: readonly Choice[]): Choice | undefined {
    return choices.includes(this.words[0] as Choice) ? (this.word() as Choice) : undefined;
  }

  number(): number {
    const word = this.word();
    return Number.isFinite(Number(word)) ? Number(word) : this.refuse(`'${word}' is not a number`);
  }

  numbers(): number[] {
    const numbers = [this.number()];
    while (this.areLeft) numbers.push(this.number());
    return numbers;
  }

  count(most: number): number {
    const count = this.number();
    const isValid = Number.isInteger(count) && count >= 1 && count <= most;
    return isValid ? count : this.refuse(`${count} is not a whole number from 1 to ${withCommas(most)}`);
  }

  size(): Size {
    const size = [this.count(LONGEST_SIDE)];
    while (this.areLeft && size.length < 3) size.push(this.count(LONGEST_SIDE));
    return size;
  }

  named(): Named {
    return { name: this.word(), place: this.place };
  }

  call(): Call {
    return { ...this.named(), threads: this.areLeft ? this.size() : undefined };
  }

  fill(): Fill {
    const path = this.word();
    const pattern = this.oneOf(NAMED_PATTERNS) ?? 'numbers';
    const hasRange = pattern === 'random' && this.areLeft;
    const numbers = pattern === 'numbers' ? this.numbers() : hasRange ? [this.number(), this.number()] : [];
    if (hasRange && numbers[0] >= numbers[1]) this.refuse('LOW must be below HIGH');
    return { name: path.split('.')[0], path, pattern, numbers, place: this.place };
  }
}

const READERS: Record<Keyword, (words: Words, settings: Settings) => unknown> = {
  threads: (words, settings) => (settings.threads = words.size()),
  steps: (words, settings) => (settings.steps = words.count(MOST_STEPS)),
  check: (words, settings) => (settings.check = words.count(MOST_STEPS)),
  loopBudget: (words, settings) => (settings.loopBudget = words.count(MOST_ITERATIONS)),
  show: (words, settings) => (settings.show = { ...words.named(), style: words.oneOf(STYLES) }),
  setup: (words, { setup }) => setup.push(words.call()),
  run: (words, { run }) => run.push(words.call()),
  size: (words, { sizes }) => sizes.push({ ...words.named(), size: words.size() }),
  fill: (words, { fills }) => fills.push(words.fill()),
  swap: (words, { swaps }) => swaps.push({ ...words.named(), other: words.word() }),
  override: (words, { overrides }) => (overrides[words.word()] = words.number()),
};

/** What a setting decides, which no other may decide again. An entry point may be run, and a pair swapped, many times. */
function subjectOf(keyword: Keyword, [name]: readonly string[]): string | undefined {
  if (keyword === 'setup' || keyword === 'run' || keyword === 'swap') return undefined;
  return keyword === 'size' || keyword === 'fill' || keyword === 'override' ? `${keyword} ${name}` : keyword;
}

export function parseSettings(lines: readonly SettingLine[]): Settings {
  const settings: Settings = { setup: [], run: [], sizes: [], fills: [], swaps: [], overrides: {} };
  const keywords = Object.keys(SYNTAX) as Keyword[];
  const decided = new Set<string | undefined>();
  for (const { text, place } of lines) {
    const [first, ...rest] = text.split('//')[0].match(/[^\s,]+/g) ?? [];
    const keyword = keywords.find((each) => each === first);
    if (!keyword) throw new SettingError(`There is no setting '${first}'. There are: ${keywords.join(', ')}.`, place);
    const subject = subjectOf(keyword, rest);
    if (subject && decided.has(subject)) throw new SettingError(`An earlier line has set '${subject}'.`, place);
    decided.add(subject);
    const words = new Words(keyword, rest, place);
    READERS[keyword](words, settings);
    if (words.areLeft) words.refuse(`'${words.word()}' does not belong here`);
  }
  return settings;
}

export const countOf = (size: Size): number => size.reduce((product, side) => product * side, 1);
