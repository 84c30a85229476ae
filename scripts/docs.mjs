// Writes the API reference and the API report from the source.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateDocs, REFERENCE_FOLDER } from './lib/api/index.mjs';
import { command } from './lib/command.mjs';
import { root } from './lib/paths.mjs';

await command({ usage: 'npm run docs' }, async () => {
  const files = await generateDocs();
  rmSync(join(root, REFERENCE_FOLDER), { recursive: true, force: true });
  mkdirSync(join(root, REFERENCE_FOLDER));
  for (const [path, text] of files) writeFileSync(join(root, path), text);
  console.log([...files.keys()].join('\n'));
  return true;
});
