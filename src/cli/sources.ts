// Finds and decodes the .wgsl files that a command is given.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

export const STANDARD_INPUT = '-';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EACCES: 'there is no permission to read it',
};

function findIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? findIn(path) : /\.wgsl$/i.test(path) ? [path] : [];
    })
    .sort();
}

function isFolder(path: string): boolean {
  try {
    return path !== STANDARD_INPUT && statSync(path).isDirectory();
  } catch {
    // Reading it will name the cause.
    return false;
  }
}

/** A folder stands for the .wgsl files under it. */
export function expandFolders(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found = isFolder(path) ? findIn(path) : [path];
    if (!found.length) throw new Error(`${path} has no .wgsl file in it`);
    return found;
  });
  return [...new Set(files)];
}

/** WGSL has no null character, so zero bytes tell UTF-16 that has lost its byte order mark. */
function encodingOf(bytes: Uint8Array): string {
  const zerosAt = (parity: number): number => bytes.filter((byte, at) => !byte && at % 2 === parity).length;
  const mark = (bytes[0] << 8) | bytes[1];
  if (mark === 0xfffe || mark === 0xfeff) return mark === 0xfffe ? 'utf-16le' : 'utf-16be';
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  return Math.max(even, odd) <= bytes.length / 4 ? 'utf-8' : odd > even ? 'utf-16le' : 'utf-16be';
}

/**
 * Gives a file's text, or throws the cause. Bytes that are not UTF-8 become U+FFFD, as they would for a page: harmless
 * in a comment, and an error with a caret elsewhere.
 */
export async function readSource(path: string): Promise<string> {
  let bytes: Uint8Array;
  try {
    bytes = path === STANDARD_INPUT ? await buffer(process.stdin) : readFileSync(path);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Error(CAUSES[code] ?? message);
  }
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (text.includes('\0')) throw new Error('the file has a null character, so it is not text in UTF-8 or UTF-16');
  if (!text.trim()) throw new Error('the file is empty');
  return text;
}
