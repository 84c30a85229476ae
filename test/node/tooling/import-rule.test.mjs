import { join } from 'node:path';
import { expect } from 'chai';
import { ESLint } from 'eslint';
import { root } from '../../../scripts/lib/paths.mjs';

describe('the import rule', () => {
  const eslint = new ESLint({ cwd: root, ruleFilter: ({ ruleId }) => ruleId === 'downlevel/one-way-imports' });

  async function complaints(file, code) {
    const [{ messages }] = await eslint.lintText(code, { filePath: join(root, file) });
    return messages.map(({ message }) => message);
  }

  for (const [file, code] of [
    ['src/wgsl/a.ts', "import { a } from '../ir/types.js';"],
    ['src/core/a.ts', "await import('../backends/cpu/index.js');"],
    ['src/backends/webgl2/device/a.ts', "import { a } from '../index.js'; import { b } from 'twgl.js';"],
    ['src/backends/cpu/a.ts', "import type { Backend } from '../../core/backend.js';"],
    ['src/kernels/nbody/a.ts', "import { a } from '../../index.js'; import b from './b.wgsl';"],
    ['src/core/a.ts', "import type { A } from './test-mode.js';"],
    ['demo/a.ts', "import { a } from 'downlevel/nbody';"],
  ]) {
    it(`allows in ${file}: ${code}`, async () => expect(await complaints(file, code)).to.deep.equal([]));
  }

  for (const [file, code, reason] of [
    ['src/ir/a.ts', "import type { A } from '../wgsl/index.js';", 'may not import'],
    ['src/wgsl/a.ts', "export * from '../core/engine.js';", 'may not import'],
    ['src/backends/webgpu/a.ts', "await import('../cpu/index.js');", 'may not import'],
    ['src/backends/cpu/a.ts', "import { a } from '../../core/engine.js';", 'may not import'],
    ['src/core/a.ts', "import { a } from '../backends/cpu/index.js';", 'only by import()'],
    ['src/core/a.ts', "export { a } from '../verify/index.js';", 'only by import()'],
    ['src/core/a.ts', "import { a } from './test-mode.js';", 'only by import()'],
    ['src/core/a.ts', 'await import(name);', 'plain string'],
    ['src/verify/a.ts', "import { a } from '../core/engine.js';", 'only types'],
    ['src/kernels/nbody/a.ts', "import { a } from '../../core/engine.js';", 'may not import'],
    ['demo/a.ts', "import { a } from '../src/core/engine.js';", 'may not import'],
    ['src/new/a.ts', "import { a } from '../ir/types.js';", 'no known part'],
  ]) {
    it(`refuses in ${file}: ${code}`, async () => {
      const messages = await complaints(file, code);
      expect(messages).to.have.lengthOf(1);
      expect(messages[0]).to.contain(reason);
    });
  }
});
