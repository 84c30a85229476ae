import type { Texture } from 'downlevel';
import type { SceneKind } from '../scene.js';
import { make } from '../shared/dom.js';
import { paintCanvas, paintLandscape, type Painter } from '../shared/landscape.js';
import source from './filter.wgsl';

const PIXELS_AT_EFFORT_1 = 64_000;
const TURN = 2 * Math.PI;

/** The file never leaves the page. */
async function painterOf(file: File): Promise<Painter> {
  const image = make('img', { src: URL.createObjectURL(file) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return (context, width, height) => {
    const scale = Math.min(width / image.width, height / image.height);
    const [across, down] = [scale * image.width, scale * image.height];
    context.imageSmoothingQuality = 'high';
    context.fillRect(0, 0, width, height);
    context.drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
  };
}

export const filter: SceneKind = {
  id: 'filter',
  tab: 'Your picture',
  title: 'Image filter',
  hint: 'Drag the divide, or drop a picture here.',
  pixels: (effort) => PIXELS_AT_EFFORT_1 * effort,
  maxEffort: (screenPixels) => screenPixels / PIXELS_AT_EFFORT_1,
  async create(stage, panel) {
    const { engine } = stage;
    const [neon, halftone, ripple] = await Promise.all(
      ['neon', 'halftone', 'ripple'].map((entryPoint) => engine.kernel(source, { entryPoint })),
    );
    const bilinear = engine.sampler({ magFilter: 'linear', minFilter: 'linear' });
    let kernel = neon;
    let paint: Painter = paintLandscape;
    let textures: { picture: Texture; result: Texture } | undefined;
    let strength = 0.6;
    let phase = 0;
    /** As a part of the width. It sways until the visitor takes it. */
    let divide: number | undefined;

    function dropTextures(): void {
      textures?.picture.destroy();
      textures?.result.destroy();
      textures = undefined;
    }

    async function open(file: File): Promise<void> {
      try {
        paint = await painterOf(file);
      } catch {
        showFile(`${file.name} is not a picture that this browser can open.`);
        return;
      }
      showFile(file.name);
      textures?.picture.write(paintCanvas(paint, textures.picture.width, textures.picture.height));
    }

    panel.file('Choose a picture…', 'image/*', stage, open);
    const showFile = panel.readout('Picture');
    showFile('a painted sunset');
    panel.choice({ Neon: neon, Halftone: halftone, Ripple: ripple }, kernel, (chosen) => (kernel = chosen));
    panel.slider('Strength', { min: 0, max: 1, step: 0.01, value: strength }, (value) => (strength = value));
    panel.note('Your picture stays on your device.');

    for (const name of ['pointerdown', 'pointermove'] as const) {
      stage.on(name, (event) => {
        if (event.buttons) divide = stage.pixelAt(event)[0] / stage.width;
      });
    }

    return {
      compute(seconds) {
        const { width, height } = stage;
        if (textures?.result.width !== width || textures.result.height !== height) dropTextures();
        textures ??= {
          picture: engine.texture(paintCanvas(paint, width, height)),
          result: engine.texture({ width, height, format: 'rgba8unorm' }),
        };
        phase = (phase + 0.7 * seconds) % TURN;
        const params = { divide: Math.round(width * (divide ?? 0.42 + 0.15 * Math.sin(phase))), strength, phase };
        kernel.dispatch({ params, bilinear, ...textures }, { threads: [width, height] });
      },
      draw: () => textures && stage.view.draw(textures.result),
      describe: () => `${stage.width} × ${stage.height} pixels`,
      destroy: dropTextures,
    };
  },
};
