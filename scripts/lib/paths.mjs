import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Expands folders into the files under them whose names end in `suffix`, in a fixed order. */
export function findFiles(paths, suffix) {
  return paths.flatMap((path) => {
    if (!existsSync(path)) throw new Error(`There is no such file or folder: ${path}`);
    if (!statSync(path).isDirectory()) return [resolve(path)];
    const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith(suffix));
    return names
      .sort()
      .map((name) => resolve(path, name))
      .filter((file) => statSync(file).isFile());
  });
}

/** A path from `folder`, with forward slashes on every system. */
export const pathFrom = (folder, path) => relative(folder, path).replaceAll(sep, '/');

/** The wanted files under a folder, as a map for `serve`. */
export function readFolder(folder, isWanted) {
  const paths = findFiles([folder], '').filter(isWanted);
  return new Map(paths.map((path) => [`/${pathFrom(folder, path)}`, readFileSync(path)]));
}
