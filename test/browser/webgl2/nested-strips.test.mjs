// Nests of loops that are too long for one pass, on a driver that cuts loops short.
import { expect } from 'chai';
import { forEachBackend } from '../../support/backends.mjs';
import { countCalls } from '../../support/gl-calls.mjs';
import { runnerOn, STEP, stepped } from '../../support/long-loops.mjs';
import { listOf } from '../../support/small-kernels.mjs';

const repeat = (count, body = STEP) => `for (var k = 0u; k < ${count}; k++) { ${body} }`;
/** Nothing shows how long this loop is. */
const until = (count) => `for (var k = 0u; k != ${count} + zero[0]; k++) { ${STEP} }`;

describe('a long nest of loops', () => {
  forEachBackend(
    (backend) => {
      const runUnder = runnerOn(backend);

      async function run(loops, options, profiles = ['loop-cap']) {
        const body = `var x = i + zero[0];\n${loops}\no[i] += x;`;
        const inputs = { zero: new Uint32Array(1), o: new Uint32Array(8) };
        let o;
        const { drawArrays } = await countCalls(['drawArrays'], async () => {
          ({ o } = await runUnder(profiles, 'zero, o', body, inputs, { threads: 8 }, options));
        });
        return { o, draws: drawArrays };
      }

      for (const [inner, loops, steps] of [
        ['two short loops', repeat(200) + repeat(150), 350],
        ['a loop of several hundred iterations', repeat(600), 600],
      ]) {
        it(`runs many outer iterations in each pass around ${inner}`, async () => {
          const { o, draws } = await run(repeat(1000, loops));
          expect(o).to.eql(listOf(8, (i) => stepped(i, 1000 * steps)));
          expect(draws).to.be.below(500);
        });
      }

      for (const [bound, inner] of [
        ['starts', `for (var k = zero[0]; k < 2; k++) { ${STEP} }`],
        ['may shorten', repeat('min(zero[0] + 2, 3u)')],
      ]) {
        it(`finishes around a very short loop that data ${bound}`, async () => {
          const { o } = await run(repeat(70000, inner));
          expect(o).to.eql(listOf(8, (i) => stepped(i, 140000)));
        });
      }

      it('cuts an inner loop of unknown length, after the dispatch has written', async () => {
        const { o } = await run(
          `o[i] += 1; storageBarrier(); x += o[i ^ 1]; storageBarrier(); ${repeat(2, until(70000))}`,
        );
        expect(o).to.eql(listOf(8, (i) => (stepped(i + 1, 140000) + 1) >>> 0));
      });

      it('does not carry an array that each outer iteration declares afresh', async () => {
        const lap = `var a: array<u32, 600>; ${repeat(300, `${STEP} a[2 * k] += x;`)} x += a[x % 600];`;
        const afterLap = (start) => {
          const x = stepped(start, 300);
          return (x + (x % 2 ? 0 : stepped(start, (x % 600) / 2 + 1))) >>> 0;
        };
        const { o, draws } = await run(repeat(100, lap));
        expect(o).to.eql(listOf(8, (i) => listOf(100).reduce(afterLap, i)));
        expect(draws).to.be.below(100);
      });

      for (const [which, loops, line] of [
        ['an endless outer loop', `while (zero[0] == 0) {\n${until(3)} }`, 8],
        ['an endless loop around a counted one', `while (zero[0] == 0) {\n${repeat(300)} }`, 8],
        ['an endless inner loop', repeat(400, '\nx |= 1; while (x != 0) { x *= 3; }'), 9],
        ['an inner loop that passes its budget', repeat(2, `\n${until(3000)}`), 9],
      ]) {
        it(`names the line of ${which}, with a cap or without`, async () => {
          for (const profiles of [[], ['loop-cap']]) {
            const error = await run(loops, { loopBudget: 200 }, profiles).catch((reason) => reason);
            expect(error).to.include({ code: 'limit', line });
          }
        });
      }
    },
    ['webgl2'],
  );
});
