import type { Kernel } from 'downlevel';
import { createNBody, type NBody, type NBodyOptions } from 'downlevel/nbody';
import type { Panel } from '../panel.js';
import { Plot } from '../plot.js';
import { LEAST_SCENE_EFFORT, type Scene, type SceneKind } from '../scene.js';
import { messageOf, showError } from '../shared/errors.js';
import { withCommas } from '../shared/numbers.js';
import { urlParameter, urlWith } from '../shared/url.js';
import type { Stage } from '../stage.js';
import { Camera } from './camera.js';
import { presetOf, PRESETS, type Preset } from './galaxy-presets.js';
import { Starlight } from './starlight.js';
import starlightSource from './starlight.wgsl';

const BODIES_AT_EFFORT_1 = 256;
/** From here on the tree takes over, and the work is in proportion to the count, up to 1,048,576 bodies. */
const TREE_EFFORT = 256;
const MAX_EFFORT = 65_536;
/** The slider stops this far above the first guess for the device, before a frame takes seconds. */
const SLIDER_REACH = 512;
/** A quicker display does not make time run faster. */
const SHORTEST_FRAME_SECONDS = 1 / 70;
/** The time between measurements of the energy, as a multiple of what the last one took. */
const ENERGY_PACE = 20;

interface Run {
  readonly preset: Preset;
  readonly system: NBody;
  readonly light: Starlight;
  readonly firstEnergy: number;
}

/** At first the work grows as the square of the count. Counts come in coarse steps, because each change is a restart. */
function countFor(effort: number): number {
  const octaves =
    Math.round(1.5 * Math.log2(Math.max(effort, LEAST_SCENE_EFFORT) * Math.max(effort / TREE_EFFORT, 1))) / 3;
  return 32 * Math.round((BODIES_AT_EFFORT_1 * 2 ** octaves) / 32);
}

class Galaxy implements Scene {
  private readonly camera: Camera;
  private preset = Object.values(PRESETS).find(({ id }) => id === urlParameter('preset')) ?? PRESETS.Collision;
  private run?: Run;
  /** While a system is being made, the effort that it is for. */
  private startingEffort?: number;
  private isStale = false;
  private isDestroyed = false;
  private unspentSeconds = 0;
  private nextEnergyAt = 0;
  /** Three bodies are so cheap that the effort climbs, far beyond what the other presets could bear. */
  private bearableEffort: number;
  /** What an earlier system found fastest, so that later ones start at once. */
  private tuned?: Pick<NBody, 'count' | 'method' | 'workgroupSize'>;
  private readonly plot = new Plot('Energy drift against time');
  private readonly showEffort: (octaves: number) => void;
  private readonly showDrift: (text: string) => void;
  private readonly showMethod: (text: string) => void;

  constructor(
    private readonly stage: Stage,
    private readonly starlight: Kernel,
    panel: Panel,
  ) {
    this.bearableEffort = stage.effort;
    this.camera = new Camera(stage);
    this.camera.lookFrom(this.preset.distance, this.preset.elevation);
    const showNoChoice = panel.choice(PRESETS, this.preset, (preset) => this.choose(preset));
    const format = (octaves: number): string => withCommas(this.preset.count ?? countFor(2 ** octaves));
    const most = Math.min(Math.max(SLIDER_REACH * stage.firstEffort, stage.effort), MAX_EFFORT);
    const range = { min: Math.log2(LEAST_SCENE_EFFORT), max: Math.log2(most), step: 0.25, value: 0, format };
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
    panel.elements.push(this.plot.canvas);
    this.showMethod = panel.readout('Forces');
    panel.file('Run a CSV file…', '.csv,.tsv,.txt,.dat', stage, async (file) => {
      try {
        const preset = await presetOf(file);
        if (this.isDestroyed) return;
        this.choose(preset);
        showNoChoice();
        showFile(file.name);
      } catch (error) {
        showFile(`${file.name}, ${messageOf(error)}`);
      }
    });
    const showFile = panel.readout('File');
    panel.note('Slow stars are blue, and fast ones gold. A file has x, y, z, vx, vy, vz and mass, with G = 1.');
  }

  private get count(): number {
    return this.preset.count ?? countFor(this.stage.effort);
  }

  /** A method that won at one count is kept where it can only do better. */
  private get tuning(): Pick<NBodyOptions, 'method' | 'workgroupSize'> {
    const { tuned, count, preset } = this;
    if (!tuned || preset.count) return {};
    const holds =
      tuned.method === 'fast' ? count >= tuned.count : count <= Math.max(tuned.count, countFor(TREE_EFFORT));
    return holds ? { method: tuned.method, workgroupSize: tuned.workgroupSize } : {};
  }

  async start(): Promise<void> {
    const { stage, preset } = this;
    this.startingEffort = stage.effort;
    this.isStale = false;
    const options = preset.create({ count: this.count });
    const system = await createNBody(stage.engine, { ...options, ...this.tuning });
    const firstEnergy = stage.isMain ? (await system.energy()).total : 0;
    const hasGrown = system.count > (this.run?.system.count ?? Infinity);
    this.endRun();
    this.run = { preset, system, firstEnergy, light: new Starlight(stage, this.starlight, system, preset, options) };
    if (!preset.count) this.tuned = system;
    this.plot.restart();
    this.nextEnergyAt = 0;
    this.showMethod(
      system.method === 'fast' ? 'fast, by a tree' : `${system.method}, workgroups of ${system.workgroupSize}`,
    );
    this.showEffort(Math.log2(stage.effort));
    this.startingEffort = undefined;
    if (this.isDestroyed) this.endRun();
    // A large system is slow to make, which must not use up the time for growing.
    else if (hasGrown && system.method === 'fast') stage.unsettle();
  }

  /** Goes back to what was running. */
  private giveUp(error: unknown): void {
    showError(error);
    if (this.preset === this.run?.preset) return;
    this.preset = this.run?.preset ?? this.preset;
    this.startingEffort = undefined;
  }

  compute(seconds: number): void {
    const { run, stage, startingEffort } = this;
    if (!run) return;
    if (startingEffort) {
      // The times are still those of the old system, and say nothing of the new one.
      if (!stage.isPinned) stage.effort = Math.min(stage.effort, startingEffort);
    } else if (this.isStale || run.system.count !== this.count) {
      this.start().catch((error: unknown) => this.giveUp(error));
    }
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
    const start = performance.now();
    if (!run || !this.stage.isMain || start < this.nextEnergyAt) return undefined;
    const { time } = run.system;
    return run.system.energy().then(({ total }) => {
      if (run !== this.run) return;
      this.nextEnergyAt = start + ENERGY_PACE * (performance.now() - start);
      const percent = (100 * (total - run.firstEnergy)) / (Math.abs(run.firstEnergy) || 1);
      this.plot.add(time, percent);
      this.showDrift(
        `${percent < 0 ? '−' : '+'}${Math.abs(percent).toFixed(4)}% at t = ${Number(time.toPrecision(3))}`,
      );
    });
  }

  describe(): string {
    const count = this.run?.system.count ?? 0;
    const work =
      this.run?.system.method === 'fast' ? 'a new tree each step' : `${withCommas(count * (count - 1))} pulls a step`;
    return `${withCommas(count)} bodies · ${work}`;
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
  hint: 'Drag to orbit. Pinch or scroll to zoom. Drop a CSV here.',
  companion: 'phantom',
  restarts: true,
  pixels: (effort) => 400_000 * effort ** 0.5,
  maxEffort: () => MAX_EFFORT,
  async create(stage, panel) {
    const scene = new Galaxy(stage, await stage.engine.kernel(starlightSource), panel);
    await scene.start();
    return scene;
  },
};
