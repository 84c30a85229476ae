// Plays the recorded steps of every backend together.
import { find, setText } from '../../shared/dom.js';
import { STEPS_PER_SECOND } from '../plan/fill.js';
import type { Run } from '../run/run.js';
import type { Frame } from '../run/trial.js';

/** How long the last frame stays before the first comes again. */
const REST_MILLISECONDS = 900;

export class Timeline {
  private readonly element = find('#timeline');
  private readonly button = find<HTMLButtonElement>('button', this.element);
  private readonly slider = find<HTMLInputElement>('input', this.element);
  private frames: readonly Frame[] = [];
  private isWanted = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  private timer?: number;

  constructor(private readonly draw: (frameIndex: number) => void) {
    this.button.onclick = () => this.setPlaying((this.isWanted = this.timer === undefined));
    this.slider.oninput = () => {
      this.setPlaying((this.isWanted = false));
      this.showFrame();
    };
  }

  /** Playing waits for the end of the run, since it would disturb the times. */
  follow({ outcomes, plan, isOver }: Run): void {
    const frames = outcomes.cpu.state === 'done' ? outcomes.cpu.trial.frames : [];
    if (frames !== this.frames) this.slider.value = this.slider.max = `${frames.length - 1}`;
    this.frames = frames;
    if (plan) this.element.hidden = plan.steps < 2;
    this.slider.disabled = this.button.disabled = frames.length < 2;
    this.setPlaying(isOver && this.isWanted && frames.length > 1 && plan?.display.style !== 'numbers');
    this.showFrame();
  }

  private setPlaying(isPlaying: boolean): void {
    clearTimeout(this.timer);
    const isAtEnd = this.slider.value === this.slider.max;
    const delay = isAtEnd && this.timer !== undefined ? REST_MILLISECONDS : 1000 / STEPS_PER_SECOND;
    this.timer = isPlaying ? window.setTimeout(() => this.advance(), delay) : undefined;
    setText(this.button, isPlaying ? 'Pause' : 'Play');
  }

  private advance(): void {
    this.slider.valueAsNumber = (this.slider.valueAsNumber + 1) % this.frames.length;
    if (!document.hidden) this.showFrame();
    this.setPlaying(true);
  }

  private showFrame(): void {
    const index = this.slider.valueAsNumber;
    const text = this.frames[index] ? `Step ${this.frames[index].step + 1}` : '';
    setText(find('span', this.element), text);
    this.slider.setAttribute('aria-valuetext', text);
    this.draw(index);
  }
}
