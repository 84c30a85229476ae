// What a command is. A new one is a file that exports a `Command`, and an entry in main.ts's list.
import type { Arguments } from './arguments.js';

export interface Option {
  readonly help: string;
  /** What the help calls its value. An option without one is a switch. */
  readonly value?: string;
}

export interface Outcome {
  /** 0 for success, 1 for a fault in what was examined, 2 if it could not be examined. */
  readonly status: 0 | 1 | 2;
  /** For stdout. With `--json`, `data` is printed instead. */
  readonly text: string;
  readonly data: object;
  /** For stderr, where stdout is kept for something else. */
  readonly remarks?: string;
}

export interface Command {
  readonly name: string;
  /** What follows the name, such as `'FILES'`. */
  readonly operands: string;
  readonly summary: string;
  readonly options: Readonly<Record<string, Option>>;
  /** Whatever it throws is printed as one line, with status 2. */
  run(given: Arguments): Promise<Outcome>;
}

export const COMMON_OPTIONS: Command['options'] = {
  json: { help: 'print the result as JSON' },
  help: { help: 'print this' },
};
