// examples/bundlers, in each of its four bundlers.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { attempt, run } from '../node/package/project.mjs';
import { untilDrawn, visit } from '../node/package/visit.mjs';
import { editing, eventually, outputOf, useExample, whileRunning } from './support.mjs';

const ALL_RIGHT = { webgpu: true, webgl2: true, wasm: true, cpu: true };
const VITE_SERVER = ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1'];
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\//;

/** What each takes on its command line when there is no configuration file, and the script that it makes. */
const UNCONFIGURED = {
  vite: ['build'],
  rollup: ['src/index.js src/worker.js --dir dist --plugin node-resolve', 'index.js'],
  webpack: ['--mode production', 'main.js'],
  esbuild: ['src/index.js src/worker.js --bundle --format=esm --minify --keep-names --outdir=dist', 'index.js'],
};

const WATCHERS = {
  rollup: ['node_modules/rollup/dist/bin/rollup', '--config', '--watch'],
  webpack: ['node_modules/webpack/bin/webpack.js', '--mode', 'development', '--watch'],
  esbuild: ['watch.js'],
};

describe('a bundled project', function () {
  this.timeout(180_000);
  const example = useExample('bundlers');
  const inProject = (path) => join(example.project, path);

  describe('without the plugin', () => {
    before(() => {
      cpSync(new URL('plain', import.meta.url), inProject('plain'), { recursive: true });
      writeFileSync(inProject('plain/package.json'), '{ "type": "module" }');
    });

    async function expectAllToRun(page) {
      const results = JSON.parse(await outputOf(page));
      const threads = await page.evaluate(() => crossOriginIsolated && navigator.hardwareConcurrency > 1);
      expect(results).to.deep.equal({ page: { ...ALL_RIGHT, threads }, worker: { ...ALL_RIGHT, threads } });
      expect(await untilDrawn(page)).to.deep.equal(['paused']);
    }

    for (const [name, [args, script]] of Object.entries(UNCONFIGURED)) {
      it(`runs every backend in a page and in a worker, and an element, from ${name}`, async () => {
        rmSync(inProject('plain/dist'), { recursive: true, force: true });
        const command = [inProject(`node_modules/.bin/${name}`), ...args.split(' ')];
        const { status, output } = await attempt(inProject('plain'), ...command);
        expect(status, output).to.equal(0);
        expect(output).not.to.match(/externalized|unresolved|critical dependency|circular/i);
        await example.visitBuild(inProject('plain/dist'), script, expectAllToRun);
      });
    }

    it("does the same from Vite's development server", () =>
      whileRunning(example.project, [...VITE_SERVER, 'plain'], async (untilPrinted) => {
        await visit(example.browser, await untilPrinted(ADDRESS), {}, expectAllToRun);
      }));
  });

  describe('with the plugin', () => {
    beforeEach(() => {
      for (const made of ['dist', 'src/step.wgsl.d.ts']) rmSync(inProject(made), { recursive: true, force: true });
    });

    for (const name of Object.keys(UNCONFIGURED)) {
      it(`imports and types a .wgsl file in ${name}`, async () => {
        await run(example.project, 'npm', 'run', name);
        expect(readFileSync(inProject('src/step.wgsl.d.ts'), 'utf8')).to.include('velocity: downlevel.WgslNumbers<2>');
        await example.visitBuild(inProject('dist'), 'main.js', async (page) => {
          expect(await outputOf(page)).to.equal('1,2,11,12');
        });
      });

      it(`fails the build at the line of a WGSL error in ${name}`, () =>
        editing(inProject('src/step.wgsl'), async (replace) => {
          replace('params.dt', 'parms.dt');
          const { status, output } = await attempt(example.project, 'npm', 'run', name);
          expect(status).not.to.equal(0);
          expect(output).to.include("step.wgsl:8:40: unknown value 'parms'").and.include('^^^^^');
        }));
    }

    it('builds a worker that imports a .wgsl file, in Vite 8 and in Vite 7', async () => {
      await run(
        example.project,
        'npm',
        'install',
        '--no-save',
        '--no-bin-links',
        '--prefer-offline',
        'vite7@npm:vite@7',
      );
      cpSync(new URL('worker', import.meta.url), inProject('worker'), { recursive: true });
      cpSync(inProject('src/step.wgsl'), inProject('worker/step.wgsl'));
      for (const vite of ['vite', 'vite7']) {
        const command = [`node_modules/${vite}/bin/vite.js`, 'build', 'worker', '--config', 'vite.config.js'];
        await run(example.project, process.execPath, ...command);
        await example.visitBuild(inProject('worker/dist'), '', async (page) => {
          expect(await outputOf(page)).to.equal('1,2');
        });
      }
    });

    it('fails tsc for a wrong uniform', async () => {
      await run(example.project, 'npm', 'run', 'typecheck');
      await editing(inProject('src/step.wgsl'), async (replace) => {
        replace(/dt/g, 'duration');
        const { output } = await attempt(example.project, 'npm', 'run', 'typecheck');
        expect(output).to.match(/main\.js.*error.*'dt' does not exist/);
      });
    });

    it('reloads the page on a change, shows an error over it, and recovers, in Vite', () =>
      whileRunning(example.project, VITE_SERVER, async (untilPrinted) =>
        visit(example.browser, await untilPrinted(ADDRESS), {}, (page, complaints) =>
          editing(inProject('src/step.wgsl'), async (replace) => {
            await page.getByText('1,2,11,12').waitFor();
            replace('+=', '*=');
            await page.getByText('0,0,10,20').waitFor();
            replace('params.dt', 'parms.dt');
            await page.locator('vite-error-overlay .message-body', { hasText: "unknown value 'parms'" }).waitFor();
            replace('+=', '-=');
            await page.getByText('-1,-2,9,8').waitFor();
            // The broken module's own 500.
            complaints.length = 0;
          }),
        ),
      ));

    for (const [name, command] of Object.entries(WATCHERS)) {
      it(`rebuilds on a change, and after an error, in ${name}`, () => {
        const script = readFileSync(inProject('esbuild.js'), 'utf8').replace('{ build }', '{ context }');
        writeFileSync(
          inProject('watch.js'),
          `${script.replace('await build', 'const built = await context')}built.watch();`,
        );
        const built = inProject('dist/main.js');
        const untilBuilt = (text) => eventually(() => existsSync(built) && readFileSync(built, 'utf8').includes(text));
        return whileRunning(example.project, command, (untilPrinted) =>
          editing(inProject('src/step.wgsl'), async (replace) => {
            await untilBuilt('+= params.velocity');
            replace('params.dt', 'parms.dt');
            await untilPrinted(/unknown value 'parms'/);
            replace('+=', '-=');
            await untilBuilt('-= params.velocity');
          }),
        );
      });
    }
  });
});
