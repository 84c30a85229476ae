/**
 * Something that needs a short name. `kind` is 'local', 'top' or 'property'. Each of its `groups` is a map from a short
 * name to the one symbol that may have it there.
 */
export const createSymbol = (name, kind) => ({ name, kind, short: undefined, uses: [], groups: new Set() });
