// WebGPU in Node, from the optional `webgpu` package.

interface DawnPackage {
  create(flags: string[]): unknown;
  readonly globals: Record<string, unknown>;
}

interface Dawn {
  /** If this is collected while Dawn still has work, the process aborts. So it is made once, and kept. */
  readonly gpu: unknown;
  readonly globals: Record<string, unknown>;
}

const scope = globalThis as { navigator?: { gpu?: unknown }; process?: { versions?: { node?: string } } };

let loading: Promise<Dawn> | undefined;
let borrowers = 0;
let added: [owner: object, name: string][] = [];

/** A bundler must not see the name: the package may be absent, and its native code cannot be bundled. */
function importUnbundled(name: string): Promise<unknown> {
  // eslint-disable-next-line downlevel/one-way-imports
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

async function load(): Promise<Dawn> {
  try {
    const { create, globals } = (await /* #__NOINLINE__ */ importUnbundled('webgpu')) as DawnPackage;
    return { gpu: create([]), globals };
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    const isAbsent = code === 'ERR_MODULE_NOT_FOUND';
    throw new Error(isAbsent ? 'Node needs Dawn: npm install --save-dev webgpu' : `Dawn did not load: ${message}`);
  }
}

function addMissing(owner: object, values: Record<string, unknown>): void {
  for (const name of Object.getOwnPropertyNames(values).filter((each) => !(each in owner))) {
    Object.defineProperty(owner, name, { value: values[name], configurable: true, writable: true });
    added.push([owner, name]);
  }
}

/**
 * In Node, provides `navigator.gpu` and WebGPU's globals until the returned function is called. Elsewhere, or where
 * the caller has provided its own, it changes nothing. Rejects with the reason if Dawn cannot be had.
 */
export async function borrowDawn(): Promise<() => void> {
  if (!scope.process?.versions?.node || (scope.navigator?.gpu && !borrowers)) return () => {};
  const { gpu, globals } = await (loading ??= load());
  if (!borrowers++) {
    addMissing(globalThis, globals);
    addMissing(globalThis, { navigator: Object.create({}) });
    // Where a browser has it, so that a profile can take it away.
    const prototype = Object.getPrototypeOf(scope.navigator);
    addMissing(prototype === Object.prototype ? scope.navigator : prototype, { gpu });
  }
  return () => {
    if (--borrowers) return;
    for (const [owner, name] of added) Reflect.deleteProperty(owner, name);
    added = [];
  };
}
