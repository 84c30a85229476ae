// The visitor's own sources, in the browser's storage. Each has a key of its own, so that tabs leave each other's alone.

const PREFIX = 'downlevel-draft-';

export interface Draft {
  readonly id: string;
  readonly source: string;
  readonly editedAt: number;
}

export function readDraft(id: string | undefined): Draft | undefined {
  try {
    const draft = JSON.parse(localStorage.getItem(PREFIX + id) ?? '{}') as Draft;
    return typeof draft.source === 'string' ? draft : undefined;
  } catch {
    return undefined;
  }
}

/** The latest first. There are none where storage is blocked. */
export function listDrafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => readDraft(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.editedAt - a.editedAt);
  } catch {
    return [];
  }
}

/** Says whether it could be stored. */
export function saveDraft(draft: Draft): boolean {
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

export function deleteDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
}
