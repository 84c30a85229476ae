import { expect } from 'chai';
import { DownlevelError } from '../../../src/index.js';
import { forEachBackend, useEngine } from '../../support/backends.mjs';
import {
  floats,
  holdQueue,
  interceptedKernel,
  PAINT,
  recordEvents,
  rejects,
  throws,
  until,
  useSandbox,
} from '../../support/engine.mjs';

/** Pictures are written as rows of these letters. */
const COLORS = {
  r: [255, 0, 0, 255],
  g: [0, 255, 0, 255],
  b: [0, 0, 255, 255],
  y: [255, 255, 0, 255],
  w: [255, 255, 255, 255],
  '.': [0, 0, 0, 255],
  _: [0, 0, 0, 0],
};

const nextFrame = () => new Promise(requestAnimationFrame);

async function pictureOf(view) {
  const [{ width, height }, bytes] = [view.size, await view.read()];
  expect(bytes)
    .to.be.instanceOf(Uint8Array)
    .with.length(4 * width * height);
  const letterAt = (at) =>
    Object.keys(COLORS).find((letter) => `${COLORS[letter]}` === `${bytes.subarray(4 * at, 4 * at + 4)}`) ?? '?';
  const row = (_, y) => Array.from({ length: width }, (_, x) => letterAt(y * width + x)).join('');
  return Array.from({ length: height }, row).join(' ');
}

describe('engine: views', () => {
  forEachBackend((backend) => {
    const context = useEngine({ backend });
    const sandbox = useSandbox();
    const resize = (element, width, height) => (element.style.cssText = `width: ${width}px; height: ${height}px`);

    function makeView(width, height, options, engine = context.engine) {
      const element = document.body.appendChild(document.createElement('div'));
      resize(element, width, height);
      const view = engine.view(element, options);
      sandbox.later(() => [view.destroy(), element.remove()]);
      return view;
    }

    function textureOf(picture) {
      const rows = picture.split(' ');
      const data = Uint8Array.from([...rows.join('')].flatMap((letter) => COLORS[letter]));
      return context.engine.texture({ width: rows[0].length, height: rows.length, format: 'rgba8unorm', data });
    }

    /** Draws one point, at the centre of a pixel of a view that is four wide and one high. */
    const dot = (view, x, options) => view.points(context.engine.buffer(floats(x / 2 - 0.75, 0)), options);

    it('has a canvas that fills the element at once, and removes it when destroyed', async () => {
      const view = makeView(3, 2);
      const { canvas } = view;
      expect([canvas.clientWidth, canvas.clientHeight, view.size]).to.eql([3, 2, { width: 3, height: 2 }]);
      const picture = pictureOf(view);
      view.destroy();
      expect(canvas.isConnected).to.equal(false);
      expect(await picture).to.equal('... ...');
      throws(() => view.draw(textureOf('r')), 'destroyed');
      await rejects(view.read(), 'destroyed');
    });

    it('loses its canvas when the engine is destroyed', async () => {
      const engine = await sandbox.engine({ backend });
      const view = makeView(2, 2, {}, engine);
      const read = view.read();
      engine.destroy();
      expect(view.canvas.isConnected).to.equal(false);
      await rejects(read, 'destroyed');
    });

    for (const [fit, width, height, picture] of [
      [undefined, 6, 4, '.rrgg. .rrgg. .bbww. .bbww.'],
      ['cover', 4, 2, 'rrgg bbww'],
      ['cover', 2, 6, 'rg rg rg bw bw bw'],
      ['fill', 6, 2, 'rrrggg bbbwww'],
      ['none', 4, 4, '.... .rg. .bw. ....'],
      ['scale-down', 4, 4, '.... .rg. .bw. ....'],
    ]) {
      it(`fits a texture into ${width} x ${height} by ${fit ?? 'contain, the default'}`, async () => {
        const view = makeView(width, height, { fit });
        view.draw(textureOf('rg bw'));
        expect(await pictureOf(view)).to.equal(picture);
      });
    }

    it('is opaque unless alpha is set, and shows values unconverted', async () => {
      const [opaque, clear, grey] = [makeView(4, 1), makeView(4, 1, { alpha: true }), makeView(1, 1)];
      for (const view of [opaque, clear]) view.draw(textureOf('r_'));
      grey.draw(context.engine.texture({ width: 1, format: 'rgba32float', data: floats(0.2, 0.4, 7, 0) }));
      expect([await pictureOf(opaque), await pictureOf(clear)]).to.eql(['.r..', '_r__']);
      expect([...(await grey.read())]).to.eql([51, 102, 255, 255]);
    });

    it('follows the pixel ratio up to maxPixelRatio, with points sized in CSS pixels', async () => {
      sandbox.patch(window, 'devicePixelRatio', () => 3);
      expect(makeView(2, 1).size).to.eql({ width: 6, height: 3 });
      const view = makeView(2, 1, { maxPixelRatio: 2 });
      view.points(context.engine.buffer(floats(0.5, 0)), { size: 1 });
      expect(await pictureOf(view)).to.equal('..ww ..ww');
    });

    it('does not grow inside an element that takes its size from the canvas', async () => {
      sandbox.patch(window, 'devicePixelRatio', () => 2);
      const view = makeView(1, 1);
      view.canvas.parentElement.style.cssText = 'display: inline-block';
      const { size } = view;
      await view.read();
      await nextFrame();
      expect([size, view.size]).to.eql(Array(2).fill({ width: 600, height: 300 }));
    });

    it('draws points by stride, offset, matrix and colour', async () => {
      const view = makeView(4, 2);
      const element = (x, y, z, color) => [...color.map((channel) => channel / 255), x, y, z, 9];
      const points = [
        element(0, 1, 0.5, COLORS.r),
        element(3, 0, 0.5, COLORS.g),
        element(1, 0, -1, COLORS.b),
        element(2, 0, 0.5, COLORS.b),
      ];
      const matrix = [0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.75, -0.5, 0, 1];
      const release = await holdQueue(context.engine);
      const style = { count: 3, stride: 32, offset: 16, components: 3, color: 0, matrix };
      view.points(context.engine.buffer(floats(...points.flat())), style);
      matrix.fill(0);
      release();
      expect(await pictureOf(view)).to.equal('r... ...g');
    });

    it('layers the calls of one frame, and starts the next one clear', async () => {
      const view = makeView(4, 1);
      view.draw(textureOf('rrb.'));
      dot(view, 0, { color: [0, 1, 0], blend: 'add' });
      dot(view, 1, { color: [0, 1, 0, 1] });
      await nextFrame();
      expect(await pictureOf(view)).to.equal('ygb.');
      dot(view, 3);
      expect(await pictureOf(view)).to.equal('...w');
    });

    it('starts each frame clear in a loop that asks for its next frame first', async () => {
      const view = makeView(4, 1);
      const pictures = [];
      requestAnimationFrame(function frame() {
        if (pictures.length < 2) requestAnimationFrame(frame);
        dot(view, pictures.length);
        pictures.push(pictureOf(view));
      });
      await until(() => pictures.length === 3);
      expect(await Promise.all(pictures)).to.eql(['w...', '.w..', '..w.']);
    });

    for (const [fate, disturb] of Object.entries({
      kept: () => {},
      overwritten: (texture) => texture.write(new Uint8Array(8)),
      destroyed: (texture) => texture.destroy(),
    })) {
      it(`keeps its picture through resizes when the texture is ${fate}`, async () => {
        const view = makeView(4, 1);
        const [texture, element] = [textureOf('rg'), view.canvas.parentElement];
        view.draw(texture);
        disturb(texture);
        expect(await pictureOf(view)).to.equal('.rg.');
        resize(element, 4, 4);
        await until(() => view.canvas.height === 4);
        expect(await pictureOf(view)).to.equal('.... rrgg rrgg ....');
        element.style.display = 'none';
        expect(view.size).to.eql({ width: 4, height: 4 });
        resize(element, 2, 1);
        expect(await pictureOf(view)).to.equal('rg');
      });
    }

    it('rejects the read of a picture that shows spoilt data', async () => {
      const engine = await sandbox.engine({ backend });
      recordEvents(engine);
      const failing = await interceptedKernel(engine, PAINT, () => Promise.reject(new DownlevelError('limit', 'no')));
      const [view, image] = [makeView(1, 1, {}, engine), engine.texture({ width: 1, format: 'rgba8unorm' })];
      failing.dispatch({ color: [1, 1, 1, 1], image }, { threads: 1 });
      view.draw(image);
      await rejects(view.read(), 'limit');
      await nextFrame();
      image.write(Uint8Array.from(COLORS.b));
      view.draw(image);
      expect(await pictureOf(view)).to.equal('b');
    });

    it('refuses bad arguments, and keeps its picture', async () => {
      const { engine } = context;
      for (const options of [{ fit: 'stretch' }, { alpha: 1 }, { maxPixelRatio: 0 }, { ratio: 1 }]) {
        throws(() => engine.view(document.body, options), 'argument');
      }
      throws(() => engine.view(document.createElement('canvas')), 'argument', /element/);
      const [view, buffer] = [makeView(1, 1), engine.buffer(32)];
      view.draw(textureOf('g'));
      await nextFrame();
      throws(() => view.draw(buffer), 'argument', /texture/);
      throws(() => view.points(textureOf('r')), 'argument', /buffer/);
      for (const options of [
        { count: 5 },
        { count: 2, stride: 16, color: 4 },
        { stride: 6 },
        { stride: 0 },
        { components: 5 },
        { matrix: [1, 0, 0, 1] },
        { size: -1 },
        { color: 'red' },
        { blend: 'multiply' },
        { radius: 1 },
      ]) {
        throws(() => view.points(buffer, options), 'argument');
      }
      expect(await pictureOf(view)).to.equal('g');
    });
  });
});
