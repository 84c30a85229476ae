import { aptInstall, canUseApt, findCommand, hasMesa } from '../find-browser.mjs';

// Headless, neither engine has WebGL, so both get a virtual display and Mesa.
const DISPLAY = [
  { packages: ['xvfb'], isPresent: () => findCommand('xvfb-run') },
  { packages: ['xauth'], isPresent: () => findCommand('xauth') },
  { packages: ['libgl1-mesa-dri', 'libegl1', 'libgles2'], isPresent: hasMesa },
];

/** Installs what `engines` need when run as root on Debian, and otherwise throws an error that lists it. */
export function ensureInstalled(engines) {
  const needs = [...engines.flatMap((engine) => engine.needs), ...DISPLAY];
  const missing = () => needs.filter((need) => !need.isPresent()).flatMap((need) => need.packages);
  if (missing().length > 0 && canUseApt()) {
    console.error(`Installing ${missing().join(', ')}.`);
    aptInstall(missing());
  }
  if (missing().length > 0) {
    throw new Error(`Some programs are missing. On Debian: sudo apt-get install ${missing().join(' ')}`);
  }
}
