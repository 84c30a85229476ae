import { parseArgs } from 'node:util';

/**
 * Runs a script: `main` gets the parsed options, with other arguments as `files`, and returns whether it succeeded.
 * An error ends the script with its message.
 */
export async function command({ usage, options = {}, allowPositionals = false }, main) {
  try {
    const { values, positionals } = parseArgs({ options: { ...options, help: { type: 'boolean' } }, allowPositionals });
    if (values.help) console.log(`Usage: ${usage}`);
    else if (!(await main({ ...values, files: positionals }))) process.exitCode = 1;
  } catch (error) {
    console.error(error.message);
    if (error.code?.startsWith?.('ERR_PARSE_ARGS')) console.error(`Usage: ${usage}`);
    process.exitCode = 1;
  }
}

export function wholeNumber(name, text) {
  if (!/^\d+$/.test(text)) throw new Error(`--${name} takes a whole number, not "${text}".`);
  return Number(text);
}

/** The names in a comma-separated list, or all that are valid if there is no list. */
export function chooseNames(option, list, valid) {
  const names = list?.split(',').map((name) => name.trim()) ?? valid;
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown !== undefined) throw new Error(`--${option} takes ${valid.join(', ')}, and not "${unknown}".`);
  return names;
}

/** Prints the line that ends every test command. A run of no tests is no success. */
export function summarize({ passed, failed }) {
  console.log(`${passed} passed, ${failed} failed`);
  return passed > 0 && failed === 0;
}
