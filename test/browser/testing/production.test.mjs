// A real WebGL2 context whose driver passes the self-test, and then miscompiles one kernel.
import { expect } from 'chai';
import { forEachBackend } from '../../support/backends.mjs';
import { contents, recordEvents, useSandbox } from '../../support/engine.mjs';
import { DOUBLE, LARGE, large } from '../../support/faulty-kernels.mjs';
import { useProfiles } from '../../support/profiles/survival.mjs';

const START = Float32Array.from({ length: 4096 }, (_, index) => index);
const RIGHT = [...START].map((value) => large(large(2 * value)));

describe('a driver that miscompiles one shader', () => {
  forEachBackend(
    (backend) => {
      useProfiles('large-shaders-wrong');
      const sandbox = useSandbox();

      async function visit(options) {
        sandbox.console('warn');
        const engine = await sandbox.engine({ backend: [backend, 'cpu'], ...options });
        const events = recordEvents(engine);
        const [small, wrong] = await Promise.all([DOUBLE, LARGE].map((wgsl) => engine.kernel(wgsl)));
        const data = engine.buffer(START);
        for (const kernel of [small, wrong, wrong]) kernel.dispatch({ data }, { threads: START.length });
        const values = await contents(data);
        await engine.finish();
        return { values, events: events.map(([name]) => name), backends: [small.backend, wrong.backend] };
      }

      it('goes unseen without a check', async () => {
        const { values, events } = await visit({});
        expect(values).not.to.eql(RIGHT);
        expect(events).to.eql([]);
      });

      it("is left behind under verify: 'first', and the work is done again", async () => {
        const moved = { values: RIGHT, events: ['mismatch', 'backendchange'], backends: ['cpu', 'cpu'] };
        expect(await visit({ verify: 'first' })).to.eql(moved);
      });

      it('keeps the other kernels with recover: false', async () => {
        const split = { values: RIGHT, events: ['mismatch'], backends: [backend, 'cpu'] };
        expect(await visit({ verify: 'first', recover: false })).to.eql(split);
      });
    },
    ['webgl2'],
  );
});
