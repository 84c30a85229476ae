// Questions about TypeScript's types and symbols. "Ours" is what the package's source declares, and "foreign" is what the
// platform or a library does.
import ts from 'typescript';

const { ObjectFlags, SymbolFlags, TypeFlags } = ts;

export const isUntyped = ({ flags }) => !!(flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive));
export const isLiteralObject = ({ symbol }) => !!(symbol?.flags & SymbolFlags.ObjectLiteral);
/** Such as `Table[Key]`, where `Key` is a type parameter. */
export const isLookUp = (type) => !!(type.flags & TypeFlags.IndexedAccess) && type.indexType.isTypeParameter();
export const membersOf = (type) => (type.isUnion() ? type.types : [type]);

/** What is in `declare global` is not ours. */
export const isOurNode = (node) => !node.getSourceFile().isDeclarationFile && !ts.findAncestor(node, ts.isModuleBlock);
export const isOurs = (symbol) => !!symbol?.declarations?.length && symbol.declarations.every(isOurNode);

/** Such as `{ [Name in keyof T]: Reader }`: a table, whose keys generic code can list. */
export const isOurMappedType = (type) => !!(type.objectFlags & ObjectFlags.Mapped) && isOurs(type.symbol);

/** An export of ours does not count, since Rollup names those. */
export function isOurProperty(symbol) {
  return !!(symbol.flags & (SymbolFlags.Property | SymbolFlags.Method | SymbolFlags.Accessor)) && isOurs(symbol);
}

/** The object types that a value of this type may have. */
export function objectsOf(type) {
  if (type.flags & TypeFlags.Instantiable) {
    const constraint = type.getConstraint();
    return constraint && constraint !== type ? objectsOf(constraint) : [];
  }
  if (type.isUnionOrIntersection()) return type.types.flatMap(objectsOf);
  return type.flags & TypeFlags.Object ? [type] : [];
}

export function argumentsOf(type) {
  return type.objectFlags & ObjectFlags.Reference ? type.checker.getTypeArguments(type) : [];
}

/** Only the type arguments of such a type can hold names of ours. */
export function isForeign(type) {
  if (type.objectFlags & ObjectFlags.Mapped || isLiteralObject(type)) return false;
  return type.checker.isTupleType(type) || (!!type.symbol && !isOurs(type.symbol));
}

/** An object of the platform may have more than its type says, as `navigator` does. A collection has not. */
export function isOpen(type) {
  return isForeign(type) && argumentsOf(type).length === 0 && type.getProperties().length > 0;
}
