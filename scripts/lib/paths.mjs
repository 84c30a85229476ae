import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Expands folders into the files under them whose names end in `suffix`, in a fixed order. */
export function findFiles(paths, suffix) {
  return paths.flatMap((path) => {
    if (!existsSync(path)) throw new Error(`There is no such file or folder: ${path}`);
    if (!statSync(path).isDirectory()) return [resolve(path)];
    const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith(suffix));
    return names.sort().map((name) => resolve(join(path, name)));
  });
}
