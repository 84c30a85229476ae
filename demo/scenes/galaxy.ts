import type { Kernel } from 'downlevel';
import { createNBody, type NBody, type NBodyOptions } from 'downlevel/nbody';
import { showError, urlParameter, urlWith, withCommas } from '../dom.js';
import type { Panel } from '../panel.js';
import type { Scene, SceneKind } from '../scene.js';
import type { Stage } from '../stage.js';
import { Camera } from './camera.js';
import { PRESETS, type Preset } from './galaxy-presets.js';
import { Starlight } from './starlight.js';
import trailsSource from './trails.wgsl';

const BODIES_AT_EFFORT_1 = 256;
const MAX_EFFORT = 4096;
/** The slider stops this far above the first guess for the device, before a frame takes seconds. */
const SLIDER_REACH = 128;
/** A quicker display does not make time run faster. */
const SHORTEST_FRAME_SECONDS = 1 / 70;

interface Run {
  readonly preset: Preset;
  readonly system: NBody;
  readonly light: Starlight;
  readonly firstEnergy: number;
}

/** The work grows as the square of the count. Counts come in coarse steps, because each change is a restart. */
function countFor(effort: number): number {
  const octaves = Math.round(1.5 * Math.log2(effort)) / 3;
  return 32 * Math.round((BODIES_AT_EFFORT_1 * 2 ** octaves) / 32);
}

class Galaxy implements Scene {
  private readonly camera: Camera;
  private preset = Object.values(PRESETS).find(({ id }) => id === urlParameter('preset')) ?? PRESETS.Disc;
  private run?: Run;
  private isStarting = false;
  private isStale = false;
  private isDestroyed = false;
  private unspentSeconds = 0;
  /** Three bodies are so cheap that the effort climbs, far beyond what the other presets could bear. */
  private bearableEffort: number;
  /** What the first system found fastest, so that later ones start at once. */
  private tuning: Pick<NBodyOptions, 'method' | 'workgroupSize'> = {};
  private readonly showEffort: (octaves: number) => void;
  private readonly showDrift: (text: string) => void;
  private readonly showMethod: (text: string) => void;

  constructor(
    private readonly stage: Stage,
    private readonly trails: Kernel,
    panel: Panel,
  ) {
    this.bearableEffort = stage.effort;
    this.camera = new Camera(stage);
    this.camera.lookFrom(this.preset.distance, this.preset.elevation);
    panel.choice(PRESETS, this.preset, (preset) => this.choose(preset));
    const format = (octaves: number): string => withCommas(this.preset.count ?? countFor(2 ** octaves));
    const most = Math.min(Math.max(SLIDER_REACH * stage.firstEffort, stage.effort), MAX_EFFORT);
    const range = { min: -2, max: Math.log2(most), step: 0.25, value: 0, format };
    this.showEffort = panel.slider('Bodies', range, (octaves) => {
      stage.effort = 2 ** octaves;
      stage.isPinned = true;
      showAutomatic(false);
    });
    const showAutomatic = panel.toggle('Choose the count to hold 30 fps', !stage.isPinned, (isOn) => {
      stage.isPinned = !isOn;
      stage.unsettle();
    });
    this.showDrift = panel.readout('Energy drift');
    this.showMethod = panel.readout('Force kernel');
  }

  private get count(): number {
    return this.preset.count ?? countFor(this.stage.effort);
  }

  async start(): Promise<void> {
    const { stage, preset } = this;
    this.isStarting = true;
    this.isStale = false;
    const options = preset.create({ count: this.count });
    const system = await createNBody(stage.engine, { ...options, ...this.tuning });
    const firstEnergy = stage.isMain ? (await system.energy()).total : 0;
    this.endRun();
    this.run = {
      preset,
      system,
      firstEnergy,
      light: new Starlight(stage, this.trails, system, preset, options.positions),
    };
    if (!preset.count) this.tuning = { method: system.method, workgroupSize: system.workgroupSize };
    this.showMethod(`${system.method}, workgroups of ${system.workgroupSize}`);
    this.showEffort(Math.log2(stage.effort));
    this.isStarting = false;
    if (this.isDestroyed) this.endRun();
  }

  compute(seconds: number): void {
    const { run } = this;
    if (!run) return;
    if (!this.isStarting && (this.isStale || run.system.count !== this.count)) this.start().catch(showError);
    this.camera.drift(seconds);
    this.unspentSeconds += seconds;
    if (this.unspentSeconds < SHORTEST_FRAME_SECONDS) return;
    this.unspentSeconds %= SHORTEST_FRAME_SECONDS;
    run.system.step(run.preset.stepsPerFrame);
    run.light.follow();
  }

  draw(): void {
    this.run?.light.draw(this.camera);
  }

  readBack(): Promise<void> | undefined {
    const { run } = this;
    if (!run || !this.stage.isMain) return undefined;
    return run.system.energy().then(({ total }) => {
      const percent = (100 * (total - run.firstEnergy)) / Math.abs(run.firstEnergy);
      this.showDrift(`${percent < 0 ? '−' : '+'}${Math.abs(percent).toFixed(4)}% at t = ${run.system.time.toFixed(1)}`);
    });
  }

  describe(): string {
    const count = this.run?.system.count ?? 0;
    return `${withCommas(count)} bodies · ${withCommas(count * (count - 1))} pulls a step`;
  }

  destroy(): void {
    this.isDestroyed = true;
    this.endRun();
  }

  private choose(preset: Preset): void {
    if (!this.preset.count) this.bearableEffort = this.stage.effort;
    else if (!this.stage.isPinned) this.stage.effort = this.bearableEffort;
    this.preset = preset;
    this.isStale = true;
    this.camera.lookFrom(preset.distance, preset.elevation);
    this.stage.unsettle();
    history.replaceState(null, '', urlWith({ preset: preset.id }));
  }

  private endRun(): void {
    this.run?.system.destroy();
    this.run?.light.destroy();
    this.run = undefined;
  }
}

export const galaxy: SceneKind = {
  id: 'galaxy',
  tab: 'Galaxy',
  title: 'Galaxy',
  hint: 'Drag to orbit. Pinch or scroll to zoom.',
  companion: 'phantom',
  restarts: true,
  pixels: (effort) => 400_000 * effort ** 0.5,
  maxEffort: () => MAX_EFFORT,
  async create(stage, panel) {
    const scene = new Galaxy(stage, await stage.engine.kernel(trailsSource), panel);
    await scene.start();
    return scene;
  },
};
