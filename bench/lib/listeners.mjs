/**
 * Runs `use` with `before` and `after`, each of which adds a listener to a method of the page's until `use` is done.
 * A listener gets the object and the arguments, and after the call, the result.
 */
export async function withListeners(use) {
  const originals = [];
  function wrap(owner, method, { before, after }) {
    const original = owner[method];
    originals.unshift([owner, method, original]);
    owner[method] = function (...args) {
      before?.(this, args);
      const result = original.apply(this, args);
      after?.(this, args, result);
      return result;
    };
  }
  try {
    return await use({
      before: (owner, method, before) => wrap(owner, method, { before }),
      after: (owner, method, after) => wrap(owner, method, { after }),
    });
  } finally {
    for (const [owner, method, original] of originals) owner[method] = original;
  }
}
