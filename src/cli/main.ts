#!/usr/bin/env node
// The `downlevel` command. docs/cli.md is its manual.
import { Arguments } from './arguments.js';
import { check } from './check/index.js';
import type { Command, Outcome } from './command.js';
import { helpFor, overview } from './help.js';
import { spellOutNumbers } from './json.js';
import { nbody } from './nbody/index.js';
import { types } from './types/index.js';
import { verify } from './verify/index.js';

/** Set by scripts/lib/build-cli.mjs. */
declare const PACKAGE_VERSION: string;

const COMMANDS: readonly Command[] = [check, verify, types, nbody];
function say(text: string): Outcome {
  return { status: 0, text, data: { text } };
}

async function run(args: string[]): Promise<Outcome> {
  const name = args.find((word) => !word.startsWith('-') && word !== 'help');
  const command = COMMANDS.find((each) => each.name === name);
  const wantsHelp = args[0] === 'help' || args.includes('--help') || args.includes('-h');
  if (wantsHelp && (command || !name)) return say(command ? helpFor(command) : overview(COMMANDS));
  if (!name && (args.includes('--version') || args.includes('-v'))) return say(PACKAGE_VERSION);
  if (!command) {
    const names = COMMANDS.map((each) => each.name).join(', ');
    throw new Error(`${name ? `unknown command '${name}'` : 'no command'}; the commands are ${names} (try --help)`);
  }
  args.splice(args.indexOf(command.name), 1);
  return command.run(new Arguments(command, args));
}

async function main(args: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  const { status, text, data, remarks } = await run([...args]).catch(({ message }: Error): Outcome => ({
    status: 2,
    text: '',
    data: { error: message },
    remarks: `downlevel: ${message}`,
  }));
  if (remarks) process.stderr.write(`${remarks}\n`);
  const output = args.includes('--json') ? JSON.stringify({ ok: !status, ...data }, spellOutNumbers, 2) : text;
  if (output) process.stdout.write(`${output}\n`);
  process.exitCode = status;
}

void main(process.argv.slice(2));
