// Kernels with more state or more phases than most, whose cost lies in the number of draws and of shaders.
import { expect } from 'chai';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import { countCalls } from '../../support/gl-calls.mjs';
import { kernelOver, listOf, runOnce, wordsOf } from '../../support/small-kernels.mjs';

const THREADS = 8;
const GIVEN = wordsOf(64, (k) => (k * 7919) % 1009);

/** The browser zeroes what has no initialiser, and some drivers do not. Also gives how many arrays were dirtied. */
async function withDirtyArrays(work) {
  const { prototype } = WebGL2RenderingContext;
  const { shaderSource } = prototype;
  let dirtied = 0;
  const dirty = (_, name, size) => (dirtied++, `uint[${size}] ${name} = uint[${size}](${Array(+size).fill('77u')});`);
  prototype.shaderSource = function (shader, source) {
    shaderSource.call(this, shader, source.replace(/^uint (\w+)\[(\d+)\];/gm, dirty));
  };
  try {
    return [await work(), dirtied];
  } finally {
    prototype.shaderSource = shaderSource;
  }
}

describe('kernels with much state', () => {
  forEachBackend(
    (backend) => {
      const context = useEngine({ backend, recover: false });

      async function run(body, words, name = 'drawArrays') {
        const inputs = { given: GIVEN, o: new Uint32Array(THREADS * words) };
        let o;
        const counts = await countCalls([name], async () => {
          ({ o } = await runOnce(context.engine, kernelOver('given, o', body), inputs, { threads: THREADS }));
        });
        return { o, count: counts[name] };
      }

      it('zero a long local array with no initialiser, for each invocation', async () => {
        const body = 'var a: array<u32, 2000>; a[given[i]] += i + 1; o[i] = a[given[i]] + 100 * a[given[i ^ 1]];';
        expect((await run(body, 1)).o).to.eql(listOf(THREADS, (i) => i + 1));
        const { passes } = (await context.engine.kernel(kernelOver('given, o', body))).explain();
        expect(passes[0].code).to.include('[2000];').and.not.include('0u, 0u, 0u, 0u, 0u');
      });

      for (const [words, type] of [
        [1, 'u32'],
        [4, 'vec4u'],
      ]) {
        it(`zero a long local array that starts as rubbish, for each invocation that stores a ${type}`, async () => {
          const wgsl = kernelOver(
            `given, o: array<${type}>`,
            `var a: array<u32, 300>;
            a[given[i] % 300] += i + 1;
            o[i] = ${type}(a[given[i] % 300] + 100 * a[given[i ^ 1] % 300] + a[299]);`,
          );
          const inputs = { given: GIVEN, o: new Uint32Array(THREADS * words) };
          const [{ o }, dirtied] = await withDirtyArrays(() =>
            runOnce(context.engine, wgsl, inputs, { threads: THREADS }),
          );
          expect(o).to.eql(listOf(THREADS * words, (k) => Math.floor(k / words) + 1));
          expect(dirtied).to.be.above(0);
        });
      }

      it('pack the sheets of a carried array once for all the record passes of a phase', async () => {
        const size = 256;
        const body = `var a: array<u32, ${size}>;
          a[given[i] % ${size}] = i + 1;
          o[i] = i;
          storageBarrier();
          a[given[i + 8] % ${size}] += o[i ^ 1];
          storageBarrier();
          o[i] = 0;
          storageBarrier();
          o[i ^ 2] = 100 * a[given[i] % ${size}] + a[given[i + 8] % ${size}];`;
        const { o, count } = await run(body, 1);
        expect(o).to.eql(listOf(THREADS, (k) => 100 * ((k ^ 2) + 1) + (k ^ 3)));
        // The array fills 64 sheets. Two phases read them, and there are at least eight record passes in one.
        expect(count).to.be.below(3 * 64);
      });

      it('carry an array between phases only where it outlives one', async () => {
        const body = `var total: array<u32, 8>;
          for (var lap = 0u; lap < 3; lap++) {
            var brief: array<u32, 256>;
            var across: array<u32, 8>;
            brief[given[lap] % 256] += lap + i;
            across[(i + lap) % 8] += brief[given[lap] % 256] + brief[given[lap + 1] % 256];
            o[i] = lap;
            storageBarrier();
            total[i] += across[(i + lap) % 8] + across[(i + lap + 7) % 8] + o[i ^ 1];
            storageBarrier();
          }
          o[i] = total[i];`;
        const { o, count } = await run(body, 1);
        expect(o).to.eql(listOf(THREADS, (i) => 3 * i + 6));
        // Carrying `brief` would take 64 sheets.
        expect(count).to.be.below(40);
      });

      it('use the same shaders in each long iteration of an outer loop', async () => {
        const linksFor = async (laps) => {
          const body = `var n = 0u;
            for (var lap = 0u; lap < ${laps}; lap++) {
              ${listOf(5, (ray) => `for (var j = 0u; j < 7; j++) { if given[lap + j + ${ray}] % 2 == 0 { o[i * 512 + n] = j; n++; } }`).join('\n')}
            }`;
          const { o, count } = await run(body, 512, 'linkProgram');
          const kept = listOf(laps * 35, (k) => [Math.floor(k / 35) + (Math.floor(k / 7) % 5), k % 7])
            .filter(([start, j]) => GIVEN[start + j] % 2 === 0)
            .map(([, j]) => j);
          expect(o).to.eql(listOf(THREADS * 512, (k) => kept[k % 512] ?? 0));
          return count;
        };
        const few = await linksFor(3);
        expect(await linksFor(10)).to.be.at.most(few);
      });
    },
    ['webgl2'],
  );
});
