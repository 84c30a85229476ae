// Gives src/wgsl/on-demand.ts a lean copy of the front end, which cannot explain an error and lacks what few kernels
// use. That file turns to the whole front end, which is a chunk apart, when the lean one gives up.
import { join, sep } from 'node:path';
import ts from 'typescript';
import { findFiles, root } from '../paths.mjs';
import { hostWith } from './program.mjs';

const LEAN = '?lean';
const FOLDER = join(root, 'src/wgsl');
const [ON_DEMAND, WHOLE, FAULT] = ['on-demand.ts', 'index.ts', 'fault.ts'].map((name) => join(FOLDER, name));
/** Only the front end reads this table. Shared by its two copies, it would be a chunk apart. */
const BIT_SIGNATURES = join(root, 'src/ir/bit-signatures.ts');
const GIVE_UP = 'export function giveUp() { throw 0; }';

/** Whether a parameter or property is declared as serving only to explain errors. */
const isForErrors = (declaration) => /^(Wording|Blame)$/.test(declaration?.type?.getText());
const returnsNever = (declaration) => declaration?.type?.getText() === 'never';

/** What takes the place of a node, by the rules in src/wgsl/fault.ts: other code, '' for nothing, or `undefined`. */
function replacementOf(node, checker) {
  const { parent } = node;
  if (ts.isExpressionStatement(node) && node.getText() === 'seldom();') return 'throw 0;';
  if (ts.isIdentifier(node) && node.text === 'IS_WHOLE' && !ts.isImportSpecifier(parent)) return 'false';
  if (ts.isMethodDeclaration(node) && returnsNever(node)) return '';
  if (ts.isNewExpression(node) && node.expression.getText() === 'Fault') return 'Error()';
  if (ts.isCallExpression(node) && returnsNever(checker.getResolvedSignature(node).declaration)) return 'giveUp()';
  if (ts.isParameter(node) && isForErrors(node)) return '';
  if (ts.isCallExpression(parent)) {
    const parameters = checker.getResolvedSignature(parent).declaration?.parameters;
    if (isForErrors(parameters?.[parent.arguments.indexOf(node)])) return '';
  }
  if (ts.isObjectLiteralExpression(parent) && node.name) {
    if (isForErrors(checker.getContextualType(parent)?.getProperty(node.name.text)?.valueDeclaration)) return '';
  }
}

/** The nodes to be replaced, each with its replacement. */
function findEdits(file, checker) {
  const edits = new Map();
  const destructured = [];
  const used = new Set();
  function visit(node) {
    const { parent } = node;
    const replacement = replacementOf(node, checker);
    if (replacement !== undefined) return void edits.set(node, replacement);
    if (ts.isPropertySignature(node)) return;
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(parent) && ts.isIdentifier(node.name)) {
      destructured.push(node);
      return void (node.initializer && visit(node.initializer));
    }
    if (ts.isIdentifier(node)) {
      const symbol = checker.getShorthandAssignmentValueSymbol(parent) ?? checker.getSymbolAtLocation(node);
      if (isForErrors(symbol?.valueDeclaration) && !ts.isFunctionLike(symbol.valueDeclaration)) refuse(node);
      used.add(symbol?.valueDeclaration);
    }
    ts.forEachChild(node, visit);
  }
  ts.forEachChild(file, visit);
  for (const node of destructured) {
    const { text } = node.propertyName ?? node.name;
    if (!used.has(node)) edits.set(node, '');
    else if (isForErrors(checker.getTypeAtLocation(node.parent).getProperty(text)?.valueDeclaration)) refuse(node);
  }
  return [...edits].sort(([a], [b]) => a.pos - b.pos);
}

function refuse(node) {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  throw new Error(
    `${file.fileName}:${line + 1}: the lean front end lacks '${node.getText()}', which is only for errors.`,
  );
}

/** Lines keep their numbers, for the source map. */
function leanText(file, checker) {
  if (file.fileName === FAULT) return file.text + GIVE_UP;
  let text = '';
  let copied = 0;
  for (const [node, replacement] of findEdits(file, checker)) {
    const end = node.end + (!replacement && file.text[node.end] === ',' ? 1 : 0);
    const blank = file.text.slice(node.getStart(), end).replace(/./g, ' ');
    text +=
      file.text.slice(copied, node.getStart()) + replacement + blank.replace(RegExp(`^ {0,${replacement.length}}`), '');
    copied = end;
  }
  return `${text}${file.text.slice(copied)}\nimport { giveUp } from ${JSON.stringify(FAULT)};`;
}

/** Must come before the plugin that compiles TypeScript. */
export function leanCompiler(prepared) {
  let program;
  return {
    name: 'lean-compiler',
    buildStart() {
      const options = { noLib: true, types: [], module: ts.ModuleKind.Preserve };
      program = ts.createProgram(findFiles([FOLDER], '.ts'), options, hostWith(prepared().texts, options));
    },
    async resolveId(source, importer = '') {
      if (!importer.endsWith(LEAN) && importer !== ON_DEMAND) return null;
      const { id } = await this.resolve(source, importer.replace(LEAN, ''));
      return (id.startsWith(FOLDER + sep) && id !== WHOLE) || id === BIT_SIGNATURES ? id + LEAN : id;
    },
    transform(_, id) {
      if (!id.endsWith(LEAN)) return null;
      const checker = program.getTypeChecker();
      return { code: leanText(program.getSourceFile(id.replace(LEAN, '')), checker), map: null };
    },
  };
}
