import type { DownlevelError } from '../ir/errors.js';
import type { EngineEvents } from './api/engine.js';
import { checkChoice, checkFunction } from './arguments.js';

type EventName = keyof EngineEvents;

const EVENT_NAMES: readonly EventName[] = ['error', 'lost', 'failed', 'backendchange', 'mismatch', 'hazard', 'verdict'];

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

  /** Sends an event. If nobody listens, `warning` is logged. */
  emit<Name extends EventName>(event: Name, payload: EngineEvents[Name], warning?: string): void {
    this.send([event], payload, () => warning && warn(warning));
  }

  /** Sends a failure as `'error'`, after the event of its own kind if it has one. If nobody listens, it is logged. */
  announce(error: DownlevelError): void {
    const { code } = error;
    this.send(code === 'mismatch' || code === 'hazard' ? [code, 'error'] : ['error'], error, () =>
      console.error(error),
    );
  }

  close(): void {
    this.closed = true;
    this.subscriptions.clear();
  }

  /** It waits for a microtask, so that a listener never runs in the middle of a command. */
  private send(events: EventName[], payload: unknown, unheard: () => void): void {
    queueMicrotask(() => {
      const audience = events.flatMap((name) => [...this.subscriptions].filter(({ event }) => event === name));
      if (!audience.length && !this.closed) unheard();
      for (const subscription of audience) {
        try {
          if (this.subscriptions.has(subscription)) subscription.listener(payload as never);
        } catch (error) {
          console.error(error);
        }
      }
    });
  }
}

export function warn(message: string): void {
  console.warn(`downlevel: ${message}`);
}
