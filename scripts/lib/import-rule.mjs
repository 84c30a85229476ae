// An ESLint rule that keeps imports going one way between the parts of the source.
import { dirname, resolve } from 'node:path';
import { pathFrom, root } from './paths.mjs';

/**
 * What each part may import besides itself: in any way (`uses`), by `import()` (`loads`), or by `import type`
 * (`types`). Parts and what they import are named by the start of a path, or by a package's name.
 */
const PARTS = [
  { part: /^src\/ir\// },
  { part: /^src\/wgsl\//, uses: ['src/ir/'] },
  {
    part: /^src\/backends\/webgl2\//,
    uses: ['src/ir/', 'src/core/backend.', 'src/core/lender.', 'src/core/deadline.', 'twgl.js'],
  },
  {
    part: /^src\/backends\/(cpu|wasm)\//,
    uses: ['src/ir/', 'src/core/backend.', 'src/core/deadline.', 'src/backends/host/'],
  },
  { part: /^src\/backends\/[^/]+\//, uses: ['src/ir/', 'src/core/backend.', 'src/core/lender.', 'src/core/deadline.'] },
  { part: /^src\/verify\//, uses: ['src/ir/', 'src/backends/cpu/', 'src/core/backend.'], types: ['src/core/'] },
  // The door to src/verify/. It is itself loaded by `import()`, so the two make one chunk.
  { part: /^src\/core\/test-mode\./, uses: ['src/core/', 'src/ir/', 'src/verify/'] },
  {
    part: /^src\/core\//,
    uses: ['src/ir/', 'src/wgsl/'],
    loads: ['src/backends/', 'src/verify/', 'src/core/test-mode.'],
    types: ['src/core/test-mode.'],
  },
  { part: /^src\/index\./, uses: ['src/core/', 'src/ir/'] },
  { part: /^src\/kernels\//, uses: ['src/index.', 'papaparse'] },
  { part: /^src\/testing\//, uses: ['src/core/', 'src/ir/', 'src/verify/'] },
  { part: /^src\/cli\//, uses: ['src/', 'node:'] },
  { part: /^src\/embed\/plugin\//, uses: ['src/ir/', 'src/wgsl/', 'node:', 'unplugin'] },
  {
    part: /^src\/embed\//,
    uses: ['src/index.', 'src/kernels/nbody/index.', 'src/kernels/phantom/index.', 'src/kernels/primitives/index.'],
  },
  { part: /^demo\/check\//, uses: ['downlevel', 'demo/shared/', 'test/cases/'] },
  { part: /^demo\/playground\//, uses: ['downlevel', 'demo/shared/', '@codemirror/', '@lezer/highlight'] },
  { part: /^demo\//, uses: ['downlevel', 'src/embed/governor.'] },
];

function create(context) {
  const file = pathFrom(root, context.filename);
  const { part, uses = [], loads = [], types = [] } = PARTS.find(({ part }) => part.test(file)) ?? {};

  function check(node) {
    if (!node.source) return;
    const refuse = (message) => context.report({ node: node.source, message });
    if (!part) return refuse(`${file} is in no known part: add one to scripts/lib/import-rule.mjs.`);
    const specifier = node.source.value;
    if (typeof specifier !== 'string') return refuse('Import by a plain string, which bundlers can follow.');

    const own = part.exec(file)[0];
    const target = specifier.startsWith('.')
      ? pathFrom(root, resolve(dirname(context.filename), specifier))
      : specifier;
    const isIn = (starts) => starts.some((start) => target.startsWith(start));
    if (isIn(types) && (node.importKind ?? node.exportKind) === 'type') return;
    if (isIn(loads)) {
      if (node.type !== 'ImportExpression') refuse(`${own} may reach ${target} only by import().`);
    } else if (!isIn([own, ...uses])) {
      refuse(isIn(types) ? `${own} may import only types from ${target}.` : `${own} may not import ${target}.`);
    }
  }
  return { 'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration': check };
}

export const oneWayImports = { meta: { type: 'problem', schema: [] }, create };
