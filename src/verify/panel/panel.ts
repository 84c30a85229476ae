import { isError } from '../report/report.js';
import type { Tally } from '../report/tally.js';
import type { Finding, KernelSummary } from '../report/types.js';
import { counted, describeCoverage } from '../report/wording.js';
import { COLORS, element, setText } from './dom.js';

/** `all` keeps out what the page's elements inherit, and `!important` beats any of its rules. */
const HOST_STYLE = ['all:initial', 'position:fixed', 'right:8px', 'bottom:8px', 'z-index:2147483647', 'direction:ltr'];
const BOX_STYLE = `display:flex;flex-direction:column;width:min(360px,100vw - 16px);max-height:45vh;overflow:hidden;
  border-radius:8px;box-shadow:0 0 0 1px #454a57,0 4px 16px #0008;background:#16181d;color:#eef0f4;color-scheme:dark;
  font:12px/1.4 system-ui,sans-serif`;
const BUTTON_STYLE =
  'min-height:36px;padding:0 10px;border:0;background:none;color:inherit;font:inherit;cursor:pointer';
const ROW_STYLE = 'padding:6px 10px;border-top:1px solid #30343e;overflow-wrap:anywhere';
const CODE_STYLE = 'margin:2px 0 0;overflow-x:auto;font:11px/1.3 ui-monospace,monospace';
/** A failure needs room for its line and its pictures. */
const FAILED_HEIGHT = '75vh';
/** A kernel that has failed is shown however many there are. */
const MOST_ROWS = 100;

interface Row {
  readonly box: HTMLElement;
  readonly verdict: HTMLElement;
  readonly coverage: HTMLElement;
}

function showFinding({ severity, message }: Finding): HTMLElement {
  const [sentence, ...excerpt] = message.split('\n');
  const color = severity === 'error' ? COLORS.failed : COLORS.doubtful;
  const code = excerpt.length ? [element('pre', CODE_STYLE, excerpt.join('\n'))] : [];
  return element('div', 'margin-top:4px', element('div', `color:${color}`, sentence), ...code);
}

function verdictOf({ failed, checked }: KernelSummary): [text: string, color: string] {
  if (failed) return ['failed', COLORS.failed];
  return checked ? ['passed', COLORS.passed] : ['inconclusive', COLORS.doubtful];
}

/** Shows a tally, in a shadow tree at the corner of the page. */
export class Panel {
  dismissed = false;
  private readonly host = document.createElement('downlevel-panel');
  private readonly box = element('section', BOX_STYLE);
  private readonly summary = element('span', '');
  private readonly title = element('button', `${BUTTON_STYLE};flex:1;text-align:left`);
  private readonly list = element('div', 'flex-direction:column;overflow-y:auto;overscroll-behavior:contain');
  private readonly rows = new Map<string, Row>();
  private shownFindings = 0;

  constructor(private readonly tally: Tally) {
    const { host, box, title, list, summary } = this;
    const close = element('button', `${BUTTON_STYLE};min-width:36px;font-size:16px`, '×');
    close.setAttribute('aria-label', 'Close the cross-check panel');
    close.onclick = () => {
      this.dismissed = true;
      host.remove();
    };
    title.append(element('b', 'margin-right:8px', 'Cross-check'), summary);
    title.onclick = () => this.expand(list.style.display === 'none');
    box.append(element('div', 'display:flex', title, close), list);
    box.setAttribute('aria-label', 'Downlevel cross-check');
    host.style.cssText = HOST_STYLE.map((declaration) => `${declaration}!important`).join(';');
    host.attachShadow({ mode: 'open' }).append(box);
    // On a phone the list would cover the page, so it waits for a tap or a failure.
    this.expand(innerWidth >= 600);
  }

  /** Adds to a kernel's row. */
  attach(kernel: KernelSummary, node: HTMLElement): void {
    this.update();
    this.rows.get(kernel.name)?.box.append(node);
  }

  update(): void {
    if (this.dismissed) return;
    const { kernels, findings } = this.tally;
    // Outside the body, whose contents a framework may replace and whose transform would move it.
    if (!this.host.isConnected) document.documentElement.append(this.host);
    for (const kernel of kernels) this.updateRow(kernel);

    const errors = findings.filter(isError);
    for (const finding of findings.slice(this.shownFindings)) {
      const row = finding.kernel && this.rows.get(finding.kernel);
      if (row) row.box.append(showFinding(finding));
      else this.list.append(element('div', `${ROW_STYLE};order:-1`, showFinding(finding)));
      if (finding !== errors[0]) continue;
      this.box.style.maxHeight = FAILED_HEIGHT;
      this.expand(true);
    }
    this.shownFindings = findings.length;

    const passed = kernels.filter(({ checked, failed }) => checked && !failed).length;
    const warnings = findings.length - errors.length;
    const parts = [
      errors.length && counted(errors.length, 'error'),
      kernels.length && `${passed} of ${kernels.length} passed`,
      warnings && counted(warnings, 'warning'),
    ];
    setText(this.summary, parts.filter(Boolean).join(', ') || 'nothing checked yet');
    const isClean = passed && passed === kernels.length && !warnings;
    this.summary.style.color = errors.length ? COLORS.failed : isClean ? COLORS.passed : COLORS.doubtful;
  }

  private expand(expanded: boolean): void {
    this.list.style.display = expanded ? 'flex' : 'none';
    this.title.setAttribute('aria-expanded', `${expanded}`);
  }

  private updateRow(kernel: KernelSummary): void {
    if (!this.rows.has(kernel.name)) {
      if (this.rows.size >= MOST_ROWS && !kernel.failed) return;
      const verdict = element('b', 'float:right;margin-left:8px');
      const coverage = element('div', `color:${COLORS.quiet}`);
      const box = element('div', ROW_STYLE, verdict, kernel.name, coverage);
      this.rows.set(kernel.name, { box, verdict, coverage });
      this.list.append(box);
    }
    const { box, verdict, coverage } = this.rows.get(kernel.name)!;
    const [text, color] = verdictOf(kernel);
    setText(verdict, text);
    verdict.style.color = color;
    setText(coverage, `${kernel.backend}: ${describeCoverage([kernel])}`);
    box.style.order = kernel.failed ? '-1' : '0';
  }
}
