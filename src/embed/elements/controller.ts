// The life of one element while it is in a document: reading it, starting it when it is seen, and showing a failure.
import { DownlevelError } from '../../index.js';
import { COMMON_READERS, readAttributes, type CommonSettings } from './attributes.js';
import { Player, type PlayerHost } from './player.js';
import type { ElementKind } from './scene.js';
import type { Shadow } from './shadow.js';
import { Surroundings } from './surroundings.js';

/** With these codes the device is at fault, and not the author. */
const CANNOT_RUN = ['unavailable', 'lost'];

export class Controller<Settings> implements PlayerHost {
  readonly surroundings: Surroundings;
  player?: Player<Settings & CommonSettings>;
  error?: DownlevelError;
  private settings?: Settings & CommonSettings;
  /** What `describeContent` gave at the last reading. */
  private content?: string;
  private isReadDue = false;
  private isStopped = false;

  constructor(
    private readonly kind: ElementKind<Settings>,
    private readonly element: HTMLElement,
    readonly shadow: Shadow,
  ) {
    this.surroundings = new Surroundings(element, shadow.box, {
      onChange: () => (this.player ? this.player.redraw() : this.startIfSeen()),
      // A listener for 'error' may well rewrite the fallback content, which must not bring another try.
      onContent: () => this.describeContent() !== this.content && this.readSoon(),
    });
    this.readSoon();
  }

  /** Attributes that are set together take effect together. */
  readSoon(): void {
    if (this.isReadDue) return;
    this.isReadDue = true;
    queueMicrotask(() => {
      this.isReadDue = false;
      if (!this.isStopped) this.read();
    });
  }

  onReady(): void {
    this.element.dispatchEvent(new Event('ready'));
  }

  onFailure(cause: unknown): void {
    // Whatever else is thrown comes from the browser: a part of the package did not download.
    const error = cause instanceof DownlevelError ? cause : new DownlevelError('unavailable', String(cause));
    const message = `<${this.kind.tag}>: ${error.message}`;
    this.endPlayer();
    this.settings = undefined;
    this.error = error;
    const fallbackSuffices = CANNOT_RUN.includes(error.code) && this.shadow.hasFallback;
    this.shadow.showFailure(fallbackSuffices ? '' : message);
    console.error(message);
    this.element.dispatchEvent(new ErrorEvent('error', { error, message }));
  }

  stop(): void {
    this.isStopped = true;
    this.surroundings.stop();
    this.endPlayer();
  }

  /** Gives nothing while the parser may have yet to reach the element's children. */
  private describeContent(): string | undefined {
    return document.readyState === 'loading' ? undefined : JSON.stringify([this.kind.readContent?.(this.element)]);
  }

  private read(): void {
    const { kind, element, shadow } = this;
    this.content = this.describeContent();
    try {
      const common = readAttributes(element, COMMON_READERS);
      shadow.arrange(common, kind.label);
      if (!this.content) return;
      this.settings = { ...kind.readContent?.(element), ...readAttributes(element, kind.readers), ...common };
    } catch (error) {
      return this.onFailure(error);
    }
    this.error = undefined;
    shadow.showPicture();
    if (this.player?.update(this.settings)) return;
    this.endPlayer();
    this.startIfSeen();
  }

  private startIfSeen(): void {
    if (!this.settings || !this.surroundings.isOnScreen) return;
    this.player = new Player<Settings & CommonSettings>(this, this.kind.load(), this.settings);
  }

  private endPlayer(): void {
    this.player?.destroy();
    this.player = undefined;
  }
}
