// Finds an installed Chrome, Chromium or Edge.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'chrome', 'microsoft-edge'];
const MAC_APPLICATIONS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];
const PLAYWRIGHT_PROGRAMS = ['chrome-linux64/chrome', 'chrome-linux/chrome', 'chrome-win64/chrome.exe'];

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function onPath(command: string): string[] {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.filter(Boolean).map((folder) => join(folder, command));
}

/** Newest first. */
function fromPlaywright(): string[] {
  const { PLAYWRIGHT_BROWSERS_PATH, LOCALAPPDATA } = process.env;
  const cache = PLAYWRIGHT_BROWSERS_PATH || join(LOCALAPPDATA ?? join(homedir(), '.cache'), 'ms-playwright');
  const builds = existsSync(cache) ? readdirSync(cache).filter((name) => name.startsWith('chromium-')) : [];
  return builds
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .flatMap((build) => PLAYWRIGHT_PROGRAMS.map((program) => join(cache, build, program)));
}

/** `named` is a path or a command. Throws the cause if there is no browser. */
export function findBrowser(named?: string): string {
  const wanted = named ?? process.env.CHROME_PATH;
  if (wanted) {
    const path = [wanted, ...onPath(wanted)].find(isFile);
    if (!path) throw new Error(`${named ? '--browser' : 'CHROME_PATH'} is ${wanted}, and there is no such file`);
    return path;
  }
  const windowsFolders = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap((key) => process.env[key] ?? []);
  const path = [
    ...COMMANDS.flatMap(onPath),
    ...MAC_APPLICATIONS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...WINDOWS_PROGRAMS.flatMap((program) => windowsFolders.map((folder) => join(folder, program))),
    ...fromPlaywright(),
  ].find(isFile);
  if (!path) throw new Error('found no Chrome or Chromium: install one, or name it with --browser or CHROME_PATH');
  return path;
}
