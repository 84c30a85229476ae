// Lists the settings that there are, and those that were guessed.
import { find, make, setText } from '../../shared/dom.js';
import { SETTING_MARK } from '../plan/outline.js';
import { SYNTAX } from '../plan/settings.js';
import type { Run } from '../run/run.js';

export class SettingsPane {
  private guessed = '';

  constructor(adopt: (lines: string) => void) {
    const terms = Object.entries(SYNTAX).flatMap(([keyword, [words, meaning]]) => [
      make('dt', {}, make('b', {}, `${SETTING_MARK} ${keyword}`), ` ${words}`),
      make('dd', {}, meaning),
    ]);
    find('#settings dl').replaceChildren(...terms);
    find('#adopt').onclick = () => adopt(`${this.guessed}\n`);
  }

  /** With no run, as after an edit, nothing is known of the source. */
  show(run?: Run): void {
    this.guessed = run?.plan?.defaults.map((text) => `${SETTING_MARK} ${text}`).join('\n') ?? '';
    setText(find('#guessed pre'), this.guessed);
    find('#guessed').hidden = !this.guessed;
  }
}
