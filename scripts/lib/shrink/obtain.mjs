/** Gives what a map has for a key, which `create` makes the first time. */
export function obtain(map, key, create) {
  if (!map.has(key)) map.set(key, create());
  return map.get(key);
}
