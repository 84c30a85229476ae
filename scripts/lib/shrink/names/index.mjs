// Finds the properties that the build may rename, and gives them short names. A property keeps its name if something else
// depends on it: a user, the platform, a library, or code that has the name as a string.
import ts from 'typescript';
import { Flows } from './flows.mjs';
import { markedText } from './mark.mjs';
import { Properties } from './properties.mjs';
import { shortNames } from './short-names.mjs';
import { survey } from './survey.mjs';

function exposeExports(file, checker, flows) {
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(file))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (symbol.flags & ts.SymbolFlags.Value) flows.expose(checker.getTypeOfSymbol(symbol));
    if (symbol.flags & ts.SymbolFlags.Type) flows.expose(checker.getDeclaredTypeOfSymbol(symbol));
  }
}

/**
 * Gives `names`, a map from each name that may be shortened to its short form, and `texts`, a map from the path of each
 * source file to its text with those names marked. `entries` are the paths of the modules whose exports are public.
 */
export function findInternalNames(program, entries) {
  const checker = program.getTypeChecker();
  const properties = new Properties();
  const flows = new Flows(checker, properties);
  for (const entry of entries) exposeExports(program.getSourceFile(entry), checker, flows);
  const files = program.getSourceFiles().filter((each) => !each.isDeclarationFile);
  const uses = files.map((file) => survey(file, checker, flows, properties));
  flows.finish();

  const familyOf = properties.settle();
  const kept = new Set(properties.keptNames);
  const internal = [];
  for (const use of uses.flat()) {
    use.family = familyOf(use.symbol);
    if (use.family) internal.push(use);
    else kept.add(use.node.text);
  }
  const keysIn = (i) => uses[i].filter(({ family }) => family).map(({ node }) => node);
  const texts = new Map(files.map((file, i) => [file.fileName, markedText(file, keysIn(i), checker)]));
  return { names: shortNames(internal, kept), texts };
}
