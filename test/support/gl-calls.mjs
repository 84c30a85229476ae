/** Counts the calls to some methods of every WebGL2 context while `action` runs. */
export async function countCalls(names, action) {
  const { prototype } = WebGL2RenderingContext;
  const counts = Object.fromEntries(names.map((name) => [name, 0]));
  const originals = names.map((name) => prototype[name]);
  names.forEach((name, i) => {
    prototype[name] = function (...args) {
      counts[name]++;
      return originals[i].apply(this, args);
    };
  });
  try {
    await action();
  } finally {
    names.forEach((name, i) => (prototype[name] = originals[i]));
  }
  return counts;
}
