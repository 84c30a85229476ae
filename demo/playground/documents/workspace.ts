// Knows which source is open, and keeps it in the address and in a draft, so that no edit is lost.
import { deleteDraft, listDrafts, readDraft, saveDraft, type Draft } from './drafts.js';
import { GALLERY, type Example } from './gallery.js';
import { decodeSource, encodeSource } from './link.js';

/** Browsers limit how often an address may change, so it does not follow every key. */
const ADDRESS_PAUSE_MILLISECONDS = 400;
const DAMAGED_LINK =
  'This link is damaged, perhaps cut short, so its kernel cannot be read. Ask for the whole link. Your own edits are untouched.';
const NO_STORAGE =
  'This browser is not storing drafts. Your edits are kept only in the address: copy the link to keep them.';

export interface Opened {
  readonly source: string;
  readonly exampleId?: string;
  readonly draftId?: string;
}

export interface WorkspaceListener {
  /** Another source has been opened. */
  onOpen(source: string): void;
  onNotice(message: string): void;
}

const ofExample = ({ id, source }: Example): Opened => ({ source, exampleId: id });
const ofDraft = ({ id, source }: Draft): Opened => ({ source, draftId: id });

function latestOrFirst(): Opened {
  const [latest] = listDrafts();
  return latest ? ofDraft(latest) : ofExample(GALLERY[0]);
}

/** Gives a message if the address names nothing that can be opened, and nothing if it has no hash. */
function readAddress(): Opened | string | undefined {
  // The hash follows the text only after a pause, so the draft may be newer.
  const draft = readDraft(history.state?.draftId);
  if (draft) return ofDraft(draft);
  if (location.hash === '') return undefined;
  const [, key, value] = /^#(example|wgsl)=(.*)/.exec(location.hash) ?? [];
  if (key === 'example') {
    const example = GALLERY.find(({ id }) => id === value);
    return example ? ofExample(example) : `There is no example '${value}'.`;
  }
  const source = key ? decodeSource(value) : undefined;
  return source === undefined ? DAMAGED_LINK : { source };
}

export class Workspace {
  opened = latestOrFirst();
  private isStored = true;
  private pendingWrite?: number;

  constructor(private readonly listener: WorkspaceListener) {}

  get link(): string {
    const { exampleId, source } = this.opened;
    return new URL(exampleId ? `#example=${exampleId}` : `#wgsl=${encodeSource(source)}`, location.href).href;
  }

  start(): void {
    addEventListener('popstate', () => this.followAddress());
    addEventListener('beforeunload', () => void (this.isStored || this.writeAddress()));
    if (!this.followAddress()) this.listener.onOpen(this.opened.source);
  }

  openExample(example: Example): void {
    this.navigate(ofExample(example));
  }

  openDraft(id: string): void {
    const draft = readDraft(id);
    if (draft) this.navigate(ofDraft(draft));
    else this.listener.onNotice('That draft has been deleted.');
  }

  deleteOpenDraft(): void {
    if (this.opened.draftId) deleteDraft(this.opened.draftId);
    this.navigate(ofExample(GALLERY[0]));
    this.listener.onNotice('');
  }

  /** The first edit of an example or a link starts a draft. So does one of a draft that another tab has changed. */
  edit(source: string): void {
    const { draftId } = this.opened;
    const isOurs = draftId !== undefined && readDraft(draftId)?.source === this.opened.source;
    const id = isOurs ? draftId : `${Date.now()}-${Math.random().toString(36).slice(2)}`;
    this.opened = { source, draftId: id };
    this.isStored = saveDraft({ id, source, editedAt: Date.now() });
    this.listener.onNotice(this.isStored ? '' : NO_STORAGE);
    clearTimeout(this.pendingWrite);
    if (history.state?.draftId !== (this.isStored ? id : undefined) || !draftId) this.writeAddress();
    else this.pendingWrite = window.setTimeout(() => this.writeAddress(), ADDRESS_PAUSE_MILLISECONDS);
  }

  private writeAddress(): void {
    clearTimeout(this.pendingWrite);
    history.replaceState({ draftId: this.isStored ? this.opened.draftId : undefined }, '', this.link);
  }

  private navigate(next: Opened): void {
    const { draftId } = this.opened;
    this.writeAddress();
    const kept = this.isStored ? 'under Drafts' : "in the browser's history: go back to see them";
    this.show(next, draftId && !next.draftId ? `Your edits are kept ${kept}.` : '');
    history.pushState({ draftId: next.draftId }, '', this.link);
  }

  /** Says whether it could. A bad address leaves open what was open. */
  private followAddress(): boolean {
    clearTimeout(this.pendingWrite);
    const found = readAddress() ?? latestOrFirst();
    if (typeof found === 'string') {
      this.listener.onNotice(found);
      return false;
    }
    this.show(found, '');
    this.writeAddress();
    return true;
  }

  private show(opened: Opened, notice: string): void {
    this.isStored = true;
    this.opened = opened;
    this.listener.onOpen(opened.source);
    this.listener.onNotice(notice);
  }
}
