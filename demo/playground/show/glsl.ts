// The shaders that the WebGL2 backend made of the source.
import { find, make } from '../../shared/dom.js';
import { createListing } from '../editor/editor.js';
import type { Outcome, Run } from '../run/run.js';
import type { Trial } from '../run/trial.js';
import { judge } from './verdicts.js';

function codeOf({ explanations }: Trial): string {
  const passes = [...explanations].flatMap(([entryPoint, { passes }]) =>
    passes.map(
      ({ name, code = '// A built-in pass does this.' }) => `// ── ${entryPoint}: ${name} ──\n${code.trim()}\n`,
    ),
  );
  return passes.join('\n');
}

export class GlslPane {
  private readonly setListing = createListing(find('#glsl .code'), 'Generated GLSL');
  private outcome?: Outcome;

  show(run: Run): void {
    const outcome = run.outcomes.webgl2;
    if (outcome === this.outcome) return;
    this.outcome = outcome;
    const { headline, detail = '' } = judge(run, 'webgl2');
    const notes =
      outcome.state === 'done'
        ? [...outcome.trial.explanations].flatMap(([name, { notes }]) => notes.map((note) => `${name}: ${note}`))
        : [`The GLSL comes from the WebGL2 backend. ${headline}${detail && `: ${detail}`}`];
    find('#glsl ul').replaceChildren(...notes.map((note) => make('li', {}, note)));
    this.setListing(outcome.state === 'done' ? codeOf(outcome.trial) : '');
  }
}
