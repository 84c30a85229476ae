// What the page and the visitor's settings mean for one element.

export interface SurroundingsListener {
  /** It has come on or gone off screen, its size in pixels has changed, or so has the wish for less motion. */
  onChange(): void;
  /** Its children have changed, or have finished being parsed. */
  onContent(): void;
}

export class Surroundings {
  isOnScreen = false;
  /** In CSS pixels. They stay as they were while the box is hidden. */
  private area = 1;
  private readonly lessMotion = matchMedia('(prefers-reduced-motion: reduce)');
  private readonly stopping = new AbortController();

  constructor(host: HTMLElement, box: HTMLElement, { onChange, onContent }: SurroundingsListener) {
    const { signal } = this.stopping;
    const sight = new IntersectionObserver((entries) => {
      this.isOnScreen = entries[entries.length - 1].isIntersecting;
      onChange();
    });
    const size = new ResizeObserver(([{ contentRect }]) => {
      this.area = contentRect.width * contentRect.height || this.area;
      onChange();
    });
    const content = new MutationObserver(onContent);
    sight.observe(host);
    size.observe(box);
    content.observe(host, { childList: true, characterData: true, subtree: true });
    signal.addEventListener('abort', () => [sight, size, content].forEach((observer) => observer.disconnect()));
    document.addEventListener('readystatechange', onContent, { signal, once: true });
    this.lessMotion.addEventListener('change', onChange, { signal });

    // A query can only tell when the ratio stops being one value.
    function watchRatio(): void {
      const query = matchMedia(`(-webkit-device-pixel-ratio: ${devicePixelRatio})`);
      query.addEventListener('change', () => (watchRatio(), onChange()), { signal, once: true });
    }
    watchRatio();
  }

  get prefersStill(): boolean {
    return this.lessMotion.matches;
  }

  /** How many of the screen's own pixels the box covers. */
  get screenPixels(): number {
    return this.area * devicePixelRatio ** 2;
  }

  stop(): void {
    this.stopping.abort();
  }
}
