// Vite builds each worker apart, with none of the page's plugins.

interface OutputOptions {
  readonly format?: string;
  readonly inlineDynamicImports?: boolean;
}

/**
 * Vite 7 makes a worker one classic script, and gives up if it meets an `import()`, as it does in this package. Vite 8,
 * which builds with Rolldown, puts what is imported into that script by itself.
 */
const inlineImports = {
  name: 'downlevel-inline-imports',
  outputOptions(this: { meta: object }, options: OutputOptions): OutputOptions {
    const wouldFail = options.format === 'iife' && !('rolldownVersion' in this.meta);
    return wouldFail ? { ...options, inlineDynamicImports: true } : options;
  },
};

/** What to add to Vite's configuration, so that a worker may import the package and .wgsl files. */
export function configureWorkers(createPlugin: () => object): object {
  return { worker: { plugins: () => [createPlugin(), inlineImports] } };
}
