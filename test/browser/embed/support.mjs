import '../../../src/embed/elements/index.js';

/** Resolves once `condition` holds, which is tried after each frame. */
export async function until(condition) {
  while (!(await condition())) await frames(1);
}

export async function frames(count) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/** Notes what an engine makes and has not destroyed, and what each of its views draws. */
function watch(engine) {
  const seen = { engine, live: new Set(), isDestroyed: () => engine.finish().then(() => false, isDestruction) };
  const isDestruction = ({ code }) => code === 'destroyed';
  for (const kind of ['buffer', 'texture', 'view']) {
    const make = engine[kind];
    engine[kind] = (...args) => {
      const made = make(...args);
      const destroy = made.destroy.bind(made);
      made.destroy = () => (seen.live.delete(made), destroy());
      seen.live.add(made);
      if (kind === 'view') watchView(made);
      return made;
    };
  }
  return seen;
}

function watchView(view) {
  const { draw, points } = view;
  view.draws = 0;
  view.draw = (texture) => (view.draws++, draw(texture));
  view.points = (buffer, options) => (view.draws++, (view.bodies = buffer.byteLength / 16), points(buffer, options));
}

/** Gives each test of the suite an empty corner of the page, and a record of the engines that its elements make. */
export function usePage() {
  const page = {
    engines: [],
    /** Adds an element of 32 x 16 CSS pixels, unless the attributes say otherwise. */
    add(name, attributes = {}, html = '') {
      const element = document.createElement(`downlevel-${name}`);
      const all = { backend: 'cpu', width: 32, height: 16, ...attributes };
      for (const [key, value] of Object.entries(all)) if (value !== null) element.setAttribute(key, value);
      element.innerHTML = html;
      return page.corner.appendChild(element);
    },
    /** Adds an element, and waits until it has drawn or failed. */
    async show(...args) {
      const element = page.add(...args);
      await until(() => element.state !== 'waiting');
      return element;
    },
    viewOf(element) {
      const canvas = element.shadowRoot.querySelector('canvas');
      return page.engines.flatMap(({ live }) => [...live]).find((made) => canvas && made.canvas === canvas);
    },
    /** The colour of the pixel at these parts of the picture's width and height. */
    async colorAt(element, x = 0.5, y = 0.5) {
      const view = page.viewOf(element);
      const { width, height } = view.size;
      const start = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
      return [...(await view.read()).subarray(start, start + 3)];
    },
    untilColor(element, color, ...place) {
      return until(async () => page.viewOf(element) && String(await page.colorAt(element, ...place)) === String(color));
    },
  };
  const { error } = console;
  beforeEach(() => {
    page.engines = [];
    page.corner = document.body.appendChild(document.createElement('div'));
    page.corner.style.cssText = 'position:fixed;left:0;top:0;width:400px;display:flex;flex-wrap:wrap';
    globalThis.__downlevelObserver = (engine) => page.engines.push(watch(engine));
    console.error = () => {};
  });
  afterEach(async () => {
    page.corner.remove();
    await frames(1);
    delete globalThis.__downlevelObserver;
    console.error = error;
  });
  return page;
}

/** The text that the element shows of its own. */
export const messageOf = (element) => element.shadowRoot.querySelector('[role=alert]').innerText;

export const isShown = (element) => element.getClientRects().length > 0;

/** A shader that fills the picture with one expression. */
export const filled = (color) => `fn pixel(position: vec2f) -> vec4f { return vec4f(${color}, 1); }`;
