// One backend's output, time and verdict.
import type { BackendName } from 'downlevel';
import { BACKEND_LABELS } from '../../shared/backends.js';
import { make, setText } from '../../shared/dom.js';
import { formatMilliseconds } from '../../shared/numbers.js';
import type { Display } from '../plan/display.js';
import type { Outcome, Run } from '../run/run.js';
import type { Frame } from '../run/trial.js';
import { figureOf } from './figures.js';
import { judge } from './verdicts.js';

/** A page's clock may be no finer than this. */
const SHORTEST_MILLISECONDS = 0.1;

function timeOf(outcome: Outcome): string {
  if (outcome.state !== 'done') return '';
  const { milliseconds } = outcome.trial;
  return milliseconds < SHORTEST_MILLISECONDS ? `<${SHORTEST_MILLISECONDS} ms` : formatMilliseconds(milliseconds);
}

export class Card {
  readonly element: HTMLElement;
  private readonly time = make('span', { className: 'time', title: 'The time of the first step, at best' });
  private readonly figure = make('div', { className: 'figure' });
  private readonly headline = make('b');
  private readonly remark = make('span');
  private readonly detail = make('span', { className: 'detail' });
  private outcome?: Outcome;
  private film?: { readonly display: Display; readonly frames: readonly Frame[] };
  private drawn?: Frame;

  constructor(private readonly backend: BackendName) {
    const heading = make('h2', {}, BACKEND_LABELS[backend], this.time);
    const verdict = make('p', { className: 'verdict' }, this.headline, this.remark, this.detail);
    this.element = make('section', { id: backend, className: 'card' }, heading, this.figure, verdict);
  }

  /** The last run's figure stays, dimmed, until this run has an answer, so that typing does not make it flicker. */
  show(run: Run): void {
    const outcome = run.outcomes[this.backend];
    if (outcome === this.outcome) return;
    this.outcome = outcome;
    const { headline, detail = '', tone = '' } = judge(run, this.backend);
    const isSoftware = outcome.state === 'done' && outcome.isSoftwareGpu;
    this.element.dataset.state = outcome.state;
    this.headline.className = tone;
    setText(this.headline, headline);
    setText(this.remark, isSoftware ? ' · software GPU' : '');
    setText(this.detail, detail);
    setText(this.time, timeOf(outcome));
    this.film = outcome.state === 'done' ? { display: run.plan!.display, frames: outcome.trial.frames } : undefined;
    if (outcome.state === 'failed' || outcome.state === 'unavailable') this.figure.replaceChildren();
  }

  draw(frameIndex: number): void {
    const frame = this.film?.frames[frameIndex];
    if (!frame || frame === this.drawn) return;
    this.drawn = frame;
    const scrolled = this.figure.firstElementChild?.scrollTop ?? 0;
    const figure = figureOf(this.film!.display, frame.bytes);
    this.figure.replaceChildren(figure);
    if (scrolled) figure.scrollTop = scrolled;
  }
}
