// Reads what the package exports from its source, with the TypeScript compiler.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { pathFrom, root } from '../paths.mjs';

const printer = ts.createPrinter({ removeComments: true });
const SILENT_MODIFIERS = /^(?:export |declare |override |async )+/;

/** Each entry point's specifier and source file, by package.json's `exports`. */
function entryPoints() {
  const { name, exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return Object.entries(exports)
    .filter(([, { types }]) => types)
    .map(([path, { types }]) => ({
      specifier: name + path.slice(1),
      file: join(root, types.replace('dist/types', 'src').replace(/\.d\.ts$/, '.ts')),
    }));
}

function print(node) {
  const text = printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  const line = text.replace(/\s+/g, ' ').replace(/(?<=\[) | (?=\])|;(?= }|$)/g, '');
  return line.replace(SILENT_MODIFIERS, '');
}

const listOf = (nodes) => nodes.map(print).join(', ');
const genericsOf = ({ typeParameters }) => (typeParameters ? `<${listOf(typeParameters)}>` : '');
const isPrivate = (node) => ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;

function commentOf(node) {
  const comment = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc)?.comment;
  return ts.getTextOfJSDocComment(comment)?.replace(/\s+/g, ' ') ?? '';
}

function parametersOf({ parameters }) {
  const printed = parameters.map(({ name, questionToken, initializer, dotDotDotToken, type }) => {
    return `${dotDotDotToken ? '...' : ''}${print(name)}${questionToken || initializer ? '?' : ''}: ${print(type)}`;
  });
  return `(${printed.join(', ')})`;
}

/** A constructor gives the properties that it declares. Only the package itself calls one. */
function membersOf(declaration) {
  const members = (declaration.members ?? []).flatMap((member) =>
    ts.isConstructorDeclaration(member) ? member.parameters.filter(({ modifiers }) => modifiers) : [member],
  );
  return members.filter((member) => !isPrivate(member));
}

/** A declaration without its body or its members: the `code`, and the `nodes` whose types are part of it. */
function headOf(declaration, checker) {
  const name = declaration.name.text;
  const nodes = [declaration.typeParameters, declaration.parameters, declaration.heritageClauses, declaration.type]
    .flat()
    .filter(Boolean);
  if (ts.isFunctionDeclaration(declaration)) {
    const signature = genericsOf(declaration) + parametersOf(declaration);
    return { nodes, code: `function ${name}${signature}: ${print(declaration.type)}` };
  }
  if (ts.isVariableDeclaration(declaration)) return { nodes, code: `const ${name}: ${print(declaration.type)}` };
  if (ts.isTypeAliasDeclaration(declaration)) {
    // A union of words may be written as the items of a list, which would hide a change to them.
    const { types = [] } = checker.getTypeAtLocation(declaration);
    if (types.length && types.every((type) => type.isStringLiteral())) {
      const words = types.map(({ value }) => `'${value}'`).sort();
      return { nodes: [], code: `type ${name} = ${words.join(' | ')}` };
    }
    return { nodes, code: `type ${name}${genericsOf(declaration)} = ${print(declaration.type)}` };
  }
  const bases = (declaration.heritageClauses ?? []).map((clause) => ` ${print(clause).trim()}`).join('');
  const keyword = ts.isClassDeclaration(declaration) ? 'class' : 'interface';
  return { nodes, code: `${keyword} ${name}${genericsOf(declaration)}${bases}` };
}

/** Other packages and whatever is behind `import()` are left out, which saves most of the time. */
function createProgram(files) {
  const options = { moduleResolution: ts.ModuleResolutionKind.Bundler, lib: ['lib.es5.d.ts'], types: [] };
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (literals, importer) =>
    literals.map(({ text, parent }) =>
      text.startsWith('.') && !ts.isCallExpression(parent) ? ts.resolveModuleName(text, importer, options, host) : {},
    );
  return ts.createProgram(files, options, host);
}

class Reader {
  /** By symbol: everything that is exported, or that the type of an export names. */
  items = new Map();

  constructor(program) {
    this.program = program;
    this.checker = program.getTypeChecker();
  }

  resolve(symbol) {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  exportsOf(file) {
    return this.checker.getExportsOfModule(this.checker.getSymbolAtLocation(this.program.getSourceFile(file)));
  }

  /** The package's own types that these nodes name. */
  typesIn(nodes) {
    const found = new Set();
    const visit = (node) => {
      const name = ts.isTypeReferenceNode(node)
        ? node.typeName
        : ts.isExpressionWithTypeArguments(node) && node.expression;
      const named = name && this.checker.getSymbolAtLocation(name);
      const symbol = named && this.resolve(named);
      const [declaration] = symbol?.declarations ?? [];
      const isOwn = declaration && pathFrom(root, declaration.getSourceFile().fileName).startsWith('src/');
      if (isOwn && !ts.isTypeParameterDeclaration(declaration)) found.add(symbol);
      ts.forEachChild(node, visit);
    };
    nodes.forEach(visit);
    return [...found];
  }

  add(symbol, entry, exportedAs) {
    const item = { name: exportedAs ?? symbol.name, exported: !!exportedAs, specifier: entry.specifier };
    if (!this.items.has(symbol)) this.items.set(symbol, item);
    else if (exportedAs) throw new Error(`${symbol.name} is exported twice`);
  }

  describe(symbol, entry) {
    // Callers cannot see the implementation of an overloaded function.
    const overloads = symbol.declarations.filter(({ body }) => !body);
    const declarations = overloads.length ? overloads : symbol.declarations;
    const heads = declarations.map((declaration) => headOf(declaration, this.checker));
    const members = declarations.flatMap(membersOf);
    const used = this.typesIn([...heads.flatMap(({ nodes }) => nodes), ...members]);
    for (const each of used) this.add(each, entry);
    const publicNames = new Map([symbol, ...used].map((each) => [each.name, this.items.get(each).name]));
    const rename = (code) => code.replace(/\b[A-Z]\w*/g, (word) => publicNames.get(word) ?? word);
    Object.assign(this.items.get(symbol), {
      isValue: !!(symbol.flags & ts.SymbolFlags.Value),
      unstable: symbol.getJsDocTags().some(({ name }) => name === 'unstable'),
      heads: heads.map(({ code }, index) => ({ code: rename(code), comment: commentOf(declarations[index]) })),
      members: members.map((member) => ({
        name: member.name ? print(member.name) : 'new',
        code: rename(print(member).replace(ts.isPropertyDeclaration(member) ? / = .*/ : /$/, '')),
        comment: commentOf(member),
      })),
      uses: used.filter((each) => each !== symbol).map((each) => this.items.get(each)),
    });
  }
}

/**
 * Gives the `entries`, each `{ specifier, items }`, and the names in the classic script's `global`. An item is an export, or
 * a type that is not exported but gives one its shape. That belongs to the first entry that needs it.
 */
export function readDeclarations() {
  const entries = entryPoints();
  const classic = join(root, 'src/embed/classic.ts');
  const reader = new Reader(createProgram([...entries.map(({ file }) => file), classic]));
  for (const entry of entries) {
    for (const symbol of reader.exportsOf(entry.file)) reader.add(reader.resolve(symbol), entry, symbol.name);
  }
  for (const entry of entries) {
    // The map grows while it is walked.
    for (const [symbol, { specifier }] of reader.items)
      if (specifier === entry.specifier) reader.describe(symbol, entry);
  }
  const items = [...reader.items.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  const values = reader.exportsOf(classic).filter((symbol) => reader.resolve(symbol).flags & ts.SymbolFlags.Value);
  return {
    entries: entries.map(({ specifier }) => ({
      specifier,
      items: items.filter((item) => item.specifier === specifier),
    })),
    global: values.map(({ name }) => name),
  };
}
