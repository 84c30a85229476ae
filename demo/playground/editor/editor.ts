// CodeMirror, set up as the WGSL editor and as a read-only listing.
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import type { Place, Problem } from '../problems.js';
import { inlineProblems, setProblems } from './inline-problems.js';
import { glsl, wgsl } from './languages.js';
import { theme } from './theme.js';

/** In a shadow root CodeMirror adopts its style sheets. Elsewhere it adds a <style>, which `default-src 'self'` forbids. */
function createView(host: HTMLElement): EditorView {
  const root = host.attachShadow({ mode: 'open' });
  return new EditorView({ parent: root, root });
}

/** Left to do this itself, Chromium leaves an empty line where a message was, and tries to set an inline style. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data, cancelable }, view) {
    if (inputType !== 'insertText' || data === null || !cancelable || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

/** Returns a function that replaces the code. */
export function createListing(host: HTMLElement, label: string): (code: string) => void {
  const view = createView(host);
  const attributes = EditorView.contentAttributes.of({ 'aria-label': label });
  const extensions = [glsl, theme, lineNumbers(), attributes, EditorState.readOnly.of(true)];
  return (doc) => view.setState(EditorState.create({ doc, extensions }));
}

export class Editor {
  private readonly view: EditorView;

  constructor(
    host: HTMLElement,
    private readonly listener: { onEdit(): void; onRun(): void },
  ) {
    this.view = createView(host);
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** Undo starts afresh, or it could write one draft's text over another's. Tab is left to move the focus. */
  open(doc: string): void {
    const { onEdit, onRun } = this.listener;
    const run = (): boolean => {
      onRun();
      return true;
    };
    const extensions = [
      wgsl,
      theme,
      inlineProblems,
      typeOverSelection,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      indentOnInput(),
      bracketMatching(),
      highlightSpecialChars(),
      keymap.of([{ key: 'Mod-Enter', run }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ 'aria-label': 'WGSL source' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
    ];
    this.view.setState(EditorState.create({ doc, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  prepend(text: string): void {
    this.view.dispatch({ changes: { from: 0, insert: text }, selection: { anchor: 0 }, scrollIntoView: true });
  }

  showProblems(problems: readonly Problem[]): void {
    this.view.dispatch({ effects: setProblems.of(problems) });
  }

  /** As `line:column`. */
  positionOf({ from }: Place): string {
    const line = this.view.state.doc.lineAt(from);
    return `${line.number}:${from - line.from + 1}`;
  }

  goTo({ from }: Place): void {
    const anchor = Math.min(from, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
    this.view.focus();
  }
}
