import type { Hazard, HazardKind } from '../../core/verification-types.js';
import { locate, sourceError } from '../../ir/source-errors.js';
import type { Instruction, Triple } from '../../ir/nodes.js';

/** One invocation at one instruction. */
export interface Actor {
  readonly node: Instruction;
  readonly id: Triple;
}

/** The first time that a hazard happened. */
export interface Incident extends Actor {
  readonly message: string;
  readonly binding?: string;
  readonly other?: Actor;
}

const ERRORS: readonly HazardKind[] = ['race', 'endless-loop'];

/** Gathers the hazards of a replay. */
export class HazardLog {
  private readonly entries = new Map<Instruction, Map<HazardKind, { incident: Incident; count: number }>>();

  constructor(private readonly source: string) {}

  lineOf({ span }: Instruction): number {
    return locate(this.source, span.start).line;
  }

  /** `describe` is called only the first time for each instruction and kind. */
  add(kind: HazardKind, node: Instruction, describe: () => Omit<Incident, 'node'>): void {
    let kinds = this.entries.get(node);
    if (!kinds) this.entries.set(node, (kinds = new Map()));
    const entry = kinds.get(kind);
    if (entry) entry.count++;
    else kinds.set(kind, { incident: { ...describe(), node }, count: 1 });
  }

  /** One for each kind and line: errors first, then by line. */
  list(): Hazard[] {
    const hazards = new Map<string, Hazard>();
    for (const [node, kinds] of this.entries) {
      for (const [kind, { incident, count }] of kinds) {
        const key = `${kind} ${this.lineOf(node)}`;
        const earlier = hazards.get(key);
        if (earlier) earlier.count += count;
        else hazards.set(key, this.hazardOf(kind, incident, count));
      }
    }
    const rank = ({ severity }: Hazard): number => (severity === 'error' ? 0 : 1);
    return [...hazards.values()].sort((a, b) => rank(a) - rank(b) || a.line - b.line);
  }

  private hazardOf(kind: HazardKind, { node, id, message, binding, other }: Incident, count: number): Hazard {
    const error = sourceError('hazard', message, this.source, node.span);
    const severity = ERRORS.includes(kind) ? 'error' : 'warning';
    const hazard = Object.assign(error, { kind, severity, count, invocation: id }, binding && { binding }) as Hazard;
    if (other) {
      const { line, column } = locate(this.source, other.node.span.start);
      hazard.other = { invocation: other.id, line, column };
    }
    return hazard;
  }
}
