// The part of a view that must answer at once: its canvas, size, frames and arguments. painter.ts does the drawing.
import { DownlevelError } from '../ir/errors.js';
import type { Fit, View, ViewOptions } from './api/view.js';
import { checkChoice, checkFlag, checkOptions, expected } from './arguments.js';
import type { Observe } from './commands.js';
import { download, toDownlevelError } from './device.js';
import { bufferOf, handleOf } from './handle.js';
import type { Frame, Layer, Painter, Picture } from './painter.js';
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
  let canvas = document.createElement('canvas');
  canvas.style.cssText = CANVAS_STYLE;
  element.append(canvas);

  let frame: Frame = { width: 1, height: 1, pixelRatio: 1 };
  let painter: Painter | undefined;
  let failure: DownlevelError | undefined;
  let destroyed = false;
  /** The time of the frame that is being drawn, and the request that ends it. */
  let frameTime: unknown;
  let frameEnd = 0;
  /** The picture that is being drawn, and how many reads are waiting for it. */
  let picture: Picture = { readers: 0 };

  /** After a loss, a picture that has been replaced and that nobody waits for is not drawn again. */
  function enqueue(draw: () => void | Promise<void>, taint?: Observe['taint']): void {
    const own = picture;
    const run = (again: boolean): void | Promise<void> =>
      again && own !== picture && !own.readers ? undefined : draw();
    runtime.queue.submit({ op: 'observe', run, taint });
  }

  /** A canvas keeps its first kind of context for ever, so each device gets a new one. */
  function newCanvas(): HTMLCanvasElement {
    const old = canvas;
    canvas = old.cloneNode() as HTMLCanvasElement;
    old.replaceWith(canvas);
    observer.disconnect();
    if (!destroyed) observer.observe(canvas);
    return canvas;
  }

  /** Says whether the size has changed. A hidden canvas keeps the size that it had. */
  function measure(): boolean {
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth || !clientHeight) return false;
    const mostRatio = runtime.selection.main.backend.limits.maxTextureSize / Math.max(clientWidth, clientHeight);
    const pixelRatio = Math.min(window!.devicePixelRatio, maxPixelRatio, mostRatio);
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * pixelRatio) || 1);
    const before = frame;
    frame = { width, height, pixelRatio };
    return width !== before.width || height !== before.height;
  }

  function followSize(): void {
    if (destroyed || !measure()) return;
    const resized = frame;
    enqueue(() => painter?.resize(resized));
  }

  function checkAlive(): void {
    runtime.checkAlive();
    if (destroyed) throw new DownlevelError('destroyed', 'the view has been destroyed');
  }

  function paint(layer: Layer): void {
    // The caller's next animation frame may run before ours, so the timeline, which is still within a frame, counts too.
    const now = document.timeline?.currentTime;
    if (!frameEnd || now !== frameTime) {
      frameTime = now;
      window!.cancelAnimationFrame(frameEnd);
      frameEnd = window!.requestAnimationFrame(() => (frameEnd = 0));
      measure();
      const [started, next] = [frame, { readers: 0 }];
      picture = next;
      enqueue(() => painter?.start(started, next));
    }
    const own = picture;
    const place = { resource: layer.resource, regions: layer.resource.levels.slice(0, 1) };
    enqueue(
      () => painter?.add(layer),
      (taints) => (own.error ??= taints.errorIn(place)),
    );
  }

  function remove(): void {
    destroyed = true;
    forget();
    observer.disconnect();
    window!.cancelAnimationFrame(frameEnd);
    canvas.remove();
  }

  measure();
  const first = frame;
  [canvas.width, canvas.height] = [first.width, first.height];
  const observer = new window.ResizeObserver(followSize);
  observer.observe(canvas);
  const forget = runtime.onDestroy(remove);
  async function open(again: boolean): Promise<void> {
    try {
      const { Painter } = await download(import('./painter.js'));
      runtime.checkAlive();
      if (again && painter) return;
      painter = new Painter(runtime, { fit, alpha, canvas, newCanvas }, first);
      await painter.open();
    } catch (error) {
      const cause = toDownlevelError(error, 'unavailable');
      if (cause.code !== 'lost') failure = cause;
      throw cause;
    }
  }
  runtime.queue.submit({ op: 'observe', run: open });

  return {
    get canvas() {
      return canvas;
    },
    get size() {
      followSize();
      return { width: frame.width, height: frame.height };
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
      const own = picture;
      own.readers++;
      const ask = (): Promise<Uint8Array> => (painter && !failure ? painter.read() : Promise.reject(failure));
      return runtime.ask({ ask, taint: () => !!own.error }).finally(() => own.readers--);
    },
    destroy() {
      if (destroyed) return;
      remove();
      runtime.queue.submit({ op: 'observe', run: () => painter?.close(), retire: () => painter?.retire() });
    },
  };
}
