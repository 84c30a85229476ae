import { find } from './dom.js';

const MAX_ERRORS_SHOWN = 3;
const errorsShown: string[] = [];

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showError(error: unknown): void {
  const message = messageOf(error);
  if (errorsShown.includes(message) || errorsShown.length >= MAX_ERRORS_SHOWN) return;
  errorsShown.push(message);
  Object.assign(find('#errors'), { hidden: false, textContent: errorsShown.join('\n\n') });
}

export function onUncaught(listener: (error: unknown) => void): void {
  addEventListener('error', (event) => listener(event.error ?? event.message));
  addEventListener('unhandledrejection', (event) => listener(event.reason));
}
