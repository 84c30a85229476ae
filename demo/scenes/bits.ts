import type { Texture } from 'downlevel';
import type { SceneKind } from '../scene.js';
import { make } from '../shared/dom.js';
import { withCommas } from '../shared/numbers.js';
import source from './bits.wgsl';

/** Few enough that a finger can pick out a workgroup. */
const PIXELS = 16_000;
/** As in bits.wgsl. */
const WORKGROUP_SIDE = 8;

const unpacked = (id: number): string => `(${id & 0xffff}, ${id >>> 16})`;

export const bits: SceneKind = {
  id: 'bits',
  tab: 'Bit pattern',
  title: 'Bit pattern',
  hint: 'Point at a pixel to see who made it.',
  pixels: (effort) => PIXELS * effort,
  maxEffort: () => 1,
  async create(stage, panel) {
    const { engine } = stage;
    const kernel = await engine.kernel(source);
    const outline = make('div', { className: 'outline' });
    const label = make('div', { className: 'label' });
    stage.element.append(outline, label);
    let textures: { image: Texture; makers: Texture<'rgba32uint'> } | undefined;
    /** A pixel whose ids have yet to be read. */
    let asked: [number, number] | undefined;

    function dropTextures(): void {
      textures?.image.destroy();
      textures?.makers.destroy();
      textures = undefined;
    }

    function showMaker([group, local, global, index]: Uint32Array): void {
      const lines = [`workgroup ${unpacked(group)}`, `local     ${unpacked(local)}, index ${index}`];
      label.textContent = [...lines, `global    ${unpacked(global)}`].join('\n');
      const [across, down] = [stage.width, stage.height].map((side) => (100 * WORKGROUP_SIDE) / side);
      const corner = `left: ${(group & 0xffff) * across}%; top: ${(group >>> 16) * down}%`;
      outline.style.cssText = `${corner}; width: ${across}%; height: ${down}%`;
    }

    for (const name of ['pointerdown', 'pointermove'] as const) {
      stage.on(name, (event) => (asked = stage.pixelAt(event)));
    }
    panel.note('Pixel (x, y) has the colour (x & y, (x & 15) / 15, (y & 15) / 15).');
    panel.note(
      'Each invocation also stores its own ids, and those under the pointer are read back from the device. The white square is that workgroup.',
    );

    return {
      compute() {
        const { width, height } = stage;
        if (textures?.image.width !== width || textures.image.height !== height) {
          dropTextures();
          asked = [width >> 1, height >> 1];
        }
        textures ??= {
          image: engine.texture({ width, height, format: 'rgba8unorm' }),
          makers: engine.texture({ width, height, format: 'rgba32uint' }),
        };
        kernel.dispatch(textures, { threads: [width, height] });
      },
      draw: () => textures && stage.view.draw(textures.image),
      get hasUrgentRead() {
        return asked !== undefined;
      },
      readBack() {
        if (!asked || !textures) return undefined;
        const [x, y] = asked;
        asked = undefined;
        return textures.makers.read({ x, y, width: 1, height: 1 }).then(showMaker);
      },
      describe() {
        const groups = Math.ceil(stage.width / WORKGROUP_SIDE) * Math.ceil(stage.height / WORKGROUP_SIDE);
        return `${stage.width} × ${stage.height} pixels · ${withCommas(groups)} workgroups`;
      },
      destroy() {
        dropTextures();
        outline.remove();
        label.remove();
      },
    };
  },
};
