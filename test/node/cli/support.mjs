import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { buildCli } from '../../../scripts/lib/build-cli.mjs';

/** Builds the command for the enclosing suite. It runs in an empty `folder`, and gives `{ status, stdout, stderr }`. */
export function useCli() {
  let command;
  const cli = {
    folder: undefined,
    run: (args, { input = '', env } = {}) =>
      new Promise((resolve) => {
        const options = { cwd: cli.folder, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
        execFile(process.execPath, [command, ...args], options, (error, stdout, stderr) =>
          resolve({ status: error ? error.code : 0, stdout, stderr }),
        ).stdin.end(input);
      }),
    async json(args) {
      const { status, stdout } = await cli.run([...args, '--json']);
      return { status, ...JSON.parse(stdout) };
    },
    async expectRefusal(args, cause, options) {
      const { status, stdout, stderr } = await cli.run(args, options);
      expect({ status, stdout }).to.eql({ status: 2, stdout: '' });
      expect(stderr)
        .to.match(/^.+\n$/)
        .and.to.include(cause);
    },
  };
  before(async () => {
    cli.folder = mkdtempSync(join(tmpdir(), 'downlevel-cli-'));
    writeFileSync(join(cli.folder, 'package.json'), '{ "type": "module" }');
    command = await buildCli(join(cli.folder, '.build'));
  });
  after(() => rmSync(cli.folder, { recursive: true, force: true }));
  return cli;
}
