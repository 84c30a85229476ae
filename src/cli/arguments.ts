import { parseArgs } from 'node:util';
import { COMMON_OPTIONS, type Command } from './command.js';

/** A command line, checked against one command's options. */
export class Arguments {
  readonly operands: string[] = [];
  private readonly values = new Map<string, string[]>();

  constructor(command: Command, args: string[]) {
    const known = new Map(Object.entries({ ...command.options, ...COMMON_OPTIONS }));
    const types = [...known].map(([name, { value }]) => [name, { type: value ? 'string' : 'boolean' }]);
    // Node's own complaints run to several lines, so it only splits the words.
    const { tokens } = parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true });
    for (const token of tokens) {
      if (token.kind === 'positional') this.operands.push(token.value);
      if (token.kind !== 'option') continue;
      const { name, rawName, value } = token;
      const option = known.get(name);
      if (!option) throw new Error(`unknown option ${rawName}; the options are --${[...known.keys()].join(', --')}`);
      if (option.value && !value) throw new Error(`${rawName} needs a value: ${rawName} ${option.value}`);
      if (!option.value && value !== undefined) throw new Error(`${rawName} takes no value`);
      this.values.set(name, [...this.all(name), value ?? '']);
    }
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  all(name: string): string[] {
    return this.values.get(name) ?? [];
  }

  last(name: string): string | undefined {
    return this.all(name).pop();
  }

  /** The items of an option that may be repeated, or be a list with commas. */
  list(name: string): string[] {
    return this.all(name).flatMap((value) => value.split(',').map((item) => item.trim()));
  }

  /** Letter case does not matter. */
  choices<Choice extends string>(name: string, valid: readonly Choice[]): Choice[] {
    const chosen = this.list(name).map((item) => {
      const choice = valid.find((each) => each === item.toLowerCase());
      if (!choice) throw new Error(`unknown --${name} '${item}'; the valid ones are ${valid.join(', ')}`);
      return choice;
    });
    return [...new Set(chosen)];
  }

  number(name: string, fallback: number): number {
    const text = this.last(name);
    const value = text === undefined ? fallback : Number(text);
    if (value >= 0) return value;
    throw new Error(`--${name} takes a number from 0 up, not '${text}'`);
  }
}
