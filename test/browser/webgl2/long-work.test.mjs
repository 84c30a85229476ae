import { expect } from 'chai';
import { forEachBackend } from '../../support/backends.mjs';
import { runnerOn, STEP, stepped } from '../../support/long-loops.mjs';
import { listOf, wordsOf } from '../../support/small-kernels.mjs';

describe('long work', () => {
  forEachBackend(
    (backend) => {
      const runUnder = runnerOn(backend);

      // Mesa caps loops by itself.
      for (const profiles of [[], ['loop-cap']]) {
        describe(profiles.length ? 'where the driver cuts loops short' : 'on the device as it is', () => {
          it('finishes a counted loop of 100,000 iterations', async () => {
            const body = `var x = i; for (var k = 0u; k < params; k++) { ${STEP} } o[i] = x;`;
            const { o } = await runUnder(
              profiles,
              'params: u32, o',
              body,
              { params: 1e5, o: new Uint32Array(5) },
              { threads: 5 },
            );
            expect(o).to.eql(listOf(5, (i) => stepped(i, 1e5)));
          });

          it('finishes nested loops whose bounds are data', async () => {
            const body = `var x = i; for (var j = 0u; j < 3; j++) { var k = 0u; while (k != o[i]) { ${STEP} k++; } } o[i] = x;`;
            const counts = [0, 3, 40000, 100000, 70];
            const { o } = await runUnder(profiles, 'o', body, { o: Uint32Array.from(counts) }, { threads: 5 });
            expect(o).to.eql(counts.map((count, i) => stepped(i, 3 * count)));
          });

          for (const size of [2000, 2100]) {
            it(`gives a fresh array of ${size} words to each of a word's eight possible writers`, async () => {
              const body = `var a: array<u32, ${size}>;
                a[${size - 1} - z[0]] += i + 1;
                let last = a[${size - 1} - z[1]];
                if i % 8 == z[2] { ${listOf(8, (k) => `o[i + ${k}] = last;`).join(' ')} }`;
              const inputs = { z: new Uint32Array(3), o: new Uint32Array(64) };
              const { o } = await runUnder(profiles, 'z, o', body, inputs, { threads: 64 });
              expect(o).to.eql(listOf(64, (k) => k - (k % 8) + 1));
            });
          }
        });
      }

      it('redoes a dispatch whose loop outruns a pass after it has written', async () => {
        const body = `a[i] += 1; storageBarrier(); var x = a[i ^ 1]; var k = 0u; while (k != o[i]) { ${STEP} k++; } o[i] = x;`;
        const { a, o } = await runUnder(
          [],
          'a, o',
          body,
          { a: wordsOf(8), o: wordsOf(8, (i) => i * 50000) },
          { workgroups: 1 },
        );
        expect([a, o]).to.eql([listOf(8, (i) => i + 1), listOf(8, (i) => stepped((i ^ 1) + 1, i * 50000))]);
      });

      const endless = {
        'in one pass': `var x = i | 1; while (x != 0) { x *= 3; } o[i] = x + 1;`,
        'that the host drives': 'var k = i; while (o[0] == 0) { o[1 + k % 7] = 1; k++; }',
      };
      for (const [name, body] of Object.entries(endless)) {
        it(`ends an endless loop ${name} with a 'limit' error at its line`, async () => {
          const error = await runUnder(
            [],
            'o',
            body,
            { o: new Uint32Array(8) },
            { threads: 1 },
            { loopBudget: 500 },
          ).catch((reason) => reason);
          expect(error).to.include({ code: 'limit', line: 6 });
        });
      }

      it('lets a loop that is proved finite run past the budget', async () => {
        const body = `var x = i; for (var k = 0u; k < o[i]; k++) { ${STEP} } while (x % 2 == 0) { x /= 2; } o[i] = x;`;
        const odd = (x) => (x % 2 ? x : odd(x / 2));
        const { o } = await runUnder(
          [],
          'o',
          body,
          { o: Uint32Array.of(3000, 2000) },
          { threads: 2 },
          { loopBudget: 500 },
        );
        expect(o).to.eql([odd(stepped(0, 3000)), odd(stepped(1, 2000))]);
      });

      it('notices the drop of a small draw that its data makes long', async () => {
        const body = `var x = i; for (var k = 0u; k < o[i]; k++) { ${STEP} } o[i] = x;`;
        const counts = listOf(512, (i) => (i === 3 ? 200_000 : 1));
        const { o } = await runUnder(['watchdog'], 'o', body, { o: Uint32Array.from(counts) }, { threads: 512 });
        expect(o).to.eql(counts.map((count, i) => stepped(i, count)));
      });

      it('redoes in slices the draws that a watchdog drops', async () => {
        const body = `var x = i % 7; for (var k = 0u; k < params; k++) { ${STEP} } o[i] = vec4u(x);`;
        const inputs = { params: 2100, o: new Uint32Array(4 * 16384) };
        const { o } = await runUnder(['watchdog'], 'params: u32, o: array<vec4u>', body, inputs, { threads: 16384 });
        const expected = listOf(7, (i) => stepped(i, 2100));
        expect(o.findIndex((word, k) => word !== expected[(k >> 2) % 7])).to.equal(-1);
      });

      for (const [type, words] of Object.entries({ u32: 1, vec4u: 4 })) {
        it(`notices the drop of a draw of ${type} whose only long work is to zero an array`, async () => {
          const body = `var a: array<u32, 2000>; a[i % 2000] = i; o[i] = ${type}(a[i * 3 % 2000] + 7);`;
          const inputs = { o: new Uint32Array(words * 16384) };
          const { o } = await runUnder(['watchdog'], `o: array<${type}>`, body, inputs, { threads: 16384 });
          const expected = listOf(16384, (i) => (i % 1000 ? 7 : i + 7));
          expect(o.findIndex((word, k) => word !== expected[Math.floor(k / words)])).to.equal(-1);
        });
      }
    },
    ['webgl2'],
  );
});
