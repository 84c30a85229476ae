// Underlines each problem, and puts its message under its line, where a finger needs no hovering to find it.
import { StateEffect, StateField, type Range, type Text } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import { make } from '../../shared/dom.js';
import type { Problem } from '../problems.js';

class Message extends WidgetType {
  constructor(private readonly problem: Problem) {
    super();
  }

  toDOM(): HTMLElement {
    const { severity, message } = this.problem;
    return make('div', { className: `cm-message cm-${severity}` }, message);
  }
}

function decorationsOf(problem: Problem, text: Text): Range<Decoration>[] {
  if (!problem.place) return [];
  const { from, to } = problem.place;
  const message = Decoration.widget({ widget: new Message(problem), block: true, side: 1 }).range(text.lineAt(from).to);
  const underline = Decoration.mark({ class: `cm-problem cm-${problem.severity}` });
  return from < to ? [underline.range(from, to), message] : [message];
}

export const setProblems = StateEffect.define<readonly Problem[]>();

export const inlineProblems = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { changes, effects, newDoc }) {
    const problems = effects.find((effect) => effect.is(setProblems))?.value as readonly Problem[] | undefined;
    if (!problems) return decorations.map(changes);
    return Decoration.set(
      problems.flatMap((problem) => decorationsOf(problem, newDoc)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});
