// `downlevel/plugin`: makes `import step from './step.wgsl'` work in a bundler. docs/bundlers.md has the details.
import { createUnplugin, type FilterPattern, type UnpluginInstance } from 'unplugin';
import { DownlevelError } from '../../ir/errors.js';
import { writeDeclaration } from './declarations.js';
import { reflect, type Reflection } from './reflect.js';
import { configureWorkers } from './vite-workers.js';

/** What the plugin takes, in every bundler. */
export interface PluginOptions {
  /** The files to handle: a glob, a regular expression or a list of them. The default is all that end in `.wgsl`. */
  include?: FilterPattern;
  /** Files to leave to other plugins. */
  exclude?: FilterPattern;
  /** `false` writes no `step.wgsl.d.ts` beside `step.wgsl`. */
  declarations?: boolean;
}

const OPTIONS = ['include', 'exclude', 'declarations'];
const EXPORT = 'export default ';

/** Every bundler shows the message. Vite and rollup also make a link of `loc`. */
function buildError({ message, line, column }: DownlevelError, file: string): Error {
  const error = new Error(`${file}:${line ? '' : ' '}${message}`);
  // A stack would lead into the compiler, and the fault is not there.
  return Object.assign(error, { stack: error.message, loc: line && { file, line, column: column! - 1 } });
}

function check(source: string, file: string): Reflection {
  try {
    return reflect(source);
  } catch (error) {
    throw error instanceof DownlevelError ? buildError(error, file) : error;
  }
}

/** Gives the plugin for each bundler: `wgsl.vite()`, `wgsl.rollup()`, `wgsl.webpack()` and `wgsl.esbuild()`. */
export const wgsl: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin((options = {}) => {
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw new TypeError(`there is no option '${unknown}'; the options are ${OPTIONS.join(', ')}`);
  const { include = /\.wgsl$/, exclude, declarations = true } = options;
  return {
    name: 'downlevel-wgsl',
    vite: { config: () => configureWorkers(() => wgsl.rollup(options)) },
    transform: {
      filter: { id: { include, exclude } as { include: RegExp } },
      handler(source, file) {
        // A project may list the plugin for its workers too, and then it meets its own output.
        if (source.startsWith(EXPORT)) return null;
        const reflection = check(source, file);
        try {
          if (declarations && !/[\\/]node_modules[\\/]/.test(file)) writeDeclaration(file, reflection);
        } catch (error) {
          // The bundle is right without it, and a folder may be read-only.
          this.warn((error as Error).message);
        }
        return { code: `${EXPORT}${JSON.stringify(source)};`, map: null };
      },
    },
  };
});
