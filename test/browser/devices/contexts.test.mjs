import { expect } from 'chai';
import { imitate } from '../../../src/verify/profiles/index.js';
import { forEachBackend } from '../../support/backends.mjs';
import { ADD_ONE, contents, floats, recordEvents, sleep, until, useSandbox } from '../../support/engine.mjs';

/** As many as the profile allows. */
const CONTEXTS = 8;

describe('a page that may have few contexts', () => {
  const sandbox = useSandbox();
  let made;

  beforeEach(() => {
    made = 0;
    sandbox.later(imitate('few-contexts'));
    sandbox.patch(HTMLCanvasElement.prototype, 'getContext', (original) => {
      return function (type, ...rest) {
        if (type === 'webgl2') made++;
        return original.call(this, type, ...rest);
      };
    });
  });

  forEachBackend(
    (backend) => {
      it('needs one for an engine with many views', async () => {
        const engine = await sandbox.engine({ backend });
        const element = document.body.appendChild(document.createElement('div'));
        sandbox.later(() => element.remove());
        element.style.cssText = 'width: 1px; height: 1px';
        for (let red = 0; red <= CONTEXTS; red++) {
          const view = engine.view(element);
          view.draw(engine.texture({ width: 1, format: 'rgba8unorm', data: Uint8Array.of(red, 0, 0, 255) }));
          expect((await view.read())[0]).to.equal(red);
        }
        expect(made).to.equal(1);
      });

      it('leaves an evicted engine without one until it is used, and then gives it its data back', async () => {
        const users = [];
        while (users.length <= CONTEXTS) {
          const engine = await sandbox.engine({ backend });
          const data = engine.buffer(floats(users.length));
          if (!users.length) (await engine.kernel(ADD_ONE)).dispatch({ data }, { threads: 1 });
          await engine.finish();
          users.push({ engine, data, events: recordEvents(engine) });
        }
        // Each use evicts the next engine in line.
        const uses = [
          async ({ data }) => expect(await contents(data)).to.eql([1]),
          ({ engine }) => engine.kernel(ADD_ONE),
          ({ engine }) => new Promise((resolve) => engine.loop(resolve)),
        ];
        for (const [index, use] of uses.entries()) {
          await until(() => users[index].events.length);
          await sleep(100);
          expect(made).to.equal(users.length + index);
          await use(users[index]);
        }
      });
    },
    ['webgl2'],
  );
});
