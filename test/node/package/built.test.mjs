// The build renames properties and prunes the front end, so what it makes is tested apart from the source. This is the
// quick form of `npm run test:built`.
import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { openModule } from '../../../scripts/lib/page.mjs';
import { ISOLATION } from '../../../scripts/lib/serve.mjs';
import * as source from '../../../src/index.js';
import { invalidPrograms } from '../wgsl/invalid/index.mjs';
import { inMain } from '../wgsl/programs.mjs';
import { validPrograms } from '../wgsl/valid-programs.mjs';
import { createProject, INSTALL_TIMEOUT } from './project.mjs';

describe('the built package', () => {
  let dist;

  function chunkOf(module) {
    const contents = JSON.parse(readFileSync(join(dist, 'chunks/contents.json'), 'utf8'));
    return Object.keys(contents).find((path) => contents[path] === module);
  }

  before(async function () {
    this.timeout(INSTALL_TIMEOUT);
    dist = join(await createProject('test/node/package/consumer'), 'node_modules/downlevel/dist');
  });

  it('says of every test program what the source says', async () => {
    const programs = [validPrograms, invalidPrograms].flatMap((topics) => Object.values(topics).flat());
    const reference = await source.createEngine({ backend: 'cpu' });
    const verdictOf = (engine, wgsl) =>
      engine.kernel(wgsl).then(
        ({ bindings, workgroupSize }) => ({ bindings, workgroupSize }),
        ({ code, message, line, column }) => ({ code, message, line, column }),
      );
    const built = await import(pathToFileURL(join(dist, 'index.js')));
    const engine = await built.createEngine({ backend: 'cpu' });
    for (const { name, source } of programs) {
      expect(await verdictOf(engine, source), name).to.deep.equal(await verdictOf(reference, source));
    }
    [engine, reference].forEach((each) => each.destroy());
  });

  it('has source maps that lead from each message to its line', () => {
    const engine = join(dist, chunkOf('src/core/engine.ts'));
    const payload = JSON.parse(readFileSync(`${engine}.map`, 'utf8'));
    const map = new SourceMap(payload);
    const lines = readFileSync(engine, 'utf8').split('\n');
    for (const message of [
      'the view has been destroyed',
      'a buffer cannot be copied to itself',
      'a list of at least one',
    ]) {
      const row = lines.findIndex((line) => line.includes(message));
      const { originalSource, originalLine } = map.findEntry(row, lines[row].indexOf(message));
      const text = payload.sourcesContent[payload.sources.indexOf(originalSource)];
      expect(text.split('\n')[originalLine], message).to.include(message);
    }
  });

  describe('in a browser', () => {
    let site;

    before(async () => {
      site = await openModule(new URL('built-tour.mjs', import.meta.url), {
        built: dist,
        headers: ISOLATION,
        onConsole() {},
      });
      await site.page.route(`**/${chunkOf('src/wgsl/index.ts')}`, (route) => route.abort());
    });
    after(() => site.close());

    it('says that it needs the whole front end for an error, or for a seldom used feature', async () => {
      for (const error of await site.call('errorsOf', [inMain('let a = b;'), inMain('fn unused() { discard; } §')])) {
        expect(error.code).to.equal('unavailable');
        expect(error.message).to.match(/has an error or a rare feature, and the code for it could not be downloaded/);
      }
    });

    describe('with every chunk in reach', () => {
      before(async () => {
        await site.page.unrouteAll();
        await site.page.reload();
      });

      for (const backend of ['webgpu', 'webgl2', 'wasm', 'cpu']) {
        it(`passes a sample of the cases on ${backend}`, async () => {
          expect(await site.call('failedCases', backend)).to.deep.equal([]);
        });

        it(`sorts on ${backend}`, async () => {
          expect(await site.call('sorted', backend, [7, 300, 1, 7])).to.deep.equal([1, 7, 7, 300]);
        });

        it(`draws in a view, and finds a race in test mode, on ${backend}`, async () => {
          expect(await site.call('drawnPixel', backend)).to.deep.equal([255, 0, 51, 255]);
          expect(await site.call('hazardKinds', backend)).to.include('race');
        });
      }

      for (const backend of ['webgpu', 'webgl2']) {
        it(`shows the code that it generates on ${backend}`, async () => {
          const [{ code }] = await site.call('explained', backend);
          expect(code).to.include('main(');
        });

        it(`recovers from a loss on ${backend}`, async () => {
          expect(await site.call('countThroughLoss', backend)).to.deep.equal({ count: 3, losses: 1 });
        });
      }

      it("keeps the names of the elements' attributes", async () => {
        const names = await site.call('observedAttributes');
        expect(names).to.include.members(['preset', 'tilt', 'zoom', 'trail-offset', 'src']);
        expect(names.filter((name) => name.length < 3)).to.deep.equal([]);
      });

      it("runs on wasm's workers", async () => {
        const { sum, isThreaded, cores } = await site.call('countOnWorkers', 2 ** 20, 40);
        expect({ sum, isThreaded }).to.deep.equal({ sum: 40 * 2 ** 20, isThreaded: cores > 1 });
      });
    });
  });
});
