// One tab, with the agent in its page and in each of its frames and workers.
import { readFileSync } from 'node:fs';
import type { Target } from '../../verify/report/report.js';
import { Tally } from '../../verify/report/tally.js';
import type { Browser } from './browser.js';
import type { AgentGlobals, Status } from './messages.js';

const BINDING: keyof AgentGlobals = '__downlevelSend';

interface Evaluation<Value> {
  readonly result: { readonly value: Value };
  readonly exceptionDetails?: { readonly text: string; readonly exception?: { readonly description?: string } };
}

/** A document or a worker that has an agent. */
interface Context {
  readonly sessionId: string;
  readonly id: number;
  readonly status: Status;
  isGone?: boolean;
}

export class Tab {
  /** What the agents cannot see. */
  readonly tally = new Tally();
  hasLoaded = false;
  hasCrashed = false;
  private readonly contexts = new Map<string, Context>();
  /** A navigation to another process counts its contexts afresh. */
  private readonly uniqueIds = new Map<string, string>();
  private readonly sessions = new Set<string | undefined>();
  private readonly agent: string;
  private readonly unsubscribe: () => void;
  private browserContextId?: string;
  private sessionId?: string;

  constructor(
    private readonly browser: Browser,
    target: Target,
  ) {
    const script = readFileSync(new URL('agent.js', import.meta.url), 'utf8');
    this.agent = `globalThis.__downlevelTarget = ${JSON.stringify(target)};\n${script}`;
    const inThisTab =
      <Params>(listener: (params: Params, sessionId: string) => unknown) =>
      (params: Params, sessionId?: string) =>
        this.sessions.has(sessionId) && listener(params, sessionId!);
    this.unsubscribe = browser.on({
      'Page.loadEventFired': inThisTab((_, sessionId) => (this.hasLoaded ||= sessionId === this.sessionId)),
      'Inspector.targetCrashed': inThisTab((_, sessionId) => (this.hasCrashed ||= sessionId === this.sessionId)),
      'Page.javascriptDialogOpening': inThisTab((_, sessionId) =>
        browser.send('Page.handleJavaScriptDialog', { accept: true }, sessionId).catch(() => {}),
      ),
      // A frame or a worker may go before it has been set up.
      'Target.attachedToTarget': inThisTab(
        ({ sessionId, targetInfo }: { sessionId: string; targetInfo: { type: string } }) =>
          this.enter(sessionId, targetInfo.type).catch(() => {}),
      ),
      'Target.detachedFromTarget': inThisTab(({ sessionId }: { sessionId: string }) => this.forget(sessionId)),
      'Runtime.executionContextCreated': inThisTab(
        ({ context }: { context: { id: number; uniqueId: string } }, sessionId) =>
          this.uniqueIds.set(`${sessionId} ${context.id}`, context.uniqueId),
      ),
      'Runtime.executionContextDestroyed': inThisTab(
        ({ executionContextId }: { executionContextId: number }, sessionId) =>
          this.forget(sessionId, executionContextId),
      ),
      'Runtime.executionContextsCleared': inThisTab((_, sessionId) => this.forget(sessionId)),
      'Runtime.bindingCalled': inThisTab((call: { payload: string; executionContextId: number }, sessionId) => {
        const id = call.executionContextId;
        const key = `${sessionId} ${id}`;
        this.contexts.set(this.uniqueIds.get(key) ?? key, { sessionId, id, status: JSON.parse(call.payload) });
      }),
      'Log.entryAdded': inThisTab(({ entry }: { entry: { level: string; text: string; url?: string } }) => {
        const { level, text, url } = entry;
        if (level === 'error' && !url?.endsWith('/favicon.ico')) this.tally.note('warning', `${text} (${url})`);
      }),
    });
  }

  /** Of every agent, those that have gone included. */
  get statuses(): Status[] {
    return [...this.contexts.values()].map(({ status, isGone }) => (isGone ? { ...status, busy: false } : status));
  }

  /** Throws if the page cannot be had. It shares no storage or cache with another tab. */
  async open(url: string): Promise<void> {
    const { browser } = this;
    const { browserContextId } = await browser.send<{ browserContextId: string }>('Target.createBrowserContext');
    this.browserContextId = browserContextId;
    const created = await browser.send<object>('Target.createTarget', { url: 'about:blank', browserContextId });
    const { sessionId } = await browser.send<{ sessionId: string }>('Target.attachToTarget', {
      ...created,
      flatten: true,
    });
    this.sessionId = sessionId;
    await this.enter(sessionId, 'page');
    this.hasLoaded = false;
    const { errorText } = await browser.send<{ errorText?: string }>('Page.navigate', { url }, sessionId);
    if (errorText && !errorText.includes('RESPONSE_CODE')) throw new Error(errorText);
    const code = await this.evaluate<number>("performance.getEntriesByType('navigation')[0]?.responseStatus");
    if (errorText || code >= 400) throw new Error(`the server answered ${code || 'with an error'}`);
  }

  /** Awaits an expression in the page, as if the visitor had caused it. */
  async evaluate<Value>(expression: string, contextId?: number, sessionId = this.sessionId): Promise<Value> {
    const params = { expression, contextId, awaitPromise: true, userGesture: true };
    const { result, exceptionDetails: failure } = await this.browser.send<Evaluation<Value>>(
      'Runtime.evaluate',
      params,
      sessionId,
    );
    if (failure) throw new Error((failure.exception?.description ?? failure.text).split('\n')[0]);
    return result.value;
  }

  /** Waits for the work that each engine has queued, and for its verdicts. */
  async finish(): Promise<void> {
    const live = [...this.contexts.values()].filter(({ isGone }) => !isGone);
    await Promise.allSettled(live.map(({ id, sessionId }) => this.evaluate('__downlevelFinish()', id, sessionId)));
  }

  async close(): Promise<void> {
    const { browserContextId } = this;
    this.unsubscribe();
    if (browserContextId) await this.browser.send('Target.disposeBrowserContext', { browserContextId });
  }

  /** A new frame or worker waits until this is done. The commands run in order, and some are answered only after it. */
  private async enter(sessionId: string, type: string): Promise<void> {
    this.sessions.add(sessionId);
    const send = (method: string, params?: object): Promise<unknown> => this.browser.send(method, params, sessionId);
    const isDocument = type === 'page' || type === 'iframe';
    await Promise.all([
      send('Runtime.enable'),
      send('Runtime.addBinding', { name: BINDING }),
      send('Log.enable'),
      send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
      isDocument && send('Page.enable'),
      isDocument && send('Page.addScriptToEvaluateOnNewDocument', { source: this.agent }),
      type === 'worker' && send('Runtime.evaluate', { expression: this.agent }),
      send('Runtime.runIfWaitingForDebugger'),
    ]);
  }

  private forget(sessionId: string, id?: number): void {
    for (const context of this.contexts.values()) {
      if (context.sessionId === sessionId && (id === undefined || id === context.id)) context.isGone = true;
    }
  }
}
