// What the page's URL asks of an engine. It is loaded only if the URL names a flag.
import type { Engine } from './api/engine.js';
import type { BackendName } from './backend.js';
import { download } from './deadline.js';
import { BACKEND_NAMES } from './device.js';
import { warn } from './events.js';

/** The flag's value, if the page's URL has a valid one. The site may use the same name for itself, so none throws. */
function readFlag(name: string, valid: readonly string[], query: URLSearchParams): string | undefined {
  const tidy = (text: string): string => text.replace(/\s/g, '').toLowerCase();
  for (const [key, given] of query) {
    if (tidy(key) !== name) continue;
    const value = tidy(given).replace(/^webgl$/, 'webgl2');
    if (valid.includes(value)) return value;
    warn(`ignoring ?${name}=${given} in the URL; the valid values are: ${valid.join(', ')}`);
  }
  return undefined;
}

export interface UrlFlags {
  /** The backends to try in order. */
  readonly list?: readonly BackendName[];
  /** Present if the URL turns test mode on. */
  readonly showPanel?: (engine: Engine) => void;
}

/** The URL may force one of the backends in the code's `list`, and turn on test mode unless the code sets `verify`. */
export async function readFlags(query: URLSearchParams, list: UrlFlags['list'], verify: unknown): Promise<UrlFlags> {
  const allowed = list ?? BACKEND_NAMES;
  const backend = allowed.length > 1 && readFlag('backend', ['auto', ...allowed], query);
  const forced = allowed.find((name) => name === backend);
  const crosscheck = verify === undefined && readFlag('crosscheck', ['1', '0', 'true', 'false'], query);
  const isChecked = crosscheck === '1' || crosscheck === 'true';
  const panel = isChecked ? await download(import('../verify/panel/index.js')) : undefined;
  return { list: forced ? [forced] : list, showPanel: panel?.showPanel };
}
