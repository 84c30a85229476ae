import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser } from '../../scripts/lib/browser.mjs';
import { readFolder } from '../../scripts/lib/paths.mjs';
import { ISOLATION, serve } from '../../scripts/lib/serve.mjs';
import { createProject, INSTALL_TIMEOUT } from '../node/package/project.mjs';
import { visit } from '../node/package/visit.mjs';

/** Gives a suite an installed copy of an example, and a browser. */
export function useExample(name) {
  const context = {
    /** Visits a folder of built files. If it has no page, `script` is given one. */
    async visitBuild(folder, script, use) {
      const page = `<!doctype html><script type="module" src="${script}"></script><output></output>`;
      const server = await serve(new Map([['/index.html', page], ...readFolder(folder, () => true)]), {
        headers: ISOLATION,
      });
      await visit(context.browser, server.url, {}, use).finally(server.close);
    },
  };
  before(async function () {
    this.timeout(INSTALL_TIMEOUT);
    context.project = await createProject(`examples/${name}`);
    context.browser = await launchBrowser();
  });
  after(() => context.browser?.close());
  return context;
}

export const outputOf = (page) => page.locator('output:not(:empty)').textContent({ timeout: 120_000 });

/** Runs `use(replace)`, where `replace(from, to)` edits the file as it first was. Then it puts the file back. */
export async function editing(path, use) {
  const original = readFileSync(path, 'utf8');
  try {
    await use((from, to) => writeFileSync(path, original.replace(from, to)));
  } finally {
    writeFileSync(path, original);
  }
}

/** Runs `use(untilPrinted)` while a Node script of the project keeps running. */
export async function whileRunning(project, [script, ...args], use) {
  const env = { ...process.env, NO_COLOR: '1', NEXT_TELEMETRY_DISABLED: '1' };
  const child = spawn(process.execPath, [join(project, script), ...args], { cwd: project, env });
  const closed = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const untilPrinted = async (pattern) =>
    (
      await eventually(
        () => pattern.exec(output),
        () => output,
      )
    )[0];
  try {
    await use(untilPrinted);
  } finally {
    child.kill();
    await closed;
  }
}

/** Gives the first result of `attempt` that is truthy. If none comes, the error holds what `explain` gives. */
export async function eventually(attempt, explain = () => attempt) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline;) {
    const result = await attempt();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`Gave up waiting: ${explain()}`);
}
