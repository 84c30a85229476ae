// The part of a view that must answer at once: its canvas, size, frames and arguments. painter.ts does the drawing.
import { DownlevelError } from '../ir/errors.js';
import type { Fit, View, ViewOptions } from './api/view.js';
import { checkChoice, checkFlag, checkOptions, expected } from './arguments.js';
import type { Observe } from './commands.js';
import { download } from './deadline.js';
import { bufferOf, handleOf } from './handle.js';
import type { Layer, Painter, Stage } from './painter.js';
import { checkPoints } from './points.js';
import type { Runtime } from './runtime.js';

const FITS: readonly Fit[] = ['contain', 'cover', 'fill', 'none', 'scale-down'];

/** Size containment stops the canvas's own pixel count from feeding back into an element that is sized by it. */
const CANVAS_STYLE =
  'display:block;width:100%;height:100%;aspect-ratio:auto;contain:size;contain-intrinsic-size:300px 150px';

export function createView(runtime: Runtime, element: Element, given?: ViewOptions): View {
  runtime.checkAlive();
  const options = checkOptions('view', given, ['fit', 'alpha', 'maxPixelRatio']);
  const fit = checkChoice('fit', options.fit ?? 'contain', FITS);
  const alpha = checkFlag('alpha', options.alpha) ?? false;
  const { maxPixelRatio = Infinity } = options;
  if (typeof maxPixelRatio !== 'number' || !(maxPixelRatio > 0)) expected('maxPixelRatio', 'above 0', maxPixelRatio);
  const window = element?.ownerDocument?.defaultView;
  if (!window || !element.append || element.localName === 'canvas') {
    expected("a view's element", 'an element to put a canvas in', element);
  }

  const { document } = window;
  const canvas = document.createElement('canvas');
  canvas.style.cssText = CANVAS_STYLE;
  element.append(canvas);

  const frame = { width: 1, height: 1, pixelRatio: 1 };
  const stage: Stage = { fit, alpha, canvas, frame, picture: { readers: 0 }, followSize };
  let painter: Painter | undefined;
  /** The time of the frame that is being drawn, and the request that ends it. */
  let frameTime: unknown;
  let frameEnd = 0;

  /** Has a layer added to the present picture, or with none, the picture resized. */
  function show(layer?: Layer): void {
    const { picture, frame } = stage;
    runtime.queue.submit({
      op: 'observe',
      run: (again) => painter?.show(picture, frame, layer, again),
      taint: (taints) => painter?.taint(picture, layer, taints),
    });
  }

  /** Says whether the size has changed. A canvas that is hidden or removed keeps the size that it had. */
  function measure(): boolean {
    const { clientWidth, clientHeight } = stage.canvas;
    if (!clientWidth || !clientHeight || stage.destroyed) return false;
    const mostRatio = runtime.selection.main.backend.limits.maxTextureSize / Math.max(clientWidth, clientHeight);
    const pixelRatio = Math.min(window!.devicePixelRatio, maxPixelRatio, mostRatio);
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * pixelRatio) || 1);
    const before = stage.frame;
    stage.frame = { width, height, pixelRatio };
    return width !== before.width || height !== before.height;
  }

  function followSize(): void {
    if (measure()) show();
  }

  function checkAlive(): void {
    runtime.checkAlive();
    if (stage.destroyed) throw new DownlevelError('destroyed', 'the view has been destroyed');
  }

  function paint(layer: Layer): void {
    // The caller's next animation frame may run before ours, so the timeline, which is still within a frame, counts too.
    const now = document.timeline?.currentTime;
    if (!frameEnd || now !== frameTime) {
      frameTime = now;
      window!.cancelAnimationFrame(frameEnd);
      frameEnd = window!.requestAnimationFrame(() => (frameEnd = 0));
      measure();
      stage.picture = { readers: 0 };
    }
    show(layer);
  }

  function remove(): void {
    stage.destroyed = true;
    forget();
    painter?.observer.disconnect();
    window!.cancelAnimationFrame(frameEnd);
    stage.canvas.remove();
  }

  measure();
  const first = stage.frame;
  [canvas.width, canvas.height] = [first.width, first.height];
  const forget = runtime.onDestroy(remove);
  const opening: Observe = {
    op: 'observe',
    async run() {
      const { Painter } = await download(import('./painter.js'));
      runtime.checkAlive();
      if (!painter) await (painter = new Painter(runtime, stage, first, window)).open();
    },
  };
  runtime.queue.submit(opening);

  return {
    get canvas() {
      return stage.canvas;
    },
    get size() {
      followSize();
      return { width: stage.frame.width, height: stage.frame.height };
    },
    draw(texture) {
      checkAlive();
      const handle = handleOf(texture);
      if (!handle?.isWhole || !handle.resource.shape) expected('what is drawn', 'a texture', texture);
      handle.checkUsable(runtime);
      paint({ resource: handle.resource });
    },
    points(buffer, style) {
      checkAlive();
      const handle = bufferOf(buffer);
      if (!handle?.isWhole) expected('the points', 'a buffer', buffer);
      handle.checkUsable(runtime);
      paint({ resource: handle.resource, points: checkPoints(style, handle.byteLength) });
    },
    async read() {
      checkAlive();
      followSize();
      const { picture } = stage;
      picture.readers++;
      const ask = (): Promise<Uint8Array> =>
        painter && !opening.error ? painter.read() : Promise.reject(opening.error);
      return runtime.ask({ ask, taint: () => !!picture.error }).finally(() => picture.readers--);
    },
    destroy() {
      if (stage.destroyed) return;
      remove();
      runtime.queue.submit({ op: 'observe', run: () => painter?.close(), retire: () => painter?.retire() });
    },
  };
}
