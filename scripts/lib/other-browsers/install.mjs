import { aptInstall, canUseApt, findCommand, hasMesa } from '../system.mjs';

// Headless, neither browser has WebGL, so both get a virtual display and Mesa.
const DISPLAY = [
  { packages: ['xvfb'], isPresent: () => findCommand('xvfb-run') },
  { packages: ['xauth'], isPresent: () => findCommand('xauth') },
  { packages: ['libgl1-mesa-dri', 'libegl1', 'libgles2'], isPresent: hasMesa },
];

/** Installs what `browsers` need when run as root on Debian, and otherwise throws an error that lists it. */
export function ensureInstalled(browsers) {
  const needs = [...browsers.flatMap((browser) => browser.needs), ...DISPLAY];
  const missing = () => needs.filter((need) => !need.isPresent()).flatMap((need) => need.packages);
  if (missing().length > 0 && canUseApt()) {
    console.error(`Installing ${missing().join(', ')}.`);
    aptInstall(missing());
  }
  if (missing().length > 0) {
    throw new Error(`Some programs are missing. On Debian: sudo apt-get install ${missing().join(' ')}`);
  }
}
