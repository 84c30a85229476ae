import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFiles, pathFrom, root } from '../paths.mjs';

const INPUTS = ['src', 'scripts/lib/shrink', 'rollup.config.mjs', 'package-lock.json'];

/**
 * A hash of all that goes into a build. It names the folder of chunks, so that a cache never mixes two builds, whose
 * short names differ. A hash for each chunk would do that too, but a list of those does not compress.
 */
export function buildHash() {
  const hash = createHash('sha256');
  const paths = findFiles(
    INPUTS.map((input) => join(root, input)),
    '',
  );
  for (const path of paths) hash.update(pathFrom(root, path)).update(readFileSync(path));
  return hash.digest('hex').slice(0, 8);
}
