// Runs one element's scenes on the shared engine, from its first sight until it is removed or fails.
import type { Engine } from '../../index.js';
import type { CommonSettings } from './attributes.js';
import type { Scene, SceneHost, SceneKind } from './scene.js';
import type { Shadow } from './shadow.js';
import { SharedEngine, type Member } from './shared-engine.js';
import type { Surroundings } from './surroundings.js';

/** A still picture has no frame rate to hold, so it may take as long as this many frames. */
const STILL_FRAMES = 16;
/** A scene that must restart to grow may do so only this soon after it has begun. */
const SETTLING_SECONDS = 5;

export interface PlayerHost {
  readonly shadow: Shadow;
  readonly surroundings: Surroundings;
  /** A new scene has queued its first picture. */
  onReady(): void;
  onFailure(error: unknown): void;
}

/** A first guess, which the governor then corrects. */
function guessEffort({ abilities, backend }: Engine): number {
  if (abilities.gpuHardware) return 256;
  return backend === 'cpu' ? 1 : 16;
}

export class Player<Settings extends CommonSettings> implements Member {
  readonly minEffort = 0.25;
  readonly share = 1;
  work?: number;
  /** Known once the engine has started. */
  engine?: Engine;

  private readonly shared: SharedEngine;
  private readonly ending = new AbortController();
  private started?: { kind: SceneKind<Settings>; host: SceneHost; firstEffort: number };
  private current?: { scene: Scene<Settings>; key: string; frames: number };
  private isBuilding = false;
  private isStale = true;
  /** What the governor allows, which may be more than the scene has a use for. */
  private allowance = 1;
  private time = 0;
  private secondsRun = 0;

  constructor(
    private readonly host: PlayerHost,
    loading: Promise<SceneKind<Settings>>,
    private settings: Settings,
  ) {
    this.shared = SharedEngine.join(this, settings.backend);
    Promise.all([this.shared.ready, loading])
      .then(([engine, kind]) => this.start(engine, kind))
      .catch((error) => this.fail(error));
  }

  get hasDrawn(): boolean {
    return !!this.current?.frames;
  }

  get isMoving(): boolean {
    const { isOnScreen, prefersStill } = this.host.surroundings;
    const { paused, speed } = this.settings;
    return isOnScreen && !prefersStill && !paused && speed !== 0 && !this.current?.scene.isStill;
  }

  get wantsFrame(): boolean {
    return !!this.current && (this.isMoving || (this.isStale && this.host.surroundings.isOnScreen));
  }

  get isSteady(): boolean {
    return this.isMoving && this.hasDrawn;
  }

  get isPinned(): boolean {
    return !!this.settings.fullQuality;
  }

  get isSettling(): boolean {
    return this.secondsRun < SETTLING_SECONDS;
  }

  get effort(): number {
    return Math.min(this.isPinned ? Infinity : this.allowance, this.fullEffort);
  }

  set effort(effort: number) {
    this.allowance = effort;
    this.build();
  }

  get maxEffort(): number {
    const wouldRestart = this.keyOf(this.settings, Infinity) !== this.current?.key;
    return wouldRestart && !this.isSettling ? this.effort : this.fullEffort;
  }

  /** The governor's memory of what was too much lasts until an attribute changes. */
  get scene(): object {
    return this.settings;
  }

  private get fullEffort(): number {
    return this.started?.kind.fullEffort(this.settings, this.host.surroundings.screenPixels) ?? 1;
  }

  private get hasEnded(): boolean {
    return this.ending.signal.aborted;
  }

  /** Says whether it can take the settings. It cannot change its engine. */
  update(settings: Settings): boolean {
    if (String(settings.backend) !== String(this.settings.backend)) return false;
    if (this.keyOf(settings, Infinity) !== this.keyOf(this.settings, Infinity)) this.secondsRun = 0;
    this.settings = settings;
    this.build();
    this.redraw();
    return true;
  }

  redraw(): void {
    this.isStale = true;
    this.shared.wake();
  }

  draw(elapsed: number): void {
    const { current, started, settings, isMoving } = this;
    if (!current || !started || this.hasEnded) return;
    const seconds = isMoving && current.frames ? elapsed * (settings.speed ?? 1) : 0;
    const effort = isMoving ? this.effort : Math.max(this.effort, STILL_FRAMES * started.firstEffort);
    this.time += seconds;
    this.secondsRun += isMoving ? elapsed : 0;
    this.isStale = false;
    try {
      const part = started.kind.pixels(effort) / this.host.surroundings.screenPixels;
      this.host.shadow.setScale(part > 0.99 ? 1 : Math.sqrt(part));
      current.scene.draw({ settings, seconds, time: this.time, ...started.host.view.size });
    } catch (error) {
      return this.fail(error);
    }
    if (!current.frames++) this.host.onReady();
  }

  async examine(): Promise<void> {
    await this.started?.host.view.read().catch((error) => this.fail(error));
  }

  fail(error: unknown): void {
    if (!this.hasEnded) this.host.onFailure(error);
  }

  destroy(): void {
    this.ending.abort();
    this.current?.scene.destroy();
    this.started?.host.view.destroy();
    this.shared.leave(this);
  }

  private keyOf(settings: Settings, effort: number): string | undefined {
    return this.started?.kind.keyOf(settings, effort);
  }

  private start(engine: Engine, kind: SceneKind<Settings>): void {
    if (this.hasEnded) return;
    const { box, picture } = this.host.shadow;
    // A canvas is allocated at the size of its element, which may be far more than the first frame needs.
    this.host.shadow.setScale(0.1);
    const view = engine.view(picture, { fit: 'fill' });
    const host = { engine, view, box, signal: this.ending.signal, redraw: () => this.redraw() };
    this.engine = engine;
    this.allowance = guessEffort(engine);
    this.started = { kind, host, firstEffort: this.allowance };
    this.build();
  }

  /** Makes a new scene if the settings or the effort call for one. The old one runs until it is ready. */
  private build(): void {
    if (!this.started || this.isBuilding || this.hasEnded) return;
    const { kind, host } = this.started;
    const keyNow = (): string => kind.keyOf(this.settings, this.effort);
    const key = keyNow();
    if (key === this.current?.key) return;
    this.isBuilding = true;
    kind
      .create(host, this.settings, this.effort)
      .then((scene) => {
        if (this.hasEnded || key !== keyNow()) return scene.destroy();
        this.current?.scene.destroy();
        this.current = { scene, key, frames: 0 };
        this.redraw();
      })
      .catch((error) => key === keyNow() && this.fail(error))
      .finally(() => {
        this.isBuilding = false;
        this.build();
      });
  }
}
