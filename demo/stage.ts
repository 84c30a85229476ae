// A place on the page that shows one scene at a time, at a resolution that follows its effort.
import type { Engine, View } from 'downlevel';
import type { Load } from '../src/embed/governor.js';
import { Panel } from './panel.js';
import { LEAST_SCENE_EFFORT, type Scene, type SceneKind } from './scene.js';
import { find, setText } from './shared/dom.js';
import { showError } from './shared/errors.js';
import { clamp } from './shared/numbers.js';
import { urlParameter } from './shared/url.js';

/** A scene that must restart to grow may do so only this soon after it has begun. */
const SETTLING_MS = 5000;
/** At the least effort, the companion moves in one frame of this many. */
const MOST_FRAMES_PER_TURN = 4;

/** In milliseconds. */
interface Times {
  compute: number;
  readBack: number;
  draw: number;
}

export class Stage implements Load {
  readonly view: View;
  /** The size of the picture, in its own pixels. */
  width = 1;
  height = 1;
  effort = 1;
  readonly minEffort = LEAST_SCENE_EFFORT / MOST_FRAMES_PER_TURN;
  /** Whether the visitor has chosen the amount of work, with a control or with `?effort=`. */
  isPinned = false;
  /** Of the last timed frame. */
  times?: Times;
  scene?: Scene;

  private kind?: SceneKind;
  private readonly picture: HTMLElement;
  private readonly caption: HTMLElement;
  private screen = { width: 1, height: 1 };
  private fitted = '';
  private settledAt = 0;
  private listeners: (() => void)[] = [];
  private showing = 0;

  constructor(
    readonly engine: Engine,
    readonly element: HTMLElement,
    readonly isMain: boolean,
    readonly firstEffort: number,
  ) {
    this.picture = find('.picture', element);
    this.caption = find('figcaption span', element);
    this.view = engine.view(this.picture, { fit: 'fill', maxPixelRatio: 1 });
    new ResizeObserver(() => this.measure()).observe(element);
  }

  /** Pixels of the picture to a CSS pixel. */
  get density(): number {
    return this.width / this.screen.width;
  }

  get work(): number | undefined {
    return this.times && (this.times.compute + this.times.draw) / this.framesPerTurn;
  }

  /** Whether it saves on showing its scene. */
  get isCoarse(): boolean {
    return this.effort < LEAST_SCENE_EFFORT;
  }

  /** It is computed and drawn in one frame of this many. */
  get framesPerTurn(): number {
    return this.isMain ? 1 : Math.ceil(LEAST_SCENE_EFFORT / this.effort);
  }

  /** The main stage is due three times as long as its companion. */
  get share(): number {
    return this.isMain ? 3 : 1;
  }

  get isSettling(): boolean {
    return performance.now() < this.settledAt;
  }

  get maxEffort(): number {
    if (!this.kind || (this.kind.restarts && !this.isSettling)) return Math.max(this.effort, LEAST_SCENE_EFFORT);
    return this.kind.maxEffort(this.screenPixels);
  }

  private get screenPixels(): number {
    return this.screen.width * this.screen.height * Math.min(devicePixelRatio, 2) ** 2;
  }

  /** Says that the scene has begun again, and so may grow. */
  unsettle(): void {
    this.settledAt = performance.now() + SETTLING_MS;
  }

  /** Listens on the stage for as long as the scene lasts. */
  on<Name extends keyof HTMLElementEventMap>(name: Name, listener: (event: HTMLElementEventMap[Name]) => void): void {
    if (!this.isMain) return;
    this.element.addEventListener(name, listener, { passive: false });
    this.listeners.push(() => this.element.removeEventListener(name, listener));
  }

  /** The pixel of the picture under a pointer. */
  pixelAt({ clientX, clientY }: PointerEvent): [number, number] {
    const { left, top, width, height } = this.picture.getBoundingClientRect();
    return [
      clamp(Math.floor(((clientX - left) / width) * this.width), 0, this.width - 1),
      clamp(Math.floor(((clientY - top) / height) * this.height), 0, this.height - 1),
    ];
  }

  /** Replaces the scene. Gives its controls, unless a later call has overtaken this one. */
  async show(kind: SceneKind | undefined): Promise<Panel | undefined> {
    const showing = ++this.showing;
    this.stop();
    this.kind = kind;
    this.element.hidden = !kind;
    if (!kind) return undefined;
    this.element.dataset.scene = kind.id;
    find('figcaption b', this.element).textContent = kind.title;
    this.caption.textContent = 'Compiling…';
    this.measure();
    const asked = Number(urlParameter('effort'));
    this.isPinned = asked > 0;
    this.effort = clamp(this.isPinned ? asked : this.firstEffort, this.minEffort, kind.maxEffort(this.screenPixels));
    this.fit();
    const panel = new Panel();
    const scene = await kind.create(this, panel);
    if (showing !== this.showing) {
      scene.destroy();
      return undefined;
    }
    this.scene = scene;
    this.unsettle();
    return panel;
  }

  compute(seconds: number): void {
    this.attempt((scene) => {
      this.fit();
      scene.compute(seconds);
      setText(this.caption, scene.describe());
    });
  }

  draw(): void {
    this.attempt((scene) => scene.draw());
  }

  /** A scene that throws is stopped, or it would throw again in every frame. */
  private attempt(work: (scene: Scene) => void): void {
    try {
      if (this.scene) work(this.scene);
    } catch (error) {
      this.stop();
      this.caption.textContent = 'Stopped';
      showError(error);
    }
  }

  private stop(): void {
    this.scene?.destroy();
    this.scene = this.times = undefined;
    for (const remove of this.listeners.splice(0)) remove();
  }

  private measure(): void {
    this.screen = { width: this.element.clientWidth || 1, height: this.element.clientHeight || 1 };
  }

  /** The view is only as large as the picture, and CSS stretches it. So a low resolution is cheap to draw as well. */
  private fit(): void {
    if (!this.kind) return;
    const { screen, isCoarse } = this;
    this.element.classList.toggle('coarse', isCoarse);
    const wanted = this.kind.pixels(Math.max(this.effort, LEAST_SCENE_EFFORT));
    const pixels = Math.min(wanted, this.screenPixels / (isCoarse ? 4 : 1));
    const density = Math.min(
      Math.sqrt(pixels / (screen.width * screen.height)),
      this.engine.limits.maxTextureSize / Math.max(screen.width, screen.height),
    );
    this.width = Math.max(Math.round(screen.width * density), 1);
    this.height = Math.max(Math.round(screen.height * density), 1);
    const stretch = `scale(${screen.width / this.width}, ${screen.height / this.height})`;
    const style = `width: ${this.width}px; height: ${this.height}px; transform: ${stretch}`;
    if (style !== this.fitted) this.picture.style.cssText = this.fitted = style;
  }
}
