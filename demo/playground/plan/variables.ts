// What the compiled entry points tell of the module's variables.
import type { Kernel, BindingLayout, TextureFormat } from 'downlevel';
import { SettingError } from '../problems.js';

const MOST_MEBIBYTES = 8;

interface Common {
  readonly name: string;
  readonly type: string;
  readonly isWritten: boolean;
}

export interface BufferVariable extends Common {
  readonly kind: 'storage' | 'uniform';
  readonly layout: BindingLayout;
  readonly isRuntimeSized: boolean;
}

export interface TextureVariable extends Common {
  readonly kind: 'texture';
  readonly dimension: '1d' | '2d' | '3d';
  /** How many numbers its size has. Layers count as a third. */
  readonly axes: number;
  readonly format: TextureFormat;
}

export type Variable = BufferVariable | TextureVariable | (Common & { readonly kind: 'sampler' });

/** A sampled texture names only the type of its channels. */
const SAMPLED_FORMATS: Record<string, TextureFormat> = { f32: 'rgba8unorm', u32: 'rgba32uint', i32: 'rgba32sint' };

function textureVariable(common: Common): TextureVariable {
  const [, sides, isArray, texel] = /_(\d)d(_array)?<(\w+)/.exec(common.type) ?? [];
  if (!texel) throw new SettingError(`The playground cannot make a ${common.type} for '${common.name}'.`);
  const dimension = `${sides}d` as TextureVariable['dimension'];
  const format = SAMPLED_FORMATS[texel] ?? texel;
  return { ...common, kind: 'texture', dimension, axes: isArray ? 3 : Number(sides), format };
}

/** Each variable once, in the order in which the kernels use them. */
export function variablesOf(kernels: Iterable<Kernel>): Variable[] {
  const variables = new Map<string, Variable>();
  for (const kernel of kernels) {
    for (const { name, kind, access, type } of kernel.bindings) {
      const common = { name, type, isWritten: access !== 'read' };
      if (kind === 'sampler') variables.set(name, { ...common, kind });
      else if (kind === 'texture') variables.set(name, textureVariable(common));
      else {
        const layout = kernel.layout(name);
        checkBytes(name, layout.byteLength());
        variables.set(name, { ...common, kind, layout, isRuntimeSized: layout.byteLength(0) < layout.byteLength(64) });
      }
    }
  }
  return [...variables.values()];
}

/** Inputs are made, and outputs drawn, one number at a time on the page's own thread. */
export function checkBytes(name: string, byteLength: number, place?: SettingError['place']): void {
  if (byteLength <= MOST_MEBIBYTES * 2 ** 20) return;
  const needed = Math.ceil(byteLength / 2 ** 20);
  throw new SettingError(`'${name}' would take ${needed} MiB, and the playground allows ${MOST_MEBIBYTES}.`, place);
}
