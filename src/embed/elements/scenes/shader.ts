// The scene of <downlevel-shader>.
import { DownlevelError, type BindingInfo, type Kernel, type Texture } from '../../../index.js';
import type { ShaderSettings } from '../kinds.js';
import type { SceneHost, SceneKind } from '../scene.js';
import { BY_PIXEL } from './by-pixel.js';
import { compilePixelKernel } from './pixel-kernel.js';

const INPUTS = ['time', 'size', 'pointer', 'pressed'];
const SUPPLIED = `the uniforms ${INPUTS.join(', ')}, and one 'texture_storage_2d<rgba8unorm, write>' for the picture`;
const POINTER_EVENTS = ['pointermove', 'pointerdown', 'pointerup', 'pointerleave', 'pointercancel'] as const;

interface Pointer {
  /** Parts of the picture's width and height. */
  x: number;
  y: number;
  pressed: number;
}

function followPointer({ box, redraw }: SceneHost, signal: AbortSignal): Pointer {
  const pointer = { x: 0.5, y: 0.5, pressed: 0 };
  function follow({ type, clientX, clientY, buttons }: PointerEvent): void {
    const isGone = type === 'pointerleave' || type === 'pointercancel';
    const { left, top, width, height } = box.getBoundingClientRect();
    if (!isGone) Object.assign(pointer, { x: (clientX - left) / width, y: (clientY - top) / height });
    pointer.pressed = !isGone && buttons ? 1 : 0;
    redraw();
  }
  for (const type of POINTER_EVENTS) box.addEventListener(type, follow, { signal });
  return pointer;
}

/** The uniforms, and the members of uniform structs, that have no input of their name. */
function findUnsupplied(kernel: Kernel): string[] {
  return kernel.bindings.flatMap(({ kind, name }) => {
    if (kind !== 'uniform' || INPUTS.includes(name)) return [];
    const layout = kernel.layout(name);
    const zero = layout.unpack(new Uint8Array(layout.byteLength()));
    if (typeof zero === 'number' || 'length' in zero) return [name];
    return Object.keys(zero).flatMap((member) => (INPUTS.includes(member) ? [] : [`${name}.${member}`]));
  });
}

function checkBindings(kernel: Kernel): void {
  const [image, extra] = kernel.bindings.filter(({ kind }) => kind !== 'uniform');
  const isImage = image?.type.startsWith('texture_storage_2d<rgba8unorm,');
  const stranger = (isImage ? extra : image)?.name ?? findUnsupplied(kernel)[0];
  if (stranger) throw new DownlevelError('argument', `nothing supplies '${stranger}': a shader gets ${SUPPLIED}`);
  if (!image) throw new DownlevelError('argument', `the shader draws nothing: it gets ${SUPPLIED}`);
}

export const shader: SceneKind<ShaderSettings> = {
  ...BY_PIXEL,
  keyOf: ({ source, src }) => JSON.stringify([source, src]),
  async create(host, settings) {
    const { engine, view } = host;
    const kernel = await compilePixelKernel(engine, settings, host.signal);
    checkBindings(kernel);
    const isStill = kernel.bindings.every(({ kind, name }) => kind !== 'uniform' || name === 'size');
    const listening = new AbortController();
    const pointer = followPointer(isStill ? { ...host, redraw() {} } : host, listening.signal);
    let image: Texture | undefined;
    return {
      isStill,
      draw({ time, width, height }) {
        if (image?.width !== width || image.height !== height) {
          image?.destroy();
          image = engine.texture({ width, height, format: 'rgba8unorm' });
        }
        const size = [width, height];
        const inputs = { time, size, pointer: [pointer.x * width, pointer.y * height], pressed: pointer.pressed };
        // A uniform with another name is a struct, which takes the members that it has.
        const valueOf = ({ kind, name }: BindingInfo): unknown =>
          kind === 'uniform' ? (inputs[name as keyof typeof inputs] ?? inputs) : image;
        const bindings = Object.fromEntries(kernel.bindings.map((binding) => [binding.name, valueOf(binding)!]));
        // Whole workgroups suit a kernel with barriers too. What falls outside the picture is dropped.
        const workgroups = size.map((side, axis) => Math.ceil(side / kernel.workgroupSize[axis]));
        kernel.dispatch(bindings, { workgroups });
        view.draw(image);
      },
      destroy() {
        listening.abort();
        image?.destroy();
      },
    };
  },
};
