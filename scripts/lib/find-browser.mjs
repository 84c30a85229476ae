// Finds Chrome or Chromium, and installs one where there is none.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { root } from './paths.mjs';
import { aptInstall, canUseApt, findCommand, run } from './system.mjs';

const COMMANDS = ['chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser', 'chrome'];
const DEBIAN_PACKAGES = ['chromium', 'libgl1-mesa-dri', 'libegl1', 'libgles2'];

/** The path of an installed browser, if there is one. `CHROME_PATH` names one outright. */
function findBrowser() {
  const { CHROME_PATH, PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (CHROME_PATH) {
    if (!existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH is ${CHROME_PATH}, and there is no such file.`);
    return CHROME_PATH;
  }
  const windowsFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA].filter(Boolean);
  return [
    ...COMMANDS.map(findCommand),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...windowsFolders.map((folder) => join(folder, 'Google/Chrome/Application/chrome.exe')),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

const DEBIAN_INSTALLER = {
  name: "Debian's chromium package, with Mesa",
  install: () => aptInstall(DEBIAN_PACKAGES),
};

const PLAYWRIGHT_INSTALLER = {
  name: "Playwright's Chromium",
  install() {
    run(process.execPath, [join(root, 'node_modules/playwright-core/cli.js'), 'install', '--no-shell', 'chromium']);
  },
};

/** The path of a browser, installed now if need be: Debian's package as root, and otherwise Playwright's. */
export function ensureBrowser() {
  const installers = canUseApt() ? [DEBIAN_INSTALLER, PLAYWRIGHT_INSTALLER] : [PLAYWRIGHT_INSTALLER];
  let path = findBrowser();
  for (const { name, install } of installers) {
    if (path) break;
    console.error(`Found no Chrome or Chromium. Installing ${name}.`);
    try {
      install();
    } catch (error) {
      console.error(error.message);
    }
    path = findBrowser();
  }
  if (!path) throw new Error('Could not install a browser. Install Chrome or Chromium, or set CHROME_PATH to one.');
  return path;
}
