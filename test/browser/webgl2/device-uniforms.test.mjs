import { expect } from 'chai';
import { HEADER } from '../../../src/backends/webgl2/glsl/header.js';
import { forEachBackend } from '../../support/backends.mjs';
import { countCalls } from '../../support/gl-calls.mjs';
import { readWords, useGpu } from './use-gpu.mjs';

const FILL = `${HEADER}uniform uvec4 value; out uvec4 o; void main() { o = value; }`;

forEachBackend(() => {
  describe('an array of uniforms', () => {
    const context = useGpu();

    it('is set only when its elements have changed, even in place', async () => {
      const { gpu } = context;
      const [target, value] = [gpu.acquire(1, 1, 'rgba32ui'), new Uint32Array(4)];
      const counts = await countCalls(['uniform4uiv'], () => {
        for (const last of [1, 1, 2, 2]) {
          value[3] = last;
          gpu.draw({ fragment: FILL, uniforms: { value }, targets: [target] });
        }
      });
      expect([counts.uniform4uiv, ...(await readWords(gpu, target))]).to.eql([2, 0, 0, 0, 2]);
    });
  });
}, ['webgl2']);
