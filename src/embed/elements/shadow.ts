// An element's shadow tree: the picture, or else a message and the author's fallback content.
//
// A strict Content-Security-Policy blocks <style> and style attributes, but not styles that a script sets.
import type { CommonSettings, Length } from './attributes.js';

const HOST_RULES = ':host{display:block;max-width:100%}:host([hidden]){display:none}';
/** The column gives a width where the content must, as in a flex row. */
const BOX_STYLE =
  'position:relative;overflow:hidden;width:100%;height:100%;min-height:inherit;max-height:inherit;' +
  'grid-template-columns:minmax(0,300px);border-radius:inherit;background:#000';
const PICTURE_STYLE = 'position:absolute;left:0;top:0;width:100%;height:100%;transform-origin:0 0';
const MESSAGE_STYLE =
  'box-sizing:border-box;max-height:100%;margin:0;padding:12px;overflow:auto;white-space:pre-wrap;' +
  'overflow-wrap:anywhere;text-align:left;direction:ltr;font:13px/1.4 ui-monospace,Menlo,Consolas,monospace;' +
  'color:#7f1d1d;background:#fef2f2;border-left:4px solid #dc2626';
/** A line of source must not wrap, or its carets would point elsewhere. Nor may it widen the page. */
const EXCERPT_STYLE = 'white-space:pre;overflow-x:auto;width:0;min-width:100%';

function make(tag: string, style: string, attributes: Record<string, string> = {}): HTMLElement {
  const element = document.createElement(tag);
  element.style.cssText = style;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function declare(property: string, length?: Length): string {
  return length ? `${property}:${length.amount}${length.unit};` : '';
}

/** Brings the carets of an excerpt into the middle, if its line is too long to be seen whole. */
function scrollToCarets(excerpt: HTMLElement, lines: readonly string[]): void {
  const part = lines[lines.length - 1].indexOf('^') / Math.max(...lines.map((line) => line.length));
  excerpt.scrollLeft = part * excerpt.scrollWidth - excerpt.clientWidth / 2;
}

/** Gives the function that sets the rules for the host, which the page's own rules override. */
function createSheet(root: ShadowRoot): (rules: string) => void {
  if (typeof root.adoptedStyleSheets === 'undefined') {
    // Safari before 16.4. If a policy blocks this, the host is inline, and still as wide as its parent.
    const style = root.appendChild(document.createElement('style'));
    return (rules) => (style.textContent = rules);
  }
  const sheet = new CSSStyleSheet();
  root.adoptedStyleSheets = [sheet];
  return (rules) => sheet.replaceSync?.(rules);
}

/** Nothing is set on the host itself, whose attributes a framework may be about to compare with its own. */
export class Shadow {
  /** As large as the element. */
  readonly box = make('div', BOX_STYLE, { role: 'img' });
  /** Holds the canvas. */
  readonly picture = this.box.appendChild(make('div', PICTURE_STYLE));
  private readonly message = make('pre', MESSAGE_STYLE, { role: 'alert', part: 'message' });
  private readonly fallback = document.createElement('slot');
  private readonly setRules: (rules: string) => void;

  constructor(host: HTMLElement) {
    const root = host.attachShadow({ mode: 'open' });
    root.append(this.box, this.message, this.fallback);
    this.setRules = createSheet(root);
    this.arrange({}, '');
    this.showPicture();
  }

  get hasFallback(): boolean {
    const isContent = (node: Node): boolean =>
      node instanceof Element ? node.localName !== 'script' : !!node.textContent?.trim();
    return this.fallback.assignedNodes().some(isContent);
  }

  arrange({ alt, ariaLabel, width, height }: CommonSettings, defaultLabel: string): void {
    const label = alt ?? ariaLabel ?? defaultLabel;
    this.box.setAttribute('aria-label', label);
    this.box.setAttribute('aria-hidden', String(!label));
    // With both in pixels, the height follows the width, so that the shape survives a narrow parent.
    const keepsShape = width?.unit === 'px' && height?.unit === 'px';
    this.box.style.aspectRatio = keepsShape ? `${width.amount}/${height.amount}` : '16/9';
    this.setRules(`${HOST_RULES}:host{${declare('width', width)}${keepsShape ? '' : declare('height', height)}}`);
  }

  /** Lays the picture out at a part of the box's size, and stretches it. So a low resolution is cheap to draw too. */
  setScale(scale: number): void {
    const { style } = this.picture;
    style.width = style.height = `${100 * scale}%`;
    style.transform = scale < 1 ? `scale(${1 / scale})` : '';
  }

  showPicture(): void {
    this.show(true, '');
  }

  showFailure(message: string): void {
    this.show(false, message);
  }

  private show(hasPicture: boolean, message: string): void {
    this.box.style.display = hasPicture ? 'grid' : 'none';
    this.fallback.style.display = hasPicture ? 'none' : 'contents';
    this.message.hidden = !message;
    const [summary, ...lines] = message.split('\n');
    const hasCarets = message.endsWith('^');
    const excerpt = make('div', hasCarets ? EXCERPT_STYLE : '');
    excerpt.textContent = lines.join('\n');
    this.message.replaceChildren(summary, excerpt);
    if (hasCarets) scrollToCarets(excerpt, lines);
  }
}
