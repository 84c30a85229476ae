import type { EngineEvents } from './api/engine.js';
import { checkChoice, checkFunction } from './arguments.js';

type EventName = keyof EngineEvents;

const EVENT_NAMES: readonly EventName[] = ['error', 'lost', 'failed', 'backendchange', 'mismatch', 'hazard'];

export class Events {
  private readonly subscriptions = new Set<{ event: EventName; listener: (payload: never) => void }>();
  private closed = false;

  on(event: EventName, listener: (payload: never) => void): () => void {
    checkChoice('the event', event, EVENT_NAMES);
    checkFunction('the listener', listener);
    const subscription = { event, listener };
    this.subscriptions.add(subscription);
    return () => void this.subscriptions.delete(subscription);
  }

  /**
   * Sends one payload as each of `events` in turn, and logs it if nobody listens to any of them. It waits for a
   * microtask, so that a listener never runs in the middle of a command.
   */
  emit<Name extends EventName>(payload: EngineEvents[Name], ...events: Name[]): void {
    queueMicrotask(() => {
      const audience = events.flatMap((name) => [...this.subscriptions].filter(({ event }) => event === name));
      if (!audience.length && !this.closed) console.error(payload);
      for (const subscription of audience) {
        try {
          if (this.subscriptions.has(subscription)) subscription.listener(payload as never);
        } catch (error) {
          console.error(error);
        }
      }
    });
  }

  close(): void {
    this.closed = true;
    this.subscriptions.clear();
  }
}

export function warn(message: string): void {
  console.warn(`downlevel: ${message}`);
}
