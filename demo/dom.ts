export { clamp } from '../src/embed/governor.js';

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

export function urlParameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name)?.trim().toLowerCase();
}

/** This page's address, with some parameters changed or removed. */
export function urlWith(changes: Record<string, string | undefined>): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url.href;
}

const MAX_ERRORS_SHOWN = 3;
const errorsShown: string[] = [];

export function showError(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  if (errorsShown.includes(message) || errorsShown.length >= MAX_ERRORS_SHOWN) return;
  errorsShown.push(message);
  Object.assign(find('#errors'), { hidden: false, textContent: errorsShown.join('\n\n') });
}

export function withCommas(count: number): string {
  return count.toLocaleString('en');
}
