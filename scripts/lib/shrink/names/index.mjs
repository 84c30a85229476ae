// Finds the properties that the build may rename. A property keeps its name if something else depends on it: a user, the
// platform, a library, or code that has the name as a string.
import ts from 'typescript';
import { obtain } from '../obtain.mjs';
import { Flows } from './flows.mjs';
import { marksOn } from './mark.mjs';
import { findOneSided } from './one-sided.mjs';
import { Properties } from './properties.mjs';
import { survey } from './survey.mjs';
import { isOurProperty } from './types.mjs';

function exposeExports(file, checker, flows) {
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(file))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (symbol.flags & ts.SymbolFlags.Value) flows.expose(checker.getTypeOfSymbol(symbol));
    if (symbol.flags & ts.SymbolFlags.Type) flows.expose(checker.getDeclaredTypeOfSymbol(symbol));
  }
}

/**
 * `entries` are the paths of the modules whose exports are public. Gives:
 *
 * - `marks`, a map from each source file to the edits that mark the properties that may be renamed;
 * - `families`, a map from each such name to the families that have it. Within a family, no two may get one name;
 * - `kept`, the names that stay as they are somewhere;
 * - `exports`, the names that are read from modules and kept nowhere. These cannot be marked;
 * - `oneSided`, which lists the marked properties that are only read or only written.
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
  const families = new Map();
  const kept = new Set([...properties.keptNames, ...properties.keptSomewhere]);
  const exports = new Set();
  for (const { node, symbol } of uses.flat()) {
    const family = familyOf(symbol);
    if (family) obtain(families, node.text, () => new Set()).add(family);
    else kept.add(node.text);
    if (!isOurProperty(symbol)) exports.add(node.text);
  }
  for (const name of kept) exports.delete(name);
  const isMarked = ({ symbol }) => familyOf(symbol) && isOurProperty(symbol);
  const keysIn = (i) => uses[i].filter(isMarked).map(({ node }) => node);
  const oneSided = findOneSided(uses.flat().filter(isMarked), properties);
  const marks = new Map(files.map((file, i) => [file, marksOn(keysIn(i), checker)]));
  return { marks, families, kept, exports, oneSided };
}
