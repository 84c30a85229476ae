// One engine and one frame loop for all the elements of a page, for as long as any of them needs it.
import { createEngine, type BackendName, type Engine } from '../../index.js';
import { FrameTimer, type TimedLoad } from './frame-timer.js';

/** After a stall, a scene goes on from where it was. */
const LONGEST_STEP_SECONDS = 0.1;

export interface Member extends TimedLoad {
  readonly wantsFrame: boolean;
  /** Whether its next frame will cost what the later ones do: it is moving, and has compiled all that it needs. */
  readonly isSteady: boolean;
  draw(seconds: number): void;
  /** Some queued work has failed. If it was this member's, the member fails. */
  examine(): Promise<void>;
  fail(error: unknown): void;
}

/** By the list of backends that their members allow. */
const shared = new Map<string, SharedEngine>();

export class SharedEngine {
  readonly ready: Promise<Engine>;
  private readonly members = new Set<Member>();
  private readonly ending = new AbortController();
  private readonly timer = new FrameTimer();
  private engine?: Engine;
  private stopLoop?: () => void;
  private frameAt?: number;
  private frameEndedAt = 0;

  static join(member: Member, backend?: readonly BackendName[]): SharedEngine {
    const key = String(backend);
    const joined = shared.get(key) ?? new SharedEngine(key, backend);
    shared.set(key, joined);
    joined.members.add(member);
    return joined;
  }

  private constructor(
    private readonly key: string,
    backend?: readonly BackendName[],
  ) {
    this.ready = createEngine({ backend, signal: this.ending.signal }).then((engine) => {
      engine.on('failed', (error) => this.members.forEach((member) => member.fail(error)));
      return (this.engine = engine);
    });
  }

  /** The last to leave destroys the engine. */
  leave(member: Member): void {
    if (!this.members.delete(member) || this.members.size) return;
    shared.delete(this.key);
    this.ending.abort();
  }

  /** Says that a member may want a frame. */
  wake(): void {
    const { engine } = this;
    if (engine && this.members.size) this.stopLoop ??= engine.loop((time) => this.frame(engine, time));
  }

  private async frame(engine: Engine, time: number): Promise<void> {
    const due = [...this.members].filter(({ wantsFrame }) => wantsFrame);
    if (!due.length) return this.sleep();
    const seconds = Math.min((time - (this.frameAt ?? time)) / 1000, LONGEST_STEP_SECONDS);
    this.frameAt = time;
    // A frame with a compile or a still picture in it says nothing about the frame rate.
    const isTimed = due.every(({ isSteady }) => isSteady);
    const probe = isTimed ? this.timer.chooseProbe(due) : undefined;
    const start = performance.now();
    if (probe) {
      await this.draw(engine, [probe], seconds);
      this.timer.noteProbe(probe, performance.now() - start);
    }
    const others = due.filter((member) => member !== probe);
    await this.draw(engine, others, seconds);
    const end = performance.now();
    if (isTimed && !probe) this.timer.noteFrame(due, end - start, start - this.frameEndedAt);
    this.frameEndedAt = end;
  }

  private async draw(engine: Engine, members: readonly Member[], seconds: number): Promise<void> {
    for (const member of members) member.draw(seconds);
    // The engine logs the failure, but cannot say whose it is.
    await engine.finish().catch(() => Promise.all(members.map((member) => member.examine())));
  }

  private sleep(): void {
    this.stopLoop?.();
    this.stopLoop = this.frameAt = undefined;
  }
}
