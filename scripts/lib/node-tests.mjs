import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { findFiles, root } from './paths.mjs';

/**
 * Runs test files with mocha, in a process of their own. Gives the counts `passed` and `failed`. With
 * `onOutput`, that gets what would have been printed.
 */
export async function runNodeTests({ grep, files = [], onOutput } = {}) {
  const paths = findFiles(files.length > 0 ? files : [join(root, 'test/node')], '.test.mjs');
  const args = ['--reporter=./test/support/node-reporter.cjs', '--timeout=60000', '--forbid-pending', '--exit'];
  if (grep) args.push(`--fgrep=${grep}`);
  const child = fork(join(root, 'node_modules/mocha/bin/mocha.js'), [...args, ...paths], {
    cwd: root,
    silent: !!onOutput,
    execArgv: ['--import=./test/support/register.mjs', '--unhandled-rejections=strict'],
  });
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', onOutput);
  let counts = { passed: 0, failed: 0 };
  child.on('message', (message) => (counts = message));
  const [status] = await once(child, 'close');
  // A file that does not load, or a crash, fails no test.
  return status === 0 ? counts : { ...counts, failed: Math.max(counts.failed, 1) };
}
