// The text of `--help`.
import { COMMON_OPTIONS, type Command } from './command.js';

const STATUSES =
  'The exit status is 0 for success, 1 if a fault was found, and 2 if the command could not do its work.';

export function twoColumns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

export function helpFor({ name, operands, summary, options }: Command): string {
  const rows = Object.entries({ ...options, ...COMMON_OPTIONS }).map(
    ([option, { value = '', help }]) => [`--${option} ${value}`, help] as const,
  );
  return `Usage: downlevel ${name} [OPTIONS] ${operands}\n\n${summary}\n\n${twoColumns(rows)}\n\n${STATUSES}`;
}

export function overview(commands: readonly Command[]): string {
  const rows = commands.map(({ name, operands, summary }) => [`${name} ${operands}`, summary] as const);
  return `Usage: downlevel COMMAND [OPTIONS]\n\n${twoColumns(rows)}\n\nEach command has --help and --json.\n\n${STATUSES}`;
}
