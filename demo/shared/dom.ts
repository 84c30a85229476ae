export function find<Found extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document): Found {
  const found = within.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves text that is already right alone, so that a steady frame lays nothing out. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Says which of a row of links or buttons is the chosen one. */
export function markCurrent<Control extends HTMLElement>(control: Control, isCurrent: boolean): Control {
  control.setAttribute('aria-current', `${isCurrent}`);
  return control;
}

/** Handles a plain click on a link, and leaves to the browser one that opens another tab or window. */
export function onPlainClick(link: HTMLAnchorElement, follow: () => void): void {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow();
  };
}

/** Says whether the field's text could be copied. Either way it is left selected. */
export async function copyFrom(field: HTMLTextAreaElement | HTMLInputElement): Promise<boolean> {
  // Plain http has no `navigator.clipboard`. The older way must run within the tap, so it goes first.
  field.focus();
  field.setSelectionRange(0, field.value.length);
  try {
    if (!document.execCommand('copy')) await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return false;
  }
}
