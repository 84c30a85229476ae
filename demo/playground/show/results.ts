// The three panes beside the editor.
import { find, markCurrent } from '../../shared/dom.js';
import { RUN_ORDER, type Run } from '../run/run.js';
import { Card } from './card.js';
import { GlslPane } from './glsl.js';
import { SettingsPane } from './settings-pane.js';
import { Timeline } from './timeline.js';

function connectPaneButtons(): void {
  const buttons = [...document.querySelectorAll<HTMLElement>('#panes button')];
  for (const chosen of buttons) {
    chosen.onclick = () => {
      for (const button of buttons) {
        markCurrent(button, button === chosen);
        find(`#${button.getAttribute('aria-controls')}`).hidden = button !== chosen;
      }
    };
  }
}

export class Results {
  readonly settings: SettingsPane;
  private readonly cards = RUN_ORDER.map((backend) => new Card(backend));
  private readonly timeline = new Timeline((frameIndex) => this.cards.forEach((card) => card.draw(frameIndex)));
  private readonly glsl = new GlslPane();

  constructor(adoptSettings: (lines: string) => void) {
    this.settings = new SettingsPane(adoptSettings);
    find('#cards').replaceChildren(...this.cards.map(({ element }) => element));
    connectPaneButtons();
  }

  show(run: Run): void {
    for (const part of [...this.cards, this.glsl, this.settings]) part.show(run);
    this.timeline.follow(run);
  }
}
