// The gallery's tabs and the list of drafts.
import { find, make, markCurrent, onPlainClick } from '../../shared/dom.js';
import { listDrafts, type Draft } from './drafts.js';
import { GALLERY } from './gallery.js';
import type { Workspace } from './workspace.js';

/** Its first words, and when it was last edited. Drafts of one example share the words, so the time has seconds. */
function labelOf({ source, editedAt }: Draft): string {
  const title = /\p{L}.{0,27}/u.exec(source)?.[0].trim() ?? 'Empty';
  const when = new Date(editedAt).toLocaleString('en', {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    second: '2-digit',
  });
  return `${title}… ${when}`;
}

/** Returns a function that brings them up to date. */
export function connectChooser(workspace: Workspace): () => void {
  const select = find<HTMLSelectElement>('#drafts');
  const tabs = GALLERY.map((example) => {
    const tab = make('a', { href: `#example=${example.id}` }, example.title);
    onPlainClick(tab, () => workspace.openExample(example));
    return tab;
  });
  find('#examples').replaceChildren(...tabs);
  select.onchange = () => workspace.openDraft(select.value);
  find('#delete').onclick = () => confirm('Delete this draft?') && workspace.deleteOpenDraft();

  return () => {
    const { exampleId, draftId } = workspace.opened;
    const drafts = listDrafts();
    const isListed = drafts.some(({ id }) => id === draftId);
    tabs.forEach((tab, at) => markCurrent(tab, GALLERY[at].id === exampleId));
    const heading = make('option', { value: '', disabled: true }, `Drafts (${drafts.length})`);
    select.replaceChildren(heading, ...drafts.map((draft) => make('option', { value: draft.id }, labelOf(draft))));
    select.value = isListed ? draftId! : '';
    select.hidden = drafts.length === 0;
    find('#delete').hidden = !isListed;
  };
}
