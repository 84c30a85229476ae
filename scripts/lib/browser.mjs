// Launches headless Chromium in one of the set-ups that docs/testing.md describes.
import { chromium } from 'playwright-core';
import { ensureBrowser } from './find-browser.mjs';
import { hasMesa } from './system.mjs';

export const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
const MESA_FLAGS = ['--enable-unsafe-webgpu', '--use-angle=gl-egl', '--ignore-gpu-blocklist'];

/** Each set-up's flags, and the backends that tests and benchmarks use there. */
const SETUPS = {
  swiftshader: {
    flags: [
      '--enable-unsafe-webgpu',
      '--enable-features=Vulkan',
      '--use-vulkan=swiftshader',
      '--use-angle=swiftshader',
    ],
    backends: ['webgpu', 'webgl2', 'wasm', 'cpu'],
  },
  mesa: { flags: MESA_FLAGS, backends: ['webgl2'] },
  'mesa-compatibility': { flags: [...MESA_FLAGS, '--use-webgpu-adapter=opengles'], backends: ['webgpu'] },
  'no-webgpu': { flags: ['--use-angle=swiftshader'], backends: ['webgl2', 'wasm', 'cpu'] },
  'no-gpu': { flags: ['--disable-3d-apis'], backends: ['wasm', 'cpu'] },
  native: {
    flags: ['--enable-unsafe-webgpu', '--enable-gpu', '--ignore-gpu-blocklist'],
    backends: ['webgpu', 'webgl2', 'wasm', 'cpu'],
  },
};

function getSetup(name) {
  if (Object.hasOwn(SETUPS, name)) return SETUPS[name];
  throw new Error(`There is no set-up "${name}". Choose from ${Object.keys(SETUPS).join(', ')}.`);
}

/** The set-up's backends, narrowed by a comma-separated list if there is one. */
export function chooseBackends(setup, list) {
  const { backends } = getSetup(setup);
  const chosen = list?.split(',').map((name) => name.trim()) ?? backends;
  const absent = chosen.find((name) => !backends.includes(name));
  if (absent !== undefined) throw new Error(`Set-up ${setup} runs ${backends.join(', ')}, and not "${absent}".`);
  return chosen;
}

/** Gives a Playwright `Browser`, which the caller closes. */
export async function launchBrowser({ setup = 'swiftshader', flags = [] } = {}) {
  const args = [...OFFLINE_FLAGS, ...getSetup(setup).flags, ...flags];
  const executablePath = ensureBrowser();
  if (setup.startsWith('mesa') && !hasMesa()) {
    throw new Error('Mesa is not installed. On Debian: apt-get install libgl1-mesa-dri libegl1 libgles2');
  }
  return chromium.launch({ executablePath, args });
}
