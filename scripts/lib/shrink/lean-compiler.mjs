// Gives src/wgsl/on-demand.ts a lean copy of the front end, without the words of its diagnostics and without what few
// kernels use. That file turns to the whole front end, which is a chunk apart, when the lean one gives up.
import { join, sep } from 'node:path';
import { readFile } from 'node:fs/promises';
import ts from 'typescript';
import { findFiles, root } from '../paths.mjs';

const LEAN = '?lean';
const FOLDER = join(root, 'src/wgsl');
const [ON_DEMAND, WHOLE] = ['on-demand.ts', 'index.ts'].map((name) => join(FOLDER, name));

/** Does what src/wgsl/fault.ts says of `Wording`, `seldom` and `IS_WHOLE`. Lines keep their numbers. */
function leanText(file, checker) {
  let text = '';
  let copied = 0;
  function replace(node, replacement) {
    text += file.text.slice(copied, node.getStart()) + replacement;
    copied = node.end;
  }
  function visit(node) {
    if (ts.isExpressionStatement(node) && node.getText() === 'seldom();') return replace(node, 'throw seldom();');
    if (ts.isVariableDeclaration(node) && node.name.text === 'IS_WHOLE') return replace(node.initializer, 'false');
    const { parent } = node;
    const position = ts.isCallOrNewExpression(parent) ? parent.arguments?.indexOf(node) : -1;
    const parameter = position >= 0 && checker.getResolvedSignature(parent).declaration?.parameters[position];
    if (parameter && parameter.type?.getText() === 'Wording') {
      return replace(
        node,
        `''${node
          .getText()
          .replace(/./g, ' ')
          .replace(/^ {1,2}/, '')}`,
      );
    }
    ts.forEachChild(node, visit);
  }
  ts.forEachChild(file, visit);
  return text + file.text.slice(copied);
}

/** Must come before the plugin that compiles TypeScript. */
export function leanCompiler() {
  let program;
  return {
    name: 'lean-compiler',
    buildStart() {
      const options = { noLib: true, types: [], module: ts.ModuleKind.Preserve };
      program = ts.createProgram(findFiles([FOLDER], '.ts'), options);
    },
    async resolveId(source, importer = '') {
      if (!importer.endsWith(LEAN) && importer !== ON_DEMAND) return null;
      const { id } = await this.resolve(source, importer.replace(LEAN, ''));
      return id.startsWith(FOLDER + sep) && id !== WHOLE ? id + LEAN : id;
    },
    load: (id) => (id.endsWith(LEAN) ? readFile(id.replace(LEAN, ''), 'utf8') : null),
    transform(_, id) {
      if (!id.endsWith(LEAN)) return null;
      const checker = program.getTypeChecker();
      return { code: leanText(program.getSourceFile(id.replace(LEAN, '')), checker), map: null };
    },
  };
}
