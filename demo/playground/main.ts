import { copyFrom, find, setText } from '../shared/dom.js';
import { onUncaught, showError } from '../shared/errors.js';
import { connectChooser } from './documents/chooser.js';
import { Workspace } from './documents/workspace.js';
import { Editor } from './editor/editor.js';
import { Runner, type Run } from './run/run.js';
import { Results } from './show/results.js';
import { problemsOf, summaryOf } from './show/verdicts.js';

/** A run begins this long after the last key. */
const PAUSE_MILLISECONDS = 600;

onUncaught(showError);

const runButton = find('#run');
const summary = find('#summary');
const goToProblem = find('#go-to-problem');
const linkField = find<HTMLInputElement>('#link');
const editor = new Editor(find('#editor'), { onEdit, onRun: runNow });
const results = new Results((lines) => editor.prepend(lines));
const runner = new Runner(showRun);
const workspace = new Workspace({ onOpen, onNotice });
const updateChooser = connectChooser(workspace);
let pause: number | undefined;

function onNotice(message: string): void {
  setText(find('#notice'), message);
  linkField.hidden = true;
}

function onOpen(source: string): void {
  editor.open(source);
  runNow();
}

function onEdit(): void {
  workspace.edit(editor.source);
  runner.stop();
  results.settings.show();
  Object.assign(summary, { textContent: 'Edited.', className: '' });
  goToProblem.hidden = true;
  clearTimeout(pause);
  pause = window.setTimeout(runNow, PAUSE_MILLISECONDS);
}

function runNow(): void {
  clearTimeout(pause);
  updateChooser();
  void runner.start(editor.source);
}

function showRun(run: Run): void {
  results.show(run);
  setText(runButton, run.isOver ? 'Run' : 'Stop');
  runButton.onclick = run.isOver ? runNow : () => runner.stop();
  // A run that an edit has stopped speaks of places that may have moved.
  if (run.source !== editor.source) return;
  const problems = problemsOf(run);
  const { headline, tone = '' } = summaryOf(run, problems);
  const place = problems[0]?.place;
  setText(summary, headline);
  summary.className = tone;
  goToProblem.hidden = !place;
  if (place)
    Object.assign(goToProblem, { textContent: `Line ${editor.positionOf(place)}`, onclick: () => editor.goTo(place) });
  if (run.isOver || problems.length > 0) editor.showProblems(problems);
}

async function share(): Promise<void> {
  Object.assign(linkField, { hidden: false, value: workspace.link });
  const isCopied = await copyFrom(linkField);
  setText(find('#notice'), isCopied ? 'The link is copied. It carries the whole source.' : 'Copy this link:');
  linkField.hidden = isCopied;
  if (isCopied) find('#share').focus();
}

find('#share').onclick = share;
workspace.start();
