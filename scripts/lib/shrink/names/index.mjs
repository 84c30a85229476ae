// Finds the property names that the build may shorten. A name is shortened everywhere or nowhere, so it is enough to
// find those that something else depends on: a user, the platform, a library, or code that has the name as a string.
import ts from 'typescript';
import { KeptNames } from './kept-names.mjs';
import { survey } from './survey.mjs';

/** The shortest names go to the code that most visitors download. */
const WEIGHTS = [
  [/src\/(wgsl|core)\/|src\/ir\/[^/]+$/, 1000],
  [/src\/(backends\/web|ir\/(flat|passes))/, 200],
];

function exposeExports(file, checker, kept) {
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(file))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (symbol.flags & ts.SymbolFlags.Value) kept.expose(checker.getTypeOfSymbol(symbol));
    if (symbol.flags & ts.SymbolFlags.Type) kept.expose(checker.getDeclaredTypeOfSymbol(symbol));
  }
}

/**
 * Gives `internal`, a list of the names that may be shortened with the most used first, and `kept`, a set of the rest.
 * `entries` are the paths of the modules whose exports are public.
 */
export function findInternalNames(program, entries) {
  const checker = program.getTypeChecker();
  const kept = new KeptNames(checker);
  const scores = new Map();
  for (const entry of entries) exposeExports(program.getSourceFile(entry), checker, kept);
  for (const file of program.getSourceFiles().filter((each) => !each.isDeclarationFile)) {
    const weight = WEIGHTS.find(([pattern]) => pattern.test(file.fileName))?.[1] ?? 1;
    for (const name of survey(file, checker, kept)) scores.set(name, (scores.get(name) ?? 0) + weight);
  }
  const internal = [...scores.keys()].filter((name) => !kept.names.has(name));
  return { internal: internal.sort((a, b) => scores.get(b) - scores.get(a)), kept: kept.names };
}
