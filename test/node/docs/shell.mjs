// Checks a shell command against the real scripts and their flags. Most take minutes or need a site, so none is run.
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { readCommands } from '../../../scripts/lib/api/commands.mjs';
import { filesUnder, inRoot } from './pages.mjs';

const read = (path) => readFileSync(inRoot(path), 'utf8');
const manifest = JSON.parse(read('package.json'));

function demand(condition, complaint) {
  if (!condition) throw new Error(complaint);
}

function checkFlags(words, help) {
  for (const [flag] of words.map((word) => word.match(/^--[\w-]+/)).filter(Boolean)) {
    demand(new RegExp(`${flag}(?![\\w-])`).test(help), `there is no flag ${flag}`);
  }
}

/** A script's file has its usage, with every flag. */
function usageOf(script) {
  const file = script.split(' ').find((word) => word.endsWith('.mjs') && !word.startsWith('-'));
  demand(file, 'that script takes no flags');
  return read(file);
}

function checkScript([name, separator, ...words]) {
  if (!name) return;
  // An example has scripts of its own.
  const examples = filesUnder('examples').filter((path) => path.endsWith('package.json'));
  const script = manifest.scripts[name] ?? examples.map((path) => JSON.parse(read(path)).scripts?.[name]).find(Boolean);
  demand(script, `there is no script ${name}`);
  if (!separator) return;
  demand(separator === '--', "npm keeps the flags that come before '--'");
  checkFlags(words, usageOf(script));
  for (const path of words.filter((word) => word.startsWith('test/')))
    demand(existsSync(inRoot(path)), `there is no ${path}`);
}

function checkInstall(words) {
  const { name, version, peerDependencies, devDependencies } = manifest;
  const known = [
    `${name}-${version}.tgz`,
    'PATH',
    '--save-dev',
    ...Object.keys({ ...peerDependencies, ...devDependencies }),
  ];
  for (const word of words)
    demand(known.includes(word) || known.includes(posix.basename(word)), `${word} is no known package`);
}

async function checkDownlevel([name, ...words]) {
  const command = (await readCommands()).find((each) => each.name === name);
  demand(command, `downlevel has no command ${name}`);
  checkFlags(words, command.flags.join(' '));
}

function checkVariable(name) {
  const files = filesUnder('test', 'scripts', 'bench').filter((path) => path.endsWith('.mjs'));
  demand(
    files.some((path) => read(path).includes(`env.${name}`)),
    `nothing reads ${name}`,
  );
}

async function checkWords([program, verb, ...rest]) {
  if (program.includes('=')) {
    checkVariable(program.split('=')[0]);
    return checkWords([verb, ...rest]);
  }
  if (program === 'npx' && verb === 'downlevel') return checkDownlevel(rest);
  if (program === 'downlevel') return checkDownlevel([verb, ...rest]);
  if (program === 'cp')
    return demand(verb === posix.join('node_modules/downlevel', manifest.unpkg), `${verb} is not the script`);
  if (program === 'cd') return demand(existsSync(inRoot(verb)), `there is no ${verb}`);
  demand(program === 'npm', `there is no check for ${program}`);
  if (verb === 'run') return checkScript(rest);
  if (verb === 'start' || verb === 'test') return checkScript([verb, ...rest]);
  if (verb === 'install') return checkInstall(rest);
  demand(['ci', 'pack'].includes(verb) && !rest.length, `there is no check for npm ${verb}`);
}

/** Rejects, naming the line and its fault. */
export async function checkCommand(line) {
  const code = line.replace(/(^|\s)#.*/, '').replace(/[[\]]/g, '');
  for (const command of code.split('&&').filter((part) => part.trim())) {
    await checkWords(command.trim().split(/\s+/)).catch((cause) => {
      throw new Error(`${line}: ${cause.message}`, { cause });
    });
  }
}
