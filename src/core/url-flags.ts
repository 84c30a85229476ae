import type { BackendName } from './backend.js';
import { BACKEND_NAMES } from './device.js';
import { warn } from './events.js';

/** The flag's value, if the page's URL has a valid one. The site may use the same name for itself, so none throws. */
function readFlag(name: string, valid: readonly string[]): string | undefined {
  const tidy = (text: string): string => text.replace(/\s/g, '').toLowerCase();
  for (const [key, given] of new URLSearchParams(globalThis.location?.search)) {
    if (tidy(key) !== name) continue;
    const value = tidy(given).replace(/^webgl$/, 'webgl2');
    if (valid.includes(value)) return value;
    warn(`ignoring ?${name}=${given} in the URL; the valid values are: ${valid.join(', ')}`);
  }
  return undefined;
}

/** The backend that the URL forces, out of those that the code allows. */
export function backendFlag(allowed = BACKEND_NAMES): BackendName | undefined {
  const value = readFlag('backend', ['auto', ...allowed]);
  return allowed.find((name) => name === value);
}

export function crosscheckFlag(): boolean {
  const value = readFlag('crosscheck', ['1', '0', 'true', 'false']);
  return value === '1' || value === 'true';
}
